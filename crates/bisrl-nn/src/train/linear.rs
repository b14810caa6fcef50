//! An affine layer, and its training by Adam.

use bisrl_maxent::vectorised;
use serde::{Deserialize, Serialize};

use super::matrix::{FixedMatrix, multiply, multiply_rounded, multiply_transposed};
use crate::add_scaled;

/// From `K` numbers to `N`: `K` rows of weights, then the bias.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "FixedMatrix<N>")]
pub struct Linear<const K: usize, const N: usize>(pub(super) FixedMatrix<N>);

impl<const K: usize, const N: usize> TryFrom<FixedMatrix<N>> for Linear<K, N> {
    type Error = &'static str;

    fn try_from(matrix: FixedMatrix<N>) -> Result<Self, Self::Error> {
        (matrix.len() == K + 1).then_some(Self(matrix)).ok_or("a layer is misshapen")
    }
}

impl<const K: usize, const N: usize> Linear<K, N> {
    /// A layer with random weights.
    pub fn new(random: &mut fastrand::Rng) -> Self {
        let mut matrix = FixedMatrix::random(K + 1, (2.0 / K as f32).sqrt(), random);
        matrix[K].fill(0.0);
        Self(matrix)
    }

    /// The output for each row.
    pub fn forward(&self, input: &[[f32; K]]) -> FixedMatrix<N> {
        let mut output = FixedMatrix::zeros(input.len());
        output.fill(self.0[K]);
        multiply(input, &self.0, &mut output);
        output
    }

    /// [`forward`](Self::forward) for a layer that is trained and [rounded](Self::round). It rounds
    /// `input` a little.
    pub fn apply(&self, input: &mut [[f32; K]]) -> FixedMatrix<N> {
        let mut output = FixedMatrix::zeros(input.len());
        output.fill(self.0[K]);
        multiply_rounded(input, &self.0, &mut output);
        output
    }

    /// Adds the gradient of the input to `sums`, given that of the output.
    pub fn backward(&self, gradient: &[[f32; N]], sums: &mut [[f32; K]]) {
        multiply(gradient, &self.transposed(), sums);
    }

    pub(super) fn transposed(&self) -> FixedMatrix<K> {
        let mut transposed = FixedMatrix::zeros(N);
        for (band, rows) in self.0.as_chunks::<16>().0.iter().enumerate() {
            for (column, out) in transposed.iter_mut().enumerate() {
                for row in 0..16 {
                    out[band * 16 + row] = rows[row][column];
                }
            }
        }
        transposed
    }

    /// Takes a step down the gradient, given that of the output for some input.
    pub fn update(&mut self, input: &[[f32; K]], gradient: &[[f32; N]], adam: &mut Adam) {
        let mut sums = FixedMatrix::zeros(K + 1);
        multiply_transposed(input, gradient, &mut sums);
        gradient.iter().for_each(|row| add_scaled(&mut sums[K], row, 1.0));
        adam.step(self.0.as_flattened_mut(), sums.as_flattened());
    }

    /// Rounds the weights to what will be stored.
    pub fn round(&mut self) {
        self.0.round();
    }
}

/// The state of Adam for all layers, which must be updated in the same order in every batch.
#[derive(Default)]
pub struct Adam {
    rate: f32,
    /// The running means of each layer's gradients and of their squares.
    moments: Vec<[Vec<f32>; 2]>,
    next: usize,
}

impl Adam {
    const MOMENTUM: f32 = 0.85;
    const MEMORY: f32 = 0.97;
    const DECAY: f32 = 0.02;

    /// Starts a batch with this learning rate.
    pub fn start_batch(&mut self, rate: f32) {
        (self.rate, self.next) = (rate, 0);
    }

    /// m ← β₁m + (1 − β₁)g;  v ← β₂v + (1 − β₂)g²;  w ← w − rate · (m / √v + decay · w)
    fn step(&mut self, weights: &mut [f32], gradients: &[f32]) {
        if self.next == self.moments.len() {
            self.moments.push([vec![0.0; weights.len()], vec![0.0; weights.len()]]);
        }
        let ([means, squares], rate) = (&mut self.moments[self.next], self.rate);
        self.next += 1;
        vectorised(
            #[inline(always)]
            || {
                for (((w, &g), m), v) in weights.iter_mut().zip(gradients).zip(means).zip(squares) {
                    // The small constants keep the means clear of subnormal numbers, which are slow.
                    *m = Self::MOMENTUM * *m + (1.0 - Self::MOMENTUM) * g + 1e-20;
                    *v = Self::MEMORY * *v + (1.0 - Self::MEMORY) * g * g + 1e-10;
                    *w -= rate * (*m / v.sqrt() + Self::DECAY * *w);
                }
            },
        );
    }
}
