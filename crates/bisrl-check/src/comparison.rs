//! How the words of a pair match.

use bisrl_core::{Sentence, Span};
use bisrl_word_align::Links;

use crate::network::{Features, Network};
use crate::words::{Class, Match, Word};

/// Two words that are less alike are never partners.
const LEAST_LIKENESS: f32 = 0.25;
/// How much the aligner's posterior counts in the choice of partners.
const ORDER: f32 = 0.3;
/// No one word's evidence exceeds this, in log odds.
const SUREST: f32 = 5.0;

/// A labelled pair, with how well each word of one side matches each word of the other.
#[derive(Clone)]
pub struct Comparison<'a> {
    pub(crate) sentences: [&'a Sentence; 2],
    pub(crate) words: [Vec<Word>; 2],
    /// A row for each word of the first side.
    matches: Vec<Match>,
    /// Whether an encoder gave cosines.
    pub(crate) contextual: bool,
    /// Whether the first side is the translation.
    pub(crate) reversed: bool,
}

impl<'a> Comparison<'a> {
    /// Compares a source with its target. Both should have their tags, trees and frames, each
    /// labelled without regard to the other; `links` are their aligner's.
    ///
    /// `cosines` are those of an encoder's word vectors, a row for each source word. They are
    /// ignored unless there is one for each two words.
    pub fn new(sentences: [&'a Sentence; 2], links: &Links, cosines: Option<&[f32]>) -> Self {
        let [(left, left_vectors), (right, right_vectors)] =
            [0, 1].map(|side| Word::all(sentences[side], links.usage()[side]));
        let mut matches = Vec::with_capacity(left.len() * right.len());
        for row in &left_vectors {
            matches.extend(right_vectors.iter().map(|column| Match {
                cosine: row.as_ref().zip(column.as_ref()).map_or(0.0, |(a, b)| a.cosine(b)),
                ..Match::default()
            }));
        }
        let cosines = cosines.filter(|cosines| cosines.len() == matches.len());
        for (cell, &cosine) in matches.iter_mut().zip(cosines.unwrap_or_default()) {
            cell.contextual = if cosine.is_finite() { cosine.clamp(-1.0, 1.0) } else { 0.0 };
        }
        for link in links.soft().iter().filter(|l| l.source < left.len() && l.target < right.len())
        {
            let cell = &mut matches[link.source * right.len() + link.target];
            (cell.affinity, cell.posterior) = (link.affinity, link.posterior);
        }
        let (words, contextual) = ([left, right], cosines.is_some());
        let mut comparison = Self { sentences, words, matches, contextual, reversed: false };
        comparison.choose_partners();
        comparison
    }

    /// The same with the second side as the source. The checker learned with Chinese first, so
    /// that is the order for a translation into Chinese too.
    pub fn reversed(self) -> Self {
        Self { reversed: !self.reversed, ..self }
    }

    /// Competitive linking (Melamed 2000): the best two free words become partners, in turn.
    fn choose_partners(&mut self) {
        let [left, right] = &mut self.words;
        let mut possible = Vec::new();
        let rows = self.matches.chunks(right.len().max(1));
        for (row, (word, cells)) in left.iter_mut().zip(rows).enumerate() {
            for (column, (other, &cell)) in right.iter_mut().zip(cells).enumerate() {
                if word.class == Class::Punctuation || other.class == Class::Punctuation {
                    continue;
                }
                (word.best, other.best) = (word.best.max(cell), other.best.max(cell));
                if cell.affinity > 0.0 {
                    word.expected = word.expected.max(other.expectation(cell));
                    other.expected = other.expected.max(word.expectation(cell));
                }
                let likeness = cell.likeness() + 0.5 * (cell.contextual - 0.5).max(0.0);
                if likeness >= LEAST_LIKENESS {
                    possible.push((likeness + ORDER * cell.posterior, row as u32, column as u32));
                }
            }
        }
        possible.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (row, column) in possible.into_iter().map(|(_, r, c)| (r as usize, c as usize)) {
            if left[row].partner.is_none() && right[column].partner.is_none() {
                let cell = self.matches[row * right.len() + column];
                (left[row].partner, left[row].matched) = (Some(column), cell);
                (right[column].partner, right[column].matched) = (Some(row), cell);
            }
        }
    }

    /// How a word of the first side matches a word of the second.
    #[inline]
    pub(crate) fn matching(&self, [left, right]: [usize; 2]) -> Match {
        self.matches[left * self.words[1].len() + right]
    }

    pub(crate) fn is_monolingual(&self) -> bool {
        self.sentences[0].has_language_of(self.sentences[1])
    }

    /// Each word that is not punctuation, by its side and place, with its features.
    pub(crate) fn word_features(&self) -> Vec<(usize, usize, Features)> {
        let mut all = Vec::with_capacity(self.words[0].len() + self.words[1].len());
        for side in 0..2 {
            let [own, other] = [side, 1 - side].map(|side| &self.words[side]);
            let setting = [
                f32::from(self.sentences[side].profile().spaced),
                f32::from(self.is_monolingual()),
                size(other.len()),
                f32::from(other.iter().any(|word| word.listed > 0.0)),
                f32::from(self.contextual),
            ];
            let words = own.iter().enumerate().filter(|(_, word)| word.class != Class::Punctuation);
            all.extend(words.map(|(at, word)| {
                (side, at, word.features(word.partner.map(|at| &other[at]), setting))
            }));
        }
        all
    }

    /// Gives each word its odds of lacking a translation.
    pub(crate) fn weigh_words(&mut self, network: &Network) {
        for (side, at, features) in self.word_features() {
            self.words[side][at].missing = network.log_odds(&features).clamp(-SUREST, SUREST);
        }
    }

    /// The words of a span that are not punctuation.
    pub(crate) fn words_in(&self, side: usize, span: Span) -> impl Iterator<Item = &Word> + Clone {
        self.words[side][span.range()].iter().filter(|word| word.class != Class::Punctuation)
    }

    pub(crate) fn whole(&self, side: usize) -> Span {
        Span::new(0, self.words[side].len())
    }

    /// A word's head in the tree.
    pub(crate) fn head(&self, side: usize, word: usize) -> Option<usize> {
        self.sentences[side].dependencies.as_ref()?.head(word)
    }

    pub(crate) fn children(&self, side: usize, word: usize) -> &[usize] {
        self.sentences[side].dependencies.as_ref().map_or(&[], |tree| tree.children(word))
    }

    /// A word's relation to its head, without its subtype; empty without a tree.
    pub(crate) fn relation(&self, side: usize, word: usize) -> &str {
        self.sentences[side].dependencies.as_ref().map_or("", |tree| tree.base_relation(word))
    }

    /// A word's place in its sentence, from 0 to 1.
    pub(crate) fn position(&self, side: usize, word: usize) -> f32 {
        (word as f32 + 0.5) / self.words[side].len() as f32
    }

    /// How far two words, one on each side, stand in the same surroundings: whether their heads
    /// match, their dependents, the nearest words with partners before them, and those after.
    pub(crate) fn surroundings(&self, [left, right]: [usize; 2]) -> [f32; 4] {
        let alike = |a, b| self.matching([a, b]).likeness();
        let heads = match (self.head(0, left), self.head(1, right)) {
            (Some(a), Some(b)) => alike(a, b),
            (a, b) => f32::from(a == b) * 0.7,
        };
        let shared = |child: &usize| {
            let word = &self.words[0][*child];
            word.partner.is_some_and(|partner| self.head(1, partner) == Some(right))
        };
        let dependents = self.children(0, left).iter().filter(|child| shared(child)).count();
        let anchor = |step: isize| {
            let near =
                (1..=3).filter_map(|n| self.words[0].get(left.checked_add_signed(step * n)?));
            let Some(partner) = near.filter_map(|word| word.partner).next() else { return 0.0 };
            let gap = (partner as isize - right as isize) * step;
            (if gap > 0 { 2.0 } else { 1.0 }) / (1 + gap.unsigned_abs().max(1)) as f32
        };
        [heads, dependents.min(3) as f32 / 2.0, anchor(-1), anchor(1)]
    }
}

/// A count as a feature.
pub(crate) fn size(count: usize) -> f32 {
    (1.0 + count.min(100) as f32).ln() / 2.0
}

/// A sum of log odds as a feature.
pub(crate) fn squash(sum: f32) -> f32 {
    (1.0 + sum.abs().min(100.0) / 2.0).ln().copysign(sum)
}
