//! Semantic role labelling over the phrases of a dependency or phrase-structure tree.
//!
//! [`PhraseLabeler`] finds predicates, chooses rolesets and scores candidate arguments.
//! [`YangLabeler`] is the baseline of Yang, Zhou and Zong (2015) as published. Neither knows of
//! the other language or of decoding: they end at scored candidates.
//!
//! ```
//! use bisrl_core::{Argument, DependencyTree, Frame, Rolesets, Sentence, Span};
//! use bisrl_phrase_srl::{Example, Origin, PhraseLabeler, Structure};
//!
//! let mut sentence = Sentence::from_tokens("en", ["Owls", "hunt", "mice"]);
//! let relations = ["nsubj", "root", "obj"].map(String::from).to_vec();
//! sentence.dependencies = Some(DependencyTree::new(vec![Some(1), None, Some(1)], relations)?);
//! let arguments = vec![Argument::new("A0", Span::word(0), 0), Argument::new("A1", Span::word(2), 2)];
//! sentence.frames.push(Frame::new(1, "hunt.01", arguments));
//!
//! let (examples, rolesets) = ([Example::new(&sentence, Origin::Given)], Rolesets::default());
//! let labeller = PhraseLabeler::train(&examples, Structure::Dependencies, &rolesets)?;
//! let reading = labeller.read(&sentence, Origin::Given, &rolesets)?;
//! let candidates = reading.scorers(&[1])[0].candidates();
//! assert_eq!(candidates[0].scores[0].0.as_str(), "A0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod examples;
mod features;
mod labeler;
mod optimisers;
mod predicates;
mod senses;
mod tagger;
mod train;
mod tree;
mod words;
mod yang;

pub use error::Error;
pub use examples::{Example, Origin};
pub use labeler::{PhraseLabeler, Reading, Scorer};
pub use senses::SenseRanker;
pub use tree::Structure;
pub use yang::{YangLabeler, YangReading};
