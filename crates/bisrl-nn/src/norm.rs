//! Layer normalisation.

use fearless_simd::prelude::*;

use crate::lanes::{Vector, fold, total, update};
use crate::{Matrix, with_simd};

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
        let (mut moments, share) = (Matrix::unset(x.height(), 2), 1.0 / x.width() as f32);
        let moments = moments.values_mut().as_chunks_mut().0;
        // In three passes, no row waits for its own sums.
        with_simd!(simd => {
            for (row, [mean, _]) in x.rows().zip(&mut *moments) {
                *mean = share * total(simd, row);
            }
            for (row, &mut [mean, ref mut scale]) in x.rows().zip(&mut *moments) {
                let add_square = |sums, value: Vector<_>| sums + (value - mean) * (value - mean);
                let squares = fold(simd, (row, mean), Vector::splat(simd, 0.0), add_square);
                *scale = 1.0 / (share * squares.reduce_sum() + self.epsilon).sqrt();
            }
            for (row, &[mean, scale]) in x.rows_mut().zip(&*moments) {
                update(simd, row, [&self.weight, &self.bias], |value, [weight, bias]| {
                    (value - mean) * scale * weight + bias
                });
            }
        });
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
