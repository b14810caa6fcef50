use std::cell::Cell;

use crate::factor::{Custom, Problem};
use crate::linear::{Count, Linear};
use crate::{Error, Factor, FactorId, Literal, NoFactor, Variable};

/// The largest magnitude of a score. Beyond it, rounding would swamp the default tolerance.
pub const MAX_SCORE: f64 = 1e9;

/// A factor graph over binary variables.
///
/// An assignment scores the sum of the scores of its true variables, plus those of any custom
/// factors. `F` is the type of the custom factors: start from `Graph::<&dyn Factor>::default()`
/// or the like to have some, and from [`Graph::new`] otherwise.
///
/// Building never fails. The first mistake, such as a NaN score or a variable named twice in one
/// factor, is remembered, and returned by [`check`](Self::check) and by every solver.
#[derive(Clone, Debug)]
pub struct Graph<F = NoFactor> {
    pub(crate) linear: Linear,
    customs: Vec<(F, Vec<Variable>)>,
    /// For each variable, how many factors there were once the last that names it was added.
    last_named: Vec<usize>,
    error: Option<Error>,
}

impl Graph {
    /// An empty graph for built-in factors.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<F> Default for Graph<F> {
    fn default() -> Self {
        Self { linear: Linear::default(), customs: Vec::new(), last_named: Vec::new(), error: None }
    }
}

impl<F> Graph<F> {
    /// Empties the graph, keeping its memory for the next one.
    pub fn clear(&mut self) {
        self.linear.clear();
        self.customs.clear();
        self.last_named.clear();
        self.error = None;
    }

    /// The number of variables, with one for each pair factor.
    pub fn n_variables(&self) -> usize {
        self.linear.scores.len()
    }

    /// The number of literals in all built-in factors, which the cost of an iteration follows.
    pub fn n_literals(&self) -> usize {
        self.linear.n_literals()
    }

    /// Adds a variable that earns `score` when true.
    #[inline]
    pub fn add_variable(&mut self, score: f64) -> Variable {
        let variable = self.n_variables();
        if !(-MAX_SCORE..=MAX_SCORE).contains(&score) {
            self.error.get_or_insert(Error::InvalidScore { variable, score });
        }
        if variable >= i32::MAX as usize {
            self.error.get_or_insert(Error::TooLarge);
        }
        self.linear.scores.push(score);
        self.last_named.push(0);
        Variable(variable as u32)
    }

    /// Requires exactly one of the literals to hold. With one literal, this fixes a variable.
    pub fn add_one_of(&mut self, literals: impl IntoIterator<Item: Into<Literal>>) {
        self.add_row(Count::One, literals);
    }

    /// Allows at most one of the literals to hold.
    pub fn add_at_most_one(&mut self, literals: impl IntoIterator<Item: Into<Literal>>) {
        self.add_row(Count::AtMostOne, literals);
    }

    /// Requires at least one of the literals to hold.
    pub fn add_at_least_one(&mut self, literals: impl IntoIterator<Item: Into<Literal>>) {
        self.add_row(Count::AtLeastOne, literals);
    }

    /// Requires `conclusion` to hold whenever `premise` does.
    ///
    /// For premises that exclude each other, `add_at_most_one([a, b, !conclusion])` says the same
    /// as an implication each, and gives a tighter bound.
    pub fn add_implication(&mut self, premise: impl Into<Literal>, conclusion: impl Into<Literal>) {
        self.add_at_most_one([premise.into(), !conclusion.into()]);
    }

    /// Adds `score`, of either sign, when both literals hold. Returns a new variable that is true
    /// exactly then.
    pub fn add_pair(
        &mut self,
        first: impl Into<Literal>,
        second: impl Into<Literal>,
        score: f64,
    ) -> Variable {
        let (first, second) = (first.into(), second.into());
        let both = self.add_variable(score);
        self.add_implication(both, first);
        self.add_implication(both, second);
        self.add_at_least_one([!first, !second, both.into()]);
        both
    }

    /// Adds a factor of your own over `variables`.
    pub fn add_factor(
        &mut self,
        factor: F,
        variables: impl IntoIterator<Item = Variable>,
    ) -> FactorId {
        let variables: Vec<_> = variables.into_iter().collect();
        let mark = self.next_mark();
        for &variable in &variables {
            name(variable, mark, &mut self.last_named, &mut self.error);
        }
        self.customs.push((factor, variables));
        FactorId(self.customs.len() - 1)
    }

    /// Checks that the graph is well formed.
    ///
    /// # Errors
    /// The first mistake made while building it.
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        self.error.clone().map_or(Ok(()), Err)
    }

    fn next_mark(&self) -> usize {
        self.linear.rows.len() + self.customs.len() + 1
    }

    fn add_row(&mut self, count: Count, literals: impl IntoIterator<Item: Into<Literal>>) {
        let mark = self.next_mark();
        let literals = literals.into_iter().map(Into::into).inspect(|literal: &Literal| {
            name(literal.variable(), mark, &mut self.last_named, &mut self.error);
        });
        self.linear.add_row(count, literals);
    }
}

impl<F: Factor> Graph<F> {
    /// The score of an assignment, or `None` if a factor forbids it, its length is wrong or the
    /// graph is not well formed.
    pub fn value(&self, assignment: &[bool]) -> Option<f64> {
        if assignment.len() != self.n_variables() {
            return None;
        }
        self.with_problem(|problem| Ok(problem.value(assignment))).ok()?
    }

    /// Runs `work` on the graph if it is well formed, and reports oracles that fail meanwhile.
    #[inline]
    pub(crate) fn with_problem<T>(
        &self,
        work: impl FnOnce(Problem<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.check()?;
        let failures = vec![Cell::new(false); self.customs.len()];
        let customs: Vec<_> = (self.customs.iter().zip(&failures))
            .map(|((factor, variables), failed)| Custom { factor, variables, failed })
            .collect();
        let problem = Problem { linear: &self.linear, customs: &customs };
        let result = work(problem)?;
        problem.check_oracles()?;
        Ok(result)
    }
}

/// Notes that the factor `mark` names `variable`.
#[inline]
fn name(variable: Variable, mark: usize, last_named: &mut [usize], error: &mut Option<Error>) {
    match last_named.get_mut(variable.index()) {
        Some(last) if *last != mark => *last = mark,
        Some(_) => _ = error.get_or_insert(Error::RepeatedVariable(variable.index())),
        None => _ = error.get_or_insert(Error::UnknownVariable(variable.index())),
    }
}
