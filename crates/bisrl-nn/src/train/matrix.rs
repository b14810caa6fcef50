//! Matrices whose width is known when compiling, and their products.

use serde::{Deserialize, Serialize};

use crate::Matrix;
use crate::product::{add_product, can_fuse};

/// A [`Matrix`] seen as rows of `N` numbers. It is stored with 16 bits to a number (bfloat16).
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "serde_bytes::ByteBuf", into = "serde_bytes::ByteBuf")]
pub struct FixedMatrix<const N: usize>(Matrix);

impl<const N: usize> FixedMatrix<N> {
    /// A matrix of zeros.
    pub fn zeros(rows: usize) -> Self {
        Self(Matrix::zeros(rows, N))
    }

    /// Uniform between `-scale` and `scale`.
    pub fn random(rows: usize, scale: f32, random: &mut fastrand::Rng) -> Self {
        Self(Matrix::random(rows, N, scale, random))
    }

    /// The same matrix, for the trained layers.
    pub fn as_matrix(&self) -> &Matrix {
        &self.0
    }

    /// Rounds the numbers to what will be stored.
    pub(super) fn round(&mut self) {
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

impl<const N: usize> std::ops::Deref for FixedMatrix<N> {
    type Target = [[f32; N]];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.0.values().as_chunks().0
    }
}

impl<const N: usize> std::ops::DerefMut for FixedMatrix<N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.0.values_mut().as_chunks_mut().0
    }
}

impl<const N: usize> From<FixedMatrix<N>> for serde_bytes::ByteBuf {
    fn from(matrix: FixedMatrix<N>) -> Self {
        Vec::from_iter(matrix.as_flattened().iter().copied().flat_map(narrow)).into()
    }
}

impl<const N: usize> TryFrom<serde_bytes::ByteBuf> for FixedMatrix<N> {
    type Error = &'static str;

    fn try_from(bytes: serde_bytes::ByteBuf) -> Result<Self, Self::Error> {
        if !bytes.len().is_multiple_of(2 * N) {
            return Err("a matrix ends inside a row");
        }
        Ok(Self(Matrix::from_values(N, bytes.as_chunks().0.iter().copied().map(widen))))
    }
}

/// `c += a · b`, over as many columns of `a` as `b` has rows.
pub fn multiply<const K: usize, const N: usize>(
    a: &[[f32; K]],
    b: &[[f32; N]],
    c: &mut [[f32; N]],
) {
    product::<K, N, false>(a, b, c);
}

/// [`multiply`] for a `b` that is [rounded](FixedMatrix::round), twice as fast on most processors.
///
/// It first cuts `a` to 16 significant bits. With the 8 of `b`, every product is then exact, so it
/// makes no difference whether the processor fuses it with the sum.
pub(super) fn multiply_rounded<const K: usize, const N: usize>(
    a: &mut [[f32; K]],
    b: &[[f32; N]],
    c: &mut [[f32; N]],
) {
    a.as_flattened_mut().iter_mut().for_each(|x| *x = f32::from_bits(x.to_bits() & !0xff));
    if can_fuse() { product::<K, N, true>(a, b, c) } else { multiply(a, b, c) }
}

fn product<const K: usize, const N: usize, const FUSED: bool>(
    a: &[[f32; K]],
    b: &[[f32; N]],
    c: &mut [[f32; N]],
) {
    let (b, c) = (b[..b.len().min(K)].as_flattened(), c[..a.len()].as_flattened_mut());
    add_product::<FUSED>(|row, k| a[row][k], b, N, c);
}

/// `c += aᵀ · b`.
pub(super) fn multiply_transposed<const K: usize, const N: usize>(
    a: &[[f32; K]],
    b: &[[f32; N]],
    c: &mut [[f32; N]],
) {
    add_product::<false>(
        |row, k| a[k][row],
        b[..a.len()].as_flattened(),
        N,
        c[..K].as_flattened_mut(),
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_transposed_product_matches_its_definition() {
        let random = &mut fastrand::Rng::with_seed(1);
        let a = FixedMatrix::<64>::random(7, 1.0, random);
        let (b, mut c) = (FixedMatrix::<128>::random(7, 1.0, random), FixedMatrix::zeros(64));
        multiply_transposed(&a, &b, &mut c);
        for (i, j) in (0..64).flat_map(|i| (0..128).map(move |j| (i, j))) {
            assert_eq!(c[i][j], (0..7).map(|k| a[k][i] * b[k][j]).sum::<f32>());
        }
    }

    #[test]
    fn fusing_changes_no_bit_of_a_rounded_product() {
        let random = &mut fastrand::Rng::with_seed(2);
        let mut a = FixedMatrix::<64>::random(7, 2.0, random);
        let mut b = FixedMatrix::<128>::random(64, 1.0, random);
        b.round();
        let [mut full, mut found, mut fused, mut plain] = [7; 4].map(FixedMatrix::zeros);
        multiply(&a, &b, &mut full);
        multiply_rounded(&mut a, &b, &mut found);
        product::<64, 128, true>(&a, &b, &mut fused);
        multiply(&a, &b, &mut plain);
        assert!(found == fused && found == plain);
        assert!(
            found.as_flattened().iter().zip(full.as_flattened()).all(|(x, y)| (x - y).abs() < 1e-3)
        );
    }
}
