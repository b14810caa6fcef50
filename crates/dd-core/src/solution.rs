use crate::Literal;
use crate::linear::refill;

/// How solving ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// No assignment beats the one returned by more than the tolerance.
    Optimal,
    /// The subgradient solver stopped because all factors agreed. The assignment is feasible, but
    /// nothing proves it best.
    Agreed,
    /// A limit was reached. The best feasible assignment met, if any, is returned.
    LimitReached,
    /// No assignment satisfies every factor.
    Infeasible,
}

/// What is known of the optimum at one moment: `primal ≤ optimum ≤ dual`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// The score of the best feasible assignment so far; negative infinity if there is none.
    pub primal: f64,
    /// The lowest dual bound so far; infinity if there is none.
    pub dual: f64,
}

impl Bounds {
    pub(crate) const UNKNOWN: Self = Self { primal: f64::NEG_INFINITY, dual: f64::INFINITY };
}

/// A solver's answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub(crate) outcome: Outcome,
    /// Meaningful only when the primal bound is finite.
    pub(crate) assignment: Vec<bool>,
    pub(crate) bounds: Bounds,
    pub(crate) iterations: usize,
    pub(crate) nodes: usize,
    pub(crate) trace: Vec<Bounds>,
}

impl Solution {
    /// How solving ended.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The best feasible assignment found, by [`Variable::index`](crate::Variable::index).
    #[inline]
    pub fn assignment(&self) -> Option<&[bool]> {
        self.bounds.primal.is_finite().then_some(&self.assignment)
    }

    /// Whether there is an assignment and the literal holds in it.
    #[inline]
    pub fn holds(&self, literal: impl Into<Literal>) -> bool {
        let literal = literal.into();
        let value = self.assignment().and_then(|values| values.get(literal.index()));
        value.is_some_and(|&value| value != literal.is_negated())
    }

    /// The score of the assignment; negative infinity if there is none.
    pub fn value(&self) -> f64 {
        self.bounds.primal
    }

    /// A score that no feasible assignment exceeds, up to rounding. It is infinite if a factor is
    /// approximate, and negative infinity if the graph is infeasible.
    pub fn bound(&self) -> f64 {
        self.bounds.dual
    }

    /// The number of passes over the factors.
    pub fn iterations(&self) -> usize {
        self.iterations
    }

    /// The number of branch-and-bound nodes visited, roots included.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    /// The bounds after each node of the exact solver, or each subgradient iteration, if the
    /// options asked for them. The last entry has the final bounds.
    pub fn trace(&self) -> &[Bounds] {
        &self.trace
    }

    pub(crate) fn empty() -> Self {
        Self {
            outcome: Outcome::LimitReached,
            assignment: Vec::new(),
            bounds: Bounds::UNKNOWN,
            iterations: 0,
            nodes: 0,
            trace: Vec::new(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.outcome = Outcome::LimitReached;
        self.assignment.clear();
        self.bounds = Bounds::UNKNOWN;
        self.iterations = 0;
        self.nodes = 0;
        self.trace.clear();
    }

    /// Keeps a feasible assignment if it is the best so far.
    #[inline]
    pub(crate) fn offer(&mut self, assignment: &[bool], value: Option<f64>) {
        if let Some(value) = value.filter(|&value| value > self.bounds.primal) {
            self.bounds.primal = value;
            refill(&mut self.assignment, assignment.iter().copied());
        }
    }

    /// Keeps a dual bound if it is the lowest so far.
    pub(crate) fn tighten(&mut self, dual: f64) {
        self.bounds.dual = self.bounds.dual.min(dual).max(self.bounds.primal);
    }

    /// What the bounds prove.
    pub(crate) fn verdict(&self, tolerance: f64) -> Outcome {
        if self.bounds.dual == f64::NEG_INFINITY {
            Outcome::Infeasible
        } else if self.bounds.dual <= self.bounds.primal + tolerance {
            Outcome::Optimal
        } else {
            Outcome::LimitReached
        }
    }
}
