//! What becomes of a frame, and the sums of a run.

use std::collections::BTreeMap;
use std::fmt;

/// What became of one of the source's frames.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Outcome {
    /// It was carried over with all its arguments.
    Whole,
    /// It was carried over, but not all its arguments were.
    Partial,
    /// Its predicate has no word link that is sure enough.
    Unlinked,
    /// The linked word has a tag that such a predicate cannot have.
    NoPredicate,
    /// The linked word has a frame already, by a surer link.
    Taken,
    /// Too few of its arguments could be carried over.
    Incomplete,
}

/// How many frames had each outcome. It prints as a short report.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Outcomes(pub BTreeMap<Outcome, usize>);

impl fmt::Display for Outcomes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kept: usize = self.0.range(..=Outcome::Partial).map(|(_, count)| count).sum();
        writeln!(f, "{kept} of {} frames projected", self.0.values().sum::<usize>())?;
        self.0.iter().try_for_each(|(outcome, count)| {
            let reason = match outcome {
                Outcome::Whole => "kept, with all their arguments",
                Outcome::Partial => "kept, with some arguments dropped",
                Outcome::Unlinked => "dropped: the predicate has no sure word link",
                Outcome::NoPredicate => "dropped: the linked word is no verb",
                Outcome::Taken => "dropped: the linked word has another frame",
                Outcome::Incomplete => "dropped: too few arguments have a sure counterpart",
            };
            writeln!(f, "{count:>8} {reason}")
        })
    }
}
