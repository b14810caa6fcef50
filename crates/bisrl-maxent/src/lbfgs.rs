//! Limited-memory BFGS for smooth convex functions.

use std::collections::VecDeque;

use rayon::prelude::*;

use crate::math::{dot, vectorised};

/// Vectors are cut into pieces of this fixed length, so that sums do not depend on the threads.
pub(crate) const PIECE: usize = 4096;
/// The fewest pieces that are worth handing to another thread.
pub(crate) const PIECES_PER_TASK: usize = 16;
/// The gain is averaged over this many iterations before it is compared with the tolerance.
const WINDOW: usize = 3;
const SUFFICIENT_DECREASE: f64 = 1e-4;
const MAX_TRIALS: usize = 12;

/// When to stop, and how much to remember.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The most iterations. Default: 100.
    pub iterations: usize,
    /// Stop when an iteration gains less than this share of the value. Default: 1e-6.
    pub tolerance: f64,
    /// How many steps shape the next one. Default: 6.
    pub memory: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { iterations: 100, tolerance: 1e-6, memory: 6 }
    }
}

/// Why the search ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The gains fell below the tolerance, or the gradient is zero.
    Converged,
    /// The iterations ran out.
    IterationLimit,
    /// No step lowered the value: precision is used up, or the gradient is wrong.
    Stalled,
}

/// How a search ended.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The value at the final point.
    pub value: f64,
    /// The steps taken.
    pub iterations: usize,
    /// Why no more were.
    pub stop: Stop,
}

/// Moves `point` to a minimum of `function`, which returns its value at the first argument and
/// overwrites the second with its gradient. The result does not depend on the number of threads.
pub fn minimize(
    point: &mut [f32],
    options: &Options,
    mut function: impl FnMut(&[f32], &mut [f32]) -> f64,
) -> Outcome {
    let zeros = || vec![0.0; point.len()];
    let (mut gradient, mut direction) = (zeros(), zeros());
    let mut value = function(point, &mut gradient);
    let mut values = vec![value];
    let mut history = VecDeque::<Step>::new();
    let mut spare = None;
    let stop = loop {
        if values.len() > options.iterations {
            break Stop::IterationLimit;
        }
        let slope = descend(&history, &gradient, &mut direction);
        if slope == 0.0 {
            break Stop::Converged;
        }
        let mut step = spare.take().unwrap_or_else(|| Step::new(point.len()));
        let Some(lower) = search_line(point, value, &direction, slope, &mut step, &mut function)
        else {
            break Stop::Stalled;
        };
        value = lower;
        values.push(value);
        tracing::trace!(iteration = values.len() - 1, value);
        step.take(point, &mut gradient);
        if step.curvature > 0.0 {
            history.push_back(step);
        }
        if history.len() > options.memory.max(1) {
            spare = history.pop_front();
        }
        let gain = values.iter().nth_back(WINDOW).map(|past| (past - value) / WINDOW as f64);
        if gain.is_some_and(|gain| gain <= options.tolerance * value.abs()) {
            break Stop::Converged;
        }
    };
    Outcome { value, iterations: values.len() - 1, stop }
}

/// A change of point `s` and the change of gradient `y` that came with it.
struct Step {
    s: Vec<f32>,
    y: Vec<f32>,
    /// `s · y`
    curvature: f64,
    /// `y · y`
    y_squared: f64,
}

impl Step {
    fn new(length: usize) -> Self {
        Self { s: vec![0.0; length], y: vec![0.0; length], curvature: 0.0, y_squared: 0.0 }
    }

    /// Moves to the point in `s` with the gradient in `y`, and keeps the differences instead.
    fn take(&mut self, point: &mut [f32], gradient: &mut [f32]) {
        let exchange = |new: &mut [f32], old: &mut [f32]| {
            for (new, old) in new.iter_mut().zip(old) {
                (*new, *old) = (*new - *old, *new);
            }
        };
        let products: Vec<_> = (pieces(&mut self.s), pieces(&mut self.y))
            .into_par_iter()
            .zip((pieces(point), pieces(gradient)))
            .map(|((s, y), (point, gradient))| {
                exchange(s, point);
                exchange(y, gradient);
                (dot(s, y), dot(y, y))
            })
            .collect();
        self.curvature = products.iter().map(|product| product.0).sum();
        self.y_squared = products.iter().map(|product| product.1).sum();
    }
}

/// Sets `direction` to `−H · gradient` by the two-loop recursion, and returns the slope along it.
fn descend(history: &VecDeque<Step>, gradient: &[f32], direction: &mut [f32]) -> f64 {
    direction.fill(0.0);
    let Some(newest) = history.back() else {
        let norm = update(direction, 0.0, 1.0, gradient, gradient).sqrt();
        let scale = -1.0 / norm.max(1.0);
        return update(direction, 0.0, scale, gradient, gradient);
    };
    // Newest first: α = s·d / s·y, then d −= α y. Each pass also takes the product for the next.
    let mut alphas = vec![0.0; history.len()];
    let mut product = update(direction, 0.0, -1.0, gradient, &newest.s);
    for (index, step) in history.iter().enumerate().rev() {
        alphas[index] = product / step.curvature;
        let (scale, next) = match index {
            0 => (newest.curvature / newest.y_squared, &step.y),
            _ => (1.0, &history[index - 1].s),
        };
        product = update(direction, scale, -scale * alphas[index], &step.y, next);
    }
    // Oldest first: d += (α − y·d / s·y) s.
    for (index, step) in history.iter().enumerate() {
        let next = history.get(index + 1).map_or(gradient, |step| &step.y);
        product = update(direction, 1.0, alphas[index] - product / step.curvature, &step.s, next);
    }
    product
}

/// Sets `target` to `keep · target + add · other`, and returns `target · probe`.
fn update(target: &mut [f32], keep: f64, add: f64, other: &[f32], probe: &[f32]) -> f64 {
    let (keep, add) = (keep as f32, add as f32);
    let products: Vec<f64> = (pieces(target), other.par_chunks(PIECE), probe.par_chunks(PIECE))
        .into_par_iter()
        .map(|(target, other, probe)| {
            vectorised(
                #[inline(always)]
                || {
                    for (target, other) in target.iter_mut().zip(other) {
                        *target = keep * *target + add * other;
                    }
                    dot(target, probe)
                },
            )
        })
        .collect();
    products.iter().sum()
}

/// Backtracks until the value falls enough. Leaves the point and its gradient in `trial`.
fn search_line(
    point: &[f32],
    value: f64,
    direction: &[f32],
    slope: f64,
    trial: &mut Step,
    function: &mut impl FnMut(&[f32], &mut [f32]) -> f64,
) -> Option<f64> {
    let mut length = 1.0;
    for _ in 0..MAX_TRIALS {
        for ((trial, point), direction) in trial.s.iter_mut().zip(point).zip(direction) {
            *trial = point + length as f32 * direction;
        }
        let found = function(&trial.s, &mut trial.y);
        if found < value + SUFFICIENT_DECREASE * length * slope.min(0.0) {
            return Some(found);
        }
        // The minimum of the parabola through both values with the known slope.
        let share = -slope * length / (2.0 * (found - value - slope * length));
        length *= if share.is_nan() { 0.1 } else { share.clamp(0.1, 0.5) };
    }
    None
}

pub(crate) fn pieces(vector: &mut [f32]) -> impl IndexedParallelIterator<Item = &mut [f32]> {
    vector.par_chunks_mut(PIECE).with_min_len(PIECES_PER_TASK)
}
