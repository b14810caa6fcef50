//! Runs the solver that the options name.

use dd_core::{
    ExactSolver, Graph, Outcome, Solution, StepSize, SubgradientOptions, SubgradientSolver,
};

use crate::{Error, Objective, Options, Solver};

const YANG_STEP: f64 = 0.1;
const YANG_ITERATIONS: usize = 30;
/// The exact solver's default budget, in visits to a literal, and the passes that it always has.
const WORK: usize = 50_000_000;
const MIN_ITERATIONS: usize = 100;

#[derive(Clone, Debug, Default)]
pub(crate) struct Solvers {
    exact: ExactSolver,
    subgradient: SubgradientSolver,
    #[cfg(feature = "ilp")]
    ilp: Option<Solution>,
}

/// How solving went.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Report {
    pub(crate) optimal: bool,
    /// The objective's value, if a feasible assignment was found.
    pub(crate) value: Option<f64>,
    pub(crate) iterations: usize,
}

impl Report {
    fn of(solution: &Solution) -> Self {
        Self {
            optimal: solution.outcome() == Outcome::Optimal,
            value: solution.assignment().map(|_| solution.value()),
            iterations: solution.iterations(),
        }
    }
}

type Answer<'a> = (Option<&'a [bool]>, Report);

impl Solvers {
    pub(crate) fn solve(&mut self, graph: &Graph, options: &Options) -> Result<Answer<'_>, Error> {
        let solution = match (options.solver, options.objective) {
            (None | Some(Solver::Subgradient), Objective::Yang) => {
                return self.yang(graph, options);
            }
            (None | Some(Solver::Exact), _) => {
                let affordable = || (WORK / graph.n_literals().max(1)).max(MIN_ITERATIONS);
                self.exact.options.max_iterations =
                    options.max_iterations.unwrap_or_else(affordable);
                self.exact.options.max_nodes = options.max_nodes;
                self.exact.solve(graph)?
            }
            (Some(Solver::Subgradient), _) => {
                let mut steps = SubgradientOptions::default();
                steps.max_iterations = options.max_iterations.unwrap_or(steps.max_iterations);
                self.subgradient.options = steps;
                self.subgradient.solve(graph)?
            }
            #[cfg(feature = "ilp")]
            (Some(Solver::Ilp), _) => self.ilp.insert(dd_core::solve_ilp(graph)?),
        };
        Ok((solution.assignment(), Report::of(solution)))
    }

    /// Yang's Algorithm 2. The one-of factors come first in the graph, so every iterate keeps
    /// them, and each forbidden pair gets a multiplier.
    fn yang(&mut self, graph: &Graph, options: &Options) -> Result<Answer<'_>, Error> {
        let steps = &mut self.subgradient.options;
        steps.step = StepSize::Constant(YANG_STEP);
        steps.max_iterations = options.max_iterations.unwrap_or(YANG_ITERATIONS);
        (steps.stop_at_agreement, steps.repair) = (true, false);
        let report = Report::of(self.subgradient.solve(graph)?);
        Ok((Some(self.subgradient.last_assignment()), report))
    }
}
