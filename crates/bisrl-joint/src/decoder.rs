use bisrl_core::{Correspondence, Frame, ScoredFrame};
use dd_core::Graph;

use crate::error::{check_frame, check_pair};
use crate::labels::Choice;
use crate::problem::Problem;
use crate::solvers::{Report, Solvers};
use crate::{Error, Options};

/// A frame that was decoded alone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decoded {
    /// The frame, with its arguments from left to right.
    pub frame: Frame,
    /// Whether no frame scores more, to within 10⁻⁶.
    pub optimal: bool,
    /// The objective's value. The arguments of a fixed frame add nothing to it.
    pub objective: f64,
    /// The solver's passes over the problem.
    pub iterations: usize,
}

/// Two frames that were decoded together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DecodedPair {
    /// The source frame.
    pub source: Frame,
    /// The target frame.
    pub target: Frame,
    /// Whether no two frames score more, to within 10⁻⁶.
    pub optimal: bool,
    /// Whether all corresponding arguments have consistent roles. Yang's subgradient steps stop as
    /// soon as they do, which alone does not make the result [`optimal`](Self::optimal).
    pub consistent: bool,
    /// The objective's value. The arguments of a fixed frame add only their rewards to it.
    pub objective: f64,
    /// The solver's passes over the problem.
    pub iterations: usize,
}

/// Turns scored candidates into frames.
///
/// Keep one decoder for each thread: it reuses its memory. Earlier calls never affect a result.
/// When a limit on work is reached, the frames still obey the constraints within each language,
/// and `optimal` is false. A [fixed](ScoredFrame::fixed) frame comes out as it went in, even where
/// it breaks them.
#[derive(Clone, Debug, Default)]
pub struct Decoder {
    /// The settings, which may be changed between calls.
    pub options: Options,
    problem: Problem,
    solvers: Solvers,
    choices: [Choice; 2],
}

impl Decoder {
    /// A decoder with the given settings.
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// Decodes one frame alone.
    ///
    /// # Errors
    /// If a score is NaN or above 10⁹, a span is empty, or the solver refuses the options.
    pub fn decode(&mut self, frame: &ScoredFrame) -> Result<Decoded, Error> {
        check_frame(frame)?;
        let (report, objective) = self.solve_alone(frame, 0)?;
        let frame = build(frame, &self.choices[0]);
        Ok(Decoded { frame, optimal: report.optimal, objective, iterations: report.iterations })
    }

    /// Decodes the frames of two corresponding predicates together.
    ///
    /// # Errors
    /// As for [`decode`](Self::decode), or if a correspondence does not fit the frames, or the
    /// agreement weight is invalid.
    pub fn decode_pair(
        &mut self,
        source: &ScoredFrame,
        target: &ScoredFrame,
        correspondences: &[Correspondence],
    ) -> Result<DecodedPair, Error> {
        let frames = [source, target];
        check_pair(frames, correspondences, self.options.agreement)?;
        let (report, objective) = if self.options.agreement == 0.0 || correspondences.is_empty() {
            self.solve_apart(frames)?
        } else {
            self.solve_together(frames, correspondences)?
        };
        let consistent =
            correspondences.iter().all(|pair| is_consistent(pair, target, &self.choices));
        let [source, target] = [0, 1].map(|side| build(frames[side], &self.choices[side]));
        let Report { optimal, iterations, .. } = report;
        Ok(DecodedPair { source, target, optimal, consistent, objective, iterations })
    }

    /// The factor graph of one frame, to benchmark solvers on or to write as an LP file. It leaves
    /// out the roles that an optimum can be shown to do without.
    ///
    /// # Errors
    /// If a score is NaN or above 10⁹, or a span is empty.
    pub fn problem(&mut self, frame: &ScoredFrame) -> Result<&Graph, Error> {
        check_frame(frame)?;
        self.problem.set_frame(frame, self.options.objective);
        Ok(&self.problem.graph)
    }

    /// The factor graph of a pair, like [`problem`](Self::problem).
    ///
    /// # Errors
    /// If [`decode_pair`](Self::decode_pair) would refuse the input.
    pub fn pair_problem(
        &mut self,
        source: &ScoredFrame,
        target: &ScoredFrame,
        correspondences: &[Correspondence],
    ) -> Result<&Graph, Error> {
        check_pair([source, target], correspondences, self.options.agreement)?;
        self.problem.set_pair([source, target], correspondences, &self.options);
        Ok(&self.problem.graph)
    }

    fn solve_alone(&mut self, frame: &ScoredFrame, side: usize) -> Result<(Report, f64), Error> {
        self.problem.set_frame(frame, self.options.objective);
        let choices = &mut self.choices[side..];
        solve(&self.problem, &mut self.solvers, &self.options, &[frame], choices)
    }

    fn solve_apart(&mut self, frames: [&ScoredFrame; 2]) -> Result<(Report, f64), Error> {
        let (mut report, source_value) = self.solve_alone(frames[0], 0)?;
        let (other, target_value) = self.solve_alone(frames[1], 1)?;
        report.optimal &= other.optimal;
        report.iterations = report.iterations.max(other.iterations);
        Ok((report, source_value + target_value))
    }

    fn solve_together(
        &mut self,
        frames: [&ScoredFrame; 2],
        correspondences: &[Correspondence],
    ) -> Result<(Report, f64), Error> {
        self.problem.set_pair(frames, correspondences, &self.options);
        solve(&self.problem, &mut self.solvers, &self.options, &frames, &mut self.choices)
    }
}

/// Solves the problem of `frames` into their `choices`, and gives the objective's value.
fn solve(
    problem: &Problem,
    solvers: &mut Solvers,
    options: &Options,
    frames: &[&ScoredFrame],
    choices: &mut [Choice],
) -> Result<(Report, f64), Error> {
    let (assignment, report) = solvers.solve(&problem.graph, options)?;
    for ((frame, labels), choice) in frames.iter().zip(&problem.labels).zip(&mut *choices) {
        match assignment {
            Some(assignment) => labels.read(assignment, choice),
            None => labels.choose_greedily(frame, options.objective, choice),
        }
    }
    let sides = problem.labels.iter().zip(&*choices).take(frames.len());
    let value = report.value.unwrap_or_else(|| sides.map(|(labels, c)| labels.score(c)).sum());
    Ok((report, value))
}

/// Whether two corresponding candidates have roles that go together, or one of them has none.
fn is_consistent(pair: &Correspondence, target: &ScoredFrame, choices: &[Choice; 2]) -> bool {
    let roles = choices[0][pair.source].zip(choices[1][pair.target]);
    let cell =
        roles.map(|(row, column)| row * target.candidates[pair.target].scores.len() + column);
    cell.and_then(|cell| pair.consistent.get(cell)).is_none_or(|&consistent| consistent)
}

/// The frame of a choice.
fn build(scored: &ScoredFrame, choice: &Choice) -> Frame {
    let chosen = scored.candidates.iter().zip(choice);
    let mut arguments: Vec<_> =
        chosen.filter_map(|(candidate, &role)| candidate.to_argument(role?)).collect();
    arguments.sort_by_key(|argument| argument.span.start);
    Frame::new(scored.predicate, scored.roleset.clone(), arguments)
}
