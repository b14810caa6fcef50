//! A trained bidirectional LSTM layer.

use std::cmp::Reverse;
use std::ops::Range;

use bisrl_maxent::vectorised;

use crate::activation::{gated, gated_tanh, sigmoid, tanh};
use crate::lanes::{LANES, Simd, load};
use crate::quantized::QuantizedRows;
use crate::{Linear, Matrix, Precision, add_scaled, with_simd};

/// How many sequences take their steps together.
const SIDE_BY_SIDE: usize = 4;

/// One direction of an LSTM. Rows are the input, forget and output gates, then the candidate.
#[derive(Debug, Clone)]
pub struct LstmWeights {
    /// The weights of the layer's input.
    pub input: Matrix,
    /// The weights of the hidden state.
    pub recurrent: Matrix,
    /// The bias of each gate.
    pub bias: Vec<f32>,
}

/// An LSTM in each direction.
#[derive(Debug, Clone, PartialEq)]
pub struct BiLstm {
    /// From the input to the gates of both directions.
    input: Linear,
    recurrent: [Linear; 2],
    hidden: usize,
    /// Whether the activations are exact, as floats deserve. The quick ones need whole vectors.
    exact: bool,
}

impl BiLstm {
    /// A layer from its forward and its backward direction.
    pub fn new(directions: &[LstmWeights; 2], precision: Precision) -> Self {
        let [ahead, back] = directions;
        let weights =
            Matrix::concat(ahead.input.width(), [ahead.input.values(), back.input.values()]);
        Self {
            input: Linear::new(&weights, [&ahead.bias[..], &back.bias].concat(), precision),
            recurrent: [ahead, back].map(|lstm| Linear::of_unit_inputs(&lstm.recurrent, precision)),
            hidden: ahead.recurrent.width(),
            exact: precision == Precision::Float32
                || !ahead.recurrent.width().is_multiple_of(LANES),
        }
    }

    /// The gates that the input alone gives, to pass to [`add_states`](Self::add_states).
    pub fn input_gates(&self, x: &Matrix) -> Matrix {
        self.input.apply(x)
    }

    /// Runs over sequences of these lengths, whose rows follow one another, and adds each step's
    /// two hidden states to its row of `output`. No sequence depends on another, but several at
    /// once are faster: one's step is worked out while another waits for its last.
    pub fn add_states(&self, gates: &[&[f32]], lengths: &[usize], output: &mut [f32]) {
        let mut end = 0;
        let mut sequences = Vec::from_iter(lengths.iter().map(|length| {
            end += length;
            end - length..end
        }));
        sequences.sort_by_key(|rows| Reverse(rows.len()));
        let mut rounded = QuantizedRows::default();
        // One direction at a time, so that its weights stay in the nearest cache.
        for direction in 0..2 {
            for some in sequences.chunks(SIDE_BY_SIDE) {
                self.run(gates, some, direction, &mut rounded, output);
            }
        }
    }

    /// `sequences` has the longest first, so those that have not ended are always the first ones.
    fn run(
        &self,
        gates: &[&[f32]],
        mut sequences: &[Range<usize>],
        direction: usize,
        rounded: &mut QuantizedRows,
        output: &mut [f32],
    ) {
        let (size, recurrent) = (self.hidden, &self.recurrent[direction]);
        let width = recurrent.padded_outputs();
        let mut states = Matrix::zeros(sequences.len(), 2 * size + width);
        let (hiddens, rest) = states.values_mut().split_at_mut(sequences.len() * size);
        let (cells, recalled) = rest.split_at_mut(sequences.len() * size);
        with_simd!(simd => for step in 0..sequences[0].len() {
            while let [rest @ .., last] = sequences
                && last.len() == step
            {
                sequences = rest;
            }
            if step > 0 {
                recurrent.write(simd, (hiddens, sequences.len()), rounded, recalled);
            }
            for (at, rows) in sequences.iter().enumerate() {
                let row = if direction == 0 { rows.start + step } else { rows.end - 1 - step };
                let given = &gates[row][4 * size * direction..];
                let output = &mut output[(2 * row + direction) * size..][..size];
                let (cell, hidden) = (&mut cells[at * size..][..size], &mut hiddens[at * size..][..size]);
                let recalled = &mut recalled[at * width..][..4 * size];
                if self.exact {
                    add_scaled(recalled, given, 1.0);
                    exact_step(recalled, cell, hidden, output);
                } else {
                    quick_step(simd, [given, recalled], cell, hidden, output);
                }
            }
        });
    }
}

