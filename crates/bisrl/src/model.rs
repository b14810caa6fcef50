//! A trained model: a part per language, and a part per pair of languages.

mod contents;
mod directory;
mod file;
mod format;
mod info;
mod packing;
mod part;
mod pretrained;
mod v1;
mod weights;

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use bisrl_io::Explanation;
use bytes::Bytes;

pub(crate) use self::contents::{BilingualModel, Contents, Language, PhraseLabellers};
pub use self::format::ModelError;
pub use self::info::{Info, LanguageInfo, PairInfo};
pub(crate) use self::part::Part;
pub(crate) use self::weights::{AgreementWeights, BlendWeights, Lead, Mode, ViewWeights, Weights};
use crate::Error;

/// Everything that [`train`](crate::train()) learns. One model serves any number of threads,
/// and each of its parts is decoded when it is first used.
#[derive(Clone)]
pub struct Model(pub(crate) Contents);

impl Model {
    /// The Chinese–English model that is built into this library.
    ///
    /// # Errors
    /// Only if the build is broken.
    #[cfg(feature = "default-model")]
    pub fn embedded() -> Result<Self, Error> {
        // Its checksum is not read, since that would bring all of it into memory.
        Ok(Self(file::decode_body(&Bytes::from_static(bisrl_model_zh_en::MODEL))?))
    }

    /// Reads a model file.
    ///
    /// # Errors
    /// If the file cannot be read, or is cut, altered, of a newer version or no model at all.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let io = |cause| Error::ModelIo { path: path.to_owned(), cause };
        let refused = |cause| Error::ModelFile { path: path.to_owned(), cause };
        let (mut file, mut bytes) = (File::open(path).map_err(io)?, Vec::new());
        Read::by_ref(&mut file).take(file::HEADER as u64).read_to_end(&mut bytes).map_err(io)?;
        let length = file::header(&bytes).map_err(refused)?.length;
        bytes.reserve(file.metadata().map_err(io)?.len().min(length) as usize + 1);
        file.take(length + 1).read_to_end(&mut bytes).map_err(io)?;
        file::decode(&bytes.into()).map(Self).map_err(refused)
    }

    /// Reads the bytes of a model file.
    ///
    /// # Errors
    /// If they are cut, altered, of a newer version or no model at all.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self(file::decode(&Bytes::copy_from_slice(bytes))?))
    }

    /// The bytes of the model's file.
    ///
    /// # Errors
    /// If the model is larger than 1 GiB.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(file::encode(&self.0)?)
    }

    /// Writes the model's file. A file already there is replaced in one step, or left as it was.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, bytes) = (path.as_ref(), self.to_bytes()?);
        let write = || {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            let mut file = tempfile::Builder::new()
                .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
            file.write_all(&bytes)?;
            file.as_file().sync_all()?;
            file.persist(path).map(drop).map_err(|error| error.error)
        };
        write().map_err(|cause| Error::ModelIo { path: path.to_owned(), cause })
    }

    /// What a role such as `AM-TMP` means, or a roleset such as `sell.01`, or each roleset of a
    /// lemma. `None` if the name is none of these.
    ///
    /// # Errors
    /// If the model is malformed.
    pub fn explain(&self, name: &str) -> Result<Option<Explanation<'_>>, Error> {
        let mut found = Explanation::of_role(name);
        for language in &self.0.languages {
            let glossary = language.glossary.get()?;
            found = found.or_else(|| Explanation::of_roleset(name, glossary?));
        }
        Ok(found)
    }

    /// What the model holds.
    pub fn info(&self) -> Info {
        Info::of(&self.0)
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let langs: Vec<_> = self.0.languages.iter().map(|language| &language.lang).collect();
        f.debug_tuple("Model").field(&langs).finish()
    }
}
