//! The kernels for AVX2 and for AVX-512's 8-bit instructions.
#![allow(clippy::needless_range_loop, reason = "loops over constants unroll into registers")]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{PANEL, PackedWeights, Panel, Product, Row};

/// The sums of one row with one panel.
type Sums = [__m256i; 2];

/// Four panels of up to so many groups stay in the nearest cache while the rows pass by.
const SHALLOW: usize = 96;

/// Covers a product with tiles of `R` rows by `P` panels, whose sums fit in the registers.
macro_rules! cover {
    ($product:ident, $output:ident, $kernel:ident $(, $one:literal)?) => {{
        let (height, count) = ($product.scales.len(), $product.weights.panels.len());
        let wide = if $product.weights.depth <= SHALLOW { count / 4 * 4 } else { 0 };
        for first in (0..wide / 4).map(|four| 4 * four) {
            cover!(@tiles $product, $output, $kernel::<1, 4 $(, $one)?>, 1, 4, 0..height, first);
        }
        for first in wide..count {
            cover!(@tiles $product, $output, $kernel::<4, 1 $(, $one)?>, 4, 1, 0..height / 4, first);
            cover!(@tiles $product, $output, $kernel::<1, 1 $(, $one)?>, 1, 1, height / 4 * 4..height, first);
        }
    }};
    (@tiles $product:ident, $output:ident, $kernel:expr, $R:literal, $P:literal, $tiles:expr, $first:expr) => {{
        let panels = &$product.weights.panels;
        for top in $tiles.map(|tile| $R * tile) {
            let mut rows = [$product.row(top); $R];
            for r in 0..$R {
                rows[r] = $product.row(top + r);
            }
            let sums = $kernel(rows, $product.weights, $first);
            for r in 0..$R {
                let output = &mut $output[(top + r) * panels.len() + $first..][..$P];
                for (p, panel) in panels[$first..][..$P].iter().enumerate() {
                    output[p] = floats(sums[r][p], panel, $product.scales[top + r]);
                }
            }
        }
    }};
}

#[target_feature(enable = "avx512vnni,avx512bw")]
pub(super) fn vnni(product: Product, output: &mut [[f32; PANEL]]) {
    cover!(product, output, fused);
}

#[target_feature(enable = "avx2")]
pub(super) fn avx2(product: Product, output: &mut [[f32; PANEL]]) {
    match product.weights.block {
        None => cover!(product, output, full),
        Some(block) if block < product.weights.depth => cover!(product, output, short, false),
        Some(_) => cover!(product, output, short, true),
    }
}

/// Turns sums into floats, in the same order of operations as the portable kernel.
#[inline]
#[target_feature(enable = "avx2")]
fn floats(sums: Sums, panel: &Panel, scale: f32) -> [f32; PANEL] {
    let (scales, mut output): ([__m256; 2], [__m256; 2]) = (cast(panel.scales), cast(panel.bias));
    for half in 0..2 {
        let scaled = _mm256_mul_ps(_mm256_cvtepi32_ps(sums[half]), scales[half]);
        output[half] = _mm256_add_ps(output[half], _mm256_mul_ps(scaled, _mm256_set1_ps(scale)));
    }
    cast(output)
}

#[inline]
#[target_feature(enable = "avx512vnni,avx512bw")]
fn fused<const R: usize, const P: usize>(
    rows: [Row; R],
    weights: &PackedWeights,
    first: usize,
) -> [[Sums; P]; R] {
    let groups = weights.groups_of::<P>(first);
    // Even and odd groups have their own sums, to hide the instruction's latency.
    let mut sums = [[[_mm512_setzero_si512(); 2]; P]; R];
    for two in 0..weights.depth / 2 {
        for r in 0..R {
            for p in 0..P {
                for (sum, k) in sums[r][p].iter_mut().zip(2 * two..) {
                    let x = _mm512_set1_epi32(cast(rows[r][k]));
                    *sum = _mm512_dpbusd_epi32(*sum, x, cast(groups[p][k].0));
                }
            }
        }
    }
    let mut totals = [[[_mm256_setzero_si256(); 2]; P]; R];
    for r in 0..R {
        for p in 0..P {
            let both = _mm512_add_epi32(sums[r][p][0], sums[r][p][1]);
            totals[r][p] = cast(_mm512_add_epi32(both, cast(weights.panels[first + p].offsets)));
        }
    }
    totals
}

