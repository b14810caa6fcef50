use crate::Which;

/// Which sides may gain candidates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Direction {
    /// Both.
    #[default]
    Both,
    /// The source alone.
    ToSource,
    /// The target alone.
    ToTarget,
    /// Neither. The candidates are still aligned.
    Off,
}

impl Direction {
    pub(crate) fn adds_to(self, side: Which) -> bool {
        matches!(
            (self, side),
            (Self::Both, _) | (Self::ToSource, Which::Source) | (Self::ToTarget, Which::Target)
        )
    }
}

/// The settings of [`project`](crate::project()). The defaults are the paper's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Which sides may gain candidates.
    pub direction: Direction,
    /// μ: a new candidate is at most this many times longer or shorter, in words, than the one
    /// that it is projected from. The default is 3.
    pub max_length_ratio: f32,
    /// τ: the least probability of being an argument that a new candidate has. The default is 0.4.
    pub min_probability: f32,
}

impl Default for Options {
    fn default() -> Self {
        Self { direction: Direction::Both, max_length_ratio: 3.0, min_probability: 0.4 }
    }
}
