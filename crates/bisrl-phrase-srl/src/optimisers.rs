//! How each stage is optimised.

use bisrl_maxent::{Examples, Feature, Method, TrainOptions};
use rayon::prelude::*;

/// The settings of one stage's optimiser.
pub(crate) struct Hyperparameters {
    epochs: usize,
    rate: f32,
    dropout: f32,
    min_count: u32,
    saliency: f32,
}

impl Hyperparameters {
    pub(crate) const PREDICATES: Self =
        Self { epochs: 6, rate: 0.15, dropout: 0.2, min_count: 2, saliency: 0.5 };
    pub(crate) const SENSES: Self =
        Self { epochs: 8, rate: 0.2, dropout: 0.2, min_count: 1, saliency: 0.25 };
    pub(crate) const TAGGER: Self =
        Self { epochs: 4, rate: 0.08, dropout: 0.15, min_count: 4, saliency: 0.6 };
    pub(crate) const HEADS: Self =
        Self { epochs: 2, rate: 0.1, dropout: 0.15, min_count: 6, saliency: 1.5 };
    pub(crate) const SPANS: Self =
        Self { epochs: 3, rate: 0.07, dropout: 0.15, min_count: 4, saliency: 0.6 };
    pub(crate) const ROLES: Self =
        Self { epochs: 4, rate: 0.07, dropout: 0.2, min_count: 3, saliency: 0.5 };

    fn options(&self) -> TrainOptions {
        let mut options = TrainOptions::default();
        options.method =
            Method::Adagrad { epochs: self.epochs, rate: self.rate, dropout: self.dropout };
        options.variance = f64::INFINITY;
        options.min_count = self.min_count;
        (options.prune, options.saliency) = (0.005, self.saliency);
        options
    }

    /// The options for these examples. A small corpus keeps every feature, and is trained to the optimum.
    pub(crate) fn options_for(&self, examples: usize) -> TrainOptions {
        let mut options = self.options();
        if examples < 2_000 {
            options.method = Method::Lbfgs;
            (options.min_count, options.variance, options.saliency) = (1, 1.0, 0.0);
        }
        options
    }
}

/// Gathers examples from every item in parallel, in the items' order.
pub(crate) fn gather<T: Sync>(
    classes: usize,
    items: &[T],
    each: impl Fn(&T, &mut Examples, &mut Vec<Feature>) + Sync,
) -> Examples {
    let part = |items: &[T]| {
        let (mut examples, mut features) = (Examples::new(classes), Vec::new());
        items.iter().for_each(|item| each(item, &mut examples, &mut features));
        examples
    };
    let mut all = Examples::new(classes);
    let parts: Vec<_> = items.par_chunks(512).map(part).collect();
    parts.into_iter().for_each(|part| all.append(part));
    all
}
