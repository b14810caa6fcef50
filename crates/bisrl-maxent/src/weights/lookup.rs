//! Sums rows. The work is done in short passes over many features, each without branches. Passes
//! of arithmetic then vectorise, and in those that read the table the cache misses overlap.

use super::{BLOCK, DENSE, NARROW, SPARSE, Table, fingerprint, slot_size};
use crate::{Batch, Feature, vectorised};

/// The most rows whose sum fits in 16 bits: 64 · 127 · 4 < 2^15.
const RUN: usize = 64;
/// The most classes whose row fits in a 64-bit word.
const WORD: usize = 8;
/// A table of fewer bytes is likely to be in the cache already.
const CACHED: usize = 1 << 17;
/// A one in each 16-bit lane of a word.
const ONES: u64 = 0x0001_0001_0001_0001;

/// A slot's bytes, with its row's multiplier in place of the tag. It is all zeros if it is not
/// the sought feature's.
#[derive(Clone, Copy)]
struct Slot(u64);

impl Slot {
    /// From a slot's bytes, with the sought feature's fingerprint taken off the tag.
    #[inline(always)]
    fn new(bytes: u64) -> Self {
        let code = bytes & 0xffff;
        Self(if code.wrapping_sub(1) < 3 { bytes + u64::from(code == 3) } else { 0 })
    }

    #[inline(always)]
    fn multiplier(self) -> i16 {
        self.0 as i16
    }

    /// A byte of what follows the tag.
    #[inline(always)]
    fn body(self, index: usize) -> u64 {
        self.0 >> (16 + 8 * index) & 0xff
    }

    #[inline(always)]
    fn is(self, kind: u8) -> bool {
        self.body(0) == u64::from(kind)
    }

    /// Where the row starts, if it is outside the slot; otherwise 0.
    #[inline(always)]
    fn offset(self) -> u64 {
        if self.body(0) >= u64::from(SPARSE) { self.0 >> 32 } else { 0 }
    }
}

impl Table {
    /// Adds `value` times the features' rows to `scores`.
    pub(super) fn add(&self, features: &[Feature], value: f32, scores: &mut [f32]) {
        let length = scores.len().min(self.classes as usize);
        for run in features.chunks(RUN) {
            let [mut words, mut spare] = [[0; RUN]; 2];
            words[..run.len()].copy_from_slice(run);
            self.sum(
                &mut words,
                &mut spare,
                &[run.len()],
                self.step * value,
                &mut scores[..length],
            );
        }
    }

    /// The scores of a batch's items. It empties the batch.
    pub(super) fn score(&self, batch: &mut Batch) -> Vec<f32> {
        let Batch { features, ends } = batch;
        let mut scores = vec![0.0; ends.len() * self.classes as usize];
        let size = features.len();
        features.resize(2 * size + RUN, 0);
        let (words, spare) = features.split_at_mut(size + RUN);
        self.sum(words, spare, ends, self.step, &mut scores);
        batch.clear();
        scores
    }

    /// Adds the rows of the items that end at `ends` to equal parts of `scores`. `words` holds
    /// their features, and at least [`RUN`] words from the start of each run of that many. It and
    /// `spare` are overwritten.
    fn sum(
        &self,
        words: &mut [u64],
        spare: &mut [u64],
        ends: &[usize],
        unit: f32,
        scores: &mut [f32],
    ) {
        let (Some(&size), false) = (ends.last(), scores.is_empty()) else { return };
        let (classes, width, spare) =
            (self.classes as usize, scores.len() / ends.len(), &mut spare[..size]);
        vectorised(
            #[inline(always)]
            || {
                self.fetch(&mut words[..size], spare);
                if classes <= WORD {
                    self.spread(&mut words[..size], spare);
                } else {
                    self.prefetch_rows(&words[..size], spare);
                }
                let mut start = 0;
                for (&end, scores) in ends.iter().zip(scores.chunks_exact_mut(width)) {
                    while start < end {
                        let run = start..end.min(start + RUN);
                        if classes <= WORD {
                            add_lanes(&words[run.clone()], &spare[run.clone()], unit, scores);
                        } else if let Some(slots) = words[start..].first_chunk() {
                            self.add_wide(slots, run.len(), unit, scores);
                        }
                        start = run.end;
                    }
                }
            },
        );
    }

