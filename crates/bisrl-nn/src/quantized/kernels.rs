//! Exact products of matrices of bytes, by the best instructions that the processor has.

#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::cast;
use wide::{i8x16, i16x8, i16x16, i32x4};

/// The outputs in a panel.
pub(crate) const PANEL: usize = 16;
/// How many inputs lie side by side, since one instruction sums that many products.
const GROUP: usize = 4;
/// The number of inputs is a multiple of this.
pub(super) const DEPTH_UNIT: usize = 4 * GROUP;

/// The weights of four inputs, output after output.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(align(64))]
struct Group([[i8; GROUP]; PANEL]);

/// What turns the sums of [`PANEL`] outputs into floats.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(C, align(64))]
struct Panel {
    scales: [f32; PANEL],
    bias: [f32; PANEL],
    /// Inputs come raised by 128, so each sum starts at −128 times the sum of its weights.
    offsets: [i32; PANEL],
}

/// The same offsets for the two 16-bit sums of each output over one block, modulo 2¹⁶.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(align(64))]
struct BlockOffsets([[i16; 2]; PANEL]);

/// A matrix of weights in the order in which the kernels read it: panel after panel.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct PackedWeights {
    /// The groups of each panel.
    depth: usize,
    /// The groups in a block, if the sums over a block are known to fit in 16 bits.
    block: Option<usize>,
    panels: Vec<Panel>,
    groups: Vec<Group>,
    block_offsets: Vec<BlockOffsets>,
}

impl PackedWeights {
    /// Makes room for the panels. `inputs` and `block` are multiples of [`DEPTH_UNIT`].
    pub(super) fn new(outputs: usize, inputs: usize, block: Option<usize>) -> Self {
        let (panels, depth) = (outputs.div_ceil(PANEL), inputs / GROUP);
        Self {
            depth,
            block: block.map(|block| block / GROUP),
            panels: Vec::with_capacity(panels),
            groups: Vec::with_capacity(panels * depth),
            block_offsets: Vec::new(),
        }
    }

    /// Adds a panel, from a row of weights for each of its outputs.
    #[inline(always)]
    pub(super) fn push(&mut self, weights: &[i8], scales: [f32; PANEL], bias: &[f32]) {
        let (depth, fours, first) = (self.depth, weights.as_chunks().0, self.groups.len());
        let group = |k: usize| Group(std::array::from_fn(|output| fours[output * depth + k]));
        self.groups.extend((0..depth).map(group));
        let mut offsets = [0; PANEL];
        for block in self.groups[first..].chunks(self.block.unwrap_or(depth)) {
            let mut sums = [[0_i32; 2]; PANEL];
            for group in block {
                let pairs = group.0.as_flattened().as_chunks::<2>().0;
                for (sum, &[a, b]) in sums.as_flattened_mut().iter_mut().zip(pairs) {
                    *sum -= 128 * (i32::from(a) + i32::from(b));
                }
            }
            offsets.iter_mut().zip(sums).for_each(|(offset, [a, b])| *offset += a + b);
            self.block_offsets.push(BlockOffsets(sums.map(|two| two.map(|sum| sum as i16))));
        }
        let bias = std::array::from_fn(|output| bias.get(output).copied().unwrap_or_default());
        self.panels.push(Panel { scales, bias, offsets });
    }

    pub(super) fn outputs(&self) -> usize {
        PANEL * self.panels.len()
    }

    /// The groups of `P` panels in a row.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn groups_of<const P: usize>(&self, first: usize) -> [&[Group]; P] {
        let mut groups = [&[][..]; P];
        for (panel, groups) in (first..).zip(&mut groups) {
            *groups = self.groups(panel);
        }
        groups
    }

    #[inline(always)]
    fn groups(&self, panel: usize) -> &[Group] {
        &self.groups[panel * self.depth..][..self.depth]
    }
}

/// What to multiply. An input is its row's `scale · (byte − 128)`.
#[derive(Clone, Copy)]
pub(super) struct Product<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) scales: &'a [f32],
    pub(super) weights: &'a PackedWeights,
}

