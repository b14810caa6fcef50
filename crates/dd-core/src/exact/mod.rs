//! The exact solver.
//!
//! Most graphs are easy, so a short search comes first, bounded by coordinate descent alone. If it
//! proves nothing, the graph is presolved and split, and each piece is searched with AD3 as well.

mod active_set;
mod ad3;
mod node;
mod presolve;
mod search;

use self::presolve::Presolved;
use self::search::{Effort, Search};
use crate::error::check_tolerance;
use crate::factor::Problem;
use crate::{Bounds, Error, Factor, Graph, Outcome, Solution};

/// The settings of an [`ExactSolver`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExactOptions {
    /// The absolute gap between the dual bound and an assignment's score at which the assignment
    /// counts as optimal. The default is 10⁻⁶.
    pub tolerance: f64,
    /// The most passes over the factors, by coordinate descent and AD3 together, in all nodes.
    /// A pass over an independent piece counts as its share of one. The default is a million.
    pub max_iterations: usize,
    /// The most branch-and-bound nodes, roots included. The default is 100,000.
    pub max_nodes: usize,
    /// The passes granted to the first search, which does without presolving and AD3. It takes no
    /// more than a quarter of either limit. The default is 400; 0 skips it.
    pub quick_iterations: usize,
    /// Whether to record [`Solution::trace`]. The default is false.
    pub trace: bool,
}

impl Default for ExactOptions {
    fn default() -> Self {
        Self {
            tolerance: 1e-6,
            max_iterations: 1_000_000,
            max_nodes: 100_000,
            quick_iterations: 400,
            trace: false,
        }
    }
}

/// Finds an optimal assignment and proves it, or stops at a limit.
///
/// Keep one solver for many graphs: it reuses its memory, and then solves an easy graph without
/// allocating. Earlier graphs never affect an answer.
#[derive(Clone, Debug)]
pub struct ExactSolver {
    /// The settings, which may be changed between graphs.
    pub options: ExactOptions,
    search: Search,
    solution: Solution,
}

impl Default for ExactSolver {
    fn default() -> Self {
        Self::new(ExactOptions::default())
    }
}

impl ExactSolver {
    /// A solver with the given settings.
    pub fn new(options: ExactOptions) -> Self {
        Self { options, search: Search::default(), solution: Solution::empty() }
    }

    /// Solves a graph.
    ///
    /// # Errors
    /// If the graph is not well formed, the tolerance is invalid, or a custom factor is approximate
    /// or returns NaN.
    pub fn solve<F: Factor>(&mut self, graph: &Graph<F>) -> Result<&Solution, Error> {
        graph.with_problem(|problem| self.run(problem))?;
        Ok(&self.solution)
    }

    fn run(&mut self, problem: Problem<'_>) -> Result<(), Error> {
        check_tolerance(self.options.tolerance)?;
        if let Some(factor) = problem.first_inexact() {
            return Err(Error::InexactFactor(factor));
        }
        self.solution.clear();
        if problem.customs.is_empty() && self.options.quick_iterations > 0 {
            let options = &self.options;
            let quick = ExactOptions {
                max_iterations: options.quick_iterations.min(options.max_iterations.div_ceil(4)),
                max_nodes: options.max_nodes.div_ceil(4),
                ..*options
            };
            self.search.run(problem, &quick, Effort::Quick, &mut self.solution);
        }
        if self.solution.outcome == Outcome::LimitReached {
            self.solve_in_pieces(problem);
        }
        Ok(())
    }

    fn solve_in_pieces(&mut self, problem: Problem<'_>) {
        match Presolved::new(problem) {
            Some(presolved) => self.search_pieces(problem, presolved),
            None => self.solution.tighten(f64::NEG_INFINITY),
        }
        if self.solution.outcome == Outcome::LimitReached {
            self.solution.outcome = self.solution.verdict(self.options.tolerance);
        }
        if self.options.trace {
            self.solution.trace.push(self.solution.bounds);
        }
    }

    fn search_pieces(&mut self, problem: Problem<'_>, presolved: Presolved) {
        let Presolved { mut assignment, pieces, fixed_value } = presolved;
        let whole = &mut self.solution;
        let mut done = Bounds { primal: fixed_value, dual: fixed_value };
        let mut all_optimal = true;
        let mut part = Solution::empty();
        // A pass over a piece counts as its share of a pass over the graph.
        let whole_size = problem.linear.size();
        let mut work = whole.iterations.saturating_mul(whole_size);
        let max_work = self.options.max_iterations.saturating_mul(whole_size);
        for (index, piece) in pieces.iter().enumerate() {
            let options = ExactOptions {
                tolerance: self.options.tolerance / pieces.len() as f64,
                max_iterations: (max_work - work) / piece.linear.size(),
                max_nodes: self.options.max_nodes - whole.nodes,
                ..self.options
            };
            part.clear();
            let customs = piece.customs(problem);
            let problem = Problem { linear: &piece.linear, customs: &customs };
            self.search.run(problem, &options, Effort::Thorough, &mut part);
            work += part.iterations * piece.linear.size();
            whole.iterations = work.div_ceil(whole_size);
            whole.nodes += part.nodes;
            if part.outcome == Outcome::Infeasible {
                return whole.tighten(f64::NEG_INFINITY);
            }
            // A piece's bounds say something of the whole only once all the others are done.
            let rest = if index + 1 == pieces.len() { done } else { Bounds::UNKNOWN };
            whole.trace.extend(part.trace.iter().map(|bounds| Bounds {
                primal: whole.bounds.primal.max(rest.primal + bounds.primal),
                dual: whole.bounds.dual.min(rest.dual + bounds.dual),
            }));
            for (&variable, &value) in piece.variables.iter().zip(&part.assignment) {
                assignment[variable] = value;
            }
            done = Bounds { primal: done.primal + part.value(), dual: done.dual + part.bound() };
            all_optimal &= part.outcome == Outcome::Optimal;
        }
        whole.offer(&assignment, Some(done.primal));
        whole.tighten(done.dual);
        if all_optimal {
            whole.outcome = Outcome::Optimal;
        }
    }
}
