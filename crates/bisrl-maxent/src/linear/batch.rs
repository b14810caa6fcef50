//! The objective and its gradient over the whole set, for L-BFGS.

use std::ops::Range;

use rayon::prelude::*;

use super::Loss;
use super::design::Design;
use super::kernels::{score, spread, with_block};
use crate::TrainOptions;
use crate::lbfgs::{self, PIECE, pieces};
use crate::math::{dot, vectorised};

const MAX_SHARDS: usize = 16;
/// A shard does at least this many additions for each parameter of its own gradient.
const SHARD_WORK: usize = 8;
/// Independent examples go to the loss this many at a time, so that it can vectorise.
const RUN: usize = 64;

pub(super) fn train(design: &Design, loss: &impl Loss, options: &TrainOptions) -> (Vec<f32>, f64) {
    let mut objective = Objective::new(design, loss, options.variance);
    let mut point = vec![0.0; design.parameter_count()];
    let (iterations, tolerance) = (options.iterations, options.tolerance);
    let settings = lbfgs::Options { iterations, tolerance, ..Default::default() };
    let outcome = lbfgs::minimize(&mut point, &settings, |point, gradient| {
        objective.evaluate(point, gradient)
    });
    tracing::debug!(?outcome);
    objective.place(&point);
    (objective.parameters, outcome.value)
}

/// The objective as a function of `parameters / scales`, in which its curvature is more even.
struct Objective<'a, L> {
    design: &'a Design<'a>,
    loss: &'a L,
    scales: Vec<f32>,
    /// The prior's precision along each coordinate of the scaled point.
    precisions: Vec<f32>,
    parameters: Vec<f32>,
    /// The gradient of each share of the groups. Their number depends on the data alone, and
    /// they are added in order, so threads cannot change the sum.
    shards: Vec<Vec<f32>>,
}

impl<'a, L: Loss> Objective<'a, L> {
    fn new(design: &'a Design, loss: &'a L, variance: f64) -> Self {
        let (count, precision) = (design.parameter_count(), (1.0 / variance) as f32);
        let shards = (design.work() / (SHARD_WORK * count.max(PIECE))).clamp(2, MAX_SHARDS);
        let (mut scales, mut precisions) = (vec![0.0; count], vec![precision; count]);
        with_block!(design.stride, count_uses(design, &mut scales));
        for (index, row) in design.vocabulary.rows.iter().enumerate() {
            precisions[design.place(index)].fill(precision / row.members as f32);
        }
        // The counts overstate the curvature where features are redundant, as most are. Their
        // geometric mean with the prior's precision converges faster than either.
        for (scale, precision) in scales.iter_mut().zip(&mut precisions) {
            let prior = precision.max(1e-3);
            *scale = 1.0 / (prior * (prior + *scale)).sqrt().sqrt();
            *precision *= *scale * *scale;
        }
        design.mask(&mut scales);
        let shards = vec![vec![0.0; count]; 1 << shards.ilog2()];
        Self { design, loss, scales, precisions, parameters: vec![0.0; count], shards }
    }

    fn place(&mut self, point: &[f32]) {
        pieces(&mut self.parameters).enumerate().for_each(|(piece, parameters)| {
            let factors = point[piece * PIECE..].iter().zip(&self.scales[piece * PIECE..]);
            parameters
                .iter_mut()
                .zip(factors)
                .for_each(|(parameter, (x, scale))| *parameter = x * scale);
        });
    }

    fn evaluate(&mut self, point: &[f32], gradient: &mut [f32]) -> f64 {
        self.place(point);
        let (design, loss, parameters) = (self.design, self.loss, &self.parameters);
        let per_shard = design.group_count().div_ceil(self.shards.len());
        let run = |(index, shard): (usize, &mut Vec<f32>)| {
            let groups = index * per_shard..design.group_count().min((index + 1) * per_shard);
            shard.fill(0.0);
            with_block!(design.stride, add_gradient(design, loss, groups, parameters, shard))
        };
        let losses: Vec<f64> = self.shards.par_iter_mut().enumerate().map(run).collect();
        let gather = |(piece, gradient): (usize, &mut [f32])| {
            let start = piece * PIECE;
            let (point, scales) = (&point[start..][..gradient.len()], &self.scales[start..]);
            for ((slope, x), precision) in
                gradient.iter_mut().zip(point).zip(&self.precisions[start..])
            {
                *slope = precision * x;
            }
            let penalty = dot(gradient, point) / 2.0;
            for shard in &self.shards {
                for ((slope, part), scale) in gradient.iter_mut().zip(&shard[start..]).zip(scales) {
                    *slope += part * scale;
                }
            }
            penalty
        };
        let penalties: Vec<f64> = pieces(gradient).enumerate().map(gather).collect();
        losses.iter().chain(&penalties).sum()
    }
}

