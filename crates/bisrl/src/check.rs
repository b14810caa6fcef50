//! Finds the translations that changed who did what to whom.
//!
//! ```
//! # #[cfg(feature = "default-model")] {
//! use bisrl::{Checker, FindingKind, Labeler};
//!
//! let checker = Checker::new(&Labeler::new()?)?;
//! let pair = checker.check("农民卖了15头猪。", "The farmer sold 50 pigs.")?;
//! let verdict = pair.verdict.ok_or("not checked")?;
//! assert_eq!(verdict.findings[0].kind, FindingKind::Number);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`run`] checks whole files, and sums them up in a [`Report`].

mod bootstrap;
mod report;
mod run;

use std::sync::Arc;

pub use bisrl_check::DEFAULT_THRESHOLD;
use bisrl_check::{Comparison, untranslated};
use bisrl_core::{Pair, Sentence};

pub use self::bootstrap::Estimate;
pub use self::report::{Difference, Report};
pub use self::run::{run, score};
pub use crate::pipeline::Observation;
use crate::{Error, Labeler};

/// Checks translations. It is cheap to clone, and serves any number of threads.
#[derive(Clone)]
pub struct Checker {
    labeler: Labeler,
    weights: Arc<bisrl_check::Checker>,
    threshold: f32,
}

impl Checker {
    /// A checker with a labeller's model, encoder and options. Whatever its system, each side is
    /// labelled alone, since joint decoding would smooth the errors away.
    ///
    /// # Errors
    /// Only if the build is broken.
    pub fn new(labeler: &Labeler) -> Result<Self, Error> {
        let weights = bisrl_check::Checker::embedded()?;
        let labeler = labeler.monolingual(false)?;
        Ok(Self { labeler, weights: Arc::new(weights), threshold: DEFAULT_THRESHOLD })
    }

    /// Reports the errors that are more probable than this. A lower threshold finds more, and
    /// raises more false alarms. Scores do not depend on it.
    ///
    /// # Errors
    /// If it is not from 0 to 1.
    pub fn with_threshold(self, threshold: f32) -> Result<Self, Error> {
        match (0.0..=1.0).contains(&threshold) {
            true => Ok(Self { threshold, ..self }),
            false => Err(Error::BadOption("the threshold must be from 0 to 1")),
        }
    }

    /// The labeller that reads the two sides.
    pub fn labeler(&self) -> &Labeler {
        &self.labeler
    }

    /// Checks a translation of a source, both raw text, in the languages of the options.
    ///
    /// # Errors
    /// As for [`check_pair`](Self::check_pair).
    pub fn check(&self, source: &str, target: &str) -> Result<Pair, Error> {
        let [source_lang, target_lang] = &self.labeler.options().langs;
        let target = Sentence::from_text(target_lang, target);
        self.check_pair(Pair::new("1", Sentence::from_text(source_lang, source), Some(target)))
    }

    /// Labels a pair, and gives it its [`verdict`](Pair::verdict).
    ///
    /// # Errors
    /// If the pair has one side, or as for [`Labeler::label_pair`]. A target that is left in the
    /// source's language is no error, but a finding.
    pub fn check_pair(&self, pair: Pair) -> Result<Pair, Error> {
        self.check_batch(vec![pair]).remove(0)
    }

    /// [`check_pair`](Self::check_pair) for each of some pairs, on this thread. A hundred at a
    /// time go faster than one by one, with the same results.
    pub fn check_batch(&self, mut pairs: Vec<Pair>) -> Vec<Result<Pair, Error>> {
        let claimed: Vec<_> = pairs.iter_mut().map(take_true_language).collect();
        let checked = self.observe(pairs).into_iter().zip(claimed).map(|(observed, claimed)| {
            let (mut pair, seen) = observed?;
            let verdict = pair.target.as_mut().zip(claimed).and_then(|(target, lang)| {
                (target.lang, target.frames) = (lang, Vec::new());
                pair.links.clear();
                untranslated(&pair.source, target)
            });
            pair.verdict = verdict.or_else(|| {
                let comparison = Comparison::new(
                    seen.sentences.each_ref(),
                    &seen.links,
                    seen.cosines.as_deref(),
                );
                let comparison = if seen.reversed { comparison.reversed() } else { comparison };
                Some(self.weights.check(comparison, self.threshold))
            });
            Ok(pair)
        });
        checked.collect()
    }

    /// Labels pairs, each with what the checker reads of it. Training its weights needs this.
    pub fn observe(&self, pairs: Vec<Pair>) -> Vec<Result<(Pair, Observation), Error>> {
        self.labeler.observe(pairs, "checking")
    }
}

/// Gives an untranslated target the source's language, so that the labeller does not refuse its
/// script, and returns the one that it claimed.
fn take_true_language(pair: &mut Pair) -> Option<String> {
    let (source, target) = (&pair.source, pair.target.as_mut()?);
    let says = |side: &Sentence| side.text.chars().any(char::is_alphabetic);
    // If the source is in the target's language too, the user has named them the wrong way round.
    let is_left = says(source) && says(target) && untranslated(source, target).is_some();
    let swapped = || source.text != target.text && untranslated(target, source).is_some();
    (is_left && !swapped()).then(|| std::mem::replace(&mut target.lang, source.lang.clone()))
}

impl std::fmt::Debug for Checker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Checker")
            .field("labeler", &self.labeler)
            .field("threshold", &self.threshold)
            .finish_non_exhaustive()
    }
}
