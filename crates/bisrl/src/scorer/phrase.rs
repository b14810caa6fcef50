//! The linear views: the phrase labeller, joined by Luo's two word labellers.

use bisrl_core::{Candidate, Chunk, ScoredFrame, Span};
use bisrl_dep_srl as luo;
use bisrl_phrase_srl::{Origin, Reading};

use super::Scorer;
use crate::model::{PhraseLabellers, ViewWeights};
use crate::plan::Plan;
use crate::side::Side;
use crate::{Error, View};

/// The labellers for the kind of tree that the side has.
pub(super) fn labellers<'a>(side: &Side<'a>) -> &'a PhraseLabellers {
    if side.uses_constituents { &side.language.constituents } else { &side.language.dependencies }
}

/// The side as the phrase labeller sees it.
pub(super) fn read<'a>(side: &'a Side) -> Result<Reading<'a>, Error> {
    let language = side.language;
    if !side.uses_constituents && side.sentence.dependencies.is_none() {
        return Err(language.lacks("parser"));
    }
    let labeller = language.require(&labellers(side).labeller, "labeller of dependency trees")?;
    let origin = if side.uses_constituents { Origin::Given } else { side.origin };
    Ok(labeller.read(&side.sentence, origin, language.rolesets()?)?)
}

pub(super) fn chunks(side: &Side) -> Result<Vec<Chunk>, Error> {
    Ok(side.language.require(&side.language.chunker, "chunker")?.chunk(&side.sentence))
}

pub(super) struct PhraseScorer<'a> {
    side: &'a Side<'a>,
    reading: Reading<'a>,
    fast: bool,
    weights: ViewWeights,
    /// One for each frame.
    phrases: Vec<bisrl_phrase_srl::Scorer<'a>>,
    /// The word labellers, which give the weighted mean of their two views.
    words: Option<luo::Scorer<'a>>,
}

impl<'a> PhraseScorer<'a> {
    pub(super) fn new(plan: &Plan, side: &'a Side<'a>) -> Result<Self, Error> {
        let weights = match side.uses_constituents {
            true => ViewWeights::default(),
            false => side.language.weights.views[usize::from(side.origin == Origin::Parsed)],
        };
        let kept = |view| plan.keeps(view) && (view == View::Phrase || !plan.fast);
        let weights = weights.keeping([View::Phrase, View::Dependency, View::Chunk].map(kept));
        Ok(Self {
            side,
            reading: read(side)?,
            fast: plan.fast,
            weights,
            phrases: Vec::new(),
            words: None,
        })
    }

    fn word_scorer(&self) -> Result<Option<luo::Scorer<'a>>, Error> {
        let (side, ViewWeights { dependency, chunk, .. }) = (self.side, self.weights);
        let view = match (dependency > 0.0, chunk > 0.0) {
            (false, false) => return Ok(None),
            (true, false) => luo::View::Dependency,
            (false, true) => luo::View::Chunk,
            (true, true) => luo::View::Both,
        };
        let Some(labeller) = side.language.luo.get()? else { return Ok(None) };
        let chunks = if chunk > 0.0 { chunks(side)? } else { Vec::new() };
        let scorer = labeller.scorer(&side.sentence, &chunks, view)?;
        Ok(Some(if view == luo::View::Both {
            scorer.weighted(chunk / dependency)?
        } else {
            scorer
        }))
    }

    /// Turns the phrase labeller's scores into those of all the views.
    fn joined(
        &self,
        phrases: &bisrl_phrase_srl::Scorer,
        mut candidates: Vec<Candidate>,
    ) -> Result<ScoredFrame, Error> {
        let (ViewWeights { phrase, dependency, chunk, bias }, predicate) =
            (self.weights, phrases.predicate());
        if phrase == 0.0 && self.words.is_some() {
            // The word views cannot choose among a word's phrases, so each word keeps its own.
            candidates.retain(|c| c.span == self.side.sentence.phrase_of(c.head, predicate));
        }
        for (_, score) in candidates.iter_mut().flat_map(|candidate| &mut candidate.scores) {
            *score = phrase * *score + bias;
        }
        let mut frame = ScoredFrame::new(predicate, phrases.roleset(), candidates);
        if let Some(words) = &self.words {
            frame.agree_with(&words.word_scores(&frame)?, dependency + chunk);
        }
        Ok(frame)
    }
}

impl Scorer for PhraseScorer<'_> {
    fn verb_scores(&self) -> Vec<f32> {
        self.reading.predicate_scores()
    }

    fn frames(&mut self, predicates: &[usize]) -> Result<Vec<ScoredFrame>, Error> {
        let reading = &self.reading;
        self.phrases =
            if self.fast { reading.quick_scorers(predicates) } else { reading.scorers(predicates) };
        if !self.phrases.is_empty() {
            self.words = self.word_scorer()?;
        }
        self.phrases.iter().map(|phrases| self.joined(phrases, phrases.candidates())).collect()
    }

    fn score_span(&self, frame: usize, span: Span) -> Option<Candidate> {
        let phrases = &self.phrases[frame];
        self.joined(phrases, vec![phrases.score(span)?]).ok()?.candidates.pop()
    }
}
