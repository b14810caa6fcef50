//! Negations that the other side may lack.

use bisrl_core::{FindingKind, Span};

use super::{Candidate, Context, by_side};
use crate::Comparison;
use crate::words::Class;

/// The words of one side that negate, and those that only imply a negation.
struct Cues {
    explicit: Vec<usize>,
    implicit: Vec<usize>,
    /// For each negated frame, its negator and its predicate.
    frames: Vec<(usize, usize)>,
}

impl Cues {
    fn of(pair: &Comparison, side: usize) -> Self {
        let sentence = pair.sentences[side];
        let negator =
            |frame: &bisrl_core::Frame| Some((sentence.negator_of(frame)?, frame.predicate));
        let frames: Vec<_> = sentence.frames.iter().filter_map(negator).collect();
        let (explicit, rest): (Vec<_>, Vec<_>) = (0..sentence.len())
            .partition(|&at| sentence.negates(at) || frames.iter().any(|frame| frame.0 == at));
        let implies = |&at: &usize| sentence.profile().implies_negation(&sentence.tokens[at]);
        Self { explicit, implicit: rest.into_iter().filter(implies).collect(), frames }
    }
}

pub(super) fn add(context: &Context, all: &mut Vec<Candidate>) {
    let cues = [0, 1].map(|side| Cues::of(context.pair, side));
    if cues.iter().all(|cues| cues.explicit.is_empty()) {
        return;
    }
    for side in 0..2 {
        let cues = [&cues[side], &cues[1 - side]];
        all.extend(cues[0].explicit.iter().map(|&cue| candidate(context, side, cue, cues)));
    }
}

/// The word that a cue negates.
fn negated_word(pair: &Comparison, side: usize, cue: usize, cues: &Cues) -> usize {
    let words = &pair.words[side];
    let predicate = cues.frames.iter().find(|frame| frame.0 == cue).map(|frame| frame.1);
    let own = Some(cue).filter(|_| matches!(words[cue].class, Class::Verb | Class::Adjective));
    let word = predicate.or(own).or_else(|| pair.head(side, cue));
    let word = word.unwrap_or((cue + 1).min(words.len() - 1));
    // A copula has less to match than its complement.
    pair.head(side, word).filter(|_| pair.relation(side, word) == "cop").unwrap_or(word)
}

fn candidate(context: &Context, side: usize, cue: usize, [own, other]: [&Cues; 2]) -> Candidate {
    let (pair, facing) = (context.pair, 1 - side);
    let negated = negated_word(pair, side, cue, own);
    let (word, governed) = (&pair.words[side][cue], &pair.words[side][negated]);
    let matching = |a, b| pair.matching(by_side(side, a, b));
    let fit = |at: usize| matching(negated, at).likeness() + matching(negated, at).posterior;
    let counterpart =
        pair.whole(facing).range().max_by(|&a, &b| fit(a).total_cmp(&fit(b))).unwrap_or(0);
    let nearness = |cues: &[usize]| {
        let near = |&at: &usize| 2.0 / (2 + at.abs_diff(counterpart)) as f32;
        cues.iter().map(near).fold(0.0, f32::max)
    };
    let best = |cues: &[usize], value: &dyn Fn(usize) -> f32| {
        cues.iter().map(|&at| value(at)).fold(0.0, f32::max)
    };
    let same_scope = |at| matching(negated, negated_word(pair, facing, at, other)).likeness();
    let count = |cues: &[usize]| cues.len().min(4) as f32 / 2.0;
    let excess = (own.explicit.len() as f32 - other.explicit.len() as f32).clamp(-2.0, 2.0);
    let asks =
        |side: usize| pair.sentences[side].tokens.iter().rev().take(2).any(|t| t.norm == "?");
    let scope = if cue.abs_diff(negated) <= 3 { negated } else { cue };
    let spans =
        by_side(side, Some(Span::word(cue).hull(Span::word(scope))), Some(Span::word(counterpart)));
    let features = context
        .features([None, None])
        .with([side as f32, excess, excess.clamp(0.0, 1.0)])
        .with(
            [&own.explicit, &own.implicit, &other.explicit, &other.implicit]
                .map(|cues| count(cues)),
        )
        .with([word.missing / 2.0, word.matched.likeness(), word.length.min(12.0) / 6.0])
        .with(word.best.features())
        .with(word.nature())
        .with([governed.missing / 2.0, pair.words[facing][counterpart].missing / 2.0])
        .with(matching(negated, counterpart).features())
        .with([nearness(&other.explicit), nearness(&other.implicit)])
        .with([
            best(&other.explicit, &same_scope),
            best(&other.explicit, &|at| matching(cue, at).posterior),
        ])
        .with([best(&other.implicit, &|at| matching(negated, at).likeness())])
        .with([best(&other.implicit, &|at| matching(cue, at).likeness())])
        .with([best(&other.implicit, &|at| pair.words[facing][at].doubt() / 2.0)])
        .with([pair.words[side].get(cue + 1).map_or(0.0, |next| next.missing / 2.0)])
        .with_flags([
            own.frames.iter().any(|frame| frame.0 == cue),
            negated == cue,
            asks(side),
            asks(facing),
        ])
        .with_flags([word.partner.is_some_and(|partner| other.explicit.contains(&partner))])
        .with_flags([own.implicit.contains(&negated), pair.head(side, negated).is_none()])
        .with_flags([governed.class == Class::Verb, governed.class == Class::Adjective]);
    Candidate { negated: side, ..Candidate::new(FindingKind::Negation, spans, features) }
}
