//! What the joint objective gains when two candidates are partners.

use bisrl_core::{Correspondence, Role, ScoredFrame};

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
    let [sources, targets] = [source, target].map(Roles::of);
    // Many candidates share their roles, so the PMI of two roles is looked up only once.
    let mut fits = vec![None; sources.labels.len() * targets.labels.len()];
    let mut fit = |left: usize, right: usize| {
        let score = || labels.score(lemmas, sources.labels[left], targets.labels[right]);
        *fits[left * targets.labels.len() + right].get_or_insert_with(score)
    };
    let mut found = Vec::new();
    for (row, (left, left_roles)) in source.candidates.iter().zip(sources.each(source)).enumerate()
    {
        let rights = target.candidates.iter().zip(targets.each(target));
        for (column, (right, right_roles)) in rights.enumerate() {
            let overlap = evidence.overlap(left.span, right.span);
            let Some((s, base)) = weights.of_spans(&overlap) else { continue };
            if base + weights.labels.abs() * s * MAX_LABEL_SCORE <= 0.0 {
                continue;
            }
            let mut pair = Correspondence::new(row, column, s);
            pair.rewards.reserve_exact(left_roles.len() * right_roles.len());
            for &left in left_roles {
                let reward = |&right: &usize| base + weights.labels * s * fit(left, right);
                pair.rewards.extend(right_roles.iter().map(reward));
            }
            if pair.rewards.iter().any(|&reward| reward > 0.0) {
                found.push(pair);
            }
        }
    }
    found
}

/// The roles of a frame's candidates, numbered.
struct Roles {
    labels: Vec<Label>,
    /// The number of each role of one candidate after another.
    numbers: Vec<usize>,
}

impl Roles {
    fn of(frame: &ScoredFrame) -> Self {
        let roles = || frame.candidates.iter().flat_map(|c| &c.scores).map(|(role, _)| role);
        let mut seen: Vec<&Role> = Vec::with_capacity(16);
        let mut numbers = Vec::with_capacity(roles().count());
        for role in roles() {
            let number = seen.iter().position(|&known| known == role).unwrap_or(seen.len());
            seen.extend((number == seen.len()).then_some(role));
            numbers.push(number);
        }
        Self { labels: seen.into_iter().map(Label::of).collect(), numbers }
    }

    /// The numbers of each candidate's roles.
    fn each<'a>(&'a self, frame: &'a ScoredFrame) -> impl Iterator<Item = &'a [usize]> {
        let mut rest = &self.numbers[..];
        frame.candidates.iter().map(move |c| rest.split_off(..c.scores.len()).unwrap_or_default())
    }
}
