//! Exact products of matrices of bytes, by the best instructions that the processor has.

#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::cast;
use wide::{i8x16, i16x8, i16x16, i32x4};

/// The outputs in a panel.
pub(super) const PANEL: usize = 16;
/// How many inputs lie side by side, since one instruction sums that many products.
const GROUP: usize = 4;
/// The number of inputs is a multiple of this.
pub(super) const DEPTH_UNIT: usize = 4 * GROUP;

/// How much of the 16 bits of a partial sum two products may take.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Width {
    /// Weights and inputs from −127 to 127.
    Full,
    /// Weights from −63 to 63.
    Half,
    /// Inputs from −63 to 63 as well.
    Quarter,
}

/// The weights of four inputs, output after output.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(align(64))]
struct Group([[i8; GROUP]; PANEL]);

/// The weights of [`PANEL`] outputs. Inputs come raised by 128, for which the offsets make up.
#[derive(Debug, Clone, PartialEq)]
#[repr(C, align(64))]
pub(super) struct PackedPanel {
    /// Each output's scale, and the sum of its weights times that.
    scales: [f32; PANEL],
    totals: [f32; PANEL],
    /// −128 times the sum of each output's weights.
    offsets: [i32; PANEL],
    groups: Vec<Group>,
    /// The same for each 16-bit partial sum, modulo 2¹⁶.
    partial_offsets: Vec<Partials>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(align(64))]
struct Partials([[i16; 2]; PANEL]);

impl PackedPanel {
    /// `weights` has [`PANEL`] rows, each a multiple of [`DEPTH_UNIT`] long.
    pub(super) fn new(weights: &[i8], scales: [f32; PANEL], width: Width) -> Self {
        let depth = weights.len() / PANEL;
        let mut groups = vec![Group([[0; GROUP]; PANEL]); depth / GROUP];
        let (mut offsets, mut totals) = ([0; PANEL], [0.0; PANEL]);
        for (j, row) in weights.chunks_exact(depth).enumerate() {
            groups.iter_mut().zip(row.as_chunks().0).for_each(|(group, four)| group.0[j] = *four);
            let sum: i32 = row.iter().map(|&weight| i32::from(weight)).sum();
            (offsets[j], totals[j]) = (-128 * sum, scales[j] * sum as f32);
        }
        let partials = |run: &[Group]| {
            let mut sums = Partials([[0; 2]; PANEL]);
            for group in run {
                let pairs = group.0.as_flattened().as_chunks::<2>().0;
                for (sum, [a, b]) in sums.0.as_flattened_mut().iter_mut().zip(pairs) {
                    *sum = sum.wrapping_sub((i16::from(*a) + i16::from(*b)).wrapping_mul(128));
                }
            }
            sums
        };
        let partial_offsets = match width {
            Width::Full => Vec::new(),
            Width::Half => groups.chunks(2).map(partials).collect(),
            Width::Quarter => groups.chunks(4).map(partials).collect(),
        };
        Self { scales, totals, offsets, groups, partial_offsets }
    }
}

/// What to multiply. An input is its row's `centre + scale · (byte − 128)`.
#[derive(Clone, Copy)]
pub(super) struct Product<'a> {
    pub(super) bytes: &'a [u8],
    /// Each row's scale and centre.
    pub(super) scales: &'a [[f32; 2]],
    pub(super) panels: &'a [PackedPanel],
    pub(super) width: Width,
}

type Row<'a> = &'a [[u8; GROUP]];

