//! The hidden Markov model of one direction (Vogel, Ney and Tillmann 1996).
//!
//! Each word `t` of one side picks a position `s` of the other, or stays unlinked and keeps the
//! last position. A jump is either short, with a weight of its own, or goes anywhere. So a step
//! costs time linear in the sentence, where a full table of jumps would cost its square.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::matrix::{LANES, Matrix, dot};

/// The longest short jump.
const BAND: usize = 5;
const TAPS: usize = 2 * BAND + 1;

/// A number for each short jump from `-BAND` to `BAND`, then one for a jump to anywhere.
pub(crate) type JumpCounts = [f32; TAPS + 1];

/// The probabilities of the jumps.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "JumpCounts")]
pub(crate) struct Jumps(JumpCounts);

impl Default for Jumps {
    fn default() -> Self {
        Self([0.01, 0.01, 0.02, 0.03, 0.05, 0.04, 0.45, 0.1, 0.05, 0.03, 0.01, 0.2])
    }
}

impl TryFrom<JumpCounts> for Jumps {
    type Error = Error;

    fn try_from(weights: JumpCounts) -> Result<Self, Error> {
        let sound = weights.iter().all(|w| (0.0..=1.0).contains(w)) && weights[TAPS] >= 1e-3;
        if sound { Ok(Self(weights)) } else { Err(Error::Damaged("a jump is no probability")) }
    }
}

impl Jumps {
    /// Every position is as likely as any other, which is IBM model 1.
    pub(crate) const UNIFORM: Self = {
        let mut weights = [0.0; TAPS + 1];
        weights[TAPS] = 1.0;
        Self(weights)
    };

    /// The estimate from expected counts, drawn towards the default where they are few.
    pub(crate) fn estimate(counts: &[f64; TAPS + 1]) -> Self {
        let total: f64 = counts.iter().sum();
        let (prior, strength) = (Self::default().0, 20.0 + 0.05 * total);
        let share = |k: usize| (counts[k] + strength * f64::from(prior[k])) / (total + strength);
        Self(std::array::from_fn(|k| share(k) as f32))
    }

    /// The posterior of each link, given its likelihood ratio in `ratios[t][s]` and each word's
    /// weight for staying unlinked. Adds the expected jumps to `counts`.
    pub(crate) fn posteriors(
        &self,
        ratios: &Matrix,
        unlinked: &[f32],
        counts: Option<&mut JumpCounts>,
    ) -> Matrix {
        let mut result = Matrix::zeros(ratios.rows, ratios.columns);
        if ratios.rows > 0 && ratios.columns > 0 {
            let mut pass = Pass::new(self, ratios);
            pass.backward(unlinked, &mut result);
            pass.forward(unlinked, &mut result, counts);
        }
        result
    }
}

/// The state of forward-backward. `p(s | r) = (near[s - r] + far) · scale[r]`.
struct Pass<'a> {
    ratios: &'a Matrix,
    near: [f32; TAPS],
    far: f32,
    scale: Vec<f32>,
    /// One at each position, and zero in the padding.
    ones: Vec<f32>,
    /// What jumps, with `BAND` zeros on either side.
    before: Vec<f32>,
    /// Where it lands.
    after: Vec<f32>,
}

impl<'a> Pass<'a> {
    fn new(jumps: &Jumps, ratios: &'a Matrix) -> Self {
        let (positions, stride) = (ratios.columns, ratios.stride);
        let near: [f32; TAPS] = std::array::from_fn(|k| jumps.0[k]);
        let (mut scale, mut ones) = (vec![0.0; stride], vec![0.0; stride]);
        ones[..positions].fill(1.0);
        for (from, scale) in scale[..positions].iter_mut().enumerate() {
            let inside = BAND.saturating_sub(from)..TAPS.min(BAND + positions - from);
            *scale = 1.0 / (near[inside].iter().sum::<f32>() + jumps.0[TAPS]);
        }
        let (before, after) = (vec![0.0; stride + 2 * BAND], vec![0.0; stride]);
        Self { ratios, near, far: jumps.0[TAPS] / positions as f32, scale, ones, before, after }
    }

