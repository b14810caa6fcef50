//! From scored candidates to frames and links.

use std::cell::RefCell;

use bisrl_arg_align::{Evidence, linked_predicates};
use bisrl_core::{Alignment, Correspondence, Frame, Link, ScoredFrame, Sentence};
use bisrl_joint::{Decoder, Objective};

use super::projection;
use super::views::Scores;
use crate::model::{Bridge, Pull};
use crate::{Bdp, Error, Options, Solver, System};

/// What aligned arguments with consistent roles gain under `zhuang`, beside their probabilities.
const ZHUANG_REWARD: f32 = 0.5;
/// Under `joint`, the candidates that are at least this probable are projected.
const LIKELY: f32 = 0.5;

/// The decoding problem of two corresponding predicates.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// The source predicate's candidates.
    pub source: ScoredFrame,
    /// The target predicate's candidates.
    pub target: ScoredFrame,
    /// The candidates that may be partners.
    pub correspondences: Vec<Correspondence>,
}

thread_local! {
    static DECODER: RefCell<Decoder> = RefCell::new(Decoder::new(bisrl_joint::Options::new(Objective::Joint)));
}

/// Runs `work` on this thread's decoder, set up for the options.
fn with_decoder<T>(options: &Options, work: impl FnOnce(&mut Decoder) -> T) -> T {
    let mut settings = bisrl_joint::Options::new(match options.system {
        System::Yang | System::YangMono => Objective::Yang,
        System::Zhuang => Objective::Zhuang,
        _ => Objective::Joint,
    });
    settings.solver = options.solver.map(|solver| match solver {
        Solver::Subgradient => bisrl_joint::Solver::Subgradient,
        #[cfg(feature = "ilp")]
        Solver::Ilp => bisrl_joint::Solver::Ilp,
        _ => bisrl_joint::Solver::Exact,
    });
    settings.agreement = options.agreement;
    if options.solver.map_or(options.system == System::Yang, |solver| solver == Solver::Subgradient)
    {
        settings.max_iterations = options.iterations;
    }
    DECODER.with_borrow_mut(|decoder| {
        decoder.options = settings;
        work(decoder)
    })
}

/// One side's frames, and whether each is proved the best.
pub(super) struct Frames {
    pub(super) frames: Vec<Frame>,
    optimal: Vec<bool>,
}

impl Frames {
    /// Decodes a side as its own language would, so without the candidates of projection.
    pub(super) fn alone(scores: &mut Scores, options: &Options) -> Result<Self, Error> {
        if let Some(frames) = scores.decoded.take() {
            return Ok(Self { optimal: vec![false; frames.len()], frames });
        }
        with_decoder(options, |decoder| {
            let mut all = Self { frames: Vec::new(), optimal: Vec::new() };
            for frame in &scores.frames {
                let decoded = if frame.candidates.iter().any(|candidate| candidate.projected) {
                    let mut own = frame.clone();
                    own.candidates.retain(|candidate| !candidate.projected);
                    decoder.decode(&own)?
                } else {
                    decoder.decode(frame)?
                };
                all.frames.push(decoded.frame);
                all.optimal.push(decoded.optimal);
            }
            Ok(all)
        })
    }

    /// Puts a jointly decoded frame in the place of the lone one, and marks what differs.
    fn replace(&mut self, at: usize, mut frame: Frame, optimal: bool) {
        for argument in &mut frame.arguments {
            let alone =
                self.frames[at].arguments.iter().filter(|alone| alone.span == argument.span);
            argument.changed = alone.clone().all(|alone| alone.role != argument.role);
            argument.changed_from =
                alone.map(|alone| alone.role.clone()).find(|_| argument.changed);
        }
        (self.frames[at], self.optimal[at]) = (frame, optimal);
    }
}

/// Two aligned sentences.
pub(super) struct Together<'a> {
    pub(super) bridge: &'a Bridge,
    pub(super) pull: &'a Pull,
    pub(super) options: &'a Options,
    pub(super) sentences: [&'a Sentence; 2],
    pub(super) alignment: &'a Alignment,
    pub(super) evidence: Evidence,
}

/// Two paired frames, by their places, with their candidates that may be partners.
pub(super) type Pairing = ([usize; 2], Vec<Correspondence>);

