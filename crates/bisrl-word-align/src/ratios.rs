//! How much likelier two words are as translations than by chance:
//! `R(f, e) = p(f, e) / (p(f) · p(e))`.
//!
//! Dividing a direction's emissions `p(e | f)` by `p(e)` changes no posterior and gives `R`, so
//! one matrix serves both directions, and other evidence can simply be added to it.

use std::ops::Range;

use crate::Usage;
use crate::matrix::Matrix;
use crate::names::{self, Names};
use crate::table::{Row, Table, fingerprint, target_key};
use crate::words::{Hash, Word};

const SAME_FORM: f32 = 3000.0;
const SAME_STEM: f32 = 500.0;
const SAME_NUMBER: f32 = 300.0;
const SAME_DIGITS: f32 = 60.0;
/// The prior share of transliterations among pairs of a rare word and a capitalised one.
const NAME: f32 = 0.3;
/// The weight of a word that two neighbouring tokens make together.
const JOINED: f32 = 0.5;
/// The weight of a word within a longer, rare one.
const PART: f32 = 0.3;
/// The weight of a rare word's characters.
const CHARACTERS: f32 = 0.5;
/// A word seen this often is half as novel as one never seen.
const FAMILIAR: f32 = 10.0;
/// The novelty that every word keeps.
const LEAST_NOVELTY: f32 = 0.1;
/// The share of an unknown word's uses that have a link.
pub(crate) const LINKED: f32 = 0.7;
/// Scales each word's weight for staying unlinked.
const UNLINKED: f32 = 0.2;
/// The least share of a word's uses that have no link.
const LEAST_UNLINKED: f32 = 0.05;

/// What the table says of each word of a side alone.
pub(crate) struct Priors {
    /// The weight of having no link.
    pub(crate) unlinked: Vec<f32>,
    /// From 1 for an unknown word down towards 0: how much of its meaning the table may lack.
    pub(crate) novelty: Vec<f32>,
    pub(crate) usage: Vec<Usage>,
}

impl Priors {
    fn new(rows: &[Option<Row>]) -> Self {
        let usage = |row: &Option<Row>| {
            let (count, linked) = row.map_or((0.0, LINKED), |row| (row.count(), row.linked()));
            Usage { count, linked }
        };
        let usage: Vec<_> = rows.iter().map(usage).collect();
        let of = |&Usage { count, linked }: &Usage| {
            let novelty = (FAMILIAR / (FAMILIAR + count)).max(LEAST_NOVELTY);
            (UNLINKED * (1.0 - linked).max(LEAST_UNLINKED), novelty)
        };
        let (unlinked, novelty) = usage.iter().map(of).unzip();
        Self { unlinked, novelty, usage }
    }
}

/// The ratios that the table and the spelling give, a row for each source word.
pub(crate) fn lexical(
    table: &Table,
    names: &Names,
    source: &[Word],
    target: &[Word],
) -> (Matrix, [Priors; 2]) {
    let rows = table.rows(source.iter().map(|word| word.key));
    let priors = [&rows, &table.rows(target.iter().map(|word| target_key(word.key)))]
        .map(|rows| Priors::new(rows));
    let mut ratios = Matrix::zeros(source.len(), target.len());
    let places = Places::new(target);
    for (index, word) in source.iter().enumerate() {
        let cells = ratios.row_mut(index);
        places.add(table, rows[index], 1.0, cells);
        add_matches(word, priors[0].novelty[index], &places, cells);
    }
    let parts = parts(source, &priors[0].novelty);
    for (part, row) in parts.iter().zip(table.rows(parts.iter().map(|part| part.key))) {
        for index in part.words.clone() {
            places.add(table, row, part.weight, ratios.row_mut(index));
        }
    }
    let may_be_name =
        |at: &usize| source[*at].ideographic && (rows[*at].is_none() || source[*at].is_proper());
    let spelled: Vec<_> = target
        .iter()
        .enumerate()
        .filter_map(|(at, word)| Some((at, names::letters(word.text)?)))
        .collect();
    for index in (0..source.len()).filter(may_be_name) {
        add_names(names, &source[index], &spelled, &priors[1].novelty, ratios.row_mut(index));
    }
    (ratios, priors)
}

