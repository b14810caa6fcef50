/// Why chunks could not be read or learned.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is not one chunk tag for each word.
    #[error("{words} words have {tags} chunk tags")]
    TagCount {
        /// The number of words.
        words: usize,
        /// The number of tags.
        tags: usize,
    },
    /// A tag is not of the IOB2 scheme.
    #[error("the chunk tag `{0}` is not `O`, `B-TYPE` or `I-TYPE`")]
    BadTag(String),
    /// The chunks of the sentence at this position, from 0, do not fit it.
    #[error("in sentence {0}, a chunk is out of order, out of range or without its head")]
    BadChunks(usize),
    /// A stored chunker contradicts itself.
    #[error("the chunker's labels do not match its chunk types")]
    Damaged,
    /// The CRF could not be trained.
    #[error("cannot train the chunker: {0}")]
    Training(#[from] bisrl_crf::Error),
}
