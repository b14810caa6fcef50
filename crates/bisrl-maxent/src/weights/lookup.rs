//! Sums rows. The slots of a batch are first fetched in a short loop that never looks at them, so
//! that their cache misses overlap.

use std::hint::select_unpredictable;

use super::{BLOCK, DENSE, MULTIPLIERS, NARROW, SPARSE, Table, fingerprint, slot_size};
use crate::{Feature, vectorised};

/// The most rows whose sum fits in 16 bits: 64 · 255 · 4 < 2^16.
const BATCH: usize = 64;

/// A slot's bytes, with the sought feature's fingerprint taken off its tag.
#[derive(Clone, Copy)]
struct Slot(u64);

impl Slot {
    /// Whether the slot is the sought feature's.
    #[inline(always)]
    fn matches(self) -> bool {
        (self.0 as u16) < 4
    }

    /// The row's multiplier, or 0 if the slot is another feature's.
    #[inline(always)]
    fn multiplier(self) -> i16 {
        MULTIPLIERS[select_unpredictable(self.matches(), self.0 as usize & 3, 0)]
    }

    /// A byte of what follows the tag.
    #[inline(always)]
    fn body(self, index: usize) -> u8 {
        (self.0 >> (16 + 8 * index)) as u8
    }
}

impl Table {
    /// Adds `value` times the features' rows to `scores`.
    #[inline]
    pub(super) fn add(&self, features: &[Feature], value: f32, scores: &mut [f32]) {
        let (classes, unit) = (self.classes as usize, self.step * value);
        let length = classes.min(scores.len());
        match &mut scores[..length] {
            [score] if classes == 1 => *score += unit * self.sum_single(features) as f32,
            scores if classes <= NARROW => self.add_narrow(features, unit, scores),
            scores => vectorised(
                #[inline(always)]
                || self.add_wide(features, unit, scores),
            ),
        }
    }

    #[inline(always)]
    fn fetch(&self, feature: Feature, size: usize) -> Slot {
        let key = self.index.key(feature);
        let start = self.index.slot(key) * size;
        let bytes = self.slots[start..start + 8].try_into().unwrap_or_default();
        Slot(u64::from_le_bytes(bytes) ^ u64::from(fingerprint(key)))
    }

    #[inline(always)]
    fn fetch_all<'a>(
        &self,
        batch: &[Feature],
        size: usize,
        slots: &'a mut [Slot; BATCH],
    ) -> &'a [Slot] {
        for (slot, &feature) in slots.iter_mut().zip(batch) {
            *slot = self.fetch(feature, size);
        }
        &slots[..batch.len()]
    }

    fn sum_single(&self, features: &[Feature]) -> i64 {
        let slots = features.iter().map(|&feature| self.fetch(feature, slot_size(1)));
        slots.map(|slot| i64::from(slot.body(0) as i8) * i64::from(slot.multiplier())).sum()
    }

    /// Adds the even and the odd classes in the 16-bit lanes of two words, each weight raised by
    /// 128 so that no lane borrows from the next.
    fn add_narrow(&self, features: &[Feature], unit: f32, scores: &mut [f32]) {
        const LOW_BYTES: u64 = 0x00ff_00ff_00ff;
        let (size, mut slots) = (slot_size(self.classes as usize), [Slot(0); BATCH]);
        for batch in features.chunks(BATCH) {
            let (mut even, mut odd, mut raised) = (0, 0, 0);
            for slot in self.fetch_all(batch, size, &mut slots) {
                let (weights, multiplier) =
                    (slot.0 >> 16 ^ 0x8080_8080_8080, slot.multiplier() as u64);
                even += (weights & LOW_BYTES) * multiplier;
                odd += (weights >> 8 & LOW_BYTES) * multiplier;
                raised += 128 * multiplier as i32;
            }
            for score in scores.iter_mut() {
                *score += unit * (i32::from(even as u16) - raised) as f32;
                (even, odd) = (odd, even >> 16);
            }
        }
    }

    /// Marks the known features' slots by kind of row, then adds each kind in a loop of its own.
    #[inline(always)]
    fn add_wide(&self, features: &[Feature], unit: f32, scores: &mut [f32]) {
        let mut slots = [Slot(0); BATCH];
        for batch in features.chunks(BATCH) {
            let (mut known, mut sparse, mut dense) = (0, 0, 0);
            for slot in self.fetch_all(batch, 8, &mut slots).iter().rev() {
                known = 2 * known + u64::from(slot.matches());
                sparse = 2 * sparse + u64::from(slot.body(0) == SPARSE);
                dense = 2 * dense + u64::from(slot.body(0) == DENSE);
            }
            self.add_dense(marked(&slots, known & dense), unit, scores);
            for slot in marked(&slots, known & !(sparse | dense)) {
                let unit = unit * f32::from(slot.multiplier());
                for pair in [0, 2, 4] {
                    add_one(scores, slot.body(pair).into(), unit, slot.body(pair + 1));
                }
            }
            for slot in marked(&slots, known & sparse) {
                let (unit, entries) =
                    (unit * f32::from(slot.multiplier()), self.row(slot, 0).as_chunks().0);
                for &[low, high, weight] in entries.iter().take(slot.body(1).into()) {
                    add_one(scores, u16::from_le_bytes([low, high]).into(), unit, weight);
                }
            }
        }
    }

    #[inline(always)]
    fn add_dense(&self, slots: impl Iterator<Item = Slot> + Clone, unit: f32, scores: &mut [f32]) {
        for (block, scores) in scores.chunks_mut(BLOCK).enumerate() {
            let mut sums = [0i16; BLOCK];
            for slot in slots.clone() {
                let weights: &[u8; BLOCK] =
                    self.row(slot, block * BLOCK).first_chunk().unwrap_or(&[0; BLOCK]);
                let multiplier = slot.multiplier();
                for lane in 0..BLOCK {
                    sums[lane] += i16::from(weights[lane] as i8) * multiplier;
                }
            }
            let totals = sums;
            for (score, &sum) in scores.iter_mut().zip(&totals) {
                *score += unit * f32::from(sum);
            }
        }
    }

    /// The bytes from `skip` after the start of a slot's row.
    #[inline(always)]
    fn row(&self, slot: Slot, skip: usize) -> &[u8] {
        self.rows.get(((slot.0 >> 32) as usize).saturating_add(skip)..).unwrap_or(&[])
    }
}

/// The slots whose bits are set in `marks`.
#[inline(always)]
fn marked(slots: &[Slot; BATCH], mut marks: u64) -> impl Iterator<Item = Slot> + Clone {
    std::iter::from_fn(move || {
        let slot = slots.get(marks.trailing_zeros() as usize)?;
        marks &= marks - 1;
        Some(*slot)
    })
}

#[inline(always)]
fn add_one(scores: &mut [f32], class: usize, unit: f32, weight: u8) {
    if let Some(score) = scores.get_mut(class) {
        *score += unit * f32::from(weight as i8);
    }
}
