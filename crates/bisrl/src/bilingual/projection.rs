//! Bi-directional projection between two paired frames.

use bisrl_bdp::{Direction, Side as Phrases, project};
use bisrl_core::{Alignment, Candidate, Correspondence, Sentence, Span};

use super::AlignedPair;
use crate::Error;
use crate::plan::{Coupling, Projection};
use crate::scorer::ScoredSide;

/// Under `joint`, the candidates that are at least this probable are projected.
const LIKELY: f32 = 0.5;

impl AlignedPair<'_> {
    /// Adds the candidates that projection recovers to two frames, where the system projects, and
    /// gives the pairs of candidates whose words align.
    pub(crate) fn project(
        &self,
        scored: &mut [ScoredSide; 2],
        frames: [usize; 2],
    ) -> Result<Vec<Correspondence>, Error> {
        let (plan, tuned) = (self.input.plan, self.agreement.projection);
        let Projection { direction, max_length_ratio, min_probability } = plan.projection;
        let mut settings = bisrl_bdp::Options::default();
        settings.direction = match direction {
            Some(Direction::ToSource) if self.input.reversed => Direction::ToTarget,
            Some(Direction::ToTarget) if self.input.reversed => Direction::ToSource,
            Some(direction) => direction,
            None if tuned.is_some() => Direction::Both,
            None => Direction::Off,
        };
        let (threshold, least) = match plan.coupling {
            Coupling::None => return Ok(Vec::new()),
            Coupling::LearnedRewards if settings.direction == Direction::Off => {
                return Ok(Vec::new());
            }
            Coupling::LearnedRewards => (tuned.unwrap_or(0.0), LIKELY),
            _ => (settings.min_probability, 0.0),
        };
        settings.max_length_ratio = max_length_ratio.unwrap_or(settings.max_length_ratio);
        settings.min_probability = min_probability.unwrap_or(threshold);
        recover(self.sentences, scored, frames, &self.alignment, &settings, least)
    }
}

/// Adds the candidates that projection recovers to two frames, and gives the aligned candidates:
/// Yang's set A. Candidates less probable than `least` are not projected.
fn recover(
    sentences: [&Sentence; 2],
    scores: &mut [ScoredSide; 2],
    frames: [usize; 2],
    alignment: &Alignment,
    settings: &bisrl_bdp::Options,
    least: f32,
) -> Result<Vec<Correspondence>, Error> {
    // Each side's phrases start with its candidates, so a candidate's two places are the same.
    let pools = [0, 1].map(|side| {
        let frame = &scores[side].frames[frames[side]];
        let mut phrases: Vec<Span> =
            frame.candidates.iter().map(|candidate| candidate.span).collect();
        let others = sentences[side].phrases(frame.predicate).into_iter().map(|(span, _)| span);
        phrases.extend(others.filter(|&span| frame.candidates.iter().all(|c| c.span != span)));
        let likely = |&at: &usize| frame.candidates[at].argument_probability() >= least;
        (frame.predicate, phrases, (0..frame.candidates.len()).filter(likely).collect::<Vec<_>>())
    });
    let [source, target] = [0, 1].map(|side| {
        let (predicate, phrases, start) = &pools[side];
        Phrases::new(sentences[side], *predicate, phrases, start)
    });
    let mut scored: Vec<(usize, usize, Candidate)> = Vec::new();
    let projection = project(&source, &target, alignment, settings, |which, place| {
        let side = which as usize;
        if let Some(known) = scores[side].frames[frames[side]].candidates.get(place) {
            return known.argument_probability();
        }
        let Some(candidate) = scores[side].scorer.score_span(frames[side], pools[side].1[place])
        else {
            return -1.0;
        };
        let probability = candidate.argument_probability();
        scored.push((side, place, candidate));
        probability
    })?;
    let added = [projection.source, projection.target];
    for (side, place, mut candidate) in scored {
        let candidates = &mut scores[side].frames[frames[side]].candidates;
        if added[side].contains(&place)
            && candidates.iter().all(|known| known.span != candidate.span)
        {
            candidate.projected = true;
            candidates.push(candidate);
        }
    }
    let find = |side: usize, place: usize| {
        let candidates = &scores[side].frames[frames[side]].candidates;
        candidates.iter().position(|candidate| candidate.span == pools[side].1[place])
    };
    let aligned = projection.pairs.iter().filter_map(|pair| {
        Some(Correspondence::new(find(0, pair.source)?, find(1, pair.target)?, pair.similarity))
    });
    Ok(aligned.collect())
}
