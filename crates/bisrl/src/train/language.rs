//! Training of one language's parts.

use bisrl_core::Sentence;
use bisrl_phrase_srl::Structure;
use bisrl_syntax::Syntax;
use rayon::prelude::*;

use super::material::{Material, Parsed, described};
use super::{Corpus, LanguageData, Training};
use crate::Error;
use crate::model::Language;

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
