//! What the joint objective gains when two candidates are partners.

use bisrl_core::{Candidate, Correspondence, ScoredFrame};

use crate::Evidence;
use crate::evidence::Overlap;
use crate::labels::{Label, Labels, Lemmas, MAX_LABEL_SCORE};

/// The weights of the reward
/// `overlap · (s² + support · ln(1 + inside) − leak · ln(1 + outside)) + labels · s · PMI + bias`.
///
/// `inside` is the weight of the word links within both spans, and `outside` of those that touch
/// only one. `s` is the share of the former, lowered by unlinked words and unlike lengths. It
/// hardly tells two long spans apart, which the two logarithms do. PMI says how well the roles go
/// together.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct RewardWeights {
    /// The weight of how well the spans align.
    pub overlap: f32,
    /// Within that, the weight of the links inside both spans.
    pub support: f32,
    /// Within that, the weight of the links that leave a span.
    pub leak: f32,
    /// The weight of `s·PMI`.
    pub labels: f32,
    /// Added to every reward.
    pub bias: f32,
    /// Spans with a smaller `s` are no partners.
    pub threshold: f32,
    /// How much a word with no link counts against `s`, where a link that leaves counts 1.
    pub unlinked: f32,
    /// How much unlike lengths count against `s`.
    pub length: f32,
}

impl Default for RewardWeights {
    fn default() -> Self {
        Self {
            overlap: 3.0,
            support: 0.6,
            leak: 0.5,
            labels: 1.0,
            bias: -0.2,
            threshold: 0.15,
            unlinked: 0.2,
            length: 0.3,
        }
    }
}

impl RewardWeights {
    /// `s`, and the part of the reward that is the same for all roles; `None` below the threshold.
    fn of_spans(&self, overlap: &Overlap) -> Option<(f32, f32)> {
        let unlinked = overlap.sides[0].unlinked + overlap.sides[1].unlinked;
        let share =
            Some(overlap.share(0.1 + self.unlinked * unlinked)).filter(|&s| s > self.threshold)?;
        let s = (share / (1.0 + self.length * overlap.size_gap())).min(1.0);
        let (inside, outside) = (overlap.weight, overlap.leak(0) + overlap.leak(1));
        let aligned = s * s + self.support * (1.0 + inside).ln() - self.leak * (1.0 + outside).ln();
        (s > self.threshold).then_some((s, self.overlap * aligned + self.bias))
    }
}

pub(crate) fn correspondences(
    source: &ScoredFrame,
    target: &ScoredFrame,
    evidence: &Evidence,
    labels: &Labels,
    weights: &RewardWeights,
) -> Vec<Correspondence> {
    let lemmas = Lemmas::of(&source.roleset, &target.roleset);
    let mut found = Vec::new();
    for (row, left) in source.candidates.iter().enumerate() {
        for (column, right) in target.candidates.iter().enumerate() {
            let overlap = evidence.overlap(left.span, right.span);
            let Some((s, base)) = weights.of_spans(&overlap) else { continue };
            if base + weights.labels.abs() * s * MAX_LABEL_SCORE <= 0.0 {
                continue;
            }
            let mut pair = Correspondence::new(row, column, s);
            pair.rewards = fits(left, right, labels, lemmas);
            pair.rewards.iter_mut().for_each(|fit| *fit = base + weights.labels * s * *fit);
            if pair.rewards.iter().any(|&reward| reward > 0.0) {
                found.push(pair);
            }
        }
    }
    found
}

/// The PMI of each role of one candidate with each of the other.
fn fits(source: &Candidate, target: &Candidate, labels: &Labels, lemmas: Lemmas) -> Vec<f32> {
    let mut fits = Vec::with_capacity(source.scores.len() * target.scores.len());
    for left in source.scores.iter().map(|(role, _)| Label::of(role)) {
        fits.extend(
            target.scores.iter().map(|(right, _)| labels.score(lemmas, left, Label::of(right))),
        );
    }
    fits
}
