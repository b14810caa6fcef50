//! The projected subgradient method.

mod relaxation;

use self::relaxation::Relaxation;
use crate::error::check_tolerance;
use crate::factor::Problem;
use crate::linear::refill;
use crate::propagate::Propagator;
use crate::{Error, Factor, FactorId, Graph, MAX_SCORE, Outcome, Solution};

/// How far the multipliers move along the subgradient `g` in iteration `t`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum StepSize {
    /// `c`.
    Constant(f64),
    /// `c / t`.
    Harmonic(f64),
    /// `c / √t`.
    InverseSqrt(f64),
    /// `c / (1 + k)`, where `k` counts the iterations in which the dual rose.
    Adaptive(f64),
    /// Polyak's `c · (dual − best primal) / ‖g‖²`, and `c / t` until there is a primal.
    Polyak(f64),
}

impl StepSize {
    fn check(self) -> Result<(), Error> {
        use StepSize::{Adaptive, Constant, Harmonic, InverseSqrt, Polyak};
        let (Constant(c) | Harmonic(c) | InverseSqrt(c) | Adaptive(c) | Polyak(c)) = self;
        if c > 0.0 && c <= MAX_SCORE {
            Ok(())
        } else {
            Err(Error::InvalidOption("the step size must be above 0 and at most 1e9"))
        }
    }

    fn at(self, iteration: usize, n_rises: usize, gap: f64, squared_norm: f64) -> f64 {
        match self {
            Self::Constant(c) => c,
            Self::Polyak(c) if gap > 0.0 && gap.is_finite() && squared_norm > 0.0 => {
                (c * gap / squared_norm).min(MAX_SCORE)
            }
            Self::Harmonic(c) | Self::Polyak(c) => c / iteration as f64,
            Self::InverseSqrt(c) => c / (iteration as f64).sqrt(),
            Self::Adaptive(c) => c / (1 + n_rises) as f64,
        }
    }
}

/// The settings of a [`SubgradientSolver`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SubgradientOptions {
    /// The default is `Adaptive(1.0)`.
    pub step: StepSize,
    /// The most iterations, at least 1. Each asks every oracle once. The default is 200.
    pub max_iterations: usize,
    /// The absolute gap at which an assignment counts as optimal. The default is 10⁻⁶.
    pub tolerance: f64,
    /// Whether to stop at the first iterate that every factor accepts, proved or not. The default
    /// is false, which goes on looking for a proof as long as a multiplier can move.
    pub stop_at_agreement: bool,
    /// Whether to look for feasible assignments near the iterates on which the factors differ, by
    /// greedy rounding and by trying each custom factor's configuration on the others. The default
    /// is true.
    pub repair: bool,
    /// Whether to record [`Solution::trace`]. The default is false.
    pub trace: bool,
}

impl Default for SubgradientOptions {
    fn default() -> Self {
        Self {
            step: StepSize::Adaptive(1.0),
            max_iterations: 200,
            tolerance: 1e-6,
            stop_at_agreement: false,
            repair: true,
            trace: false,
        }
    }
}

/// Dual decomposition by subgradient steps. It proves an optimum only where the relaxation is tight
/// and the steps happen to close the gap, and it seldom detects infeasibility.
///
/// The subproblems are the custom factors, and each built-in factor that shares no variable with
/// an earlier such subproblem. Every other built-in factor is relaxed with one multiplier. So add
/// first the factors that every iterate should satisfy.
#[derive(Clone, Debug)]
pub struct SubgradientSolver {
    /// The settings, which may be changed between graphs.
    pub options: SubgradientOptions,
    relaxation: Relaxation,
    propagator: Propagator,
    trial: Vec<bool>,
    solution: Solution,
}

impl Default for SubgradientSolver {
    fn default() -> Self {
        Self::new(SubgradientOptions::default())
    }
}

impl SubgradientSolver {
    /// A solver with the given settings.
    pub fn new(options: SubgradientOptions) -> Self {
        Self {
            options,
            relaxation: Relaxation::default(),
            propagator: Propagator::default(),
            trial: Vec::new(),
            solution: Solution::empty(),
        }
    }

    /// Solves a graph, as far as the method can.
    ///
    /// # Errors
    /// If the graph is not well formed, an option is invalid, or a custom factor returns NaN.
    pub fn solve<F: Factor>(&mut self, graph: &Graph<F>) -> Result<&Solution, Error> {
        check_tolerance(self.options.tolerance)?;
        self.options.step.check()?;
        if self.options.max_iterations == 0 {
            return Err(Error::InvalidOption("the subgradient method needs an iteration"));
        }
        self.solution.outcome = graph.with_problem(|problem| Ok(self.run(problem)))?;
        Ok(&self.solution)
    }

    /// The last iterate of the last graph solved, which may break the relaxed factors. Where
    /// subproblems differ on a variable, it has the first one's value, built-in factors first.
    pub fn last_assignment(&self) -> &[bool] {
        &self.relaxation.assignment
    }

    /// What a custom factor of the last graph solved chose in the last iteration.
    pub fn last_configuration(&self, factor: FactorId) -> Option<&[bool]> {
        self.relaxation.configuration(factor.0)
    }

    fn run(&mut self, problem: Problem<'_>) -> Outcome {
        self.solution.clear();
        self.relaxation.start(problem);
        let rounds = self.options.repair && !problem.linear.rows.is_empty();
        let contradictory = rounds && !self.propagator.start(problem.linear);
        let exact = problem.first_inexact().is_none();
        let (mut previous, mut n_rises) = (f64::INFINITY, 0);
        for iteration in 1..=self.options.max_iterations {
            self.solution.iterations = iteration;
            let Some(iterate) = self.relaxation.maximize(problem).filter(|_| !contradictory) else {
                self.record(f64::NEG_INFINITY);
                return Outcome::Infeasible;
            };
            self.solution.offer(&self.relaxation.assignment, iterate.value);
            if iterate.value.is_none() && self.options.repair {
                self.repair(problem, rounds);
            }
            self.record(if exact { iterate.dual } else { f64::INFINITY });
            if self.solution.verdict(self.options.tolerance) == Outcome::Optimal {
                return Outcome::Optimal;
            }
            let stuck = iterate.squared_norm == 0.0;
            if iterate.value.is_some() && (self.options.stop_at_agreement || stuck) {
                return Outcome::Agreed;
            }
            n_rises += usize::from(iterate.dual > previous);
            previous = iterate.dual;
            let gap = iterate.dual - self.solution.value();
            let step = self.options.step.at(iteration, n_rises, gap, iterate.squared_norm);
            self.relaxation.step(problem, step);
        }
        Outcome::LimitReached
    }

    fn record(&mut self, dual: f64) {
        self.solution.tighten(dual);
        if self.options.trace {
            self.solution.trace.push(self.solution.bounds);
        }
    }

    fn repair(&mut self, problem: Problem<'_>, rounds: bool) {
        let relaxation = &mut self.relaxation;
        if rounds && let Some(found) = self.propagator.round(problem.linear, relaxation.leaning()) {
            self.solution.offer(found, problem.value_within_rows(found));
        }
        for (index, custom) in problem.customs.iter().enumerate() {
            refill(&mut self.trial, relaxation.assignment.iter().copied());
            let configuration = relaxation.configuration(index).unwrap_or_default();
            for (variable, &value) in custom.variables.iter().zip(configuration) {
                self.trial[variable.index()] = value;
            }
            self.solution.offer(&self.trial, problem.value(&self.trial));
        }
    }
}
