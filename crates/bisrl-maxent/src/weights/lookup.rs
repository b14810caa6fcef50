//! Sums rows. No branch depends on whether a feature is known, so the reads of a batch overlap.

use super::{BLOCK, DENSE, MULTIPLIERS, NARROW, SPARSE, Table, fingerprint, slot_size};
use crate::{Feature, vectorised};

/// The most rows whose sum fits in 16 bits: 64 · 127 · 4 < 2^15.
const BATCH: usize = 64;

type Slot = [u8; 8];

impl Table {
    /// Adds `value` times the features' rows to `scores`.
    #[inline]
    pub(super) fn add(&self, features: &[Feature], value: f32, scores: &mut [f32]) {
        let (classes, unit) = (self.classes as usize, self.step * value);
        let length = classes.min(scores.len());
        let scores = &mut scores[..length];
        match scores {
            [score] if classes == 1 => *score += unit * self.sum_single(features) as f32,
            _ if classes <= NARROW => vectorised(
                #[inline(always)]
                || self.add_narrow(features, unit, scores),
            ),
            _ => vectorised(
                #[inline(always)]
                || self.add_wide(features, unit, scores),
            ),
        }
    }

    /// A feature's slot and its multiplier, which is 0 if the slot is another feature's.
    #[inline(always)]
    fn probe(&self, feature: Feature, size: usize) -> (Slot, i16) {
        let key = self.index.key(feature);
        let start = self.index.slot(key) * size;
        let slot: Slot = self.slots[start..start + 8].try_into().unwrap_or_default();
        let code = u16::from_le_bytes([slot[0], slot[1]]) ^ fingerprint(key);
        (slot, MULTIPLIERS[usize::from(std::hint::select_unpredictable(code < 4, code, 0))])
    }

    fn sum_single(&self, features: &[Feature]) -> i64 {
        let weight = |&feature| {
            let (slot, multiplier) = self.probe(feature, slot_size(1));
            i64::from(slot[2] as i8) * i64::from(multiplier)
        };
        features.iter().map(weight).sum()
    }

    #[inline(always)]
    fn add_narrow(&self, features: &[Feature], unit: f32, scores: &mut [f32]) {
        let size = slot_size(self.classes as usize);
        for batch in features.chunks(BATCH) {
            let mut sums = [0; 8];
            for &feature in batch {
                let (slot, multiplier) = self.probe(feature, size);
                accumulate(&mut sums, &slot, multiplier);
            }
            flush(&sums[2..], unit, scores);
        }
    }

    /// Sorts the known features' slots by kind of row, then adds each kind in a loop of its own.
    #[inline(always)]
    fn add_wide(&self, features: &[Feature], unit: f32, scores: &mut [f32]) {
        let [mut paired, mut sparse, mut dense] = [[[0; 8]; BATCH]; 3];
        for batch in features.chunks(BATCH) {
            let (mut n_paired, mut n_sparse, mut n_dense) = (0, 0, 0);
            for &feature in batch {
                let (slot, multiplier) = self.probe(feature, 8);
                paired[n_paired % BATCH] = slot;
                sparse[n_sparse % BATCH] = slot;
                dense[n_dense % BATCH] = slot;
                n_paired += usize::from((multiplier != 0) & (slot[2] < SPARSE));
                n_sparse += usize::from((multiplier != 0) & (slot[2] == SPARSE));
                n_dense += usize::from((multiplier != 0) & (slot[2] == DENSE));
            }
            self.add_dense(&dense[..n_dense], unit, scores);
            for slot in &paired[..n_paired] {
                let unit = unit * f32::from(multiplier(slot));
                for &[class, weight] in slot[2..].as_chunks().0 {
                    add_one(scores, class.into(), unit, weight);
                }
            }
            for slot in &sparse[..n_sparse] {
                let unit = unit * f32::from(multiplier(slot));
                for &[low, high, weight] in
                    self.row(slot, 0).as_chunks().0.iter().take(slot[3].into())
                {
                    add_one(scores, u16::from_le_bytes([low, high]).into(), unit, weight);
                }
            }
        }
    }

    #[inline(always)]
    fn add_dense(&self, slots: &[Slot], unit: f32, scores: &mut [f32]) {
        for (block, scores) in scores.chunks_mut(BLOCK).enumerate() {
            let mut sums = [0; BLOCK];
            for slot in slots {
                if let Some(weights) = self.row(slot, block * BLOCK).first_chunk() {
                    accumulate(&mut sums, weights, multiplier(slot));
                }
            }
            flush(&{ sums }, unit, scores);
        }
    }

    /// The bytes from `skip` after the start of a slot's row.
    #[inline(always)]
    fn row(&self, slot: &Slot, skip: usize) -> &[u8] {
        let offset = u32::from_le_bytes([slot[4], slot[5], slot[6], slot[7]]) as usize;
        self.rows.get(offset.saturating_add(skip)..).unwrap_or(&[])
    }
}

#[inline(always)]
fn multiplier(slot: &Slot) -> i16 {
    MULTIPLIERS[usize::from(slot[0] & 3)]
}

/// Lanes that hold no weights may wrap.
#[inline(always)]
fn accumulate<const N: usize>(sums: &mut [i16; N], weights: &[u8; N], multiplier: i16) {
    for lane in 0..N {
        sums[lane] =
            sums[lane].wrapping_add(i16::from(weights[lane] as i8).wrapping_mul(multiplier));
    }
}

#[inline(always)]
fn flush(sums: &[i16], unit: f32, scores: &mut [f32]) {
    for (score, &sum) in scores.iter_mut().zip(sums) {
        *score += unit * f32::from(sum);
    }
}

#[inline(always)]
fn add_one(scores: &mut [f32], class: usize, unit: f32, weight: u8) {
    if let Some(score) = scores.get_mut(class) {
        *score += unit * f32::from(weight as i8);
    }
}
