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
/// The typical `p (1 − p)` near the optimum of an example of a parameter's own class.
const OWN_CURVATURE: f32 = 0.05;
/// The same for examples of any class, summed over the classes.
const OTHER_CURVATURE: f32 = 0.01;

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
    precision: f32,
    scales: Vec<f32>,
    parameters: Vec<f32>,
    /// The gradient of each share of the groups. Their number depends on the data alone, and
    /// they are added in order, so threads cannot change the sum.
    shards: Vec<Vec<f32>>,
}

impl<'a, L: Loss> Objective<'a, L> {
    fn new(design: &'a Design, loss: &'a L, variance: f64) -> Self {
        let (count, precision) = (design.parameter_count(), (1.0 / variance) as f32);
        let shards = (design.work() / (SHARD_WORK * count.max(PIECE))).clamp(2, MAX_SHARDS);
        let mut scales = vec![0.0; count];
        with_block!(design.stride, estimate_curvature(design, &mut scales));
        for scale in &mut scales {
            *scale = 1.0 / (*scale + precision.max(1e-3)).sqrt();
        }
        let shards = vec![vec![0.0; count]; 1 << shards.ilog2()];
        Self { design, loss, precision, scales, parameters: vec![0.0; count], shards }
    }

    /// Sets the parameters, and returns their squared length.
    fn place(&mut self, point: &[f32]) -> f64 {
        let squares: Vec<f64> =
            (pieces(&mut self.parameters), point.par_chunks(PIECE), self.scales.par_chunks(PIECE))
                .into_par_iter()
                .map(|(parameters, point, scales)| {
                    for ((parameter, point), scale) in parameters.iter_mut().zip(point).zip(scales)
                    {
                        *parameter = point * scale;
                    }
                    dot(parameters, parameters)
                })
                .collect();
        squares.iter().sum()
    }

    fn evaluate(&mut self, point: &[f32], gradient: &mut [f32]) -> f64 {
        let penalty = self.place(point) * f64::from(self.precision) / 2.0;
        let (design, loss, parameters) = (self.design, self.loss, &self.parameters);
        let per_shard = design.group_count().div_ceil(self.shards.len());
        let run = |(index, shard): (usize, &mut Vec<f32>)| {
            let groups = index * per_shard..design.group_count().min((index + 1) * per_shard);
            shard.fill(0.0);
            with_block!(design.stride, add_gradient(design, loss, groups, parameters, shard))
        };
        let losses: Vec<f64> = self.shards.par_iter_mut().enumerate().map(run).collect();
        pieces(gradient).enumerate().for_each(|(piece, gradient)| {
            let start = piece * PIECE;
            for (sum, parameter) in gradient.iter_mut().zip(&parameters[start..]) {
                *sum = self.precision * parameter;
            }
            for shard in &self.shards {
                gradient.iter_mut().zip(&shard[start..]).for_each(|(sum, part)| *sum += part);
            }
            gradient.iter_mut().zip(&self.scales[start..]).for_each(|(sum, scale)| *sum *= scale);
        });
        penalty + losses.iter().sum::<f64>()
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
    let width = if N == 1 { 1 } else { design.width };
    vectorised(
        #[inline(always)]
        || {
            for group in groups {
                let group = design.group(group);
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

/// Guesses the diagonal of the loss's Hessian from how often each parameter applies.
fn estimate_curvature<const N: usize>(design: &Design, curvature: &mut [f32]) {
    let (examples, mut row, mut squares) = (design.examples, vec![0.0; design.width], Vec::new());
    for (example, (&class, &weight)) in examples.labels.iter().zip(&examples.weights).enumerate() {
        row.fill(weight * OTHER_CURVATURE / design.width as f32);
        row[class.min(design.width - 1)] += weight * OWN_CURVATURE;
        let (mut full, mut sparse) = design.terms(example);
        squares.clear();
        squares.extend(full.values.iter().chain(sparse.values).map(|value| value * value));
        (full.values, sparse.values) = squares.split_at(full.values.len());
        spread::<N>(design, (full, sparse), &row, curvature);
    }
    for (curvature, count) in
        curvature[design.shared_start()..].iter_mut().zip(&design.shared_counts)
    {
        *curvature = OWN_CURVATURE * count;
    }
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
    fn gradients_match_finite_differences() {
        let two = examples(2);
        check_gradient(&two, &Logistic(&two));
        for examples in [3, 11].map(examples) {
            check_gradient(&examples, &Softmax(&examples));
        }
    }
}
