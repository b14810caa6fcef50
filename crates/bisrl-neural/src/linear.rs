//! `x Wᵀ + b`, where nearly all the time goes.

use rten_gemm::{
    BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams,
};
use rten_simd::SimdOp;
use rten_vecmath::MinMax;

use crate::matrix::{FLOATS, Matrix, SHAPES};

thread_local! {
    static BYTES: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

/// The arithmetic of the large matrix products.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// 8-bit integers: much faster, and as accurate on the whole, though single scores move.
    #[default]
    Int8,
    /// 32-bit floats, which give PyTorch's scores.
    Float32,
}

enum Weights {
    Floats(PackedBMatrix<f32>),
    /// Whole numbers, and the step between them for each output.
    Bytes(PackedBMatrix<i8>, Vec<f32>),
}

pub(crate) struct Linear {
    weights: Weights,
    bias: Vec<f32>,
}

impl Linear {
    /// `weights` has a row for each output.
    pub(crate) fn new(weights: &Matrix, bias: Vec<f32>, precision: Precision) -> Self {
        let weights = match precision {
            Precision::Float32 => {
                Weights::Floats(FLOATS.with(|gemm| gemm.prepack_b(weights.view().transposed())))
            }
            Precision::Int8 => BYTES.with(|gemm| quantise(gemm, weights)),
        };
        Self { weights, bias }
    }

    pub(crate) fn apply(&self, x: &Matrix) -> Matrix {
        match &self.weights {
            Weights::Floats(weights) => self.apply_floats(x, weights),
            Weights::Bytes(weights, steps) => self.apply_bytes(x, weights, steps),
        }
    }

    fn apply_floats(&self, x: &Matrix, weights: &PackedBMatrix<f32>) -> Matrix {
        let mut y = Matrix::zeros(x.height(), self.bias.len());
        let options = GemmOptions { bias: Some(BiasVector::Row(&self.bias)), ..Default::default() };
        let (a, b) = (GemmInputA::Unpacked(x.view()), GemmInputB::Packed(weights));
        FLOATS.with(|gemm| gemm.gemm(&mut y.values, a, b, options)).expect(SHAPES);
        y
    }

    /// Each row of `x` is rounded on its own scale, so that no row depends on another.
    fn apply_bytes(&self, x: &Matrix, weights: &PackedBMatrix<i8>, steps: &[f32]) -> Matrix {
        let mut bytes = Vec::with_capacity(x.values.len());
        let (row_steps, zeros): (Vec<f32>, Vec<u8>) =
            x.rows().map(|row| push_bytes(&mut bytes, row)).unzip();
        let a = rten_tensor::Matrix::from_data([x.height(), x.width], &bytes[..]);
        let (a, b) = (GemmInputA::Unpacked(a), GemmInputB::Packed(weights));
        let options =
            GemmOptions { a_quant: Some(QuantParams { zero_point: &zeros }), ..Default::default() };
        let mut sums = vec![0; x.height() * steps.len()];
        BYTES.with(|gemm| gemm.gemm(&mut sums, a, b, options)).expect(SHAPES);

        let mut values = Vec::with_capacity(sums.len());
        for (sums, row_step) in sums.chunks_exact(steps.len()).zip(row_steps) {
            let outputs = sums.iter().zip(steps).zip(&self.bias);
            values.extend(outputs.map(|((&sum, step), bias)| sum as f32 * row_step * step + bias));
        }
        Matrix { width: steps.len(), values }
    }
}

/// The low byte of the whole number nearest to `x`, in a form that vectorises: floats near
/// 1.5 · 2²³ are whole, and their last bits are the number's.
#[inline]
fn nearest_byte(x: f32) -> u8 {
    (x + 12_582_912.0).to_bits() as u8
}

/// Appends `row` as bytes, and returns the step between them and the byte for zero.
fn push_bytes(bytes: &mut Vec<u8>, row: &[f32]) -> (f32, u8) {
    let (low, high) = MinMax::new(row).dispatch();
    // One step is spare, for the rounding of zero.
    let step = ((high.max(0.0) - low.min(0.0)) / 254.0).max(1e-20);
    let (scale, zero) = (1.0 / step, (-low.min(0.0) / step).ceil());
    bytes.extend(row.iter().map(|x| nearest_byte(x * scale + zero)));
    (step, zero as u8)
}

fn quantise(gemm: &GemmExecutor<u8, i8, i32>, weights: &Matrix) -> Weights {
    // Without VNNI, x86 adds pairs of products in 16 bits, which leaves the weights seven.
    let top = if gemm.may_saturate() { 63.0 } else { 127.0 };
    let mut bytes = Vec::with_capacity(weights.values.len());
    let mut steps = Vec::with_capacity(weights.height());
    for row in weights.rows() {
        let (low, high) = MinMax::new(row).dispatch();
        let step = (high.max(-low) / top).max(1e-20);
        bytes.extend(row.iter().map(|x| nearest_byte(x / step).cast_signed()));
        steps.push(step);
    }
    let view = rten_tensor::Matrix::from_data([weights.height(), weights.width], &bytes[..]);
    Weights::Bytes(gemm.prepack_b(view.transposed()), steps)
}
