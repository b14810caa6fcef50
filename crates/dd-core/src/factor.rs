use std::cell::Cell;

use crate::linear::Linear;
use crate::{Error, Variable};

/// A score that outweighs anything a factor has to say, and so dictates a variable's value.
const FORCE: f64 = 1e15;

/// A factor of your own, given by its MAP oracle.
///
/// It allows some configurations of its variables, and gives each a score of its own, which should
/// stay within [`MAX_SCORE`](crate::MAX_SCORE). Slices follow the order of the variables given to
/// [`Graph::add_factor`](crate::Graph::add_factor).
pub trait Factor {
    /// Finds the allowed configuration `y` that maximises `own(y) + Σ scores[i] · y[i]`.
    ///
    /// Writes it to `configuration`, which arrives all false, and returns `own(y)` alone, or `None`
    /// if the factor allows nothing at all.
    fn maximize(&self, scores: &[f64], configuration: &mut [bool]) -> Option<f64>;

    /// The factor's own score of a configuration, or `None` if it is not allowed.
    ///
    /// The default asks the oracle, with scores so large that they dictate its answer. Override it
    /// where there is a quicker way.
    fn score(&self, configuration: &[bool]) -> Option<f64> {
        let scores: Vec<_> =
            configuration.iter().map(|&on| if on { FORCE } else { -FORCE }).collect();
        let mut found = vec![false; configuration.len()];
        self.maximize(&scores, &mut found).filter(|_| found == configuration)
    }

    /// Whether [`maximize`](Self::maximize) always finds the true maximum. Return false for a beam
    /// or an N-best list: no bound and no optimum is then claimed.
    fn is_exact(&self) -> bool {
        true
    }
}

macro_rules! forward_factor {
    ($($pointer:ty),*) => {$(
        impl<F: Factor + ?Sized> Factor for $pointer {
            fn maximize(&self, scores: &[f64], configuration: &mut [bool]) -> Option<f64> {
                (**self).maximize(scores, configuration)
            }

            fn score(&self, configuration: &[bool]) -> Option<f64> {
                (**self).score(configuration)
            }

            fn is_exact(&self) -> bool {
                (**self).is_exact()
            }
        }
    )*};
}

forward_factor!(&F, Box<F>);

/// The factor type of a graph that has built-in factors only. It has no values.
#[derive(Clone, Copy, Debug)]
pub enum NoFactor {}

impl Factor for NoFactor {
    fn maximize(&self, _: &[f64], _: &mut [bool]) -> Option<f64> {
        match *self {}
    }
}

/// Names a custom factor of a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FactorId(pub(crate) usize);

/// A custom factor as the solvers see it.
pub(crate) struct Custom<'a> {
    pub(crate) factor: &'a dyn Factor,
    pub(crate) variables: &'a [Variable],
    /// Set once the factor returns something that is no score. Solving goes on as if it allowed
    /// nothing, and ends in an error.
    pub(crate) failed: &'a Cell<bool>,
}

impl Custom<'_> {
    fn checked(&self, own: Option<f64>) -> Option<f64> {
        if own.is_some_and(|own| own.is_nan() || own == f64::INFINITY) {
            self.failed.set(true);
        }
        own.filter(|own| own.is_finite())
    }

    pub(crate) fn maximize(&self, scores: &[f64], configuration: &mut [bool]) -> Option<f64> {
        configuration.fill(false);
        self.checked(self.factor.maximize(scores, configuration))
    }

    /// Like `maximize`, among the configurations that obey the infinite scores. The oracle sees
    /// the mildest finite scores that it obeys, since huge ones would round the others away.
    pub(crate) fn maximize_within(&self, scores: &[f64], found: &mut [bool]) -> Option<f64> {
        let finite = scores.iter().filter(|score| score.is_finite());
        let mut force = 64.0 + 2.0 * finite.map(|score| score.abs()).sum::<f64>();
        loop {
            let mild: Vec<_> = scores.iter().map(|score| score.max(-force).min(force)).collect();
            let own = self.maximize(&mild, found)?;
            if scores.iter().zip(&*found).all(|(&s, &on)| !s.is_infinite() || on == (s > 0.0)) {
                return Some(own);
            }
            if force >= FORCE {
                return None;
            }
            force *= 256.0;
        }
    }

    fn score(&self, assignment: &[bool]) -> Option<f64> {
        let configuration: Vec<_> = self.variables.iter().map(|v| assignment[v.index()]).collect();
        self.checked(self.factor.score(&configuration))
    }
}

/// A whole graph, or an independent piece of one, as the solvers see it.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub(crate) linear: &'a Linear,
    pub(crate) customs: &'a [Custom<'a>],
}

impl Problem<'_> {
    /// The score of an assignment, if every factor allows it.
    pub(crate) fn value(&self, assignment: &[bool]) -> Option<f64> {
        self.linear.allows(assignment).then(|| self.value_within_rows(assignment))?
    }

    /// The same for an assignment that is known to satisfy the rows.
    #[inline]
    pub(crate) fn value_within_rows(&self, assignment: &[bool]) -> Option<f64> {
        let linear = self.linear.value(assignment);
        self.customs.iter().try_fold(linear, |sum, custom| Some(sum + custom.score(assignment)?))
    }

    pub(crate) fn first_inexact(&self) -> Option<usize> {
        self.customs.iter().position(|custom| !custom.factor.is_exact())
    }

    pub(crate) fn check_oracles(&self) -> Result<(), Error> {
        let failed = self.customs.iter().position(|custom| custom.failed.get());
        failed.map_or(Ok(()), |index| Err(Error::InvalidFactorScore(index)))
    }
}
