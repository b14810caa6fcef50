//! One node of the search: some fixed variables, and a point of the Lagrangian dual.
//!
//! With a multiplier `u_f` for each row and `μ_cv` for each variable of each custom factor,
//!
//! ```text
//! L(u, μ) = max_x [ θ·x + Σ_f u_f (1 − Σ_{l∈f} x_l) − Σ_c μ_c·x_c ] + Σ_c max_y [ own_c(y) + μ_c·y ]
//! ```
//!
//! bounds every feasible score. The coefficient of `x_v` in the first bracket is its *gain*, and
//! the maximum sets exactly the variables of positive gain.

use crate::Literal;
use crate::factor::Problem;
use crate::linear::{Linear, Row, dot, larger, refill, reset, smaller};

/// A row that still constrains free variables.
#[derive(Clone, Copy, Debug)]
pub(super) struct LiveRow {
    pub(super) row: Row,
    pub(super) multiplier: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    /// Infinite, with the sign of its value, for a fixed variable.
    pub(super) gains: Vec<f64>,
    pub(super) rows: Vec<LiveRow>,
    /// `μ`, factor after factor.
    pub(super) custom_multipliers: Vec<f64>,
    /// No assignment below this node scores more.
    pub(super) bound: f64,
    /// The literal that was branched on last; none at the root.
    pub(super) decision: Option<Literal>,
}

/// What a sweep met, from the best news to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sweep {
    /// The signs of the gains satisfy every row with complementary slackness, so they are optimal.
    Settled,
    /// Multipliers had to move, or gains were tied.
    Moved,
    /// Variables were fixed, and more may follow from that.
    Fixed,
    /// The fixed variables break a row.
    Conflict,
}

/// The dual function at a node's multipliers.
pub(super) struct Evaluation {
    pub(super) bound: f64,
    /// Whether the maximising assignment satisfies the rows.
    pub(super) within_rows: bool,
    /// The row of largest multiplier among those that it breaks or leaves slack.
    pub(super) worst_row: Option<Row>,
}

impl Node {
    pub(super) fn start(&mut self, problem: Problem<'_>) {
        self.gains.clone_from(&problem.linear.scores);
        let rows = problem.linear.rows.iter().map(|&row| LiveRow { row, multiplier: 0.0 });
        refill(&mut self.rows, rows);
        let n_multipliers = problem.customs.iter().map(|custom| custom.variables.len()).sum();
        reset(&mut self.custom_multipliers, n_multipliers, 0.0);
        self.bound = f64::INFINITY;
        self.decision = None;
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.gains.clone_from(&other.gains);
        self.rows.clone_from(&other.rows);
        self.custom_multipliers.clone_from(&other.custom_multipliers);
        self.bound = other.bound;
    }

    pub(super) fn n_bytes(&self) -> usize {
        size_of_val(&*self.gains)
            + size_of_val(&*self.rows)
            + size_of_val(&*self.custom_multipliers)
    }

    /// Fixes a free literal to true, given the dual function's present value.
    pub(super) fn branch(&mut self, literal: Literal, dual: f64) {
        self.bound = smaller(self.bound, dual + smaller(gain(&self.gains, literal), 0.0));
        self.decision = Some(literal);
        fix(&mut self.gains, literal);
    }

