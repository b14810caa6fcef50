//! Matrices of small whole numbers, with a scale for each row.

mod kernels;

use bisrl_maxent::vectorised;

use self::kernels::{DEPTH_UNIT, PANEL, PackedPanel, Product, Width};
use crate::Matrix;

/// How weights and inputs are rounded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Scheme {
    width: Width,
    /// The greatest magnitude of a weight, and of an input.
    ranges: [f32; 2],
    /// Whether the middle of each input row's range is taken off first.
    centred: bool,
}

impl Scheme {
    pub(crate) const INT8: Self =
        Self { width: Width::Full, ranges: [127.0, 127.0], centred: false };
    pub(crate) const MIXED: Self =
        Self { width: Width::Half, ranges: [63.0, 127.0], centred: true };
    pub(crate) const INT7: Self =
        Self { width: Width::Quarter, ranges: [63.0, 63.0], centred: true };
}

/// Keeps scales away from zero.
const TINY: f32 = 1e-20;

/// The nearest whole number to one from `-range` to `range`. Anything else, such as NaN, also
/// gives a number in that range, which the kernels rely on.
#[inline(always)]
fn round(number: f32, range: f32) -> i8 {
    let number = if number < range { number } else { range };
    let number = if number > -range { number } else { -range };
    // Adding 1.5 · 2^23 rounds to a whole number and leaves it in the low bits.
    (number + 12_582_912.0).to_bits() as i8
}

/// The least and the greatest of some values.
#[inline(always)]
fn bounds(values: &[f32]) -> (f32, f32) {
    // These keys are in the order of the floats, and a minimum of whole numbers vectorises.
    let key = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let (mut low, mut high) = (i32::MAX, i32::MIN);
    for value in values {
        let own = key(value.to_bits().cast_signed());
        (low, high) = (low.min(own), high.max(own));
    }
    (f32::from_bits(key(low).cast_unsigned()), f32::from_bits(key(high).cast_unsigned()))
}

/// Rows of input. A value is its row's `centre + scale · (byte − 128)`.
#[derive(Default)]
pub(crate) struct QuantizedRows {
    bytes: Vec<u8>,
    /// Each row's scale and centre.
    scales: Vec<[f32; 2]>,
}

impl QuantizedRows {
    pub(crate) fn new(x: &Matrix, scheme: Scheme) -> Self {
        let (depth, range) = (x.width().next_multiple_of(DEPTH_UNIT), scheme.ranges[1]);
        let mut bytes = vec![128; x.height() * depth];
        let mut scales = Vec::with_capacity(x.height());
        vectorised(
            #[inline(always)]
            || {
                for (row, bytes) in x.rows().zip(bytes.chunks_exact_mut(depth)) {
                    let (low, high) = bounds(row);
                    let centre = if scheme.centred { 0.5 * (low + high) } else { 0.0 };
                    let limit = (high - centre).max(centre - low).max(TINY);
                    fill(bytes, row, centre, range / limit, range);
                    scales.push([limit / range, centre]);
                }
            },
        );
        Self { bytes, scales }
    }

    /// Becomes one row, whose values are known to lie from −1 to 1.
    #[inline]
    pub(crate) fn set_unit_row(&mut self, row: &[f32], scheme: Scheme) {
        let range = scheme.ranges[1];
        self.bytes.resize(row.len().next_multiple_of(DEPTH_UNIT), 128);
        self.scales.resize(1, [1.0 / range, 0.0]);
        vectorised(
            #[inline(always)]
            || fill(&mut self.bytes, row, 0.0, range, range),
        );
    }
}

#[inline(always)]
fn fill(bytes: &mut [u8], row: &[f32], centre: f32, factor: f32, range: f32) {
    for (byte, value) in bytes.iter_mut().zip(row) {
        *byte = round((value - centre) * factor, range).cast_unsigned() ^ 128;
    }
}

/// Weights, with a scale for each output.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct QuantizedMatrix {
    scheme: Scheme,
    outputs: usize,
    panels: Vec<PackedPanel>,
}

impl QuantizedMatrix {
    /// `weights` has a row for each output.
    pub(crate) fn new(weights: &Matrix, scheme: Scheme) -> Self {
        let (inputs, range) = (weights.width(), scheme.ranges[0]);
        let depth = inputs.next_multiple_of(DEPTH_UNIT);
        let pack = |rows: &[f32]| {
            let (mut numbers, mut scales) = (vec![0; PANEL * depth], [0.0; PANEL]);
            let rows = rows.chunks_exact(inputs).zip(numbers.chunks_exact_mut(depth));
            vectorised(
                #[inline(always)]
                || {
                    for ((row, numbers), own) in rows.zip(&mut scales) {
                        let (low, high) = bounds(row);
                        let scale = (high.max(-low) / range).max(TINY);
                        for (number, weight) in numbers.iter_mut().zip(row) {
                            *number = round(weight / scale, range);
                        }
                        *own = scale;
                    }
                },
            );
            PackedPanel::new(&numbers, scales, scheme.width)
        };
        let panels = weights.values().chunks(PANEL * inputs).map(pack).collect();
        Self { scheme, outputs: weights.height(), panels }
    }

    pub(crate) fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// Adds the products with each row of `input` to a row of `totals`.
    #[inline]
    pub(crate) fn add_product(&self, input: &QuantizedRows, totals: &mut [f32]) {
        let product = Product {
            bytes: &input.bytes,
            scales: &input.scales,
            panels: &self.panels,
            width: self.scheme.width,
        };
        if self.outputs.is_multiple_of(PANEL) {
            return product.add_to(totals.as_chunks_mut().0);
        }
        let mut padded = vec![[0.0; PANEL]; input.scales.len() * self.panels.len()];
        product.add_to(&mut padded);
        vectorised(
            #[inline(always)]
            || {
                for (totals, terms) in totals
                    .chunks_exact_mut(self.outputs)
                    .zip(padded.chunks_exact(self.panels.len()))
                {
                    crate::add_scaled(totals, terms.as_flattened(), 1.0);
                }
            },
        );
    }
}
