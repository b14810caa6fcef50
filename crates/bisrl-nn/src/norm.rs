//! Layer normalisation.

use bisrl_maxent::vectorised;

use crate::Matrix;
use crate::matrix::sum;

/// Gives each row a mean of 0 and a variance of 1, then scales and shifts each column.
#[derive(Debug, Clone, PartialEq)]
pub struct LayerNorm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    /// What PyTorch adds to the variance, unless told otherwise.
    pub const EPSILON: f32 = 1e-5;

    /// A layer that adds `epsilon` to each variance.
    pub fn new(weight: Vec<f32>, bias: Vec<f32>, epsilon: f32) -> Self {
        Self { weight, bias, epsilon }
    }

    /// Normalises each row.
    pub fn apply(&self, mut x: Matrix) -> Matrix {
        vectorised(
            #[inline(always)]
            || {
                for row in x.rows_mut() {
                    let mean = sum(row, row, |value, _| value) / row.len() as f32;
                    let variance = sum(row, row, |a, b| (a - mean) * (b - mean)) / row.len() as f32;
                    let scale = 1.0 / (variance + self.epsilon).sqrt();
                    for ((value, weight), bias) in row.iter_mut().zip(&self.weight).zip(&self.bias)
                    {
                        *value = (*value - mean) * scale * weight + bias;
                    }
                }
            },
        );
        x
    }

    /// `norm(x + change)`
    pub fn residual(&self, mut x: Matrix, change: &Matrix) -> Matrix {
        x.add(change);
        self.apply(x)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_standardised_and_then_scaled() {
        let norm = LayerNorm::new(vec![2.0; 10], vec![1.0; 10], 0.0);
        let found = norm.apply(Matrix::from_values(10, [2.0, 8.0].repeat(5)));
        assert_eq!(found.values(), [-1.0, 3.0].repeat(5));
    }
}
