//! Correspondence by word links alone, with nothing learned.

use bisrl_core::{Alignment, Frame, GoldLink, Sentence};

use crate::example::arguments_of;
use crate::matching::one_to_one;

/// The overlap at which two arguments count as linked.
const LEAST_OVERLAP: f32 = 0.4;

/// Yang's predicate pairs: those that the alignment links, by their places in the two lists of
/// predicate words. Where it links one twice, the first link is kept.
pub fn linked_predicates(
    source: &[usize],
    target: &[usize],
    alignment: &Alignment,
) -> Vec<(usize, usize)> {
    let place = |words: &[usize], word| words.iter().position(|&other| other == word);
    let found = |&(left, right)| Some((place(source, left)?, place(target, right)?, 1.0));
    let pairs = one_to_one(alignment.links().iter().filter_map(found).collect());
    pairs.into_iter().map(|(left, right, _)| (left, right)).collect()
}

/// Links for a corpus that has gold roles but no links: the predicates that the alignment links,
/// and their arguments that overlap best, one to one.
pub fn derive_links(source: &Sentence, target: &Sentence, alignment: &Alignment) -> Vec<GoldLink> {
    let words = |side: &Sentence| side.frames.iter().map(|f| f.predicate).collect::<Vec<_>>();
    let pairs = linked_predicates(&words(source), &words(target), alignment).into_iter();
    pairs
        .map(|(left, right)| link(&source.frames[left], &target.frames[right], alignment))
        .collect()
}

fn link(source: &Frame, target: &Frame, alignment: &Alignment) -> GoldLink {
    let overlaps = arguments_of(source).flat_map(|(row, left)| {
        arguments_of(target)
            .map(move |(column, right)| (row, column, alignment.overlap(left.span, right.span)))
    });
    let pairs = one_to_one(overlaps.filter(|pair| pair.2 >= LEAST_OVERLAP).collect());
    let spans = |(left, right, _): (usize, usize, f32)| {
        (source.arguments[left].span, target.arguments[right].span)
    };
    GoldLink::new(source.predicate, target.predicate, pairs.into_iter().map(spans).collect())
}
