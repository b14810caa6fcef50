//! Prunes, quantises and lays out rows.

use std::ops::Range;

use super::index::Index;
use super::{
    BLOCK, DENSE, MAX_CLASSES, MULTIPLIERS, NARROW, SPARSE, Table, Weights, fingerprint, slot_size,
};
use crate::Feature;

/// Larger weights are cut to this, so that no sum overflows.
pub(super) const MAX_WEIGHT: f32 = 1e20;
/// A row is stored sparse if it has a weight for fewer than one class in this many.
const SPARSE_RATIO: usize = 5;

pub(crate) struct Builder {
    classes: usize,
    prune: f32,
    rows: Vec<(Feature, Range<usize>)>,
    entries: Vec<(u16, f32)>,
}

impl Builder {
    pub(crate) fn new(classes: usize, prune: f32) -> Self {
        let (classes, prune) = (classes.clamp(1, MAX_CLASSES), prune.max(f32::MIN_POSITIVE));
        Self { classes, prune, rows: Vec::new(), entries: Vec::new() }
    }

    /// Adds a row of weights by class.
    pub(crate) fn push(&mut self, feature: Feature, row: impl Iterator<Item = (usize, f32)>) {
        let start = self.entries.len();
        for (class, weight) in row {
            if weight.abs() >= self.prune && weight.is_finite() && class < self.classes {
                self.entries.push((class as u16, weight.clamp(-MAX_WEIGHT, MAX_WEIGHT)));
            }
        }
        if self.entries.len() > start {
            self.rows.push((feature, start..self.entries.len()));
        }
    }

    pub(crate) fn finish(mut self) -> Weights {
        self.rows.sort_unstable_by_key(|(feature, range)| (*feature, range.start));
        self.rows.dedup_by_key(|row| row.0);
        let index = Index::new(&self.rows.iter().map(|row| row.0).collect::<Vec<_>>());
        let size = slot_size(self.classes);
        let mut table = Table {
            classes: self.classes as u32,
            features: self.rows.len() as u32,
            step: largest(&self.entries) / (127.0 * f32::from(MULTIPLIERS[3])),
            slots: vec![0; index.slots as usize * size + 8],
            rows: Vec::new(),
            index,
        };
        let mut row = Vec::new();
        for (feature, range) in self.rows {
            let key = table.index.key(feature);
            let tag = fingerprint(key) | quantise(&self.entries[range], table.step, &mut row);
            let place = table.index.slot(key);
            let body = encode(&row, self.classes, place, &mut table.rows);
            let slot = &mut table.slots[place * size..][..size];
            slot[..2].copy_from_slice(&tag.to_le_bytes());
            slot[2..].copy_from_slice(&body[..size - 2]);
        }
        table.rows.extend([0; BLOCK]);
        Weights(table)
    }
}

fn largest(entries: &[(u16, f32)]) -> f32 {
    entries.iter().fold(0.0, |largest, entry| entry.1.abs().max(largest))
}

/// Rounds a row to bytes with the smallest multiplier that fits, and returns that one's code.
fn quantise(entries: &[(u16, f32)], step: f32, row: &mut Vec<(u16, u8)>) -> u16 {
    let unit = |code: u16| step * f32::from(MULTIPLIERS[usize::from(code)]);
    let largest = largest(entries);
    let code = (1..3).find(|&code| largest <= 127.0 * unit(code)).unwrap_or(3);
    let round = |weight: f32| ((weight / unit(code)).round() as i8).max(-127) as u8;
    row.clear();
    row.extend(
        entries.iter().map(|&(class, weight)| (class, round(weight))).filter(|entry| entry.1 != 0),
    );
    code
}

/// What follows the tag in slot `place`. A row that does not fit there goes to `rows`.
fn encode(row: &[(u16, u8)], classes: usize, place: usize, rows: &mut Vec<u8>) -> [u8; NARROW] {
    let mut body = [0; NARROW];
    if classes <= NARROW {
        row.iter().for_each(|&(class, weight)| body[usize::from(class)] = weight);
    } else if row.len() <= 3 && row.iter().all(|entry| entry.0 < u16::from(SPARSE)) {
        for (index, pair) in body.as_chunks_mut().0.iter_mut().enumerate() {
            // Unused pairs add 0 to assorted classes: adding to one class would form a chain.
            let unused = [((place + index) % classes.min(SPARSE.into())) as u8, 0];
            *pair = row.get(index).map_or(unused, |&(class, weight)| [class as u8, weight]);
        }
    } else {
        let offset = rows.len();
        body[2..].copy_from_slice(&(offset as u32).to_le_bytes());
        if let Ok(length) = u8::try_from(row.len())
            && row.len() * SPARSE_RATIO < classes
        {
            (body[0], body[1]) = (SPARSE, length);
            rows.extend(
                row.iter().flat_map(|&(class, weight)| [class as u8, (class >> 8) as u8, weight]),
            );
        } else {
            body[0] = DENSE;
            rows.resize(offset + classes, 0);
            row.iter().for_each(|&(class, weight)| rows[offset + usize::from(class)] = weight);
        }
    }
    body
}