/// c ← f · c + i · g;  h ← o · tanh c. The gates are squashed in place, and `h` is added to `output`.
pub(crate) fn exact_step(
    gates: &mut [f32],
    cell: &mut [f32],
    hidden: &mut [f32],
    output: &mut [f32],
) {
    vectorised(
        #[inline(always)]
        || {
            let size = cell.len();
            let (squashed, candidate) = gates.split_at_mut(3 * size);
            for gate in squashed.iter_mut() {
                *gate = sigmoid(*gate);
            }
            let (i, f, o) =
                (&squashed[..size], &squashed[size..][..size], &squashed[2 * size..][..size]);
            let (g, hidden) = (&mut candidate[..size], &mut hidden[..size]);
            for k in 0..size {
                g[k] = tanh(g[k]);
                cell[k] = f[k] * cell[k] + i[k] * g[k];
                hidden[k] = o[k] * tanh(cell[k]);
            }
            add_scaled(output, hidden, 1.0);
        },
    );
}

/// The same step with approximate activations, from the gates' two parts, for whole vectors. Two
/// short loops are faster than one long one, since the processor overlaps their turns.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "one index runs over many rows")]
fn quick_step<S: Simd>(
    simd: S,
    parts: [&[f32]; 2],
    cell: &mut [f32],
    hidden: &mut [f32],
    output: &mut [f32],
) {
    let cell = cell.as_chunks_mut().0;
    let count = cell.len();
    let (hidden, output) =
        (&mut hidden.as_chunks_mut().0[..count], &mut output.as_chunks_mut().0[..count]);
    let part = |part: usize, gate: usize| &parts[part].as_chunks().0[gate * count..][..count];
    let both = |gate: usize| (part(0, gate), part(1, gate));
    let (i, f, o, g) = (both(0), both(1), both(2), both(3));
    let sum = |(a, b): (&[_], &[_]), at: usize| load(simd, &a[at]) + load(simd, &b[at]);
    for at in 0..count {
        cell[at] = *(gated(sum(f, at), load(simd, &cell[at])) + gated_tanh(sum(i, at), sum(g, at)));
    }
    for at in 0..count {
        let state = gated_tanh(sum(o, at), load(simd, &cell[at]));
        (hidden[at], output[at]) = (*state, *(load(simd, &output[at]) + state));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::train::{self, FixedMatrix};

    #[test]
    fn every_precision_comes_near_the_layer_that_was_trained() {
        let random = &mut fastrand::Rng::with_seed(8);
        let (layer, input) =
            (train::BiLstm::<64>::new(random), FixedMatrix::random(9, 1.0, random));
        let mut expected = FixedMatrix::zeros(9);
        layer.forward(&input, std::slice::from_ref(&(0..9)), &mut expected);
        for (precision, tolerance) in
            [(Precision::Float32, 0.003), (Precision::Int8, 0.01), (Precision::Int7, 0.03)]
        {
            let (trained, mut found) = (layer.finished(precision), Matrix::zeros(9, train::OUTPUT));
            let gates = trained.input_gates(input.as_matrix());
            trained.add_states(&Vec::from_iter(gates.rows()), &[9], found.values_mut());
            for (found, expected) in found.values().iter().zip(expected.as_flattened()) {
                assert!((found - expected).abs() < tolerance, "{precision:?}: {found}, {expected}");
            }
        }
    }

    #[test]
    fn a_sequence_has_the_same_states_alone_as_among_others() {
        let (random, lengths) = (&mut fastrand::Rng::with_seed(9), [3, 7, 0, 1, 7, 12, 2]);
        let (layer, input) =
            (train::BiLstm::<64>::new(random), Matrix::random(32, 64, 1.0, random));
        for precision in [Precision::Float32, Precision::Int8, Precision::Int7] {
            let layer = layer.finished(precision);
            let gates = layer.input_gates(&input);
            let gates = Vec::from_iter(gates.rows());
            let [mut together, mut alone] = [(); 2].map(|()| Matrix::zeros(32, train::OUTPUT));
            layer.add_states(&gates, &lengths, together.values_mut());
            let mut start = 0;
            for length in lengths {
                let output = &mut alone.values_mut()[start * train::OUTPUT..];
                layer.add_states(&gates[start..], &[length], output);
                start += length;
            }
            assert_eq!(together, alone);
        }
    }
}
