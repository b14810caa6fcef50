use bisrl_maxent::Weights;
use serde::{Deserialize, Serialize};

use crate::transitions::{MAX_LABELS, Transitions, with_block};
use crate::{Error, Lattice, Marginals, Sequence};

/// A trained CRF. A labelling's score is the sum of its emissions and its transitions.
///
/// Fill a [`Lattice`] by [`score`](Self::score) or [`reset`](Self::reset), then decode it by
/// [`viterbi`](Self::viterbi) or [`marginals`](Self::marginals). A lattice that was filled for
/// another number of labels decodes as an empty one.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "Stored<Weights>")]
pub struct Crf {
    weights: Weights,
    transitions: Transitions,
    pub(crate) objective: f64,
}

impl Crf {
    /// A CRF with a label for each class of `weights`, in which label `to` after label `from`
    /// scores `transitions[from * labels + to]`. Minus infinity rules a transition out of the best
    /// path, and counts as 30 below the best transition in marginals.
    ///
    /// # Errors
    /// If there are too many labels, or the transitions do not fit them.
    pub fn new(weights: Weights, transitions: &[f32]) -> Result<Self, Error> {
        let labels = weights.classes();
        if labels > MAX_LABELS {
            return Err(Error::TooManyLabels(labels));
        }
        if transitions.len() != labels * labels
            || !transitions.iter().all(|&score| score < f32::INFINITY)
        {
            return Err(Error::BadTransitions);
        }
        Ok(Self { weights, transitions: Transitions::new(labels, transitions), objective: 0.0 })
    }

    /// The number of labels.
    pub fn labels(&self) -> usize {
        self.transitions.labels
    }

    /// The attributes' weights, for adding up emissions part by part.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// The transition scores, in the order that [`new`](Self::new) takes.
    pub fn transitions(&self) -> Vec<f32> {
        self.transitions.rows().flatten().copied().collect()
    }

    /// The objective that training reached, before pruning; 0 for a CRF from [`new`](Self::new).
    pub fn objective(&self) -> f64 {
        self.objective
    }

    /// Gives `lattice` this many items, all scoring 0, for the caller to fill through
    /// [`Lattice::emissions_mut`].
    pub fn reset(&self, length: usize, lattice: &mut Lattice) {
        lattice.reset(&self.transitions, length);
    }

    /// Fills `lattice` with the emission scores of a sequence.
    pub fn score(&self, sequence: &Sequence, lattice: &mut Lattice) {
        self.reset(sequence.len(), lattice);
        for (item, (plain, valued)) in sequence.items().enumerate() {
            let emissions = lattice.emissions_mut(item);
            self.weights.add_scores(plain, emissions);
            self.weights.add_valued_scores(valued, emissions);
        }
    }

    /// The best labelling.
    pub fn viterbi<'a>(&self, lattice: &'a mut Lattice) -> &'a [usize] {
        lattice.match_with(&self.transitions);
        with_block!(self.transitions.stride, lattice.viterbi(&self.transitions));
        &lattice.path
    }

    /// Runs forward-backward.
    pub fn marginals<'a>(&'a self, lattice: &'a mut Lattice) -> Marginals<'a> {
        lattice.match_with(&self.transitions);
        with_block!(self.transitions.stride, lattice.forward_backward(&self.transitions));
        Marginals { lattice, transitions: &self.transitions }
    }

    /// The best labelling of a sequence: [`score`](Self::score), then [`viterbi`](Self::viterbi).
    pub fn tag<'a>(&self, sequence: &Sequence, lattice: &'a mut Lattice) -> &'a [usize] {
        self.score(sequence, lattice);
        self.viterbi(lattice)
    }
}

#[derive(Serialize, Deserialize)]
struct Stored<W> {
    weights: W,
    transitions: Vec<f32>,
    objective: f64,
}

impl Serialize for Crf {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored {
            weights: &self.weights,
            transitions: self.transitions(),
            objective: self.objective,
        }
        .serialize(serializer)
    }
}

impl TryFrom<Stored<Weights>> for Crf {
    type Error = Error;

    fn try_from(stored: Stored<Weights>) -> Result<Self, Error> {
        Ok(Self { objective: stored.objective, ..Self::new(stored.weights, &stored.transitions)? })
    }
}