    /// after[s] = Σ_k taps[k] · before[s + k] + far · Σ before
    #[inline]
    fn jump(&mut self, taps: &[f32; TAPS]) {
        let anywhere = self.far * dot(&self.before[BAND..], &self.ones);
        for (chunk, after) in self.after.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let window = &self.before[chunk * LANES..][..LANES + TAPS - 1];
            let mut sums = [anywhere; LANES];
            for (k, tap) in taps.iter().enumerate() {
                for lane in 0..LANES {
                    sums[lane] += tap * window[k + lane];
                }
            }
            *after = sums;
        }
    }

    /// β[t-1][r] ∝ u[t] · β[t][r] + Σ_s p(s | r) · R[t][s] · β[t][s]
    fn backward(&mut self, unlinked: &[f32], betas: &mut Matrix) {
        let (mut beta, taps) = (self.ones.clone(), self.near);
        for t in (0..self.ratios.rows).rev() {
            betas.row_mut(t).copy_from_slice(&beta);
            multiply(&mut self.before[BAND..], self.ratios.row(t), &beta);
            self.jump(&taps);
            for ((beta, after), scale) in beta.iter_mut().zip(&self.after).zip(&self.scale) {
                *beta = unlinked[t] * *beta + after * scale;
            }
            self.normalize(&mut beta);
        }
    }

    /// α[t][s] ∝ u[t] · α[t-1][s] + R[t][s] · Σ_r p(s | r) · α[t-1][r], whose second term times
    /// β[t][s] is the posterior. Each row of `rows` holds β before and the posterior after.
    fn forward(
        &mut self,
        unlinked: &[f32],
        rows: &mut Matrix,
        mut counts: Option<&mut JumpCounts>,
    ) {
        let mut taps = self.near;
        taps.reverse();
        let mut alpha = self.ones.clone();
        self.normalize(&mut alpha);
        for (t, &unlinked) in unlinked.iter().enumerate() {
            multiply(&mut self.before[BAND..], &alpha, &self.scale);
            self.jump(&taps);
            let (ratios, beta) = (self.ratios.row(t), rows.row_mut(t));
            for ((alpha, linked), ratio) in alpha.iter_mut().zip(&mut self.after).zip(ratios) {
                *linked *= ratio;
                *alpha = unlinked * *alpha + *linked;
            }
            let share = 1.0 / dot(&alpha, beta);
            if let Some(counts) = counts.as_deref_mut() {
                self.count(ratios, beta, share, counts);
            }
            beta.iter_mut().zip(&self.after).for_each(|(beta, linked)| *beta *= linked * share);
            self.normalize(&mut alpha);
        }
    }

    fn count(&self, ratios: &[f32], beta: &[f32], share: f32, counts: &mut JumpCounts) {
        let mut landing = vec![0.0; ratios.len()];
        multiply(&mut landing, ratios, beta);
        for (k, near) in self.near.iter().enumerate() {
            counts[k] += share * near * dot(&self.before[TAPS - 1 - k..], &landing);
        }
        let leaving = dot(&self.before[BAND..], &self.ones);
        counts[TAPS] += share * self.far * leaving * dot(&landing, &self.ones);
    }

    #[inline]
    fn normalize(&self, values: &mut [f32]) {
        let share = 1.0 / dot(values, &self.ones);
        values.iter_mut().for_each(|value| *value *= share);
    }
}

#[inline]
fn multiply(product: &mut [f32], left: &[f32], right: &[f32]) {
    product.iter_mut().zip(left).zip(right).for_each(|((cell, left), right)| *cell = left * right);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn posteriors_and_jump_counts_equal_enumeration() {
        const POSITIONS: usize = 9;
        let (jumps, unlinked) = (Jumps::default(), [0.3, 1.0, 0.1]);
        let mut ratios = Matrix::zeros(3, POSITIONS);
        for cell in 0..3 * POSITIONS {
            ratios.row_mut(cell / POSITIONS)[cell % POSITIONS] = (cell * 7 % 11) as f32 + 0.1;
        }
        let weight = |from: usize, to: usize| {
            let near = if from.abs_diff(to) <= BAND { jumps.0[BAND + to - from] } else { 0.0 };
            near + jumps.0[TAPS] / POSITIONS as f32
        };
        let (mut expected, mut steps_right, mut total) = ([[0.0; POSITIONS + 1]; 3], 0.0, 0.0);
        for code in 0..1000 * POSITIONS {
            let path = [code / 100 % 10, code / 10 % 10, code % 10];
            let (mut from, mut mass, mut right) = (code / 1000, 1.0, 0.0);
            for (t, &to) in path.iter().enumerate() {
                if to == POSITIONS {
                    mass *= unlinked[t];
                    continue;
                }
                let all: f32 = (0..POSITIONS).map(|other| weight(from, other)).sum();
                mass *= ratios.row(t)[to] * weight(from, to) / all;
                right += f32::from(to == from + 1) * jumps.0[BAND + 1] / weight(from, to);
                from = to;
            }
            path.iter().enumerate().for_each(|(t, &to)| expected[t][to] += mass);
            steps_right += mass * right;
            total += mass;
        }
        let mut counts = JumpCounts::default();
        let found = jumps.posteriors(&ratios, &unlinked, Some(&mut counts));
        for (t, row) in expected.iter().enumerate() {
            assert!((0..POSITIONS).all(|s| (found.row(t)[s] - row[s] / total).abs() < 1e-4));
        }
        assert!((counts[BAND + 1] - steps_right / total).abs() < 1e-4);
    }
}
