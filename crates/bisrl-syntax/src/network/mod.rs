//! The layers of a small neural network. Every sum has a fixed order, so the results are the same
//! on any processor. It is trained in 32 bits and stored in 16; its LSTM layers run in 8.

mod embeddings;
mod kernels;
mod linear;
mod lstm;
mod matrix;
mod packed;
mod quantised;
mod reader;

use bisrl_maxent::vectorised;
pub(crate) use embeddings::Embeddings;
pub(crate) use linear::{Adam, Linear};
pub(crate) use lstm::{BiLstm, OUTPUT};
pub(crate) use matrix::{BLOCK, Matrix, add_scaled, multiply};
pub(crate) use quantised::Rows;
pub(crate) use reader::Reader;

/// Zeroes a share of the numbers, chosen by `seed`, and scales up the rest.
pub(crate) fn dropout<const N: usize>(rows: &mut [[f32; N]], share: f32, seed: u32) {
    let (threshold, scale) = ((share * u32::MAX as f32) as u32, 1.0 / (1.0 - share));
    vectorised(
        #[inline(always)]
        || {
            for (at, number) in rows.as_flattened_mut().iter_mut().enumerate() {
                let mixed = seed.wrapping_add(at as u32).wrapping_mul(0x9e37_79b1);
                let kept = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >= threshold;
                *number *= if kept { scale } else { 0.0 };
            }
        },
    );
}
