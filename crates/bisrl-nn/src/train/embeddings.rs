//! Trained embeddings, which are used as they are stored: with 16 bits to a number.

use bisrl_maxent::vectorised;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::matrix::{FixedMatrix, widen};

/// Rows of `N` numbers.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Embeddings<const N: usize>(ByteBuf);

impl<const N: usize> From<FixedMatrix<N>> for Embeddings<N> {
    fn from(matrix: FixedMatrix<N>) -> Self {
        Self(matrix.into())
    }
}

impl<const N: usize> Embeddings<N> {
    /// The sum of each group of rows. A row that is not there counts as zeros.
    pub fn sums<const G: usize>(&self, groups: &[[Option<u32>; G]]) -> FixedMatrix<N> {
        let (table, zeros) = (self.0.as_chunks::<2>().0.as_chunks::<N>().0, [[0; 2]; N]);
        let row =
            |number: &Option<u32>| number.and_then(|at| table.get(at as usize)).unwrap_or(&zeros);
        // Reading both ends of every row first lets the cache misses overlap.
        let rows = groups.as_flattened().iter().map(row);
        std::hint::black_box(
            rows.fold(0, |all, row| all | row[0][0] | row[N / 2][0] | row[N - 1][1]),
        );
        let mut sums = FixedMatrix::zeros(groups.len());
        vectorised(
            #[inline(always)]
            || {
                for (out, group) in sums.iter_mut().zip(groups) {
                    let mut sum = [0.0; N];
                    for row in group.iter().map(row) {
                        for k in 0..N {
                            sum[k] += widen(row[k]);
                        }
                    }
                    *out = sum;
                }
            },
        );
        sums
    }
}