impl<'a> Product<'a> {
    #[inline(always)]
    fn row(self, at: usize) -> Row<'a> {
        let depth = self.panels[0].groups.len();
        &self.bytes.as_chunks().0[at * depth..][..depth]
    }

    /// Adds the products to `output`, whose rows have a place for each output of each panel.
    #[inline]
    #[allow(unsafe_code)]
    pub(super) fn add_to(self, output: &mut [[f32; PANEL]]) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512bw") {
            // SAFETY: the processor has the features that the function is compiled for.
            return unsafe { x86::vnni(self, output) };
        } else if is_x86_feature_detected!("avx2") {
            // SAFETY: as above.
            return unsafe { x86::avx2(self, output) };
        }
        self.portable(output);
    }

    /// For every other processor, Arm among them: `wide` has NEON and SSE2 under one name.
    fn portable(self, output: &mut [[f32; PANEL]]) {
        for (number, panel) in self.panels.iter().enumerate() {
            for (at, [scale, centre]) in self.scales.iter().enumerate() {
                // Each output has two lanes, for the first two inputs of a group and the last two.
                let mut halves = [[i32x4::splat(0); 2]; PANEL / 4];
                for (group, x) in panel.groups.iter().zip(self.row(at)) {
                    let x: i16x8 = cast([x.map(i16::from); 2]);
                    for (sums, four) in halves.iter_mut().zip(cast::<_, [i8x16; 4]>(group.0)) {
                        let weights: [i16x8; 2] = cast(i16x16::from_i8x16(four));
                        *sums = [sums[0] + weights[0].dot(x), sums[1] + weights[1].dot(x)];
                    }
                }
                let halves: [[i32; 2]; PANEL] = cast(halves);
                for (j, total) in output[at * self.panels.len() + number].iter_mut().enumerate() {
                    let sum = panel.offsets[j] + halves[j][0] + halves[j][1];
                    *total += sum as f32 * panel.scales[j] * scale + centre * panel.totals[j];
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[allow(unsafe_code)]
    fn every_kernel_gives_the_exact_products() {
        const DEPTH: usize = 48;
        let mut random = fastrand::Rng::with_seed(3);
        let widths = [(Width::Full, 127, 127), (Width::Half, 63, 127), (Width::Quarter, 63, 63)];
        for ((width, weight, input), height) in widths.into_iter().cycle().zip(1..=12) {
            // The first two rows of each are the extremes.
            let mut rows = |count: usize, limit: i8| -> Vec<i8> {
                let value =
                    |at: usize| [limit, -limit, random.i8(-limit..=limit)][(at / DEPTH).min(2)];
                (0..count * DEPTH).map(value).collect()
            };
            let (input, weights) = (rows(height, input), rows(5 * PANEL, weight));
            let bytes: Vec<_> = input.iter().map(|x| x.cast_unsigned() ^ 128).collect();
            let panels =
                weights.chunks(PANEL * DEPTH).map(|w| PackedPanel::new(w, [0.3; PANEL], width));
            let product = Product {
                bytes: &bytes,
                scales: &vec![[0.7, 0.1]; height],
                panels: &Vec::from_iter(panels),
                width,
            };
            let cell = |row: &[i8], weights: &[i8]| {
                let sum: i32 =
                    weights.iter().zip(row).map(|(&w, &x)| i32::from(w) * i32::from(x)).sum();
                let total: i32 = weights.iter().map(|&w| i32::from(w)).sum();
                1.0 + (sum as f32 * 0.3 * 0.7 + 0.1 * (0.3 * total as f32))
            };
            let expected = input
                .chunks(DEPTH)
                .flat_map(|row| weights.chunks(DEPTH).map(|weights| cell(row, weights)));
            let expected: Vec<_> = expected.collect();
            let check = |kernel: &dyn Fn(&mut [[f32; PANEL]])| {
                let mut found = vec![[1.0; PANEL]; 5 * height];
                kernel(&mut found);
                assert_eq!(found.as_flattened(), expected, "{width:?}, {height} rows");
            };
            check(&|output| product.add_to(output));
            check(&|output| product.portable(output));
            #[cfg(target_arch = "x86_64")]
            if is_x86_feature_detected!("avx2") {
                // SAFETY: the processor has the feature that the function is compiled for.
                check(&|output| unsafe { x86::avx2(product, output) });
            }
        }
    }
}
