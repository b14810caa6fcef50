//! Yang's Eq. 1, corrected. For spans `C` and `E` whose words are aligned to the sets `TC` and `TE`,
//!
//! ```text
//! sim(C, E) = (|C ∩ TE| + |E ∩ TC|) / (|C| + |E|)
//! ```

use bisrl_core::{Alignment, Span};

use crate::Which;

/// Finds the phrase most like a span `E`, in one pass over the links and one over the phrases.
#[derive(Default)]
pub(crate) struct Matcher {
    /// Prefix sums, over the other sentence, of the words in `TE` plus the links from `E`.
    sums: Vec<usize>,
    /// For each word of `E`, the last word that it was seen linked to.
    previous: Vec<Option<usize>>,
    /// Successive links of one word of `E`. A phrase that holds both has counted that word twice.
    repeats: Vec<Span>,
}

impl Matcher {
    /// The place and similarity of the best of the other side's `phrases` for a span of the side
    /// `from`, unless none shares a link with it. Of equals, the shortest and then the first wins.
    pub(crate) fn best(
        &mut self,
        alignment: &Alignment,
        (from, span): (Which, Span),
        phrases: &[Span],
        n_other_words: usize,
    ) -> Option<(usize, f32)> {
        self.count_links(alignment, from, span, n_other_words);
        let (mut best, mut best_shared, mut best_total) = (None, 0, 1);
        for (place, &phrase) in phrases.iter().enumerate() {
            let total = (span.len() + phrase.len()) as u64;
            let wins = |shared: usize| {
                let (ours, theirs) = (shared as u64 * best_total, best_shared * total);
                ours > theirs || (ours == theirs && total < best_total)
            };
            let at_most = self.sums[phrase.end] - self.sums[phrase.start];
            if wins(at_most) {
                let shared = at_most - self.repeats.iter().filter(|&&r| phrase.covers(r)).count();
                if wins(shared) {
                    (best, best_shared, best_total) = (Some(place), shared as u64, total);
                }
            }
        }
        best.map(|place| (place, best_shared as f32 / best_total as f32))
    }

    fn count_links(&mut self, alignment: &Alignment, from: Which, span: Span, n_other: usize) {
        self.sums.clear();
        self.sums.resize(n_other + 1, 0);
        self.previous.clear();
        self.previous.resize(span.len(), None);
        self.repeats.clear();
        // The links are sorted, so seen from either side, each word's come from left to right.
        for &(source, target) in alignment.links() {
            let (own, other) =
                if from == Which::Source { (source, target) } else { (target, source) };
            if let Some(previous) = self.previous.get_mut(own.wrapping_sub(span.start)) {
                self.sums[other + 1] += 1;
                self.repeats.extend(previous.replace(other).map(|last| Span::new(last, other + 1)));
            }
        }
        let mut sum = 0;
        for links in &mut self.sums {
            sum += *links + usize::from(*links > 0);
            *links = sum;
        }
    }
}
