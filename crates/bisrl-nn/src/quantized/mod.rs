//! Matrices of small whole numbers, with a scale for each row.
//!
//! Without AVX-512, a processor multiplies bytes fastest if it may keep their sums in 16 bits. The
//! [`Scheme::Short`] scales see to it that they fit: by the Cauchy–Schwarz inequality, a dot
//! product is at most the product of the two vectors' lengths, so each vector gets a length of at
//! most √(2¹⁵). For typical rows that costs no more precision than rounding to 7 bits does.

mod kernels;
mod rounding;

pub(crate) use self::kernels::PANEL;
use self::kernels::{DEPTH_UNIT, PackedWeights, Product};
pub(crate) use self::rounding::Scheme;
use self::rounding::round;
use crate::lanes::Simd;
use crate::{Matrix, with_simd};

/// Rows of input. A value is its row's `scale · (byte − 128)`.
#[derive(Default)]
pub(crate) struct QuantizedRows {
    bytes: Vec<u8>,
    scales: Vec<f32>,
}

impl QuantizedRows {
    /// Becomes the first rows of `values`.
    #[inline(always)]
    fn set<S: Simd>(
        &mut self,
        simd: S,
        values: &[f32],
        [height, width]: [usize; 2],
        scheme: Scheme,
    ) {
        let (depth, range) = (width.next_multiple_of(DEPTH_UNIT), scheme.input_range());
        if self.bytes.len() < height * depth {
            self.bytes.resize(height * depth, 0);
        }
        self.scales.resize(height, 0.0);
        let (bytes, scales) = (&mut self.bytes[..], &mut self.scales[..]);
        // In two passes, no row waits for its own scale.
        for (at, limit) in scales.iter_mut().enumerate() {
            *limit = scheme.input_limit(simd, &values[at * width..][..width]);
        }
        for (at, scale) in scales.iter_mut().enumerate() {
            let (row, factor) = (&values[at * width..][..width], range / *scale);
            round(simd, row, &mut bytes[at * depth..][..depth], |value| value * factor, 128);
            *scale /= range;
        }
    }
}

/// Weights, with a scale and a bias for each output.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct QuantizedMatrix {
    scheme: Scheme,
    inputs: usize,
    packed: PackedWeights,
}

impl QuantizedMatrix {
    /// `weights` has a row for each output.
    pub(crate) fn new(weights: &Matrix, bias: &[f32], scheme: Scheme) -> Self {
        let inputs = weights.width();
        let depth = inputs.next_multiple_of(DEPTH_UNIT);
        let mut packed = PackedWeights::new(bias.len(), depth, scheme.block());
        let mut numbers = vec![0; PANEL * depth];
        for (rows, bias) in weights.values().chunks(PANEL * inputs).zip(bias.chunks(PANEL)) {
            let mut scales = [0.0; PANEL];
            with_simd!(simd => {
                let rows = rows.chunks_exact(inputs).zip(numbers.chunks_exact_mut(depth));
                for ((row, numbers), own) in rows.zip(&mut scales) {
                    let scale = scheme.weight_scale(simd, row);
                    round(simd, row, numbers, |weight| weight / scale, 0);
                    *own = scale;
                }
                packed.push(bytemuck::cast_slice(&numbers), scales, bias);
            });
        }
        Self { scheme, inputs, packed }
    }

    /// The outputs that [`apply`](Self::apply) writes for each row: the last ones may be zeros.
    pub(crate) fn padded_outputs(&self) -> usize {
        self.packed.outputs()
    }

    /// Writes the products with the first rows of `x`, plus the bias. `rounded` is room to work in.
    #[inline(always)]
    pub(crate) fn apply<S: Simd>(
        &self,
        simd: S,
        (x, rows): (&[f32], usize),
        rounded: &mut QuantizedRows,
        output: &mut [f32],
    ) {
        rounded.set(simd, x, [rows, self.inputs], self.scheme);
        let product =
            Product { bytes: &rounded.bytes, scales: &rounded.scales, weights: &self.packed };
        product.write(output.as_chunks_mut().0);
    }
}