    /// Replaces each feature with its [`Slot`].
    #[inline(always)]
    fn fetch(&self, words: &mut [u64], spare: &mut [u64]) {
        self.index.find(words, spare);
        let size = slot_size(self.classes as usize) as u64;
        spare.iter_mut().for_each(|place| *place *= size);
        gather(&self.slots, spare);
        for (word, bytes) in words.iter_mut().zip(&*spare) {
            *word = Slot::new(bytes ^ u64::from(fingerprint(*word))).0;
        }
    }

    /// Replaces each slot with its row's even classes in the 16-bit lanes of a word, and puts the
    /// odd ones in `odd`. A negative lane borrows from the next, until [`add_lanes`] repays it.
    #[inline(always)]
    fn spread(&self, slots: &mut [u64], odd: &mut [u64]) {
        let split = |slot: Slot, row: u64| {
            let lanes = |row: u64| ((row ^ (128 * ONES)) & (255 * ONES)).wrapping_sub(128 * ONES);
            let times = |lanes: u64| if slot.0 == 0 { 0 } else { lanes << (slot.0 >> 1 & 3) };
            (times(lanes(row)), times(lanes(row >> 8)))
        };
        if self.classes as usize <= NARROW {
            for (word, odd) in slots.iter_mut().zip(odd) {
                (*word, *odd) = split(Slot(*word), *word >> 16);
            }
            return;
        }
        // With so few classes, a row that is not in its slot is dense.
        odd.iter_mut().zip(&*slots).for_each(|(offset, &slot)| *offset = Slot(slot).offset());
        gather(&self.rows, odd);
        for (word, odd) in slots.iter_mut().zip(odd) {
            let slot = Slot(*word);
            let pair = |at| slot.body(at + 1) << (8 * slot.body(at) % 64);
            (*word, *odd) =
                split(slot, if slot.is(DENSE) { *odd } else { pair(0) | pair(2) | pair(4) });
        }
    }

    /// Starts to bring the slots' rows into the cache.
    #[inline(always)]
    fn prefetch_rows(&self, slots: &[u64], offsets: &mut [u64]) {
        offsets.iter_mut().zip(slots).for_each(|(offset, &slot)| *offset = Slot(slot).offset());
        let (first, last) = (self.rows.as_ptr(), (self.classes as usize - 1).min(64));
        for &offset in &*offsets {
            prefetch(first.wrapping_add(offset as usize));
            prefetch(first.wrapping_add(offset as usize).wrapping_add(last));
        }
    }

    /// Marks the first `count` slots by kind of row, then adds each kind in a loop of its own.
    #[inline(always)]
    fn add_wide(&self, slots: &[u64; RUN], count: usize, unit: f32, scores: &mut [f32]) {
        let (mut known, mut sparse, mut dense) = (0, 0, 0);
        for (&slot, bit) in slots.iter().zip(&BITS) {
            known |= if slot != 0 { *bit } else { 0 };
            sparse |= if Slot(slot).is(SPARSE) { *bit } else { 0 };
            dense |= if Slot(slot).is(DENSE) { *bit } else { 0 };
        }
        known &= u64::MAX >> (RUN - count);
        for (band, scores) in scores.chunks_mut(3 * BLOCK).enumerate() {
            let (slots, skip) = (marked(slots, known & dense), band * 3 * BLOCK);
            match scores.len().div_ceil(BLOCK) {
                1 => self.add_dense::<BLOCK>(slots, skip, unit, scores),
                2 => self.add_dense::<{ 2 * BLOCK }>(slots, skip, unit, scores),
                _ => self.add_dense::<{ 3 * BLOCK }>(slots, skip, unit, scores),
            }
        }
        for slot in marked(slots, known & !(sparse | dense)) {
            let unit = unit * f32::from(slot.multiplier());
            for pair in [0, 2, 4] {
                add_one(scores, slot.body(pair) as usize, unit, slot.body(pair + 1) as u8);
            }
        }
        for slot in marked(slots, known & sparse) {
            let (unit, entries) =
                (unit * f32::from(slot.multiplier()), self.row(slot, 0).as_chunks().0);
            for &[low, high, weight] in entries.iter().take(slot.body(1) as usize) {
                add_one(scores, u16::from_le_bytes([low, high]).into(), unit, weight);
            }
        }
    }

