//! Annotation projection: carries a source's frames over to its translation, in any language.
//!
//! ```
//! # #[cfg(feature = "default-model")] {
//! use bisrl::{Alignment, Labeler, Pair, Projector, Sentence};
//!
//! let english = Sentence::from_tokens("en", ["Farmers", "sold", "apples"]);
//! let swahili = Sentence::from_tokens("sw", ["Wakulima", "waliuza", "matufaha"]);
//! let mut pair = Pair::new("1", english, Some(swahili));
//! pair.alignment = Some(Alignment::new([(0, 0), (1, 1), (2, 2)]));
//!
//! let projected = Projector::new(&Labeler::new()?)?.project(pair)?.pair;
//! assert_eq!(projected.target.ok_or("no target")?.frames[0].roleset, "sell.01");
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod outcome;
mod transfer;

use std::sync::Arc;

use bisrl_core::{Pair, Sentence};
use bisrl_word_align::{Aligner, SoftLink};
use rayon::prelude::*;

pub use self::outcome::{Outcome, Outcomes};
use self::transfer::Transfer;
use crate::pipeline::Observation;
use crate::plan::Stage;
use crate::{Error, Labeler};

/// An aligner learns from at most so many pairs.
pub const MOST_PAIRS: usize = 200_000;

/// Which frames are good enough to keep.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Filters {
    /// The least confidence, from 0 to 1, of a predicate's word link and of an argument. An
    /// argument's is its probability in the source times how well the two spans align.
    pub confidence: f32,
    /// The least share of a frame's arguments that must be carried over.
    pub completeness: f32,
}

impl Default for Filters {
    /// Tuned on `pud/dev`, from English to Chinese.
    fn default() -> Self {
        Self { confidence: 0.4, completeness: 0.6 }
    }
}

/// A pair whose target has the frames that were carried over.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Projected {
    /// The pair. Its links lead from each frame and argument to its copy.
    pub pair: Pair,
    /// What became of each of the source's frames.
    pub outcomes: Vec<Outcome>,
}

/// Projects frames. It is cheap to clone, and serves any number of threads.
#[derive(Debug, Clone)]
pub struct Projector {
    labeler: Labeler,
    filters: Filters,
    /// One learned from the user's pairs, in their order.
    aligner: Option<Arc<Aligner>>,
}

impl Projector {
    /// A projector with a labeller's model, encoder and options. A source that has frames keeps
    /// them, and any other is labelled alone. The target is never labelled, and may be in a
    /// language that the model lacks.
    ///
    /// # Errors
    /// If the labeller's options leave no view of a sentence.
    pub fn new(labeler: &Labeler) -> Result<Self, Error> {
        Ok(Self { labeler: labeler.monolingual(true)?, filters: Filters::default(), aligner: None })
    }

    /// The same with other filters.
    ///
    /// # Errors
    /// If one is not from 0 to 1.
    pub fn with_filters(self, filters: Filters) -> Result<Self, Error> {
        match [filters.confidence, filters.completeness]
            .iter()
            .all(|least| (0.0..=1.0).contains(least))
        {
            true => Ok(Self { filters, ..self }),
            false => Err(Error::BadOption("confidence and completeness must be from 0 to 1")),
        }
    }

    /// The labeller that reads the two sides.
    pub fn labeler(&self) -> &Labeler {
        &self.labeler
    }

    /// Whether the encoder or the model can align two languages. If not, pairs need their own
    /// alignment, or the projector must [learn](Self::learning_from) to align.
    pub fn can_align(&self, source: &str, target: &str) -> bool {
        let model = &self.labeler.model().0;
        self.labeler.is_accurate()
            || source == target
            || model.pair(source, target).or(model.pair(target, source)).is_some()
    }

    /// Learns a word aligner from the first [`MOST_PAIRS`] of these pairs, on rayon's threads, and
    /// aligns with that from then on. Pairs that cannot be read are left out.
    pub fn learning_from(self, pairs: impl IntoIterator<Item = Pair>) -> Self {
        let pairs: Vec<_> = pairs.into_iter().take(MOST_PAIRS).collect();
        let analysed = pairs
            .par_chunks(128)
            .flat_map_iter(|batch| self.labeler.run_all(batch.to_vec(), Stage::Alignment));
        let sides: Vec<_> =
            analysed.flatten_iter().filter_map(|pair| Some((pair.source, pair.target?))).collect();
        if sides.len() < 1000 {
            tracing::warn!(
                "{} pairs are few to learn word links from, so many may be wrong",
                sides.len()
            );
        }
        Self { aligner: Some(Arc::new(Aligner::train(&sides, &[], &Default::default()))), ..self }
    }

    /// Carries the frames of a pair's source over to its target.
    ///
    /// # Errors
    /// If the pair has one side, or as for [`Labeler::label_pair`].
    pub fn project(&self, pair: Pair) -> Result<Projected, Error> {
        self.project_batch(vec![pair]).remove(0)
    }

    /// [`project`](Self::project) for each of some pairs, on this thread.
    pub fn project_batch(&self, pairs: Vec<Pair>) -> Vec<Result<Projected, Error>> {
        let aligned: Vec<_> = pairs.iter().map(|pair| pair.alignment.is_some()).collect();
        let observed = self.labeler.observe(pairs, "projection").into_iter().zip(aligned);
        observed
            .map(|(observed, aligned)| {
                observed.map(|(pair, seen)| self.transfer(pair, seen, aligned))
            })
            .collect()
    }

    fn transfer(&self, mut pair: Pair, seen: Observation, aligned: bool) -> Projected {
        let Observation { sentences: [first, second], links, reversed, .. } = seen;
        let (source, target): (Sentence, Sentence) =
            if reversed { (second, first) } else { (first, second) };
        let soft = match (&self.aligner, pair.alignment.as_ref().filter(|_| aligned)) {
            (_, Some(given)) => {
                given.links().iter().map(|&(from, to)| SoftLink::new(from, to, 1.0, 1.0)).collect()
            }
            (Some(aligner), None) => {
                let links = aligner.align(&source, &target);
                pair.alignment = Some(links.grow_diag_final_and());
                links.soft().to_vec()
            }
            (None, None) => if reversed { links.swapped() } else { links }.soft().to_vec(),
        };
        let (frames, links, outcomes) =
            Transfer::new(&source, &target, &soft, self.filters).frames();
        pair.links = links;
        pair.target
            .iter_mut()
            .zip([frames])
            .for_each(|(target, frames)| (target.frames, target.partial) = (frames, true));
        Projected { pair, outcomes }
    }
}
