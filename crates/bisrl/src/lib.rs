//! Bilingual semantic role labelling: who did what to whom in a sentence and in its translation,
//! and which parts correspond.
//!
//! ```
//! # #[cfg(feature = "default-model")] {
//! let pair = bisrl::Labeler::new()?.label("农民卖了苹果。", "The farmer sold the apples.")?;
//!
//! let english = pair.target.as_ref().ok_or("no target")?;
//! let frame = &english.frames[pair.links[0].target];
//! assert_eq!(frame.roleset, "sell.01");
//! assert_eq!(frame.arguments[0].role.as_str(), "A0");
//! assert_eq!(english.text_of(frame.arguments[0].span), "The farmer");
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Labeler`] labels, [`Checker`] finds errors in translations, and [`Projector`] carries roles
//! over to another language. [`train()`] makes a [`Model`] from your own data, and [`io`] reads
//! and writes files.
//!
//! | Feature | Adds |
//! |-|-|
//! | `default-model` (on by default) | The embedded Chinese–English model |
//! | `accurate` | The pretrained transformer and its download, without which no [`Encoder`] loads |
//! | `ilp` | [`Solver::Ilp`] |

mod analyser;
mod bilingual;
pub mod check;
mod error;
mod labeler;
mod limits;
mod model;
mod options;
mod pipeline;
mod plan;
pub mod project;
mod scorer;
mod side;
pub mod stream;
mod train;

pub use bilingual::Problem;
pub use bisrl_core::{
    Alignment, Argument, ArgumentLink, Candidate, Chunk, Correspondence, DependencyTree, Finding,
    FindingKind, Frame, Glossary, GoldLink, Link, Normalizer, Pair, PredicateKind, Role, Rolesets,
    ScoredFrame, Sentence, Span, Token, Verdict,
};
pub use bisrl_io as io;
pub use bisrl_neural::{Encoder, Options as EncoderOptions, Precision};
pub use bisrl_syntax::{ListedWord, Resources};
pub use check::Checker;
pub use error::Error;
pub use labeler::Labeler;
pub use limits::{MAX_CHARACTERS, MAX_WORDS};
pub use model::{Info, LanguageInfo, Model, ModelError, PairInfo};
pub use options::{Bdp, Options, Predicates, Solver, System, Use, View};
pub use project::Projector;
pub use train::{Corpus, LabelledPair, LanguageData, Progress, TrainOptions, train};

/// The examples in the READMEs of the crates under this one, which take their models from here.
#[cfg(all(doctest, feature = "default-model"))]
#[doc = include_str!("../../bisrl-arg-align/README.md")]
#[doc = include_str!("../../bisrl-bdp/README.md")]
#[doc = include_str!("../../bisrl-chunk/README.md")]
#[doc = include_str!("../../bisrl-dep-srl/README.md")]
#[doc = include_str!("../../bisrl-joint/README.md")]
#[doc = include_str!("../../bisrl-phrase-srl/README.md")]
#[doc = include_str!("../../bisrl-syntax/README.md")]
#[doc = include_str!("../../bisrl-word-align/README.md")]
struct Readmes;