    /// The free literal of a row with the highest gain.
    pub(super) fn best_free(&self, linear: &Linear, row: Row) -> Option<Literal> {
        let gains = linear.literals(row).iter().map(|&l| (l, gain(&self.gains, l)));
        let free = gains.filter(|(_, gain)| gain.is_finite());
        free.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|best| best.0)
    }

    /// One pass of coordinate descent on `L`, which also propagates fixed variables.
    ///
    /// Let `a₁ ≥ a₂` be a row's two best gains before its own multiplier is charged. Any `u_f`
    /// between them minimises `L`. The middle leaves one literal strictly ahead, and hands half
    /// of the margin to each rival's other rows.
    pub(super) fn sweep(&mut self, linear: &Linear) -> Sweep {
        let gains = self.gains.as_mut_slice();
        let mut news = Sweep::Settled;
        self.rows.retain_mut(|live| {
            let (literals, count) = (linear.literals(live.row), live.row.count);
            let (first, second) = best_two(gains, literals);
            if first == f64::INFINITY || second == f64::NEG_INFINITY {
                news = news.max(retire(gains, literals, live, first, second));
                return false;
            }
            let unpriced = live.multiplier == 0.0;
            let settled = (first > 0.0) & ((second < 0.0) | (unpriced & count.allows_many()))
                | (first < 0.0) & unpriced & count.allows_none();
            if !settled {
                let old = live.multiplier;
                live.multiplier = 0.5 * (count.clip(first + old) + count.clip(second + old));
                charge(gains, literals, live.multiplier - old);
                news = news.max(Sweep::Moved);
            }
            true
        });
        news
    }

    /// Writes the assignment that maximises the Lagrangian.
    pub(super) fn decode(&self, assignment: &mut Vec<bool>) {
        refill(assignment, self.gains.iter().map(|&gain| gain > 0.0));
    }

    /// Computes `L`, leaving its maximiser in `assignment`.
    pub(super) fn evaluate(&self, problem: Problem<'_>, assignment: &mut Vec<bool>) -> Evaluation {
        self.decode(assignment);
        let mut bound = problem.linear.value(assignment) + self.custom_terms(problem, assignment);
        let (mut within_rows, mut worst_row, mut worst) = (true, None, -1.0);
        for &LiveRow { row, multiplier } in &self.rows {
            let n_true = problem.linear.n_true(row, assignment);
            let slack = multiplier * (1.0 - n_true as f64);
            let allowed = row.count.allows(n_true);
            bound += slack;
            within_rows &= allowed;
            if (!allowed | (slack != 0.0)) & (multiplier.abs() > worst) {
                (worst_row, worst) = (Some(row), multiplier.abs());
            }
        }
        Evaluation { bound, within_rows, worst_row }
    }

    /// `Σ_c max_y [ own_c(y) + μ_c·(y − x_c) ]`, over the `y` that obey the fixed variables.
    fn custom_terms(&self, problem: Problem<'_>, assignment: &[bool]) -> f64 {
        let mut rest = self.custom_multipliers.as_slice();
        let terms = problem.customs.iter().map(|custom| {
            let multipliers = rest.split_off(..custom.variables.len())?;
            let gains = custom.variables.iter().map(|variable| self.gains[variable.index()]);
            let scores: Vec<_> = (gains.zip(multipliers))
                .map(|(gain, &multiplier)| if gain.is_finite() { multiplier } else { gain })
                .collect();
            let ours: Vec<_> = custom.variables.iter().map(|v| assignment[v.index()]).collect();
            let mut theirs = vec![false; scores.len()];
            let own = custom.maximize_within(&scores, &mut theirs)?;
            Some(own + (dot(multipliers, &theirs) - dot(multipliers, &ours)))
        });
        terms.sum::<Option<f64>>().unwrap_or(f64::NEG_INFINITY)
    }

    /// Fixes every variable whose flip would cost the dual at least `margin`, and returns the
    /// least such cost.
    pub(super) fn fix_beyond(&mut self, margin: f64) -> f64 {
        let mut least = f64::INFINITY;
        for gain in &mut self.gains {
            let beyond = gain.abs() >= margin;
            least = smaller(least, if beyond { gain.abs() } else { f64::INFINITY });
            *gain = if beyond { f64::INFINITY.copysign(*gain) } else { *gain };
        }
        least
    }
}

#[inline]
pub(super) fn gain(gains: &[f64], literal: Literal) -> f64 {
    literal.signed(gains[literal.index()])
}

fn fix(gains: &mut [f64], literal: Literal) {
    gains[literal.index()] = literal.signed(f64::INFINITY);
}

/// Lowers the gain of each literal by `amount`.
#[inline]
pub(super) fn charge(gains: &mut [f64], literals: &[Literal], amount: f64) {
    for literal in literals {
        gains[literal.index()] -= literal.signed(amount);
    }
}

#[inline]
fn best_two(gains: &[f64], literals: &[Literal]) -> (f64, f64) {
    literals.iter().fold((f64::NEG_INFINITY, f64::NEG_INFINITY), |(first, second), &literal| {
        let gain = gain(gains, literal);
        (larger(first, gain), larger(second, smaller(first, gain)))
    })
}

/// Draws the last consequences of a row that has a true literal, or fewer than two open ones.
fn retire(
    gains: &mut [f64],
    literals: &[Literal],
    row: &LiveRow,
    first: f64,
    second: f64,
) -> Sweep {
    let count = row.row.count;
    let satisfied = first == f64::INFINITY;
    let forces = if satisfied { !count.allows_many() } else { !count.allows_none() };
    if !forces {
        charge(gains, literals, -row.multiplier);
        let moved = row.multiplier != 0.0 && first > f64::NEG_INFINITY;
        return if moved { Sweep::Moved } else { Sweep::Settled };
    }
    if second == f64::INFINITY || first == f64::NEG_INFINITY {
        return Sweep::Conflict;
    }
    let mut news = Sweep::Settled;
    for &literal in literals {
        if gains[literal.index()].is_finite() {
            fix(gains, if satisfied { !literal } else { literal });
            news = Sweep::Fixed;
        }
    }
    news
}
