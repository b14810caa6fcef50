//! A bidirectional LSTM layer over sentences that lie one after another in the rows of a matrix.

use std::ops::Range;

use bisrl_maxent::vectorised;
use serde::{Deserialize, Serialize};

use super::half::HalfMatrix;
use super::linear::{Adam, Linear};
use super::matrix::FixedMatrix;
use crate::activation::tanh;
use crate::lstm::exact_step;
use crate::{LstmWeights, Precision};

const HIDDEN: usize = 64;
/// Input, forget and output gates, then the candidate.
const GATES: usize = 4 * HIDDEN;
/// The width of a layer's output.
pub const OUTPUT: usize = 2 * HIDDEN;

/// From `K` numbers to [`OUTPUT`].
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct BiLstm<const K: usize>([Lstm<K>; 2]);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Lstm<const K: usize> {
    input: Linear<K, GATES>,
    recurrent: Recurrent,
}

/// The weights from one hidden state to the next gates. The bias is unused.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "Linear<HIDDEN, GATES>", into = "Linear<HIDDEN, GATES>")]
struct Recurrent {
    weights: Linear<HIDDEN, GATES>,
    half: HalfMatrix<HIDDEN, GATES>,
}

impl From<Linear<HIDDEN, GATES>> for Recurrent {
    fn from(weights: Linear<HIDDEN, GATES>) -> Self {
        Self { half: HalfMatrix::new(&weights.0), weights }
    }
}

impl From<Recurrent> for Linear<HIDDEN, GATES> {
    fn from(recurrent: Recurrent) -> Self {
        recurrent.weights
    }
}

/// What a pass in one direction leaves for learning.
pub struct Trace {
    gates: FixedMatrix<GATES>,
    /// The hidden state and the cell before each word.
    hidden: FixedMatrix<HIDDEN>,
    cells: FixedMatrix<HIDDEN>,
}

impl<const K: usize> BiLstm<K> {
    /// A layer with random weights.
    pub fn new(random: &mut fastrand::Rng) -> Self {
        Self([(); 2].map(|()| {
            let mut input = Linear::new(random);
            input.0[K][HIDDEN..2 * HIDDEN].fill(1.0);
            Lstm { input, recurrent: Linear::new(random).into() }
        }))
    }

    /// The layer as it labels, with nothing kept for learning.
    pub fn finished(&self, precision: Precision) -> crate::BiLstm {
        let direction = |lstm: &Lstm<K>| LstmWeights {
            input: lstm.input.transposed().as_matrix().clone(),
            recurrent: lstm.recurrent.weights.transposed().as_matrix().clone(),
            bias: lstm.input.0[K].to_vec(),
        };
        crate::BiLstm::new(&self.0.each_ref().map(direction), precision)
    }

    /// Adds the layer's output to `output`.
    pub fn forward(
        &self,
        input: &[[f32; K]],
        sentences: &[Range<usize>],
        output: &mut [[f32; OUTPUT]],
    ) -> [Trace; 2] {
        [0, 1].map(|direction| {
            let lstm = &self.0[direction];
            let (hidden, cells) =
                (FixedMatrix::zeros(input.len()), FixedMatrix::zeros(input.len()));
            let mut trace = Trace { gates: lstm.input.forward(input), hidden, cells };
            for sentence in sentences {
                let (mut hidden, mut cell) = ([0.0; HIDDEN], [0.0; HIDDEN]);
                for row in walk(sentence, direction) {
                    (trace.hidden[row], trace.cells[row]) = (hidden, cell);
                    lstm.recurrent.half.multiply(&hidden, &mut trace.gates[row]);
                    let output = &mut output[row].as_chunks_mut::<HIDDEN>().0[direction];
                    exact_step(&mut trace.gates[row], &mut cell, &mut hidden, output);
                }
            }
            trace
        })
    }

