//! Training of the part for a pair of languages.

use bisrl_arg_align::{ArgumentAligner, Evidence, Example, derive_links};
use bisrl_core::{Pair, Sentence};
use bisrl_word_align::Aligner;
use rayon::prelude::*;

use super::training_set::described;
use super::{Training, run_all};
use crate::model::{BilingualModel, Contents, Language, Part};
use crate::plan::Stage;
use crate::side::keep_tokens;
use crate::{Error, Options, System};

/// The most unlabelled pairs from which to learn how roles correspond.
const MOST_MODEL_LABELLED: usize = 100_000;

type Sides = (Sentence, Sentence);

/// One side of some pairs, as the aligners will see it. A sentence that is refused is `None`.
fn analysed(
    model: &Contents,
    language: &Language,
    sentences: Vec<&Sentence>,
) -> Result<Vec<Option<Sentence>>, Error> {
    if language.network.exists() && sentences.iter().all(|sentence| sentence.dependencies.is_none())
    {
        let alone: Vec<_> =
            sentences.into_iter().map(|sentence| Pair::new("", sentence.clone(), None)).collect();
        let parsed = run_all(model, &Options::default(), None, &alone, Stage::Trees)?;
        let with_frames = |(parsed, given): (Result<Pair, Error>, Pair)| {
            let mut sentence = parsed.ok()?.source;
            (sentence.frames, sentence.dependencies) = (given.source.frames, None);
            Some(sentence)
        };
        return Ok(parsed.into_iter().zip(alone).map(with_frames).collect());
    }
    let syntax = language.syntax.get()?;
    let describe = |sentence: &Sentence| {
        let mut sentence = sentence.clone();
        if syntax.is_none() && sentence.is_empty() {
            keep_tokens(&mut sentence);
        }
        Some(described(&sentence, syntax))
    };
    Ok(sentences.into_par_iter().map(describe).collect())
}

/// The pairs that have two sides, analysed, each with its place among `pairs`.
fn analysed_pairs<'a>(
    model: &Contents,
    pairs: impl Iterator<Item = &'a Pair>,
) -> Result<Vec<(usize, Sides)>, Error> {
    let both = pairs
        .enumerate()
        .filter_map(|(at, pair)| Some((at, (&pair.source, pair.target.as_ref()?))));
    let (places, (sources, targets)): (Vec<_>, (Vec<_>, Vec<_>)) = both.unzip();
    let sides = analysed(model, &model.languages[0], sources)?.into_iter().zip(analysed(
        model,
        &model.languages[1],
        targets,
    )?);
    Ok(places
        .into_iter()
        .zip(sides)
        .filter_map(|(at, (source, target))| Some((at, source.zip(target)?)))
        .collect())
}

impl Training<'_> {
    /// `None` if the model has one language, or if neither the corpus nor the base model has
    /// anything on the pair.
    pub(super) fn bilingual(&self, model: &Contents) -> Result<Option<BilingualModel>, Error> {
        let ([source, target], corpus) = match &model.languages[..] {
            [source, target] => ([source, target], self.corpus),
            _ => return Ok(None),
        };
        let base =
            self.options.base.as_ref().and_then(|base| base.0.pair(&source.lang, &target.lang));
        let bare = corpus.unlabelled.is_empty() && corpus.dictionary.is_empty();
        if bare && corpus.pairs.is_empty() {
            return Ok(base.cloned());
        }
        let mut pair = BilingualModel {
            langs: [source.lang.clone(), target.lang.clone()],
            ..base.cloned().unwrap_or_default()
        };
        let labelled = analysed_pairs(model, corpus.pairs.iter().map(|gold| &gold.pair))?;
        if !bare || base.is_none() {
            // The argument aligner must meet its pairs as new, unless they are all there is.
            let mut pairs: Vec<_> = analysed_pairs(model, corpus.unlabelled.iter())?
                .into_iter()
                .map(|(_, sides)| sides)
                .collect();
            if pairs.len() < labelled.len() {
                pairs.extend(labelled.iter().map(|(_, sides)| sides.clone()));
            }
            pair.set_word_aligner(Aligner::train(&pairs, &corpus.dictionary, &Default::default()));
        }
        if !labelled.is_empty() {
            self.learn_arguments(model, &mut pair, &labelled)?;
        }
        Ok(Some(pair))
    }

    fn learn_arguments(
        &self,
        model: &Contents,
        pair: &mut BilingualModel,
        labelled: &[(usize, Sides)],
    ) -> Result<(), Error> {
        let words = pair.word_aligner()?;
        let aligned = labelled.par_iter().map(|(at, (source, target))| {
            let (gold, links) = (&self.corpus.pairs[*at], words.align(source, target));
            let alignment =
                gold.pair.alignment.clone().unwrap_or_else(|| links.grow_diag_final_and());
            let gold =
                gold.links.clone().unwrap_or_else(|| derive_links(source, target, &alignment));
            ((source, target, gold), Evidence::new(source, target, &alignment, links.soft()))
        });
        let (sentences, evidence): (Vec<_>, Vec<_>) = aligned.unzip();
        let examples = sentences.iter().zip(evidence);
        let examples = Vec::from_iter(
            examples.map(|((s, t, gold), evidence)| Example::new(s, t, gold, evidence)),
        );
        let mut aligner = ArgumentAligner::train(&examples, &Default::default())?;
        // Only the networks label well enough to learn from.
        if model.languages.iter().all(|language| language.network.exists()) {
            pair.arguments = Part::new(Some(aligner.clone()));
            let so_far = Contents { pairs: vec![pair.clone()], ..model.clone() };
            aligner.learn_roles(&examples, &self.model_labelled(&so_far)?, &Default::default())?;
        }
        pair.arguments = Part::new(Some(aligner));
        Ok(())
    }

    /// An even sample of the unlabelled pairs, with each side labelled alone, and then linked.
    fn model_labelled(&self, model: &Contents) -> Result<Vec<Pair>, Error> {
        let all = &self.corpus.unlabelled;
        let stride = all.len().div_ceil(MOST_MODEL_LABELLED).max(1);
        let sample = Vec::from_iter(all.iter().step_by(stride).cloned());
        let options = Options { system: System::Mono, ..Options::default() };
        Ok(run_all(model, &options, None, &sample, Stage::Frames)?.into_iter().flatten().collect())
    }
}
