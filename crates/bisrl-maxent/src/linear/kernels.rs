//! The inner loops of training. Full rows are handled `N` classes at a time, in registers.

use super::design::Design;

/// The rows that an example uses.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub(super) rows: &'a [u32],
    /// A value for each row, or nothing if all are 1.
    pub(super) values: &'a [f32],
}

impl<'a> Terms<'a> {
    /// The full rows from `bounds[2 · index]`, and the sparse ones from the next bound.
    #[inline(always)]
    pub(super) fn pair(
        rows: &'a [u32],
        values: &'a [f32],
        bounds: &[usize],
        index: usize,
    ) -> (Self, Self) {
        let terms = |part: usize| {
            let range = bounds[part]..bounds[part + 1];
            Self { rows: &rows[range.clone()], values: values.get(range).unwrap_or(&[]) }
        };
        (terms(2 * index), terms(2 * index + 1))
    }

    /// Calls `visit` with each row and its value. The loop is written twice so that the common
    /// case multiplies by a constant 1.
    #[inline(always)]
    pub(super) fn each(self, mut visit: impl FnMut(usize, f32)) {
        if self.values.is_empty() {
            for &row in self.rows {
                visit(row as usize, 1.0);
            }
        } else {
            for (&row, &value) in self.rows.iter().zip(self.values) {
                visit(row as usize, value);
            }
        }
    }
}

/// The padded length of a full row.
pub(super) fn stride_for(width: usize) -> usize {
    let sizes = [1, 4, 8, 16, 24, 32, 48, 64];
    sizes.into_iter().find(|&size| size >= width).unwrap_or(width.next_multiple_of(32))
}

/// Calls a function with the block size `N` that divides a stride from [`stride_for`].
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
