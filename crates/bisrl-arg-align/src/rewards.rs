//! What the joint objective gains when two candidates are partners.

use bisrl_core::{Candidate, Correspondence, ScoredFrame};

use crate::Evidence;
use crate::evidence::Overlap;
use crate::labels::{Label, Labels, Lemmas};

/// The weights of the reward `overlap·s² + labels·s·PMI + bias`, where `s` says how well two
/// spans align and PMI how well their roles go together.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct RewardWeights {
    /// The weight of `s²`.
    pub overlap: f32,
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
        Self { overlap: 2.0, labels: 0.7, bias: 0.0, threshold: 0.25, unlinked: 0.2, length: 0.3 }
    }
}

impl RewardWeights {
    fn similarity(&self, overlap: &Overlap) -> f32 {
        let unlinked = overlap.sides[0].unlinked + overlap.sides[1].unlinked;
        overlap.share(0.1 + self.unlinked * unlinked) / (1.0 + self.length * overlap.size_gap())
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
            if overlap.share(0.0) < weights.threshold {
                continue;
            }
            let s = weights.similarity(&overlap);
            if s > weights.threshold {
                let mut pair = Correspondence::new(row, column, s.min(1.0));
                let reward =
                    |fit| weights.overlap * s * s + weights.labels * s * fit + weights.bias;
                pair.rewards = fits(left, right, labels, lemmas).map(reward).collect();
                found.push(pair);
            }
        }
    }
    found.retain(|pair| pair.rewards.iter().any(|&reward| reward > 0.0));
    found
}

fn fits(
    source: &Candidate,
    target: &Candidate,
    labels: &Labels,
    lemmas: Lemmas,
) -> impl Iterator<Item = f32> {
    source.scores.iter().flat_map(move |(left, _)| {
        let left = Label::of(left);
        target.scores.iter().map(move |(right, _)| labels.score(lemmas, left, Label::of(right)))
    })
}
