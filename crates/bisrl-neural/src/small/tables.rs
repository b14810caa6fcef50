//! Embedding tables, and their keys. `training/bisrl_train/tables.py` must make the same keys.

use bisrl_maxent::combine;
use bisrl_nn::lanes::{Simd, add_bytes};
use bytes::Bytes;
use rustc_hash::FxHashMap;
use safetensors::Dtype;

use crate::Error;
use crate::weights::Tensors;

/// The hash of a key. Keys are never stored, since two share 64 bits too seldom to matter.
#[inline]
pub(super) fn key(characters: impl IntoIterator<Item = char>) -> u64 {
    characters.into_iter().fold(0, |key, character| combine(key, character.into()))
}

/// ASCII letters in lower case, and every digit 0.
#[inline]
pub(super) fn fold(character: char) -> char {
    if character.is_ascii_digit() { '0' } else { character.to_ascii_lowercase() }
}

/// The classes of the characters, with runs cut to two: `McCoy's` is `XxXxx'`.
fn shape(word: &[char]) -> impl Iterator<Item = char> {
    let class = |&character: &char| match character {
        '\u{4e00}'..='\u{9fff}' => 'c',
        _ if character.is_uppercase() => 'X',
        _ if character.is_lowercase() => 'x',
        _ if character.is_numeric() => '0',
        _ if character.is_alphabetic() => 'c',
        other => other,
    };
    let mut before = [None; 2];
    let fresh = move |&class: &char| {
        let third = before == [Some(class); 2];
        before = [before[1], Some(class)];
        !third
    };
    word.iter().map(class).filter(fresh).take(6)
}

/// The keys of a word's shape, prefix and suffixes, each after a letter that tells which it is.
pub(super) fn affixes(word: &[char], spaced: bool) -> [u64; 5] {
    let part = |kind: char, part: &[char]| {
        key(std::iter::once(kind).chain(part.iter().copied().map(fold)))
    };
    let prefix = |length: usize| part('p', &word[..length.min(word.len())]);
    let suffix = |kind, length| part(kind, &word[word.len().saturating_sub(length)..]);
    let shape = key(std::iter::once('h').chain(shape(word)));
    if spaced {
        [shape, prefix(3), suffix('s', 2), suffix('t', 3), suffix('u', 5)]
    } else {
        let length = key(['n', char::from(b'0' + word.len().min(6) as u8)]);
        [shape, prefix(1), suffix('s', 1), suffix('t', 2), length]
    }
}

/// Rows of scaled bytes, which are used where they lie in the file. Row 0 is for unlisted keys.
pub(super) struct Embeddings {
    rows: FxHashMap<u64, u32>,
    numbers: Bytes,
    scales: Vec<f32>,
}

impl Embeddings {
    /// `file` is what `tensors` were read from.
    pub(super) fn load(
        tensors: &Tensors<'_>,
        file: &Bytes,
        [keys, name]: [&str; 2],
        width: usize,
    ) -> Result<Self, Error> {
        let keys = std::str::from_utf8(tensors.view(keys)?.data())
            .map_err(|error| tensors.error(error))?;
        let mut hashes = Vec::with_capacity(keys.len() / 4);
        keys.chars().fold(0, |key, character| match character {
            '\n' => {
                hashes.push(key);
                0
            }
            _ => combine(key, character.into()),
        });
        let height = hashes.len() + 1;
        let rows = hashes.into_iter().zip(1..height as u32).collect();
        let name = format!("{name}.weight");
        let numbers = file.slice_ref(tensors.bytes(&name, Dtype::I8, &[height, width])?);
        Ok(Self { rows, numbers, scales: tensors.vector(&format!("{name}.scale"), height)? })
    }

    #[inline(always)]
    pub(super) fn row(&self, key: u64) -> usize {
        self.rows.get(&key).map_or(0, |&row| row as usize)
    }

    /// Adds a row to `sums`, which is as wide as the table.
    #[inline(always)]
    pub(super) fn add(&self, simd: impl Simd, row: usize, sums: &mut [f32]) {
        add_bytes(simd, sums, &self.numbers[row * sums.len()..][..sums.len()], self.scales[row]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_cuts_runs_to_two() {
        let shape = |word: &str| String::from_iter(shape(&Vec::from_iter(word.chars())));
        assert_eq!(
            ["McCoy's", "A3800", "第12届比赛", "..."].map(shape),
            ["XxXxx'", "X00", "c00cc", ".."]
        );
    }
}
