//! Training of a whole model.

mod bilingual;
mod corpus;
mod language;
mod networks;
mod search;
mod training_set;
mod tune;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bisrl_core::Pair;
use rayon::prelude::*;

pub use self::corpus::{Corpus, LabelledPair, LanguageData};
use crate::model::Contents;
use crate::pipeline;
use crate::plan::{Plan, Stage};
use crate::{Encoder, Error, Model, Options};

/// How many held-out or unlabelled pairs a thread takes at a time.
const BATCH: usize = 32;

/// How to train.
#[derive(Clone)]
#[non_exhaustive]
pub struct TrainOptions {
    /// How many times a labelled pair's sentences count in the treebanks. Default: 2, since such
    /// pairs are few, and most like the text to come.
    pub pair_weight: usize,
    /// A model whose parsers are reused, and its word aligner too unless the corpus has
    /// unlabelled pairs or a dictionary. A language with no sentences keeps all its parts.
    pub base: Option<Arc<Model>>,
    /// The licence and sources to store in the model.
    pub credits: String,
    /// An encoder with which to tune the accurate mode's weights, for languages with a new network.
    pub encoder: Option<Arc<Encoder>>,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self { pair_weight: 2, base: None, credits: String::new(), encoder: None }
    }
}

/// A step of training that has just ended.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Progress {
    /// How many steps have ended.
    pub done: usize,
    /// How many there are in all.
    pub total: usize,
    /// What the step learned.
    pub step: String,
}

struct Training<'a> {
    corpus: &'a Corpus,
    options: &'a TrainOptions,
    progress: &'a (dyn Fn(&Progress) + Sync),
    done: AtomicUsize,
}

impl Training<'_> {
    fn done(&self, subject: &str, step: &str) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        let step = format!("{subject}: {step}");
        tracing::info!("trained {step}");
        (self.progress)(&Progress { done, total: 2 * self.corpus.languages.len() + 2, step });
    }
}

/// Trains a model with every part that the corpus has data for, on rayon's threads. The same
/// corpus gives the same bytes on any number of them.
///
/// # Errors
/// If the corpus does not have one language or two different ones, has nothing to learn from, or
/// holds a sentence whose annotation does not fit its words.
pub fn train(
    corpus: &Corpus,
    options: &TrainOptions,
    progress: impl Fn(&Progress) + Sync,
) -> Result<Model, Error> {
    let langs: Vec<_> = corpus.languages.iter().map(|data| data.lang.as_str()).collect();
    if !matches!(langs[..], [_] | [_, _]) || langs.first() == langs.get(1) {
        return Err(Error::Corpus("a corpus has one language, or two different ones".into()));
    }
    corpus
        .pairs
        .iter()
        .chain(&corpus.dev_pairs)
        .try_for_each(|labelled| labelled.pair.validate())?;
    let training = Training { corpus, options, progress: &progress, done: AtomicUsize::new(0) };
    let trained = corpus.languages.par_iter().map(|data| training.language(data));
    let languages = trained.collect::<Result<_, _>>()?;
    let mut model = Contents { credits: options.credits.clone(), languages, pairs: Vec::new() };
    model.pairs = training.bilingual(&model)?.into_iter().collect();
    training.done(&langs.join(","), "alignment");
    let learned = |l: &crate::model::Language| {
        l.syntax.exists()
            || l.network.exists()
            || l.dependencies.labeller.exists()
            || l.constituents.labeller.exists()
    };
    if model.pairs.is_empty() && !model.languages.iter().any(learned) {
        return Err(Error::Corpus(
            "no sentence has tags and a tree, or a tree and roles, and there are no pairs".into(),
        ));
    }
    training.tune(&mut model)?;
    training.done(&langs.join(","), "joint weights");
    Ok(Model(model))
}

/// Runs the pipeline of a model that is still in training, on rayon's threads.
fn run_all(
    model: &Contents,
    options: &Options,
    encoder: Option<Arc<Encoder>>,
    pairs: &[Pair],
    last: Stage,
) -> Result<Vec<Result<Pair, Error>>, Error> {
    let plan = Plan::new(options, model, encoder.is_some())?;
    let plan = Plan { encoder, ..plan };
    let results = pairs
        .par_chunks(BATCH)
        .flat_map_iter(|batch| pipeline::run(model, &plan, batch.to_vec(), last));
    Ok(results.map(|result| Ok(result?.0)).collect())
}
