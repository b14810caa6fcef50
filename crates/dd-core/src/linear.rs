//! The form that every built-in factor is reduced to: rows that count true literals.

use crate::Literal;

/// How many of a row's literals may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    AtMostOne,
    One,
    AtLeastOne,
}

impl Count {
    #[inline]
    pub(crate) fn allows_none(self) -> bool {
        self == Self::AtMostOne
    }

    #[inline]
    pub(crate) fn allows_many(self) -> bool {
        self == Self::AtLeastOne
    }

    #[inline]
    pub(crate) fn allows(self, n_true: usize) -> bool {
        (n_true > 0 || self.allows_none()) && (n_true < 2 || self.allows_many())
    }

    /// The nearest multiplier whose sign keeps `multiplier · (1 − Σ literals)` from being
    /// negative on any allowed assignment.
    #[inline]
    pub(crate) fn clip(self, multiplier: f64) -> f64 {
        match self {
            Self::AtMostOne => larger(multiplier, 0.0),
            Self::One => multiplier,
            Self::AtLeastOne => smaller(multiplier, 0.0),
        }
    }
}

/// `f64::max` without its care for NaN, which makes it one instruction.
#[inline]
pub(crate) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// `f64::min`, likewise.
#[inline]
pub(crate) fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    start: usize,
    end: usize,
    pub(crate) count: Count,
}

/// A score for each variable, and rows over distinct variables.
#[derive(Clone, Debug, Default)]
pub(crate) struct Linear {
    pub(crate) scores: Vec<f64>,
    pub(crate) rows: Vec<Row>,
    literals: Vec<Literal>,
}

impl Linear {
    pub(crate) fn clear(&mut self) {
        self.scores.clear();
        self.rows.clear();
        self.literals.clear();
    }

    #[inline]
    pub(crate) fn add_row(&mut self, count: Count, literals: impl Iterator<Item = Literal>) {
        let start = self.literals.len();
        self.literals.extend(literals);
        self.rows.push(Row { start, end: self.literals.len(), count });
    }

    #[inline]
    pub(crate) fn literals(&self, row: Row) -> &[Literal] {
        &self.literals[row.start..row.end]
    }

    pub(crate) fn n_literals(&self) -> usize {
        self.literals.len()
    }

    /// What a pass costs, in no particular unit; never 0.
    pub(crate) fn size(&self) -> usize {
        1 + self.scores.len() + self.literals.len()
    }

    #[inline]
    pub(crate) fn n_true(&self, row: Row, assignment: &[bool]) -> usize {
        self.literals(row).iter().filter(|literal| literal.holds(assignment)).count()
    }

    pub(crate) fn allows(&self, assignment: &[bool]) -> bool {
        self.rows.iter().all(|&row| row.count.allows(self.n_true(row, assignment)))
    }

    #[inline]
    pub(crate) fn value(&self, assignment: &[bool]) -> f64 {
        dot(&self.scores, assignment)
    }

    /// A row as `Σ coefficient · variable`, and the number that it is compared with.
    pub(crate) fn inequality(&self, row: Row) -> (impl Iterator<Item = (usize, f64)>, f64) {
        let literals = self.literals(row);
        let n_negated = literals.iter().filter(|literal| literal.is_negated()).count();
        let terms = literals.iter().map(|literal| (literal.index(), literal.signed(1.0)));
        (terms, 1.0 - n_negated as f64)
    }
}

/// The sum of the finite `scores` that are switched on.
#[inline]
pub(crate) fn dot(scores: &[f64], assignment: &[bool]) -> f64 {
    scores.iter().zip(assignment).fold(0.0, |sum, (score, &on)| sum + score * f64::from(on))
}

/// Refills a buffer, keeping its allocation.
#[inline]
pub(crate) fn refill<T>(buffer: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    buffer.clear();
    buffer.extend(items);
}

/// Refills a buffer with `len` copies of `value`.
#[inline]
pub(crate) fn reset<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}
