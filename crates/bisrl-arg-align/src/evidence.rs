use bisrl_core::{Alignment, Sentence, Span, Token};
use bisrl_word_align::SoftLink;

/// The share of a link's weight that comes from the hard alignment, where there are soft links.
const HARD: f32 = 0.3;
/// The affinity that a hard link stands for, where there are no soft links.
const HARD_AFFINITY: f32 = 0.5;
/// How much a function word counts, against 1 for a content word.
const FUNCTION: f32 = 0.4;
/// The affinities at which two words start to mean alike, and at which they wholly do.
const ALIKE: [f32; 2] = [0.12, 0.32];

/// What the word links of one pair say of any two of its words or spans.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// Sorted by source word and then target word.
    cells: Vec<Cell>,
    /// Where each source word's cells start, then their end.
    starts: Vec<usize>,
    /// For each side, the sums over the words before each word, then over all.
    sums: [Vec<Tally>; 2],
    /// For each side, how much each word adds to a span's meaning.
    meanings: [Vec<f32>; 2],
    /// For each side, whether each word negates.
    negators: [Vec<bool>; 2],
    /// Whether hard links count as translations whatever their affinity.
    trusted: bool,
}

/// A source word's link to a target word.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Cell {
    pub(crate) target: usize,
    /// 1 if the alignment has the link.
    pub(crate) hard: f32,
    /// The hard and the soft link together, from 0 to 1.
    pub(crate) strength: f32,
    /// The strength, scaled by how much the two words count.
    pub(crate) weight: f32,
    pub(crate) affinity: f32,
}

/// Sums over the words of a span.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    /// How much the words count.
    pub(crate) size: f32,
    /// The weight of their links.
    pub(crate) weight: f32,
    /// The number of their hard links.
    pub(crate) hard: f32,
    /// How much they count, as far as they have no link.
    pub(crate) unlinked: f32,
}

/// How two spans align.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Overlap {
    pub(crate) sides: [Tally; 2],
    /// The weight of the links inside both spans.
    pub(crate) weight: f32,
    /// The number of hard links inside both.
    pub(crate) hard: f32,
    /// The greatest affinity of two of their words.
    pub(crate) affinity: f32,
}

impl Overlap {
    /// The weight of one side's links that leave the other span.
    pub(crate) fn leak(&self, side: usize) -> f32 {
        (self.sides[side].weight - self.weight).max(0.0)
    }

    /// The links inside both spans as a share of those that touch either, and of `doubt`.
    pub(crate) fn share(&self, doubt: f32) -> f32 {
        self.weight / (self.weight + self.leak(0) + self.leak(1) + doubt.max(1e-6))
    }

    /// [`Alignment::overlap`].
    pub(crate) fn hard_share(&self) -> f32 {
        self.hard / (self.sides[0].hard + self.sides[1].hard - self.hard).max(1.0)
    }

    /// The absolute logarithm of the ratio of the spans' sizes.
    pub(crate) fn size_gap(&self) -> f32 {
        ((self.sides[0].size + 1.0) / (self.sides[1].size + 1.0)).ln().abs()
    }
}

impl Evidence {
    /// Joins an alignment with an aligner's soft links, which may be empty. Links that are out of
    /// range, and scores that are not from 0 to 1, are ignored.
    pub fn new(
        source: &Sentence,
        target: &Sentence,
        alignment: &Alignment,
        soft: &[SoftLink],
    ) -> Self {
        let sizes = [source, target].map(|side| side.tokens.iter().map(size).collect::<Vec<_>>());
        let mut sums = sizes.each_ref().map(|sizes| vec![Tally::default(); sizes.len() + 1]);
        let (mut cells, mut starts) = (Vec::new(), vec![0; source.len() + 1]);
        for (word, mut cell) in merged(alignment, soft) {
            let (Some(left), Some(right)) = (sizes[0].get(word), sizes[1].get(cell.target)) else {
                continue;
            };
            cell.weight = cell.strength * left.min(*right);
            for (sums, word) in sums.iter_mut().zip([word, cell.target]) {
                sums[word + 1].weight += cell.weight;
                sums[word + 1].hard += cell.hard;
                sums[word + 1].unlinked -= cell.strength;
            }
            cells.push(cell);
            starts[word + 1] += 1;
        }
        (0..source.len()).for_each(|word| starts[word + 1] += starts[word]);
        sums.iter_mut().zip(&sizes).for_each(|(sums, sizes)| accumulate(sums, sizes));
        let negators = [source, target].map(|s| (0..s.len()).map(|at| s.negates(at)).collect());
        let meanings = sizes.map(|sizes| sizes.into_iter().map(|size| size.powi(3)).collect());
        Self { cells, starts, sums, meanings, negators, trusted: false }
    }

    /// Takes each hard link for a translation. That suits an alignment that the user gave, and
    /// two languages for which the aligner has no table.
    pub fn trusting_hard_links(self) -> Self {
        Self { trusted: true, ..self }
    }

