//! Bi-directional projection (Yang, Zhou and Zong, Algorithm 1) for one pair of predicates.
//!
//! A parser's mistake can cost one language an argument candidate that the other still has.
//! [`project`] finds, for each candidate, the phrase of the other sentence that aligns with it
//! best, makes that a candidate too unless a filter objects, and repeats until nothing is new.
//!
//! The crate knows no roles and no model: the caller lists the phrases, and says how likely one is
//! to be an argument.
//!
//! ```
//! use bisrl_bdp::{Options, Side, project};
//! use bisrl_core::{Alignment, Sentence, Span};
//!
//! let zh = Sentence::from_tokens("zh", ["猫", "吃", "鱼"]);
//! let en = Sentence::from_tokens("en", ["The", "cat", "eats", "fish"]);
//! let alignment = Alignment::new([(0, 1), (1, 2), (2, 3)]);
//! let zh_phrases = [Span::word(0), Span::word(2)];
//! let en_phrases = [Span::new(0, 2), Span::word(3)];
//!
//! // Chinese has lost its object, and English its subject.
//! let source = Side::new(&zh, 1, &zh_phrases, &[0]);
//! let target = Side::new(&en, 2, &en_phrases, &[1]);
//! let found = project(&source, &target, &alignment, &Options::default(), |_, _| 0.9)?;
//! assert_eq!((found.source, found.target), (vec![1], vec![0]));
//! # Ok::<(), bisrl_bdp::Error>(())
//! ```

mod options;
mod project;
mod side;
mod similarity;

pub use options::{Direction, Options};
pub use project::{AlignedPair, Projection, project};
pub use side::{Clauses, Error, Side, Which};
