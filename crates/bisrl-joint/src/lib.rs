//! Decodes scored candidates into frames: one frame alone, or a frame and its translation jointly.
//!
//! A [`Decoder`] turns the candidates into a [`dd_core`] problem under an [`Objective`], solves
//! it, and turns the answer into frames. It sees no words, trees or features, so the scores may
//! come from any labeller.
//!
//! ```
//! use bisrl_core::{Candidate, Correspondence, ScoredFrame, Span};
//! use bisrl_joint::{Decoder, Options};
//!
//! let frame = |a0, a1| {
//!     let scores = vec![("A0".into(), a0), ("A1".into(), a1)];
//!     ScoredFrame::new(1, "open.01", vec![Candidate::new(Span::word(0), 0, scores)])
//! };
//! // The source is sure of A1, and the target leans a little to A0.
//! let (source, target) = (frame(-2.0, 4.0), frame(1.2, 1.0));
//! let mut same_words = Correspondence::new(0, 0, 1.0);
//! same_words.rewards = vec![1.0, 0.0, 0.0, 1.0];
//!
//! let mut decoder = Decoder::new(Options::default());
//! assert_eq!(decoder.decode(&target)?.frame.arguments[0].role.as_str(), "A0");
//! let pair = decoder.decode_pair(&source, &target, &[same_words])?;
//! assert_eq!(pair.target.arguments[0].role.as_str(), "A1");
//! assert!(pair.optimal);
//! # Ok::<(), bisrl_joint::Error>(())
//! ```

mod constraints;
mod decoder;
mod error;
mod labels;
mod options;
mod problem;
mod solvers;

pub use dd_core;
pub use decoder::{Decoded, DecodedPair, Decoder};
pub use error::Error;
pub use options::{Objective, Options, Solver};
