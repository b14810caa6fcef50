//! Mistranslations and wrong names: a word on each side, where neither translates the other.

use bisrl_core::{FindingKind, Span};

use super::{Candidate, Context};
use crate::Comparison;
use crate::words::Class;

/// A word that is surer to have a translation is not tried.
const LEAST_MISSING: f32 = -1.5;

pub(super) fn add(context: &Context, all: &mut Vec<Candidate>) {
    let pair = context.pair;
    let [left, right] = [0, 1].map(|side| suspects(pair, side));
    for words in left.iter().flat_map(|&a| right.iter().map(move |&b| [a, b])) {
        let [a, b] = [0, 1].map(|side| &pair.words[side][words[side]]);
        let (matching, surroundings) = (pair.matching(words), pair.surroundings(words));
        let placed = matching.posterior > 0.05 || surroundings.iter().any(|&share| share > 0.3);
        if a.class != b.class && !placed {
            continue;
        }
        // Capitals make the tags of names surer in a language that has them.
        let is_name =
            b.class == Class::Name || a.class == Class::Name && pair.sentences[0].profile().spaced;
        let spans = [0, 1].map(|side| Some(extent(pair, side, words[side], is_name)));
        let mut features = context.features(spans).with(matching.features()).with(surroundings);
        for (side, word) in [a, b].into_iter().enumerate() {
            let near = [words[side].wrapping_sub(1), words[side] + 1];
            let near = near.map(|at| pair.words[side].get(at).map_or(0.0, |w| w.missing / 3.0));
            features = features
                .with([
                    word.missing / 2.0,
                    word.matched.likeness(),
                    word.expected,
                    word.length.min(15.0) / 8.0,
                ])
                .with(word.best.features())
                .with(word.nature())
                .with(near)
                .with_flags(word.class.flags());
        }
        let distance = (pair.position(0, words[0]) - pair.position(1, words[1])).abs();
        let expected = [a.expectation(matching), b.expectation(matching)];
        let features = features.with([2.0 * distance]).with(expected).with_flags([
            a.class == b.class,
            pair.relation(0, words[0]) == pair.relation(1, words[1]),
            a.partner == Some(words[1]),
        ]);
        let kind = if is_name { FindingKind::Name } else { FindingKind::Mistranslation };
        all.push(Candidate::new(kind, spans, features));
    }
}

/// The content words that most seem to lack a translation. Numbers have candidates of their own.
fn suspects(pair: &Comparison, side: usize) -> Vec<usize> {
    let words = &pair.words[side];
    let doubtful = |&at: &usize| {
        let word = &words[at];
        word.class.is_content() && word.class != Class::Numeral && word.missing > LEAST_MISSING
    };
    let mut found: Vec<_> = (0..words.len()).filter(doubtful).collect();
    found.sort_by(|&a, &b| words[b].missing.total_cmp(&words[a].missing));
    found.truncate((4 + words.len() / 8).min(32));
    found
}

/// A word, with the other doubtful words of its name.
fn extent(pair: &Comparison, side: usize, word: usize, is_name: bool) -> Span {
    let words = &pair.words[side];
    let joins = |at: &usize| is_name && words[*at].class == Class::Name && words[*at].missing > 0.0;
    let before = (0..word).rev().take(3).take_while(joins).count();
    Span::new(word - before, word + 1 + (word + 1..words.len()).take(3).take_while(joins).count())
}
