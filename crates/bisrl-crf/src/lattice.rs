//! The dynamic programs over one sequence.

use bisrl_maxent::exp;

use crate::transitions::{Transitions, larger, multiply_add, product, reduce};

/// The emission scores of one sequence, and working memory. Keep one for each thread.
#[derive(Debug, Clone, Default)]
pub struct Lattice {
    pub(crate) length: usize,
    pub(crate) labels: usize,
    /// Each table below has a row of this length for each item.
    pub(crate) stride: usize,
    /// The padding is minus infinity.
    emissions: Vec<f32>,
    /// `e^emission`, scaled so that each row of `alpha` sums to 1.
    pub(crate) factors: Vec<f32>,
    pub(crate) alpha: Vec<f32>,
    pub(crate) beta: Vec<f32>,
    pub(crate) log_partition: f64,
    pub(crate) path: Vec<usize>,
}

impl Lattice {
    /// An empty lattice.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// An item's score for each label, to add to. Minus infinity rules a label out. The slice is
    /// empty if there is no such item.
    #[inline]
    pub fn emissions_mut(&mut self, item: usize) -> &mut [f32] {
        if item < self.length {
            &mut self.emissions[item * self.stride..][..self.labels]
        } else {
            &mut []
        }
    }

    pub(crate) fn reset(&mut self, transitions: &Transitions, length: usize) {
        (self.length, self.labels, self.stride) = (length, transitions.labels, transitions.stride);
        self.emissions.clear();
        self.emissions.resize(length * self.stride, 0.0);
        for row in self.emissions.chunks_exact_mut(self.stride) {
            row[self.labels..].fill(f32::NEG_INFINITY);
        }
    }

    /// Empties a lattice that was filled for another number of labels.
    pub(crate) fn match_with(&mut self, transitions: &Transitions) {
        if self.labels != transitions.labels {
            self.reset(transitions, 0);
        }
    }

    /// Finds the best path. `alpha` holds the best score of reaching each state.
    #[inline(always)]
    pub(crate) fn viterbi<const N: usize>(&mut self, transitions: &Transitions) {
        // δ[t][j] = E[t][j] + max_i (δ[t−1][i] + T[i][j])
        let stride = transitions.stride::<N>();
        self.alpha.resize(self.emissions.len(), 0.0);
        let mut previous: Option<&[f32]> = None;
        for (row, emissions) in
            self.alpha.chunks_exact_mut(stride).zip(self.emissions.chunks_exact(stride))
        {
            match previous {
                Some(previous) => product::<N>(
                    previous.iter().copied(),
                    &transitions.scores,
                    row,
                    f32::MIN,
                    |best, a, b| larger(a + b, best),
                ),
                None => row.fill(0.0),
            }
            row.iter_mut().zip(emissions).for_each(|(score, emission)| *score += emission);
            previous = Some(row);
        }
        // Finding the best predecessor again for one label is cheaper than storing it for all.
        self.path.resize(self.length, 0);
        let mut next = None;
        for (label, row) in self.path.iter_mut().zip(self.alpha.chunks_exact(stride)).rev() {
            let mut best = (0, f32::NEG_INFINITY);
            for (from, (score, step)) in
                row.iter().zip(transitions.scores.chunks_exact(stride)).enumerate()
            {
                let score = score + next.map_or(0.0, |to: usize| step[to]);
                best = (
                    std::hint::select_unpredictable(score > best.1, from, best.0),
                    larger(score, best.1),
                );
            }
            (*label, next) = (best.0, Some(best.0));
        }
    }

    /// Fills `factors`, `alpha` and `beta`, so that `alpha · beta` is each state's probability.
    #[inline(always)]
    pub(crate) fn forward_backward<const N: usize>(&mut self, transitions: &Transitions) {
        let (stride, size) = (transitions.stride::<N>(), self.emissions.len());
        self.log_partition = f64::from(transitions.greatest) * self.length.saturating_sub(1) as f64;
        for table in [&mut self.factors, &mut self.alpha, &mut self.beta] {
            table.resize(size, 0.0);
        }
        for (factors, emissions) in
            self.factors.chunks_exact_mut(stride).zip(self.emissions.chunks_exact(stride))
        {
            let greatest = reduce(emissions, larger).max(f32::MIN);
            self.log_partition += f64::from(greatest);
            for (factor, emission) in factors.iter_mut().zip(emissions) {
                *factor = emission - greatest;
            }
        }
        for factor in &mut self.factors {
            *factor = exp(larger(*factor, f32::MIN));
        }
        self.forward::<N>(transitions);
        self.backward::<N>(transitions);
    }

    /// `α[t][j] = F[t][j] · Σ_i α[t−1][i] · M[i][j]`, with `F[t]` scaled so that `Σ_j α[t][j] = 1`.
    #[inline(always)]
    fn forward<const N: usize>(&mut self, transitions: &Transitions) {
        let stride = transitions.stride::<N>();
        let (mut previous, mut scales): (Option<&[f32]>, f64) = (None, 1.0);
        for (row, factors) in
            self.alpha.chunks_exact_mut(stride).zip(self.factors.chunks_exact_mut(stride))
        {
            match previous {
                Some(previous) => product::<N>(
                    previous.iter().copied(),
                    &transitions.forward,
                    row,
                    0.0,
                    multiply_add,
                ),
                None => row
                    .iter_mut()
                    .enumerate()
                    .for_each(|(label, alpha)| *alpha = f32::from(label < self.labels)),
            }
            row.iter_mut().zip(&*factors).for_each(|(alpha, factor)| *alpha *= factor);
            let sum = reduce(row, |a, b| a + b);
            let inverse = 1.0 / sum;
            row.iter_mut().for_each(|alpha| *alpha *= inverse);
            factors.iter_mut().for_each(|factor| *factor *= inverse);
            // One logarithm serves many items.
            scales *= f64::from(sum);
            if !(1e-200..1e200).contains(&scales) {
                self.log_partition += std::mem::replace(&mut scales, 1.0).ln();
            }
            previous = Some(row);
        }
        self.log_partition += scales.ln();
    }

    /// `β[t][i] = Σ_j M[i][j] · F[t+1][j] · β[t+1][j]`
    #[inline(always)]
    fn backward<const N: usize>(&mut self, transitions: &Transitions) {
        let stride = transitions.stride::<N>();
        let mut next: Option<(&[f32], &[f32])> = None;
        for (row, factors) in
            self.beta.chunks_exact_mut(stride).zip(self.factors.chunks_exact(stride)).rev()
        {
            match next {
                Some((beta, factors)) => {
                    let onward = beta.iter().zip(factors).map(|(beta, factor)| beta * factor);
                    product::<N>(onward, &transitions.backward, row, 0.0, multiply_add);
                }
                None => row.fill(1.0),
            }
            next = Some((row, factors));
        }
    }
}
