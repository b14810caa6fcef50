//! The model file: a header, then a body whose layout `v1` or `directory` gives.
//!
//! | Bytes | Holds |
//! |-|-|
//! | 0..8 | `BISRLMDL` |
//! | 8..12 | The format version, little-endian as all numbers are |
//! | 12..20 | The length of the body |
//! | 20..24 | The CRC-32 of the body |

use bytes::Bytes;

use super::format::{MAX_BODY, ModelError, VERSION};
use super::{Contents, directory, v1};

const MAGIC: &[u8; 8] = b"BISRLMDL";
pub(super) const HEADER: usize = 24;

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
}
