//! A trained bidirectional LSTM layer.

use std::ops::Range;

use bisrl_maxent::vectorised;

use crate::activation::{sigmoid, sigmoid_fraction, tanh, tanh_fraction};
use crate::linear::Weights;
use crate::product::add_product;
use crate::quantized::QuantizedRows;
use crate::{Linear, Matrix, Precision, add_scaled};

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
    recurrent: [Weights; 2],
    hidden: usize,
}

/// The rows of a sequence, forwards for direction 0 and backwards for 1.
#[inline(always)]
pub(crate) fn walk(rows: &Range<usize>, direction: usize) -> impl Iterator<Item = usize> + use<> {
    let Range { start, end } = *rows;
    (start..end).map(move |row| if direction == 0 { row } else { start + end - 1 - row })
}

impl BiLstm {
    /// A layer from its forward and its backward direction.
    pub fn new(directions: &[LstmWeights; 2], precision: Precision) -> Self {
        let [ahead, back] = directions;
        let weights =
            Matrix::concat(ahead.input.width(), [ahead.input.values(), back.input.values()]);
        Self {
            input: Linear::new(&weights, [&ahead.bias[..], &back.bias].concat(), precision),
            recurrent: [ahead, back].map(|lstm| Weights::new(&lstm.recurrent, precision)),
            hidden: ahead.recurrent.width(),
        }
    }

    /// The gates that the input alone gives, to pass to [`add_states`](Self::add_states).
    pub fn input_gates(&self, x: &Matrix) -> Matrix {
        self.input.apply(x)
    }

    /// Runs over one sequence, and adds each step's two hidden states to its row of `output`.
    pub fn add_states(&self, mut gates: Matrix, output: &mut [f32]) {
        let (size, steps) = (self.hidden, gates.height());
        let mut states = Matrix::zeros(4, size);
        let (hiddens, cells) = states.values_mut().split_at_mut(2 * size);
        let mut rounded = QuantizedRows::default();
        // One direction at a time, so that its weights stay in the nearest cache.
        for direction in 0..2 {
            for (step, row) in walk(&(0..steps), direction).enumerate() {
                let gates = &mut gates[row][4 * size * direction..][..4 * size];
                let hidden = &mut hiddens[direction * size..][..size];
                let cell = &mut cells[direction * size..][..size];
                let output = &mut output[(2 * row + direction) * size..][..size];
                match &self.recurrent[direction] {
                    Weights::Floats(weights) => {
                        add_product::<false>(|_, k| hidden[k], weights.values(), 4 * size, gates);
                        exact_step(gates, cell, hidden, output);
                    }
                    Weights::Quantized(weights) => {
                        if step > 0 {
                            rounded.set_unit_row(hidden, weights.scheme());
                            weights.add_product(&rounded, gates);
                        }
                        quick_step(gates, cell, hidden, output);
                    }
                }
            }
        }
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

/// The same step with approximate activations, for whole-number weights.
fn quick_step(gates: &[f32], cell: &mut [f32], hidden: &mut [f32], output: &mut [f32]) {
    vectorised(
        #[inline(always)]
        || {
            let size = cell.len();
            let gate = |number: usize| &gates[number * size..][..size];
            let (input, forget, out, candidate) = (gate(0), gate(1), gate(2), gate(3));
            let (hidden, output) = (&mut hidden[..size], &mut output[..size]);
            // Division is slow, so fractions are multiplied out first.
            for k in 0..size {
                let (i, f) = (sigmoid_fraction(input[k]), sigmoid_fraction(forget[k]));
                let g = tanh_fraction(candidate[k]);
                let new = (i.0 * g.0, i.1 * g.1);
                cell[k] = (f.0 * cell[k] * new.1 + new.0 * f.1) / (f.1 * new.1);
            }
            for k in 0..size {
                let (o, t) = (sigmoid_fraction(out[k]), tanh_fraction(cell[k]));
                hidden[k] = o.0 * t.0 / (o.1 * t.1);
                output[k] += hidden[k];
            }
        },
    );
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
            trained.add_states(trained.input_gates(input.as_matrix()), found.values_mut());
            for (found, expected) in found.values().iter().zip(expected.as_flattened()) {
                assert!((found - expected).abs() < tolerance, "{precision:?}: {found}, {expected}");
            }
        }
    }
}
