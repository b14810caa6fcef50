//! The dual that the subgradient method descends.
//!
//! The built-in factors form one subproblem, and each custom factor another. Each holds a copy of
//! its variables and a share `s` of their scores, the shares of a variable summing to its score:
//!
//! ```text
//! L(u, s) = max_{x ∈ kept rows} [ s₀·x + Σ_{relaxed f} u_f (1 − Σ_{l∈f} x_l) ]
//!         + Σ_c max_y [ own_c(y) + s_c·y ]
//! ```

use std::ops::Range;

use crate::factor::Problem;
use crate::linear::{Linear, Row, dot, refill, reset};

#[derive(Clone, Copy, Debug)]
struct Relaxed {
    row: Row,
    multiplier: f64,
    /// `Σ_l x_l − 1` at the last iterate.
    excess: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Relaxation {
    /// Rows with no variable in common, which every iterate satisfies.
    kept: Vec<Row>,
    relaxed: Vec<Relaxed>,
    /// By variable: whether the built-in subproblem has a copy, and the number of all copies.
    built_in: Vec<bool>,
    n_copies: Vec<f64>,
    /// By variable: `s₀`, the same less the multipliers, and the mean of the copies.
    shares: Vec<f64>,
    gains: Vec<f64>,
    means: Vec<f64>,
    pub(super) assignment: Vec<bool>,
    /// Where each custom factor's `s_c` and `y` lie in the two lists below.
    ranges: Vec<Range<usize>>,
    custom_shares: Vec<f64>,
    configurations: Vec<bool>,
}

pub(super) struct Iterate {
    pub(super) dual: f64,
    /// The assignment's score, if all factors accept it.
    pub(super) value: Option<f64>,
    /// Of the subgradient, without the parts that the multipliers' signs block.
    pub(super) squared_norm: f64,
}

impl Relaxation {
    pub(super) fn start(&mut self, problem: Problem<'_>) {
        let linear = problem.linear;
        self.sort_rows(linear);
        reset(&mut self.n_copies, linear.scores.len(), 0.0);
        let custom_variables = problem.customs.iter().flat_map(|custom| custom.variables);
        for variable in custom_variables.clone() {
            self.n_copies[variable.index()] += 1.0;
        }
        for (built_in, n_copies) in self.built_in.iter_mut().zip(&mut self.n_copies) {
            *built_in |= *n_copies == 0.0;
            *n_copies += f64::from(*built_in);
        }
        let share = |variable: usize| linear.scores[variable] / self.n_copies[variable];
        let shares = self.built_in.iter().enumerate().map(|(v, &held)| share(v) * f64::from(held));
        refill(&mut self.shares, shares);
        refill(&mut self.custom_shares, custom_variables.map(|variable| share(variable.index())));
        reset(&mut self.configurations, self.custom_shares.len(), false);
        let ranges = problem.customs.iter().scan(0, |end, custom| {
            let start = std::mem::replace(end, *end + custom.variables.len());
            Some(start..*end)
        });
        refill(&mut self.ranges, ranges);
    }

    /// Keeps the rows that it can, relaxes the others, and marks the variables of both.
    fn sort_rows(&mut self, linear: &Linear) {
        self.kept.clear();
        self.relaxed.clear();
        reset(&mut self.built_in, linear.scores.len(), false);
        for &row in &linear.rows {
            let literals = linear.literals(row);
            if literals.iter().any(|literal| self.built_in[literal.index()]) {
                self.relaxed.push(Relaxed { row, multiplier: 0.0, excess: 0.0 });
            } else {
                self.kept.push(row);
                literals.iter().for_each(|literal| self.built_in[literal.index()] = true);
            }
        }
        for literal in self.relaxed.iter().flat_map(|relaxed| linear.literals(relaxed.row)) {
            self.built_in[literal.index()] = true;
        }
    }

    pub(super) fn configuration(&self, factor: usize) -> Option<&[bool]> {
        self.configurations.get(self.ranges.get(factor)?.clone())
    }