impl Together<'_> {
    /// Pairs the predicates, and adds the candidates that projection recovers.
    pub(super) fn pair(
        &self,
        scores: &mut [Scores; 2],
        alone: &[Frames; 2],
    ) -> Result<Vec<Pairing>, Error> {
        let [source, target] =
            [0, 1].map(|side| (self.sentences[side], alone[side].frames.as_slice()));
        let pairs: Vec<_> = if self.options.system.is_yang() {
            let words =
                |frames: &[Frame]| frames.iter().map(|frame| frame.predicate).collect::<Vec<_>>();
            linked_predicates(&words(source.1), &words(target.1), self.alignment)
        } else {
            let found = self.bridge.arguments.pair_predicates(source, target, &self.evidence);
            found.into_iter().map(|(source, target, _)| (source, target)).collect()
        };
        let correspond =
            |(source, target)| Ok(([source, target], self.correspond(scores, [source, target])?));
        pairs.into_iter().map(correspond).collect()
    }

    fn correspond(
        &self,
        scores: &mut [Scores; 2],
        at: [usize; 2],
    ) -> Result<Vec<Correspondence>, Error> {
        let Self { bridge, pull, options, sentences, alignment, evidence } = self;
        let bdp = options.bdp.unwrap_or(match options.system {
            System::Yang => Bdp::Both,
            System::Joint if pull.projection.is_some() => Bdp::Both,
            _ => Bdp::Off,
        });
        if options.system.is_yang() {
            let settings = projection::settings(options, bdp, None);
            let mut aligned =
                projection::recover(*sentences, scores, at, alignment, &settings, 0.0)?;
            let [source, target] =
                [0, 1].map(|side| (sentences[side], &scores[side].frames[at[side]]));
            let consistency = bridge.arguments.consistency();
            consistency.constrain(source, target, &mut aligned);
            if options.system == System::Zhuang {
                consistency.reward(source, target, &mut aligned, ZHUANG_REWARD);
            }
            return Ok(aligned);
        }
        if options.system != System::Joint || options.agreement == 0.0 {
            return Ok(Vec::new());
        }
        if bdp != Bdp::Off {
            let settings = projection::settings(options, bdp, Some(pull.projection.unwrap_or(0.0)));
            projection::recover(*sentences, scores, at, alignment, &settings, LIKELY)?;
        }
        let [source, target] = [0, 1].map(|side| &scores[side].frames[at[side]]);
        Ok(bridge.arguments.correspondences(source, target, evidence, &pull.rewards))
    }

    /// Decodes each pair of frames together, where the system does so, and links their arguments.
    pub(super) fn link(
        &self,
        scores: &[Scores; 2],
        frames: &mut [Frames; 2],
        pairings: &[Pairing],
    ) -> Result<Vec<Link>, Error> {
        let mut links = Vec::with_capacity(pairings.len());
        for (at, correspondences) in pairings {
            let [source, target] = [0, 1].map(|side| &scores[side].frames[at[side]]);
            let system = self.options.system;
            let pulls = system.is_yang() || system == System::Joint && self.options.agreement > 0.0;
            if pulls {
                let correspondences =
                    if system == System::YangMono { &[] } else { correspondences.as_slice() };
                let both = with_decoder(self.options, |decoder| {
                    decoder.decode_pair(source, target, correspondences)
                })?;
                frames[0].replace(at[0], both.source, both.optimal);
                frames[1].replace(at[1], both.target, both.optimal);
            }
            let [source, target] =
                [0, 1].map(|side| (self.sentences[side], &frames[side].frames[at[side]]));
            let arguments = self.bridge.arguments.link_arguments(source, target, &self.evidence);
            links.push(Link::new(
                at[0],
                at[1],
                frames[0].optimal[at[0]] && frames[1].optimal[at[1]],
                arguments,
            ));
        }
        links.sort_by_key(|link| link.source);
        Ok(links)
    }
}

impl System {
    /// Whether the system works on Yang's scores and intersected alignments.
    pub(super) fn is_yang(self) -> bool {
        matches!(self, Self::Yang | Self::YangMono | Self::Zhuang)
    }
}

#[cfg(test)]
mod tests {
    use bisrl_core::{Argument, Span};

    use super::*;

    #[test]
    fn what_the_other_language_changed_is_marked() {
        let frame = |roles: &[&str]| {
            let argument = |(at, &role): (usize, &&str)| Argument::new(role, Span::word(at), at);
            Frame::new(3, "go.01", roles.iter().enumerate().map(argument).collect())
        };
        let mut side = Frames { frames: vec![frame(&["A0", "A2"])], optimal: vec![true] };
        side.replace(0, frame(&["A0", "A1", "AM-TMP"]), true);
        let marks = side.frames[0].arguments.iter().map(|a| (a.changed, a.changed_from.clone()));
        assert_eq!(Vec::from_iter(marks), [(false, None), (true, Some("A2".into())), (true, None)]);
    }
}
