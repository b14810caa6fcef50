//! Dense matrices and their product.

use bisrl_maxent::vectorised;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The widths of all matrices are multiples of this.
pub(crate) const BLOCK: usize = 64;
/// The numbers in a cache line.
const LINE: usize = 16;

/// Rows of `N` numbers, which start on cache lines. It is stored with 16 bits to a number.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "serde_bytes::ByteBuf", into = "serde_bytes::ByteBuf")]
pub(crate) struct Matrix<const N: usize> {
    buffer: Vec<f32>,
    start: usize,
}

impl<const N: usize> Matrix<N> {
    pub(crate) fn zeros(rows: usize) -> Self {
        let mut buffer = vec![0.0_f32; rows * N + LINE];
        let start = buffer.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        buffer.truncate(start + rows * N);
        Self { buffer, start }
    }

    /// Uniform between `-scale` and `scale`.
    pub(crate) fn random(rows: usize, scale: f32, random: &mut fastrand::Rng) -> Self {
        let mut matrix = Self::zeros(rows);
        matrix.as_flattened_mut().fill_with(|| (random.f32() * 2.0 - 1.0) * scale);
        matrix
    }

    /// Rounds the numbers to what will be stored.
    pub(crate) fn round(&mut self) {
        self.as_flattened_mut().iter_mut().for_each(|number| *number = widen(narrow(*number)));
    }
}

#[inline(always)]
pub(super) fn narrow(number: f32) -> [u8; 2] {
    ((number.to_bits().wrapping_add(0x8000) >> 16) as u16).to_le_bytes()
}

#[inline(always)]
pub(super) fn widen(bytes: [u8; 2]) -> f32 {
    f32::from_bits(u32::from(u16::from_le_bytes(bytes)) << 16)
}

impl<const N: usize> std::ops::Deref for Matrix<N> {
    type Target = [[f32; N]];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.buffer[self.start..].as_chunks().0
    }
}

impl<const N: usize> std::ops::DerefMut for Matrix<N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.buffer[self.start..].as_chunks_mut().0
    }
}

impl<const N: usize> Clone for Matrix<N> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeros(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl<const N: usize> PartialEq for Matrix<N> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<const N: usize> From<Matrix<N>> for serde_bytes::ByteBuf {
    fn from(matrix: Matrix<N>) -> Self {
        Vec::from_iter(matrix.as_flattened().iter().copied().flat_map(narrow)).into()
    }
}

impl<const N: usize> TryFrom<serde_bytes::ByteBuf> for Matrix<N> {
    type Error = Error;

    fn try_from(bytes: serde_bytes::ByteBuf) -> Result<Self, Error> {
        if !bytes.len().is_multiple_of(2 * N) {
            return Err(Error::Damaged("a matrix ends inside a row"));
        }
        let mut matrix = Self::zeros(bytes.len() / (2 * N));
        let numbers = matrix.as_flattened_mut().iter_mut();
        numbers.zip(bytes.as_chunks().0).for_each(|(number, &bytes)| *number = widen(bytes));
        Ok(matrix)
    }
}

/// `c += a · b`, over as many columns of `a` as `b` has rows.
pub(crate) fn multiply<const K: usize, const N: usize>(
    a: &[[f32; K]],
    b: &[[f32; N]],
    c: &mut [[f32; N]],
) {
    product::<N, false>(|row, k| a[row][k], &b[..b.len().min(K)], &mut c[..a.len()]);
}

/// [`multiply`] for a `b` that is [rounded](Matrix::round), twice as fast on most processors.
///
/// It first cuts `a` to 16 significant bits. With the 8 of `b`, every product is then exact, so it
/// makes no difference whether the processor fuses it with the sum.
pub(crate) fn multiply_rounded<const K: usize, const N: usize>(
    a: &mut [[f32; K]],
    b: &[[f32; N]],
    c: &mut [[f32; N]],
) {
    a.as_flattened_mut().iter_mut().for_each(|x| *x = f32::from_bits(x.to_bits() & !0xff));
    if can_fuse() {
        product::<N, true>(|row, k| a[row][k], &b[..b.len().min(K)], &mut c[..a.len()]);
    } else {
        multiply(a, b, c);
    }
}

/// Whether `mul_add` is one instruction within [`vectorised`].
fn can_fuse() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("fma") && is_x86_feature_detected!("bmi2");
    #[cfg(not(target_arch = "x86_64"))]
    cfg!(target_arch = "aarch64")
}

/// `c += aᵀ · b`.
pub(crate) fn multiply_transposed<const K: usize, const N: usize>(
    a: &[[f32; K]],
    b: &[[f32; N]],
    c: &mut [[f32; N]],
) {
    product::<N, false>(|row, k| a[k][row], &b[..a.len()], &mut c[..K]);
}

