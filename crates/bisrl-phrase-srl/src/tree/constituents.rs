//! Phrases of a phrase-structure tree.

use bisrl_core::{Constituent, ConstituentTree, Sentence, Span};
use bisrl_maxent::{combine, hash};

use super::{Clause, NodeFeatures, Phrase};
use crate::words::Words;

/// How many steps of a path are spelled out.
const MAX_STEPS: usize = 14;

#[derive(Debug)]
pub(crate) struct Constituents<'a> {
    sentence: &'a Sentence,
    tree: &'a ConstituentTree,
    nodes: &'a [Constituent],
    labels: Vec<u64>,
    heads: Vec<usize>,
}

impl<'a> Constituents<'a> {
    pub(super) fn new(sentence: &'a Sentence, tree: &'a ConstituentTree) -> Self {
        let labels = tree.nodes().iter().map(|node| hash(&node.label)).collect();
        Self { sentence, tree, nodes: tree.nodes(), labels, heads: tree.heads(sentence.profile()) }
    }

    fn leaf(&self, word: usize) -> usize {
        self.tree.leaf(word).unwrap_or(0)
    }

    fn is(&self, node: usize, labels: &[&str]) -> bool {
        labels.contains(&self.nodes[node].label.as_str())
    }

    /// A node and its sisters.
    fn family(&self, node: usize) -> &[usize] {
        self.nodes[node].parent.map_or(&[], |parent| &self.nodes[parent].children)
    }

    /// The node's sisters, then its parent's, and so on up to the root.
    fn sisters(&self, node: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let climb = std::iter::once(node).chain(self.tree.ancestors(node));
        climb.flat_map(|branch| {
            let sisters = self.family(branch).iter().filter(move |&&sister| sister != branch);
            sisters.map(move |&sister| (branch, sister))
        })
    }

    pub(super) fn function(&self, word: usize) -> u64 {
        let parent = self.tree.leaf(word).and_then(|leaf| self.nodes[leaf].parent);
        parent.map_or(0, |parent| self.labels[parent])
    }

    pub(super) fn clause(&self, words: &Words, predicate: usize) -> Clause {
        let leaf = self.leaf(predicate);
        let family = self.family(leaf);
        let subcat = family.iter().map(|&node| if node == leaf { 1 } else { self.labels[node] });
        let mut above = self.tree.ancestors(leaf).skip_while(|&node| self.is(node, &["VP"]));
        let (own, outer) = (above.next().unwrap_or(0), above.next().unwrap_or(0));
        let first = self.nodes[outer].span.start;
        let subject =
            |&node: &usize| self.is(node, &["NP"]) && self.nodes[node].span.end <= predicate;
        let mut heads = self.tree.ancestors(own).map(|node| self.heads[node]);
        Clause {
            predicate,
            passive: self.is_passive(predicate, own),
            has_subject: self.nodes[own].children.iter().any(subject),
            has_object: family.iter().any(|&node| node > leaf && self.is(node, &["NP"])),
            attachment: combine(self.labels[own], self.labels[outer]),
            subcat: subcat.fold(self.function(predicate), combine),
            complementizer: if self.is(outer, &["SBAR", "PP"]) { words.at(first).form } else { 0 },
            governor: heads.find(|&head| head != self.heads[own]).unwrap_or(usize::MAX),
        }
    }

    /// A participle is passive unless the verb before it in its clause is "have".
    fn is_passive(&self, predicate: usize, clause: usize) -> bool {
        let before = self.sentence.tokens.get(self.nodes[clause].span.start..predicate);
        let mut before = before.unwrap_or_default().iter().rev();
        if self.sentence.tokens[predicate].xpos != "VBN" {
            return before.any(|token| self.sentence.profile().is_passive_marker(&token.norm));
        }
        let verb = before.take(6).find(|token| token.xpos.starts_with("VB"));
        verb.is_none_or(|verb| {
            !matches!(&*verb.norm, "have" | "has" | "had" | "having" | "'ve" | "'d")
        })
    }

    pub(super) fn prune(&self, words: &Words, predicate: usize, wide: bool) -> Vec<NodeFeatures> {
        let mut nodes = Vec::new();
        for (branch, sister) in self.sisters(self.leaf(predicate)) {
            let conjunction =
                self.family(branch).iter().any(|&node| self.is(node, &["CC", "CONJP"]));
            if conjunction && self.labels[sister] == self.labels[branch] {
                continue;
            }
            nodes.push(sister);
            if self.is(sister, &["PP"]) || wide && self.is(sister, &["S", "NP", "IP"]) {
                nodes.extend(&self.nodes[sister].children);
            }
        }
        nodes.retain(|&node| {
            !(self.nodes[node].span.len() == 1 && words.at(self.heads[node]).is_punctuation)
        });
        let mut nodes: Vec<_> =
            nodes.into_iter().map(|node| self.node(words, predicate, node)).collect();
        nodes.sort_by_key(|node| node.span);
        nodes.dedup_by_key(|node| node.span);
        nodes
    }

