//! Finds the errors in a translation: from a labelled pair to a score and findings.
//!
//! A [`Comparison`] holds how well each word of one side matches each word of the other. The
//! [`Checker`] lists everything in it that might be an error, and a small network for each kind
//! gives the odds that it is one. The networks learn from errors that [`train`] plants in sound
//! pairs. This crate knows nothing of how a pair is labelled, nor of files.
//!
//! ```
//! use bisrl_check::{Checker, Comparison, DEFAULT_THRESHOLD};
//! use bisrl_core::{FindingKind, Sentence};
//! use bisrl_word_align::Aligner;
//!
//! let reference = Sentence::from_tokens("en", "the farmer sold 15 pigs".split(' '));
//! let translation = Sentence::from_tokens("en", "the farmer sold 50 pigs".split(' '));
//! let links = Aligner::default().align(&reference, &translation);
//! let comparison = Comparison::new([&reference, &translation], &links, None);
//!
//! let verdict = Checker::embedded()?.check(comparison, DEFAULT_THRESHOLD);
//! assert_eq!(verdict.findings[0].kind, FindingKind::Number);
//! # Ok::<(), bisrl_check::DamagedWeights>(())
//! ```

mod candidates;
mod checker;
mod comparison;
mod messages;
mod network;
mod quantities;
pub mod train;
mod vectors;
mod words;

pub use checker::{Checker, DEFAULT_THRESHOLD, DamagedWeights};
pub use comparison::Comparison;
pub use messages::untranslated;
