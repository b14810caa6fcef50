//! The scores of one predicate's arguments.

use std::sync::Arc;

use bisrl_core::{Candidate, Role, Span};
use bisrl_nn::lanes::{greatest, total};
use bisrl_nn::{add_scaled, with_simd};

use crate::frames::{Head, HeadWords};

/// A span is a candidate if some head word gives it this probability of being an argument.
const LIKELY_SPAN: f32 = 0.03;
/// The most candidates of one predicate.
const MAX_CANDIDATES: usize = 24;
/// A span lists this many roles at most, each with at least this share of its best one's probability.
const MAX_ROLES: usize = 5;
const ROLE_BEAM: f32 = 0.01;
/// The least odds that a role gets.
const LEAST_ODDS: f32 = 1e-4;
/// The least probability that a span gets of having no role.
const LEAST_NONE: f32 = 1e-3;

/// The scores of one predicate's arguments.
///
/// The heads say which words head an argument, and where each one's span starts and ends. So
/// `P(span, role) = Σ_head P(role | head) P(start | head) P(end | head)`, and a span's score does
/// not depend on which word another labeller takes for its head.
pub struct Arguments<'a> {
    pub(crate) roles: &'a [Role],
    /// The place among the line's tokens of each word that `heads` count.
    pub(crate) tokens: Arc<[usize]>,
    pub(crate) heads: HeadWords,
}

impl Arguments<'_> {
    /// The spans that may be arguments, in order, each with its likely roles, best first.
    /// They compete: many overlap.
    pub fn candidates(&self) -> Vec<Candidate> {
        let mut spans = Vec::with_capacity(MAX_CANDIDATES);
        for Head { word, roles, starts, ends } in
            self.heads.iter().filter(|head| 1.0 - head.roles[0] >= LIKELY_SPAN)
        {
            for (start, share) in starts.iter().enumerate() {
                let started = (1.0 - roles[0]) * share;
                if started >= LIKELY_SPAN {
                    let ends = (word + 1..)
                        .zip(ends)
                        .map(|(end, share)| (Span::new(start, end), started * share));
                    spans.extend(ends.filter(|&(_, probability)| probability >= LIKELY_SPAN));
                }
            }
        }
        if spans.len() > MAX_CANDIDATES {
            spans.sort_by(|a, b| b.1.total_cmp(&a.1));
            spans.truncate(MAX_CANDIDATES);
        }
        spans.sort_unstable_by_key(|&(span, _)| span);
        spans.dedup_by_key(|&mut (span, _)| span);
        let mut probabilities = self.room();
        spans.into_iter().map(|(span, _)| self.candidate(span, &mut probabilities)).collect()
    }

    /// Scores any span. A role's log odds against no role lie between -10 and 7.
    ///
    /// `None` if the span is empty, leaves the predicate's sentence, or starts or ends with a token
    /// that was passed over.
    pub fn score(&self, span: Span) -> Option<Candidate> {
        let word = |token| self.tokens.binary_search(&token).ok();
        let words = Span::new(word(span.start)?, word(span.end.checked_sub(1)?)? + 1);
        (!words.is_empty()).then(|| self.candidate(words, &mut self.room()))
    }

    /// Room for the probabilities of the roles, in whole vectors.
    fn room(&self) -> Vec<f32> {
        vec![0.0; self.roles.len().next_multiple_of(8)]
    }

    /// `words` counts the sentence's words, and the candidate the line's tokens.
    fn candidate(&self, words: Span, probabilities: &mut [f32]) -> Candidate {
        let mut best = (words.start, 0.0);
        probabilities.fill(0.0);
        for Head { word, roles, starts, ends } in self.heads.iter() {
            if words.contains(word) {
                let share = starts[words.start] * ends[words.end - 1 - word];
                add_scaled(probabilities, &roles[1..], share);
                if share * (1.0 - roles[0]) > best.1 {
                    best = (word, share * (1.0 - roles[0]));
                }
            }
        }
        // Two heads may both claim a span, so the sum may pass 1.
        let (any, most) =
            with_simd!(simd => (total(simd, probabilities), greatest(simd, probabilities)));
        let none = (1.0 - any).max(LEAST_NONE) * any.max(1.0);
        let floor = ROLE_BEAM * most;
        let mut scores: Vec<(Role, f32)> = Vec::with_capacity(MAX_ROLES + 1);
        for (role, &p) in self.roles.iter().zip(&*probabilities).filter(|&(_, &p)| p >= floor) {
            let place = scores.iter().take_while(|&&(_, other)| other >= p).count();
            if place < if any > 0.0 { MAX_ROLES } else { 1 } {
                scores.insert(place, (role.clone(), p));
                scores.truncate(MAX_ROLES);
            }
        }
        scores.iter_mut().for_each(|(_, p)| *p = (*p / none).max(LEAST_ODDS).ln());
        let span = Span::new(self.tokens[words.start], self.tokens[words.end - 1] + 1);
        Candidate::new(span, self.tokens[best.0], scores)
    }
}
