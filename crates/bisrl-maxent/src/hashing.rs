//! Fixed hash functions. Trained models depend on their exact values.

/// A hashed feature.
pub type Feature = u64;

const SEED: u64 = 0x243f_6a88_85a3_08d3;
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Hashes a string, to the same value on every platform.
#[inline]
pub const fn hash(text: &str) -> u64 {
    let mut bytes = text.as_bytes();
    let mut state = combine(SEED, bytes.len() as u64);
    while let Some((word, rest)) = bytes.split_first_chunk::<8>() {
        state = combine(state, u64::from_le_bytes(*word));
        bytes = rest;
    }
    // The two reads overlap, which is harmless because the length is already in the state.
    let tail = if let (Some(low), Some(high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u32::from_le_bytes(*low) as u64 | (u32::from_le_bytes(*high) as u64) << 32
    } else if let Some(&last) = bytes.last() {
        bytes[0] as u64 | (bytes[bytes.len() / 2] as u64) << 8 | (last as u64) << 16
    } else {
        0
    };
    combine(state, tail)
}

/// Hashes an ordered pair. Either part may be a hash or a small integer.
#[inline(always)]
pub const fn combine(a: u64, b: u64) -> u64 {
    let product = (a.rotate_left(29) ^ b ^ SEED) as u128 * MULTIPLIER as u128;
    product as u64 ^ (product >> 64) as u64
}

/// The feature that a template makes of some values, which may be hashes or small integers.
#[inline(always)]
pub fn feature<const N: usize>(template: u64, parts: [u64; N]) -> Feature {
    parts.into_iter().fold(combine(MULTIPLIER, template), combine)
}

/// An array with a [`feature`] for each list of values, which may be hashes, small integers or
/// flags. The templates are numbered from `$first`, so a trained model depends on their order.
///
/// ```
/// use bisrl_maxent::{feature, features, hash};
///
/// let (word, first) = (hash("fish"), true);
/// assert_eq!(features![5; [word], [word, first]], [feature(5, [word]), feature(6, [word, 1])]);
/// ```
#[macro_export]
macro_rules! features {
    ($first:expr; $([$($value:expr),*]),+ $(,)?) => {{
        let mut template = u64::wrapping_sub($first, 1);
        [$({
            template = template.wrapping_add(1);
            $crate::feature(template, [$($value as u64),*])
        }),+]
    }};
}
