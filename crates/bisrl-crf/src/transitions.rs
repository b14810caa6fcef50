//! Transition scores, laid out for vector instructions.

use bisrl_maxent::exp;

pub(crate) const MAX_LABELS: usize = 4096;
/// In sums, no transition is more than this below the best, which keeps them within `f32`.
const FLOOR: f32 = -30.0;
/// Rows longer than this are handled in blocks of this length.
const LONGEST_BLOCK: usize = 32;

/// Matrices with a row for each label, padded to `stride`.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Transitions {
    pub(crate) labels: usize,
    pub(crate) stride: usize,
    /// The scores, by earlier label.
    pub(crate) scores: Vec<f32>,
    /// `e^(score − greatest)`, by earlier label. The padding is 0.
    pub(crate) forward: Vec<f32>,
    /// The same by later label.
    pub(crate) backward: Vec<f32>,
    pub(crate) greatest: f32,
}

impl Transitions {
    /// `scores[from * labels + to]` is the score of `to` after `from`.
    pub(crate) fn new(labels: usize, scores: &[f32]) -> Self {
        let stride = [4, 8, 16, 24].into_iter().find(|&size| size >= labels);
        let stride = stride.unwrap_or(labels.next_multiple_of(LONGEST_BLOCK));
        let greatest = scores.iter().copied().fold(f32::MIN, f32::max);
        let [padded, forward, backward] = std::array::from_fn(|_| vec![0.0; labels * stride]);
        let mut this = Self { labels, stride, scores: padded, forward, backward, greatest };
        for (from, row) in scores.chunks_exact(labels).enumerate() {
            for (to, &score) in row.iter().enumerate() {
                let factor = exp((score - greatest).max(FLOOR));
                this.scores[from * stride + to] = score;
                this.forward[from * stride + to] = factor;
                this.backward[to * stride + from] = factor;
            }
        }
        this
    }

    /// The scores without padding.
    pub(crate) fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.scores.chunks_exact(self.stride.max(1)).map(|row| &row[..self.labels])
    }

    /// The stride, as a constant where the block size `N` settles it.
    #[inline(always)]
    pub(crate) fn stride<const N: usize>(&self) -> usize {
        if N < LONGEST_BLOCK { N } else { self.stride / N * N }
    }
}

/// Calls a method, vectorised, with the block size `N` that suits a stride.
macro_rules! with_block {
    ($stride:expr, $receiver:ident.$method:ident($($argument:expr),*)) => {
        bisrl_maxent::vectorised(
            #[inline(always)]
            || match $stride {
                4 => $receiver.$method::<4>($($argument),*),
                8 => $receiver.$method::<8>($($argument),*),
                16 => $receiver.$method::<16>($($argument),*),
                24 => $receiver.$method::<24>($($argument),*),
                _ => $receiver.$method::<32>($($argument),*),
            },
        )
    };
}
pub(crate) use with_block;

/// A vector times a matrix: `out[j]` is `fold(·, vector[i], matrix[i][j])` over all `i`.
#[inline(always)]
pub(crate) fn product<const N: usize>(
    vector: impl Iterator<Item = f32> + Clone,
    matrix: &[f32],
    out: &mut [f32],
    identity: f32,
    fold: impl Fn(f32, f32, f32) -> f32,
) {
    let (blocks, per_row) = (matrix.as_chunks::<N>().0, out.len() / N);
    for (block, out) in out.as_chunks_mut::<N>().0.iter_mut().enumerate() {
        let mut lanes = [identity; N];
        for (value, row) in vector.clone().zip(blocks.chunks_exact(per_row)) {
            let row = &row[block];
            for lane in 0..N {
                lanes[lane] = fold(lanes[lane], value, row[lane]);
            }
        }
        *out = lanes;
    }
}

/// Folds a row, whose length is a multiple of four, in four lanes.
#[inline(always)]
pub(crate) fn reduce(row: &[f32], join: impl Fn(f32, f32) -> f32) -> f32 {
    let blocks = row.as_chunks::<4>().0.iter().copied();
    let lanes = blocks
        .reduce(|a, b| std::array::from_fn(|lane| join(a[lane], b[lane])))
        .unwrap_or_default();
    join(join(lanes[0], lanes[2]), join(lanes[1], lanes[3]))
}

/// Unlike `f32::max`, this is one instruction.
#[inline(always)]
pub(crate) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn multiply_add(sum: f32, a: f32, b: f32) -> f32 {
    sum + a * b
}
