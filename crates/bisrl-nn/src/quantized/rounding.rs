//! How rows of floats become rows of bytes.

use fearless_simd::prelude::*;
use fearless_simd::{i16x8, i32x8, u8x16};

use super::kernels::DEPTH_UNIT;
use crate::lanes::{LANES, Vector, fold, load, padded};

/// Keeps scales away from zero.
const TINY: f32 = 1e-20;
/// Two products of a weight and a raised input must fit in 16 bits, so a weight has 7.
const SHORT_WEIGHT: f32 = 63.0;
/// The most that the 64 numbers of one 16-bit sum may have as their Euclidean length. Rounding adds
/// at most ½ √64, and 181² < 2¹⁵.
const LENGTH: f32 = 177.0;
/// The most that the magnitudes of the 32 weights of one sum may add up to, where inputs are at
/// most 63. Rounding adds at most 16, and 520 · 63 < 2¹⁵.
const MAGNITUDES: f32 = 504.0;

/// How the weights and inputs of a layer are scaled and rounded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Scheme {
    /// Both fill 8 bits, and sums have 32.
    Full,
    /// Sums over a block of inputs fit in 16 bits.
    Short,
    /// The same two for inputs that lie from −1 to 1, and so need no scale of their own.
    FullUnit,
    ShortUnit,
}

impl Scheme {
    /// How many inputs go into two 16-bit sums, if that is how they are summed.
    #[inline(always)]
    pub(super) fn block(self) -> Option<usize> {
        match self {
            Self::Full | Self::FullUnit => None,
            Self::Short => Some(128),
            Self::ShortUnit => Some(64),
        }
    }

    /// The greatest magnitude of a rounded input.
    #[inline(always)]
    pub(super) fn input_range(self) -> f32 {
        if self == Self::ShortUnit { 63.0 } else { 127.0 }
    }

    /// The input that would be rounded to [`input_range`](Self::input_range).
    #[inline(always)]
    pub(super) fn input_limit<S: Simd>(self, simd: S, row: &[f32]) -> f32 {
        match self {
            Self::FullUnit | Self::ShortUnit => 1.0,
            Self::Full => extent(simd, row, usize::MAX, 0.0, |value| value.abs()),
            Self::Short => extent(simd, row, 128, (127.0 / LENGTH).powi(2), |x| x * x).sqrt(),
        }
    }

    /// The weight that is rounded to 1.
    #[inline(always)]
    pub(super) fn weight_scale<S: Simd>(self, simd: S, row: &[f32]) -> f32 {
        match self {
            Self::Full | Self::FullUnit => extent(simd, row, usize::MAX, 0.0, |w| w.abs()) / 127.0,
            Self::Short => {
                extent(simd, row, 128, (SHORT_WEIGHT / LENGTH).powi(2), |w| w * w).sqrt()
                    / SHORT_WEIGHT
            }
            Self::ShortUnit => {
                extent(simd, row, 64, SHORT_WEIGHT / MAGNITUDES, |w| w.abs()) / SHORT_WEIGHT
            }
        }
    }
}

/// The greatest of each value's `size`, and of `share` times the total size of the values in each
/// 16-bit sum. Of each four inputs in a block, two go into one sum and the next two into the other.
#[inline(always)]
fn extent<S: Simd>(
    simd: S,
    row: &[f32],
    block: usize,
    share: f32,
    size: impl Fn(Vector<S>) -> Vector<S>,
) -> f32 {
    let mut greatest = Vector::splat(simd, TINY).split().0;
    for block in row.chunks(block) {
        let (most, sums) = fold(
            simd,
            (block, 0.0),
            (Vector::splat(simd, 0.0), Vector::splat(simd, 0.0)),
            #[inline(always)]
            |(most, sums), values| (most.max(size(values)), sums + size(values)),
        );
        let (most, fours) = (most.split(), sums.split().0 + sums.split().1);
        let totals = fours.unzip_low(fours) + fours.unzip_high(fours);
        greatest = greatest.max(most.0.max(most.1)).max(totals * share);
    }
    greatest.reduce_max()
}

/// Writes the nearest whole number to each `scaled` value as a byte, plus `raised`: 0 or 128. The row is
/// padded with zeros to a multiple of [`DEPTH_UNIT`].
#[inline(always)]
pub(super) fn round<S: Simd>(
    simd: S,
    row: &[f32],
    bytes: &mut [u8],
    scaled: impl Fn(Vector<S>) -> Vector<S>,
    raised: u8,
) {
    // Adding 1.5 · 2²³ rounds to a whole number and leaves it in the low bits.
    const MAGIC: f32 = 12_582_912.0;
    let whole = |values| {
        (scaled(load(simd, values)) + MAGIC).bitcast::<i32x8<S>>() - MAGIC.to_bits().cast_signed()
    };
    let ((runs, rest), bytes) =
        (row.as_chunks::<DEPTH_UNIT>(), bytes.as_chunks_mut::<DEPTH_UNIT>().0);
    let mut last = [0.0; DEPTH_UNIT];
    for (last, half) in last.as_chunks_mut::<LANES>().0.iter_mut().zip(rest.chunks(LANES)) {
        *last = half.try_into().unwrap_or_else(|_| padded(half, 0.0));
    }
    for (at, bytes) in bytes.iter_mut().enumerate() {
        let halves = runs.get(at).unwrap_or(&last).as_chunks().0;
        let (low, high): (i16x8<S>, _) =
            whole(&halves[0]).saturating_narrow(whole(&halves[1])).split();
        *bytes = *(low.saturating_narrow(high).bitcast::<u8x16<S>>() ^ raised);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::with_simd;

    /// A sum is greatest when the inputs are in proportion to the weights, or have their signs.
    #[test]
    fn the_greatest_sums_fit_in_16_bits() {
        let mut random = fastrand::Rng::with_seed(6);
        for case in 0..2000 {
            let (length, power) = (random.usize(1..300), case % 5);
            let weights =
                Vec::from_iter((0..length).map(|_| (2.0 * random.f32() - 1.0).powi(power)));
            let signs = Vec::from_iter(weights.iter().map(|weight| weight.signum()));
            for (scheme, inputs) in [(Scheme::Short, &weights), (Scheme::ShortUnit, &signs)] {
                let rounded = |row: &[f32], factor: f32| {
                    let mut bytes = vec![0; length.next_multiple_of(DEPTH_UNIT)];
                    with_simd!(simd => round(simd, row, &mut bytes, |value| value * factor, 0));
                    Vec::from_iter(bytes.into_iter().map(|byte| i32::from(byte.cast_signed())))
                };
                let w = rounded(
                    &weights,
                    1.0 / with_simd!(simd => scheme.weight_scale(simd, &weights)),
                );
                let x = rounded(
                    inputs,
                    scheme.input_range() / with_simd!(simd => scheme.input_limit(simd, inputs)),
                );
                assert!(w.iter().all(|weight| weight.abs() <= 63));
                let block = scheme.block().unwrap();
                for (w, x) in w.chunks(block).zip(x.chunks(block)) {
                    let mut sums = [0; 2];
                    (0..w.len()).for_each(|at| sums[at / 2 % 2] += w[at] * x[at]);
                    assert!(sums.iter().all(|sum| (0..1 << 15).contains(sum)), "{sums:?}");
                }
            }
        }
    }
}
