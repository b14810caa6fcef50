//! A linear-chain conditional random field: training, Viterbi and marginals.
//!
//! Attributes are hashes and labels are numbers; this crate knows nothing of language or of files.
//! A [`Crf`] is saved and loaded through serde. It has no start or end state, so give the first
//! and last items an attribute that says so.
//!
//! ```
//! use bisrl_crf::{Corpus, Crf, Lattice, Sequence, TrainOptions, hash};
//!
//! let mut sequence = Sequence::new();
//! for word in ["cats", "eat", "fish"] {
//!     sequence.push(&[hash(word)]);
//! }
//! let mut corpus = Corpus::new(2);
//! corpus.push(&sequence, &[0, 1, 0], 1.0)?;
//! let crf = Crf::train(&corpus, &TrainOptions::default())?;
//!
//! let mut lattice = Lattice::new();
//! crf.score(&sequence, &mut lattice);
//! assert_eq!(crf.viterbi(&mut lattice), [0, 1, 0]);
//! assert!(crf.marginals(&mut lattice).token(1, 1) > 0.5);
//! # Ok::<(), bisrl_crf::Error>(())
//! ```

mod error;
mod lattice;
mod marginals;
mod model;
mod sequence;
mod train;
mod transitions;

pub use bisrl_maxent::{Feature, Method, TrainOptions, combine, feature, hash};
pub use error::Error;
pub use lattice::Lattice;
pub use marginals::Marginals;
pub use model::Crf;
pub use sequence::Sequence;
pub use train::Corpus;
