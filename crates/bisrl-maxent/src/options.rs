use crate::Error;

/// How the weights are optimised.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub enum Method {
    /// Batch training to the optimum, on all threads.
    #[default]
    Lbfgs,
    /// A few seeded passes of stochastic steps on one thread, for large sets.
    Adagrad {
        /// Passes over the examples.
        epochs: usize,
        /// The step size; 0.1 to 0.3 suits most problems.
        rate: f32,
        /// The share of features hidden from each step, below 1.
        dropout: f32,
    },
}

/// Settings for training. The objective is `−Σ weight · ln p(class) + |w|² / (2 · variance)`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TrainOptions {
    /// The optimiser.
    pub method: Method,
    /// The variance of the Gaussian prior; infinity means no prior. Default: 1.
    pub variance: f64,
    /// The most L-BFGS iterations. Default: 100.
    pub iterations: usize,
    /// L-BFGS stops when an iteration gains less than this share of the objective. Default: 1e-4.
    pub tolerance: f64,
    /// Features that occur fewer times are left out. Default: 1.
    pub min_count: u32,
    /// Features that occur this often have a weight for every class; rarer ones only for the
    /// classes that they were seen with. With eight classes or fewer all rows are full. Default: 20.
    pub full_row_count: u32,
    /// Trained weights smaller than this are dropped. Default: 0.02.
    pub prune: f32,
    /// A weight is dropped too if its size, times the square root of its feature's count, is less
    /// than this. That estimates what the loss would miss it by, and so spares the small weights of
    /// frequent features. Default: 0.
    pub saliency: f32,
    /// Seeds the order of examples and the dropout of Adagrad.
    pub seed: u64,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self {
            method: Method::Lbfgs,
            variance: 1.0,
            iterations: 100,
            tolerance: 1e-4,
            min_count: 1,
            full_row_count: 20,
            prune: 0.02,
            saliency: 0.0,
            seed: 1,
        }
    }
}

impl TrainOptions {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let require = |holds: bool, name| holds.then_some(()).ok_or(Error::BadOption(name));
        require(self.variance as f32 >= f32::MIN_POSITIVE, "variance")?;
        require(self.tolerance >= 0.0, "tolerance")?;
        require(self.prune >= 0.0, "prune")?;
        require(self.saliency >= 0.0, "saliency")?;
        if let Method::Adagrad { rate, dropout, .. } = self.method {
            require(rate > 0.0 && rate.is_finite(), "rate")?;
            require((0.0..1.0).contains(&dropout), "dropout")?;
        }
        Ok(())
    }
}