    /// Adds `N` classes of dense rows, from class `skip`.
    #[inline(always)]
    fn add_dense<const N: usize>(
        &self,
        slots: impl Iterator<Item = Slot>,
        skip: usize,
        unit: f32,
        scores: &mut [f32],
    ) {
        let mut sums = [0i16; N];
        for slot in slots {
            let Some(weights) = self.row(slot, skip).first_chunk::<N>() else { continue };
            for lane in 0..N {
                sums[lane] += i16::from(weights[lane] as i8) * slot.multiplier();
            }
        }
        let totals = sums;
        for (score, &sum) in scores.iter_mut().zip(&totals) {
            *score += unit * f32::from(sum);
        }
    }

    /// The bytes from `skip` after the start of a row that is outside its slot.
    #[inline(always)]
    fn row(&self, slot: Slot, skip: usize) -> &[u8] {
        self.rows.get(((slot.0 >> 32) as usize).saturating_add(skip)..).unwrap_or(&[])
    }
}

/// Each bit of a word alone.
const BITS: [u64; RUN] = {
    let (mut bits, mut at) = ([0; RUN], 0);
    while at < RUN {
        (bits[at], at) = (1 << at, at + 1);
    }
    bits
};

/// Replaces each offset with the eight bytes from there, or with the last eight.
#[inline(always)]
fn gather(bytes: &[u8], offsets: &mut [u64]) {
    let Some(last) = bytes.len().checked_sub(8) else { return };
    if bytes.len() > CACHED {
        offsets.iter().for_each(|&offset| prefetch(bytes.as_ptr().wrapping_add(offset as usize)));
    }
    for offset in offsets {
        let word = bytes[last.min(*offset as usize)..].first_chunk();
        *offset = word.copied().map_or(0, u64::from_le_bytes);
    }
}

/// Starts to bring a line into the second-level cache, which can await more lines than the first.
#[inline(always)]
fn prefetch(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every such processor has SSE, and a prefetch of any address is harmless.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T2, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T2>(_address.cast());
    }
}

/// Adds up to [`RUN`] rows from [`Table::spread`]. Raising each lane by 2^15 repays what it lent.
#[inline(always)]
fn add_lanes(even: &[u64], odd: &[u64], unit: f32, scores: &mut [f32]) {
    let sum = |words: &[u64]| words.iter().fold(ONES << 15, |sum, &word| sum.wrapping_add(word));
    let lane = |word: u64, at: usize| unit * f32::from((word >> (16 * at)) as i16 ^ i16::MIN);
    if let [score] = scores {
        return *score += lane(sum(even), 0);
    }
    let words = [sum(even), sum(odd)];
    let totals: [f32; WORD] = std::array::from_fn(|class| lane(words[class % 2], class / 2));
    scores.iter_mut().zip(totals).for_each(|(score, total)| *score += total);
}

/// The slots whose bits are set in `marks`.
#[inline(always)]
fn marked(slots: &[u64; RUN], mut marks: u64) -> impl Iterator<Item = Slot> {
    std::iter::from_fn(move || {
        let slot = slots.get(marks.trailing_zeros() as usize)?;
        marks &= marks - 1;
        Some(Slot(*slot))
    })
}

#[inline(always)]
fn add_one(scores: &mut [f32], class: usize, unit: f32, weight: u8) {
    if let Some(score) = scores.get_mut(class) {
        *score += unit * f32::from(weight as i8);
    }
}
