//! Unit propagation over the rows, and greedy rounding on top of it.

use crate::Literal;
use crate::linear::{Linear, refill, reset};

/// A partial assignment that is kept closed under what each row forces.
#[derive(Clone, Debug, Default)]
pub(crate) struct Propagator {
    /// The rows that hold the literal in `slot` are `rows[starts[slot]..starts[slot + 1]]`.
    starts: Vec<usize>,
    rows: Vec<usize>,
    values: Vec<Option<bool>>,
    /// For each row, how many of its literals are not false.
    n_open: Vec<usize>,
    /// The literals made true, in order.
    trail: Vec<Literal>,
    order: Vec<usize>,
    rounded: Vec<bool>,
}

impl Propagator {
    /// Indexes the rows and draws their consequences. Returns false if they contradict each other.
    pub(crate) fn start(&mut self, linear: &Linear) -> bool {
        self.index(linear);
        reset(&mut self.values, linear.scores.len(), None);
        refill(&mut self.n_open, linear.rows.iter().map(|&row| linear.literals(row).len()));
        self.trail.clear();
        (0..linear.rows.len()).all(|row| self.require_one(linear, row)) && self.propagate(linear, 0)
    }

    fn index(&mut self, linear: &Linear) {
        reset(&mut self.starts, 2 * linear.scores.len() + 1, 0);
        for literal in linear.rows.iter().flat_map(|&row| linear.literals(row)) {
            self.starts[literal.slot()] += 1;
        }
        for slot in 1..self.starts.len() {
            self.starts[slot] += self.starts[slot - 1];
        }
        reset(&mut self.rows, linear.n_literals(), 0);
        for (index, &row) in linear.rows.iter().enumerate() {
            for literal in linear.literals(row) {
                self.starts[literal.slot()] -= 1;
                self.rows[self.starts[literal.slot()]] = index;
            }
        }
    }

    fn occurrences(&self, literal: Literal) -> std::ops::Range<usize> {
        self.starts[literal.slot()]..self.starts[literal.slot() + 1]
    }

    /// Whether the literal holds, if that is decided.
    pub(crate) fn truth(&self, literal: Literal) -> Option<bool> {
        self.values[literal.index()].map(|value| value != literal.is_negated())
    }

    /// Whether a row still constrains its undecided variables.
    pub(crate) fn is_live(&self, linear: &Linear, index: usize) -> bool {
        let literals = linear.literals(linear.rows[index]);
        self.n_open[index] > 1 && literals.iter().all(|&literal| self.truth(literal) != Some(true))
    }

    /// Makes the literal true, with all that follows. On a contradiction, changes nothing and
    /// returns false.
    pub(crate) fn assume(&mut self, linear: &Linear, literal: Literal) -> bool {
        let mark = self.trail.len();
        let consistent = self.set(literal) && self.propagate(linear, mark);
        if !consistent {
            self.undo(mark);
        }
        consistent
    }

    fn set(&mut self, literal: Literal) -> bool {
        if let Some(truth) = self.truth(literal) {
            return truth;
        }
        self.values[literal.index()] = Some(!literal.is_negated());
        self.trail.push(literal);
        for at in self.occurrences(!literal) {
            self.n_open[self.rows[at]] -= 1;
        }
        true
    }

    fn undo(&mut self, mark: usize) {
        for index in mark..self.trail.len() {
            let literal = self.trail[index];
            self.values[literal.index()] = None;
            for at in self.occurrences(!literal) {
                self.n_open[self.rows[at]] += 1;
            }
        }
        self.trail.truncate(mark);
    }

    fn propagate(&mut self, linear: &Linear, mut next: usize) -> bool {
        while let Some(&literal) = self.trail.get(next) {
            next += 1;
            let consistent = self.occurrences(literal).all(|at| {
                let row = linear.rows[self.rows[at]];
                row.count.allows_many()
                    || linear.literals(row).iter().all(|&rest| rest == literal || self.set(!rest))
            }) && self
                .occurrences(!literal)
                .all(|at| self.require_one(linear, self.rows[at]));
            if !consistent {
                return false;
            }
        }
        true
    }

    /// Sets the last open literal of a row that needs one.
    fn require_one(&mut self, linear: &Linear, index: usize) -> bool {
        let row = linear.rows[index];
        if row.count.allows_none() || self.n_open[index] > 1 {
            return true;
        }
        let last = linear.literals(row).iter().find(|&&open| self.truth(open) != Some(false));
        last.is_some_and(|&last| self.set(last))
    }

    /// Greedily finds an assignment that satisfies the rows, and follows the sign of each
    /// variable's `leaning` where it can. It does not backtrack, so it may fail.
    pub(crate) fn round(&mut self, linear: &Linear, leaning: &[f64]) -> Option<&[bool]> {
        let mut order = std::mem::take(&mut self.order);
        refill(&mut order, 0..leaning.len());
        order.sort_by(|&a, &b| leaning[b].total_cmp(&leaning[a]));
        // First the wanted variables, best first. Then those that earn nothing are ruled out, worst
        // first, so that a row that needs one keeps its best. What is left earns, if it still fits.
        let wanted = order.iter().take_while(|&&v| leaning[v] > 0.0).map(|&v| (v, true));
        let idle = order.iter().rev().filter(|&&v| linear.scores[v] <= 0.0).map(|&v| (v, false));
        let rest = order.iter().map(|&v| (v, true));
        let mark = self.trail.len();
        let complete = wanted.chain(idle).chain(rest).all(|(variable, value)| {
            let literal = Literal::new(variable, value);
            self.assume(linear, literal) || self.assume(linear, !literal)
        });
        refill(&mut self.rounded, self.values.iter().map(|&value| value == Some(true)));
        self.undo(mark);
        self.order = order;
        complete.then_some(&self.rounded)
    }
}
