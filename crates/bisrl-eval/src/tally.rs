use std::collections::BTreeSet;
use std::iter::Sum;
use std::ops::AddAssign;

/// The counts behind precision, recall and F1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    /// The items that were both found and wanted.
    pub right: usize,
    /// The items that the system gave.
    pub found: usize,
    /// The items in the gold annotation.
    pub wanted: usize,
}

impl Tally {
    /// Compares two sets of items. An item that is repeated counts once.
    pub fn of<T: Ord>(
        found: impl IntoIterator<Item = T>,
        wanted: impl IntoIterator<Item = T>,
    ) -> Self {
        let (found, wanted) = (BTreeSet::from_iter(found), BTreeSet::from_iter(wanted));
        let right = found.intersection(&wanted).count();
        Self { right, found: found.len(), wanted: wanted.len() }
    }

    /// The percentage of the found items that are right; 0 if there are none.
    pub fn precision(self) -> f64 {
        percent(self.right, self.found)
    }

    /// The percentage of the wanted items that were found; 0 if there are none.
    pub fn recall(self) -> f64 {
        percent(self.right, self.wanted)
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(self) -> f64 {
        percent(2 * self.right, self.found + self.wanted)
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    if whole == 0 { 0.0 } else { 100.0 * part as f64 / whole as f64 }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.right += other.right;
        self.found += other.found;
        self.wanted += other.wanted;
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        let mut total = Self::default();
        tallies.for_each(|tally| total += tally);
        total
    }
}
