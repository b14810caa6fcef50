//! The layers that the heads and the small encoder are made of.

use bisrl_nn::{BiLstm, LayerNorm, LstmWeights, Matrix};

use crate::Error;
use crate::weights::Tensors;

/// Longer distances between words share one embedding.
const MAX_DISTANCE: usize = 24;
pub(crate) const DISTANCES: usize = 2 * MAX_DISTANCE + 1;

/// The embedding row for the distance from one word to another.
#[inline(always)]
pub(crate) fn distance(from: usize, to: usize) -> usize {
    (to + MAX_DISTANCE).saturating_sub(from).min(2 * MAX_DISTANCE)
}

/// `norm(x + BiLSTM(x))`
pub(crate) struct ResidualBiLstm {
    lstm: BiLstm,
    norm: LayerNorm,
}

impl ResidualBiLstm {
    pub(crate) fn load(tensors: &Tensors<'_>, name: &str, width: usize) -> Result<Self, Error> {
        let size = width / 2;
        // PyTorch has the candidate before the output gate.
        let reordered = |values: &[f32], inputs: usize| {
            let gate = |number: usize| &values[number * size * inputs..][..size * inputs];
            Matrix::concat(inputs, [0, 1, 3, 2].map(gate))
        };
        let direction = |way: &str| -> Result<LstmWeights, Error> {
            let weights = |kind, inputs| {
                let matrix =
                    tensors.matrix(&format!("{name}.{way}.weight_{kind}_l0"), 4 * size, inputs)?;
                Ok::<_, Error>(reordered(matrix.values(), inputs))
            };
            let bias = |kind| tensors.vector(&format!("{name}.{way}.bias_{kind}_l0"), 4 * size);
            let bias: Vec<_> = bias("ih")?.iter().zip(bias("hh")?).map(|(a, b)| a + b).collect();
            let bias = reordered(&bias, 1).values().to_vec();
            Ok(LstmWeights { input: weights("ih", width)?, recurrent: weights("hh", size)?, bias })
        };
        Ok(Self {
            lstm: BiLstm::new(&[direction("ahead")?, direction("back")?], tensors.precision),
            norm: tensors.norm(&format!("{name}.norm"), width, LayerNorm::EPSILON)?,
        })
    }

    /// The rows of `x` are sequences of these lengths.
    pub(crate) fn apply(&self, x: Matrix, lengths: &[usize]) -> Matrix {
        self.finish(&Vec::from_iter(self.input_gates(&x).rows()), x, lengths)
    }

    /// The part of the work in which no row depends on another.
    pub(crate) fn input_gates(&self, x: &Matrix) -> Matrix {
        self.lstm.input_gates(x)
    }

    pub(crate) fn finish(&self, gates: &[&[f32]], mut x: Matrix, lengths: &[usize]) -> Matrix {
        self.lstm.add_states(gates, lengths, x.values_mut());
        self.norm.apply(x)
    }
}
