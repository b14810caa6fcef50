//! Names the arcs of a finished tree, from left to right.

use bisrl_maxent::{Feature, Weights};
use serde::{Deserialize, Serialize};

use super::Example;
use super::words::{Words, distance};
use crate::TrainOptions;
use crate::learner::{Learner, Regime, Scorer, best, features};

const REGIME: Regime = Regime { rate: 0.3, damping: 1.0, dropout: 0.2, prune: 0.08 };

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Relations {
    names: Vec<String>,
    weights: Weights,
}

impl Relations {
    pub(super) fn train(examples: &[Example], options: &TrainOptions) -> Self {
        let attached = |e: &Example| (1..e.heads.len()).filter(|&w| e.heads[w] != 0).collect();
        let words: Vec<Vec<_>> = examples.iter().map(attached).collect();
        let used = examples.iter().zip(&words).flat_map(|(e, w)| w.iter().map(|&w| e.relations[w]));
        let names: Vec<_> = used.collect::<std::collections::BTreeSet<_>>().into_iter().collect();
        let mut learner = Learner::new(names.len(), REGIME);
        for index in options.schedule(examples.len(), options.epochs.div_ceil(3)) {
            let example = &examples[index];
            let tree = Tree::new(&example.words, &example.heads);
            for &word in &words[index] {
                let gold = names.binary_search(&example.relations[word]).unwrap_or(0);
                learner.classify(&tree.features(word as u16), gold);
            }
        }
        Self { names: names.into_iter().map(String::from).collect(), weights: learner.finish() }
    }

    /// The relation of each word, given the heads of all.
    pub(super) fn label<'a>(
        &'a self,
        words: &'a Words,
        heads: &'a [u16],
    ) -> impl Iterator<Item = &'a str> {
        let (tree, mut scores) = (Tree::new(words, heads), vec![0.0; self.names.len()]);
        (1..heads.len()).map(move |word| {
            if heads[word] == 0 {
                return "root";
            }
            scores.fill(0.0);
            self.weights.add(&tree.features(word as u16), &mut scores);
            self.names.get(best(&scores)).map_or("dep", String::as_str)
        })
    }
}

/// A word's neighbours in the tree; 0 is none.
#[derive(Clone, Copy, Default)]
struct Family {
    first_child: u16,
    last_child: u16,
    left_sister: u16,
    right_sister: u16,
    /// A bit for the universal tag of each dependent on its left.
    left_tags: u64,
    /// The last auxiliary, adposition or other closed-class word among its left dependents.
    marker: u16,
}

struct Tree<'a> {
    words: &'a Words,
    heads: &'a [u16],
    families: Vec<Family>,
}

impl<'a> Tree<'a> {
    fn new(words: &'a Words, heads: &'a [u16]) -> Self {
        let mut families = vec![Family::default(); heads.len()];
        for (word, &head) in (0_u16..).zip(heads).skip(1).filter(|(_, head)| **head != 0) {
            let family = &mut families[usize::from(head)];
            let sister = std::mem::replace(&mut family.last_child, word);
            if word < head && words[word].is_marker {
                family.marker = word;
            }
            if word < head {
                family.left_tags |= 1 << (words[word].universal % 61);
            }
            if sister == 0 {
                family.first_child = word;
            } else {
                families[usize::from(sister)].right_sister = word;
                families[usize::from(word)].left_sister = sister;
            }
        }
        Self { words, heads, families }
    }

    fn features(&self, word: u16) -> [Feature; 24] {
        let (words, head) = (self.words, self.heads[usize::from(word)]);
        let (own, above) = (&self.families[usize::from(word)], &self.families[usize::from(head)]);
        let (d, h, side) = (&words[word], &words[head], word < head);
        let (first, last) = (&words[own.first_child], &words[own.last_child]);
        let (left, right) = (&words[own.left_sister], &words[own.right_sister]);
        let (marker, head_marker) = (words[own.marker].key, words[above.marker].key);
        let pair = u32::from(d.universal) << 9 | u32::from(h.universal) << 1 | u32::from(side);
        let grandparent = words[self.heads[usize::from(head)]].tag;
        features![0;
            [d.key, side], [d.tag, h.tag, side], [d.key, pair], [h.key, pair], [d.key, h.key],
            [pair, distance(word, head)], [d.cluster, pair], [h.cluster, pair], [d.ending, pair],
            [d.class, pair], [pair, first.key], [pair, last.key], [pair, d.tag, first.tag, last.tag],
            [pair, marker], [pair, marker, h.tag, head_marker], [pair, own.left_tags],
            [pair, left.tag, own.left_sister < head], [pair, right.tag, own.right_sister < head],
            [pair, right.key], [pair, grandparent], [pair, words[word - 1].key],
            [pair, words[word + 1].key], [h.key, side, marker],
            [pair, d.marks.abs_diff(h.marks).min(2), above.left_tags],
        ]
    }
}
