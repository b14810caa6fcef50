//! Activation functions without branches or library calls, so that they vectorise.

use bisrl_maxent::exp;

#[inline(always)]
pub(crate) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[inline(always)]
pub(crate) fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

/// The numerator and denominator of Padé's approximant, which is within 0.002 of `tanh x`.
#[inline(always)]
pub(crate) fn tanh_fraction(x: f32) -> (f32, f32) {
    const LIMIT: f32 = 3.64;
    let x = x.clamp(-LIMIT, LIMIT);
    let square = x * x;
    (x * (945.0 + square * (105.0 + square)), 945.0 + square * (420.0 + 15.0 * square))
}

#[inline(always)]
pub(crate) fn sigmoid_fraction(x: f32) -> (f32, f32) {
    let (above, below) = tanh_fraction(0.5 * x);
    (0.5 * (above + below), below)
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
    fn the_fraction_is_near_tanh_and_within_its_range() {
        for x in (-2000..2000).map(|step| step as f32 / 100.0) {
            let found = tanh_fraction(x).0 / tanh_fraction(x).1;
            assert!((found - x.tanh()).abs() < 0.002 && found.abs() <= 1.0, "{x}");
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
