//! Everything in a pair that might be an error, with its features.

mod negation;
mod numbers;
mod substitutions;
mod swaps;
mod unmatched;

use bisrl_core::{FindingKind, Span};

use crate::Comparison;
use crate::comparison::{size, squash};
use crate::network::Features;

/// A possible error. Sides are in the comparison's order, so an omission is what only the first
/// side has.
pub(crate) struct Candidate {
    pub(crate) kind: FindingKind,
    /// The words in question on each side.
    pub(crate) spans: [Option<Span>; 2],
    /// For a swap, the words that those trade places with.
    pub(crate) others: Option<[Span; 2]>,
    /// For a negation, the side that has it.
    pub(crate) negated: usize,
    pub(crate) features: Features,
}

impl Candidate {
    fn new(kind: FindingKind, spans: [Option<Span>; 2], features: Features) -> Self {
        Self { kind, spans, others: None, negated: 0, features }
    }

    /// All its words on one side.
    pub(crate) fn spans_on(&self, side: usize) -> impl Iterator<Item = Span> {
        self.spans[side].into_iter().chain(self.others.map(|others| others[side]))
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (0..2).any(|side| self.spans_on(side).any(|a| other.spans_on(side).any(|b| a.overlaps(b))))
    }
}

/// Sums over some words.
#[derive(Debug, Clone, Copy, Default)]
struct Totals {
    words: usize,
    length: f32,
    /// Of their log odds of lacking a translation, and of the positive ones alone.
    missing: f32,
    doubt: f32,
}

impl Totals {
    fn of(comparison: &Comparison, side: usize, span: Span) -> Self {
        comparison.words_in(side, span).fold(Self::default(), |sum, word| Self {
            words: sum.words + 1,
            length: sum.length + word.length,
            missing: sum.missing + word.missing,
            doubt: sum.doubt + word.doubt(),
        })
    }

    fn without(self, part: Self) -> Self {
        Self {
            words: self.words - part.words,
            length: (self.length - part.length).max(0.0),
            missing: self.missing - part.missing,
            doubt: (self.doubt - part.doubt).max(0.0),
        }
    }

    fn features(self) -> [f32; 4] {
        let count = self.words as f32 + 1.0;
        [size(self.words), self.missing / count, squash(self.doubt), 2.0 * self.doubt / count]
    }
}

/// A comparison with its sums.
struct Context<'a> {
    pair: &'a Comparison<'a>,
    totals: [Totals; 2],
}

impl Context<'_> {
    /// The features that every candidate starts with: how closely the rest of the pair agrees.
    /// In a free translation, a difference means less.
    fn features(&self, spans: [Option<Span>; 2]) -> Features {
        let [left, right] = [0, 1].map(|side| {
            self.totals[side].without(Totals::of(self.pair, side, spans[side].unwrap_or_default()))
        });
        let ratio = |a: Totals, b: Totals| 2.0 * ((a.length + 6.0) / (b.length + 6.0)).ln();
        let ratios = [ratio(self.totals[0], self.totals[1]), ratio(left, right)];
        let features = Features::new().with(left.features()).with(right.features());
        let spaced = self.pair.sentences[0].profile().spaced;
        features
            .with(ratios.map(|r| r.clamp(-3.0, 3.0)))
            .with_flags([self.pair.is_monolingual(), spaced])
    }

    fn unrelated(&self) -> Candidate {
        let pair = self.pair;
        let mut features = self.features([None, None]);
        for side in 0..2 {
            let content = pair.words[side].iter().filter(|word| word.class.is_content());
            let (mut weight, mut matched, mut surest) = (0.1, [0.0; 3], 0f32);
            for word in content {
                weight += word.rarity;
                let found = [word.matched.likeness(), word.best.cosine, word.best.contextual];
                matched.iter_mut().zip(found).for_each(|(sum, found)| *sum += word.rarity * found);
                surest = surest.min(word.missing);
            }
            let sums = [squash(self.totals[side].missing), surest / 3.0];
            features = features.with(matched.map(|sum| 2.0 * sum / weight)).with(sums);
        }
        Candidate::new(FindingKind::Unrelated, [0, 1].map(|side| Some(pair.whole(side))), features)
    }
}

/// The candidates of a comparison whose words have been weighed.
pub(crate) fn candidates(pair: &Comparison) -> Vec<Candidate> {
    let totals = [0, 1].map(|side| Totals::of(pair, side, pair.whole(side)));
    let context = Context { pair, totals };
    let mut all = vec![context.unrelated()];
    swaps::add(&context, &mut all);
    negation::add(&context, &mut all);
    numbers::add(&context, &mut all);
    substitutions::add(&context, &mut all);
    unmatched::add(&context, &mut all);
    all
}

/// A value for one side and a value for the other, in the order of the sides.
fn by_side<T>(side: usize, own: T, other: T) -> [T; 2] {
    if side == 0 { [own, other] } else { [other, own] }
}
