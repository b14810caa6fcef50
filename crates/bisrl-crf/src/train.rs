//! The training set and the conditional likelihood.

use std::ops::Range;

use bisrl_maxent::linear::{self, Loss};
use bisrl_maxent::{Examples, TrainOptions};

use crate::transitions::{MAX_LABELS, Transitions, multiply_add, product, with_block};
use crate::{Crf, Error, Lattice, Sequence};

/// Labelled sequences to train on.
#[derive(Debug, Clone)]
pub struct Corpus {
    items: Examples,
    ends: Vec<usize>,
}

impl Corpus {
    /// An empty corpus whose labels are `0..labels`.
    pub fn new(labels: usize) -> Self {
        Self { items: Examples::new(labels), ends: Vec::new() }
    }

    /// Adds a sequence that counts `weight` times. An empty one is skipped.
    ///
    /// # Errors
    /// If there is not one label for each item.
    pub fn push(
        &mut self,
        sequence: &Sequence,
        labels: &[usize],
        weight: f32,
    ) -> Result<(), Error> {
        if sequence.len() != labels.len() {
            return Err(Error::LengthMismatch { items: sequence.len(), labels: labels.len() });
        }
        for ((plain, valued), &label) in sequence.items().zip(labels) {
            self.items.push_valued(plain, valued, label, weight);
        }
        if !labels.is_empty() {
            self.ends.push(self.items.len());
        }
        Ok(())
    }

    /// Moves the sequences of `other` to the end.
    pub fn append(&mut self, other: Corpus) {
        self.ends.extend(other.ends.iter().map(|end| end + self.items.len()));
        self.items.append(other.items);
    }

    /// The number of sequences.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no sequences.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }
}

impl Crf {
    /// Maximises the conditional likelihood under a Gaussian prior. The result does not depend on
    /// the number of threads.
    ///
    /// # Errors
    /// If the corpus is empty, or a label, weight or option is out of range.
    pub fn train(corpus: &Corpus, options: &TrainOptions) -> Result<Self, Error> {
        if corpus.items.classes() > MAX_LABELS {
            return Err(Error::TooManyLabels(corpus.items.classes()));
        }
        let fit = linear::fit(&corpus.items, &Likelihood(corpus), options)?;
        let mut crf = Self::new(fit.weights, &fit.shared)?;
        crf.objective = fit.objective;
        Ok(crf)
    }
}

/// The negative log-likelihood. Its shared parameters are the transitions.
struct Likelihood<'a>(&'a Corpus);

#[derive(Default)]
struct Scratch {
    /// The parameters that `transitions` was made from.
    shared: Vec<f32>,
    transitions: Transitions,
    lattice: Lattice,
    row: Vec<f32>,
}

impl Loss for Likelihood<'_> {
    type Scratch = Scratch;

    fn width(&self) -> usize {
        self.0.items.classes()
    }

    fn group_ends(&self) -> Option<&[usize]> {
        Some(&self.0.ends)
    }

    fn shared_counts(&self) -> Vec<f32> {
        let (items, mut counts) = (&self.0.items, vec![0.0; self.width().pow(2)]);
        for (pair, weight) in items.labels().windows(2).zip(items.weights()) {
            counts[pair[0] * self.width() + pair[1]] += weight;
        }
        counts
    }

    /// The loss is `ln Z − score(gold)`; its gradient is the expected counts less the gold ones.
    fn evaluate(
        &self,
        group: Range<usize>,
        scores: &mut [f32],
        shared: &[f32],
        shared_gradient: &mut [f32],
        scratch: &mut Scratch,
    ) -> f64 {
        let (width, weight) = (self.width(), self.0.items.weights()[group.start]);
        let gold = &self.0.items.labels()[group];
        let emissions = gold.iter().enumerate().map(|(item, label)| item * width + label);
        let transitions = gold.windows(2).map(|pair| pair[0] * width + pair[1]);
        let gold_scores = emissions
            .clone()
            .map(|place| scores[place])
            .chain(transitions.clone().map(|place| shared[place]));
        let gold_score: f64 = gold_scores.map(f64::from).sum();

        if scratch
            .shared
            .iter()
            .zip(shared)
            .fold(scratch.shared.is_empty(), |any, (a, b)| any | (a != b))
        {
            shared.clone_into(&mut scratch.shared);
            scratch.transitions = Transitions::new(width, shared);
        }
        with_block!(scratch.transitions.stride, scratch.expect(scores, shared_gradient, weight));
        emissions.for_each(|place| scores[place] -= weight);
        transitions.for_each(|place| shared_gradient[place] -= weight);
        f64::from(weight) * (scratch.lattice.log_partition - gold_score)
    }
}

impl Scratch {
    /// Replaces `scores` by the states' expected counts, and adds the transitions' to `pairs`.
    #[inline(always)]
    fn expect<const N: usize>(&mut self, scores: &mut [f32], pairs: &mut [f32], weight: f32) {
        let Self { transitions, lattice, row, .. } = self;
        let (labels, stride) = (transitions.labels, transitions.stride::<N>());
        lattice.reset(transitions, scores.len() / labels);
        for (item, scores) in scores.chunks_exact(labels).enumerate() {
            lattice.emissions_mut(item).copy_from_slice(scores);
        }
        lattice.forward_backward::<N>(transitions);

        // p(i at t−1, j at t) = α[t−1][i] · M[i][j] · F[t][j] · β[t][j]
        let Lattice { alpha, beta, factors: onward, .. } = lattice;
        onward.iter_mut().zip(&*beta).for_each(|(factor, beta)| *factor *= beta);
        row.resize(stride, 0.0);
        for (from, pairs) in pairs.chunks_exact_mut(labels).enumerate() {
            let column = alpha.chunks_exact(stride).map(|alpha| alpha[from]);
            product::<N>(column, &onward[stride..], &mut row[..stride], 0.0, multiply_add);
            for ((pair, sum), step) in
                pairs.iter_mut().zip(&*row).zip(&transitions.forward[from * stride..])
            {
                *pair += weight * sum * step;
            }
        }
        // p(j at t) = α[t][j] · β[t][j]
        alpha.iter_mut().zip(&*beta).for_each(|(alpha, beta)| *alpha *= weight * beta);
        for (scores, counts) in scores.chunks_exact_mut(labels).zip(alpha.chunks_exact(stride)) {
            scores.copy_from_slice(&counts[..labels]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (mut sequence, mut corpus) = (Sequence::new(), Corpus::new(3));
        (0..4).for_each(|_| sequence.push(&[]));
        corpus.push(&sequence, &[0, 2, 2, 1], 1.5).unwrap();
        // Twelve emissions, then nine transitions.
        let evaluate = |point: &[f32]| {
            let mut gradient = [&point[..12], &[0.0; 9]].concat();
            let (scores, shared) = gradient.split_at_mut(12);
            let value = Likelihood(&corpus).evaluate(
                0..4,
                scores,
                &point[12..],
                shared,
                &mut Scratch::default(),
            );
            (value, gradient)
        };
        let mut random = fastrand::Rng::with_seed(1);
        let point: Vec<f32> = (0..21).map(|_| random.f32() * 2.0 - 1.0).collect();
        for (index, slope) in evaluate(&point).1.into_iter().enumerate() {
            let [lower, upper] = [-0.01, 0.01].map(|shift| {
                let mut point = point.clone();
                point[index] += shift;
                evaluate(&point).0
            });
            assert!(((upper - lower) / 0.02 - f64::from(slope)).abs() < 1e-3, "{index}");
        }
    }
}
