//! The labels of one frame, each a candidate with one of its roles, and which of them matter.

use std::ops::Range;

use bisrl_core::{Candidate, Role, ScoredFrame};
use dd_core::{MAX_SCORE, Variable};

use crate::Objective;

const RULED_OUT: f64 = f64::NEG_INFINITY;

/// For each candidate, the place in its `scores` of the role that it takes.
pub(crate) type Choice = Vec<Option<usize>>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    pub(crate) candidate: usize,
    /// The role's place in the candidate's `scores`.
    pub(crate) role: usize,
    /// What it adds to the objective.
    pub(crate) score: f64,
    /// The most that a partner could add.
    pub(crate) best_reward: f64,
    /// The most that a frame could lose, the label's own partner aside, if its candidate fell back
    /// on the best choice that constrains nothing more: a role that may repeat, or none.
    pub(crate) margin: f64,
    /// Whether the problem has a variable for it.
    pub(crate) kept: bool,
    pub(crate) variable: Option<Variable>,
}

impl Label {
    pub(crate) fn candidate_in<'a>(&self, frame: &'a ScoredFrame) -> &'a Candidate {
        &frame.candidates[self.candidate]
    }

    pub(crate) fn role_in<'a>(&self, frame: &'a ScoredFrame) -> &'a Role {
        &self.candidate_in(frame).scores[self.role].0
    }

    /// Whether `later`, a `C-X`, could continue this label.
    pub(crate) fn is_continued_by(&self, later: &Self, frame: &ScoredFrame) -> bool {
        self.candidate_in(frame).span.end <= later.candidate_in(frame).span.start
            && later.role_in(frame).continues() == Some(self.role_in(frame).as_str())
    }

    pub(crate) fn is_possible(&self) -> bool {
        self.score != RULED_OUT
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    /// Candidate after candidate.
    pub(crate) all: Vec<Label>,
    starts: Vec<usize>,
    continuations: Vec<usize>,
}

impl Labels {
    /// Lists and scores the labels. Those of a fixed frame, or under Yang's objective, are kept.
    pub(crate) fn start(&mut self, frame: &ScoredFrame, objective: Objective) {
        self.all.clear();
        self.starts.clear();
        self.starts.push(0);
        let keeps_all = frame.fixed || objective == Objective::Yang;
        for (index, candidate) in frame.candidates.iter().enumerate() {
            let blocked = !keeps_all && candidate.span.contains(frame.predicate);
            self.all.extend(candidate.scores.iter().enumerate().map(|(role, &(_, score))| {
                let score = match (frame.fixed, f64::from(score)) {
                    (true, _) if role == 0 => 0.0,
                    (false, score) if !blocked && score >= -MAX_SCORE => score,
                    _ => RULED_OUT,
                };
                let kept = keeps_all && score != RULED_OUT;
                let margin = if kept { f64::INFINITY } else { RULED_OUT };
                Label {
                    candidate: index,
                    role,
                    score,
                    best_reward: 0.0,
                    margin,
                    kept,
                    variable: None,
                }
            }));
            self.starts.push(self.all.len());
            if objective != Objective::Joint && !frame.fixed {
                normalize(&mut self.all[self.starts[index]..], objective == Objective::Zhuang);
            }
        }
    }

    /// Where a candidate's labels are in `all`.
    pub(crate) fn range(&self, candidate: usize) -> Range<usize> {
        self.starts[candidate]..self.starts[candidate + 1]
    }

    pub(crate) fn variables(&self, candidate: usize) -> impl Iterator<Item = Variable> {
        self.all[self.range(candidate)].iter().filter_map(|label| label.variable)
    }

    /// Sets the margins, and keeps the labels that could be chosen without a partner. Some optimum
    /// does without the others, unless a reward makes up for their margin.
    pub(crate) fn weigh(&mut self, frame: &ScoredFrame, objective: Objective) {
        if frame.fixed {
            return;
        }
        self.continuations.clear();
        for candidate in 0..frame.candidates.len() {
            let (mut fallback, mut floor) = (None, 0.0);
            for index in self.range(candidate) {
                let label = &self.all[index];
                let role = label.role_in(frame);
                if objective == Objective::Joint && role.continues().is_some() {
                    self.continuations.push(index);
                } else if label.score > floor && !role.is_core() {
                    (fallback, floor) = (Some(index), label.score);
                }
            }
            for index in self.range(candidate) {
                let label = &mut self.all[index];
                label.margin = label.score - floor;
                label.kept = label.margin > 0.0 || fallback == Some(index);
            }
        }
        self.credit_continued(frame);
    }

