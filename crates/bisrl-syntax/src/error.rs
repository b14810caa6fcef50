/// Why a model cannot be trained or decoded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The treebank has nothing to learn from.
    #[error("no training sentence has both tags and a dependency tree")]
    NoTrees,
    /// The layers of a training sentence do not fit its words.
    #[error("training sentence {}: {cause}", index + 1)]
    Sentence {
        /// The sentence's place in the treebank, from 0.
        index: usize,
        /// What does not fit.
        cause: bisrl_core::Error,
    },
    /// The parts of a stored model do not fit together.
    #[error("the syntax model is damaged: {0}")]
    Damaged(&'static str),
}
