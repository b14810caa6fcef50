//! The model file: a header, then the model in bincode, compressed with Zstandard.
//!
//! | Bytes | Holds |
//! |-|-|
//! | 0..8 | `BISRLMDL` |
//! | 8..12 | The format version, little-endian as all numbers are |
//! | 12..20 | The length of the body |
//! | 20..24 | The CRC-32 of the body |

use std::io::{BufReader, Read};

use serde::Serialize;
use serde::de::DeserializeOwned;

const MAGIC: &[u8; 8] = b"BISRLMDL";
pub(super) const HEADER: usize = 24;
/// Any change to a stored type, a feature template or a hash needs a new version, and a migration.
pub(super) const VERSION: u32 = 1;
pub(super) const MAX_BODY: usize = 1 << 30;

const COMPRESSION_LEVEL: i32 = 9;

/// The most bytes that a body may expand to. Weights compress little, so more is no model.
fn room(body: usize) -> usize {
    body.saturating_mul(8).clamp(1 << 24, MAX_BODY)
}

fn malformed(error: impl ToString) -> ModelError {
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

pub(super) fn encode(contents: &impl Serialize) -> Result<Vec<u8>, ModelError> {
    let plain =
        bincode::serde::encode_to_vec(contents, bincode::config::standard()).map_err(malformed)?;
    let body = zstd::bulk::compress(&plain, COMPRESSION_LEVEL).map_err(malformed)?;
    if plain.len().max(body.len()) > room(body.len()) {
        return Err(ModelError::TooLarge);
    }
    let (length, checksum) = (body.len() as u64, crc32fast::hash(&body));
    Ok([&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes(), &body]
        .concat())
}

/// Checks the header at the start of `bytes`, and gives the body's length and checksum.
pub(super) fn header(bytes: &[u8]) -> Result<(u64, u32), ModelError> {
    if bytes.is_empty() || !bytes.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
        return Err(ModelError::Foreign);
    }
    let cut = ModelError::Cut { found: bytes.len() as u64, expected: HEADER as u64 };
    let header = bytes.get(..HEADER).ok_or(cut)?;
    let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    match (number(&header[8..12]) as u32, number(&header[12..20])) {
        (VERSION, length) if length > MAX_BODY as u64 => Err(ModelError::TooLarge),
        (VERSION, length) => Ok((length, number(&header[20..]) as u32)),
        (0, _) => Err(ModelError::Altered),
        (version, _) => Err(ModelError::Version(version)),
    }
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ModelError> {
    let (length, checksum) = header(bytes)?;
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
    // A forged length can claim no more memory than the limit, so the limit follows the size.
    match room(body.len()) {
        0..=0x100_0000 => decode_within::<T, 0x200_0000>(body),
        0x100_0001..=0x2000_0000 => decode_within::<T, 0x2000_0000>(body),
        _ => decode_within::<T, { 3 * MAX_BODY }>(body),
    }
}

fn decode_within<T: DeserializeOwned, const LIMIT: usize>(body: &[u8]) -> Result<T, ModelError> {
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
        decode::<String>(bytes).unwrap_err()
    }

    #[test]
    fn every_cut_and_every_altered_byte_is_refused() {
        let bytes = encode(&"weights").unwrap();
        assert_eq!(decode::<String>(&bytes).unwrap(), "weights");
        for at in 1..bytes.len() {
            assert!(matches!(refusal(&bytes[..at]), ModelError::Cut { .. }), "cut at {at}");
            let mut altered = bytes.clone();
            altered[at] ^= 0x40;
            assert!(decode::<String>(&altered).is_err(), "altered at {at}");
        }
        assert!(matches!(refusal(&[&bytes[..], b"\n"].concat()), ModelError::Altered));
    }

    #[test]
    fn foreign_and_newer_files_are_named() {
        assert!(matches!(refusal(b""), ModelError::Foreign));
        assert!(matches!(refusal(b"PK\x03\x04"), ModelError::Foreign));
        let mut bytes = encode(&"weights").unwrap();
        bytes[8] = 9;
        assert!(matches!(refusal(&bytes), ModelError::Version(9)));
    }

    #[test]
    fn a_forged_length_allocates_nothing() {
        let forged = encode(&(1u64 << 40)).unwrap();
        assert!(matches!(refusal(&forged), ModelError::Malformed(_)));
    }
}