#[inline(always)]
fn product<const N: usize, const FUSED: bool>(
    a: impl Fn(usize, usize) -> f32,
    b: &[[f32; N]],
    c: &mut [[f32; N]],
) {
    #[cfg(target_arch = "x86_64")]
    let wide = is_x86_feature_detected!("avx512bw");
    #[cfg(not(target_arch = "x86_64"))]
    let wide = false;
    vectorised(
        #[inline(always)]
        || {
            if wide {
                tiles::<N, BLOCK, FUSED>(&a, b, c)
            } else {
                tiles::<N, LINE, FUSED>(&a, b, c)
            }
        },
    );
}

/// Works out four rows and `W` columns at a time, which fit in the registers.
#[inline(always)]
fn tiles<const N: usize, const W: usize, const FUSED: bool>(
    a: &impl Fn(usize, usize) -> f32,
    b: &[[f32; N]],
    c: &mut [[f32; N]],
) {
    let (fours, rest) = c.as_chunks_mut::<4>();
    for column in 0..N / W {
        for (four, rows) in fours.iter_mut().enumerate() {
            let [mut s0, mut s1, mut s2, mut s3] = [[0.0; W]; 4];
            for (k, b) in b.iter().enumerate() {
                let b = &b.as_chunks::<W>().0[column];
                let (x0, x1) = (a(four * 4, k), a(four * 4 + 1, k));
                let (x2, x3) = (a(four * 4 + 2, k), a(four * 4 + 3, k));
                accumulate::<W, FUSED>(&mut s0, b, x0);
                accumulate::<W, FUSED>(&mut s1, b, x1);
                accumulate::<W, FUSED>(&mut s2, b, x2);
                accumulate::<W, FUSED>(&mut s3, b, x3);
            }
            add_scaled(&mut rows[0].as_chunks_mut().0[column], &s0, 1.0);
            add_scaled(&mut rows[1].as_chunks_mut().0[column], &s1, 1.0);
            add_scaled(&mut rows[2].as_chunks_mut().0[column], &s2, 1.0);
            add_scaled(&mut rows[3].as_chunks_mut().0[column], &s3, 1.0);
        }
    }
    for (row, c) in (fours.len() * 4..).zip(rest) {
        for (column, c) in c.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let mut sums = [0.0; BLOCK];
            for (k, b) in b.iter().enumerate() {
                accumulate::<BLOCK, FUSED>(&mut sums, &b.as_chunks().0[column], a(row, k));
            }
            add_scaled(c, &sums, 1.0);
        }
    }
}

/// `sums += scale · row`.
#[inline(always)]
pub(crate) fn add_scaled<const N: usize>(sums: &mut [f32; N], row: &[f32; N], scale: f32) {
    accumulate::<N, false>(sums, row, scale);
}

#[inline(always)]
fn accumulate<const N: usize, const FUSED: bool>(sums: &mut [f32; N], row: &[f32; N], scale: f32) {
    let (sums, row) = (sums.as_chunks_mut::<LINE>().0, row.as_chunks::<LINE>().0);
    for line in 0..N / LINE {
        let (mut sum, row) = (sums[line], row[line]);
        for lane in 0..LINE {
            sum[lane] = if FUSED {
                scale.mul_add(row[lane], sum[lane])
            } else {
                sum[lane] + scale * row[lane]
            };
        }
        sums[line] = sum;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_match_their_definition_for_any_tile() {
        let random = &mut fastrand::Rng::with_seed(1);
        let (a, b) = (Matrix::<64>::random(7, 1.0, random), Matrix::<128>::random(64, 1.0, random));
        let (mut product, mut narrow, mut back) = (Matrix::zeros(7), Matrix::zeros(7), b.clone());
        multiply(&a, &b, &mut product);
        tiles::<128, LINE, false>(&|row, k| a[row][k], &b, &mut narrow);
        multiply_transposed(&a, &product, &mut back);
        assert!(product == narrow);
        for (i, j) in (0..7).flat_map(|i| (0..128).map(move |j| (i, j))) {
            assert_eq!(product[i][j], (0..64).map(|k| a[i][k] * b[k][j]).sum());
            assert_eq!(back[i][j], b[i][j] + (0..7).map(|k| a[k][i] * product[k][j]).sum::<f32>());
        }
    }

    #[test]
    fn fusing_changes_no_bit_of_a_rounded_product() {
        let random = &mut fastrand::Rng::with_seed(2);
        let (mut a, mut b) =
            (Matrix::<64>::random(7, 2.0, random), Matrix::<128>::random(64, 1.0, random));
        b.round();
        let [mut full, mut found, mut fused, mut plain] = [7; 4].map(Matrix::zeros);
        multiply(&a, &b, &mut full);
        multiply_rounded(&mut a, &b, &mut found);
        tiles::<128, LINE, true>(&|row, k| a[row][k], &b, &mut fused);
        multiply(&a, &b, &mut plain);
        assert!(found == fused && found == plain);
        assert!(
            found.as_flattened().iter().zip(full.as_flattened()).all(|(x, y)| (x - y).abs() < 1e-3)
        );
    }
}
