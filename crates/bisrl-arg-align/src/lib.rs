//! Which predicates and arguments of two sentences correspond, and which of their roles go
//! together.
//!
//! Gather a pair's word links into [`Evidence`] once. An [`ArgumentAligner`] then pairs the
//! predicates, prices the agreement of candidates for a joint decoder, and links the decoded
//! arguments. This crate knows nothing of how candidates are scored or decoded, nor of files.
//!
//! ```
//! use bisrl_arg_align::{ArgumentAligner, Evidence};
//! use bisrl_core::{Alignment, Argument, Frame, Sentence, Span};
//!
//! let side = |words: [&str; 3], roles: [&str; 2]| {
//!     let mut sentence = Sentence::from_tokens("en", words);
//!     let argument = |role, word| Argument::new(role, Span::word(word), word);
//!     let arguments = vec![argument(roles[0], 0), argument(roles[1], 2)];
//!     sentence.frames.push(Frame::new(1, words[1], arguments));
//!     sentence
//! };
//! let source = side(["cats", "like", "fish"], ["A0", "A1"]);
//! let target = side(["fish", "pleases", "cats"], ["A0", "A1"]);
//! let evidence = Evidence::new(&source, &target, &Alignment::new([(0, 2), (1, 1), (2, 0)]), &[]);
//!
//! let aligner = ArgumentAligner::default();
//! let sides = [&source, &target].map(|side| (side, &side.frames[..]));
//! let (left, right, _) = aligner.pair_predicates(sides[0], sides[1], &evidence)[0];
//! let frames = ((&source, &source.frames[left]), (&target, &target.frames[right]));
//! let links = aligner.link_arguments(frames.0, frames.1, &evidence);
//! assert_eq!((links[0].source, links[0].target, links[0].consistent), (0, 1, false));
//! ```

mod aligner;
mod arguments;
mod category;
mod consistency;
mod error;
mod evidence;
mod example;
mod labels;
mod links;
mod matching;
mod plain;
mod predicates;
mod rewards;
mod role_matrix;

pub use aligner::{ArgumentAligner, TrainOptions};
pub use consistency::Consistency;
pub use error::Error;
pub use evidence::Evidence;
pub use example::Example;
pub use plain::{derive_links, linked_predicates};
pub use rewards::RewardWeights;
pub use role_matrix::RoleMatrix;
