//! `x Wᵀ + b`, where nearly all of a network's time goes.

use std::iter::repeat_n;

use crate::Matrix;
use crate::product::add_product;
use crate::quantized::{QuantizedMatrix, QuantizedRows, Scheme};

/// The arithmetic of a layer. Fewer bits are faster on a processor without AVX-512.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// 32-bit floats.
    Float32,
    /// Weights and inputs of 8 bits.
    Int8,
    /// Weights of 7 bits, and inputs of 8 that are centred row by row.
    Mixed,
    /// Weights of 7 bits, and inputs of 7 that are centred row by row.
    Int7,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Weights {
    /// A row for each input.
    Floats(Matrix),
    Quantized(QuantizedMatrix),
}

impl Weights {
    /// `weights` has a row for each output.
    pub(crate) fn new(weights: &Matrix, precision: Precision) -> Self {
        let scheme = match precision {
            Precision::Float32 => return Self::Floats(weights.transposed()),
            Precision::Int8 => Scheme::INT8,
            Precision::Mixed => Scheme::MIXED,
            Precision::Int7 => Scheme::INT7,
        };
        Self::Quantized(QuantizedMatrix::new(weights, scheme))
    }
}

/// An affine layer.
#[derive(Debug, Clone, PartialEq)]
pub struct Linear {
    weights: Weights,
    bias: Vec<f32>,
}

impl Linear {
    /// `weights` has a row for each output, as in PyTorch.
    pub fn new(weights: &Matrix, bias: Vec<f32>, precision: Precision) -> Self {
        assert_eq!(weights.height(), bias.len());
        Self { weights: Weights::new(weights, precision), bias }
    }

    /// The output for each row of `x`. No row depends on another.
    pub fn apply(&self, x: &Matrix) -> Matrix {
        let mut y = Matrix::concat(self.bias.len(), repeat_n(&self.bias[..], x.height()));
        match &self.weights {
            Weights::Floats(weights) => {
                add_product::<false>(
                    |row, k| x[row][k],
                    weights.values(),
                    y.width(),
                    y.values_mut(),
                );
            }
            Weights::Quantized(weights) => {
                weights.add_product(&QuantizedRows::new(x, weights.scheme()), y.values_mut());
            }
        }
        y
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_come_near_floats_at_any_size() {
        let random = &mut fastrand::Rng::with_seed(7);
        for (rows, inputs, outputs) in [(7, 64, 128), (5, 5, 2), (1, 50, 83), (0, 16, 16)] {
            let weights = Matrix::random(outputs, inputs, 0.2, random);
            let bias = Matrix::random(1, outputs, 1.0, random).values().to_vec();
            let mut x = Matrix::random(rows, inputs, 3.0, random);
            x.rows_mut().take(1).for_each(|row| row.fill(0.0));
            x.rows_mut().skip(4).flatten().for_each(|value| *value = value.abs());
            let apply = |precision| Linear::new(&weights, bias.clone(), precision).apply(&x);
            let expected = apply(Precision::Float32);
            for precision in [Precision::Int8, Precision::Mixed, Precision::Int7] {
                let found = apply(precision);
                assert_eq!((found.height(), found.rows().next()), (rows, expected.rows().next()));
                for (found, expected) in found.values().iter().zip(expected.values()) {
                    assert!((found - expected).abs() < 0.12, "{precision:?}: {found}, {expected}");
                }
            }
        }
    }
}
