//! Raw text to words, tags, lemmas and a labelled dependency tree, for any language that has a
//! Universal Dependencies treebank.
//!
//! This crate knows no file format and nothing of roles. What it knows of a language comes from
//! the treebank, the [`Resources`] and the language's [`Profile`](bisrl_core::Profile).
//!
//! ```
//! use bisrl_core::{DependencyTree, Sentence};
//! use bisrl_syntax::{Resources, Syntax, TrainOptions};
//!
//! let mut example = Sentence::from_tokens("en", ["Owls", "hunt", "."]);
//! for (token, upos) in example.tokens.iter_mut().zip(["NOUN", "VERB", "PUNCT"]) {
//!     token.upos = upos.into();
//! }
//! let relations = ["nsubj", "root", "punct"].map(String::from).to_vec();
//! example.dependencies = Some(DependencyTree::new(vec![Some(1), None, Some(1)], relations)?);
//! let syntax = Syntax::train("en", &[example], &Resources::default(), &TrainOptions::default())?;
//!
//! let mut sentence = Sentence::from_text("en", "Owls hunt.");
//! syntax.annotate(&mut sentence);
//! assert_eq!(sentence.tokens[1].upos, "VERB");
//! assert_eq!(sentence.dependencies.map(|tree| tree.head(0)), Some(Some(1)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clusters;
mod dictionary;
mod error;
mod learner;
mod lemmas;
mod lexicon;
mod options;
mod parser;
mod preprocessor;
mod syntax;
mod table;
mod tagger;
mod tagging;
mod tokenizer;
mod training;
mod vocabulary;

pub use dictionary::{glossed_words, learn_variants};
pub use error::Error;
pub use options::{ListedWord, Resources, TrainOptions};
pub use preprocessor::Preprocessor;
pub use syntax::Syntax;
