//! What training takes besides the treebank.

use bisrl_core::Normalizer;

/// An entry of a dictionary.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListedWord {
    /// The word. Case does not matter.
    pub word: String,
    /// Any label that words of one kind share, such as a part of speech. It may be empty.
    pub class: String,
    /// How often the word occurs in some corpus; 0 is unknown.
    pub count: u64,
}

impl ListedWord {
    /// An entry.
    pub fn new(word: impl Into<String>, class: impl Into<String>, count: u64) -> Self {
        Self { word: word.into(), class: class.into(), count }
    }
}

/// Knowledge of a language from outside its treebank. All of it is optional.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Resources {
    /// Dictionaries, best first. Of a word's entries in one dictionary, the first counts.
    pub word_lists: Vec<Vec<ListedWord>>,
    /// Lines of raw text, from which words are clustered.
    pub unlabelled: Vec<String>,
    /// The spelling that the models see.
    pub normalizer: Normalizer,
}

/// How to train.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrainOptions {
    /// The parser's passes over the treebank. The parsers that only jackknife make half as many,
    /// and the other models a quarter.
    pub epochs: usize,
    /// Into how many parts the treebank is cut for jackknifing; at least 2.
    pub folds: usize,
    /// The seed of all random choices.
    pub seed: u64,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self { epochs: 20, folds: 3, seed: 1 }
    }
}

impl TrainOptions {
    pub(crate) fn short_epochs(&self) -> usize {
        self.epochs.div_ceil(4)
    }

    /// The indices of `examples` in a new random order for each pass. Very few examples get
    /// further passes, since they give too few updates to learn from.
    pub(crate) fn schedule(&self, examples: usize, epochs: usize) -> Vec<usize> {
        const FEWEST_EXAMPLES: usize = 50;
        let mut random = fastrand::Rng::with_seed(self.seed);
        let passes = epochs.max(1) * FEWEST_EXAMPLES.div_ceil(examples.max(1));
        let mut order: Vec<_> = (0..passes).flat_map(|_| 0..examples).collect();
        order.chunks_mut(examples.max(1)).for_each(|pass| random.shuffle(pass));
        order
    }
}