/// Adds the gradient of some groups to `gradient`, and returns their loss.
fn add_gradient<const N: usize>(
    design: &Design,
    loss: &impl Loss,
    groups: Range<usize>,
    parameters: &[f32],
    gradient: &mut [f32],
) -> f64 {
    let shared = &parameters[design.shared_start()..];
    let (gradient, shared_gradient) = gradient.split_at_mut(design.shared_start());
    let (mut scores, mut scratch, mut total) = (Vec::new(), Default::default(), 0.0);
    let run = if loss.group_ends().is_none() { RUN } else { 1 };
    let width = if N == 1 { 1 } else { design.width };
    vectorised(
        #[inline(always)]
        || {
            for first in groups.clone().step_by(run) {
                let last = groups.end.min(first + run) - 1;
                let group = design.group(first).start..design.group(last).end;
                scores.resize(group.len() * width, 0.0);
                for (index, example) in group.clone().enumerate() {
                    let scores = &mut scores[index * width..][..width];
                    score::<N>(design, design.terms(example), parameters, scores);
                }
                total += loss.evaluate(
                    group.clone(),
                    &mut scores,
                    shared,
                    shared_gradient,
                    &mut scratch,
                );
                for (index, example) in group.enumerate() {
                    let derivatives = &scores[index * width..][..width];
                    spread::<N>(design, design.terms(example), derivatives, gradient);
                }
            }
        },
    );
    total
}

/// Counts how often each parameter applies to the right class, as a guess at its curvature.
fn count_uses<const N: usize>(design: &Design, counts: &mut [f32]) {
    let (examples, mut row, mut squares) = (design.examples, vec![0.0; design.width], Vec::new());
    for (example, (&class, &weight)) in examples.labels.iter().zip(&examples.weights).enumerate() {
        row.fill(0.0);
        row[class.min(design.width - 1)] = weight;
        let (mut full, mut sparse) = design.terms(example);
        squares.clear();
        squares.extend(full.values.iter().chain(sparse.values).map(|value| value * value));
        (full.values, sparse.values) = squares.split_at(full.values.len());
        spread::<N>(design, (full, sparse), &row, counts);
    }
    // A softmax ignores what is added to a whole row. One scale for the row keeps the search out
    // of that flat direction.
    for row in counts.chunks_exact_mut(design.stride).take(design.first_masked) {
        row.fill(row.iter().sum::<f32>() / design.width as f32);
    }
    counts[design.shared_start()..].copy_from_slice(&design.shared_counts);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Examples;
    use crate::classifier::{Logistic, Softmax};

    fn examples(classes: usize) -> Examples {
        let (mut random, mut examples) = (fastrand::Rng::with_seed(1), Examples::new(classes));
        for _ in 0..40 {
            let valued = [(random.u64(1..20), random.f32() * 2.0 - 1.0)];
            examples.push_valued(
                &[0, random.u64(1..20)],
                &valued,
                random.usize(..classes),
                random.f32(),
            );
        }
        examples
    }

    fn check_gradient(examples: &Examples, loss: &impl Loss) {
        let design = Design::new(examples, loss, &TrainOptions::default());
        let mut objective = Objective::new(&design, loss, 2.0);
        let mut random = fastrand::Rng::with_seed(2);
        let point: Vec<f32> = (0..design.parameter_count()).map(|_| random.f32() - 0.5).collect();
        let (mut gradient, mut unused) = (point.clone(), point.clone());
        objective.evaluate(&point, &mut gradient);
        for (index, &slope) in gradient.iter().enumerate() {
            let mut value_at = |shift| {
                let mut point = point.clone();
                point[index] += shift;
                objective.evaluate(&point, &mut unused)
            };
            let estimate = (value_at(0.01) - value_at(-0.01)) / 0.02;
            assert!((estimate - f64::from(slope)).abs() < 2e-3, "{index}: {estimate} {slope}");
        }
    }

    #[test]
    fn masked_rows_give_the_objective_and_the_weights_of_sparse_ones() {
        // Each of the features 1 to 5 is frequent, and is seen with three classes of twelve.
        let (mut random, mut examples) = (fastrand::Rng::with_seed(3), Examples::new(12));
        for example in 0..300 {
            let feature = random.u64(1..6);
            let class = 2 * feature as usize - random.usize(..3);
            examples.push(&[feature, 6 + example % 50], class, 1.0);
        }
        let loss = Softmax(&examples);
        let options = TrainOptions {
            full_row_count: u32::MAX,
            tolerance: 0.0,
            prune: 0.0,
            ..Default::default()
        };
        // Adagrad's layout has no masks.
        let adagrad = crate::Method::Adagrad { epochs: 1, rate: 0.1, dropout: 0.0 };
        let [masked, sparse] = [(options.method, 5), (adagrad, 0)].map(|(method, full_rows)| {
            let layout = TrainOptions { method, ..options.clone() };
            let design = Design::new(&examples, &loss, &layout);
            assert_eq!(design.full_rows, full_rows);
            let (parameters, objective) = train(&design, &loss, &options);
            (objective, design.weights(&parameters, &options).len())
        });
        assert!((masked.0 - sparse.0).abs() < 1e-2, "{masked:?} {sparse:?}");
        assert_eq!(masked.1, sparse.1);
    }

    #[test]
    fn gradients_match_finite_differences() {
        let two = examples(2);
        check_gradient(&two, &Logistic(&two));
        for examples in [3, 11].map(examples) {
            check_gradient(&examples, &Softmax(&examples));
        }
    }
}
