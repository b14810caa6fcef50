//! Training of one language's parts.

use bisrl_chunk::Chunker;
use bisrl_core::{Rolesets, Sentence};
use bisrl_dep_srl::WordLabeler;
use bisrl_phrase_srl::{Example, Origin, PhraseLabeler, Structure, YangLabeler};
use bisrl_syntax::Syntax;
use rayon::prelude::*;

use super::{Corpus, LanguageData, Training};
use crate::Error;
use crate::model::{Language, Phrases, WordLabelers};

/// With fewer sentences than this, Luo's weights stay too small for any to be pruned.
const FEW_SENTENCES: usize = 500;

/// Sentences with a parser's trees, each with its place in the treebank.
type Parsed = Vec<(usize, Sentence)>;

/// A language's sentences as the role models learn from them.
pub(super) struct Material {
    /// The treebank, in the models' convention.
    gold: Vec<Sentence>,
    parsed: Parsed,
}

fn has_roles(sentence: &Sentence) -> bool {
    sentence.frames.iter().any(|frame| !frame.arguments.is_empty())
}

impl Material {
    /// Each sentence with its own tree and with the parser's. Sentences of a treebank that has no
    /// roles would teach that verbs are no predicates, so one with a verb but no frame is left out.
    fn examples(&self) -> Vec<Example<'_>> {
        let own = self.gold.iter().enumerate().map(|(at, sentence)| (at, sentence, Origin::Given));
        let parsed = self.parsed.iter().map(|(at, sentence)| (*at, sentence, Origin::Parsed));
        let labelled = |gold: &Sentence| {
            !gold.frames.is_empty() || (0..gold.len()).all(|word| !gold.is_verbal(word))
        };
        let examples = own.chain(parsed).filter(|&(at, ..)| labelled(&self.gold[at]));
        let example = |(at, sentence, origin)| {
            let mut example = Example::new(sentence, origin);
            example.treebank = Some(&self.gold[at]);
            example
        };
        examples.map(example).collect()
    }

    /// One copy of each sentence that has this kind of tree: the parser's, where there is one.
    fn as_in_use(&self, has_tree: fn(&Sentence) -> bool) -> Vec<&Sentence> {
        let parsed: Vec<_> =
            self.parsed.iter().map(|(_, sentence)| sentence).filter(|s| has_tree(s)).collect();
        if parsed.is_empty() {
            self.gold.iter().filter(|sentence| has_tree(sentence)).collect()
        } else {
            parsed
        }
    }

    /// The phrase labeller over dependency trees, which also learns from `taught`.
    #[cfg(feature = "accurate")]
    pub(super) fn retrain(
        &self,
        taught: &[Example],
        rolesets: &Rolesets,
    ) -> Result<PhraseLabeler, Error> {
        Ok(PhraseLabeler::train(
            &[&self.examples(), taught].concat(),
            Structure::Dependencies,
            rolesets,
        )?)
    }

    fn phrases(&self, structure: Structure, rolesets: &Rolesets) -> Result<Option<Phrases>, Error> {
        let has_tree: fn(&Sentence) -> bool = match structure {
            Structure::Dependencies => |sentence| sentence.dependencies.is_some(),
            _ => |sentence| sentence.constituents.is_some(),
        };
        let in_use = self.as_in_use(has_tree);
        if !in_use.iter().any(|sentence| has_roles(sentence)) {
            return Ok(None);
        }
        let plain: Vec<_> =
            in_use.iter().map(|sentence| Example::new(sentence, Origin::Given)).collect();
        let (labeller, yang) = rayon::join(
            || PhraseLabeler::train(&self.examples(), structure, rolesets),
            || YangLabeler::train(&plain, structure, rolesets),
        );
        Ok(Some(Phrases { labeller: labeller?, yang: yang? }))
    }

    fn words(
        &self,
        data: &LanguageData,
        syntax: Option<&Syntax>,
        rolesets: &Rolesets,
    ) -> Result<Option<WordLabelers>, Error> {
        let in_use = self.as_in_use(|sentence| sentence.dependencies.is_some());
        if !in_use.iter().any(|sentence| has_roles(sentence)) {
            return Ok(None);
        }
        // The chunker reads the parser's tags, and learns the chunks of the treebank's trees.
        let mut tagged: Vec<_> =
            self.parsed.iter().map(|(at, sentence)| (sentence, &self.gold[*at])).collect();
        if tagged.is_empty() {
            tagged.extend(self.gold.iter().map(|gold| (gold, gold)));
        }
        let options = Chunker::default_options();
        let chunker = if data.chunks.is_empty() {
            let derived = tagged
                .iter()
                .filter_map(|&(sentence, gold)| Some((sentence, bisrl_chunk::derive(gold)?)));
            Chunker::train(derived, &options)?
        } else {
            let given: Vec<_> = data
                .chunks
                .iter()
                .map(|(sentence, chunks)| (described(sentence, syntax), chunks))
                .collect();
            Chunker::train(given.iter().map(|(sentence, chunks)| (sentence, chunks)), &options)?
        };
        let chunked = in_use.iter().map(|&sentence| (sentence, chunker.chunk(sentence)));
        let mut options = bisrl_dep_srl::TrainOptions::default();
        if in_use.len() < FEW_SENTENCES {
            options.prune = 0.0;
        }
        let luo = WordLabeler::train(chunked, rolesets, &options)?;
        Ok(Some(WordLabelers { chunker, luo }))
    }
}

