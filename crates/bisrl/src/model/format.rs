//! The model format's version and size limit, and why bytes are refused as a model.

/// Any change to a stored type, a feature template or a hash needs a new version, and a migration.
pub(super) const VERSION: u32 = 3;
pub(super) const MAX_BODY: usize = 1 << 30;

/// Why bytes are not a model.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The file does not start as a model does.
    #[error("not a bisrl model")]
    Foreign,
    /// The file's format is not one that this release knows.
    #[error(
        "the model has format version {0}, but this bisrl reads only up to {VERSION}; upgrade bisrl"
    )]
    Version(u32),
    /// The file is shorter than its header says.
    #[error("the model is cut short: it has {found} of {expected} bytes")]
    Cut {
        /// The file's length.
        found: u64,
        /// The length that it should have.
        expected: u64,
    },
    /// The file has changed since it was written.
    #[error("the model has been altered: its checksum does not match")]
    Altered,
    /// The checksum matches, but the contents make no model.
    #[error("the model is malformed: {0}")]
    Malformed(String),
    /// The model is past the size limit.
    #[error("the model is larger than the limit of 1 GiB")]
    TooLarge,
}

pub(super) fn malformed(error: impl ToString) -> ModelError {
    ModelError::Malformed(error.to_string())
}
