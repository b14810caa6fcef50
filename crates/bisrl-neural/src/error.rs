use std::fmt::Display;
use std::path::{Path, PathBuf};

/// Why the encoder could not be loaded or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The encoder could not be had from the hub.
    #[error(
        "cannot download the encoder {name}: {cause}. Try again, or pass --encoder DIR, \
         a folder with its config.json, tokenizer.json and model.safetensors"
    )]
    Download {
        /// The encoder's name on the hub.
        name: String,
        /// What went wrong.
        cause: String,
    },
    /// The heads do not say where their encoder comes from.
    #[error("the heads were trained on an encoder in a folder: pass it with --encoder DIR")]
    Unnamed,
    /// One of the encoder's files is not the one that the heads were trained on.
    #[error(
        "{} has the wrong checksum: it is damaged, or not of the encoder that the heads were \
         trained on. Replace it, or pass another folder with --encoder DIR",
        path.display()
    )]
    Checksum {
        /// The file.
        path: PathBuf,
    },
    /// A file is missing or malformed.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The heads were not trained on a sentence's language.
    #[error("the network knows {known}, but not {lang}")]
    Language {
        /// The language asked for.
        lang: String,
        /// The languages that the heads know.
        known: String,
    },
    /// The transformer was left out of this build.
    #[error("the accurate mode needs a build with the feature `accurate`")]
    NotBuilt,
    /// The tokenizer refused a text.
    #[error("cannot split the text for the encoder: {0}")]
    Text(String),
}

impl Error {
    pub(crate) fn file(path: &Path, cause: impl Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}
