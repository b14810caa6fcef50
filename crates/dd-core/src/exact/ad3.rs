//! AD3, alternating directions dual decomposition (Martins and others), on one node.
//!
//! Every factor `f` has its share `s_f` of the scores of its free variables. An iteration is
//!
//! ```text
//! q_f ← argmax_{q ∈ hull(f)}  own_f(q) + s_f·q − η/2 ‖q − p‖²
//! p   ← the mean of the q_f
//! s_f ← s_f − η (q_f − p)
//! ```
//!
//! AD3 only proposes multipliers. Bounds come from evaluating the dual at them, so they hold
//! however far it is from converging.

use std::ops::Range;

use super::active_set::ActiveSet;
use super::node::{Node, charge, gain};
use crate::Literal;
use crate::factor::Problem;
use crate::linear::{Count, refill, reset};

/// The root-mean-square residual, primal and dual, at which the relaxation counts as solved.
const RESIDUAL: f64 = 1e-6;

#[derive(Clone, Debug, Default)]
pub(super) struct Ad3 {
    /// The free literals of the live rows, then the free variables of the custom factors.
    edges: Vec<Literal>,
    /// The edges of each factor, in the same order.
    ranges: Vec<Range<usize>>,
    /// `s` and `q`, by edge, as scores and marginals of the literal.
    shares: Vec<f64>,
    local: Vec<f64>,
    /// `p`, and the number of edges, by variable.
    marginals: Vec<f64>,
    degrees: Vec<f64>,
    sums: Vec<f64>,
    leaning: Vec<f64>,
    active_sets: Vec<ActiveSet>,
    /// `η`.
    penalty: f64,
}

impl Ad3 {
    /// Starts from the node's multipliers. Its rows must be fully propagated.
    pub(super) fn start(&mut self, problem: Problem<'_>, node: &Node) {
        self.edges.clear();
        self.ranges.clear();
        self.shares.clear();
        for live in &node.rows {
            let literals = problem.linear.literals(live.row);
            self.add_factor(node, literals.iter().map(|&literal| (literal, live.multiplier)));
        }
        let mut multipliers = node.custom_multipliers.iter().copied();
        for custom in problem.customs {
            self.add_factor(node, custom.variables.iter().map(|&v| v.into()).zip(&mut multipliers));
        }
        reset(&mut self.degrees, node.gains.len(), 0.0);
        for edge in &self.edges {
            self.degrees[edge.index()] += 1.0;
        }
        for (&edge, share) in self.edges.iter().zip(&mut self.shares) {
            *share += gain(&node.gains, edge) / self.degrees[edge.index()];
        }
        let start = |(&gain, &degree)| if degree > 0.0 { 0.5 } else { f64::from(gain > 0.0) };
        refill(&mut self.marginals, node.gains.iter().zip(&self.degrees).map(start));
        reset(&mut self.local, self.edges.len(), 0.0);
        reset(&mut self.active_sets, problem.customs.len(), ActiveSet::default());
        let scale = self.shares.iter().map(|s| s.abs()).sum::<f64>() / self.shares.len() as f64;
        self.penalty = if scale > 1e-9 { scale } else { 1.0 };
    }

    fn add_factor(&mut self, node: &Node, edges: impl Iterator<Item = (Literal, f64)>) {
        let start = self.edges.len();
        for (edge, share) in edges.filter(|(edge, _)| node.gains[edge.index()].is_finite()) {
            self.edges.push(edge);
            self.shares.push(share);
        }
        self.ranges.push(start..self.edges.len());
    }

    /// Iterates, and writes the multipliers reached to the node. Returns whether it has converged.
    pub(super) fn run(&mut self, problem: Problem<'_>, node: &mut Node, iterations: usize) -> bool {
        let (mut primal, mut dual) = (0.0, 0.0);
        for _ in 0..iterations {
            self.solve_factors(problem, node);
            (primal, dual) = self.average();
        }
        self.write_back(problem, node);
        // Keeping the two residuals level speeds up convergence.
        if primal > 10.0 * dual {
            self.penalty *= 2.0;
        } else if dual > 10.0 * primal {
            self.penalty /= 2.0;
        }
        primal.max(dual) <= RESIDUAL * RESIDUAL * self.edges.len() as f64
    }

    fn solve_factors(&mut self, problem: Problem<'_>, node: &mut Node) {
        for ((local, edge), share) in self.local.iter_mut().zip(&self.edges).zip(&self.shares) {
            *local = edge.marginal(self.marginals[edge.index()]) + share / self.penalty;
        }
        let (rows, customs) = self.ranges.split_at(node.rows.len());
        for (live, range) in node.rows.iter_mut().zip(rows) {
            let threshold = project(&mut self.local[range.clone()], live.row.count);
            live.multiplier = live.row.count.clip(self.penalty * threshold);
        }
        let customs = problem.customs.iter().zip(customs);
        for ((custom, range), active_set) in customs.zip(&mut self.active_sets) {
            active_set.project(custom, &node.gains, self.penalty, &mut self.local[range.clone()]);
        }
    }

