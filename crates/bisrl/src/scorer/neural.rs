//! The view of a small network or of the pretrained encoder.

use bisrl_core::{Candidate, ScoredFrame, Span};
use bisrl_neural::{Analysis, Arguments};

use super::frame_files::fit_to_roleset;
use super::{Scorer, phrase};
use crate::Error;
use crate::side::Side;

pub(super) struct NeuralScorer<'a> {
    side: &'a Side<'a>,
    analysis: &'a Analysis<'a>,
    /// One for each frame. A bullet or tag that is given as a predicate has none.
    arguments: Vec<Option<Arguments<'a>>>,
    /// The numbered roles of each frame's roleset.
    roles: Vec<&'a str>,
}

impl<'a> NeuralScorer<'a> {
    pub(super) fn new(side: &'a Side<'a>, analysis: &'a Analysis<'a>) -> Self {
        Self { side, analysis, arguments: Vec::new(), roles: Vec::new() }
    }
}

/// The networks choose no senses, so a ranker does, or else the phrase labeller. The ranker also
/// gives each roleset's numbered roles.
pub(super) fn rolesets<'a>(
    side: &Side<'a>,
    predicates: &[usize],
) -> Result<Vec<(String, &'a str)>, Error> {
    let Side { language, sentence, .. } = side;
    if let Some(ranker) = language.senses.get()?.filter(|_| sentence.dependencies.is_some()) {
        return Ok(ranker.choose(sentence, predicates)?);
    }
    if !language.network.exists() && phrase::labellers(side).labeller.exists() {
        let reading = phrase::read(side)?;
        return Ok(predicates.iter().map(|&at| (reading.roleset(at), "")).collect());
    }
    Ok(predicates
        .iter()
        .map(|&at| ([sentence.tokens[at].lemma_or_norm(), ".XX"].concat(), ""))
        .collect())
}

fn log_odds(probability: f32) -> f32 {
    let probability = probability.clamp(1e-5, 1.0 - 1e-5);
    (probability / (1.0 - probability)).ln()
}

impl Scorer for NeuralScorer<'_> {
    fn verb_scores(&self) -> Vec<f32> {
        self.analysis.predicate_probabilities().iter().copied().map(log_odds).collect()
    }

    fn predicate_scores(&self) -> Option<Vec<f32>> {
        let both = self
            .analysis
            .predicate_probabilities()
            .iter()
            .zip(self.analysis.nonverbal_probabilities()?);
        Some(both.map(|(verbal, other)| log_odds(verbal + other)).collect())
    }

    fn frames(&mut self, predicates: &[usize]) -> Result<Vec<ScoredFrame>, Error> {
        if predicates.is_empty() {
            return Ok(Vec::new());
        }
        self.arguments = self.analysis.arguments_of_all(predicates);
        let names: Vec<_>;
        (names, self.roles) = rolesets(self.side, predicates)?.into_iter().unzip();
        let frame = |(frame, roleset): (usize, String)| {
            let mut candidates =
                self.arguments[frame].as_ref().map(Arguments::candidates).unwrap_or_default();
            candidates
                .iter_mut()
                .for_each(|candidate| fit_to_roleset(candidate, self.roles[frame]));
            ScoredFrame::new(predicates[frame], roleset, candidates)
        };
        Ok(names.into_iter().enumerate().map(frame).collect())
    }

    fn score_span(&self, frame: usize, span: Span) -> Option<Candidate> {
        let mut candidate = self.arguments[frame].as_ref()?.score(span)?;
        fit_to_roleset(&mut candidate, self.roles[frame]);
        Some(candidate)
    }
}
