//! Word alignment: a table of translations and a hidden Markov model in each direction.
//!
//! [`Aligner::train`] learns from unlabelled pairs and a dictionary. Numbers and words spelled
//! alike match with no training, so [`Aligner::default`] aligns two sentences of one language.
//! This crate knows nothing of roles, trees or files.
//!
//! ```
//! use bisrl_core::Sentence;
//! use bisrl_word_align::{Aligner, TrainOptions};
//!
//! let dictionary = [("猫", "cat"), ("吃", "to eat"), ("鱼", "fish")];
//! let dictionary = dictionary.map(|(word, gloss)| (word.to_owned(), gloss.to_owned()));
//! let aligner = Aligner::train(&[], &dictionary, &TrainOptions::default());
//!
//! let source = Sentence::from_tokens("zh", ["鱼", "猫", "吃"]);
//! let target = Sentence::from_tokens("en", ["Cats", "eat", "fish"]);
//! let links = aligner.align(&source, &target);
//! assert_eq!(links.intersection().links(), [(0, 2), (1, 0), (2, 1)]);
//! ```

mod aligner;
mod counts;
mod dictionary;
mod error;
mod hmm;
mod links;
mod matrix;
mod names;
mod numbers;
mod ratios;
mod similarity;
mod table;
mod train;
mod words;

pub use aligner::Aligner;
pub use error::Error;
pub use links::{Links, SoftLink, Usage};
pub use numbers::Number;
pub use train::TrainOptions;
