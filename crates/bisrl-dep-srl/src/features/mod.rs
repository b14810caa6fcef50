//! What each labeller sees of a sentence.

mod chunk;
mod dependency;

use bisrl_core::Sentence;
use bisrl_maxent::{Feature, hash};

use crate::Error;
use crate::lexicon::{Formation, Lexicon};
pub(crate) use chunk::ChunkView;
pub(crate) use dependency::DependencyView;

/// The number of pair-wise templates.
pub(crate) const PAIRWISE: usize = 4;

/// A sentence prepared for one labeller. Every position given must be a word of it.
pub(crate) trait Features {
    /// Adds the features that bear on the role of every word alike.
    fn of_predicate(&self, predicate: &Predicate, out: &mut Vec<Feature>);

    /// Adds the features that bear on the sense.
    fn of_sense(&self, predicate: &Predicate, out: &mut Vec<Feature>);

    /// Adds the features that bear on one word's role. Returns those that are to be paired with
    /// the sense.
    fn of_word(
        &self,
        predicate: &Predicate,
        word: usize,
        out: &mut Vec<Feature>,
    ) -> [Feature; PAIRWISE];

    /// Whether a word survives this view's pruning.
    fn is_candidate(&self, predicate: usize, word: usize) -> bool;
}

/// A word's hashes, which are 0 where there is no word.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Word {
    lemma: u64,
    tag: u64,
}

pub(crate) fn words_of(sentence: &Sentence) -> Vec<Word> {
    let word = |token: &bisrl_core::Token| Word {
        lemma: hash(token.lemma_or_norm()),
        tag: hash(token.tag()),
    };
    sentence.tokens.iter().map(word).collect()
}

/// The word at a position that may have wrapped around or run off the end.
#[inline]
fn word_at(words: &[Word], position: usize) -> Word {
    words.get(position).copied().unwrap_or_default()
}

/// What both views know of a predicate.
pub(crate) struct Predicate {
    pub(crate) word: usize,
    pub(crate) class: u64,
    formation: Formation,
}

impl Predicate {
    pub(crate) fn new(sentence: &Sentence, word: usize, lexicon: &Lexicon) -> Result<Self, Error> {
        let token =
            sentence.tokens.get(word).ok_or(Error::NoSuchWord { word, words: sentence.len() })?;
        let formation = if sentence.profile().spaced {
            Formation::default()
        } else {
            lexicon.formation(&token.norm)
        };
        Ok(Self { word, class: lexicon.class(hash(token.lemma_or_norm())), formation })
    }

    /// Before, equal or after.
    fn position(&self, word: usize) -> u64 {
        word.cmp(&self.word) as u64
    }
}

/// Keeps small counts apart and groups large ones.
fn bucket(count: usize) -> u64 {
    if count < 6 { count as u64 } else { 4 + u64::from(count.ilog2()) }
}
