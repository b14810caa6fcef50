//! The table that trained models look their weights up in.
//!
//! A slot starts with a 16-bit tag: a 14-bit fingerprint of its feature, then two bits that hold
//! the row's multiplier. Weights are signed bytes, in units of `multiplier · step`.
//!
//! | Classes | After the tag |
//! |-|-|
//! | Up to 6 | The whole row |
//! | More | Three `(class, weight)` pairs; or [`DENSE`] or [`SPARSE`], a length, and an offset |
//!
//! The offset is into `rows`, where a dense row has a byte for each class, and a sparse one has
//! three for each weight: two for its class, then itself.

mod build;
mod index;
mod lookup;

use serde::{Deserialize, Serialize};

use crate::{Batch, Error, Feature};
pub(crate) use build::Builder;
use index::Index;

pub(crate) const MAX_CLASSES: usize = 1 << 16;
/// The most classes whose rows fit in a slot.
const NARROW: usize = 6;
const DENSE: u8 = 255;
const SPARSE: u8 = 254;
/// What a row's weights are multiplied by, for each value of the tag's two low bits.
const MULTIPLIERS: [i16; 4] = [0, 1, 2, 4];
/// Dense rows are read this many classes at a time, so as many spare bytes follow the last.
const BLOCK: usize = 32;

/// An immutable map from features to rows of class weights, pruned and quantised to bytes.
///
/// The features themselves are not stored: about one unknown feature in 16,000 is taken for a
/// known one. The table is used as it is decoded, with nothing to rebuild.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Table")]
pub struct Weights(Table);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Table {
    classes: u32,
    features: u32,
    step: f32,
    index: Index,
    /// Every slot is read as eight bytes, so eight spare ones follow the last.
    #[serde(with = "serde_bytes")]
    slots: Vec<u8>,
    #[serde(with = "serde_bytes")]
    rows: Vec<u8>,
}

impl Weights {
    /// Builds a table of 1 to 65,536 classes; another number is clamped to that range. Weights that
    /// are smaller than `prune`, not finite, or beyond the last class are dropped.
    ///
    /// The order of the rows does not matter, except that a repeated feature keeps its first.
    pub fn from_rows<R: AsRef<[f32]>>(
        classes: usize,
        rows: impl IntoIterator<Item = (Feature, R)>,
        prune: f32,
    ) -> Self {
        let mut builder = Builder::new(classes, prune);
        for (feature, row) in rows {
            builder.push(feature, row.as_ref().iter().copied().enumerate());
        }
        builder.finish()
    }

    /// The length of a row, at least 1.
    pub fn classes(&self) -> usize {
        self.0.classes as usize
    }

    /// The number of features that have a row.
    pub fn len(&self) -> usize {
        self.0.features as usize
    }

    /// Whether no feature has a row.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The table's size in bytes, in memory and when stored.
    pub fn byte_size(&self) -> usize {
        self.0.index.pilots.len() + self.0.slots.len() + self.0.rows.len()
    }

    /// Adds each feature's row to `scores`, as far as both reach.
    #[inline]
    pub fn add_scores(&self, features: &[Feature], scores: &mut [f32]) {
        self.0.add(features, 1.0, scores);
    }

    /// Empties a batch, and gives a row of scores for each of its items in turn. They are those of
    /// [`add_scores`](Self::add_scores), several times sooner.
    pub fn score_batch(&self, batch: &mut Batch) -> Vec<f32> {
        self.0.score(batch)
    }

    /// Adds each feature's row, times its value, to `scores`.
    pub fn add_valued_scores(&self, features: &[(Feature, f32)], scores: &mut [f32]) {
        for &(feature, value) in features {
            self.0.add(&[feature], value, scores);
        }
    }
}

impl std::fmt::Debug for Weights {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Weights")
            .field("classes", &self.classes())
            .field("features", &self.len())
            .field("bytes", &self.byte_size())
            .finish()
    }
}

impl TryFrom<Table> for Weights {
    type Error = Error;

    /// Offsets into `rows` are checked as they are used, so that decoding need not visit them.
    fn try_from(table: Table) -> Result<Self, Error> {
        let require = |holds: bool, cause| holds.then_some(()).ok_or(Error::Damaged(cause));
        let (classes, slots) = (table.classes as usize, u64::from(table.index.slots));
        require((1..=MAX_CLASSES).contains(&classes), "the number of classes is out of range")?;
        require((0.0..=build::MAX_WEIGHT).contains(&table.step), "the scale is out of range")?;
        require(slots > 0 && table.index.pilots.len() >= 2, "the index is empty")?;
        let expected = slots * slot_size(classes) as u64 + 8;
        require(table.slots.len() as u64 == expected, "the slots do not match the index")?;
        Ok(Self(table))
    }
}

#[inline(always)]
fn slot_size(classes: usize) -> usize {
    2 + classes.min(NARROW)
}

/// The tag of a key, without a multiplier.
#[inline(always)]
fn fingerprint(key: u64) -> u16 {
    key as u16 & !3
}
