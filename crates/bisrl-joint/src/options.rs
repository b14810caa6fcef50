/// What a decoder maximises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Objective {
    /// The chosen roles' log odds, plus the [rewards](bisrl_core::Correspondence::rewards) of
    /// partners, of which an argument has at most one. Arguments overlap neither each other nor
    /// the predicate, no core role comes twice, and `C-X` comes only after an `X`.
    #[default]
    Joint,
    /// Yang, Zhou and Zong's. Every candidate takes exactly one role, and the roles' probabilities,
    /// normalised without "no role", are summed. Corresponding candidates must take
    /// [consistent](bisrl_core::Correspondence::consistent) roles. Nothing else is constrained.
    Yang,
    /// After Zhuang and Zong: the probability of each candidate's role, or of its having none, plus
    /// the rewards of partners. There is no overlap and no core role twice.
    Zhuang,
}

/// How a decoder maximises it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Solver {
    /// Dual decomposition with branch and bound, which proves its answer.
    Exact,
    /// Subgradient steps. For [`Objective::Yang`] they are the paper's: of size 0.1, until the
    /// sides are consistent, returning the last iterate if they never are.
    Subgradient,
    /// An integer linear programming library, which ignores the limits on work.
    #[cfg(feature = "ilp")]
    Ilp,
}

/// The settings of a [`Decoder`](crate::Decoder).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// What to maximise.
    pub objective: Objective,
    /// `None`, the default, is [`Solver::Subgradient`] for [`Objective::Yang`] and
    /// [`Solver::Exact`] otherwise.
    pub solver: Option<Solver>,
    /// Scales the rewards; the default is 1. At 0 each side is decoded alone under any objective.
    pub agreement: f32,
    /// The most passes over a problem. `None`, the default, is 30 for Yang's subgradient steps and
    /// 200 for the others'. For the exact solver it is a fixed amount of work divided by the
    /// problem's size.
    pub max_iterations: Option<usize>,
    /// The most branch-and-bound nodes for a problem. The default is 10,000.
    pub max_nodes: usize,
}

impl Options {
    /// The default settings for an objective.
    pub fn new(objective: Objective) -> Self {
        Self { objective, solver: None, agreement: 1.0, max_iterations: None, max_nodes: 10_000 }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new(Objective::default())
    }
}
