//! The kernels for AVX2 and for AVX-512's 8-bit instructions.
#![allow(clippy::needless_range_loop, reason = "loops over constants unroll into registers")]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{PANEL, PackedPanel, Product, Row, Width};

/// The sums of one row with one panel.
type Sums = [__m256i; 2];

/// Covers a product with tiles of `R` rows by `P` panels, each as large as the registers allow.
macro_rules! cover {
    ($product:ident, $output:ident, $kernel:ident $(, $run:literal)?) => {{
        let (height, count) = ($product.scales.len(), $product.panels.len());
        let tiled = height / 4 * 4;
        for first in 0..if tiled > 0 { count } else { 0 } {
            for top in (0..tiled / 4).map(|four| 4 * four) {
                cover!(@tile $product, $output, $kernel::<4, 1 $(, $run)?>, 4, 1, top, first);
            }
        }
        for top in tiled..height {
            for first in (0..count / 2).map(|two| 2 * two) {
                cover!(@tile $product, $output, $kernel::<1, 2 $(, $run)?>, 1, 2, top, first);
            }
            if count % 2 == 1 {
                cover!(@tile $product, $output, $kernel::<1, 1 $(, $run)?>, 1, 1, top, count - 1);
            }
        }
    }};
    (@tile $product:ident, $output:ident, $kernel:expr, $rows:literal, $panels:literal, $top:expr, $first:expr) => {{
        let (mut rows, panels) = ([$product.row($top); $rows], &$product.panels[$first..][..$panels]);
        for (r, row) in rows.iter_mut().enumerate().skip(1) {
            *row = $product.row($top + r);
        }
        let sums = $kernel(rows, panels);
        for r in 0..$rows {
            let output = &mut $output[($top + r) * $product.panels.len() + $first..][..$panels];
            for p in 0..$panels {
                add_scaled(&mut output[p], sums[r][p], &panels[p], $product.scales[$top + r]);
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
    match product.width {
        Width::Full => cover!(product, output, full),
        Width::Half => cover!(product, output, narrow, 2),
        Width::Quarter => cover!(product, output, narrow, 4),
    }
}

/// Turns sums into floats, in the same order of operations as the portable kernel.
#[inline]
#[target_feature(enable = "avx2")]
fn add_scaled(
    output: &mut [f32; PANEL],
    sums: Sums,
    panel: &PackedPanel,
    [scale, centre]: [f32; 2],
) {
    let (scale, centre) = (_mm256_set1_ps(scale), _mm256_set1_ps(centre));
    for half in 0..2 {
        let part = |values: &[f32; PANEL]| cast(values.as_chunks::<8>().0[half]);
        let scaled = _mm256_mul_ps(
            _mm256_mul_ps(_mm256_cvtepi32_ps(sums[half]), part(&panel.scales)),
            scale,
        );
        let term = _mm256_add_ps(scaled, _mm256_mul_ps(centre, part(&panel.totals)));
        output.as_chunks_mut::<8>().0[half] = cast(_mm256_add_ps(part(output), term));
    }
}

#[inline]
#[target_feature(enable = "avx512vnni,avx512bw")]
fn fused<const R: usize, const P: usize>(rows: [Row; R], panels: &[PackedPanel]) -> [[Sums; P]; R] {
    // Even and odd groups have their own sums, to hide the instruction's latency.
    let mut sums = [[[_mm512_setzero_si512(); 2]; P]; R];
    for block in 0..rows[0].len() / 2 {
        for r in 0..R {
            for p in 0..P {
                for (sum, k) in sums[r][p].iter_mut().zip(2 * block..) {
                    let x = _mm512_set1_epi32(cast(rows[r][k]));
                    *sum = _mm512_dpbusd_epi32(*sum, x, cast(panels[p].groups[k].0));
                }
            }
        }
    }
    let mut totals = [[[_mm256_setzero_si256(); 2]; P]; R];
    for r in 0..R {
        for p in 0..P {
            let both = _mm512_add_epi32(sums[r][p][0], sums[r][p][1]);
            totals[r][p] = cast(_mm512_add_epi32(both, cast(panels[p].offsets)));
        }
    }
    totals
}

/// Multiplies `|x|` by `w · sign x`, since two such products fit in 16 bits.
#[inline]
#[target_feature(enable = "avx2")]
fn full<const R: usize, const P: usize>(rows: [Row; R], panels: &[PackedPanel]) -> [[Sums; P]; R] {
    let mut sums = [[[_mm256_setzero_si256(); 2]; P]; R];
    for k in 0..rows[0].len() {
        for r in 0..R {
            let x =
                _mm256_xor_si256(_mm256_set1_epi32(cast(rows[r][k])), _mm256_set1_epi8(i8::MIN));
            for p in 0..P {
                let weights: [__m256i; 2] = cast(panels[p].groups[k].0);
                for half in 0..2 {
                    let twos = _mm256_maddubs_epi16(
                        _mm256_abs_epi8(x),
                        _mm256_sign_epi8(weights[half], x),
                    );
                    sums[r][p][half] = widened(sums[r][p][half], twos);
                }
            }
        }
    }
    sums
}

/// Sums `RUN` groups in 16 bits before it widens them, which saves multiplications. The running
/// sum may wrap round, but with its offset the final one is in range, and so is exact.
#[inline]
#[target_feature(enable = "avx2")]
fn narrow<const R: usize, const P: usize, const RUN: usize>(
    rows: [Row; R],
    panels: &[PackedPanel],
) -> [[Sums; P]; R] {
    let (mut sums, runs) = ([[[_mm256_setzero_si256(); 2]; P]; R], rows[0].len() / RUN);
    // With every slice cut to one length, the loop needs no bounds checks.
    let (mut inputs, mut weights) = ([&[][..]; R], [(&[][..], &[][..]); P]);
    for r in 0..R {
        inputs[r] = &rows[r].as_chunks::<RUN>().0[..runs];
    }
    for p in 0..P {
        weights[p] =
            (&panels[p].groups.as_chunks::<RUN>().0[..runs], &panels[p].partial_offsets[..runs]);
    }
    for run in 0..runs {
        for p in 0..P {
            let mut partials = [cast::<_, [__m256i; 2]>(weights[p].1[run].0); R];
            for k in 0..RUN {
                let group: [__m256i; 2] = cast(weights[p].0[run][k].0);
                for r in 0..R {
                    let x = _mm256_set1_epi32(cast(inputs[r][run][k]));
                    for half in 0..2 {
                        partials[r][half] = _mm256_add_epi16(
                            partials[r][half],
                            _mm256_maddubs_epi16(x, group[half]),
                        );
                    }
                }
            }
            for r in 0..R {
                for half in 0..2 {
                    sums[r][p][half] = widened(sums[r][p][half], partials[r][half]);
                }
            }
        }
    }
    sums
}

/// Adds each two 16-bit numbers to a 32-bit sum.
#[inline]
#[target_feature(enable = "avx2")]
fn widened(sums: __m256i, twos: __m256i) -> __m256i {
    _mm256_add_epi32(sums, _mm256_madd_epi16(twos, _mm256_set1_epi16(1)))
}
