//! Words, tags, trees and chunks.

use bisrl_core::Chunk;

use crate::Tally;
use crate::places::Placed;

/// The measures of the CoNLL 2018 shared task. `las` ignores subtypes of relations, as it did.
pub(crate) fn tallies(found: &Placed, gold: &Placed) -> [(&'static str, Tally); 6] {
    let twins = twins(found, gold);
    let head =
        |side: &Placed, word| side.sentence.dependencies.as_ref().map(|tree| tree.head(word));
    let relation = |side: &Placed<'_>, word| {
        side.sentence.dependencies.as_ref().map(|tree| tree.base_relation(word).to_owned())
    };
    let mut right = [0; 6];
    for (own, twin) in twins.iter().enumerate() {
        let Some(other) = *twin else { continue };
        let (token, wanted) = (&found.sentence.tokens[own], &gold.sentence.tokens[other]);
        let attached = match (head(found, own), head(gold, other)) {
            (Some(Some(head)), Some(Some(wanted))) => twins[head] == Some(wanted),
            heads => heads == (Some(None), Some(None)),
        };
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

/// The gold word that each found word is, if any. Inside a multiword token, their forms must agree.
fn twins(found: &Placed, gold: &Placed) -> Vec<Option<usize>> {
    let form = |side: &Placed, word: usize| side.sentence.tokens[word].form.to_lowercase();
    let mut next = 0;
    let twin = |(word, &place)| {
        let others = gold.words_at(place);
        let single = others.len() == 1 && found.words_at(place).len() == 1;
        let mut others = others.start.max(next)..others.end;
        let twin = others.find(|&other| single || form(gold, other) == form(found, word))?;
        next = twin + 1;
        Some(twin)
    };
    found.words.iter().enumerate().map(twin).collect()
}

/// Compares the chunks of one sentence by type and span, as `conlleval` does.
pub fn chunk_tally(found: &[Chunk], gold: &[Chunk]) -> Tally {
    let [found, gold] = [found, gold].map(|chunks| chunks.iter().map(|c| (c.span, &c.kind)));
    Tally::of(found, gold)
}
