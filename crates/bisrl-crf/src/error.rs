/// Why a CRF could not be trained or built.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A sequence and its labels differ in length.
    #[error("a sequence of {items} items has {labels} labels")]
    LengthMismatch {
        /// The number of items.
        items: usize,
        /// The number of labels.
        labels: usize,
    },
    /// There are more labels than a CRF can have.
    #[error("a CRF has at most {max} labels, not {0}", max = crate::transitions::MAX_LABELS)]
    TooManyLabels(usize),
    /// The transition scores do not fit the labels.
    #[error("each pair of labels needs one transition score, which is finite or minus infinity")]
    BadTransitions,
    /// The corpus or the options are unusable. Examples are the corpus's items, in order.
    #[error(transparent)]
    Training(#[from] bisrl_maxent::Error),
}
