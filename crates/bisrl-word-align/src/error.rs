/// Why words could not be aligned, or a stored aligner not be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The similarities are not one for each pair of words.
    #[error("{found} similarities for {} source and {} target words", words.0, words.1)]
    SimilarityShape {
        /// The number of similarities.
        found: usize,
        /// The lengths of the source and the target.
        words: (usize, usize),
    },
    /// A similarity is NaN or infinite.
    #[error("the similarity of source word {} and target word {} is not finite", .0.0, .0.1)]
    SimilarityNotFinite((usize, usize)),
    /// A stored aligner contradicts itself.
    #[error("damaged word aligner: {0}")]
    Damaged(&'static str),
}
