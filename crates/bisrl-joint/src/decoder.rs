use bisrl_core::{ArgumentLink, Correspondence, Frame, ScoredFrame};
use dd_core::Graph;

use crate::error::{check_frame, check_pair};
use crate::labels::Choice;
use crate::problem::Problem;
use crate::solvers::{Report, Solvers};
use crate::{Error, Options, links};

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
    /// The arguments that correspond, in the source's order. Each has one link at most: that of
    /// highest overlap among those still free, whatever it earns.
    pub links: Vec<ArgumentLink>,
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
    /// For each side: the result, what the side would choose alone, and its arguments' candidates.
    choices: [Choice; 2],
    alone: [Choice; 2],
    orders: [Vec<usize>; 2],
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
        let frame = build(frame, &self.alone[0], None, &mut self.orders[0]);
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
            if self.options.mark_changes {
                self.solve_apart(frames)?;
            }
            self.solve_together(frames, correspondences)?
        };
        let mut links = links::between_chosen(target, &self.choices, correspondences);
        let consistent = links.iter().all(|link| link.consistent);
        let [source, target] = [0, 1].map(|side| {
            let alone = self.options.mark_changes.then_some(&self.alone[side]);
            build(frames[side], &self.choices[side], alone, &mut self.orders[side])
        });
        links::match_arguments(&mut links, &self.orders);
        let Report { optimal, iterations, .. } = report;
        Ok(DecodedPair { source, target, links, optimal, consistent, objective, iterations })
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
        let choices = &mut self.alone[side..];
        solve(&self.problem, &mut self.solvers, &self.options, &[frame], choices)
    }

    fn solve_apart(&mut self, frames: [&ScoredFrame; 2]) -> Result<(Report, f64), Error> {
        let (mut report, source_value) = self.solve_alone(frames[0], 0)?;
        let (other, target_value) = self.solve_alone(frames[1], 1)?;
        report.optimal &= other.optimal;
        report.iterations = report.iterations.max(other.iterations);
        self.choices.clone_from(&self.alone);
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

/// The frame of a choice. `order` receives the candidate of each argument.
fn build(
    scored: &ScoredFrame,
    choice: &Choice,
    alone: Option<&Choice>,
    order: &mut Vec<usize>,
) -> Frame {
    order.clear();
    order.extend((0..choice.len()).filter(|&candidate| choice[candidate].is_some()));
    order.sort_by_key(|&candidate| scored.candidates[candidate].span.start);
    let mut arguments = Vec::with_capacity(order.len());
    arguments.extend(order.iter().filter_map(|&index| {
        let candidate = &scored.candidates[index];
        let mut argument = candidate.to_argument(choice[index]?)?;
        if let Some(alone) = alone.filter(|alone| alone[index] != choice[index]) {
            argument.changed = true;
            argument.changed_from = alone[index].map(|role| candidate.scores[role].0.clone());
        }
        Some(argument)
    }));
    Frame::new(scored.predicate, scored.roleset.clone(), arguments)
}