    /// Solves every subproblem. Returns `None` if one allows nothing.
    pub(super) fn maximize(&mut self, problem: Problem<'_>) -> Option<Iterate> {
        let linear = problem.linear;
        self.maximize_built_in(linear)?;
        let mut dual = dot(&self.shares, &self.assignment);
        let (mut feasible, mut squared_norm) = (true, 0.0);
        for relaxed in &mut self.relaxed {
            let n_true = linear.n_true(relaxed.row, &self.assignment);
            let allowed = relaxed.row.count.allows(n_true);
            relaxed.excess = n_true as f64 - 1.0;
            dual -= relaxed.multiplier * relaxed.excess;
            feasible &= allowed;
            if !allowed || relaxed.multiplier != 0.0 {
                squared_norm += relaxed.excess * relaxed.excess;
            }
        }
        let mut own = 0.0;
        for (custom, range) in problem.customs.iter().zip(&self.ranges) {
            let shares = &self.custom_shares[range.clone()];
            own += custom.maximize(shares, &mut self.configurations[range.clone()])?;
        }
        dual += own + dot(&self.custom_shares, &self.configurations);
        let disagreement = self.compare_copies(problem);
        let value = (feasible && disagreement == 0.0).then(|| own + linear.value(&self.assignment));
        Some(Iterate { dual, value, squared_norm: squared_norm + disagreement })
    }

    fn maximize_built_in(&mut self, linear: &Linear) -> Option<()> {
        self.gains.clone_from(&self.shares);
        for relaxed in self.relaxed.iter().filter(|relaxed| relaxed.multiplier != 0.0) {
            for literal in linear.literals(relaxed.row) {
                self.gains[literal.index()] -= literal.signed(relaxed.multiplier);
            }
        }
        refill(&mut self.assignment, self.gains.iter().map(|&gain| gain > 0.0));
        for &row in &self.kept {
            let gains = linear.literals(row).iter().map(|&l| (l, l.signed(self.gains[l.index()])));
            let best = gains.clone().reduce(|best, next| if next.1 > best.1 { next } else { best });
            if best.is_none() && !row.count.allows_none() {
                return None;
            }
            for (literal, gain) in gains {
                let holds = if best.is_some_and(|best| best.0 == literal) {
                    gain > 0.0 || !row.count.allows_none()
                } else {
                    gain > 0.0 && row.count.allows_many()
                };
                self.assignment[literal.index()] = holds != literal.is_negated();
            }
        }
        Some(())
    }

    /// Averages the copies, completes the assignment from the custom factors, and returns the
    /// squared distance of the copies from their means.
    fn compare_copies(&mut self, problem: Problem<'_>) -> f64 {
        refill(&mut self.means, self.assignment.iter().map(|&value| f64::from(value)));
        if problem.customs.is_empty() {
            return 0.0;
        }
        let variables = problem.customs.iter().flat_map(|custom| custom.variables);
        for (variable, &value) in variables.rev().zip(self.configurations.iter().rev()) {
            self.means[variable.index()] += f64::from(value);
            if !self.built_in[variable.index()] {
                self.assignment[variable.index()] = value;
            }
        }
        let distances = self.means.iter_mut().zip(&self.n_copies).map(|(mean, n_copies)| {
            *mean /= n_copies;
            n_copies * *mean * (1.0 - *mean)
        });
        distances.sum()
    }

    /// `u_f ← clip(u_f + δ (Σ_l x_l − 1))` and `s ← s − δ (copy − mean)`.
    pub(super) fn step(&mut self, problem: Problem<'_>, size: f64) {
        for relaxed in &mut self.relaxed {
            relaxed.multiplier = relaxed.row.count.clip(relaxed.multiplier + size * relaxed.excess);
        }
        for variable in (0..self.shares.len()).filter(|&variable| self.built_in[variable]) {
            let copy = f64::from(self.assignment[variable]);
            self.shares[variable] -= size * (copy - self.means[variable]);
        }
        let variables = problem.customs.iter().flat_map(|custom| custom.variables);
        let copies = self.custom_shares.iter_mut().zip(&self.configurations);
        for (variable, (share, &copy)) in variables.zip(copies) {
            *share -= size * (f64::from(copy) - self.means[variable.index()]);
        }
    }

    /// How much the last iterate wants each variable: its copies' vote, scaled by its gain.
    pub(super) fn leaning(&mut self) -> &[f64] {
        for (gain, mean) in self.gains.iter_mut().zip(&self.means) {
            *gain = (mean - 0.5) * (1.0 + gain.abs());
        }
        &self.gains
    }
}
