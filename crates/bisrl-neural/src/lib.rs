//! The accurate mode: a pretrained multilingual encoder, with heads that find words and
//! predicates and score role spans. It needs no tags and no tree.
//!
//! This crate only scores. It knows nothing of decoding, of the other labellers or of treebank
//! formats. A sentence's scores depend on that sentence alone.
//!
//! ```no_run
//! use bisrl_core::Sentence;
//! use bisrl_neural::{Encoder, Options};
//!
//! // Downloads the encoder the first time.
//! let encoder = Encoder::from_hub(&Options::default())?;
//! let sentence = Sentence::from_tokens("en", ["The", "cat", "eats", "fish"]);
//! let analysis = encoder.analyse(&sentence)?;
//! for predicate in analysis.predicates() {
//!     for candidate in analysis.candidates(predicate) {
//!         println!("{}: {:?}", sentence.text_of(candidate.span), candidate.scores);
//!     }
//! }
//! # Ok::<(), bisrl_neural::Error>(())
//! ```

mod analysis;
mod arguments;
mod encoder;
mod error;
mod heads;
mod hub;
mod layers;
mod linear;
mod matrix;
mod pieces;
#[cfg(test)]
mod tests;
mod transformer;
mod weights;
mod windows;

pub use analysis::{Analysis, Reading};
pub use arguments::Arguments;
pub use encoder::{Encoder, Options};
pub use error::Error;
pub use linear::Precision;
