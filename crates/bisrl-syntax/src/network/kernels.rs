//! Products of matrices of bytes, by the best instructions that the processor has.

use super::matrix::BLOCK;

/// How many rows of weights lie side by side, since one instruction sums that many products.
const GROUP: usize = 4;

/// Four rows of weights, column after column.
#[derive(Clone, PartialEq)]
#[repr(align(64))]
struct Group([[i8; GROUP]; BLOCK]);

/// [`BLOCK`] columns of weights, none of which is −128.
#[derive(Clone, PartialEq)]
pub(super) struct Band {
    groups: Vec<Group>,
    /// −128 times each column's sum, which makes up for inputs that are raised by 128.
    offsets: [i32; BLOCK],
}

impl Band {
    pub(super) fn new(rows: usize, weight: impl Fn(usize, usize) -> i8) -> Self {
        let (mut groups, mut offsets) =
            (vec![Group([[0; GROUP]; BLOCK]); rows / GROUP], [0; BLOCK]);
        for k in 0..rows {
            for (j, column) in groups[k / GROUP].0.iter_mut().enumerate() {
                column[k % GROUP] = weight(k, j);
                offsets[j] -= 128 * i32::from(column[k % GROUP]);
            }
        }
        Self { groups, offsets }
    }
}

/// Gives `take` the products of each row of `input` with each band. The inputs are from −127 to
/// 127, raised by 128. `take` should be inlined.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn products<const K: usize>(
    input: &[[u8; K]],
    bands: &[Band],
    take: impl FnMut(usize, usize, [i32; BLOCK]),
) {
    #[cfg(target_arch = "x86_64")]
    if x86::has_vnni() {
        // SAFETY: the processor has the features that the function is compiled for.
        return unsafe { x86::vnni(input, bands, take) };
    } else if is_x86_feature_detected!("avx2") {
        // SAFETY: as above.
        return unsafe { x86::avx2(input, bands, take) };
    }
    portable(input, bands, take);
}

fn portable<const K: usize>(
    input: &[[u8; K]],
    bands: &[Band],
    mut take: impl FnMut(usize, usize, [i32; BLOCK]),
) {
    for (number, band) in bands.iter().enumerate() {
        for (at, row) in input.iter().enumerate() {
            let mut sums = [0; BLOCK];
            for (Group(columns), x) in band.groups.iter().zip(row.as_chunks::<GROUP>().0) {
                let x = x.map(|x| i16::from(x) - 128);
                for (sum, w) in sums.iter_mut().zip(columns) {
                    let pair = |k: usize| i16::from(w[k]) * x[k] + i16::from(w[k + 1]) * x[k + 1];
                    *sum += i32::from(pair(0)) + i32::from(pair(2));
                }
            }
            take(at, number, sums);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{BLOCK, Band, GROUP};

    pub(super) fn has_vnni() -> bool {
        is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512bw")
    }

    #[target_feature(enable = "avx512vnni,avx512bw")]
    pub(super) fn vnni<const K: usize>(
        input: &[[u8; K]],
        bands: &[Band],
        mut take: impl FnMut(usize, usize, [i32; BLOCK]),
    ) {
        // Sixteen sums at a time keep the processor busy: of four rows, or of four bands.
        let (fours, rest) = input.as_chunks::<4>();
        for (number, band) in bands.iter().enumerate() {
            for (four, [a, b, c, d]) in fours.iter().enumerate() {
                let sums = tile([(a, band), (b, band), (c, band), (d, band)]);
                (0..4).for_each(|at| take(4 * four + at, number, cast(sums[at])));
            }
        }
        let (groups, others) = bands.as_chunks::<4>();
        for (at, row) in (4 * fours.len()..).zip(rest) {
            for (group, [a, b, c, d]) in groups.iter().enumerate() {
                let sums = tile([(row, a), (row, b), (row, c), (row, d)]);
                (0..4).for_each(|band| take(at, 4 * group + band, cast(sums[band])));
            }
            for (number, band) in (4 * groups.len()..).zip(others) {
                take(at, number, cast(tile([(row, band)])));
            }
        }
    }

    /// The products of `R` rows, each with a band, in registers.
    #[inline]
    #[target_feature(enable = "avx512vnni,avx512bw")]
    fn tile<const K: usize, const R: usize>(pairs: [(&[u8; K], &Band); R]) -> [[__m512i; 4]; R] {
        let mut sums = [[_mm512_setzero_si512(); 4]; R];
        for at in 0..R {
            assert!(pairs[at].1.groups.len() == K / GROUP);
            sums[at] = cast(pairs[at].1.offsets);
        }
        for k in 0..K / GROUP {
            for (sums, (row, band)) in sums.iter_mut().zip(pairs) {
                let weights: [__m512i; 4] = cast(band.groups[k].0);
                let x = _mm512_set1_epi32(cast(row.as_chunks::<GROUP>().0[k]));
                for part in 0..4 {
                    sums[part] = _mm512_dpbusd_epi32(sums[part], x, weights[part]);
                }
            }
        }
        sums
    }

    /// Multiplies `|x|` by `w · sign x`, since two such products fit in 16 bits.
    #[target_feature(enable = "avx2")]
    pub(super) fn avx2<const K: usize>(
        input: &[[u8; K]],
        bands: &[Band],
        mut take: impl FnMut(usize, usize, [i32; BLOCK]),
    ) {
        for (number, band) in bands.iter().enumerate() {
            for (at, row) in input.iter().enumerate() {
                let mut sums = [_mm256_setzero_si256(); 8];
                for (group, &x) in band.groups.iter().zip(row.as_chunks::<GROUP>().0) {
                    let weights: [__m256i; 8] = cast(group.0);
                    let x = _mm256_xor_si256(_mm256_set1_epi32(cast(x)), _mm256_set1_epi8(i8::MIN));
                    for part in 0..8 {
                        let signed = _mm256_sign_epi8(weights[part], x);
                        let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(x), signed);
                        let fours = _mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
                        sums[part] = _mm256_add_epi32(sums[part], fours);
                    }
                }
                take(at, number, cast(sums));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[allow(unsafe_code)]
    fn every_kernel_gives_the_exact_products() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut row =
            |at| std::array::from_fn(|_| [127, -127, random.i8(-127..)][usize::min(at, 2)]);
        let input: Vec<_> = (0..7).map(&mut row).collect();
        let raised: Vec<_> =
            input.iter().map(|row: &[i8; 64]| row.map(|x| x as u8 ^ 128)).collect();
        let columns: Vec<[i8; 64]> = (0..5 * BLOCK).map(row).collect();
        let bands = [0, 1, 2, 3, 4].map(|band| Band::new(64, |k, j| columns[band * BLOCK + j][k]));
        let mut checked = 0;
        let mut check = |at: usize, band: usize, sums: [i32; BLOCK]| {
            for (sum, column) in sums.into_iter().zip(&columns[band * BLOCK..]) {
                let terms =
                    input[at].iter().zip(column).map(|(&x, &w)| i32::from(x) * i32::from(w));
                assert_eq!(sum, terms.sum::<i32>());
            }
            checked += 1;
        };
        products(&raised, &bands, &mut check);
        portable(&raised, &bands, &mut check);
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has the feature that the function is compiled for.
            unsafe { x86::avx2(&raised, &bands, &mut check) };
        }
        assert!(checked >= 2 * 35 && checked % 35 == 0);
    }
}
