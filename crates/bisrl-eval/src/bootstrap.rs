use crate::{Error, Tally};

const SAMPLES: usize = 1000;

/// How one system's F1 compares with another's on the same sentences.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The system's F1 less the baseline's, in points.
    pub difference: f64,
    /// The range that holds the difference in the middle 95% of the samples.
    pub interval: (f64, f64),
    /// The share of the samples in which the system does not beat the baseline.
    pub p: f64,
}

impl Comparison {
    /// Whether the system beats the baseline in more than 95% of the samples.
    pub fn is_significant(&self) -> bool {
        self.p < 0.05
    }
}

/// Tests whether a system beats a baseline, by drawing 1,000 samples of the sentences with
/// replacement. The draws are seeded.
///
/// Each of `metrics` holds the system's tallies and the baseline's, one per sentence. With
/// several, such as the two sides of a pair, their F1 values are averaged.
///
/// # Errors
/// The lists differ in length.
pub fn paired_bootstrap(metrics: &[(&[Tally], &[Tally])]) -> Result<Comparison, Error> {
    let wanted = metrics.first().map_or(0, |(system, _)| system.len());
    let mut lengths = metrics.iter().flat_map(|(system, baseline)| [system.len(), baseline.len()]);
    if let Some(found) = lengths.find(|&length| length != wanted) {
        return Err(Error::Length { found, wanted });
    }
    let difference = |sample: &[usize]| {
        let f1 = |tallies: &[Tally]| sample.iter().map(|&at| tallies[at]).sum::<Tally>().f1();
        let sum: f64 = metrics.iter().map(|(system, baseline)| f1(system) - f1(baseline)).sum();
        sum / metrics.len().max(1) as f64
    };
    let mut sample: Vec<_> = (0..wanted).collect();
    let observed = difference(&sample);
    let mut random = fastrand::Rng::with_seed(1);
    let mut differences = [0.0; SAMPLES].map(|_| {
        sample.fill_with(|| random.u64(..wanted as u64) as usize);
        difference(&sample)
    });
    differences.sort_by(f64::total_cmp);
    let tail = SAMPLES / 40;
    Ok(Comparison {
        difference: observed,
        interval: (differences[tail], differences[SAMPLES - 1 - tail]),
        p: differences.partition_point(|&difference| difference <= 0.0) as f64 / SAMPLES as f64,
    })
}
