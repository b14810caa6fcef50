//! The sums of a run.

use std::collections::BTreeMap;
use std::fmt;

use bisrl_check::untranslated;
use bisrl_core::{FindingKind, Pair};
use bisrl_io::Record;

use super::Estimate;
use crate::stream::StreamError;

/// So many unrelated pairs, with at most one other between any two, are out of step.
const RUN: usize = 3;
/// Once files are out of step, so many other pairs in a row show that they are back in it.
const RECOVERY: usize = 10;

/// What checking a file found.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The pairs that were checked. Those that failed are not among them.
    pub pairs: usize,
    /// The pairs with a finding.
    pub doubtful: usize,
    /// The number of findings of each kind.
    pub findings: BTreeMap<FindingKind, usize>,
    /// The file and line where each run of unrelated pairs starts.
    pub out_of_step: Vec<(String, usize)>,
    /// For each record that did not fail, a checksum of its source, and its score.
    scores: Vec<Option<(u32, f32)>>,
    run: Option<Run>,
}

/// The latest run of unrelated pairs.
#[derive(Debug, Clone, PartialEq)]
struct Run {
    start: (String, usize),
    unrelated: usize,
    /// The pairs since its last unrelated one.
    since: usize,
}

/// How one system's scores compare with another's on the same sources.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The sources that were checked for both.
    pub pairs: usize,
    /// The baseline's mean score on those.
    pub baseline: f64,
    /// The system's score less the baseline's, by the paired bootstrap.
    pub gain: Estimate,
}

impl Report {
    pub(super) fn add_failure(&mut self) {
        self.scores.push(None);
    }

    pub(super) fn add(&mut self, record: &Record) {
        let Pair { source, target: Some(target), verdict: Some(verdict), .. } = &record.pair else {
            return self.add_failure();
        };
        self.pairs += 1;
        self.doubtful += usize::from(!verdict.findings.is_empty());
        verdict
            .findings
            .iter()
            .for_each(|found| *self.findings.entry(found.kind).or_default() += 1);
        self.scores.push(Some((crc32fast::hash(source.text.trim().as_bytes()), verdict.score)));
        // An empty or untranslated target says nothing of where its neighbours belong.
        if let Some((file, line)) =
            record.place().filter(|_| untranslated(source, target).is_none())
        {
            let unrelated =
                verdict.findings.iter().any(|found| found.kind == FindingKind::Unrelated);
            self.follow_run(unrelated, file, line);
        }
    }

    fn follow_run(&mut self, unrelated: bool, file: &str, line: usize) {
        if unrelated {
            let run = self.run.get_or_insert_with(|| Run {
                start: (file.to_owned(), line),
                unrelated: 0,
                since: 0,
            });
            (run.unrelated, run.since) = (run.unrelated + 1, 0);
            self.out_of_step.extend((run.unrelated == RUN).then(|| run.start.clone()));
        } else {
            self.run.take_if(|run| {
                run.since += 1;
                run.since >= if run.unrelated < RUN { 2 } else { RECOVERY }
            });
        }
    }

    /// The mean score, if any pair was checked.
    pub fn score(&self) -> Option<Estimate> {
        Estimate::of(&Vec::from_iter(self.scores.iter().flatten().map(|&(_, score)| score)))
    }

    /// Compares with another system's translations of the same sources, in the same order. A
    /// source that failed for either is left out.
    ///
    /// # Errors
    /// If the sources differ, or none was checked for both.
    pub fn compare(&self, baseline: &Self) -> Result<Difference, StreamError> {
        let unfit = |message: String| StreamError::Unfit(message, None);
        let (own, other) = (self.scores.len(), baseline.scores.len());
        if own != other {
            return Err(unfit(format!("the baseline has {other} records, and the input {own}")));
        }
        let (mut gains, mut sum) = (Vec::new(), 0.0);
        for (number, (own, other)) in (1..).zip(self.scores.iter().zip(&baseline.scores)) {
            let Some((own, other)) = own.zip(*other) else { continue };
            if own.0 != other.0 {
                return Err(unfit(format!("record {number} of the baseline has another source")));
            }
            gains.push(own.1 - other.1);
            sum += f64::from(other.1);
        }
        let gain = Estimate::of(&gains)
            .ok_or_else(|| unfit("no pair was checked for both systems".to_owned()))?;
        Ok(Difference { pairs: gains.len(), baseline: sum / gains.len() as f64, gain })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.pairs == 1 { "" } else { "s" };
        writeln!(f, "{} pair{plural} checked, {} with findings", self.pairs, self.doubtful)?;
        self.findings.iter().try_for_each(|(kind, count)| writeln!(f, "  {kind:<16}{count}"))?;
        match self.score() {
            Some(Estimate { mean, .. }) if self.pairs == 1 => writeln!(f, "score {mean:.3}"),
            Some(Estimate { mean, interval: (low, high), .. }) => {
                writeln!(f, "mean score {mean:.3} (95% interval {low:.3} to {high:.3})")
            }
            None => Ok(()),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Estimate { mean, interval: (low, high), p } = self.gain;
        let verdict = match (p < 0.05, mean > 0.0) {
            (true, true) => "better than the baseline",
            (true, false) => "worse than the baseline",
            (false, _) => "not significant",
        };
        writeln!(f, "baseline's mean score {:.3}", self.baseline)?;
        writeln!(
            f,
            "difference {mean:+.3} (95% interval {low:+.3} to {high:+.3}), p = {p:.3}: {verdict}"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_unrelated_pairs_is_reported_once_from_its_start() {
        for (marks, starts) in [
            ("..x..x..xx..", &[][..]),
            ("..xxxxxx", &[3]),
            ("x..x.xx....xxx", &[4]),
            ("xxx..........xxx", &[1, 14]),
        ] {
            let mut report = Report::default();
            (1..)
                .zip(marks.chars())
                .for_each(|(line, mark)| report.follow_run(mark == 'x', "a", line));
            assert_eq!(
                Vec::from_iter(report.out_of_step.iter().map(|run| run.1)),
                starts,
                "{marks}"
            );
        }
    }
}
