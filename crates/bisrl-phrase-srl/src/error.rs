/// Why a labeller cannot be trained or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The corpus has nothing to learn from.
    #[error("no sentence has both a tree and a predicate with arguments")]
    NoArguments,
    /// A sentence lacks the kind of tree that the labeller was trained on.
    #[error("the sentence has no {0} tree")]
    NoTree(&'static str),
    /// A sentence's layers do not fit its words.
    #[error(transparent)]
    Sentence(#[from] bisrl_core::Error),
    /// A classifier could not be trained.
    #[error(transparent)]
    Classifier(#[from] bisrl_maxent::Error),
    /// The span tagger could not be trained.
    #[error(transparent)]
    Tagger(#[from] bisrl_crf::Error),
}