/// Multiplies `|x|` by `w · sign x`, since two such products fit in 16 bits.
#[inline]
#[target_feature(enable = "avx2")]
fn full<const R: usize, const P: usize>(
    rows: [Row; R],
    weights: &PackedWeights,
    first: usize,
) -> [[Sums; P]; R] {
    let groups = weights.groups_of::<P>(first);
    let mut sums = [[[_mm256_setzero_si256(); 2]; P]; R];
    for k in 0..weights.depth {
        for r in 0..R {
            let x =
                _mm256_xor_si256(_mm256_set1_epi32(cast(rows[r][k])), _mm256_set1_epi8(i8::MIN));
            for p in 0..P {
                let group: [__m256i; 2] = cast(groups[p][k].0);
                for half in 0..2 {
                    let signed = _mm256_sign_epi8(group[half], x);
                    let twos = _mm256_maddubs_epi16(_mm256_abs_epi8(x), signed);
                    sums[r][p][half] = _mm256_add_epi32(sums[r][p][half], widened(twos));
                }
            }
        }
    }
    sums
}

/// Sums each block in 16 bits. A running sum may wrap round, but with its offset the final one is
/// in range, and so is exact. `ONE` says that there is one block, which saves registers.
#[inline]
#[target_feature(enable = "avx2")]
fn short<const R: usize, const P: usize, const ONE: bool>(
    rows: [Row; R],
    weights: &PackedWeights,
    first: usize,
) -> [[Sums; P]; R] {
    let block = weights.block.filter(|_| !ONE).unwrap_or(weights.depth);
    let count = if ONE { 1 } else { weights.block_offsets.len() / weights.panels.len() };
    let mut totals = [[[_mm256_setzero_si256(); 2]; P]; R];
    for number in 0..count {
        // With every slice cut to one length, the loop needs no bounds checks.
        let (start, mut inputs) = (number * block, [&[][..]; R]);
        let twos = block.min(weights.depth - start) / 2;
        let (mut groups, mut offsets) = ([&[][..]; P], [[_mm256_setzero_si256(); 2]; P]);
        for p in 0..P {
            groups[p] = &weights.groups(first + p)[start..].as_chunks::<2>().0[..twos];
            offsets[p] = cast(weights.block_offsets[(first + p) * count + number].0);
        }
        for r in 0..R {
            inputs[r] = &rows[r][start..].as_chunks::<2>().0[..twos];
        }
        let mut sums = [offsets; R];
        for two in 0..twos {
            for k in 0..2 {
                for r in 0..R {
                    let x = _mm256_set1_epi32(cast(inputs[r][two][k]));
                    for p in 0..P {
                        let group: [__m256i; 2] = cast(groups[p][two][k].0);
                        for half in 0..2 {
                            let products = _mm256_maddubs_epi16(x, group[half]);
                            sums[r][p][half] = _mm256_add_epi16(sums[r][p][half], products);
                        }
                    }
                }
            }
        }
        for (total, sum) in totals.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
            for half in 0..2 {
                total[half] = _mm256_add_epi32(total[half], widened(sum[half]));
            }
        }
    }
    totals
}

/// The sum of each two 16-bit numbers, in 32 bits.
#[inline]
#[target_feature(enable = "avx2")]
fn widened(twos: __m256i) -> __m256i {
    _mm256_madd_epi16(twos, _mm256_set1_epi16(1))
}
