//! Linear models over hashed features: maximum entropy classifiers with a Gaussian prior, the
//! optimisers that train them, and the compact table that holds their weights.
//!
//! This crate knows nothing of language or of files. Training gives the same bits for any number
//! of threads.
//!
//! ```
//! use bisrl_maxent::{Examples, Multiclass, TrainOptions, feature, hash};
//!
//! let colour = |name| [feature(0, [hash(name)])];
//! let mut examples = Examples::new(3);
//! for (class, name) in ["red", "green", "blue"].into_iter().enumerate() {
//!     examples.push(&colour(name), class, 1.0);
//! }
//! let model = Multiclass::train(&examples, &TrainOptions::default())?;
//! assert_eq!(model.best(&colour("green")), 1);
//! # Ok::<(), bisrl_maxent::Error>(())
//! ```

mod batch;
mod classifier;
mod error;
mod examples;
mod hashing;
pub mod lbfgs;
pub mod linear;
mod math;
mod options;
mod weights;

pub use batch::Batch;
pub use classifier::{Binary, Multiclass};
pub use error::Error;
pub use examples::Examples;
pub use hashing::{Feature, combine, feature, hash};
pub use math::{exp, softmax, vectorised};
pub use options::{Method, TrainOptions};
pub use weights::Weights;
