//! Text to words.

mod atoms;
mod segmenter;
mod splitter;

use bisrl_core::{Profile, Span};
use serde::{Deserialize, Serialize};

use crate::lexicon::Lexicon;
use crate::{Resources, TrainOptions};
use segmenter::Segmenter;
use splitter::Splitter;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Tokenizer {
    Spaced(Box<Splitter>),
    Unspaced(Box<Segmenter>),
}

impl Tokenizer {
    pub(crate) fn train(
        profile: &Profile,
        treebank: &[bisrl_core::Sentence],
        resources: &Resources,
        lexicon: &Lexicon,
        options: &TrainOptions,
    ) -> Self {
        if profile.spaced {
            Self::Spaced(Splitter::train(profile, treebank, &resources.normalizer, options).into())
        } else {
            let more = resources.model_labelled.iter().filter(|sentence| !sentence.is_empty());
            let sentences: Vec<_> = treebank.iter().chain(more).cloned().collect();
            Self::Unspaced(Segmenter::train(&sentences, lexicon, options).into())
        }
    }

    /// The words of normalised text.
    pub(crate) fn words(&self, text: &[char], lexicon: &Lexicon) -> Vec<Span> {
        match self {
            Self::Spaced(splitter) => splitter.words(text),
            Self::Unspaced(segmenter) => segmenter.words(text, lexicon),
        }
    }
}
