//! Static vectors of common Chinese and English words, in one space.
//!
//! `training/bisrl_train/word_vectors.py` writes the file, which is read in place.

const FILE: &[u8] = include_bytes!("../model/vectors.bin");
const DIMENSIONS: usize = 128;
const WORDS: usize = FILE.len() / (4 + 1 + DIMENSIONS / 2);
/// The rarity byte is this many times the word's information in bits.
const RARITY_UNIT: f32 = 10.0;
/// The most characters of a listed part of an unlisted word, and the most parts.
const PART: usize = 4;

/// A word's meaning, and its information in bits.
#[derive(Clone)]
pub(crate) struct Vector {
    values: [i16; DIMENSIONS],
    inverse_length: f32,
    pub(crate) bits: f32,
    /// Whether the word itself is listed, and not only its parts.
    pub(crate) whole: bool,
}

impl Vector {
    /// The vector of a listed word, in any case.
    pub(crate) fn of(word: &str) -> Option<Self> {
        Some(Self::sum(&[place(word)?]))
    }

    /// The sum of the longest listed parts of a word whose characters mean something alone.
    pub(crate) fn of_parts(word: &str) -> Option<Self> {
        let (mut rest, mut places) = (word, Vec::new());
        while places.len() < PART && !rest.is_empty() {
            let ends = rest.char_indices().take(PART).map(|(at, c)| at + c.len_utf8());
            let (end, found) = ends.filter_map(|end| Some((end, place(&rest[..end])?))).last()?;
            places.push(found);
            rest = &rest[end..];
        }
        (!places.is_empty()).then(|| Self::sum(&places))
    }

    fn sum(places: &[usize]) -> Self {
        let (rarities, packed) = FILE[4 * WORDS..].split_at(WORDS);
        let (mut values, mut bits) = ([0; DIMENSIONS], 0.0);
        for &at in places {
            let (low, high) = values.split_at_mut(DIMENSIONS / 2);
            for ((low, high), byte) in low.iter_mut().zip(high).zip(&packed[at * DIMENSIONS / 2..])
            {
                *low += 2 * i16::from(byte & 15) - 15;
                *high += 2 * i16::from(byte >> 4) - 15;
            }
            bits += f32::from(rarities[at]) / RARITY_UNIT;
        }
        let inverse_length = 1.0 / (dot(&values, &values).max(1) as f32).sqrt();
        Self { values, inverse_length, bits, whole: places.len() == 1 }
    }

    #[inline]
    pub(crate) fn cosine(&self, other: &Self) -> f32 {
        dot(&self.values, &other.values) as f32 * self.inverse_length * other.inverse_length
    }
}

#[inline]
fn dot(left: &[i16; DIMENSIONS], right: &[i16; DIMENSIONS]) -> i32 {
    left.iter().zip(right).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
}

fn place(word: &str) -> Option<usize> {
    let key = match word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        true => crc32fast::hash(word.to_ascii_lowercase().as_bytes()),
        false => crc32fast::hash(word.as_bytes()),
    };
    let (keys, _) = FILE[..4 * WORDS].as_chunks::<4>();
    keys.binary_search_by_key(&key, |&bytes| u32::from_le_bytes(bytes)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn translations_and_synonyms_are_nearer_than_other_words() {
        let cosine = |a, b| Vector::of(a).unwrap().cosine(&Vector::of(b).unwrap());
        assert!(cosine("医生", "Doctor") > 0.7 && cosine("doctor", "physician") > 0.7);
        assert!(cosine("医生", "soup") < 0.3);
        let compound = Vector::of_parts("苹果价格").unwrap();
        assert!(!compound.whole && compound.cosine(&Vector::of("price").unwrap()) > 0.4);
        assert!(Vector::of("zzxqy").is_none() && Vector::of_parts("").is_none());
    }
}
