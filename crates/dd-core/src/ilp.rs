use microlp::{ComparisonOp, OptimizationDirection, SolutionStatus};

use crate::linear::Count;
use crate::{Error, Graph, Outcome, Solution};

/// Solves a graph with the integer linear programming library microlp, at its default settings.
///
/// The solution counts no iterations or nodes, and has no trace.
///
/// # Errors
/// If the graph is not well formed, or the library fails.
pub fn solve_ilp(graph: &Graph) -> Result<Solution, Error> {
    graph.check()?;
    let linear = &graph.linear;
    let mut program = microlp::Problem::new(OptimizationDirection::Maximize);
    let variables: Vec<_> = linear.scores.iter().map(|&s| program.add_binary_var(s)).collect();
    for &row in &linear.rows {
        let comparison = match row.count {
            Count::AtMostOne => ComparisonOp::Le,
            Count::One => ComparisonOp::Eq,
            Count::AtLeastOne => ComparisonOp::Ge,
        };
        let (terms, limit) = linear.inequality(row);
        program.add_constraint(terms.map(|(v, sign)| (variables[v], sign)), comparison, limit);
    }
    let mut solution = Solution::empty();
    match program.solve().map(|outcome| outcome.into_solution()) {
        Ok(Ok(found)) => {
            let assignment: Vec<_> = variables.iter().map(|&v| found.var_value(v) > 0.5).collect();
            solution.offer(&assignment, graph.value(&assignment));
            if found.status() == SolutionStatus::Optimal && solution.assignment().is_some() {
                solution.tighten(solution.value());
                solution.outcome = Outcome::Optimal;
            }
        }
        Ok(Err(_interrupted)) => {}
        Err(microlp::Error::Infeasible) => {
            solution.tighten(f64::NEG_INFINITY);
            solution.outcome = Outcome::Infeasible;
        }
        Err(error) => return Err(Error::Ilp(error.to_string())),
    }
    Ok(solution)
}
