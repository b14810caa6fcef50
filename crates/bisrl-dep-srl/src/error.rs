/// Why a sentence could not be labelled, or a labeller trained.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The dependency view was asked for, and the sentence has no tree over its words.
    #[error("the dependency labeller needs a tree over the sentence's words")]
    NoTree,
    /// A chunk is out of order, out of range, or does not hold its head.
    #[error("chunk {0} is out of order, out of range or without its head")]
    BadChunk(usize),
    /// A predicate or an argument is not a word of the sentence.
    #[error("there is no word {word} in a sentence of {words}")]
    NoSuchWord {
        /// The position asked for, from 0.
        word: usize,
        /// The sentence's length.
        words: usize,
    },
    /// A training sentence is unusable.
    #[error("training sentence {index}: {cause}")]
    BadSentence {
        /// Its position, from 0.
        index: usize,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// No training sentence has a frame.
    #[error("there are no predicates to train on")]
    NoFrames,
    /// The named option is out of range.
    #[error("the option `{0}` is out of range")]
    BadOption(&'static str),
    /// A stored labeller contradicts itself.
    #[error("the word labeller's weights do not match its roles")]
    Damaged,
    /// The solver refused the problem.
    #[error("cannot make the labellers agree: {0}")]
    Solver(#[from] dd_core::Error),
}