    /// Updates `p` and `s`, and returns the squared primal and dual residuals.
    fn average(&mut self) -> (f64, f64) {
        reset(&mut self.sums, self.marginals.len(), 0.0);
        for (edge, &local) in self.edges.iter().zip(&self.local) {
            self.sums[edge.index()] += edge.marginal(local);
        }
        let (mut primal, mut dual) = (0.0, 0.0);
        for ((marginal, sum), &degree) in
            self.marginals.iter_mut().zip(&self.sums).zip(&self.degrees)
        {
            if degree > 0.0 {
                dual += degree * (sum / degree - *marginal).powi(2);
                *marginal = sum / degree;
            }
        }
        for ((edge, local), share) in self.edges.iter().zip(&self.local).zip(&mut self.shares) {
            let difference = local - edge.marginal(self.marginals[edge.index()]);
            *share -= self.penalty * difference;
            primal += difference * difference;
        }
        (primal, dual)
    }

    /// Recomputes the node's gains from the rows' multipliers and the custom factors' shares.
    fn write_back(&self, problem: Problem<'_>, node: &mut Node) {
        for (gain, &score) in node.gains.iter_mut().zip(&problem.linear.scores) {
            if gain.is_finite() {
                *gain = score;
            }
        }
        for (live, range) in node.rows.iter().zip(&self.ranges) {
            charge(&mut node.gains, &self.edges[range.clone()], live.multiplier);
        }
        let mut shares =
            self.ranges[node.rows.len()..].iter().flat_map(|r| &self.shares[r.clone()]);
        let variables = problem.customs.iter().flat_map(|custom| custom.variables);
        for (variable, multiplier) in variables.zip(&mut node.custom_multipliers) {
            let gain = &mut node.gains[variable.index()];
            if gain.is_finite()
                && let Some(&share) = shares.next()
            {
                *multiplier = share;
                *gain -= share;
            }
        }
    }

    /// How far each variable's marginal is above one half.
    pub(super) fn leaning(&mut self) -> &[f64] {
        refill(&mut self.leaning, self.marginals.iter().map(|marginal| marginal - 0.5));
        &self.leaning
    }

    /// The free variable whose marginal is nearest to one half, as the literal that it leans to.
    pub(super) fn most_fractional(&self) -> Option<Literal> {
        let distance = |&variable: &usize| (self.marginals[variable] - 0.5).abs();
        let free = (0..self.marginals.len()).filter(|&variable| self.degrees[variable] > 0.0);
        let best = free.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        (distance(&best) < 0.499).then(|| Literal::new(best, self.marginals[best] > 0.45))
    }
}

/// Projects a point onto a row's polytope, `q_l = clamp(a_l − τ, 0, 1)`, and returns `τ`.
fn project(point: &mut [f64], count: Count) -> f64 {
    let sum: f64 = point.iter().map(|a| a.clamp(0.0, 1.0)).sum();
    let inside = (count.allows_none() && sum <= 1.0) || (count.allows_many() && sum >= 1.0);
    let threshold = if inside { 0.0 } else { simplex_threshold(point) };
    for a in point {
        *a = (*a - threshold).clamp(0.0, 1.0);
    }
    threshold
}

/// Solves `Σ max(a_l − τ, 0) = 1` by Michelot's method: `τ` rises as coordinates drop out.
fn simplex_threshold(point: &[f64]) -> f64 {
    let mut threshold = f64::NEG_INFINITY;
    loop {
        let above = point.iter().filter(|&&a| a > threshold);
        let (sum, count) = above.fold((0.0, 0.0), |(sum, count), a| (sum + a, count + 1.0));
        let next = (sum - 1.0) / count;
        if next > threshold {
            threshold = next;
        } else {
            return threshold;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(mut point: [f64; 3], count: Count, expected: [f64; 3]) {
        project(&mut point, count);
        assert_eq!(point, expected);
    }

    #[test]
    fn projects_onto_each_kind_of_row() {
        check([1.0, 0.5, -1.0], Count::One, [0.75, 0.25, 0.0]);
        check([1.0, 0.5, -1.0], Count::AtMostOne, [0.75, 0.25, 0.0]);
        check([2.0, 0.5, -1.0], Count::AtLeastOne, [1.0, 0.5, 0.0]);
        check([0.25, 0.25, -1.0], Count::AtMostOne, [0.25, 0.25, 0.0]);
        check([0.25, 0.25, -1.0], Count::AtLeastOne, [0.5, 0.5, 0.0]);
    }
}
