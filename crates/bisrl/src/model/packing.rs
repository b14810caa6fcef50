//! How the values of a model become bytes.

use std::io::{BufReader, Read};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::format::{MAX_BODY, ModelError, malformed};

const COMPRESSION_LEVEL: i32 = 9;

/// The most bytes that a packed value may expand to. Weights compress little, so more is no model.
fn room(body: usize) -> usize {
    body.saturating_mul(8).clamp(1 << 24, MAX_BODY)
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

    #[test]
    fn a_forged_length_allocates_nothing() {
        let forged = pack(&(1u64 << 40)).unwrap();
        assert!(matches!(unpack::<String>(&forged), Err(ModelError::Malformed(_))));
    }
}
