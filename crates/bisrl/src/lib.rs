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
//! [`Labeler`] labels, [`train()`] makes a [`Model`] from your own data, and [`io`] reads and
//! writes files.
//!
//! | Feature | Adds |
//! |-|-|
//! | `default-model` (on by default) | The embedded Chinese–English model |
//! | `accurate` | The accurate mode, on a pretrained encoder |
//! | `ilp` | [`Solver::Ilp`] |

mod error;
mod labeler;
mod model;
mod options;
mod pipeline;
pub mod stream;
mod train;

pub use bisrl_core::{
    Alignment, Argument, ArgumentLink, Candidate, Chunk, Correspondence, DependencyTree, Frame,
    GoldLink, Link, Normalizer, Pair, Role, Rolesets, ScoredFrame, Sentence, Span, Token,
};
pub use bisrl_io as io;
#[cfg(feature = "accurate")]
pub use bisrl_neural::{Encoder, Options as EncoderOptions};
pub use bisrl_syntax::{ListedWord, Resources};
pub use error::Error;
pub use labeler::Labeler;
pub use model::{Info, LanguageInfo, Model, ModelError, PairInfo};
pub use options::{Bdp, Options, Predicates, Solver, System, Use, View};
pub use pipeline::{MAX_CHARACTERS, MAX_WORDS, Problem};
pub use train::{Corpus, LabelledPair, LanguageData, Progress, TrainOptions, train};
