//! Depth-first branch and bound.

use super::ExactOptions;
use super::ad3::Ad3;
use super::node::{Evaluation, Node, Sweep};
use crate::factor::Problem;
use crate::linear::larger;
use crate::propagate::Propagator;
use crate::{Bounds, Literal, Outcome, Solution};

/// Sweeps of coordinate descent at the root, and at any other node, before branching.
const ROOT_SWEEPS: usize = 8;
const NODE_SWEEPS: usize = 3;
/// Rounds of AD3 at the root, and at any other node. The bound is checked after each round.
const ROOT_ROUNDS: usize = 40;
const NODE_ROUNDS: usize = 4;
const ROUND_ITERATIONS: usize = 10;
/// The search stops, as at any limit, rather than let its open nodes outgrow this.
const MAX_STACK_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effort {
    /// Coordinate descent alone, which cannot move a custom factor's multipliers.
    Quick,
    /// AD3 and rounding as well.
    Thorough,
}

/// The memory of a search.
#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    stack: Vec<Node>,
    scratch: Scratch,
}

#[derive(Clone, Debug, Default)]
struct Scratch {
    assignment: Vec<bool>,
    ad3: Ad3,
    propagator: Propagator,
    /// The decisions that ended in a contradiction, the latest last, one for each variable.
    culprits: Vec<Literal>,
}

enum Visit {
    /// Nothing below the node is worth finding.
    Closed,
    /// Try `literal` and then its negation; `dual` is the dual function's value at the node.
    Branch {
        literal: Literal,
        dual: f64,
    },
    OutOfIterations,
}

struct Visitor<'a> {
    problem: Problem<'a>,
    options: &'a ExactOptions,
    effort: Effort,
    scratch: &'a mut Scratch,
    solution: &'a mut Solution,
    /// The highest bound on anything that was cut off.
    discarded: f64,
}

impl Search {
    /// Solves `problem` into a cleared `solution`.
    pub(super) fn run(
        &mut self,
        problem: Problem<'_>,
        options: &ExactOptions,
        effort: Effort,
        solution: &mut Solution,
    ) {
        let Self { stack, scratch } = self;
        scratch.culprits.clear();
        let discarded = f64::NEG_INFINITY;
        let mut visitor = Visitor { problem, options, effort, scratch, solution, discarded };
        if stack.is_empty() {
            stack.push(Node::default());
        }
        stack[0].start(problem);
        let max_depth = 1 + MAX_STACK_BYTES / stack[0].n_bytes().max(1);
        let mut depth = usize::from(effort == Effort::Quick || visitor.prepare(&mut stack[0]));
        while (1..=max_depth).contains(&depth) && visitor.solution.nodes < options.max_nodes {
            match visitor.visit(&mut stack[depth - 1]) {
                Visit::Closed => depth -= 1,
                Visit::Branch { literal, dual } => {
                    split(stack, depth, literal, dual);
                    depth += 1;
                }
                Visit::OutOfIterations => break,
            }
            if options.trace {
                let bounds = visitor.bounds(&stack[..depth]);
                visitor.solution.trace.push(bounds);
            }
        }
        solution.bounds = visitor.bounds(&stack[..depth]);
        solution.outcome = solution.verdict(options.tolerance);
        if depth == 0 && solution.assignment().is_some() {
            solution.outcome = Outcome::Optimal;
        }
    }
}

/// Replaces the top node by its two children, the one where `literal` holds uppermost.
fn split(stack: &mut Vec<Node>, depth: usize, literal: Literal, dual: f64) {
    if stack.len() == depth {
        stack.push(Node::default());
    }
    if let [parent, child, ..] = &mut stack[depth - 1..] {
        child.copy_from(parent);
        child.branch(literal, dual);
        parent.branch(!literal, dual);
    }
}

