//! `x Wᵀ + b`, where nearly all of a network's time goes.

use std::cell::RefCell;

use crate::lanes::Simd;
use crate::product::add_product;
use crate::quantized::{QuantizedMatrix, QuantizedRows, Scheme};
use crate::{Matrix, with_simd};

/// The arithmetic of a layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// 32-bit floats.
    Float32,
    /// Weights and inputs of 8 bits.
    Int8,
    /// Weights and inputs of about 7 bits, whose sums fit in 16. On a processor with AVX2 and no
    /// AVX-512, it is three times as fast.
    Int7,
}

#[derive(Debug, Clone, PartialEq)]
enum Weights {
    /// A row for each input, and the bias.
    Floats(Matrix, Vec<f32>),
    Quantized(QuantizedMatrix),
}

/// An affine layer.
#[derive(Debug, Clone, PartialEq)]
pub struct Linear {
    weights: Weights,
    outputs: usize,
}

impl Linear {
    /// A layer is fastest if its outputs are a multiple of this in number.
    pub const OUTPUT_UNIT: usize = crate::quantized::PANEL;

    /// `weights` has a row for each output, as in PyTorch.
    pub fn new(weights: &Matrix, bias: Vec<f32>, precision: Precision) -> Self {
        Self::with_schemes(weights, bias, precision, [Scheme::Full, Scheme::Short])
    }

    /// A layer with no bias, for inputs that lie from −1 to 1.
    pub(crate) fn of_unit_inputs(weights: &Matrix, precision: Precision) -> Self {
        let bias = vec![0.0; weights.height()];
        Self::with_schemes(weights, bias, precision, [Scheme::FullUnit, Scheme::ShortUnit])
    }

    fn with_schemes(
        weights: &Matrix,
        bias: Vec<f32>,
        precision: Precision,
        [full, short]: [Scheme; 2],
    ) -> Self {
        let outputs = bias.len();
        assert_eq!(weights.height(), outputs);
        let weights = match precision {
            Precision::Float32 => Weights::Floats(weights.transposed(), bias),
            Precision::Int8 => Weights::Quantized(QuantizedMatrix::new(weights, &bias, full)),
            Precision::Int7 => Weights::Quantized(QuantizedMatrix::new(weights, &bias, short)),
        };
        Self { weights, outputs }
    }

    /// The output for each row of `x`. No row depends on another.
    pub fn apply(&self, x: &Matrix) -> Matrix {
        thread_local! {
            static ROUNDED: RefCell<QuantizedRows> = RefCell::default();
        }
        let mut y = Matrix::unset(x.height(), self.padded_outputs());
        ROUNDED.with_borrow_mut(|rounded| {
            with_simd!(simd => self.write(simd, (x.values(), x.height()), rounded, y.values_mut()));
        });
        if y.width() == self.outputs { y } else { y.columns(0..self.outputs) }
    }

    /// The width of the rows that [`write`](Self::write) fills.
    pub(crate) fn padded_outputs(&self) -> usize {
        match &self.weights {
            Weights::Floats(..) => self.outputs,
            Weights::Quantized(weights) => weights.padded_outputs(),
        }
    }

    /// Writes the output for the first `rows` rows of `x` to `y`. `rounded` is room to work in.
    #[inline(always)]
    pub(crate) fn write<S: Simd>(
        &self,
        simd: S,
        (x, rows): (&[f32], usize),
        rounded: &mut QuantizedRows,
        y: &mut [f32],
    ) {
        match &self.weights {
            Weights::Floats(weights, bias) => floats(weights, bias, x, &mut y[..rows * bias.len()]),
            Weights::Quantized(weights) => weights.apply(simd, (x, rows), rounded, y),
        }
    }
}

fn floats(weights: &Matrix, bias: &[f32], x: &[f32], y: &mut [f32]) {
    y.chunks_exact_mut(bias.len()).for_each(|row| row.copy_from_slice(bias));
    let inputs = weights.height();
    add_product::<false>(|row, k| x[row * inputs + k], weights.values(), bias.len(), y);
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
            for precision in [Precision::Int8, Precision::Int7] {
                let found = apply(precision);
                assert_eq!((found.height(), found.rows().next()), (rows, expected.rows().next()));
                for (found, expected) in found.values().iter().zip(expected.values()) {
                    assert!((found - expected).abs() < 0.12, "{precision:?}: {found}, {expected}");
                }
            }
        }
    }
}
