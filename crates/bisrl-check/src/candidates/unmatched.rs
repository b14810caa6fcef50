//! Omissions and additions: phrases that the other side may lack.

use bisrl_core::{FindingKind, Span};

use super::{Candidate, Context, Totals, by_side};
use crate::Comparison;
use crate::comparison::{size, squash};
use crate::words::{Class, Word};

/// The most words of a phrase.
const LONGEST: usize = 60;

/// Why a span is a phrase. It may have several reasons.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    CoreArgument,
    Modifier,
    Subtree,
    Clause,
    /// Words in a row that all seem to lack a translation.
    Run,
}

pub(super) fn add(context: &Context, all: &mut Vec<Candidate>) {
    for side in 0..2 {
        for same in phrases(context.pair, side).chunk_by(|a, b| a.0 == b.0) {
            let (span, totals) = (same[0].0, Totals::of(context.pair, side, same[0].0));
            // Most of it must be in doubt, unless another use of its words hides that.
            if totals.missing > -0.7 * totals.words as f32
                && totals.words < context.totals[side].words
            {
                let has = |origin| same.iter().any(|phrase| phrase.1 == origin);
                use Origin::*;
                let origins = [CoreArgument, Modifier, Subtree, Clause, Run].map(has);
                all.push(candidate(context, side, span, totals, origins));
            }
        }
    }
}

/// Sorted, and with no punctuation at either end.
fn phrases(pair: &Comparison, side: usize) -> Vec<(Span, Origin)> {
    let (sentence, words) = (pair.sentences[side], &pair.words[side]);
    let mut phrases = Vec::with_capacity(3 * words.len());
    for argument in sentence.frames.iter().flat_map(|frame| &frame.arguments) {
        let origin = if argument.role.is_core() { Origin::CoreArgument } else { Origin::Modifier };
        phrases.push((argument.span, origin));
    }
    for word in (0..words.len()).filter(|&word| words[word].class.is_content()) {
        let tree = sentence.dependencies.as_ref();
        phrases.push((tree.map_or(Span::word(word), |tree| tree.extent(word)), Origin::Subtree));
    }
    let mut runs = |inside: &dyn Fn(usize) -> bool, origin| {
        let mut start = 0;
        for end in (0..=words.len()).filter(|&at| at == words.len() || !inside(at)) {
            phrases.push((Span::new(start, end), origin));
            start = end + 1;
        }
    };
    runs(&|at| !sentence.profile().is_clause_mark(&sentence.tokens[at].norm), Origin::Clause);
    runs(&|at| words[at].missing > 0.0, Origin::Run);
    runs(&|at| words[at].missing > -1.0 || !words[at].class.is_content(), Origin::Run);
    phrases.retain_mut(|(span, _)| {
        let inside = words.get(span.range()).filter(|words| words.len() <= LONGEST).unwrap_or(&[]);
        let is_word = |word: &Word| word.class != Class::Punctuation;
        let (first, last) = (inside.iter().position(is_word), inside.iter().rposition(is_word));
        *span = Span::new(span.start + first.unwrap_or(0), span.start + last.unwrap_or(0) + 1);
        inside.iter().any(|word| word.class.is_content())
    });
    phrases.sort_unstable();
    phrases
}

fn candidate(
    context: &Context,
    side: usize,
    span: Span,
    totals: Totals,
    origins: [bool; 5],
) -> Candidate {
    let pair = context.pair;
    let words = pair.words_in(side, span);
    let content = words.clone().filter(|word| word.class.is_content());
    let sum = |value: &dyn Fn(&Word) -> f32| squash(2.0 * content.clone().map(value).sum::<f32>());
    let most = |value: &dyn Fn(&Word) -> f32| content.clone().map(value).fold(f32::MIN, f32::max);
    let has = |class| words.clone().any(|word| word.class == class);
    let outside = |&word: &usize| pair.head(side, word).is_none_or(|head| !span.contains(head));
    let head = span.range().filter(|&at| pair.words[side][at].class.is_content()).find(outside);
    let relation = head.map_or("", |head| pair.relation(side, head));
    let is_mark =
        |at: usize| pair.words[side].get(at).is_none_or(|w| w.class == Class::Punctuation);
    let spans = by_side(side, Some(span), None);
    let features = context
        .features(spans)
        .with(totals.features())
        .with([squash(totals.missing), most(&|w| w.missing) / 2.0, most(&|w| -w.missing) / 2.0])
        .with([sum(&|_| 1.0), sum(&|w| w.rarity), sum(&|w| w.rarity * w.doubt())])
        .with([sum(&|w| w.rarity * (1.0 - w.matched.likeness())), sum(&|w| w.best.posterior)])
        .with([sum(&|w| w.usage.linked.powi(2) * (1.0 - w.best.posterior)), most(&|w| w.rarity)])
        .with([sum(&|w| f32::from(w.partner.is_none())), most(&|w| w.best.cosine)])
        .with([
            most(&|w| w.best.contextual),
            sum(&|w| w.rarity * (1.0 - w.matched.contextual)) * f32::from(pair.contextual),
        ])
        .with(facing(pair, side, span, head))
        .with_flags(origins)
        .with_flags(
            [Class::Noun, Class::Name, Class::Pronoun, Class::Verb, Class::Numeral].map(has),
        )
        .with_flags([is_mark(span.start.wrapping_sub(1)), is_mark(span.end)])
        .with_flags(
            ["nsubj", "obj", "obl", "advmod", "amod", "conj", "root"].map(|r| r == relation),
        );
    Candidate::new(by_side(side, FindingKind::Omission, FindingKind::Addition)[0], spans, features)
}

/// What the other side has where the phrase would stand. Unmatched words there are more likely
/// a free translation of it.
fn facing(pair: &Comparison, side: usize, span: Span, head: Option<usize>) -> [f32; 7] {
    let (own, other) = (&pair.words[side], &pair.words[1 - side]);
    let before = own[..span.start].iter().rev().find_map(|word| word.partner);
    let after = own[span.end..].iter().find_map(|word| word.partner);
    let free = |word: &&Word| word.partner.is_none_or(|partner| span.contains(partner));
    let doubt = |word: &Word| word.doubt() + 0.3 * f32::from(word.class.is_content());
    let following = other[before.map_or(0, |at| at + 1)..].iter().take_while(free);
    let preceding = other[..after.unwrap_or(other.len())].iter().rev().take_while(free);
    let governor = head.and_then(|head| pair.head(side, head)).map(|at| &own[at]);
    let siblings =
        governor.and_then(|word| word.partner).map_or(&[][..], |at| pair.children(1 - side, at));
    let unpartnered = other.iter().enumerate().filter(|(_, w)| w.class.is_content() && free(w));
    let nearest = |(at, _): (usize, _)| {
        let cosines = span.range().map(|word| pair.matching(by_side(side, word, at)).cosine);
        cosines.fold(0.0, f32::max)
    };
    [
        squash(following.map(doubt).sum()),
        squash(preceding.map(doubt).sum()),
        squash(siblings.iter().map(|&at| other[at].doubt()).sum()),
        governor.map_or(0.0, |word| word.missing / 2.0),
        size(unpartnered.clone().count()),
        unpartnered.take(LONGEST).map(nearest).fold(0.0, f32::max),
        other.iter().map(Word::doubt).fold(0.0, f32::max) / 2.0,
    ]
}
