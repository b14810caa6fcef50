//! Training of one language's parts.

use bisrl_core::Sentence;
use bisrl_phrase_srl::Structure;
use bisrl_syntax::Syntax;
use rayon::prelude::*;

use super::training_set::{Parsed, TrainingSet, described};
use super::{Corpus, LanguageData, Training};
use crate::Error;
use crate::model::{Language, Part, PhraseLabellers};
use crate::side::keep_tokens;

impl Training<'_> {
    /// The language's sentences with trees: its treebank, and its sides of the labelled pairs.
    fn treebank(&self, data: &LanguageData) -> Vec<Sentence> {
        let pairs = self.corpus.pairs.iter().map(|labelled| &labelled.pair);
        let sides =
            (0..self.options.pair_weight).flat_map(|_| Corpus::sides(pairs.clone(), &data.lang));
        data.treebank.iter().chain(sides).cloned().collect()
    }

    /// The base model's part for a language, if its linear models stay as they are: because the
    /// language has no sentences to learn from, or has a network that will take their place.
    pub(super) fn kept(&self, data: &LanguageData) -> Option<&Language> {
        let base = self.options.base.as_ref()?.0.language(&data.lang).ok()?;
        let learns = !data.treebank.is_empty()
            || !self.corpus.pairs.is_empty() && self.options.pair_weight > 0;
        (!learns || data.network.is_some()).then_some(base)
    }

    pub(super) fn language(&self, data: &LanguageData) -> Result<Language, Error> {
        let treebank = self.treebank(data);
        treebank.iter().chain(&data.automatic).try_for_each(Sentence::validate)?;
        let mut language = match self.kept(data) {
            Some(base) => {
                self.done(&data.lang, "words, tags and trees, from the base model");
                Language { lang: data.lang.clone(), ..base.clone() }
            }
            None => self.linear_models(data, &treebank)?,
        };
        for tree in treebank
            .iter()
            .chain(&data.automatic)
            .filter_map(|sentence| sentence.dependencies.as_ref())
        {
            for relation in (0..tree.len()).map(|word| tree.base_relation(word)) {
                if !language.relations.contains(relation) {
                    language.relations.insert(relation.to_owned());
                }
            }
        }
        if !data.glossary.is_empty() {
            language.glossary = Part::new(Some(data.glossary.clone()));
        }
        self.add_networks(&mut language, data, &treebank)?;
        self.done(&data.lang, "roles");
        Ok(language)
    }

    fn linear_models(&self, data: &LanguageData, treebank: &[Sentence]) -> Result<Language, Error> {
        let (syntax, parsed) = self.syntax(data, treebank)?;
        self.done(&data.lang, "words, tags and trees");
        let gold: Vec<_> =
            treebank.par_iter().map(|sentence| described(sentence, syntax.as_ref())).collect();
        let mut rolesets = data.rolesets.clone();
        rolesets.complete_from(&gold);
        let set = TrainingSet { gold, parsed };
        let (dependencies, (constituents, words)) = rayon::join(
            || set.phrases(Structure::Dependencies, &rolesets),
            || {
                rayon::join(
                    || set.phrases(Structure::Constituents, &rolesets),
                    || set.words(data, syntax.as_ref(), &rolesets),
                )
            },
        );
        let (chunker, luo) = words?.unzip();
        Ok(Language {
            lang: data.lang.clone(),
            preprocessor: Part::new(syntax.as_ref().map(Syntax::preprocessor)),
            syntax: Part::new(syntax),
            rolesets: Part::new(Some(rolesets).filter(|rolesets| !rolesets.is_empty())),
            dependencies: PhraseLabellers::new(dependencies?),
            constituents: PhraseLabellers::new(constituents?),
            chunker: Part::new(chunker),
            luo: Part::new(luo),
            ..Language::default()
        })
    }

    /// The language's parser, and the treebank with trees like those that it will give.
    fn syntax(
        &self,
        data: &LanguageData,
        treebank: &[Sentence],
    ) -> Result<(Option<Syntax>, Parsed), Error> {
        let parsable =
            |at: &usize| treebank[*at].dependencies.is_some() && !treebank[*at].is_empty();
        let places: Vec<_> = (0..treebank.len()).filter(parsable).collect();
        let base = self.options.base.as_ref().and_then(|base| base.0.language(&data.lang).ok());
        let base = base.map(|base| base.syntax.get()).transpose()?.flatten().cloned();
        let (mut syntax, mut parsed) = (base, Vec::new());
        if syntax.is_none() && places.iter().any(|&at| !treebank[at].tokens[0].tag().is_empty()) {
            let trees: Vec<_> = places.iter().map(|&at| treebank[at].clone()).collect();
            let mut resources = data.resources.clone();
            let unlabelled = Corpus::sides(&self.corpus.unlabelled, &data.lang);
            resources.unlabelled.extend(unlabelled.map(|sentence| sentence.text.clone()));
            let options = Default::default();
            if !data.automatic.is_empty() {
                syntax = Some(Syntax::train(&data.lang, &trees, &resources, &options)?);
            } else {
                let (trained, jackknifed) =
                    Syntax::train_jackknifed(&data.lang, &trees, &resources, &options)?;
                (syntax, parsed) = (Some(trained), places.into_iter().zip(jackknifed).collect());
            }
        } else if let Some(syntax) = syntax.as_ref().filter(|_| data.automatic.is_empty()) {
            let parse = |(at, sentence): (usize, &Sentence)| {
                let mut sentence = sentence.clone();
                keep_tokens(&mut sentence);
                syntax.annotate(&mut sentence);
                (at, sentence)
            };
            parsed = treebank.par_iter().enumerate().map(parse).collect();
        }
        if !data.automatic.is_empty() {
            parsed = match_automatic(treebank, &data.automatic, syntax.as_ref())?;
        }
        Ok((syntax, parsed))
    }
}

/// Finds the automatic copy of each treebank sentence that has one, by its words.
fn match_automatic(
    treebank: &[Sentence],
    automatic: &[Sentence],
    syntax: Option<&Syntax>,
) -> Result<Parsed, Error> {
    fn words(sentence: &Sentence) -> Vec<&str> {
        sentence.tokens.iter().map(|token| token.form.as_str()).collect()
    }
    let copies: std::collections::BTreeMap<_, _> =
        automatic.iter().map(|copy| (words(copy), copy)).collect();
    let matched = treebank.par_iter().enumerate().filter_map(|(at, gold)| {
        let copy = copies.get(&words(gold))?;
        let alike = copy.dependencies.is_some() && gold.dependencies.is_some()
            || copy.constituents.is_some() && gold.constituents.is_some();
        let mut copy = described(Some(copy).filter(|_| alike)?, syntax);
        copy.frames.clone_from(&gold.frames);
        Some((at, copy))
    });
    let matched: Vec<_> = matched.collect();
    if matched.is_empty() {
        return Err(Error::Corpus("no automatic tree has the words of a treebank sentence".into()));
    }
    Ok(matched)
}