    /// Adds to the margin of each `X` what the `C-X` after it could earn. Going from the right
    /// passes the credit along chains.
    fn credit_continued(&mut self, frame: &ScoredFrame) {
        let start = |&index: &usize| self.all[index].candidate_in(frame).span.start;
        self.continuations.sort_unstable_by_key(start);
        for &index in self.continuations.iter().rev() {
            let later = self.all[index];
            let worth = (later.margin + later.best_reward).min(f64::MAX);
            if worth > 0.0 {
                for label in self.all.iter_mut().filter(|l| l.is_continued_by(&later, frame)) {
                    label.margin += worth;
                    label.kept |= label.margin > 0.0;
                }
            }
        }
    }

    /// Reads the choice off an assignment.
    pub(crate) fn read(&self, assignment: &[bool], choice: &mut Choice) {
        self.reset(choice);
        for label in &self.all {
            if label.variable.is_some_and(|variable| assignment[variable.index()]) {
                choice[label.candidate] = Some(label.role);
            }
        }
    }

    /// The choice for when the solver has no assignment: the best labels that fit, in turn.
    pub(crate) fn choose_greedily(
        &self,
        frame: &ScoredFrame,
        objective: Objective,
        choice: &mut Choice,
    ) {
        let unconstrained = frame.fixed || objective == Objective::Yang;
        let worthwhile = |label: &&Label| {
            let continues = label.role_in(frame).continues().is_some();
            label.is_possible() && (unconstrained || (label.score > 0.0 && !continues))
        };
        let clash = |a: &Label, b: &Label| {
            a.candidate_in(frame).span.overlaps(b.candidate_in(frame).span)
                || (a.role_in(frame).is_core() && a.role_in(frame) == b.role_in(frame))
        };
        let mut ranked: Vec<_> = self.all.iter().filter(worthwhile).collect();
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        self.reset(choice);
        let mut taken = Vec::new();
        for label in ranked {
            let fits = unconstrained || !taken.iter().any(|&other| clash(label, other));
            if fits && choice[label.candidate].is_none() {
                choice[label.candidate] = Some(label.role);
                taken.push(label);
            }
        }
    }

    fn reset(&self, choice: &mut Choice) {
        choice.clear();
        choice.resize(self.starts.len() - 1, None);
    }

    /// The sum of the chosen labels' scores.
    pub(crate) fn score(&self, choice: &Choice) -> f64 {
        let chosen = self.all.iter().filter(|label| choice[label.candidate] == Some(label.role));
        chosen.map(|label| label.score).sum()
    }
}

/// Turns one candidate's log odds into probabilities that sum to 1 over its roles. If it may have
/// no role, that is among them, and each role scores what it gains over that.
fn normalize(labels: &mut [Label], optional: bool) {
    let top = labels
        .iter()
        .fold(if optional { 0.0 } else { RULED_OUT }, |top, label| top.max(label.score));
    let none = if optional { (-top).exp() } else { 0.0 };
    let mut total = none;
    for label in labels.iter_mut().filter(|label| label.is_possible()) {
        label.score = (label.score - top).exp();
        total += label.score;
    }
    for label in labels.iter_mut().filter(|label| label.is_possible()) {
        label.score = (label.score - none) / total;
    }
}

#[cfg(test)]
mod tests {
    use bisrl_core::Span;

    use super::*;

    #[test]
    fn the_greedy_choice_keeps_the_hard_constraints() {
        let candidate = |start, end, scores: &[(&str, f32)]| {
            let scores = scores.iter().map(|&(role, score)| (role.into(), score)).collect();
            Candidate::new(Span::new(start, end), start, scores)
        };
        let candidates = vec![
            candidate(0, 2, &[("A0", 5.0)]),
            candidate(1, 2, &[("A1", 4.0)]),
            candidate(2, 4, &[("A2", 9.0)]),
            candidate(4, 5, &[("A0", 3.0), ("C-A3", 2.0), ("A1", 1.0)]),
            candidate(5, 6, &[("AM-TMP", -1.0)]),
        ];
        let frame = ScoredFrame::new(2, "go.01", candidates);
        let (mut labels, mut choice) = (Labels::default(), Choice::new());
        labels.start(&frame, Objective::Joint);
        labels.choose_greedily(&frame, Objective::Joint, &mut choice);
        assert_eq!(choice, [Some(0), None, None, Some(2), None]);
        assert_eq!(labels.score(&choice), 6.0);
    }
}
