//! Loops over short rows, eight numbers at a time. Left alone, the compiler would do up to 31
//! numbers of each row one by one. Vectors have eight lanes on every processor, so sums agree.

use fearless_simd::prelude::*;
pub use fearless_simd::{Level, Simd, dispatch, f32x8 as Vector};

/// The numbers in a vector.
pub(crate) const LANES: usize = 8;

/// Runs an expression with the best vector instructions that the processor has, which it names as
/// given. The functions that it calls have to be inlined.
#[macro_export]
macro_rules! with_simd {
    ($simd:ident => $work:expr) => {
        $crate::lanes::dispatch!($crate::lanes::Level::new(), $simd => $work)
    };
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f32; LANES]) -> Vector<S> {
    Vector::load_array_ref(simd, values)
}

/// A vector of fewer than eight values, and then `filler`.
#[cold]
pub(crate) fn padded(values: &[f32], filler: f32) -> [f32; LANES] {
    std::array::from_fn(|lane| values.get(lane).copied().unwrap_or(filler))
}

/// `row[i] = change(row[i], [others[0][i], others[1][i], …])`. No other row may be shorter.
#[inline(always)]
pub fn update<S: Simd, const N: usize>(
    simd: S,
    row: &mut [f32],
    others: [&[f32]; N],
    change: impl Fn(Vector<S>, [Vector<S>; N]) -> Vector<S>,
) {
    let (vectors, rest) = row.as_chunks_mut::<LANES>();
    let (count, mut given) = (vectors.len(), [Vector::splat(simd, 0.0); N]);
    let mut parts = [&[][..]; N];
    for (part, other) in parts.iter_mut().zip(others) {
        *part = &other.as_chunks::<LANES>().0[..count];
    }
    for at in 0..count {
        for (given, part) in given.iter_mut().zip(parts) {
            *given = load(simd, &part[at]);
        }
        vectors[at] = *change(load(simd, &vectors[at]), given);
    }
    if !rest.is_empty() {
        for (given, other) in given.iter_mut().zip(others) {
            *given = load(simd, &padded(&other[count * LANES..], 0.0));
        }
        let last = *change(load(simd, &padded(rest, 0.0)), given);
        rest.copy_from_slice(&last[..rest.len()]);
    }
}

/// Folds the vectors of a row into `state`. The last one is filled up with `filler`.
#[inline(always)]
pub(crate) fn fold<S: Simd, T>(
    simd: S,
    (row, filler): (&[f32], f32),
    mut state: T,
    step: impl Fn(T, Vector<S>) -> T,
) -> T {
    let (vectors, rest) = row.as_chunks::<LANES>();
    for vector in vectors {
        state = step(state, load(simd, vector));
    }
    if rest.is_empty() { state } else { step(state, load(simd, &padded(rest, filler))) }
}

/// The sum of some numbers.
#[inline(always)]
pub fn total<S: Simd>(simd: S, values: &[f32]) -> f32 {
    fold(simd, (values, 0.0), Vector::splat(simd, 0.0), |sums, vector| sums + vector).reduce_sum()
}

/// The greatest number, or `f32::MIN` if there is none.
#[inline(always)]
pub fn greatest<S: Simd>(simd: S, values: &[f32]) -> f32 {
    // The last vector overlaps the one before it, which does no harm to a maximum.
    let Some(last) = values.last_chunk() else {
        return values.iter().copied().fold(f32::MIN, f32::max);
    };
    let whole = values.as_chunks::<LANES>().0.as_flattened();
    fold(simd, (whole, 0.0), load(simd, last), |most, vector| most.max(vector)).reduce_max()
}

/// `a · b`, for rows of one length.
#[inline(always)]
pub fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = Vector::splat(simd, 0.0);
    for (a, b) in a.iter().zip(b) {
        sums += load(simd, a) * load(simd, b);
    }
    if !a_rest.is_empty() {
        sums += load(simd, &padded(a_rest, 0.0)) * load(simd, &padded(b_rest, 0.0));
    }
    sums.reduce_sum()
}

/// `sums += scale · bytes`, where the bytes are signed.
#[inline(always)]
pub fn add_bytes<S: Simd>(simd: S, sums: &mut [f32], bytes: &[u8], scale: f32) {
    let ((sums, sums_rest), (bytes, rest)) = (sums.as_chunks_mut(), bytes.as_chunks::<LANES>());
    for (sums, bytes) in sums.iter_mut().zip(bytes) {
        let whole = fearless_simd::i32x8::from_fn(simd, |lane| bytes[lane].cast_signed().into());
        *sums = *(load(simd, sums) + whole.to_float::<Vector<S>>() * scale);
    }
    for (sum, byte) in sums_rest.iter_mut().zip(rest) {
        *sum += f32::from(byte.cast_signed()) * scale;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_any_length_give_what_plain_loops_give() {
        let mut random = fastrand::Rng::with_seed(2);
        for length in 1..=3 * LANES {
            // Small whole numbers have exact sums, in any order.
            let bytes = [(); 2].map(|()| Vec::from_iter((0..length).map(|_| random.u8(..))));
            let floats = |bytes: &Vec<u8>| bytes.iter().map(|b| b.cast_signed().into()).collect();
            let [a, b]: [Vec<f32>; 2] = bytes.each_ref().map(floats);
            let pairs = || a.iter().zip(&b);
            let expected = Vec::from_iter(pairs().map(|(a, b)| a + 2.0 * b));
            for level in [Level::baseline(), Level::new()] {
                let [mut updated, mut added] = [a.clone(), a.clone()];
                dispatch!(level, simd => {
                    assert_eq!(dot(simd, &a, &b), pairs().map(|(a, b)| a * b).sum::<f32>());
                    assert_eq!(total(simd, &a), a.iter().sum::<f32>());
                    assert_eq!(greatest(simd, &a), a.iter().copied().fold(f32::MIN, f32::max));
                    update(simd, &mut updated, [&b], |a, [b]| a + b * 2.0);
                    add_bytes(simd, &mut added, &bytes[1], 2.0);
                });
                assert_eq!([&updated, &added], [&expected; 2]);
            }
        }
    }
}
