//! The labellers of the two papers, which take their predicates from another labeller.

use bisrl_core::{Candidate, Frame, ScoredFrame, Span};
use bisrl_dep_srl::LabelOptions;
use bisrl_phrase_srl::{Reading, YangReading};

use super::Scorer;
use super::neural::{self, NeuralScorer};
use super::phrase::{chunks, labellers, read};
use crate::Error;
use crate::side::Side;

pub(super) struct YangScorer<'a> {
    side: &'a Side<'a>,
    /// Finds the predicates and rolesets, where no network does.
    phrases: Option<Reading<'a>>,
    yang: YangReading<'a>,
    predicates: Vec<usize>,
}

impl<'a> YangScorer<'a> {
    pub(super) fn new(side: &'a Side<'a>) -> Result<Self, Error> {
        let (phrases, language) =
            (side.by_network.is_none().then(|| read(side)).transpose()?, side.language);
        let labeller = language.require(&labellers(side).yang, "labeller of Yang's")?;
        let mut yang = labeller.read(&side.sentence, language.rolesets()?)?;
        if !side.uses_constituents {
            yang.bias = language.weights.yang_bias;
        }
        Ok(Self { side, phrases, yang, predicates: Vec::new() })
    }
}

impl Scorer for YangScorer<'_> {
    fn verb_scores(&self) -> Vec<f32> {
        match &self.side.by_network {
            Some(analysis) => NeuralScorer::new(self.side, analysis).verb_scores(),
            None => self.phrases.iter().flat_map(Reading::predicate_scores).collect(),
        }
    }

    fn frames(&mut self, predicates: &[usize]) -> Result<Vec<ScoredFrame>, Error> {
        self.predicates = predicates.to_vec();
        let rolesets = match &self.phrases {
            Some(phrases) => predicates.iter().map(|&at| phrases.roleset(at)).collect(),
            None => {
                neural::rolesets(self.side, predicates)?.into_iter().map(|(name, _)| name).collect()
            }
        };
        let frame = |(&at, roleset)| ScoredFrame::new(at, roleset, self.yang.candidates(at));
        Ok(predicates.iter().zip::<Vec<String>>(rolesets).map(frame).collect())
    }

    fn score_span(&self, frame: usize, span: Span) -> Option<Candidate> {
        self.yang.score(self.predicates[frame], span)
    }
}

/// Luo's labellers decode their own frames, which then count as settled.
pub(super) struct LuoScorer<'a> {
    side: &'a Side<'a>,
    phrases: Reading<'a>,
    options: LabelOptions,
    decoded: Option<Vec<Frame>>,
}

impl<'a> LuoScorer<'a> {
    pub(super) fn new(side: &'a Side<'a>, options: LabelOptions) -> Result<Self, Error> {
        Ok(Self { side, phrases: read(side)?, options, decoded: None })
    }
}

impl Scorer for LuoScorer<'_> {
    fn verb_scores(&self) -> Vec<f32> {
        self.phrases.predicate_scores()
    }

    fn frames(&mut self, predicates: &[usize]) -> Result<Vec<ScoredFrame>, Error> {
        let Side { language, sentence, .. } = self.side;
        let luo = language.require(&language.luo, "word labellers")?;
        let labelled = luo.label(sentence, &chunks(self.side)?, predicates, &self.options)?;
        let decoded =
            self.decoded.insert(labelled.into_iter().map(|labelled| labelled.frame).collect());
        Ok(decoded.iter().map(ScoredFrame::fixed).collect())
    }

    fn take_decoded(&mut self) -> Option<Vec<Frame>> {
        self.decoded.take()
    }
}
