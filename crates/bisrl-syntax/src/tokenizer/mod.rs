//! Text to words.

mod atoms;
mod segmenter;
mod splitter;

use bisrl_core::{Normalizer, Profile, Sentence, Span, Token};
use serde::{Deserialize, Serialize};

use crate::lexicon::Lexicon;
use crate::{Resources, TrainOptions};
pub(crate) use atoms::units;
use segmenter::Segmenter;
pub(crate) use splitter::Splitter;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Tokenizer {
    Spaced(Box<Splitter>),
    Unspaced(Box<Segmenter>),
}

impl Tokenizer {
    pub(crate) fn train(
        profile: &Profile,
        treebank: &[Sentence],
        resources: &Resources,
        lexicon: &Lexicon,
        options: &TrainOptions,
    ) -> Self {
        if profile.spaced {
            Self::Spaced(Splitter::train(profile, treebank, &resources.normalizer, options).into())
        } else {
            Self::Unspaced(Segmenter::train(treebank, lexicon, options).into())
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

/// Replaces a sentence's words with those that `split` finds in its normalised text, and drops the
/// trees and frames of the old ones.
pub(crate) fn set_tokens(
    sentence: &mut Sentence,
    normalizer: &Normalizer,
    split: impl FnOnce(&[char]) -> Vec<Span>,
) {
    let (text, origins) = normalizer.characters(&sentence.text);
    let bytes = sentence.text.char_indices().map(|(byte, _)| byte);
    let bytes: Vec<_> = bytes.chain([sentence.text.len()]).collect();
    let token = |word: Span| {
        let offset = origins[word.start].hull(origins[word.end - 1]);
        let mut token = Token::default();
        sentence.text[bytes[offset.start]..bytes[offset.end]].clone_into(&mut token.form);
        (token.offset, token.norm) = (offset, text[word.range()].iter().collect());
        token
    };
    sentence.tokens = split(&text).into_iter().map(token).collect();
    (sentence.dependencies, sentence.constituents, sentence.scores) = (None, None, None);
    sentence.frames.clear();
}