    /// A phrase's marker and content word: for "in the barn", "in" and "barn".
    fn marker_and_content(&self, words: &Words, node: usize) -> (u64, usize) {
        let (head, children) = (self.heads[node], &self.nodes[node].children);
        if !self.is(node, &["PP", "SBAR", "LCP"]) {
            return (0, head);
        }
        let object = children.iter().rev().find(|&&child| self.heads[child] != head);
        (words.at(head).form, object.map_or(head, |&object| self.heads[object]))
    }

    fn node(&self, words: &Words, predicate: usize, node: usize) -> NodeFeatures {
        let span = self.nodes[node].span;
        let mut above = self.tree.ancestors(node);
        let top = above.find(|&above| self.nodes[above].span.contains(predicate)).unwrap_or(0);
        let (mut path, mut other_path) = (self.labels[top], self.labels[top]);
        let mut walk = |nodes: &mut dyn Iterator<Item = usize>, direction: u64| {
            let (mut steps, mut previous) = (0, 0);
            for step in nodes.take_while(|&step| step != top).take(MAX_STEPS) {
                path = combine(path, self.labels[step] ^ direction);
                if std::mem::replace(&mut previous, self.labels[step]) != self.labels[step] {
                    other_path = combine(other_path, self.labels[step] ^ direction);
                    steps += 1;
                }
            }
            steps
        };
        let up = walk(&mut self.tree.ancestors(self.leaf(predicate)), 1);
        let down = walk(&mut std::iter::once(node).chain(self.tree.ancestors(node)), 2);
        let family = self.family(node);
        let place = family.partition_point(|&sister| sister < node);
        let label = |at: usize| family.get(at).map_or(0, |&sister| self.labels[sister]);
        let (marker, content) = self.marker_and_content(words, node);
        let nearer = self
            .sisters(self.leaf(predicate))
            .take_while(|&(_, sister)| !self.nodes[sister].span.covers(span));
        let same_side =
            |sister: usize| (self.nodes[sister].span.start < predicate) == (span.start < predicate);
        let intervening_subjects =
            nearer.filter(|&(_, sister)| self.is(sister, &["NP"]) && same_side(sister));
        NodeFeatures {
            span,
            head: self.heads[node],
            content,
            category: self.labels[node],
            phrase_type: self.labels[node],
            marker,
            path,
            other_path,
            steps: (up, down),
            top: self.heads[top],
            sisters: (label(place.wrapping_sub(1)), label(place + 1)),
            inside: self.nodes[node]
                .children
                .iter()
                .take(3)
                .map(|&child| self.labels[child])
                .fold(0, combine),
            intervening_subjects: intervening_subjects.take(2).count(),
        }
    }

    pub(super) fn phrase(&self, words: &Words, predicate: usize, span: Span) -> Phrase {
        let inside = (0..self.nodes.len()).filter(|&node| span.covers(self.nodes[node].span));
        let widest = inside.min_by_key(|&node| span.len() - self.nodes[node].span.len());
        let node = self.node(words, predicate, widest.unwrap_or(0));
        let edge = |same: bool, word: usize| if same { 0 } else { words.at(word).tag };
        let edges = (
            edge(node.span.start == span.start, span.start),
            edge(node.span.end == span.end, span.end - 1),
        );
        Phrase { span, node, edges }
    }

    pub(super) fn noun_phrases(&self, predicate: usize) -> Vec<Span> {
        let nouns =
            self.sisters(self.leaf(predicate)).filter(|&(_, sister)| self.is(sister, &["NP"]));
        nouns.take(3).map(|(_, sister)| self.nodes[sister].span).collect()
    }

    pub(super) fn complements(&self, words: &Words, predicate: usize) -> Vec<(u64, u64, usize)> {
        let leaf = self.leaf(predicate);
        let sisters = self.family(leaf).iter().filter(|&&sister| sister != leaf);
        let describe = |&node: &usize| {
            let (marker, content) = self.marker_and_content(words, node);
            (self.labels[node], marker, content)
        };
        sisters.map(describe).collect()
    }
}
