//! Numbers that the other side does not have.

use bisrl_core::FindingKind;

use super::{Candidate, Context, by_side};
use crate::comparison::size;
use crate::quantities::{Quantity, quantities};

/// The most unmatched numbers of a side that are tried.
const MOST: usize = 12;

pub(super) fn add(context: &Context, all: &mut Vec<Candidate>) {
    let every = context.pair.sentences.map(quantities);
    let [mut left, mut right] = every.each_ref().map(Vec::from_iter);
    for same in [Quantity::equals, Quantity::may_restate] {
        left.retain(|a| right.iter().position(|b| same(a, b)).map(|at| right.remove(at)).is_none());
    }
    forgive_times(&mut left, &mut right);
    forgive_times(&mut right, &mut left);
    let counts = [left.len(), right.len(), every[0].len() - left.len()].map(size);
    left.truncate(MOST);
    right.truncate(MOST);
    let mut add = |numbers| all.push(candidate(context, numbers, &every, counts));
    for a in &left {
        right.iter().for_each(|b| add([Some(*a), Some(*b)]));
    }
    for (side, numbers) in [left, right].into_iter().enumerate() {
        numbers.into_iter().for_each(|number| add(by_side(side, Some(number), None)));
    }
}

/// Drops a time such as 23.45, if the other side has its hour and its minutes in a row.
fn forgive_times(own: &mut Vec<&Quantity>, other: &mut Vec<&Quantity>) {
    own.retain(|time| {
        let spell = |parts: &[&Quantity]| {
            (parts[0].value + parts[1].value / 100.0 - time.value).abs() < 1e-6
        };
        other.windows(2).position(spell).map(|at| other.drain(at..at + 2).count()).is_none()
    });
}

fn candidate(
    context: &Context,
    numbers: [Option<&Quantity>; 2],
    every: &[Vec<Quantity>; 2],
    counts: [f32; 3],
) -> Candidate {
    let pair = context.pair;
    let spans = numbers.map(|number| Some(number?.span));
    let mut features = context.features(spans).with(counts);
    for (side, number) in numbers.into_iter().enumerate() {
        let Some(number) = number else {
            features = features.with([0.0; 14]);
            continue;
        };
        let word = &pair.words[side][number.span.start];
        let others = &every[1 - side];
        let magnitude = ((1.0 + number.value).log10() as f32 / 3.0).min(3.0);
        features = features
            .with([1.0, word.missing / 2.0, magnitude, word.rarity])
            .with(word.best.features())
            .with_flags([number.in_digits, number.value == 1.0, number.span.len() > 1])
            .with_flags([pair.sentences[side].tokens[number.span.start].upos == "NUM"])
            .with_flags([others.iter().any(|other| other.equals(number))])
            .with_flags([others.iter().any(|other| other.has_digits_of(number))]);
    }
    if let [Some(a), Some(b)] = numbers {
        let words = [a.span.start, b.span.start];
        let ratio = ((1.0 + a.value) / (1.0 + b.value)).log10().abs().min(4.0) as f32;
        let distance = (pair.position(0, words[0]) - pair.position(1, words[1])).abs();
        features = features
            .with(pair.matching(words).features())
            .with(pair.surroundings(words))
            .with([1.0, ratio / 2.0, 2.0 * distance, f32::from(a.has_digits_of(b))]);
    }
    Candidate::new(FindingKind::Number, spans, features)
}
