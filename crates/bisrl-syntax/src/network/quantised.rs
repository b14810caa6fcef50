//! An affine layer in 8 bits, for labelling. Its sums are of whole numbers, so every processor
//! gives the same results.

use bisrl_maxent::vectorised;

use super::kernels::{Band, products};
use super::linear::Linear;
use super::matrix::{BLOCK, Matrix};

/// The greatest magnitude of a quantised number.
const RANGE: f32 = 127.0;

/// A [`Linear`] whose weights have a scale for each column.
#[derive(Clone, PartialEq)]
pub(crate) struct Quantised<const K: usize, const N: usize> {
    bands: Vec<Band>,
    scales: [f32; N],
    bias: [f32; N],
}

/// Rows of input in 8 bits, each with its scale.
pub(crate) struct Rows<const K: usize> {
    numbers: Vec<[u8; K]>,
    scales: Vec<f32>,
}

/// The nearest whole number to one from −127 to 127.
#[inline(always)]
fn round(number: f32) -> i8 {
    // Adding 1.5 · 2^23 rounds to a whole number and leaves it in the low bits.
    ((number + 12_582_912.0).to_bits() as i8).max(-127)
}

/// Numbers of at most `limit` in magnitude as bytes, raised by 128.
#[inline(always)]
pub(super) fn bytes<const K: usize>(row: &[f32; K], limit: f32) -> [u8; K] {
    let (mut numbers, factor) = ([0; K], RANGE / limit);
    for k in 0..K {
        numbers[k] = round(row[k] * factor) as u8 ^ 128;
    }
    numbers
}

impl<const K: usize> Rows<K> {
    pub(crate) fn new(rows: &[[f32; K]]) -> Self {
        let (mut numbers, mut scales) =
            (Vec::with_capacity(rows.len()), Vec::with_capacity(rows.len()));
        vectorised(
            #[inline(always)]
            || {
                for row in rows {
                    // Magnitudes are in the order of their bits, and a maximum of those vectorises.
                    let limit =
                        row.iter().fold(0, |limit, number| number.abs().to_bits().max(limit));
                    let limit = f32::from_bits(limit).max(1e-20);
                    numbers.push(bytes(row, limit));
                    scales.push(limit / RANGE);
                }
            },
        );
        Self { numbers, scales }
    }
}

impl<const K: usize, const N: usize> Quantised<K, N> {
    pub(crate) fn new(Linear(weights): &Linear<K, N>) -> Self {
        let mut scales = [1e-20_f32; N];
        for row in &weights[..K] {
            scales.iter_mut().zip(row).for_each(|(scale, w)| *scale = scale.max(w.abs() / RANGE));
        }
        let band =
            |first: usize| Band::new(K, |k, j| round(weights[k][first + j] / scales[first + j]));
        Self { bands: (0..N).step_by(BLOCK).map(band).collect(), scales, bias: weights[K] }
    }

    pub(crate) fn forward(&self, input: &Rows<K>) -> Matrix<N> {
        let mut output = Matrix::zeros(input.scales.len());
        let rows = &mut *output;
        products(
            &input.numbers,
            &self.bands,
            #[inline(always)]
            |row, band, sums| {
                let bias = &self.bias.as_chunks().0[band];
                rows[row].as_chunks_mut().0[band] =
                    self.scaled(band, sums, input.scales[row], bias);
            },
        );
        output
    }

    /// `totals += input · weights`, without the bias, for the [`bytes`] of numbers up to 1.
    pub(super) fn add_product(&self, input: &[u8; K], totals: &mut [f32; N]) {
        products(
            std::slice::from_ref(input),
            &self.bands,
            #[inline(always)]
            |_, band, sums| {
                let totals = &mut totals.as_chunks_mut().0[band];
                *totals = self.scaled(band, sums, 1.0 / RANGE, totals);
            },
        );
    }

    /// `base` plus a band's sums, for an input of this scale.
    #[inline(always)]
    fn scaled(
        &self,
        band: usize,
        sums: [i32; BLOCK],
        scale: f32,
        base: &[f32; BLOCK],
    ) -> [f32; BLOCK] {
        let (scales, mut totals) = (&self.scales.as_chunks::<BLOCK>().0[band], *base);
        for j in 0..BLOCK {
            totals[j] += sums[j] as f32 * scales[j] * scale;
        }
        totals
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_output_is_near_that_of_the_full_layer() {
        let random = &mut fastrand::Rng::with_seed(7);
        let (layer, mut input) =
            (Linear(Matrix::random(65, 0.2, random)), Matrix::random(7, 3.0, random));
        input[3].fill(0.0);
        let found = Quantised::<64, 128>::new(&layer).forward(&Rows::new(&input));
        let expected = layer.forward(&input);
        assert_eq!(found[3], expected[3]);
        for (found, expected) in found.as_flattened().iter().zip(expected.as_flattened()) {
            assert!((found - expected).abs() < 0.05, "{found} is not {expected}");
        }
    }
}
