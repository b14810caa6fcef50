//! The training set with features numbered, and the place of every parameter.

use std::ops::Range;

use super::Loss;
use super::terms::{Terms, stride_for};
use super::vocabulary::Vocabulary;
use crate::{Examples, Method, TrainOptions, Weights};

/// Up to this width, a full row costs no more than a sparse one.
const ALWAYS_FULL: usize = 8;
/// A feature that occurs this often is seen with so many classes that a full row is quicker.
const QUICKER_FULL: u32 = 20;

/// Rows are numbered from the most frequent feature down. The parameter vector holds the full
/// rows, each padded to `stride`, then the sparse rows, then the shared parameters.
pub(super) struct Design<'a> {
    pub(super) examples: &'a Examples,
    group_ends: Option<&'a [usize]>,
    pub(super) width: usize,
    pub(super) stride: usize,
    pub(super) full_rows: usize,
    /// The full rows from here on stand in for sparse ones: L-BFGS holds the weights of the
    /// classes that they were not seen with at 0.
    pub(super) first_masked: usize,
    pub(super) vocabulary: Vocabulary,
    /// The bounds of each sparse row in `sparse_classes`.
    sparse_bounds: Vec<usize>,
    sparse_classes: Vec<u16>,
    pub(super) shared_counts: Vec<f32>,
    /// The rows of all examples; each example's full rows come first.
    rows: Vec<u32>,
    /// A value for each of `rows`, or nothing if all are 1.
    values: Vec<f32>,
    /// Example `i` has full rows from `bounds[2i]`, and sparse ones from `bounds[2i + 1]`.
    bounds: Vec<usize>,
}

impl<'a> Design<'a> {
    pub(super) fn new(examples: &'a Examples, loss: &'a impl Loss, options: &TrainOptions) -> Self {
        let width = loss.width();
        let (vocabulary, rows) = Vocabulary::new(examples, options);
        let full_from = if width <= ALWAYS_FULL { 0 } else { options.full_row_count };
        let rows_from = |least| vocabulary.rows.partition_point(|row| row.count >= least);
        let masks = options.method == Method::Lbfgs;
        let mut design = Self {
            examples,
            group_ends: loss.group_ends(),
            width,
            stride: stride_for(width),
            full_rows: rows_from(if masks { full_from.min(QUICKER_FULL) } else { full_from }),
            first_masked: rows_from(full_from),
            vocabulary,
            sparse_bounds: vec![0],
            sparse_classes: Vec::new(),
            shared_counts: loss.shared_counts(),
            rows,
            values: Vec::new(),
            bounds: vec![0],
        };
        design.arrange_examples();
        design.find_sparse_classes();
        design
    }

    /// Puts each example's full rows before its sparse ones, and drops features without a row.
    fn arrange_examples(&mut self) {
        let (examples, mut kept, mut own) = (self.examples, 0, Vec::new());
        for example in 0..examples.len() {
            let range = examples.range(example);
            own.clear();
            own.extend_from_slice(&self.rows[range.clone()]);
            for kind in [0..self.full_rows, self.full_rows..self.vocabulary.rows.len()] {
                for (place, &row) in range.clone().zip(&own) {
                    if kind.contains(&(row as usize)) {
                        self.rows[kept] = row;
                        kept += 1;
                        if !examples.values.is_empty() {
                            self.values.push(examples.value(place));
                        }
                    }
                }
                self.bounds.push(kept);
            }
        }
        self.rows.truncate(kept);
    }

    fn find_sparse_classes(&mut self) {
        let mut seen = Vec::new();
        for (example, &class) in self.examples.labels.iter().enumerate() {
            let rows = self.terms(example).1.rows;
            seen.extend(rows.iter().map(|&row| u64::from(row) << 16 | class as u64));
        }
        seen.sort_unstable();
        seen.dedup();
        for row in seen.chunk_by(|a, b| a >> 16 == b >> 16) {
            self.sparse_classes.extend(row.iter().map(|&pair| pair as u16));
            self.sparse_bounds.push(self.sparse_classes.len());
        }
    }

    /// Sets the places of the masked rows' unseen classes to 0.
    pub(super) fn mask(&self, values: &mut [f32]) {
        let mut masked = vec![0.0; (self.full_rows - self.first_masked) * self.stride];
        let start = self.first_masked * self.stride;
        for (example, &class) in self.examples.labels.iter().enumerate() {
            for &row in self.terms(example).0.rows {
                if let Some(row) = (row as usize).checked_sub(self.first_masked) {
                    let place = row * self.stride + class;
                    masked[place] = values[start + place];
                }
            }
        }
        values[start..][..masked.len()].copy_from_slice(&masked);
    }

    /// An example's full rows and its sparse rows.
    #[inline(always)]
    pub(super) fn terms(&self, example: usize) -> (Terms<'_>, Terms<'_>) {
        Terms::pair(&self.rows, &self.values, &self.bounds, example)
    }

    /// Where a sparse row's parameters are, and their classes.
    #[inline(always)]
    pub(super) fn sparse_row(&self, row: usize) -> (Range<usize>, &[u16]) {
        let index = row - self.full_rows;
        let (start, end) = (self.sparse_bounds[index], self.sparse_bounds[index + 1]);
        let offset = self.full_rows * self.stride;
        (offset + start..offset + end, &self.sparse_classes[start..end])
    }

    pub(super) fn shared_start(&self) -> usize {
        self.full_rows * self.stride + self.sparse_classes.len()
    }

    pub(super) fn parameter_count(&self) -> usize {
        self.shared_start() + self.shared_counts.len()
    }

    /// Roughly the additions in one pass over the examples.
    pub(super) fn work(&self) -> usize {
        self.rows.len() * self.stride
    }

    pub(super) fn group_count(&self) -> usize {
        self.group_ends.map_or(self.examples.len(), <[usize]>::len)
    }

    #[inline(always)]
    pub(super) fn group(&self, group: usize) -> Range<usize> {
        match self.group_ends {
            Some(ends) => group.checked_sub(1).map_or(0, |previous| ends[previous])..ends[group],
            None => group..group + 1,
        }
    }

    /// Where a row's parameters are, with their padding.
    pub(super) fn place(&self, row: usize) -> Range<usize> {
        if row < self.full_rows {
            row * self.stride..(row + 1) * self.stride
        } else {
            self.sparse_row(row).0
        }
    }

    pub(super) fn weights(&self, parameters: &[f32], options: &TrainOptions) -> Weights {
        let mut builder = crate::weights::Builder::new(self.width, options.prune);
        for &(feature, row) in &self.vocabulary.features {
            let (row, share) =
                (row as usize, 1.0 / self.vocabulary.rows[row as usize].members as f32);
            let least = options.saliency / (self.vocabulary.rows[row].count as f32).sqrt();
            let weights = parameters[self.place(row)].iter().map(|sum| sum * share);
            let weights = weights.map(|weight| if weight.abs() < least { 0.0 } else { weight });
            if row < self.full_rows {
                let is_weight = |entry: &(usize, f32)| row < self.first_masked || entry.1 != 0.0;
                builder.push(feature, weights.enumerate().filter(is_weight));
            } else {
                builder.push(
                    feature,
                    self.sparse_row(row).1.iter().map(|&class| class.into()).zip(weights),
                );
            }
        }
        builder.finish()
    }
}
