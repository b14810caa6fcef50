//! Words, tags, trees and chunks.

use bisrl_core::Chunk;

use crate::Tally;
use crate::places::Placed;

/// The measures of the CoNLL 2018 shared task. `las` ignores subtypes of relations, as it did.
pub(crate) fn tallies(found: &Placed, gold: &Placed) -> [(&'static str, Tally); 6] {
    let attachment = |side: &Placed, word| {
        side.sentence.dependencies.as_ref().map(|tree| tree.head(word).map(|head| side.word(head)))
    };
    let relation = |side: &Placed<'_>, word| {
        side.sentence.dependencies.as_ref().map(|tree| tree.base_relation(word).to_owned())
    };
    let mut right = [0; 6];
    for (own, place) in found.words.iter().enumerate() {
        let Ok(other) = gold.words.binary_search(place) else { continue };
        let (token, wanted) = (&found.sentence.tokens[own], &gold.sentence.tokens[other]);
        let head = attachment(found, own);
        let attached = head.is_some() && head == attachment(gold, other);
        let hits = [
            true,
            token.upos == wanted.upos,
            token.xpos == wanted.xpos,
            token.lemma == wanted.lemma || wanted.lemma.is_empty(),
            attached,
            attached && relation(found, own) == relation(gold, other),
        ];
        right.iter_mut().zip(hits).for_each(|(count, hit)| *count += usize::from(hit));
    }
    let names = ["words", "upos", "xpos", "lemma", "uas", "las"];
    let (found, wanted) = (found.words.len(), gold.words.len());
    std::array::from_fn(|at| (names[at], Tally { right: right[at], found, wanted }))
}

/// Compares the chunks of one sentence by type and span, as `conlleval` does.
pub fn chunk_tally(found: &[Chunk], gold: &[Chunk]) -> Tally {
    let [found, gold] = [found, gold].map(|chunks| chunks.iter().map(|c| (c.span, &c.kind)));
    Tally::of(found, gold)
}