    /// Learns from the gradient of the output, and returns that of the input.
    pub fn learn(
        &mut self,
        input: &[[f32; K]],
        sentences: &[Range<usize>],
        traces: [Trace; 2],
        gradient: &[[f32; OUTPUT]],
        adam: &mut Adam,
    ) -> FixedMatrix<K> {
        let mut sums = FixedMatrix::zeros(input.len());
        for (direction, (lstm, mut trace)) in self.0.iter_mut().zip(traces).enumerate() {
            let transposed = HalfMatrix::new(&lstm.recurrent.weights.transposed());
            for sentence in sentences {
                let mut cell = [0.0; HIDDEN];
                let mut later: Option<usize> = None;
                for row in walk(sentence, 1 - direction) {
                    let mut hidden = gradient[row].as_chunks().0[direction];
                    later.inspect(|&later| transposed.multiply(&trace.gates[later], &mut hidden));
                    step_back(&mut trace.gates[row], &trace.cells[row], &hidden, &mut cell);
                    later = Some(row);
                }
            }
            lstm.input.backward(&trace.gates, &mut sums);
            lstm.input.update(input, &trace.gates, adam);
            lstm.recurrent.weights.update(&trace.hidden, &trace.gates, adam);
            lstm.recurrent.half = HalfMatrix::new(&lstm.recurrent.weights.0);
        }
        sums
    }

    /// Rounds the weights to what will be stored.
    pub fn round(&mut self) {
        for lstm in &mut self.0 {
            lstm.input.round();
            lstm.recurrent.weights.round();
        }
    }
}

/// Replaces the gates with the gradient of their inputs, given those of `h` and of the next cell.
fn step_back(
    gates: &mut [f32; GATES],
    before: &[f32; HIDDEN],
    hidden: &[f32; HIDDEN],
    cell: &mut [f32; HIDDEN],
) {
    vectorised(
        #[inline(always)]
        || {
            let (mut x, before, dh, mut dc) = (*gates, *before, *hidden, *cell);
            for k in 0..HIDDEN {
                let (i, f, o, g) = (x[k], x[HIDDEN + k], x[2 * HIDDEN + k], x[3 * HIDDEN + k]);
                let squashed = tanh(f * before[k] + i * g);
                let d = dc[k] + dh[k] * o * (1.0 - squashed * squashed);
                x[k] = d * g * i * (1.0 - i);
                x[HIDDEN + k] = d * before[k] * f * (1.0 - f);
                x[2 * HIDDEN + k] = dh[k] * squashed * o * (1.0 - o);
                x[3 * HIDDEN + k] = d * i * (1.0 - g * g);
                dc[k] = d * f;
            }
            (*gates, *cell) = (x, dc);
        },
    );
}

/// The rows of a sequence, forwards for direction 0 and backwards for 1.
#[inline(always)]
fn walk(rows: &Range<usize>, direction: usize) -> impl Iterator<Item = usize> + use<> {
    let Range { start, end } = *rows;
    (start..end).map(move |row| if direction == 0 { row } else { start + end - 1 - row })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let random = &mut fastrand::Rng::with_seed(2);
        let (layer, sentences) = (BiLstm::<64>::new(random), [0..3, 3..5]);
        let (input, weights) =
            (FixedMatrix::random(5, 1.0, random), FixedMatrix::random(5, 1.0, random));
        let loss = |row: usize, shift: f32| {
            let (mut input, mut output) = (input.clone(), FixedMatrix::zeros(5));
            input[row][7] += shift;
            layer.forward(&input, &sentences, &mut output);
            output
                .as_flattened()
                .iter()
                .zip(weights.as_flattened())
                .map(|(a, b)| a * b)
                .sum::<f32>()
        };
        let traces = layer.forward(&input, &sentences, &mut FixedMatrix::zeros(5));
        let found = layer.clone().learn(&input, &sentences, traces, &weights, &mut Adam::default());
        for row in 0..5 {
            assert!((found[row][7] - (loss(row, 0.01) - loss(row, -0.01)) / 0.02).abs() < 2e-3);
        }
    }
}
