//! Stochastic training by Adagrad with feature dropout.

use super::Loss;
use super::design::Design;
use super::kernels::{padded, score, with_block};
use super::terms::Terms;
use crate::TrainOptions;
use crate::math::{dot, vectorised};

/// Sums of squared gradients start here, so that a tiny first gradient makes a tiny step.
const INITIAL_SQUARE: f32 = 0.02;
/// An example whose derivatives are all below this is not worth a step.
const NEGLIGIBLE: f32 = 1e-3;

pub(super) fn train(
    design: &Design,
    loss: &impl Loss,
    options: &TrainOptions,
    epochs: usize,
    rate: f32,
    dropout: f32,
) -> (Vec<f32>, f64) {
    let precision = 1.0 / options.variance;
    let mut state = State {
        parameters: vec![0.0; design.parameter_count()],
        squares: vec![INITIAL_SQUARE; design.parameter_count()],
        decays: design
            .vocabulary
            .rows
            .iter()
            .map(|row| precision as f32 / row.count as f32)
            .collect(),
        shared_decay: precision as f32 / design.group_count() as f32,
        rate,
        dropout,
        random: fastrand::Rng::with_seed(options.seed),
    };
    let mut order: Vec<usize> = (0..design.group_count()).collect();
    let mut total = 0.0;
    for epoch in 0..epochs {
        // Drawing `u64`s gives the same order on 32-bit platforms.
        for last in 1..order.len() {
            order.swap(last, state.random.u64(..=last as u64) as usize);
        }
        total = with_block!(design.stride, pass(design, loss, &order, &mut state));
        tracing::trace!(epoch, loss = total);
    }
    let penalty = dot(&state.parameters, &state.parameters) * precision / 2.0;
    (state.parameters, total + penalty)
}

struct State {
    parameters: Vec<f32>,
    squares: Vec<f32>,
    /// The prior's precision, shared out among each row's occurrences.
    decays: Vec<f32>,
    shared_decay: f32,
    rate: f32,
    dropout: f32,
    random: fastrand::Rng,
}

/// The features of a group that dropout left, scaled up to keep the expected score.
#[derive(Default)]
struct Kept {
    rows: Vec<u32>,
    values: Vec<f32>,
    bounds: Vec<usize>,
}

impl Kept {
    #[inline(always)]
    fn draw(&mut self, design: &Design, group: std::ops::Range<usize>, state: &mut State) {
        let (threshold, scale) = ((state.dropout * 65536.0) as u16, 1.0 / (1.0 - state.dropout));
        let mut count = 0;
        self.bounds.clear();
        self.bounds.push(0);
        for example in group {
            for terms in <[Terms; 2]>::from(design.terms(example)) {
                let room = self.rows.len().max(count + terms.rows.len());
                self.rows.resize(room, 0);
                self.values.resize(room, 0.0);
                terms.each(|row, value| {
                    (self.rows[count], self.values[count]) = (row as u32, value * scale);
                    count += usize::from(state.random.u16(..) >= threshold);
                });
                self.bounds.push(count);
            }
        }
    }

    #[inline(always)]
    fn terms(&self, index: usize) -> (Terms<'_>, Terms<'_>) {
        Terms::pair(&self.rows, &self.values, &self.bounds, index)
    }
}

/// Takes a step for each group in `order`, and returns the sum of their losses.
fn pass<const N: usize>(
    design: &Design,
    loss: &impl Loss,
    order: &[usize],
    state: &mut State,
) -> f64 {
    let (mut kept, mut scores, mut scratch) = (Kept::default(), Vec::new(), Default::default());
    let mut shared_gradient = vec![0.0; design.shared_counts.len()];
    let (shared, mut total) = (design.shared_start(), 0.0);
    vectorised(
        #[inline(always)]
        || {
            for &group in order {
                let group = design.group(group);
                kept.draw(design, group.clone(), state);
                scores.resize(group.len() * design.width, 0.0);
                for (index, scores) in scores.chunks_exact_mut(design.width).enumerate() {
                    score::<N>(design, kept.terms(index), &state.parameters, scores);
                }
                let values = &state.parameters[shared..];
                total +=
                    loss.evaluate(group, &mut scores, values, &mut shared_gradient, &mut scratch);
                for (index, derivatives) in scores.chunks_exact(design.width).enumerate() {
                    if derivatives.iter().any(|derivative| derivative.abs() > NEGLIGIBLE) {
                        step_rows::<N>(design, kept.terms(index), derivatives, state);
                    }
                }
                let pairs = state.parameters[shared..].iter_mut().zip(&mut state.squares[shared..]);
                for ((weight, square), gradient) in pairs.zip(&mut shared_gradient) {
                    step(weight, square, std::mem::take(gradient), state.shared_decay, state.rate);
                }
            }
        },
    );
    total
}

#[inline(always)]
fn step_rows<const N: usize>(
    design: &Design,
    (full, sparse): (Terms, Terms),
    derivatives: &[f32],
    state: &mut State,
) {
    let State { parameters, squares, decays, .. } = state;
    let (rate, per_row) = (state.rate, design.stride / N);
    for (block, derivatives) in derivatives.chunks(N).enumerate() {
        let derivatives = padded::<N>(derivatives);
        let (parameters, squares) =
            (parameters.as_chunks_mut::<N>().0, squares.as_chunks_mut::<N>().0);
        for (&row, &value) in full.rows.iter().zip(full.values) {
            let (place, decay) = (row as usize * per_row + block, decays[row as usize]);
            let (mut weights, mut sums) = (parameters[place], squares[place]);
            for lane in 0..N {
                step(&mut weights[lane], &mut sums[lane], value * derivatives[lane], decay, rate);
            }
            (parameters[place], squares[place]) = (weights, sums);
        }
    }
    for (&row, &value) in sparse.rows.iter().zip(sparse.values) {
        let (range, classes) = design.sparse_row(row as usize);
        for (place, &class) in range.zip(classes) {
            let gradient = value * derivatives[usize::from(class)];
            step(&mut parameters[place], &mut squares[place], gradient, decays[row as usize], rate);
        }
    }
}

/// `G += g²`, then `w −= rate · g / √G`.
#[inline(always)]
fn step(weight: &mut f32, square: &mut f32, gradient: f32, decay: f32, rate: f32) {
    let gradient = gradient + decay * *weight;
    *square += gradient * gradient;
    *weight -= rate * gradient / square.sqrt();
}
