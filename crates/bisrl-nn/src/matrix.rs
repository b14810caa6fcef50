//! Dense rows of numbers.

use std::ops::{Index, IndexMut, Range};
use std::slice::{ChunksExact, ChunksExactMut};

use bisrl_maxent::{exp, vectorised};

use crate::activation::gelu;
use crate::buffer::{Buffer, LINE};
use crate::lanes::{self, greatest, total, update};
use crate::product::add_product;
use crate::with_simd;

/// A logit whose probability is as good as none.
pub const NEVER: f32 = -1e4;

/// A logit so far below the greatest gets a probability of 0. Products of tinier numbers would be
/// subnormal, which is slow.
const NEGLIGIBLE: f32 = -25.0;

/// A matrix that starts on a cache line. Indexing gives a row. The width is never 0.
#[derive(Debug)]
pub struct Matrix {
    height: usize,
    width: usize,
    buffer: Buffer,
}

impl Matrix {
    /// A matrix of any values, all of which the caller must overwrite.
    pub fn unset(height: usize, width: usize) -> Self {
        Self { height, width, buffer: Buffer::unset(height * width) }
    }

    /// A matrix of zeros.
    pub fn zeros(height: usize, width: usize) -> Self {
        let mut zeros = Self::unset(height, width);
        zeros.buffer.fill(0.0);
        zeros
    }

    /// Cuts values into rows.
    pub fn from_values(
        width: usize,
        values: impl IntoIterator<Item = f32, IntoIter: ExactSizeIterator>,
    ) -> Self {
        let values = values.into_iter();
        let mut result = Self::unset(values.len() / width, width);
        result.buffer.iter_mut().zip(values).for_each(|(to, value)| *to = value);
        result
    }

