//! The semantic role labellers of Luo, Asahara and Matsumoto. Each chooses a predicate's sense and
//! gives roles to single words: one sees a dependency tree, the other only chunks. Dual
//! decomposition makes them agree.
//!
//! This crate is handed its trees, chunks and predicates. It knows nothing of file formats, or of
//! a second language.
//!
//! ```
//! use bisrl_core::{Argument, Chunk, DependencyTree, Frame, Rolesets, Sentence, Span};
//! use bisrl_dep_srl::{LabelOptions, TrainOptions, WordLabeler};
//!
//! let mut sentence = Sentence::from_tokens("en", ["Cats", "sleep"]);
//! let relations = vec!["nsubj".into(), "root".into()];
//! sentence.dependencies = Some(DependencyTree::new(vec![Some(1), None], relations)?);
//! sentence.frames = vec![Frame::new(1, "sleep.01", vec![Argument::new("A0", Span::word(0), 0)])];
//! let chunks = [Chunk::new("NP", Span::word(0), 0), Chunk::new("VP", Span::word(1), 1)];
//!
//! let corpus = [(&sentence, &chunks)];
//! let labeler = WordLabeler::train(corpus, &Rolesets::default(), &TrainOptions::default())?;
//! let labeled = labeler.label(&sentence, &chunks, &[1], &LabelOptions::default())?;
//! assert_eq!(labeled[0].frame.arguments[0].role.as_str(), "A0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agreement;
mod error;
mod features;
mod instance;
mod labeler;
mod lexicon;
mod model;
mod options;
mod parameters;
mod scorer;
mod search;
mod train;

pub use agreement::Agreement;
pub use error::Error;
pub use labeler::{LabelledFrame, WordLabeler};
pub use options::{LabelOptions, TrainOptions, View};
pub use scorer::Scorer;
