//! The shallow parser of Luo, Asahara and Matsumoto: a CRF over IOB2 tags that finds flat phrases
//! from words and their tags. It trains on given chunks, or on chunks derived from trees.
//!
//! This crate knows nothing of roles or of file formats, and chunking never looks at a tree.
//!
//! ```
//! use bisrl_chunk::{Chunker, from_iob2, to_iob2};
//! use bisrl_core::Sentence;
//!
//! let sentence = Sentence::from_tokens("en", ["The", "cat", "sleeps", "."]);
//! let chunks = from_iob2(&sentence, &["B-NP", "I-NP", "B-VP", "O"])?;
//! let chunker = Chunker::train([(&sentence, &chunks)], &Chunker::default_options())?;
//! assert_eq!(to_iob2(&chunker.chunk(&sentence), 4), ["B-NP", "I-NP", "B-VP", "O"]);
//! # Ok::<(), bisrl_chunk::Error>(())
//! ```

mod chunker;
mod constituents;
mod dependencies;
mod error;
mod features;
mod heads;
mod iob2;

use bisrl_core::{Chunk, Sentence};
pub use bisrl_crf::TrainOptions;
pub use chunker::Chunker;
pub use error::Error;
pub use iob2::{from_iob2, to_iob2};

/// The chunks that rules derive from a sentence's phrase-structure tree, or else from its
/// dependency tree. It is `None` if the sentence has no tree over its words.
pub fn derive(sentence: &Sentence) -> Option<Vec<Chunk>> {
    let phrases = sentence.constituents.as_ref().filter(|tree| tree.words() == sentence.len());
    let words = sentence.dependencies.as_ref().filter(|tree| tree.len() == sentence.len());
    let mut chunks = match phrases {
        Some(tree) => constituents::chunks(tree, sentence.profile()),
        None => dependencies::chunks(sentence, words?),
    };
    chunks.sort_unstable_by_key(|chunk| chunk.span);
    Some(chunks)
}
