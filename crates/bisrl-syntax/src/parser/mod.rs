//! Dependency trees. Two small LSTM layers read the sentence, every arc gets a score from its two
//! ends, and the best projective tree is taken.

mod eisner;
mod scoring;
mod training;
mod words;

use bisrl_core::{DependencyTree, Token};
use serde::{Deserialize, Serialize};

use crate::learner::best;
use crate::network::{BLOCK, BiLstm, Linear, Matrix, OUTPUT, add_scaled};
use crate::sentences::sentences;
use crate::syntax::Vocabulary;
use crate::table::Table;
use eisner::{FORBIDDEN, best_tree};
use scoring::{ARC, VIEW, View, arc_scores, describe_arc};

const EMBEDDING: usize = BLOCK;
/// The most relations that a model tells apart.
const RELATIONS: usize = BLOCK;
/// Trees are searched for with whole numbers, in these parts of a nat.
const UNIT: f32 = 1024.0;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parser {
    /// The row of `embeddings` for each feature.
    rows: Table,
    embeddings: Matrix<EMBEDDING>,
    lower: BiLstm<EMBEDDING>,
    /// Its output is added to that of `lower`.
    upper: BiLstm<OUTPUT>,
    views: Linear<OUTPUT, VIEW>,
    labels: Linear<ARC, RELATIONS>,
    relations: Vec<String>,
}

/// A word's head in its line, and its relation.
type Arc = (Option<usize>, String);

impl Parser {
    /// Up to `count` different trees for tagged words, best first, each with how far it scores
    /// below the best. After the first, each differs from it in one sentence of the line.
    pub(crate) fn parse(
        &self,
        tokens: &[Token],
        vocabulary: &Vocabulary,
        count: usize,
    ) -> Vec<(DependencyTree, f32)> {
        let (mut first, mut others) = (Vec::with_capacity(tokens.len()), Vec::new());
        for range in sentences(tokens, vocabulary.profile()) {
            let (start, tokens) = (range.start, &tokens[range]);
            let views = self.encode(tokens, vocabulary);
            let whole = |score: f32| ((score * UNIT) as i32).clamp(FORBIDDEN / 16, -FORBIDDEN / 16);
            let mut scores: Vec<_> = arc_scores(&views).into_iter().map(whole).collect();
            let heads = best_tree(&scores, views.len());
            first.extend(self.label(&views, &heads, start));
            if count > 1 {
                for (loss, heads) in alternatives(&mut scores, &heads, tokens, count - 1) {
                    others.push((loss, start, self.label(&views, &heads, start)));
                }
            }
        }
        others.sort_by_key(|other| other.0);
        let vary = |(loss, start, own): (i32, usize, Vec<Arc>)| {
            let mut arcs = first.clone();
            arcs.splice(start..start + own.len(), own);
            (arcs, loss as f32 / UNIT)
        };
        let others: Vec<_> = others.into_iter().take(count.saturating_sub(1)).map(vary).collect();
        let build = |(arcs, loss): (Vec<Arc>, f32)| {
            let (heads, relations) = arcs.into_iter().unzip();
            Some((DependencyTree::new(heads, relations).ok()?, loss))
        };
        std::iter::once((first, 0.0)).chain(others).take(count).filter_map(build).collect()
    }

    /// The views of the root and of each word of one sentence.
    fn encode(&self, tokens: &[Token], vocabulary: &Vocabulary) -> Matrix<VIEW> {
        let features = words::features(tokens, vocabulary);
        let mut input = Matrix::zeros(features.len());
        for (sum, features) in input.iter_mut().zip(&features) {
            let rows =
                features.map(|feature| self.embeddings.get(self.rows.get(feature)? as usize));
            rows.into_iter().flatten().for_each(|row| add_scaled(sum, row, 1.0));
        }
        let (sentence, mut lower) = (0..input.len(), Matrix::zeros(input.len()));
        self.lower.forward(&input, std::slice::from_ref(&sentence), &mut lower);
        let mut upper = lower.clone();
        self.upper.forward(&lower, &[sentence], &mut upper);
        self.views.forward(&upper)
    }

    /// The arcs of a sentence that starts at word `start` of its line.
    fn label(&self, views: &[View], heads: &[usize], start: usize) -> Vec<Arc> {
        let arcs: Vec<_> =
            (1..heads.len()).map(|word| describe_arc(views, word, heads[word])).collect();
        let arc = |(&head, scores): (&usize, &[f32; RELATIONS])| {
            let name = self.relations.get(best(&scores[..self.relations.len().min(RELATIONS)]));
            let name = if head == 0 { "root" } else { name.map_or("dep", String::as_str) };
            (head.checked_sub(1).map(|head| start + head), name.to_owned())
        };
        heads[1..].iter().zip(&*self.labels.forward(&arcs)).map(arc).collect()
    }
}

/// For each of the `count` least certain arcs of the best tree, punctuation aside, the best tree
/// without it and that tree's loss in score.
fn alternatives(
    scores: &mut [i32],
    heads: &[usize],
    tokens: &[Token],
    count: usize,
) -> Vec<(i32, Vec<usize>)> {
    let size = heads.len();
    let total = |scores: &[i32], heads: &[usize]| -> i32 {
        (1..size).map(|word| scores[word * size + heads[word]]).sum()
    };
    let mut doubtful: Vec<_> =
        (1..size).filter(|&word| !tokens[word - 1].is_punctuation()).collect();
    doubtful.sort_by_cached_key(|&word| {
        let own = &scores[word * size..][..size];
        let rivals = (0..size).filter(|&head| head != word && head != heads[word]);
        rivals.map(|head| own[heads[word]] - own[head]).min()
    });
    let mut found: Vec<(i32, Vec<usize>)> = Vec::new();
    for word in doubtful.into_iter().take(count) {
        let kept = std::mem::replace(&mut scores[word * size + heads[word]], FORBIDDEN);
        let other = best_tree(scores, size);
        scores[word * size + heads[word]] = kept;
        if other != heads && found.iter().all(|known| known.1 != other) {
            found.push((total(scores, heads) - total(scores, &other), other));
        }
    }
    found
}
