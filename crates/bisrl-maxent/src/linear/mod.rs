//! Training of any model whose loss depends on linear scores of examples. The classifiers use it
//! for independent examples, and a CRF for sequences of them.

mod adagrad;
mod batch;
mod design;
mod kernels;
mod terms;
mod vocabulary;

use std::ops::Range;

use crate::{Error, Examples, Method, TrainOptions, Weights};
use design::Design;

/// A convex loss, summed over groups of consecutive examples.
pub trait Loss: Sync {
    /// Working memory that is kept from group to group.
    type Scratch: Default;

    /// The scores per example: the number of classes, or 1.
    fn width(&self) -> usize;

    /// Where each group ends, in rising order, or `None` if the examples are independent, so
    /// that any run of them may be a group.
    fn group_ends(&self) -> Option<&[usize]> {
        None
    }

    /// For each parameter that belongs to no feature, such as a transition score, how often it
    /// applies in the data. The counts only scale the optimiser's steps.
    fn shared_counts(&self) -> Vec<f32> {
        Vec::new()
    }

    /// Returns a group's loss, replaces its `scores` (a row of [`width`](Self::width) for each
    /// example) by the loss's derivatives, and adds those of `shared` to `shared_gradient`.
    fn evaluate(
        &self,
        group: Range<usize>,
        scores: &mut [f32],
        shared: &[f32],
        shared_gradient: &mut [f32],
        scratch: &mut Self::Scratch,
    ) -> f64;
}

/// Trained parameters.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fit {
    /// The features' weights, pruned and quantised.
    pub weights: Weights,
    /// The parameters of [`Loss::shared_counts`].
    pub shared: Vec<f32>,
    /// The loss plus the prior's penalty, before pruning. For Adagrad the loss is the sum met
    /// during the last pass.
    pub objective: f64,
}

/// Minimises `loss` plus the Gaussian prior's penalty.
///
/// # Errors
/// If there are no examples, if a class, weight or option is out of range, or if the loss's width
/// or groups do not fit the examples.
pub fn fit(examples: &Examples, loss: &impl Loss, options: &TrainOptions) -> Result<Fit, Error> {
    options.check()?;
    examples.check()?;
    if ![1, examples.classes()].contains(&loss.width()) {
        return Err(Error::ClassCount(loss.width()));
    }
    if loss
        .group_ends()
        .is_some_and(|ends| !ends.is_sorted() || ends.last() != Some(&examples.len()))
    {
        return Err(Error::BadOption("group_ends"));
    }
    let design = Design::new(examples, loss, options);
    let (parameters, objective) = match options.method {
        Method::Lbfgs => batch::train(&design, loss, options),
        Method::Adagrad { epochs, rate, dropout } => {
            adagrad::train(&design, loss, options, epochs, rate, dropout)
        }
    };
    let weights = design.weights(&parameters, options);
    tracing::debug!(
        examples = examples.len(),
        parameters = parameters.len(),
        kept = weights.len(),
        objective
    );
    Ok(Fit { weights, shared: parameters[design.shared_start()..].to_vec(), objective })
}
