/// What a labeller sees of a sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum View {
    /// The dependency tree.
    Dependency,
    /// The chunks, and never the tree.
    Chunk,
    /// Both labellers.
    #[default]
    Both,
}

/// Settings for [`WordLabeler::label`](crate::WordLabeler::label).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LabelOptions {
    /// Which labeller decides. Default: both.
    pub view: View,
    /// The most iterations of dual decomposition, at least 1. Default: 5.
    pub iterations: usize,
    /// The first subgradient step, in log odds.
    pub step: f64,
    /// How much the chunk labeller's score counts, where the dependency labeller's counts 1.
    pub chunk_weight: f32,
    /// Added to the log odds of every role in each labeller, which trades precision for recall.
    pub role_bonus: f32,
    /// How many labellings of each sense the global features choose among. Default: 3.
    pub n_best: usize,
    /// Whether only words near the predicate in the tree, and heads of chunks, may be arguments.
    /// Default: true.
    pub prune: bool,
}

impl Default for LabelOptions {
    fn default() -> Self {
        Self {
            view: View::Both,
            iterations: 5,
            step: 1.2,
            chunk_weight: 1.0,
            role_bonus: 1.0,
            n_best: 3,
            prune: true,
        }
    }
}

/// Settings for [`WordLabeler::train`](crate::WordLabeler::train).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TrainOptions {
    /// Passes over the predicates. Default: 5.
    pub passes: usize,
    /// How many labellings of each sense the global features choose among. Default: 3.
    pub n_best: usize,
    /// The largest Passive-Aggressive step, `C`.
    pub aggressiveness: f32,
    /// Averaged weights smaller than this, in log odds, are dropped.
    pub prune: f32,
    /// Seeds the order of the predicates.
    pub seed: u64,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self { passes: 5, n_best: 3, aggressiveness: 0.1, prune: 0.15, seed: 1 }
    }
}
