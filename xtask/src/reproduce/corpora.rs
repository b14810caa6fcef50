//! The corpora that the experiments run on.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use bisrl::{GoldLink, Labeler, Model, Options, Pair, Predicates, System, Use};
use rayon::prelude::*;

/// Some sentences or pairs as they should be labelled, and as the systems get them: with
/// automatic trees and alignments, and the gold predicates.
#[derive(Clone, Default)]
pub(super) struct Split {
    pub(super) gold: Vec<Pair>,
    pub(super) input: Vec<Pair>,
    /// The gold links, by the pairs' names.
    pub(super) links: BTreeMap<String, Vec<GoldLink>>,
}

/// The corpus of Yang's experiments.
pub(super) struct Parallel {
    pub(super) notes: Vec<String>,
    pub(super) model: Arc<Model>,
    pub(super) train: Split,
    pub(super) dev: Split,
    pub(super) test: Split,
}

/// The corpora of Luo's experiments.
pub(super) struct Monolingual {
    pub(super) notes: Vec<String>,
    pub(super) model: Arc<Model>,
    /// Each corpus's name, with its development and test parts.
    pub(super) sets: Vec<(&'static str, Split, Split)>,
}

/// The options of a system that gets a [`Split`]'s input.
pub(super) fn options(system: System) -> Options {
    let mut options = Options::default();
    (options.system, options.predicates, options.parsed) = (system, Predicates::Given, true);
    options
}

impl Parallel {
    /// A split's input for some options. `joint` and `mono` align the words themselves, and find
    /// their own trees if they have networks.
    pub(super) fn input(&self, split: &Split, options: &mut Options) -> Vec<Pair> {
        let mut pairs = split.input.clone();
        if matches!(options.system, System::Joint | System::Mono) {
            pairs.iter_mut().for_each(|pair| pair.alignment = None);
            options.keep = [self.model.network("zh").is_ok().then_some(Use::Tokens); 2];
        }
        pairs
    }
}

impl Split {
    /// Parses the gold words as a system would, and aligns them where the pairs have no alignment.
    pub(super) fn parsed(gold: Vec<Pair>, model: &Arc<Model>, system: System) -> Result<Self> {
        let mut options = options(system);
        options.keep = [Some(Use::Tokens); 2];
        let labeler = Labeler::with_model(model.clone(), options)?;
        let parse = |gold: &Pair| -> Result<Pair> {
            let mut input = labeler.parse(gold.clone())?;
            input.alignment = labeler.align(gold.clone())?.alignment;
            input
                .sides_mut()
                .zip(gold.sides())
                .for_each(|(side, gold)| side.frames.clone_from(&gold.frames));
            Ok(input)
        };
        Ok(Self {
            input: gold.par_iter().map(parse).collect::<Result<_>>()?,
            gold,
            links: BTreeMap::new(),
        })
    }
}
