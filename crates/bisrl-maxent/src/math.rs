//! Arithmetic that vectorises and gives the same bits on every processor.

/// Runs `work` with the widest vectors that the processor has. Only code that is inlined into `work`
/// gains, so mark the closure and its callees `#[inline(always)]`. The results are the same.
#[inline(always)]
#[allow(unsafe_code)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;

        #[target_feature(enable = "avx2,bmi1,bmi2,fma,avx512bw,avx512dq,avx512vl")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[target_feature(enable = "avx2,bmi1,bmi2,fma")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("fma") {
            let wide = has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
            // SAFETY: the processor has the features that the chosen function is compiled for.
            return unsafe { if wide { with_avx512(work) } else { with_avx2(work) } };
        }
    }
    work()
}

/// `e^x` without branches, to a relative error of 3e-7. `x` is first clamped to ±60, so that the
/// result is positive and finite.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding 1.5 · 2^23 rounds to a whole number and leaves it in the low bits.
    const ROUND: f32 = 12_582_912.0;
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = -2.121_944_4e-4;
    // e^x = 2^n · e^r, where n = round(x / ln 2) and r = x − n ln 2.
    let x = x.clamp(-60.0, 60.0);
    let rounded = x * std::f32::consts::LOG2_E + ROUND;
    let n = rounded - ROUND;
    let r = x - n * LN_2_HIGH - n * LN_2_LOW;
    let high = 1.0 / 24.0 + r * (1.0 / 120.0) + r * r * (1.0 / 720.0);
    let series = 1.0 + r + r * r * (0.5 + r * (1.0 / 6.0) + r * r * high);
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// `ln(1 + x)` for `x` from 0 to 1, without branches.
#[inline(always)]
pub(crate) fn ln_1p(x: f32) -> f32 {
    // ln(1 + x) = 2 (z + z³/3 + z⁵/5 + …), where z = x / (2 + x).
    let z = x / (2.0 + x);
    let terms = [13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0];
    2.0 * z * terms.into_iter().fold(0.0, |sum, odd| sum * (z * z) + 1.0 / odd)
}

/// Turns scores into probabilities, in place.
pub fn softmax(scores: &mut [f32]) {
    vectorised(
        #[inline(always)]
        || normalise(scores),
    );
}

/// Softmax in place. Returns the greatest score and `Σ e^(score − greatest)`.
#[inline(always)]
pub(crate) fn normalise(scores: &mut [f32]) -> (f32, f32) {
    let greatest = reduce(scores, f32::MIN, |a, b| if b > a { b } else { a });
    for score in scores.iter_mut() {
        *score = exp(*score - greatest);
    }
    let sum = reduce(scores, 0.0, |a, b| a + b);
    let inverse = 1.0 / sum;
    for score in scores {
        *score *= inverse;
    }
    (greatest, sum)
}

/// Folds in eight independent lanes.
#[inline(always)]
pub(crate) fn reduce(values: &[f32], identity: f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (blocks, rest) = values.as_chunks::<8>();
    let mut lanes = [identity; 8];
    for block in blocks {
        lanes = std::array::from_fn(|lane| join(lanes[lane], block[lane]));
    }
    let half: [f32; 4] = std::array::from_fn(|lane| join(lanes[lane], lanes[lane + 4]));
    rest.iter().copied().fold(join(join(half[0], half[2]), join(half[1], half[3])), join)
}

/// `a · b`, summed in sixteen lanes.
#[inline(always)]
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut lanes = [0.0f32; 16];
    for (a, b) in a.iter().zip(b) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
    lanes.into_iter().chain(rest).map(f64::from).sum()
}
