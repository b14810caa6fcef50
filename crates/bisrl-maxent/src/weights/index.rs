//! A perfect hash of features to slots. Features fall into small buckets, and each bucket has a
//! pilot, chosen so that no two features share a slot. A lookup is one probe, with no branch.

use serde::{Deserialize, Serialize};

use crate::Feature;

const FEATURES_PER_BUCKET: usize = 4;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Index {
    /// Odd, so that distinct features have distinct keys.
    multiplier: u64,
    pub(super) slots: u32,
    /// Two bytes for each bucket.
    #[serde(with = "serde_bytes")]
    pub(super) pilots: Vec<u8>,
}

impl Index {
    /// Indexes distinct features.
    pub(super) fn new(features: &[Feature]) -> Self {
        let mut index = Self {
            multiplier: 0xd6e8_feb8_6659_fd93,
            slots: (features.len() + features.len() / 20 + 4) as u32,
            pilots: vec![0; 2 * (features.len() / FEATURES_PER_BUCKET + 1)],
        };
        while index.choose_pilots(features).is_none() {
            index.multiplier = crate::combine(index.multiplier, 1) | 1;
            index.slots += index.slots / 16 + 1;
        }
        index
    }

    /// Places the largest buckets first, while there is most room.
    fn choose_pilots(&mut self, features: &[Feature]) -> Option<()> {
        let mut keys: Vec<u64> = features.iter().map(|&feature| self.key(feature)).collect();
        keys.sort_unstable();
        let mut buckets: Vec<_> =
            keys.chunk_by(|&a, &b| self.bucket(a) == self.bucket(b)).collect();
        buckets.sort_by_key(|bucket| std::cmp::Reverse(bucket.len()));
        let mut taken = vec![false; self.slots as usize];
        for bucket in buckets {
            let pilot = (0..=u16::MAX).find(|&pilot| self.claim(bucket, pilot, &mut taken))?;
            let place = 2 * self.bucket(bucket[0]);
            self.pilots[place..place + 2].copy_from_slice(&pilot.to_le_bytes());
        }
        Some(())
    }

    /// Takes the slots that a pilot gives to a bucket, if they are free and distinct.
    fn claim(&self, bucket: &[u64], pilot: u16, taken: &mut [bool]) -> bool {
        let slots = bucket.iter().map(|&key| self.slot_with(key, pilot));
        if slots.clone().fold(false, |any, slot| any | taken[slot]) {
            return false;
        }
        let clash = slots.clone().position(|slot| std::mem::replace(&mut taken[slot], true));
        slots.take(clash.unwrap_or(0)).for_each(|slot| taken[slot] = false);
        clash.is_none()
    }

    /// A feature's bits, mixed. The high ones choose its bucket and the low ones are its
    /// fingerprint.
    #[inline(always)]
    pub(super) fn key(&self, feature: Feature) -> u64 {
        let product = feature.wrapping_mul(self.multiplier);
        product ^ product >> 32
    }

    /// The slot of an indexed key; for another key, some slot.
    pub(super) fn slot(&self, key: u64) -> usize {
        self.slot_with(key, self.pilot(self.bucket(key)))
    }

    /// Replaces each feature with its key, and gives its [`slot`](Self::slot). The first and the
    /// last pass vectorise.
    #[inline(always)]
    pub(super) fn find(&self, features: &mut [Feature], slots: &mut [u64]) {
        for (feature, bucket) in features.iter_mut().zip(&mut *slots) {
            *feature = self.key(*feature);
            *bucket = self.bucket(*feature) as u64;
        }
        slots.iter_mut().for_each(|bucket| *bucket = self.pilot(*bucket as usize).into());
        for (&key, pilot) in features.iter().zip(slots) {
            *pilot = self.slot_with(key, *pilot as u16) as u64;
        }
    }

    #[inline(always)]
    fn pilot(&self, bucket: usize) -> u16 {
        u16::from_le_bytes(self.pilots.as_chunks().0[bucket])
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> usize {
        scale_down(key, (self.pilots.len() / 2) as u32)
    }

    #[inline(always)]
    fn slot_with(&self, key: u64, pilot: u16) -> usize {
        let mixed = (key ^ u64::from(pilot)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        scale_down(mixed, self.slots)
    }
}

/// Maps a hash into `0..count` by its high bits: `hash · count / 2^64`, in products of 32 bits.
#[inline(always)]
fn scale_down(hash: u64, count: u32) -> usize {
    let times = |half: u64| (half & 0xffff_ffff) * u64::from(count);
    ((times(hash >> 32) + (times(hash) >> 32)) >> 32) as usize
}
