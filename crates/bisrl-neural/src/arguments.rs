use std::collections::BTreeSet;

use bisrl_core::{Candidate, Role, Span, WordScores};

use crate::heads::FrameScores;
use crate::matrix::add;

/// A span is a candidate if some head word gives it this probability of being an argument.
const LIKELY_SPAN: f32 = 0.01;
/// Besides its best role, a candidate lists those that have this probability.
const LIKELY_ROLE: f32 = 0.001;
/// The least odds that a role gets.
const LEAST_ODDS: f32 = 1e-6;
/// The least probability that a span gets of having no role.
const LEAST_NONE: f32 = 1e-3;

/// The scores of one predicate's arguments.
///
/// The heads say which words head an argument, and where each one's span starts and ends. So
/// `P(span, role) = Σ_head P(role | head) P(start | head) P(end | head)`, and a span's score does
/// not depend on which word another labeller takes for its head.
pub struct Arguments<'a> {
    pub(crate) roles: &'a [Role],
    /// The words in reach of the predicate. `scores` counts from the first of them.
    pub(crate) seen: Span,
    pub(crate) scores: FrameScores,
}

impl Arguments<'_> {
    /// The spans that may be arguments, in order, each with its likely roles, best first.
    /// They compete: many overlap.
    pub fn candidates(&self) -> Vec<Candidate> {
        let FrameScores { roles, firsts, lasts } = &self.scores;
        let mut spans = BTreeSet::new();
        for head in 0..self.seen.len() {
            for first in 0..=head {
                let opened = (1.0 - roles[head][0]) * firsts[head][first];
                if opened >= LIKELY_SPAN {
                    let lasts = lasts[head].iter().zip(self.seen.range());
                    let likely = lasts.filter(|&(share, _)| opened * share >= LIKELY_SPAN);
                    spans.extend(
                        likely.map(|(_, last)| Span::new(self.seen.start + first, last + 1)),
                    );
                }
            }
        }
        spans.into_iter().map(|span| self.candidate(span)).collect()
    }

    /// Every role's log odds against no role, for any span, in the order of
    /// [`Encoder::roles`](crate::Encoder::roles).
    ///
    /// They lie between -14 and 7. A span that is empty, out of reach or over the predicate gets
    /// the least.
    pub fn score(&self, span: Span) -> Vec<(Role, f32)> {
        self.log_odds(&self.probabilities(span))
    }

    /// For each word in reach, every role's log odds that it heads such an argument.
    pub fn heads(&self) -> Vec<WordScores> {
        let rows = self.seen.range().zip(self.scores.roles.rows());
        rows.map(|(word, row)| WordScores::new(word, self.log_odds(&row[1..]))).collect()
    }

    fn candidate(&self, span: Span) -> Candidate {
        let weight = |&(head, share): &(usize, f32)| (1.0 - self.scores.roles[head][0]) * share;
        let best = self.shares(span).max_by(|a, b| weight(a).total_cmp(&weight(b)));
        let head = best.map_or(span.start, |(head, _)| self.seen.start + head);
        let probabilities = self.probabilities(span);
        let likely = probabilities.iter().filter(|&&p| p >= LIKELY_ROLE).count();
        let mut scores = self.log_odds(&probabilities);
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        scores.truncate(likely.max(1));
        Candidate::new(span, head, scores)
    }

    /// The row of each word of the span, with `P(span | that head)`.
    fn shares(&self, span: Span) -> impl Iterator<Item = (usize, f32)> {
        let FrameScores { firsts, lasts, .. } = &self.scores;
        let inside = !span.is_empty() && self.seen.covers(span);
        let origin = self.seen.start;
        let (start, end) = if inside { (span.start - origin, span.end - origin) } else { (0, 0) };
        (start..end).map(move |head| (head, firsts[head][start] * lasts[head][end - 1]))
    }

    fn probabilities(&self, span: Span) -> Vec<f32> {
        let mut sum = vec![0.0; self.roles.len()];
        for (head, share) in self.shares(span) {
            add(&mut sum, share, &self.scores.roles[head][1..]);
        }
        sum
    }

    fn log_odds(&self, probabilities: &[f32]) -> Vec<(Role, f32)> {
        // Two heads may both claim a span, so the sum may pass 1.
        let any: f32 = probabilities.iter().sum();
        let none = (1.0 - any).max(LEAST_NONE) * any.max(1.0);
        let odds = probabilities.iter().map(|p| (p / none).max(LEAST_ODDS).ln());
        self.roles.iter().cloned().zip(odds).collect()
    }
}
