//! The arithmetic of small neural networks: matrices, 8-bit linear layers, BiLSTMs, layer norm and
//! Eisner's algorithm.
//!
//! Results are the same on every processor. Sums of whole numbers are exact, sums of floats have a
//! fixed order, and only exact products are fused with a sum. This crate knows nothing of language
//! or of files. Shapes that do not fit together are a bug in the caller, and panic.
//!
//! ```
//! use bisrl_nn::{Linear, Matrix, Precision};
//!
//! let weights = Matrix::from_values(2, [1.0, 0.0, 1.0, -1.0]);
//! let layer = Linear::new(&weights, vec![0.0, 0.5], Precision::Int8);
//! let output = layer.apply(&Matrix::from_values(2, [3.0, 1.0]));
//! assert!((output[0][0] - 3.0).abs() < 0.05 && (output[0][1] - 2.5).abs() < 0.05);
//! ```

mod activation;
mod buffer;
mod eisner;
pub mod lanes;
mod linear;
mod lstm;
mod matrix;
mod norm;
mod product;
mod quantized;
pub mod train;

pub use bisrl_maxent::{exp, softmax, vectorised};
pub use eisner::best_tree;
pub use linear::{Linear, Precision};
pub use lstm::{BiLstm, LstmWeights};
pub use matrix::{Matrix, NEVER, add_scaled, dot};
pub use norm::LayerNorm;
