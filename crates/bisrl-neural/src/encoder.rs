//! The accurate mode's network: the heads on a pretrained transformer.

use std::ops::Deref;
use std::path::{Path, PathBuf};

#[cfg(feature = "transformer")]
use crate::transformer::load;
use crate::{Error, Network, Precision};

/// How to load an [`Encoder`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// A file from `bisrl-train`, in place of the built-in heads.
    pub heads: Option<PathBuf>,
    /// The arithmetic.
    pub precision: Precision,
    /// Hides the progress bar that a download draws if standard error is a terminal.
    pub quiet: bool,
}

/// A pretrained multilingual encoder with trained heads. It has all the methods of a [`Network`].
#[derive(Debug)]
pub struct Encoder(Network);

impl Encoder {
    /// Takes the encoder that the heads name from the Hugging Face cache, and downloads it first
    /// if it is not there. The environment variables of the hub's own client are honoured.
    ///
    /// # Errors
    /// The download fails, which leaves no broken file behind; or as for [`Self::from_dir`].
    pub fn from_hub(options: &Options) -> Result<Self, Error> {
        load(None, options).map(Self)
    }

    /// Takes the encoder from a folder with its `config.json`, `tokenizer.json` and
    /// `model.safetensors`, which must not change while it is in use. Never uses the network.
    ///
    /// # Errors
    /// A file is missing or malformed, or is not the one that the heads were trained on; or this
    /// crate was built without its feature `transformer`.
    pub fn from_dir(folder: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        load(Some(folder.as_ref()), options).map(Self)
    }
}

#[cfg(not(feature = "transformer"))]
fn load(_folder: Option<&Path>, _options: &Options) -> Result<Network, Error> {
    Err(Error::NotBuilt)
}

impl Deref for Encoder {
    type Target = Network;

    fn deref(&self) -> &Network {
        &self.0
    }
}
