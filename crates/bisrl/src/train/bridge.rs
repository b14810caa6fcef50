//! Training of the part for a pair of languages.

use bisrl_arg_align::{ArgumentAligner, Evidence, Example, derive_links};
use bisrl_core::{Pair, Sentence};
use bisrl_word_align::Aligner;
use rayon::prelude::*;

use super::Training;
use super::material::described;
use crate::Error;
use crate::model::{Bridge, Language};

impl Training<'_> {
    /// `None` if the corpus has nothing on the pair, and neither has the base model.
    pub(super) fn bridge(
        &self,
        source: &Language,
        target: &Language,
    ) -> Result<Option<Bridge>, Error> {
        let corpus = self.corpus;
        let base =
            self.options.base.as_ref().and_then(|base| base.0.bridge(&source.lang, &target.lang));
        let bare = corpus.unlabelled.is_empty() && corpus.dictionary.is_empty();
        if bare && corpus.pairs.is_empty() {
            return Ok(base.cloned());
        }
        let describe = |pair: &Pair| -> Option<(Sentence, Sentence)> {
            let side = |sentence: &Sentence, language: &Language| {
                let mut sentence = sentence.clone();
                if language.syntax.is_none() && sentence.is_empty() {
                    crate::pipeline::keep_tokens(&mut sentence);
                }
                described(&sentence, language.syntax.as_ref())
            };
            Some((side(&pair.source, source), side(pair.target.as_ref()?, target)))
        };
        let labelled: Vec<_> =
            corpus.pairs.iter().filter_map(|gold| Some((gold, describe(&gold.pair)?))).collect();
        let words = match base.filter(|_| bare) {
            Some(base) => base.words.clone(),
            None => {
                // The argument aligner must meet its pairs as new, unless they are all there is.
                let mut pairs: Vec<_> = corpus.unlabelled.par_iter().filter_map(describe).collect();
                if pairs.len() < labelled.len() {
                    pairs.extend(labelled.iter().map(|(_, sides)| sides.clone()));
                }
                Aligner::train(&pairs, &corpus.dictionary, &Default::default())
            }
        };
        let aligned = labelled.par_iter().map(|(gold, (source, target))| {
            let links = words.align(source, target);
            let alignment =
                gold.pair.alignment.clone().unwrap_or_else(|| links.grow_diag_final_and());
            let gold =
                gold.links.clone().unwrap_or_else(|| derive_links(source, target, &alignment));
            (source, target, gold, Evidence::new(source, target, &alignment, links.soft()))
        });
        let (sentences, evidence): (Vec<_>, Vec<_>) =
            aligned.map(|(s, t, gold, evidence)| ((s, t, gold), evidence)).unzip();
        let example = sentences
            .iter()
            .zip(evidence)
            .map(|((s, t, gold), evidence)| Example::new(s, t, gold, evidence));
        let arguments = match base.filter(|_| labelled.is_empty()) {
            Some(base) => base.arguments.clone(),
            None => ArgumentAligner::train(&example.collect::<Vec<_>>(), &Default::default())?,
        };
        let langs = [source.lang.clone(), target.lang.clone()];
        Ok(Some(Bridge { langs, words, arguments, pulls: Default::default() }))
    }
}
