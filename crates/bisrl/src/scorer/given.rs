//! Frames that are kept as they are, and scores from the user's own labeller.

use bisrl_core::ScoredFrame;

use super::Scorer;
use crate::Error;
use crate::side::Side;

pub(super) struct GivenScorer<'a>(pub(super) &'a Side<'a>);

impl Scorer for GivenScorer<'_> {
    fn verb_scores(&self) -> Vec<f32> {
        Vec::new()
    }

    /// The input has its own predicates.
    fn frames(&mut self, _: &[usize]) -> Result<Vec<ScoredFrame>, Error> {
        Ok(match &self.0.fixed {
            Some(frames) => frames.iter().map(ScoredFrame::fixed).collect(),
            None => self.0.sentence.scores.clone().unwrap_or_default(),
        })
    }
}
