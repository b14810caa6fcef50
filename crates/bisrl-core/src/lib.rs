//! The vocabulary of bilingual semantic role labelling: sentences, trees, roles, scored
//! candidates, frames and alignments, with one small [`Profile`] per language.
//!
//! This crate knows no file format and learns nothing. Indices count from 0, and ends are
//! exclusive.
//!
//! ```
//! use bisrl_core::{DependencyTree, Sentence, Span};
//!
//! let mut sentence = Sentence::from_tokens("en", ["The", "cat", "sleeps"]);
//! let relations = ["det", "nsubj", "root"].map(String::from).to_vec();
//! sentence.dependencies = Some(DependencyTree::new(vec![Some(1), Some(2), None], relations)?);
//!
//! // As an argument of "sleeps", "cat" stands for "The cat".
//! assert_eq!(sentence.phrase_of(1, 2), Span::new(0, 2));
//! assert_eq!(sentence.text_of(Span::new(0, 2)), "The cat");
//! # Ok::<(), bisrl_core::Error>(())
//! ```

mod alignment;
mod constituents;
mod dependencies;
mod error;
mod frame;
mod glossary;
mod markup;
mod negation;
mod normalize;
mod pair;
mod phrases;
mod predicates;
mod profile;
mod role;
mod role_guide;
mod rolesets;
mod scored;
mod sentence;
mod sentences;
mod span;
mod verdict;

pub use alignment::Alignment;
pub use constituents::{Constituent, ConstituentTree};
pub use dependencies::DependencyTree;
pub use error::Error;
pub use frame::{Argument, Frame};
pub use glossary::{Gloss, Glossary};
pub use markup::Markup;
pub use normalize::Normalizer;
pub use pair::{ArgumentLink, GoldLink, Link, Pair};
pub use predicates::PredicateKind;
pub use profile::Profile;
pub use role::Role;
pub use role_guide::RoleGuide;
pub use rolesets::Rolesets;
pub use scored::{Candidate, Correspondence, ScoredFrame, WordScores};
pub use sentence::{Chunk, Sentence, Token};
pub use sentences::{MAX_SENTENCE_WORDS, sentences};
pub use span::Span;
pub use verdict::{Finding, FindingKind, Verdict};