    /// Joins slices end to end, and cuts the result into rows.
    pub fn concat<'a>(
        width: usize,
        parts: impl IntoIterator<Item = &'a [f32], IntoIter: Clone>,
    ) -> Self {
        let parts = parts.into_iter();
        let mut result = Self::unset(parts.clone().map(<[f32]>::len).sum::<usize>() / width, width);
        let mut rest = result.values_mut();
        for part in parts {
            let own;
            (own, rest) = rest.split_at_mut(part.len());
            own.copy_from_slice(part);
        }
        result
    }

    /// Uniform between `-scale` and `scale`.
    pub fn random(height: usize, width: usize, scale: f32, random: &mut fastrand::Rng) -> Self {
        Self::from_values(width, (0..height * width).map(|_| (random.f32() * 2.0 - 1.0) * scale))
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// All the values, row after row.
    #[inline(always)]
    pub fn values(&self) -> &[f32] {
        &self.buffer
    }

    /// All the values, row after row.
    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.buffer
    }

    /// The rows.
    #[inline(always)]
    pub fn rows(&self) -> ChunksExact<'_, f32> {
        self.values().chunks_exact(self.width)
    }

    /// The rows.
    #[inline(always)]
    pub fn rows_mut(&mut self) -> ChunksExactMut<'_, f32> {
        self.buffer.chunks_exact_mut(self.width)
    }

    /// The same values in rows of another width.
    pub fn reshaped(self, width: usize) -> Self {
        Self { height: self.buffer.len() / width, width, ..self }
    }

    /// A copy of some columns.
    pub fn columns(&self, columns: Range<usize>) -> Self {
        Self::concat(columns.len(), self.rows().map(|row| &row[columns.clone()]))
    }

    /// The transpose of a matrix that has at least one row.
    pub fn transposed(&self) -> Self {
        self.transposed_columns(0..self.width, 1)
    }

    /// The transpose of some columns, with columns of zeros up to a width that is a multiple of
    /// `unit`.
    pub fn transposed_columns(&self, columns: Range<usize>, unit: usize) -> Self {
        let width = self.height().max(1).next_multiple_of(unit);
        let mut result = Self::zeros(columns.len(), width);
        let (values, height) = (self.values(), self.height);
        for (out, column) in result.rows_mut().zip(columns) {
            for (at, out) in out[..height].iter_mut().enumerate() {
                *out = values[at * self.width + column];
            }
        }
        result
    }

    /// Adds the first values of `other`.
    pub fn add(&mut self, other: &Self) {
        vectorised(
            #[inline(always)]
            || add_scaled(self.values_mut(), other.values(), 1.0),
        );
    }

    /// Applies the Gaussian error linear unit to each value.
    pub fn gelu(mut self) -> Self {
        vectorised(
            #[inline(always)]
            || {
                for value in self.values_mut() {
                    *value = gelu(*value);
                }
            },
        );
        self
    }

    /// Turns each row into probabilities.
    pub fn softmax(mut self) -> Self {
        let width = self.width;
        let values = self.values_mut();
        with_simd!(simd => {
            for row in values.chunks_exact_mut(width) {
                let greatest = greatest(simd, row);
                update(simd, row, [], |score, []| score - greatest);
            }
            // One loop over all the rows leaves no short ends to be done one by one.
            for score in values.iter_mut() {
                *score = if *score > NEGLIGIBLE { exp(*score) } else { 0.0 };
            }
            for row in values.chunks_exact_mut(width) {
                let inverse = 1.0 / total(simd, row);
                update(simd, row, [], |value, []| value * inverse);
            }
        });
        self
    }

    /// `self · other`, over as many columns as `other` has rows.
    pub fn product(&self, other: &Self) -> Self {
        let mut result = Self::zeros(self.height(), other.width);
        let (values, width) = (self.values(), self.width);
        add_product::<false>(
            |row, k| values[row * width + k],
            other.values(),
            other.width,
            result.values_mut(),
        );
        result
    }

    /// `scale · a[i] · b[j]` for each row `i` of `a` and `j` of `b`, over some columns of each.
    /// `b` has at least one row. Columns of [`NEVER`] follow, up to a multiple of 16.
    pub fn dot_products(a: (&Self, Range<usize>), b: (&Self, Range<usize>), scale: f32) -> Self {
        let ((a, first), count) = ((a.0, a.1.start), b.0.height());
        let keys = b.0.transposed_columns(b.1, LINE);
        let mut result = Self::zeros(a.height(), keys.width);
        let (values, width) = (&a.values()[first.min(a.values().len())..], a.width);
        add_product::<false>(
            |row, k| values[row * width + k],
            keys.values(),
            keys.width,
            result.values_mut(),
        );
        let mut padding = Self::zeros(1, keys.width);
        padding[0][count..].fill(NEVER);
        with_simd!(simd => for row in result.rows_mut() {
            update(simd, row, [&padding[0]], |value, [padding]| value * scale + padding);
        });
        result
    }
}

impl Clone for Matrix {
    fn clone(&self) -> Self {
        Self::concat(self.width, [self.values()])
    }
}

impl PartialEq for Matrix {
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width && self.values() == other.values()
    }
}

impl Index<usize> for Matrix {
    type Output = [f32];

    #[inline(always)]
    fn index(&self, row: usize) -> &[f32] {
        &self.buffer[row * self.width..][..self.width]
    }
}

impl IndexMut<usize> for Matrix {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.buffer[row * self.width..][..self.width]
    }
}

/// `sums += scale · row`.
#[inline(always)]
pub fn add_scaled(sums: &mut [f32], row: &[f32], scale: f32) {
    let length = sums.len().min(row.len());
    let ((sums, sums_rest), (row, rest)) =
        (sums[..length].as_chunks_mut::<8>(), row[..length].as_chunks::<8>());
    // Rows are short, and left alone the compiler would do up to 31 numbers one by one.
    for (sums, row) in sums.iter_mut().zip(row) {
        *sums = std::array::from_fn(|lane| sums[lane] + scale * row[lane]);
    }
    sums_rest.iter_mut().zip(rest).for_each(|(sum, value)| *sum += scale * value);
}

/// `a · b`, for rows of one length.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    with_simd!(simd => lanes::dot(simd, a, b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dot_products_take_the_named_columns() {
        let x = Matrix::from_values(4, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
        let found = Matrix::dot_products((&x, 0..2), (&x, 2..4), 0.5);
        assert_eq!(found.columns(0..3).values(), [5.5, 11.5, NEVER, 19.5, 41.5, NEVER]);
    }
}
