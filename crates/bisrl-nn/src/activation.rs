//! Activation functions without branches or library calls, so that they vectorise.

use bisrl_maxent::exp;
use fearless_simd::prelude::*;

use crate::lanes::Vector;

#[inline(always)]
pub(crate) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[inline(always)]
pub(crate) fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

/// The curve `x (x² + A) / (x² + B)` is fitted to `tanh x` up to `LIMIT`, where it is flat.
const A: f32 = 21.902_075;
const B: f32 = 2.799_709_6;
const LIMIT: f32 = 3.292_948_7;
/// What the curve is multiplied by to reach 1.
const SCALE: f32 = (LIMIT * LIMIT + B) / (LIMIT * (LIMIT * LIMIT + A));

/// `stretch` times the curve at `x / stretch`.
#[inline(always)]
fn curve<S: Simd>(x: Vector<S>, stretch: f32) -> Vector<S> {
    let x = x.max(-stretch * LIMIT).min(stretch * LIMIT);
    x * (x * x + stretch * stretch * A) / (x * x + stretch * stretch * B)
}

/// `sigmoid(gate) · value`, within 0.0015 of the value.
#[inline(always)]
pub(crate) fn gated<S: Simd>(gate: Vector<S>, value: Vector<S>) -> Vector<S> {
    (curve(gate, 2.0) * (SCALE / 4.0) + 0.5) * value
}

/// `sigmoid(gate) · tanh(value)`, within 0.005.
#[inline(always)]
pub(crate) fn gated_tanh<S: Simd>(gate: Vector<S>, value: Vector<S>) -> Vector<S> {
    (curve(gate, 2.0) * (SCALE * SCALE / 4.0) + 0.5 * SCALE) * curve(value, 1.0)
}

/// `x Φ(x)`, with `erfc` by formula 7.1.28 of Abramowitz and Stegun, which needs no `exp`.
#[inline(always)]
pub(crate) fn gelu(x: f32) -> f32 {
    const TERMS: [f32; 6] =
        [4.306_38e-5, 2.765_672e-4, 1.520_143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2];
    let z = x.abs() * std::f32::consts::FRAC_1_SQRT_2;
    let z = if z < 5.0 { z } else { 5.0 };
    let mut power = 0.0;
    for term in TERMS {
        power = (power + term) * z;
    }
    power += 1.0;
    for _ in 0..4 {
        power *= power;
    }
    // The tail Φ(−|x|) is erfc(z) / 2.
    (if x > 0.0 { x } else { 0.0 }) - 0.5 * x.abs() / power
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gates_are_near_their_functions_and_within_their_range() {
        let steps = || (-160..160).map(|step| step as f32 / 16.0);
        for (gate, value) in steps().flat_map(|gate| steps().map(move |value| (gate, value))) {
            let [plain, squashed] = crate::with_simd!(simd => {
                let [gate, value] = [gate, value].map(|x| Vector::splat(simd, x));
                [gated(gate, value)[0], gated_tanh(gate, value)[0]]
            });
            assert!((plain - sigmoid(gate) * value).abs() <= 0.0015 * value.abs(), "{gate}");
            assert!((squashed - sigmoid(gate) * value.tanh()).abs() < 0.005, "{gate}, {value}");
            assert!(squashed.abs() <= 1.000_001);
        }
    }

    #[test]
    fn gelu_follows_the_normal_distribution() {
        for (x, phi) in
            [(0.0, 0.5), (1.0, 0.841_344_7), (-2.0, 0.022_750_13), (40.0, 1.0), (-40.0, 0.0)]
        {
            assert!((gelu(x) - x * phi).abs() < 3e-6, "{x}");
        }
    }
}
