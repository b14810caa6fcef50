//! A trained LSTM layer in 8 bits, which reads one sentence and keeps nothing for learning.

use bisrl_maxent::vectorised;

use super::lstm::{BiLstm, GATES, HIDDEN, OUTPUT, walk};
use super::matrix::add_scaled;
use super::quantised::{Quantised, Rows, bytes};

/// The weights of the input and of the hidden state, for each direction.
#[derive(Clone, PartialEq)]
pub(crate) struct Reader<const K: usize>([(Quantised<K, GATES>, Quantised<HIDDEN, GATES>); 2]);

impl<const K: usize> Reader<K> {
    pub(crate) fn new(layer: &BiLstm<K>) -> Self {
        Self(layer.weights().map(|(input, hidden)| (Quantised::new(input), Quantised::new(hidden))))
    }

    /// Adds the layer's output to `output`.
    pub(crate) fn forward(&self, input: &Rows<K>, output: &mut [[f32; OUTPUT]]) {
        for (direction, (of_input, of_hidden)) in self.0.iter().enumerate() {
            let mut gates = of_input.forward(input);
            let (mut cell, mut hidden) = ([0.0; HIDDEN], bytes(&[0.0; HIDDEN], 1.0));
            for row in walk(&(0..gates.len()), direction) {
                of_hidden.add_product(&hidden, &mut gates[row]);
                hidden =
                    step(&gates[row], &mut cell, &mut output[row].as_chunks_mut().0[direction]);
            }
        }
    }
}

/// The numerator and denominator of Padé's approximant, which is within 0.002 of `tanh x`.
#[inline(always)]
fn tanh(x: f32) -> (f32, f32) {
    const LIMIT: f32 = 3.64;
    let x = x.clamp(-LIMIT, LIMIT);
    let square = x * x;
    (x * (945.0 + square * (105.0 + square)), 945.0 + square * (420.0 + 15.0 * square))
}

#[inline(always)]
fn sigmoid(x: f32) -> (f32, f32) {
    let (above, below) = tanh(0.5 * x);
    (0.5 * (above + below), below)
}

/// c ← f · c + i · g;  h ← o · tanh c. `h` is added to `output`, and returned.
fn step(
    gates: &[f32; GATES],
    cell: &mut [f32; HIDDEN],
    output: &mut [f32; HIDDEN],
) -> [u8; HIDDEN] {
    vectorised(
        #[inline(always)]
        || {
            // Division is slow, so fractions are multiplied out first.
            let (x, mut c, mut h) = (gates, *cell, [0.0; HIDDEN]);
            for k in 0..HIDDEN {
                let (i, f, g) = (sigmoid(x[k]), sigmoid(x[HIDDEN + k]), tanh(x[3 * HIDDEN + k]));
                let new = (i.0 * g.0, i.1 * g.1);
                c[k] = (f.0 * c[k] * new.1 + new.0 * f.1) / (f.1 * new.1);
            }
            for k in 0..HIDDEN {
                let (o, t) = (sigmoid(x[2 * HIDDEN + k]), tanh(c[k]));
                h[k] = o.0 * t.0 / (o.1 * t.1);
            }
            *cell = c;
            add_scaled(output, &h, 1.0);
            bytes(&h, 1.0)
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::Matrix;

    #[test]
    fn tanh_is_near_the_true_one_and_within_its_range() {
        for x in (-2000..2000).map(|step| step as f32 / 100.0) {
            let found = tanh(x).0 / tanh(x).1;
            assert!((found - x.tanh()).abs() < 0.002 && found.abs() <= 1.0, "{x}");
        }
    }

    #[test]
    fn the_output_is_near_that_of_the_full_layer() {
        let random = &mut fastrand::Rng::with_seed(8);
        let (layer, input) = (BiLstm::<64>::new(random), Matrix::random(9, 1.0, random));
        let (mut found, mut expected) = (Matrix::zeros(9), Matrix::zeros(9));
        Reader::new(&layer).forward(&Rows::new(&input), &mut found);
        layer.forward(&input, std::slice::from_ref(&(0..9)), &mut expected);
        for (found, expected) in found.as_flattened().iter().zip(expected.as_flattened()) {
            assert!((found - expected).abs() < 0.01, "{found} is not {expected}");
        }
    }
}
