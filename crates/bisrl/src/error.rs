use std::path::PathBuf;

use bisrl_io::Hint;

use crate::ModelError;

/// Why a model could not be opened or trained, or a pair not be labelled.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A model file could not be read or written.
    #[error("{}: {cause}", path.display())]
    ModelIo {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: std::io::Error,
    },
    /// A file is no model that this release can use.
    #[error("{}: {cause}", path.display())]
    ModelFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: ModelError,
    },
    /// Bytes are no model that this release can use.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// A name is not among an option's values.
    #[error("unknown value `{name}`; expected one of: {}", expected.join(", "))]
    UnknownName {
        /// The name given.
        name: String,
        /// The names allowed.
        expected: &'static [&'static str],
    },
    /// An option is out of range, or does not go with another.
    #[error("{0}")]
    BadOption(&'static str),
    /// The model has nothing for a language.
    #[error("the model has no language `{lang}`; it has: {}", known.join(", "))]
    UnknownLanguage {
        /// The language asked for.
        lang: String,
        /// The model's languages.
        known: Vec<String>,
    },
    /// The model was trained without the data for a part that is needed.
    #[error("the model has no {part} for `{lang}`")]
    MissingPart {
        /// The language.
        lang: String,
        /// The part.
        part: &'static str,
    },
    /// Each side is in the script of the other's language.
    #[error("the two sides seem to be the other way round: `{target}`, then `{source_lang}`")]
    Swapped {
        /// The language given for the source.
        source_lang: String,
        /// The language given for the target.
        target: String,
    },
    /// A side is not in its language's script.
    #[error("the text given as `{0}` is mostly Chinese characters")]
    WrongScript(String),
    /// A side is past a limit on length.
    #[error("a side has {found} {unit}; the limit is {limit}")]
    TooLong {
        /// Its length.
        found: usize,
        /// What is counted.
        unit: &'static str,
        /// The most allowed.
        limit: usize,
    },
    /// An option asks to keep what the input does not have.
    #[error("{purpose} needs input with {what}")]
    MissingInput {
        /// What was asked for.
        purpose: &'static str,
        /// What the input lacks.
        what: &'static str,
    },
    /// A corpus has too little to learn from.
    #[error("cannot train: {0}")]
    Corpus(String),
    /// A sentence's annotation does not fit its words.
    #[error(transparent)]
    Sentence(#[from] bisrl_core::Error),
    /// One of the stages failed.
    #[error(transparent)]
    Stage(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// What the user can change to mend it, for a program to put in the words of its own options.
    pub fn hint(&self) -> Option<Hint> {
        match self {
            Self::Swapped { source_lang, target } => {
                Some(Hint::TheseLanguages(format!("{target},{source_lang}")))
            }
            Self::WrongScript(_) => Some(Hint::Languages),
            Self::UnknownLanguage { .. } => Some(Hint::Model),
            Self::MissingInput { .. } => Some(Hint::Kept),
            _ => None,
        }
    }
}

/// The stages' errors are boxed, so that their crates stay out of this one's interface.
macro_rules! stage_errors {
    ($($error:ty),*) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Self::Stage(Box::new(error))
            }
        }
    )*};
}

stage_errors!(
    bisrl_arg_align::Error,
    bisrl_bdp::Error,
    bisrl_check::DamagedWeights,
    bisrl_chunk::Error,
    bisrl_dep_srl::Error,
    bisrl_eval::Error,
    bisrl_joint::Error,
    bisrl_neural::Error,
    bisrl_phrase_srl::Error,
    bisrl_syntax::Error,
    bisrl_word_align::Error
);
