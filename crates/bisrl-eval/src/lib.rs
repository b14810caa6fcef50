//! Scores semantic roles, argument links, chunks and syntax against gold annotation, and tests
//! whether one system beats another.
//!
//! This crate knows no file format and no model. Words are matched by their place among a
//! sentence's non-space characters, so the two sides of a comparison may be split differently.
//!
//! ```
//! use bisrl_core::{Argument, Frame, Pair, Sentence, Span};
//!
//! let mut sentence = Sentence::from_tokens("en", ["Owls", "hunt", "mice"]);
//! sentence.tokens[1].upos = "VERB".into();
//! let arguments = [("A0", 0), ("A1", 2)].map(|(role, at)| Argument::new(role, Span::word(at), at));
//! sentence.frames.push(Frame::new(1, "hunt.01", arguments.to_vec()));
//! let gold = Pair::new("1", sentence, None);
//! let mut found = gold.clone();
//! found.source.frames[0].arguments.pop();
//!
//! let report = bisrl_eval::score(&[found], &[gold], None)?;
//! assert_eq!(report.total("source.span").recall(), 50.0);
//! # Ok::<(), bisrl_eval::Error>(())
//! ```

mod bootstrap;
mod comparable;
mod places;
mod report;
mod roles;
mod shared_tasks;
mod syntax;
mod tally;

pub use bootstrap::{Comparison, paired_bootstrap};
pub use comparable::check_comparable;
pub use report::{Error, Metrics, Report, score};
pub use syntax::chunk_tally;
pub use tally::Tally;
