//! Maximum entropy classifiers.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::linear::{self, Loss};
use crate::math::{exp, ln_1p, normalise};
use crate::{Error, Examples, Feature, TrainOptions, Weights};

/// Logistic regression: class 1 against class 0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Binary {
    weights: Weights,
    objective: f64,
}

impl Binary {
    /// Trains on examples of two classes. For a bias, give every example a constant feature.
    ///
    /// # Errors
    /// If the set is empty or not of two classes, or a class, weight or option is out of range.
    pub fn train(examples: &Examples, options: &TrainOptions) -> Result<Self, Error> {
        if examples.classes() != 2 {
            return Err(Error::ClassCount(examples.classes()));
        }
        let fit = linear::fit(examples, &Logistic(examples), options)?;
        Ok(Self { weights: fit.weights, objective: fit.objective })
    }

    /// `ln p(1) − ln p(0)`, which is the sum of the features' weights.
    #[inline]
    pub fn log_odds(&self, features: &[Feature]) -> f32 {
        let mut score = [0.0];
        self.weights.add_scores(features, &mut score);
        score[0]
    }

    /// The probability of class 1.
    pub fn probability(&self, features: &[Feature]) -> f32 {
        1.0 / (1.0 + exp(-self.log_odds(features)))
    }

    /// The table of weights, which has one column.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// The objective that training reached, before pruning. See [`linear::Fit::objective`].
    pub fn objective(&self) -> f64 {
        self.objective
    }
}

/// A softmax over a fixed set of classes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Multiclass {
    weights: Weights,
    objective: f64,
}

impl Multiclass {
    /// Trains on examples. For a bias, give every example a constant feature.
    ///
    /// # Errors
    /// If the set is empty, or a class, weight or option is out of range.
    pub fn train(examples: &Examples, options: &TrainOptions) -> Result<Self, Error> {
        let fit = linear::fit(examples, &Softmax(examples), options)?;
        Ok(Self { weights: fit.weights, objective: fit.objective })
    }

    /// The number of classes, at least 1.
    pub fn classes(&self) -> usize {
        self.weights.classes()
    }

    /// Overwrites `scores` with each class's linear score; [`softmax`](crate::softmax) makes
    /// probabilities of them.
    #[inline]
    pub fn scores(&self, features: &[Feature], scores: &mut [f32]) {
        scores.fill(0.0);
        self.weights.add_scores(features, scores);
    }

    /// The class with the highest score; the first one in a tie.
    pub fn best(&self, features: &[Feature]) -> usize {
        let (mut stack, mut heap) = ([0.0; 128], Vec::new());
        let scores = stack.get_mut(..self.classes()).unwrap_or_else(|| {
            heap.resize(self.classes(), 0.0);
            &mut heap
        });
        self.weights.add_scores(features, scores);
        let greatest = crate::math::reduce(scores, f32::MIN, |a, b| if b > a { b } else { a });
        scores.iter().position(|&score| score == greatest).unwrap_or(0)
    }

    /// The table of weights, for adding up scores part by part.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// The objective that training reached, before pruning. See [`linear::Fit::objective`].
    pub fn objective(&self) -> f64 {
        self.objective
    }
}

pub(crate) struct Logistic<'a>(pub(crate) &'a Examples);

impl Loss for Logistic<'_> {
    type Scratch = Vec<f32>;

    fn width(&self) -> usize {
        1
    }

    #[inline(always)]
    fn evaluate(
        &self,
        group: Range<usize>,
        scores: &mut [f32],
        _: &[f32],
        _: &mut [f32],
        losses: &mut Vec<f32>,
    ) -> f64 {
        // With margin m = ±score, the loss is ln(1 + e^−m) and its derivative −1 / (1 + e^m).
        let examples = self.0.labels[group.clone()].iter().zip(&self.0.weights[group]);
        losses.resize(scores.len(), 0.0);
        for ((score, loss), (&class, weight)) in scores.iter_mut().zip(&mut *losses).zip(examples) {
            let sign = if class == 1 { 1.0 } else { -1.0 };
            let margin = sign * *score;
            let small = exp(-margin.abs());
            *score = -sign * weight * if margin > 0.0 { small } else { 1.0 } / (1.0 + small);
            *loss = weight * ((-margin).max(0.0) + ln_1p(small));
        }
        losses.iter().copied().map(f64::from).sum()
    }
}

pub(crate) struct Softmax<'a>(pub(crate) &'a Examples);

impl Loss for Softmax<'_> {
    type Scratch = ();

    fn width(&self) -> usize {
        self.0.classes()
    }

    #[inline(always)]
    fn evaluate(
        &self,
        group: Range<usize>,
        scores: &mut [f32],
        _: &[f32],
        _: &mut [f32],
        _: &mut (),
    ) -> f64 {
        // The loss is ln Σ e^score − score[class], and its gradient p − onehot(class).
        let mut total = 0.0;
        for (example, scores) in group.zip(scores.chunks_exact_mut(self.width())) {
            let (class, weight) = (self.0.labels[example], self.0.weights[example]);
            let right = scores[class];
            let (greatest, sum) = normalise(scores);
            scores[class] -= 1.0;
            scores.iter_mut().for_each(|score| *score *= weight);
            total += f64::from(weight) * (f64::from(greatest - right) + f64::from(sum).ln());
        }
        total
    }
}
