//! The product of two matrices of floats. Each sum runs from the first term to the last, whatever
//! the size of the tiles, so all processors agree.

use bisrl_maxent::vectorised;

use crate::buffer::LINE;

/// The widest tile: four AVX-512 vectors.
const WIDE: usize = 64;

/// `c += a · b`, where `b` and `c` have rows of `width` numbers, and `a` takes a row and a column.
///
/// `FUSED` may be set only where every product is exact and [`can_fuse`] holds.
#[inline(always)]
pub(crate) fn add_product<const FUSED: bool>(
    a: impl Fn(usize, usize) -> f32,
    b: &[f32],
    width: usize,
    c: &mut [f32],
) {
    #[cfg(target_arch = "x86_64")]
    let wide = width.is_multiple_of(WIDE) && is_x86_feature_detected!("avx512bw");
    #[cfg(not(target_arch = "x86_64"))]
    let wide = false;
    vectorised(
        #[inline(always)]
        || {
            if wide {
                tiles::<WIDE, FUSED>(&a, b, width, c);
            } else {
                tiles::<LINE, FUSED>(&a, b, width, c);
            }
        },
    );
}

/// Whether `mul_add` is one instruction within [`vectorised`].
pub(crate) fn can_fuse() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("fma") && is_x86_feature_detected!("bmi2");
    #[cfg(not(target_arch = "x86_64"))]
    cfg!(target_arch = "aarch64")
}

/// Works out four rows and `W` columns at a time, which fit in the registers.
#[inline(always)]
fn tiles<const W: usize, const FUSED: bool>(
    a: &impl Fn(usize, usize) -> f32,
    b: &[f32],
    width: usize,
    c: &mut [f32],
) {
    let (height, tiled) = (c.len() / width, width / W * W);
    for first in (0..tiled).step_by(W) {
        for top in (0..height / 4).map(|four| 4 * four) {
            let [mut s0, mut s1, mut s2, mut s3] = [[0.0; W]; 4];
            for (k, b) in b.chunks_exact(width).enumerate() {
                let Some(b) = b[first..].first_chunk() else { break };
                accumulate::<W, FUSED>(&mut s0, b, a(top, k));
                accumulate::<W, FUSED>(&mut s1, b, a(top + 1, k));
                accumulate::<W, FUSED>(&mut s2, b, a(top + 2, k));
                accumulate::<W, FUSED>(&mut s3, b, a(top + 3, k));
            }
            for (row, sums) in (top..).zip([s0, s1, s2, s3]) {
                crate::add_scaled(&mut c[row * width + first..][..W], &sums, 1.0);
            }
        }
    }
    for (row, c) in c.chunks_exact_mut(width).enumerate() {
        let mut first = if row < height / 4 * 4 { tiled } else { 0 };
        first = one_row::<WIDE, FUSED>(a, row, b, c, first);
        first = one_row::<LINE, FUSED>(a, row, b, c, first);
        one_row::<1, FUSED>(a, row, b, c, first);
    }
}

/// Works out one row from column `first` on, `W` columns at a time. Returns the first one left.
#[inline(always)]
fn one_row<const W: usize, const FUSED: bool>(
    a: &impl Fn(usize, usize) -> f32,
    row: usize,
    b: &[f32],
    c: &mut [f32],
    mut first: usize,
) -> usize {
    while first + W <= c.len() {
        let mut sums = [0.0; W];
        for (k, b) in b.chunks_exact(c.len()).enumerate() {
            let Some(b) = b[first..].first_chunk() else { break };
            accumulate::<W, FUSED>(&mut sums, b, a(row, k));
        }
        crate::add_scaled(&mut c[first..][..W], &sums, 1.0);
        first += W;
    }
    first
}

#[inline(always)]
fn accumulate<const W: usize, const FUSED: bool>(sums: &mut [f32; W], row: &[f32; W], scale: f32) {
    let (mut totals, row) = (*sums, *row);
    for lane in 0..W {
        totals[lane] = if FUSED {
            scale.mul_add(row[lane], totals[lane])
        } else {
            totals[lane] + scale * row[lane]
        };
    }
    *sums = totals;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Matrix;

    #[test]
    fn every_tile_gives_the_bits_of_the_plain_sum() {
        let random = &mut fastrand::Rng::with_seed(1);
        for (height, depth, width) in [(7, 5, 128), (4, 33, 83), (1, 1, 1), (9, 16, 16)] {
            let a = Matrix::random(height, depth, 1.0, random);
            let b = Matrix::random(depth, width, 1.0, random);
            let cells = (0..height).flat_map(|i| (0..width).map(move |j| (i, j)));
            let sums = cells.map(|(i, j)| (0..depth).map(|k| a[i][k] * b[k][j]).sum());
            let (expected, mut wide) =
                (Matrix::from_values(width, Vec::from_iter(sums)), Matrix::zeros(height, width));
            tiles::<WIDE, false>(&|i, k| a[i][k], b.values(), width, wide.values_mut());
            assert_eq!((a.product(&b), &wide), (expected.clone(), &expected));
        }
    }
}
