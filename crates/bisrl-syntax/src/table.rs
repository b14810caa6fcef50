//! An immutable hash table that is used as it is decoded.

use serde::{Deserialize, Serialize};

/// The furthest that an entry lies from its home, which bounds the work of any look-up.
const REACH: usize = 256;
/// Nearly every entry lies within so many slots of its home.
const NEAR: usize = 6;

/// A map from hashes to numbers. It keeps 32 bits of each hash, so an absent one is taken for a
/// present one with a chance of `len / 2^32`.
///
/// Entries lie in the order of their keys, each at or soon after the home that is proportional to
/// its key. An empty slot has the highest key, so a search ends at the first key not below its own.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Table {
    homes: u32,
    #[serde(with = "serde_bytes")]
    slots: Vec<u8>,
}

impl Table {
    /// The order of the entries does not matter.
    pub(crate) fn new(entries: impl IntoIterator<Item = (u64, u32)>) -> Self {
        let mut entries: Vec<_> = entries.into_iter().map(|(hash, n)| (key(hash), n)).collect();
        entries.sort_unstable();
        entries.dedup_by_key(|entry| entry.0);
        let mut table = Self { homes: (entries.len() * 5 / 4) as u32, slots: Vec::new() };
        for (key, value) in entries {
            table.slots.resize(table.slots.len().max(table.home(key) * 8), u8::MAX);
            table.slots.extend((u64::from(key) << 32 | u64::from(value)).to_le_bytes());
        }
        table
    }

    #[inline]
    fn home(&self, key: u32) -> usize {
        ((u64::from(key) * u64::from(self.homes)) >> 32) as usize
    }

    /// Brings the entries of some hashes into the cache together, which is quicker than one by one.
    pub(crate) fn preload(&self, hashes: impl IntoIterator<Item = u64>) {
        let byte = |hash| self.slots.get(self.home(key(hash)) * 8).copied().unwrap_or(0);
        std::hint::black_box(hashes.into_iter().fold(0, |all, hash| all | byte(hash)));
    }

    #[inline]
    pub(crate) fn get(&self, hash: u64) -> Option<u32> {
        let key = key(hash);
        let slots = self.slots.as_chunks().0.get(self.home(key)..)?;
        let is_below = |slot: &[u8; 8]| u64::from_le_bytes(*slot) < u64::from(key) << 32;
        // Counting the near ones saves a branch that is hard to predict.
        let near = slots
            .first_chunk::<NEAR>()
            .map_or(0, |near| near.iter().map(|slot| usize::from(is_below(slot))).sum());
        let slot = u64::from_le_bytes(
            *slots[near..].iter().take(REACH - near).find(|slot| !is_below(slot))?,
        );
        (slot >> 32 == u64::from(key)).then_some(slot as u32)
    }
}

#[inline]
fn key(hash: u64) -> u32 {
    ((hash >> 32) as u32).min(u32::MAX - 1)
}

/// The key by which a word is known, whatever its case.
#[inline]
pub(crate) fn word_key(word: &str) -> u64 {
    word.chars().fold(0, extend_key)
}

/// The key of a word that is one character longer. The empty word's key is 0.
#[inline(always)]
pub(crate) fn extend_key(key: u64, character: char) -> u64 {
    bisrl_maxent::combine(key, lower(character).into())
}

#[inline(always)]
pub(crate) fn lower(character: char) -> char {
    match character {
        '\0'..='\x7f' | '\u{2e00}'..='\u{a000}' => character.to_ascii_lowercase(),
        _ => character.to_lowercase().next().unwrap_or(character),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn present_keys_are_found_and_absent_ones_are_not() {
        let hash = |n: u32| word_key(&format!("word{n}"));
        for size in [0, 1, 2, 3000] {
            let table = Table::new((0..size).map(|n| (hash(n), n)));
            for n in 0..size + 500 {
                assert_eq!(table.get(hash(n)), (n < size).then_some(n));
            }
            assert_eq!(table.get(u64::MAX), None);
        }
    }
}