/// A treebank's sentence as the pipeline would present it to the labellers.
pub(super) fn described(sentence: &Sentence, syntax: Option<&Syntax>) -> Sentence {
    let mut sentence = sentence.clone();
    match syntax {
        Some(syntax) => {
            if sentence.is_empty() {
                syntax.tokenize(&mut sentence);
            }
            syntax.describe(&mut sentence);
            syntax.tag(&mut sentence);
        }
        None => crate::pipeline::normalize(&mut sentence),
    }
    sentence.profile().harmonize(&mut sentence);
    sentence
}

impl Training<'_> {
    pub(super) fn language(&self, data: &LanguageData) -> Result<(Language, Material), Error> {
        let mut treebank = data.treebank.clone();
        for _ in 0..self.options.pair_weight {
            let pairs = self.corpus.pairs.iter().map(|labelled| &labelled.pair);
            treebank.extend(Corpus::sides(pairs, &data.lang).cloned());
        }
        treebank.iter().chain(&data.automatic).try_for_each(Sentence::validate)?;
        let (syntax, parsed) = self.syntax(data, &treebank)?;
        self.done(&data.lang, "words, tags and trees");
        let gold: Vec<_> =
            treebank.par_iter().map(|sentence| described(sentence, syntax.as_ref())).collect();
        let mut rolesets = data.rolesets.clone();
        rolesets.complete_from(&gold);
        let material = Material { gold, parsed };
        let (phrases, (constituents, words)) = rayon::join(
            || material.phrases(Structure::Dependencies, &rolesets),
            || {
                rayon::join(
                    || material.phrases(Structure::Constituents, &rolesets),
                    || material.words(data, syntax.as_ref(), &rolesets),
                )
            },
        );
        self.done(&data.lang, "roles");
        let (phrases, constituents, words) = (phrases?, constituents?, words?);
        let (lang, weights) = (data.lang.clone(), Default::default());
        Ok((Language { lang, syntax, rolesets, phrases, constituents, words, weights }, material))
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
        let base = self
            .options
            .base
            .as_ref()
            .and_then(|base| base.0.language(&data.lang).ok()?.syntax.clone());
        let (mut syntax, mut parsed) = (base, Vec::new());
        if syntax.is_none() && places.iter().any(|&at| !treebank[at].tokens[0].tag().is_empty()) {
            let trees: Vec<_> = places.iter().map(|&at| treebank[at].clone()).collect();
            let mut resources = data.resources.clone();
            let unlabelled = Corpus::sides(&self.corpus.unlabelled, &data.lang);
            resources.unlabelled.extend(unlabelled.map(|sentence| sentence.text.clone()));
            #[cfg(feature = "accurate")]
            if let Some(teacher) = &self.options.teacher {
                super::teach::words(teacher, &data.lang, &trees, &mut resources)?;
            }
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
                crate::pipeline::keep_tokens(&mut sentence);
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
