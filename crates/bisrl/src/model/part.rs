//! A part of a model, which is decoded when it is first used.

use std::sync::{Arc, OnceLock};

use bisrl_neural::{Network, Precision};
use bisrl_word_align::Aligner;
use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::format::{ModelError, malformed};
use super::packing;
use crate::Error;

/// What a part can hold.
pub(crate) trait Stored: Sized {
    fn decode(bytes: &Bytes) -> Result<Self, ModelError>;
    fn encode(&self) -> Result<Bytes, ModelError>;
}

impl<T: Serialize + DeserializeOwned> Stored for T {
    fn decode(bytes: &Bytes) -> Result<Self, ModelError> {
        packing::unpack(bytes)
    }

    fn encode(&self) -> Result<Bytes, ModelError> {
        packing::pack(self).map(Bytes::from)
    }
}

/// A small network with its file, which is stored as it is: its tables are read where they lie.
pub(crate) struct SmallNetwork(pub(crate) Network, Bytes);

impl Stored for SmallNetwork {
    fn decode(bytes: &Bytes) -> Result<Self, ModelError> {
        let network =
            Network::from_bytes(bytes, "its network", Precision::Int8).map_err(malformed)?;
        Ok(Self(network, bytes.clone()))
    }

    fn encode(&self) -> Result<Bytes, ModelError> {
        Ok(self.1.clone())
    }
}

/// A word aligner. It is stored without its table, after its length in four bytes, and then comes
/// the table, which is read where it lies.
pub(crate) struct WordAligner(pub(crate) Aligner);

impl Stored for WordAligner {
    fn decode(bytes: &Bytes) -> Result<Self, ModelError> {
        let (packed, table) = packing::split(bytes, "its word aligner")?;
        let mut aligner: Aligner = packing::unpack(packed)?;
        aligner.set_table(bytes.slice_ref(table)).map_err(malformed)?;
        Ok(Self(aligner))
    }

    fn encode(&self) -> Result<Bytes, ModelError> {
        let mut aligner = self.0.clone();
        let table = aligner.take_table();
        packing::join(&packing::pack(&aligner)?, &table).map(Bytes::from)
    }
}

/// A part that the model may lack. Clones share it.
pub(crate) struct Part<T>(Option<Arc<Lazy<T>>>);

/// At least one of the two is there from the start.
struct Lazy<T> {
    bytes: OnceLock<Bytes>,
    value: OnceLock<Result<T, String>>,
}

impl<T: Stored> Part<T> {
    pub(crate) fn new(value: Option<T>) -> Self {
        Self(value.map(|value| Arc::new(Lazy { bytes: OnceLock::new(), value: Ok(value).into() })))
    }

    pub(crate) fn exists(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn get(&self) -> Result<Option<&T>, Error> {
        let Some(Lazy { bytes, value }) = self.0.as_deref() else { return Ok(None) };
        let decode = || match T::decode(bytes.get_or_init(Bytes::new)) {
            Err(ModelError::Malformed(cause)) => Err(cause),
            decoded => decoded.map_err(|error| error.to_string()),
        };
        let value = value.get_or_init(decode).as_ref();
        Ok(Some(value.map_err(|cause| ModelError::Malformed(cause.clone()))?))
    }
}

/// A part of any type, as the model file sees it.
pub(crate) trait AnyPart {
    /// The stored form, if the model has the part.
    fn bytes(&self) -> Result<Option<Bytes>, ModelError>;
    fn set_bytes(&mut self, bytes: Bytes);
}

impl<T: Stored> AnyPart for Part<T> {
    fn bytes(&self) -> Result<Option<Bytes>, ModelError> {
        let Some(Lazy { bytes, value }) = self.0.as_deref() else { return Ok(None) };
        if let (None, Some(Ok(value))) = (bytes.get(), value.get()) {
            let encoded = value.encode()?;
            bytes.get_or_init(|| encoded);
        }
        Ok(bytes.get().cloned())
    }

    fn set_bytes(&mut self, bytes: Bytes) {
        self.0 = Some(Arc::new(Lazy { bytes: bytes.into(), value: OnceLock::new() }));
    }
}

impl<T> Clone for Part<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for Part<T> {
    fn default() -> Self {
        Self(None)
    }
}