    /// How alike two spans are in meaning, wherever they stand, from 0 to 1: the share of their
    /// words that have a translation in the other span. Function words count for little, and the
    /// share is halved if only one span has a negator.
    pub fn similarity(&self, source: Span, target: Span) -> f32 {
        let (Some(left), Some(right)) =
            (self.meanings[0].get(source.range()), self.meanings[1].get(target.range()))
        else {
            return 0.0;
        };
        let (mut shared, mut best_of_target) = (0.0, vec![0f32; right.len()]);
        for (word, meaning) in source.range().zip(left) {
            let mut best = 0f32;
            for cell in self.cells_within(word, target) {
                let alike = (cell.affinity - ALIKE[0]) / (ALIKE[1] - ALIKE[0]);
                let alike = alike.clamp(0.0, 1.0).max(f32::from(self.trusted) * cell.hard);
                let other = &mut best_of_target[cell.target - target.start];
                (best, *other) = (best.max(alike), other.max(alike));
            }
            shared += meaning * best;
        }
        shared += right.iter().zip(best_of_target).map(|(m, best)| m * best).sum::<f32>();
        let share = shared / left.iter().chain(right).sum::<f32>().max(1e-6);
        let negated = |side: usize, span: Span| self.negators[side][span.range()].contains(&true);
        share.min(1.0) * if negated(0, source) == negated(1, target) { 1.0 } else { 0.5 }
    }

    /// The cells of a span of source words.
    #[inline]
    pub(crate) fn cells(&self, source: Span) -> &[Cell] {
        match (self.starts.get(source.start), self.starts.get(source.end)) {
            (Some(&start), Some(&end)) if start <= end => &self.cells[start..end],
            _ => &[],
        }
    }

    pub(crate) fn cell(&self, source: usize, target: usize) -> Cell {
        self.cells_within(source, Span::word(target)).first().copied().unwrap_or_default()
    }

    /// The cells of a source word that lead into a span of the target.
    fn cells_within(&self, source: usize, target: Span) -> &[Cell] {
        let cells = self.cells(Span::word(source));
        let cells = &cells[cells.partition_point(|cell| cell.target < target.start)..];
        &cells[..cells.partition_point(|cell| cell.target < target.end)]
    }

    /// The sums over a span of the source (side 0) or the target (side 1).
    #[inline]
    pub(crate) fn tally(&self, side: usize, span: Span) -> Tally {
        match (self.sums[side].get(span.start), self.sums[side].get(span.end)) {
            (Some(start), Some(end)) if span.start < span.end => Tally {
                size: end.size - start.size,
                weight: end.weight - start.weight,
                hard: end.hard - start.hard,
                unlinked: end.unlinked - start.unlinked,
            },
            _ => Tally::default(),
        }
    }

    #[inline]
    pub(crate) fn overlap(&self, source: Span, target: Span) -> Overlap {
        let sides = [self.tally(0, source), self.tally(1, target)];
        let mut overlap = Overlap { sides, ..Overlap::default() };
        for cell in self.cells(source) {
            let inside = f32::from(target.contains(cell.target));
            overlap.weight += inside * cell.weight;
            overlap.hard += inside * cell.hard;
            overlap.affinity = overlap.affinity.max(inside * cell.affinity);
        }
        overlap
    }
}

/// A cell, with its source word, for each pair of words that either list has; sorted.
fn merged(alignment: &Alignment, soft: &[SoftLink]) -> Vec<(usize, Cell)> {
    let (share, affinity) = if soft.is_empty() { (1.0, HARD_AFFINITY) } else { (HARD, 0.0) };
    let unit = |score: f32| if (0.0..=1.0).contains(&score) { score } else { 0.0 };
    let soft = soft.iter().map(|link| {
        let (strength, affinity) = ((1.0 - share) * unit(link.posterior), unit(link.affinity));
        (link.source, Cell { target: link.target, strength, affinity, ..Cell::default() })
    });
    let hard = alignment.links().iter().map(|&(source, target)| {
        (source, Cell { target, hard: 1.0, strength: share, weight: 0.0, affinity })
    });
    let mut cells: Vec<_> = soft.chain(hard).collect();
    cells.sort_by_key(|(source, cell)| (*source, cell.target));
    cells.dedup_by(|later, kept| {
        let same = (later.0, later.1.target) == (kept.0, kept.1.target);
        if same {
            kept.1.hard += later.1.hard;
            kept.1.strength = (kept.1.strength + later.1.strength).min(1.0);
        }
        same
    });
    cells
}

/// Turns each word's own tally, whose `unlinked` is less its links' strength, into a running sum.
fn accumulate(sums: &mut [Tally], sizes: &[f32]) {
    for (word, size) in sizes.iter().enumerate() {
        let (before, own) = (sums[word], sums[word + 1]);
        sums[word + 1] = Tally {
            size: before.size + size,
            weight: before.weight + own.weight,
            hard: before.hard + own.hard,
            unlinked: before.unlinked + size * size * (1.0 + own.unlinked).max(0.0),
        };
    }
}

/// How much a word counts: function words have no steady translation, and marks none at all.
fn size(token: &Token) -> f32 {
    match token.upos.as_str() {
        "ADP" | "DET" | "PART" | "AUX" | "CCONJ" | "SCONJ" => FUNCTION,
        _ if token.is_punctuation() => 0.0,
        _ => 1.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlaps_of_hard_links_equal_the_alignments_own() {
        let sentence = Sentence::from_tokens("en", ["a", "b", "c", "d"]);
        let alignment = Alignment::new([(0, 1), (1, 1), (1, 3), (3, 0)]);
        let evidence = Evidence::new(&sentence, &sentence, &alignment, &[]);
        let spans = || (0..4).flat_map(|start| (start..=4).map(move |end| Span::new(start, end)));
        for (source, target) in spans().flat_map(|left| spans().map(move |right| (left, right))) {
            let (found, expected) =
                (evidence.overlap(source, target), alignment.overlap(source, target));
            assert_eq!(found.hard_share(), expected);
            assert!((found.share(0.0) - expected).abs() < 1e-4);
        }
    }
}
