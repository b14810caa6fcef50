//! Dense rows of numbers.

use std::ops::{Index, IndexMut, Range};
use std::slice::{ChunksExact, ChunksExactMut};

use bisrl_maxent::{softmax, vectorised};

use crate::activation::gelu;
use crate::product::add_product;

/// The numbers in a cache line.
pub(crate) const LINE: usize = 16;

/// A matrix that starts on a cache line. Indexing gives a row. The width is never 0.
#[derive(Debug)]
pub struct Matrix {
    width: usize,
    buffer: Vec<f32>,
    start: usize,
}

impl Matrix {
    /// An empty buffer with room for `length` numbers, and the offset of its first cache line.
    fn buffer(length: usize) -> (Vec<f32>, usize) {
        let mut buffer = Vec::<f32>::with_capacity(length + LINE);
        let start = buffer.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        buffer.resize(start, 0.0);
        (buffer, start)
    }

    /// A matrix of zeros.
    pub fn zeros(height: usize, width: usize) -> Self {
        let (mut buffer, start) = Self::buffer(height * width);
        buffer.resize(start + height * width, 0.0);
        Self { width, buffer, start }
    }

    /// Cuts values into rows.
    pub fn from_values(width: usize, values: impl IntoIterator<Item = f32>) -> Self {
        let values = values.into_iter();
        let (mut buffer, start) = Self::buffer(values.size_hint().0);
        buffer.extend(values);
        Self { width, buffer, start }
    }

    /// Joins slices end to end, and cuts the result into rows.
    pub fn concat<'a>(
        width: usize,
        parts: impl IntoIterator<Item = &'a [f32], IntoIter: Clone>,
    ) -> Self {
        let parts = parts.into_iter();
        let (mut buffer, start) = Self::buffer(parts.clone().map(<[f32]>::len).sum());
        parts.for_each(|part| buffer.extend_from_slice(part));
        Self { width, buffer, start }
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
        self.values().len() / self.width
    }

    /// All the values, row after row.
    #[inline(always)]
    pub fn values(&self) -> &[f32] {
        &self.buffer[self.start..]
    }

    /// All the values, row after row.
    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.buffer[self.start..]
    }

    /// The rows.
    #[inline(always)]
    pub fn rows(&self) -> ChunksExact<'_, f32> {
        self.values().chunks_exact(self.width)
    }

    /// The rows.
    #[inline(always)]
    pub fn rows_mut(&mut self) -> ChunksExactMut<'_, f32> {
        self.buffer[self.start..].chunks_exact_mut(self.width)
    }

    /// The same values in rows of another width.
    pub fn reshaped(self, width: usize) -> Self {
        Self { width, ..self }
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
    fn transposed_columns(&self, columns: Range<usize>, unit: usize) -> Self {
        let width = self.height().max(1).next_multiple_of(unit);
        let mut result = Self::zeros(columns.len(), width);
        for (at, row) in self.rows().enumerate() {
            for (out, &value) in result.rows_mut().zip(&row[columns.clone()]) {
                out[at] = value;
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
        self.rows_mut().for_each(softmax);
        self
    }

    /// `self · other`.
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
    /// `b` has at least one row.
    pub fn dot_products(a: (&Self, Range<usize>), b: (&Self, Range<usize>), scale: f32) -> Self {
        let ((a, first), count) = ((a.0, a.1.start), b.0.height());
        let keys = b.0.transposed_columns(b.1, LINE);
        let mut padded = Self::zeros(a.height(), keys.width);
        let (values, width) = (&a.values()[first.min(a.values().len())..], a.width);
        add_product::<false>(
            |row, k| values[row * width + k],
            keys.values(),
            keys.width,
            padded.values_mut(),
        );
        let mut result = padded.columns(0..count);
        result.values_mut().iter_mut().for_each(|value| *value *= scale);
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
        &self.buffer[self.start + row * self.width..][..self.width]
    }
}

impl IndexMut<usize> for Matrix {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.buffer[self.start + row * self.width..][..self.width]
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

/// `a · b`.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum(a, b, |a, b| a * b)
}

/// `Σ term(a[i], b[i])`, in eight lanes.
#[inline(always)]
pub(crate) fn sum(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a, a_rest), (b, b_rest), mut lanes) = (a.as_chunks::<8>(), b.as_chunks::<8>(), [0.0; 8]);
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            lanes[lane] += term(a[lane], b[lane]);
        }
    }
    let half: [f32; 4] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 4]);
    let whole = (half[0] + half[2]) + (half[1] + half[3]);
    a_rest.iter().zip(b_rest).fold(whole, |sum, (&a, &b)| sum + term(a, b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dot_products_take_the_named_columns() {
        let x = Matrix::from_values(4, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
        let found = Matrix::dot_products((&x, 0..2), (&x, 2..4), 0.5);
        assert_eq!(found, Matrix::from_values(2, [5.5, 11.5, 19.5, 41.5]));
    }
}
