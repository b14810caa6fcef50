//! From an analysed sentence to scored candidates. A new labeller is one more [`Scorer`].

mod blend;
mod frame_files;
mod given;
mod neural;
mod papers;
mod phrase;

use bisrl_core::{Candidate, Frame, ScoredFrame, Span};

use self::given::GivenScorer;
use self::papers::{LuoScorer, YangScorer};
use crate::plan::{Plan, Scoring, Stage};
use crate::side::{Input, Side};
use crate::{Error, Predicates};

/// A side's predicates are the words with higher log odds than this.
const PREDICATE_THRESHOLD: f32 = -0.3;

/// A labeller's view of one sentence. Every score is in log odds.
pub(crate) trait Scorer {
    /// How likely each word is to be a verb or copula with a frame.
    fn verb_scores(&self) -> Vec<f32>;

    /// How likely each word is to be a predicate of any kind, if the labeller can tell.
    fn predicate_scores(&self) -> Option<Vec<f32>> {
        None
    }

    /// The roleset and candidates of each of these predicates. It is called once.
    fn frames(&mut self, predicates: &[usize]) -> Result<Vec<ScoredFrame>, Error>;

    /// Scores one more span for one of those frames, if it can.
    fn score_span(&self, _frame: usize, _span: Span) -> Option<Candidate> {
        None
    }

    /// Those frames decoded, if the labeller decodes its own.
    fn take_decoded(&mut self) -> Option<Vec<Frame>> {
        None
    }
}

/// A side's scored frames, and the scorer that can add spans to them.
pub(crate) struct ScoredSide<'a> {
    pub(crate) frames: Vec<ScoredFrame>,
    pub(crate) scorer: Box<dyn Scorer + 'a>,
}

fn scorer<'a>(plan: &Plan, side: &'a Side<'a>) -> Result<Box<dyn Scorer + 'a>, Error> {
    Ok(match &plan.scoring {
        _ if !side.needs_scores() => Box::new(GivenScorer(side)),
        Scoring::Views => blend::of_views(plan, side)?,
        Scoring::Yang => Box::new(YangScorer::new(side)?),
        Scoring::Luo(options) => Box::new(LuoScorer::new(side, options.clone())?),
    })
}

fn find_predicates(plan: &Plan, side: &Side, scorer: &dyn Scorer) -> Result<Vec<usize>, Error> {
    if let Some(given) = &side.predicates {
        return Ok(given.clone());
    }
    let mut scores = scorer.verb_scores();
    if plan.predicates == Predicates::All && side.needs_scores() {
        let missing =
            || side.language.lacks("network that finds adjectives and nouns as predicates");
        let others = scorer.predicate_scores().ok_or_else(missing)?;
        scores.iter_mut().zip(others).for_each(|(score, other)| *score = score.max(other));
    }
    Ok((0..scores.len()).filter(|&word| scores[word] > PREDICATE_THRESHOLD).collect())
}

/// A pair's scored sides, or the first error in scoring them.
type Scored<'a> = Result<Vec<ScoredSide<'a>>, Error>;

/// Scores all the sources, then all the targets, if `last` needs that. A pair that has failed
/// already gives `None`.
pub(crate) fn score<'a>(
    inputs: &'a [Result<Input<'a>, Error>],
    last: Stage,
) -> Vec<Option<(&'a Input<'a>, Scored<'a>)>> {
    let mut all: Vec<_> =
        inputs.iter().map(|input| Some((input.as_ref().ok()?, Ok(Vec::new())))).collect();
    for which in (0..2).filter(|_| last >= Stage::Scores) {
        let start = |plan, side| {
            let scorer = scorer(plan, side)?;
            Ok::<_, Error>((find_predicates(plan, side, &*scorer)?, scorer))
        };
        let live = all.iter_mut().flatten().filter(|(_, scored)| scored.is_ok());
        let started = live.filter_map(|(input, scored)| {
            Some((start(input.plan, input.sides.get(which)?), scored))
        });
        for (started, scored) in started.collect::<Vec<_>>() {
            let side = started.and_then(|(predicates, mut scorer)| {
                Ok(ScoredSide { frames: scorer.frames(&predicates)?, scorer })
            });
            match (side, &mut *scored) {
                (Ok(side), Ok(sides)) => sides.push(side),
                (side, _) => *scored = side.map(|_| Vec::new()),
            }
        }
    }
    all
}
