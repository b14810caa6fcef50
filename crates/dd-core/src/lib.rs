//! MAP inference over binary variables by dual decomposition.
//!
//! A [`Graph`] holds scored variables, logical factors over them or their negations, and any
//! [`Factor`]s of your own. The task is to find the allowed assignment of highest score.
//! [`ExactSolver`] proves its answer, by coordinate descent, AD3 and branch and bound.
//! [`SubgradientSolver`] is the classical method, and also takes approximate factors. With the
//! `ilp` feature, `solve_ilp` hands the graph to an integer linear programming library.
//!
//! The crate knows nothing of what the variables stand for. It reads no clock and draws no random
//! numbers, so the same graph and options always give the same answer.
//!
//! ```
//! use dd_core::{ExactSolver, Graph, Outcome};
//!
//! let mut graph = Graph::new();
//! let [tea, coffee, milk] = [2.0, 1.5, -0.5].map(|score| graph.add_variable(score));
//! graph.add_one_of([tea, coffee]);
//! graph.add_pair(coffee, milk, 2.0);
//!
//! let mut solver = ExactSolver::default();
//! let solution = solver.solve(&graph)?;
//! assert_eq!(solution.outcome(), Outcome::Optimal);
//! assert!(solution.holds(coffee) && solution.holds(milk));
//! assert_eq!(solution.value(), 3.0);
//! # Ok::<(), dd_core::Error>(())
//! ```

mod error;
mod exact;
mod factor;
mod graph;
#[cfg(feature = "ilp")]
mod ilp;
mod linear;
mod literal;
mod lp;
mod propagate;
mod solution;
mod subgradient;

pub use error::Error;
pub use exact::{ExactOptions, ExactSolver};
pub use factor::{Factor, FactorId, NoFactor};
pub use graph::{Graph, MAX_SCORE};
#[cfg(feature = "ilp")]
pub use ilp::solve_ilp;
pub use literal::{Literal, Variable};
pub use solution::{Bounds, Outcome, Solution};
pub use subgradient::{StepSize, SubgradientOptions, SubgradientSolver};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
