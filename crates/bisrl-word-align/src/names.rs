//! Transliterated names, learned from those in the dictionary.
//!
//! Each character spells a run of Latin letters, in order. It has one distribution for the first
//! letter of its run and one for the later ones, and all ways to cut the name are equally likely.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::Error;

const LETTERS: usize = 26;
const MAX_CHARACTERS: usize = 8;
const MAX_LETTERS: usize = 24;
const ROUNDS: usize = 6;
/// The weight of the letters' own frequencies in each distribution.
const NAME_SMOOTHING: f32 = 2.0;
/// A stored byte `b` is the ratio `(b / UNIT)²`, which is finest among the small ones.
const UNIT: f32 = 25.0;

/// A number for each letter as the first of a run, then for each as a later one.
type ByLetter<T> = [T; 2 * LETTERS];

/// For each character, how much likelier it makes each letter.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(String, ByteBuf)", into = "(String, ByteBuf)")]
pub(crate) struct Names {
    /// Sorted.
    characters: Vec<char>,
    ratios: Vec<ByLetter<u8>>,
}

/// The letters of a capitalised word, from 0 to 25; `None` for any other word.
pub(crate) fn letters(word: &str) -> Option<Vec<u8>> {
    let fits =
        word.starts_with(|first: char| first.is_ascii_uppercase()) && word.len() <= MAX_LETTERS;
    let code = |letter: u8| letter.to_ascii_lowercase() - b'a';
    fits.then(|| word.bytes().filter(u8::is_ascii_alphabetic).map(code).collect())
}

fn may_spell(characters: usize, letters: usize) -> bool {
    (2..=MAX_CHARACTERS).contains(&characters)
        && (characters..=4 * characters + 1).contains(&letters)
}

impl Names {
    /// Learns from words with the letters of their capitalised glosses. Many of these are
    /// translations, so each counts as far as it looks like a transliteration.
    pub(crate) fn train(names: &[(&str, Vec<u8>)]) -> Self {
        let mut chance = [1.0; LETTERS];
        names
            .iter()
            .flat_map(|name| &name.1)
            .for_each(|&letter| chance[usize::from(letter)] += 1.0);
        let total: f32 = chance.iter().sum();
        let mut model = Self::default();
        for round in 0..ROUNDS {
            let mut counts = BTreeMap::new();
            for (word, letters) in names {
                model.count(word, letters, if round < 2 { 0.0 } else { 3.0 }, &mut counts);
            }
            let ratios = |counts: &ByLetter<f32>| {
                let sums = [0, LETTERS].map(|at| counts[at..at + LETTERS].iter().sum::<f32>());
                std::array::from_fn(|at| {
                    let lift = counts[at] * total / chance[at % LETTERS];
                    let ratio = (lift + NAME_SMOOTHING) / (sums[at / LETTERS] + NAME_SMOOTHING);
                    ((ratio.sqrt() * UNIT).round() as u8).max(1)
                })
            };
            counts.retain(|_, counts: &mut ByLetter<f32>| {
                counts[..LETTERS].iter().sum::<f32>() > 0.3
            });
            let characters = counts.keys().copied().collect();
            model = Self { characters, ratios: counts.values().map(ratios).collect() };
        }
        model
    }

    /// The rows of a word's characters, if it may be a name.
    pub(crate) fn rows(&self, word: &str) -> Option<Vec<&ByLetter<u8>>> {
        word.chars().take(MAX_CHARACTERS + 1).map(|character| self.row(character)).collect()
    }

    fn row(&self, character: char) -> Option<&ByLetter<u8>> {
        self.characters.binary_search(&character).ok().map(|at| &self.ratios[at])
    }

    /// Adds the expected letters of each character. `doubt` is the odds against a transliteration.
    fn count(
        &self,
        word: &str,
        letters: &[u8],
        doubt: f32,
        counts: &mut BTreeMap<char, ByLetter<f32>>,
    ) {
        const UNKNOWN: &ByLetter<u8> = &[UNIT as u8; 2 * LETTERS];
        let rows: Vec<_> = word.chars().map(|c| self.row(c).unwrap_or(UNKNOWN)).collect();
        if !may_spell(rows.len(), letters.len()) {
            return;
        }
        let alpha = forward(&rows, letters);
        let total = alpha[letters.len()][rows.len()] + doubt * cuts(rows.len(), letters.len());
        let mut beta = [0.0; MAX_CHARACTERS + 2];
        beta[rows.len()] = 1.0;
        for (at, &letter) in letters.iter().enumerate().rev() {
            let mut before = [0.0; MAX_CHARACTERS + 2];
            for (k, (character, row)) in word.chars().zip(&rows).enumerate() {
                let counts = counts.entry(character).or_insert([0.0; 2 * LETTERS]);
                for (from, cell) in
                    [(k, usize::from(letter)), (k + 1, LETTERS + usize::from(letter))]
                {
                    let rest = decoded(row[cell]) * beta[k + 1];
                    counts[cell] += alpha[at][from] * rest / total.max(f32::MIN_POSITIVE);
                    before[from] += rest;
                }
            }
            beta = before;
        }
    }
}

/// How much likelier the letters are as the spelling of these characters than by chance.
pub(crate) fn ratio(rows: &[&ByLetter<u8>], letters: &[u8]) -> f32 {
    if !may_spell(rows.len(), letters.len()) {
        return 0.0;
    }
    forward(rows, letters)[letters.len()][rows.len()] / cuts(rows.len(), letters.len())
}

/// α[n][k] = α[n-1][k-1] · first[k](letter n) + α[n-1][k] · later[k](letter n)
fn forward(rows: &[&ByLetter<u8>], letters: &[u8]) -> [[f32; MAX_CHARACTERS + 1]; MAX_LETTERS + 1] {
    let mut alpha = [[0.0; MAX_CHARACTERS + 1]; MAX_LETTERS + 1];
    alpha[0][0] = 1.0;
    for (at, letter) in letters.iter().map(|&letter| usize::from(letter)).enumerate() {
        for (k, row) in rows.iter().enumerate() {
            let sum = alpha[at][k] * decoded(row[letter])
                + alpha[at][k + 1] * decoded(row[LETTERS + letter]);
            alpha[at + 1][k + 1] = sum.min(1e30);
        }
    }
    alpha
}

#[inline]
fn decoded(byte: u8) -> f32 {
    (f32::from(byte) * (1.0 / UNIT)).powi(2)
}

/// The number of ways to cut the letters into one run for each character.
fn cuts(characters: usize, letters: usize) -> f32 {
    (1..characters).map(|k| (letters - k) as f32 / k as f32).product()
}

impl From<Names> for (String, ByteBuf) {
    fn from(names: Names) -> Self {
        (names.characters.into_iter().collect(), names.ratios.into_flattened().into())
    }
}

impl TryFrom<(String, ByteBuf)> for Names {
    type Error = Error;

    fn try_from((characters, ratios): (String, ByteBuf)) -> Result<Self, Error> {
        let characters: Vec<char> = characters.chars().collect();
        match ratios.as_chunks() {
            (ratios, []) if ratios.len() == characters.len() && characters.is_sorted() => {
                Ok(Self { characters, ratios: ratios.to_vec() })
            }
            _ => Err(Error::Damaged("the letters of names do not fit their characters")),
        }
    }
}
