//! A matrix of half the size, for products with one vector at a time. Those read every weight for
//! a single use, so they are only fast while the weights stay in the first-level cache.

use bisrl_maxent::vectorised;

use super::matrix::narrow;
use crate::add_scaled;

/// How many pairs of columns are worked out at a time.
const PAIRS: usize = 32;

/// One row of a band of `2 · PAIRS` columns: weights `j` and `j + PAIRS` share a word.
#[derive(Clone, PartialEq)]
#[repr(align(64))]
struct Line([u32; PAIRS]);

/// `K` rows of `N` weights of 16 bits, band after band.
#[derive(Clone, PartialEq)]
pub(super) struct HalfMatrix<const K: usize, const N: usize>(Vec<Line>);

impl<const K: usize, const N: usize> HalfMatrix<K, N> {
    pub(super) fn new(rows: &[[f32; N]]) -> Self {
        let bits = |number| u32::from(u16::from_le_bytes(narrow(number)));
        let mut lines = vec![Line([0; PAIRS]); K * N / (2 * PAIRS)];
        for (at, Line(line)) in lines.iter_mut().enumerate() {
            let band = &rows[at % K].as_chunks::<{ 2 * PAIRS }>().0[at / K];
            for j in 0..PAIRS {
                line[j] = bits(band[j]) << 16 | bits(band[j + PAIRS]);
            }
        }
        Self(lines)
    }

    /// `sums += vector · self`.
    pub(super) fn multiply(&self, vector: &[f32; K], sums: &mut [f32; N]) {
        vectorised(
            #[inline(always)]
            || {
                let bands = sums.as_chunks_mut::<PAIRS>().0.as_chunks_mut::<2>().0;
                for (lines, sums) in self.0.as_chunks::<K>().0.iter().zip(bands) {
                    let [mut high, mut low] = [[0.0; PAIRS]; 2];
                    for (Line(line), &x) in lines.iter().zip(vector) {
                        for j in 0..PAIRS {
                            high[j] += x * f32::from_bits(line[j] & 0xffff_0000);
                            low[j] += x * f32::from_bits(line[j] << 16);
                        }
                    }
                    add_scaled(&mut sums[0], &high, 1.0);
                    add_scaled(&mut sums[1], &low, 1.0);
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::train::{FixedMatrix, multiply};

    #[test]
    fn the_product_is_that_of_the_rounded_matrix() {
        let random = &mut fastrand::Rng::with_seed(6);
        let (mut matrix, vector) =
            (FixedMatrix::random(64, 1.0, random), FixedMatrix::random(1, 1.0, random));
        let [mut found, mut expected] = [[[1.0; 128]]; 2];
        HalfMatrix::<64, 128>::new(&matrix).multiply(&vector[0], &mut found[0]);
        matrix.round();
        multiply(&vector, &matrix, &mut expected);
        assert_eq!(found, expected);
    }
}
