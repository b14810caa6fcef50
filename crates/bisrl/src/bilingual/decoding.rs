//! From scored candidates to frames, one side alone or both together.

use std::cell::RefCell;

use bisrl_core::{Correspondence, Frame, ScoredFrame};
use bisrl_joint::Decoder;

use crate::Error;
use crate::plan::{Coupling, Plan};
use crate::scorer::ScoredSide;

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

impl Problem {
    pub(crate) fn new(
        scored: &[ScoredSide; 2],
        frames: [usize; 2],
        correspondences: Vec<Correspondence>,
    ) -> Self {
        let [source, target] = [0, 1].map(|side| scored[side].frames[frames[side]].clone());
        Self { source, target, correspondences }
    }
}

/// Runs `work` on this thread's decoder, which keeps its buffers from one problem to the next.
fn with_decoder<T>(plan: &Plan, work: impl FnOnce(&mut Decoder) -> T) -> T {
    thread_local! {
        static DECODER: RefCell<Decoder> = RefCell::new(Decoder::new(Default::default()));
    }
    DECODER.with_borrow_mut(|decoder| {
        decoder.options.clone_from(&plan.decoder);
        work(decoder)
    })
}

/// One side's frames, and whether each is proved the best.
pub(crate) struct DecodedSide {
    pub(crate) frames: Vec<Frame>,
    pub(super) optimal: Vec<bool>,
}

impl DecodedSide {
    /// Decodes a side as its own language would, so without the candidates of projection.
    pub(crate) fn alone(scored: &mut ScoredSide, plan: &Plan) -> Result<Self, Error> {
        if let Some(frames) = scored.scorer.take_decoded() {
            return Ok(Self { optimal: vec![false; frames.len()], frames });
        }
        with_decoder(plan, |decoder| {
            let mut all = Self { frames: Vec::new(), optimal: Vec::new() };
            for frame in &scored.frames {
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

    /// Decodes two paired frames again, as one problem, where the system does so.
    pub(crate) fn together(
        decoded: &mut [Self; 2],
        scored: &[ScoredSide; 2],
        frames: [usize; 2],
        correspondences: &[Correspondence],
        plan: &Plan,
    ) -> Result<(), Error> {
        let correspondences = match plan.coupling {
            Coupling::None => return Ok(()),
            Coupling::Projection => &[],
            _ => correspondences,
        };
        let [source, target] = [0, 1].map(|side| &scored[side].frames[frames[side]]);
        let both =
            with_decoder(plan, |decoder| decoder.decode_pair(source, target, correspondences))?;
        decoded[0].replace(frames[0], both.source, both.optimal);
        decoded[1].replace(frames[1], both.target, both.optimal);
        Ok(())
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
        let mut side = DecodedSide { frames: vec![frame(&["A0", "A2"])], optimal: vec![true] };
        side.replace(0, frame(&["A0", "A1", "AM-TMP"]), true);
        let marks = side.frames[0].arguments.iter().map(|a| (a.changed, a.changed_from.clone()));
        assert_eq!(Vec::from_iter(marks), [(false, None), (true, Some("A2".into())), (true, None)]);
    }
}