type Row<'a> = &'a [[u8; GROUP]];

impl<'a> Product<'a> {
    #[inline(always)]
    fn row(self, at: usize) -> Row<'a> {
        &self.bytes.as_chunks().0[at * self.weights.depth..][..self.weights.depth]
    }

    /// Writes the products plus the bias. Each row of `output` has a place for each panel.
    #[inline]
    #[allow(unsafe_code)]
    pub(super) fn write(self, output: &mut [[f32; PANEL]]) {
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
        let panels = &self.weights.panels;
        for (number, panel) in panels.iter().enumerate() {
            for (at, scale) in self.scales.iter().enumerate() {
                // Each output has two lanes, for the first two inputs of a group and the last two.
                let mut halves = [[i32x4::splat(0); 2]; PANEL / 4];
                for (group, x) in self.weights.groups(number).iter().zip(self.row(at)) {
                    let x: i16x8 = cast([x.map(i16::from); 2]);
                    for (sums, four) in halves.iter_mut().zip(cast::<_, [i8x16; 4]>(group.0)) {
                        let weights: [i16x8; 2] = cast(i16x16::from_i8x16(four));
                        *sums = [sums[0] + weights[0].dot(x), sums[1] + weights[1].dot(x)];
                    }
                }
                let halves: [[i32; 2]; PANEL] = cast(halves);
                output[at * panels.len() + number] = std::array::from_fn(|j| {
                    let sum = panel.offsets[j] + halves[j][0] + halves[j][1];
                    panel.bias[j] + sum as f32 * panel.scales[j] * scale
                });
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
        let mut random = fastrand::Rng::with_seed(3);
        // Each has the greatest weights and inputs that its sums can hold.
        let kinds = [(None, 127, 127), (Some(16), 63, 65), (Some(64), 8, 127), (Some(128), 22, 23)];
        for ((block, weight, input), case) in kinds.into_iter().cycle().zip(0..140) {
            let (height, panels, depth) =
                (1 + case % 9, 1 + case % 7, [48, 144, 528][case % 5 % 3]);
            // The first two rows of each are the extremes.
            let mut rows = |count: usize, limit: i8| -> Vec<i8> {
                let value =
                    |at: usize| [limit, -limit, random.i8(-limit..=limit)][(at / depth).min(2)];
                (0..count * depth).map(value).collect()
            };
            let (input, weights) = (rows(height, input), rows(panels * PANEL, weight));
            let mut packed = PackedWeights::new(panels * PANEL, depth, block);
            for panel in weights.chunks(PANEL * depth) {
                packed.push(panel, [0.3; PANEL], &[1.0; PANEL]);
            }
            let bytes = &Vec::from_iter(input.iter().map(|x| x.cast_unsigned() ^ 128));
            let product = Product { bytes, scales: &vec![0.7; height], weights: &packed };
            let cell = |row: &[i8], weights: &[i8]| {
                let sum: i32 =
                    weights.iter().zip(row).map(|(&w, &x)| i32::from(w) * i32::from(x)).sum();
                1.0 + sum as f32 * 0.3 * 0.7
            };
            let expected = input
                .chunks(depth)
                .flat_map(|row| weights.chunks(depth).map(|weights| cell(row, weights)));
            let expected: Vec<_> = expected.collect();
            let check = |kernel: &dyn Fn(&mut [[f32; PANEL]])| {
                let mut found = vec![[f32::NAN; PANEL]; panels * height];
                kernel(&mut found);
                assert_eq!(found.as_flattened(), expected, "case {case}");
            };
            check(&|output| product.write(output));
            check(&|output| product.portable(output));
            #[cfg(target_arch = "x86_64")]
            if is_x86_feature_detected!("avx2") {
                // SAFETY: the processor has the feature that the function is compiled for.
                check(&|output| unsafe { x86::avx2(product, output) });
            }
        }
    }
}
