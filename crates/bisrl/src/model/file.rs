//! The model file: a header, then a body whose layout `v1` or `directory` gives.
//!
//! | Bytes | Holds |
//! |-|-|
//! | 0..8 | `BISRLMDL` |
//! | 8..12 | The format version, little-endian as all numbers are |
//! | 12..20 | The length of the body |
//! | 20..24 | The CRC-32 of the body |

use std::io::{BufReader, Read};

use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Contents, directory, v1};

const MAGIC: &[u8; 8] = b"BISRLMDL";
pub(super) const HEADER: usize = 24;
/// Any change to a stored type, a feature template or a hash needs a new version, and a migration.
pub(super) const VERSION: u32 = 3;
pub(super) const MAX_BODY: usize = 1 << 30;

const COMPRESSION_LEVEL: i32 = 9;

/// The most bytes that a packed value may expand to. Weights compress little, so more is no model.
fn room(body: usize) -> usize {
    body.saturating_mul(8).clamp(1 << 24, MAX_BODY)
}

pub(super) fn malformed(error: impl ToString) -> ModelError {
    ModelError::Malformed(error.to_string())
}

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

pub(super) fn encode(contents: &Contents) -> Result<Vec<u8>, ModelError> {
    let body = directory::encode(contents)?;
    if body.len() > MAX_BODY {
        return Err(ModelError::TooLarge);
    }
    let (length, checksum) = (body.len() as u64, crc32fast::hash(&body));
    Ok([&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes(), &body]
        .concat())
}

pub(super) struct Header {
    version: u32,
    pub(super) length: u64,
    checksum: u32,
}

/// Checks the header at the start of `bytes`.
pub(super) fn header(bytes: &[u8]) -> Result<Header, ModelError> {
    if bytes.is_empty() || !bytes.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
        return Err(ModelError::Foreign);
    }
    let cut = ModelError::Cut { found: bytes.len() as u64, expected: HEADER as u64 };
    let header = bytes.get(..HEADER).ok_or(cut)?;
    let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    match (number(&header[8..12]) as u32, number(&header[12..20])) {
        (0, _) => Err(ModelError::Altered),
        (version, _) if version > VERSION => Err(ModelError::Version(version)),
        (_, length) if length > MAX_BODY as u64 => Err(ModelError::TooLarge),
        (version, length) => Ok(Header { version, length, checksum: number(&header[20..]) as u32 }),
    }
}

pub(super) fn decode(bytes: &Bytes) -> Result<Contents, ModelError> {
    let Header { length, checksum, .. } = header(bytes)?;
    let body = &bytes[HEADER..];
    if (body.len() as u64) < length {
        return Err(ModelError::Cut {
            found: bytes.len() as u64,
            expected: HEADER as u64 + length,
        });
    }
    if body.len() as u64 != length || crc32fast::hash(body) != checksum {
        return Err(ModelError::Altered);
    }
    decode_body(bytes)
}

/// Decodes a whole file without checking its length or checksum.
pub(super) fn decode_body(bytes: &Bytes) -> Result<Contents, ModelError> {
    match header(bytes)?.version {
        1 => v1::decode(&bytes[HEADER..]),
        version => directory::decode(&bytes.slice(HEADER..), version),
    }
}

/// Two runs of bytes, after the first one's length in four bytes.
pub(super) fn join(first: &[u8], second: &[u8]) -> Result<Vec<u8>, ModelError> {
    let length = u32::try_from(first.len()).map_err(|_| ModelError::TooLarge)?;
    Ok([&length.to_le_bytes()[..], first, second].concat())
}

/// Undoes [`join`]. `name` is what an error calls the first run.
pub(super) fn split<'a>(bytes: &'a [u8], name: &str) -> Result<(&'a [u8], &'a [u8]), ModelError> {
    let split = bytes
        .split_first_chunk()
        .and_then(|(length, rest)| rest.split_at_checked(u32::from_le_bytes(*length) as usize));
    split.ok_or_else(|| malformed(format!("{name} is cut short")))
}

/// A value in bincode, compressed with Zstandard.
pub(super) fn pack(value: &impl Serialize) -> Result<Vec<u8>, ModelError> {
    let plain =
        bincode::serde::encode_to_vec(value, bincode::config::standard()).map_err(malformed)?;
    let packed = zstd::bulk::compress(&plain, COMPRESSION_LEVEL).map_err(malformed)?;
    if plain.len() > room(packed.len()) { Err(ModelError::TooLarge) } else { Ok(packed) }
}

pub(super) fn unpack<T: DeserializeOwned>(body: &[u8]) -> Result<T, ModelError> {
    // A forged length can claim no more memory than the limit, so the limit follows the size.
    match room(body.len()) {
        0..=0x100_0000 => unpack_within::<T, 0x200_0000>(body),
        0x100_0001..=0x2000_0000 => unpack_within::<T, 0x2000_0000>(body),
        _ => unpack_within::<T, { 3 * MAX_BODY }>(body),
    }
}

fn unpack_within<T: DeserializeOwned, const LIMIT: usize>(body: &[u8]) -> Result<T, ModelError> {
    let expanded = zstd::Decoder::with_buffer(body).map_err(malformed)?;
    let mut plain = BufReader::new(expanded.take(room(body.len()) as u64));
    let config = bincode::config::standard().with_limit::<LIMIT>();
    let contents = bincode::serde::decode_from_std_read(&mut plain, config).map_err(malformed)?;
    match plain.read(&mut [0]).map_err(malformed)? {
        0 => Ok(contents),
        _ => Err(malformed("bytes are left over")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(bytes: &[u8]) -> ModelError {
        decode(&Bytes::copy_from_slice(bytes)).map(drop).unwrap_err()
    }

    fn file() -> Vec<u8> {
        encode(&Contents { credits: "weights".into(), ..Contents::default() }).unwrap()
    }

    #[test]
    fn every_cut_and_every_altered_byte_is_refused() {
        let bytes = file();
        assert_eq!(decode(&bytes.clone().into()).unwrap().credits, "weights");
        for at in 1..bytes.len() {
            assert!(matches!(refusal(&bytes[..at]), ModelError::Cut { .. }), "cut at {at}");
            let mut altered = bytes.clone();
            altered[at] ^= 0x40;
            assert!(decode(&altered.into()).is_err(), "altered at {at}");
        }
        assert!(matches!(refusal(&[&bytes[..], b"\n"].concat()), ModelError::Altered));
    }

    #[test]
    fn foreign_and_newer_files_are_named() {
        assert!(matches!(refusal(b""), ModelError::Foreign));
        assert!(matches!(refusal(b"PK\x03\x04"), ModelError::Foreign));
        let mut bytes = file();
        bytes[8] = 9;
        assert!(matches!(refusal(&bytes), ModelError::Version(9)));
    }

    #[test]
    fn a_forged_length_allocates_nothing() {
        let forged = pack(&(1u64 << 40)).unwrap();
        assert!(matches!(unpack::<String>(&forged), Err(ModelError::Malformed(_))));
    }
}
