/// Why a graph was refused. An infeasible graph is not an error: see
/// [`Outcome::Infeasible`](crate::Outcome::Infeasible).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A score is NaN, or larger in magnitude than [`MAX_SCORE`](crate::MAX_SCORE).
    #[error("variable {variable} has the score {score}, which is not a number from -1e9 to 1e9")]
    InvalidScore {
        /// The variable's index.
        variable: usize,
        /// Its score.
        score: f64,
    },
    /// A factor names a variable that the graph does not have.
    #[error("a factor names variable {0}, which is not in this graph")]
    UnknownVariable(usize),
    /// A factor names a variable twice.
    #[error("a factor names variable {0} twice")]
    RepeatedVariable(usize),
    /// The graph has 2³¹ variables or more.
    #[error("the graph has too many variables")]
    TooLarge,
    /// The custom factor with this index returned NaN or positive infinity.
    #[error("custom factor {0} returned a score that is not a finite number")]
    InvalidFactorScore(usize),
    /// The exact solver was given a custom factor whose oracle is approximate.
    #[error("custom factor {0} is approximate, so it needs the subgradient solver")]
    InexactFactor(usize),
    /// An option is out of its range.
    #[error("invalid option: {0}")]
    InvalidOption(&'static str),
    /// The integer linear programming library failed.
    #[error("the ILP solver failed: {0}")]
    Ilp(String),
}

pub(crate) fn check_tolerance(tolerance: f64) -> Result<(), Error> {
    if tolerance.is_finite() && tolerance >= 0.0 {
        Ok(())
    } else {
        Err(Error::InvalidOption("the tolerance must be finite and not negative"))
    }
}
