//! The features of many items, to be scored together.

use crate::Feature;

/// Items that wait for [`Weights::score_batch`](crate::Weights::score_batch).
///
/// A large table is mostly outside the processor's caches. A lookup then waits about a hundred
/// nanoseconds for memory, but hundreds of them together wait little longer than one.
///
/// ```
/// use bisrl_maxent::{Batch, Weights};
///
/// let weights = Weights::from_rows(2, [(7, [1.0, 0.0]), (8, [0.0, -1.0])], 0.0);
/// let mut batch = Batch::new();
/// batch.push(&[7]);
/// batch.push(&[7, 8]);
/// assert_eq!(weights.score_batch(&mut batch), [1.0, 0.0, 1.0, -1.0]);
/// ```
#[derive(Debug, Clone, Default)]
pub struct Batch {
    pub(crate) features: Vec<Feature>,
    /// Where each item's features end.
    pub(crate) ends: Vec<usize>,
}

impl Batch {
    /// An empty batch, with room for a sentence's worth of items.
    pub fn new() -> Self {
        Self { features: Vec::with_capacity(2048), ends: Vec::with_capacity(128) }
    }

    /// Adds an item.
    #[inline]
    pub fn push(&mut self, features: &[Feature]) {
        self.push_with(|out| out.extend_from_slice(features));
    }

    /// Adds an item with the features that `add` appends to its argument. `add` must leave alone
    /// those that are there.
    #[inline]
    pub fn push_with(&mut self, add: impl FnOnce(&mut Vec<Feature>)) {
        let start = self.features.len();
        add(&mut self.features);
        self.features.resize(self.features.len().max(start), 0);
        self.ends.push(self.features.len());
    }

    /// Each item's features.
    pub fn items(&self) -> impl ExactSizeIterator<Item = &[Feature]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.features[std::mem::replace(&mut start, end)..end])
    }

    /// Removes all items, and keeps the memory.
    pub fn clear(&mut self) {
        self.features.clear();
        self.ends.clear();
    }
}
