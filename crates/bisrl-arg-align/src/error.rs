/// Why a model could not be trained or read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Cross-validation lacks a fold to test on or to train on.
    #[error("cannot cross-validate in {folds} folds: {pairs} pairs have linked arguments")]
    Folds {
        /// The folds asked for.
        folds: usize,
        /// The pairs that have linked arguments.
        pairs: usize,
    },
    /// A classifier refused its examples or options.
    #[error(transparent)]
    Training(#[from] bisrl_maxent::Error),
    /// A training option is out of range.
    #[error("the training option `{0}` is out of range")]
    BadOption(&'static str),
    /// A stored model has weights of the wrong number or size.
    #[error("the stored weights of the argument aligner are damaged")]
    Damaged,
}