/// Rewards the capitalised words, given with their places, that a word may transliterate.
fn add_names(
    names: &Names,
    word: &Word,
    spelled: &[(usize, Vec<u8>)],
    novelty: &[f32],
    cells: &mut [f32],
) {
    let Some(rows) = names.rows(word.text) else { return };
    for &(at, ref letters) in spelled {
        cells[at] += (NAME * novelty[at] * names::ratio(&rows, letters)).min(SAME_FORM);
    }
}

/// Another row of the table that speaks for some source words.
struct Part {
    words: Range<usize>,
    key: u32,
    weight: f32,
}

/// Backs off to an ideographic word's characters, to the words of two characters within it, and to
/// the word that it makes with the next.
fn parts(source: &[Word], novelty: &[f32]) -> Vec<Part> {
    let mut parts = Vec::with_capacity(4 * source.len());
    for (at, word) in source.iter().enumerate().filter(|(_, word)| word.ideographic) {
        let mut add =
            |words, hash: Hash, weight| parts.push(Part { words, key: hash.key(), weight });
        let characters = word.text.chars();
        for character in characters.clone() {
            add(at..at + 1, Hash::CHARACTER.with([character]), CHARACTERS * novelty[at]);
        }
        if characters.clone().nth(2).is_some() {
            for (first, second) in characters.clone().zip(characters.clone().skip(1)) {
                add(at..at + 1, Hash::WORD.with([first, second]), PART * novelty[at]);
            }
        }
        if let Some(next) = source.get(at + 1).filter(|next| next.ideographic) {
            add(at..at + 2, Hash::WORD.with(characters).with(next.text.chars()), JOINED);
        }
    }
    parts
}

/// Rewards equal spelling, which says less the commoner the word is, and equal numbers.
fn add_matches(word: &Word, novelty: f32, places: &Places, cells: &mut [f32]) {
    if !word.ideographic || places.may_hold(fingerprint(word.key)) {
        let weight = novelty * novelty;
        for (cell, other) in cells.iter_mut().zip(places.words) {
            if other.form == word.form {
                *cell += weight * SAME_FORM;
            } else if other.key == word.key {
                *cell += weight * SAME_STEM;
            }
        }
    }
    let Some(number) = word.number else { return };
    for (cell, other) in cells.iter_mut().zip(places.words) {
        if other.number == Some(number) {
            *cell += SAME_NUMBER;
        } else if other.number.is_some_and(|other| other.digits == number.digits) {
            *cell += SAME_DIGITS;
        }
    }
}

/// Where each fingerprint stands in the target: a chained hash table of positions from 1.
struct Places<'a> {
    words: &'a [Word<'a>],
    first: [u16; SLOTS],
    next: Vec<u16>,
}

const SLOTS: usize = 2048;

impl<'a> Places<'a> {
    /// The aligner cuts long sentences, so positions fit.
    fn new(words: &'a [Word<'a>]) -> Self {
        let (mut first, mut next) = ([0; SLOTS], Vec::with_capacity(words.len()));
        for (place, word) in (1..=u16::MAX).zip(words) {
            next.push(std::mem::replace(&mut first[fingerprint(word.key) as usize % SLOTS], place));
        }
        Self { words, first, next }
    }

    #[inline]
    fn may_hold(&self, print: u32) -> bool {
        self.first[print as usize % SLOTS] != 0
    }

    /// Adds a row's ratios, times `weight`, to the cells of the words that it lists.
    #[inline]
    fn add(&self, table: &Table, row: Option<Row>, weight: f32, cells: &mut [f32]) {
        let Some(row) = row else { return };
        let found = |print: u32, ratio: f32| {
            let mut place = self.first[print as usize % SLOTS];
            while let Some(at) = usize::from(place).checked_sub(1) {
                if fingerprint(self.words[at].key) == print {
                    cells[at] += weight * ratio;
                }
                place = self.next[at];
            }
        };
        table.scan(row, |print| self.may_hold(print), found);
    }
}
