/// Why a model could not be trained or decoded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There was nothing to learn from.
    #[error("there are no training examples")]
    NoExamples,
    /// The model cannot have this many classes.
    #[error("this model cannot have {0} classes")]
    ClassCount(usize),
    /// An example names a class that the model does not have.
    #[error("example {example} has class {class}, but there are only {classes} classes")]
    ClassOutOfRange {
        /// The example's position, from 0.
        example: usize,
        /// The class that it names.
        class: usize,
        /// The number of classes.
        classes: usize,
    },
    /// The example at this position has a negative weight, or a weight or feature value that is
    /// not finite.
    #[error("example {0} has a negative weight, or a weight or value that is not finite")]
    BadWeight(usize),
    /// The named training option is out of range.
    #[error("the training option `{0}` is out of range")]
    BadOption(&'static str),
    /// Stored weights contradict themselves.
    #[error("the stored weights are damaged: {0}")]
    Damaged(&'static str),
}
