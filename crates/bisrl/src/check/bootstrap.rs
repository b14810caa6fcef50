//! How sure a mean is.

const SAMPLES: usize = 1000;
/// The most values in a sample. The means of smaller samples than the data are drawn in by the
/// root of the ratio (the m out of n bootstrap), so a large corpus costs no more time.
const LARGEST_SAMPLE: usize = 10_000;

/// A mean, with its bootstrap interval.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean of the values.
    pub mean: f64,
    /// The range that holds the mean in the middle 95% of 1,000 seeded samples.
    pub interval: (f64, f64),
    /// The two-sided probability of a mean this far from 0, were the true one 0.
    pub p: f64,
}

impl Estimate {
    /// `None` if there are no values.
    pub(super) fn of(values: &[f32]) -> Option<Self> {
        let (count, size) = (values.len(), values.len().min(LARGEST_SAMPLE));
        if count == 0 {
            return None;
        }
        let mean = values.iter().map(|&value| f64::from(value)).sum::<f64>() / count as f64;
        let (mut random, shrink) =
            (fastrand::Rng::with_seed(1), (size as f64 / count as f64).sqrt());
        let mut deviations = [0.0; SAMPLES].map(|_| {
            let drawn = (0..size).map(|_| f64::from(values[random.u64(..count as u64) as usize]));
            (drawn.sum::<f64>() / size as f64 - mean) * shrink
        });
        deviations.sort_by(f64::total_cmp);
        let [low, high] =
            [SAMPLES / 40, SAMPLES - 1 - SAMPLES / 40].map(|at| mean + deviations[at]);
        let as_far = deviations.iter().filter(|deviation| deviation.abs() >= mean.abs()).count();
        // The samples of n values are all alike with the chance 2^(1 − n), even with no effect.
        let p = ((as_far + 1) as f64 / (SAMPLES + 1) as f64).max(0.5f64.powi(size as i32 - 1));
        Some(Self { mean, interval: (low, high), p })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_of_a_share_is_the_normal_one_at_any_size() {
        for count in [400, 40_000] {
            let values: Vec<_> = (0..count).map(|at| (at % 2) as f32).collect();
            let Estimate { mean, interval: (low, high), .. } = Estimate::of(&values).unwrap();
            let expected = 2.0 * 1.96 * 0.5 / f64::from(count).sqrt();
            assert!(mean == 0.5 && ((high - low) / expected - 1.0).abs() < 0.12, "{low} {high}");
        }
    }

    #[test]
    fn only_a_steady_difference_in_enough_pairs_is_significant() {
        let p = |values: &[f32]| Estimate::of(values).unwrap().p;
        assert!(p(&[0.2, 0.1].repeat(20)) < 0.01 && p(&[-0.2, -0.1].repeat(20)) < 0.01);
        assert!(p(&[0.2, -0.19].repeat(20)) > 0.5 && p(&[0.0; 40]) == 1.0 && p(&[0.3; 2]) == 0.5);
        assert_eq!(Estimate::of(&[]), None);
    }
}
