//! Training of a whole model.

mod bridge;
mod corpus;
mod language;
mod material;
#[cfg(feature = "accurate")]
mod teach;
mod tune;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub use self::corpus::{Corpus, LabelledPair, LanguageData};
use crate::model::Contents;
use crate::{Error, Model};

/// How to train.
#[derive(Clone)]
#[non_exhaustive]
pub struct TrainOptions {
    /// How many times a labelled pair's sentences count in the treebanks. Default: 2, since such
    /// pairs are few, and most like the text to come.
    pub pair_weight: usize,
    /// A model whose parsers are reused, and its word aligner too unless the corpus has
    /// unlabelled pairs or a dictionary.
    pub base: Option<Arc<Model>>,
    /// The licence and sources to store in the model.
    pub credits: String,
    /// An encoder that knows both languages. The accurate mode then labels the unlabelled pairs,
    /// and the phrase labellers learn from the frames on which the two languages agree.
    #[cfg(feature = "accurate")]
    pub teacher: Option<Arc<bisrl_neural::Encoder>>,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self {
            pair_weight: 2,
            base: None,
            credits: String::new(),
            #[cfg(feature = "accurate")]
            teacher: None,
        }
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
    #[cfg_attr(not(feature = "accurate"), expect(unused_variables))]
    let (languages, materials): (Vec<_>, Vec<_>) =
        trained.collect::<Result<Vec<_>, _>>()?.into_iter().unzip();
    let bridges: Vec<_> = match &languages[..] {
        [source, target] => training.bridge(source, target)?.into_iter().collect(),
        _ => Vec::new(),
    };
    training.done(&langs.join(","), "alignment");
    let learned = |l: &crate::model::Language| {
        l.syntax.is_some() || l.phrases.is_some() || l.constituents.is_some()
    };
    if bridges.is_empty() && !languages.iter().any(learned) {
        return Err(Error::Corpus(
            "no sentence has tags and a tree, or a tree and roles, and there are no pairs".into(),
        ));
    }
    let mut model = Contents { credits: options.credits.clone(), languages, bridges };
    #[cfg(feature = "accurate")]
    if let Some(teacher) = &options.teacher {
        training.teach(&mut model, &materials, teacher)?;
    }
    training.tune(&mut model)?;
    training.done(&langs.join(","), "joint weights");
    Ok(Model(model))
}
