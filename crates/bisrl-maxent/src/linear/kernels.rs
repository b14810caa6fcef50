//! The inner loops of training. Full rows are handled `N` classes at a time, in registers.

use super::design::Design;
use super::terms::Terms;

/// Calls a function with the block size `N` that divides a stride from `stride_for`.
macro_rules! with_block {
    ($stride:expr, $function:ident($($argument:expr),*)) => {
        match $stride {
            1 => $function::<1>($($argument),*),
            4 => $function::<4>($($argument),*),
            8 => $function::<8>($($argument),*),
            16 => $function::<16>($($argument),*),
            24 => $function::<24>($($argument),*),
            48 => $function::<48>($($argument),*),
            64 => $function::<64>($($argument),*),
            _ => $function::<32>($($argument),*),
        }
    };
}
pub(super) use with_block;

/// Sets `scores` to the sum of the rows, each times its value.
#[inline(always)]
pub(super) fn score<const N: usize>(
    design: &Design,
    (full, sparse): (Terms, Terms),
    parameters: &[f32],
    scores: &mut [f32],
) {
    let (blocks, per_row) = (parameters.as_chunks::<N>().0, design.stride / N);
    for (block, scores) in scores.chunks_mut(N).enumerate() {
        let mut sum = [0.0; N];
        full.each(
            #[inline(always)]
            |row, value| {
                let weights = &blocks[row * per_row + block];
                for lane in 0..N {
                    sum[lane] += value * weights[lane];
                }
            },
        );
        let sum = sum;
        scores.copy_from_slice(&sum[..scores.len()]);
    }
    sparse.each(
        #[inline(always)]
        |row, value| {
            let (range, classes) = design.sparse_row(row);
            for (&class, weight) in classes.iter().zip(&parameters[range]) {
                scores[usize::from(class)] += value * weight;
            }
        },
    );
}

/// Adds `derivatives`, times each row's value, to that row of `gradient`.
#[inline(always)]
pub(super) fn spread<const N: usize>(
    design: &Design,
    (full, sparse): (Terms, Terms),
    derivatives: &[f32],
    gradient: &mut [f32],
) {
    let (blocks, per_row) = (gradient.as_chunks_mut::<N>().0, design.stride / N);
    for (block, derivatives) in derivatives.chunks(N).enumerate() {
        let derivatives = padded::<N>(derivatives);
        full.each(
            #[inline(always)]
            |row, value| {
                let mut sum = blocks[row * per_row + block];
                for lane in 0..N {
                    sum[lane] += value * derivatives[lane];
                }
                blocks[row * per_row + block] = sum;
            },
        );
    }
    sparse.each(
        #[inline(always)]
        |row, value| {
            let (range, classes) = design.sparse_row(row);
            for (&class, sum) in classes.iter().zip(&mut gradient[range]) {
                *sum += value * derivatives[usize::from(class)];
            }
        },
    );
}

/// Copies at most `N` derivatives. Those too small to matter become 0, since their products
/// would be subnormal, which is slow.
#[inline(always)]
pub(super) fn padded<const N: usize>(derivatives: &[f32]) -> [f32; N] {
    let mut block = [0.0f32; N];
    block[..derivatives.len()].copy_from_slice(derivatives);
    for lane in &mut block {
        *lane = if lane.abs() < 1e-12 { 0.0 } else { *lane };
    }
    block
}
