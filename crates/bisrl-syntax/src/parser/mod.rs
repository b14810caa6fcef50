//! Dependency trees: a beam search finds the arcs, and a classifier names them.

mod beam;
mod features;
mod relations;
mod state;
mod training;
mod words;

use bisrl_core::{DependencyTree, Profile, Sentence, Token};
use bisrl_maxent::Weights;
use serde::{Deserialize, Serialize};

use crate::TrainOptions;
use crate::sentences::{LONGEST, sentences};
use crate::tagger::Tagset;
use beam::Search;
use relations::Relations;
use state::Action;
use words::Words;

const WIDEST: usize = 64;
/// A state that scores this far below the best is dropped.
const REACH: f32 = 6.0;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parser {
    width: usize,
    transitions: Weights,
    relations: Relations,
}

/// A training sentence with one root. Words count from 1, and index 0 is unused.
struct Example<'a> {
    words: Words,
    heads: Vec<u16>,
    relations: Vec<&'a str>,
    /// The action that attaches each word.
    arcs: Vec<Action>,
}

impl<'a> Example<'a> {
    /// Later roots become dependents of the first.
    fn new(sentence: &'a Sentence, tagset: &Tagset, profile: &Profile) -> Option<Self> {
        let tree = sentence.dependencies.as_ref().filter(|tree| tree.len() <= LONGEST)?;
        let root = (0..tree.len()).find(|&word| tree.head(word).is_none())?;
        let (mut heads, mut relations, mut arcs) = (vec![0], vec![""], vec![0]);
        for word in 0..tree.len() {
            let (head, relation) = match tree.head(word) {
                Some(head) => (head + 1, tree.relation(word)),
                None if word == root => (0, "root"),
                None => (root + 1, "parataxis"),
            };
            heads.push(head as u16);
            relations.push(relation);
            arcs.push(state::arc(relation, word < head));
        }
        Some(Self { words: Words::new(&sentence.tokens, tagset, profile), heads, relations, arcs })
    }
}

impl Parser {
    pub(crate) fn train(
        treebank: &[&Sentence],
        tagset: &Tagset,
        profile: &Profile,
        options: &TrainOptions,
    ) -> Self {
        let examples: Vec<_> =
            treebank.iter().filter_map(|s| Example::new(s, tagset, profile)).collect();
        let width = options.beam.clamp(1, WIDEST);
        let transitions = training::train(&examples, width, options);
        Self { width, transitions, relations: Relations::train(&examples, options) }
    }

    /// Up to `count` different trees for tagged words, best first, each with how far it scores
    /// below the best. After the first, each differs from it in one sentence of the line.
    pub(crate) fn parse(
        &self,
        tokens: &[Token],
        tagset: &Tagset,
        profile: &Profile,
        count: usize,
    ) -> Vec<(DependencyTree, f32)> {
        let mut best = (Vec::with_capacity(tokens.len()), Vec::with_capacity(tokens.len()));
        let mut others = Vec::new();
        for range in sentences(tokens, profile) {
            let words = Words::new(&tokens[range.clone()], tagset, profile);
            let mut found = self.search(&words, count).into_iter();
            if let Some((heads, _)) = found.next() {
                best.extend(self.arcs(&words, &heads, range.start));
            }
            others.extend(found.map(|(heads, loss)| (loss, range.clone(), heads)));
        }
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        let vary = |(loss, range, own): (f32, std::ops::Range<usize>, Vec<u16>)| {
            let (mut heads, mut relations) = best.clone();
            let words = Words::new(&tokens[range.clone()], tagset, profile);
            for (arc, word) in self.arcs(&words, &own, range.start).zip(range) {
                (heads[word], relations[word]) = arc;
            }
            ((heads, relations), loss)
        };
        let others: Vec<_> = others.into_iter().take(count.saturating_sub(1)).map(vary).collect();
        let trees = std::iter::once((best, 0.0)).chain(others).take(count);
        let build = |((heads, names), loss)| Some((DependencyTree::new(heads, names).ok()?, loss));
        trees.filter_map(build).collect()
    }

    /// The heads of up to `count` different trees of one sentence, with their losses in score.
    fn search(&self, words: &Words, count: usize) -> Vec<(Vec<u16>, f32)> {
        let width = self.width.clamp(1, WIDEST);
        let mut search = Search::new(words, &self.transitions, width);
        (1..2 * words.len()).for_each(|_| search.advance(width, REACH, |_, _, _| 0.0));
        let (states, mut found) = (&search.states, Vec::<(Vec<u16>, f32)>::new());
        for &state in &search.beam {
            if found.len() == count {
                break;
            }
            let heads = states.heads(state);
            if found.iter().all(|known| known.0 != heads) {
                found.push((heads, states[search.beam[0]].score - states[state].score));
            }
        }
        found
    }

    /// Each word's head and relation, in a line where its sentence starts at `start`.
    fn arcs<'a>(
        &'a self,
        words: &'a Words,
        heads: &'a [u16],
        start: usize,
    ) -> impl Iterator<Item = (Option<usize>, String)> {
        let place = move |&head: &u16| usize::from(head).checked_sub(1).map(|head| start + head);
        heads[1..].iter().map(place).zip(self.relations.label(words, heads).map(String::from))
    }
}