impl Visitor<'_> {
    fn bounds(&self, open: &[Node]) -> Bounds {
        let primal = self.solution.value();
        let closed = larger(primal, self.discarded);
        Bounds { primal, dual: open.iter().fold(closed, |dual, node| larger(dual, node.bound)) }
    }

    /// Gets a bound and a greedy assignment, so that there is an answer under any limit.
    /// Returns whether the root is still open.
    fn prepare(&mut self, root: &mut Node) -> bool {
        if !self.scratch.propagator.start(self.problem.linear) {
            return false;
        }
        self.evaluate(root);
        self.round(Some(&root.gains));
        !self.prunes(root)
    }

    fn visit(&mut self, node: &mut Node) -> Visit {
        if self.prunes(node) {
            return Visit::Closed;
        }
        let is_root = self.solution.nodes == 0;
        self.solution.nodes += 1;
        if let Some(end) = self.descend(node, if is_root { ROOT_SWEEPS } else { NODE_SWEEPS }) {
            return end;
        }
        let mut evaluation = self.evaluate(node);
        let mut fractional = None;
        if self.effort == Effort::Thorough && !self.prunes(node) {
            self.round(Some(&node.gains));
            if let Some(last) = self.relax(node, if is_root { ROOT_ROUNDS } else { NODE_ROUNDS }) {
                evaluation = last;
                fractional = self.scratch.ad3.most_fractional();
            }
        }
        if self.prunes(node) {
            return Visit::Closed;
        }
        let first_free = || node.gains.iter().position(|gain| gain.is_finite());
        let literal = (self.latest_culprit(node).or(fractional))
            .or_else(|| node.best_free(self.problem.linear, evaluation.worst_row?))
            .or_else(|| Some(Literal::new(first_free()?, true)));
        // With every variable fixed, the evaluation has offered the only assignment.
        let Some(literal) = literal else { return Visit::Closed };
        self.fix_hopeless(node, literal, evaluation.bound);
        Visit::Branch { literal, dual: evaluation.bound }
    }

    fn blame(&mut self, decision: Option<Literal>) {
        let variable = decision.map(Literal::variable);
        self.scratch.culprits.retain(|culprit| Some(culprit.variable()) != variable);
        self.scratch.culprits.extend(decision);
    }

    /// Until there is an assignment, bounds prune nothing. Returning to the latest contradiction
    /// keeps the search from meeting it anew under every unrelated choice.
    fn latest_culprit(&self, node: &Node) -> Option<Literal> {
        if self.solution.assignment().is_some() {
            return None;
        }
        self.scratch.culprits.iter().rfind(|l| node.gains[l.index()].is_finite()).map(|&l| !l)
    }

    /// Reduced-cost fixing: rules out the flips that cannot beat the best assignment, except that
    /// of the variable about to be branched on.
    fn fix_hopeless(&mut self, node: &mut Node, branch: Literal, dual: f64) {
        let margin = dual - (self.solution.value() + self.options.tolerance);
        if margin.is_finite() {
            let kept = node.gains[branch.index()];
            self.discarded = larger(self.discarded, dual - node.fix_beyond(margin));
            node.gains[branch.index()] = kept;
        }
    }

    /// Sweeps until the node is decided, or until `n_sweeps` are done and propagation has ended.
    fn descend(&mut self, node: &mut Node, n_sweeps: usize) -> Option<Visit> {
        for sweep in 1.. {
            if !self.spend_iteration() {
                return Some(Visit::OutOfIterations);
            }
            match node.sweep(self.problem.linear) {
                Sweep::Conflict => {
                    self.blame(node.decision);
                    return Some(Visit::Closed);
                }
                Sweep::Settled if self.problem.customs.is_empty() => {
                    node.decode(&mut self.scratch.assignment);
                    self.offer_maximiser();
                    return Some(Visit::Closed);
                }
                Sweep::Settled => break,
                Sweep::Moved if sweep >= n_sweeps => break,
                Sweep::Moved | Sweep::Fixed => {}
            }
        }
        None
    }

    /// Runs AD3 until the node is pruned, the relaxation is solved or the rounds are used up.
    fn relax(&mut self, node: &mut Node, n_rounds: usize) -> Option<Evaluation> {
        self.scratch.ad3.start(self.problem, node);
        let mut evaluation = None;
        for _ in 0..n_rounds {
            let left = self.options.max_iterations - self.solution.iterations;
            if left == 0 || self.prunes(node) {
                break;
            }
            let n_iterations = left.min(ROUND_ITERATIONS);
            let converged = self.scratch.ad3.run(self.problem, node, n_iterations);
            self.solution.iterations += n_iterations;
            evaluation = Some(self.evaluate(node));
            self.round(None);
            if converged {
                break;
            }
        }
        evaluation
    }

    fn spend_iteration(&mut self) -> bool {
        let allowed = self.solution.iterations < self.options.max_iterations;
        self.solution.iterations += usize::from(allowed);
        allowed
    }

    fn evaluate(&mut self, node: &mut Node) -> Evaluation {
        let evaluation = node.evaluate(self.problem, &mut self.scratch.assignment);
        node.bound = node.bound.min(evaluation.bound);
        if evaluation.within_rows {
            self.offer_maximiser();
        }
        evaluation
    }

    fn offer_maximiser(&mut self) {
        let assignment = &self.scratch.assignment;
        self.solution.offer(assignment, self.problem.value_within_rows(assignment));
    }

    /// Offers a greedy rounding of the given gains, or else of AD3's marginals.
    fn round(&mut self, gains: Option<&[f64]>) {
        let Scratch { ad3, propagator, .. } = &mut *self.scratch;
        let leaning = gains.unwrap_or_else(|| ad3.leaning());
        if let Some(assignment) = propagator.round(self.problem.linear, leaning) {
            self.solution.offer(assignment, self.problem.value_within_rows(assignment));
        }
    }

    fn prunes(&mut self, node: &Node) -> bool {
        let hopeless = node.bound <= self.solution.value() + self.options.tolerance;
        if hopeless {
            self.discarded = larger(self.discarded, node.bound);
        }
        hopeless
    }
}
