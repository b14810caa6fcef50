//! Layers of fixed sizes that learn by backpropagation. They train in 32 bits, and are stored in 16.

mod embeddings;
mod half;
mod linear;
mod lstm;
mod matrix;

use bisrl_maxent::vectorised;
pub use embeddings::Embeddings;
pub use linear::{Adam, Linear};
pub use lstm::{BiLstm, OUTPUT, Trace};
pub use matrix::{FixedMatrix, multiply};

/// Zeroes a share of the numbers, chosen by `seed`, and scales up the rest.
pub fn dropout<const N: usize>(rows: &mut [[f32; N]], share: f32, seed: u32) {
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
