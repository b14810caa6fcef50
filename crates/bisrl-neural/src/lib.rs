//! Neural networks that find a sentence's words, tags, tree and predicates, and score its role
//! spans. One set of heads sits on either of two encoders:
//!
//! - a small [`Network`] of BiLSTM layers for one language, which is bisrl's default;
//! - the [`Encoder`], a pretrained multilingual transformer, which needs the feature `transformer`.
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
mod frames;
mod heads;
#[cfg(feature = "transformer")]
mod heads_file;
#[cfg(feature = "transformer")]
mod hub;
mod layers;
mod network;
mod small;
mod syntax;
#[cfg(test)]
#[cfg(feature = "transformer")]
mod tests;
mod text;
#[cfg(feature = "transformer")]
mod transformer;
mod weights;
mod words;

pub use analysis::Analysis;
pub use arguments::Arguments;
pub use encoder::{Encoder, Options};
pub use error::Error;
pub use network::{Network, Precision};
