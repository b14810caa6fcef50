use std::fmt;

use crate::Hint;

/// What is wrong with a file, and where.
#[derive(Debug)]
#[non_exhaustive]
pub struct Error {
    /// The file's name as it was given.
    pub file: String,
    /// The line, from 1, if the cause has one.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: Cause,
}

/// Why a file cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The operating system or the decompressor failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The bytes are not text in the encoding that was assumed.
    #[error("not valid {0}")]
    Encoding(&'static str),
    /// The file is not text at all.
    #[error("not a text file")]
    Binary,
    /// The input is past one of the [`limits`](crate::limits).
    #[error("over the limit of {limit} {what}")]
    Limit {
        /// What is counted.
        what: &'static str,
        /// The most that is taken.
        limit: usize,
    },
    /// The text breaks its format's rules.
    #[error("{0}")]
    Malformed(String),
    /// The text does not fit the options that it is read with.
    #[error("{0}")]
    Unfit(String, Hint),
    /// The file as a whole is not in its language, or does not belong with the others.
    #[error("{0}")]
    Mismatch(String, Hint),
    /// The text is well formed, but describes an impossible sentence or pair.
    #[error(transparent)]
    Invalid(#[from] bisrl_core::Error),
    /// The record stands for a pair that could not be labelled, for this reason.
    #[error("{0}")]
    Recorded(String),
    /// One of two files that go in step ends before the other.
    #[error("goes on, but {shorter} ends after {records} {}", if *records == 1 { "record" } else { "records" })]
    Unequal {
        /// The file that ends first.
        shorter: String,
        /// How many sentences or lines it has.
        records: usize,
    },
}

impl Cause {
    /// What the user can change to mend this, if that is known.
    pub fn hint(&self) -> Option<Hint> {
        match self {
            Self::Encoding(_) => Some(Hint::Encoding),
            Self::Binary => Some(Hint::Utf16),
            Self::Unfit(_, hint) | Self::Mismatch(_, hint) => Some(hint.clone()),
            _ => None,
        }
    }
}

impl Error {
    /// An error in this file, at this line if there is one.
    pub fn new(file: &str, line: impl Into<Option<usize>>, cause: impl Into<Cause>) -> Self {
        Self { file: file.to_owned(), line: line.into(), cause: cause.into() }
    }

    /// An error of the operating system about this file.
    pub(crate) fn io(path: &std::path::Path, error: std::io::Error) -> Self {
        Self::new(&path.to_string_lossy(), None, error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

impl std::error::Error for Error {}

impl From<String> for Cause {
    fn from(message: String) -> Self {
        Self::Malformed(message)
    }
}

impl From<&str> for Cause {
    fn from(message: &str) -> Self {
        Self::Malformed(message.to_owned())
    }
}

/// A piece of the input, cut short for a message.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}
