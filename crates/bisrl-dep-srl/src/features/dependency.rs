//! The features of section 3.2 of the paper.

use std::borrow::Cow;

use bisrl_core::{ConstituentTree, DependencyTree, Profile, Sentence};
use bisrl_maxent::{Feature, combine, feature, features, hash};

use super::{Features, PAIRWISE, Predicate, Word, bucket, word_at};
use crate::Error;

/// Longer paths are all alike.
const MAX_PATH: u64 = 7;
const NOWHERE: usize = usize::MAX;

pub(crate) struct DependencyView {
    words: Vec<Word>,
    nodes: Vec<Node>,
    /// Each word's dependents, one word after another.
    children: Vec<usize>,
}

struct Node {
    head: usize,
    depth: usize,
    relation: u64,
    children: std::ops::Range<usize>,
    /// The dependents' relations, as a set.
    dependents: u64,
    /// The relations of the subject, objects and clausal complements, as a set.
    frame: u64,
    /// The lemmas of the adpositions and subordinators that mark this word.
    marker: u64,
    passive: bool,
}

/// The way from a predicate up to the common ancestor, and down to a word.
#[derive(Default)]
struct Path {
    up: u64,
    down: u64,
    lemmas: u64,
    tags: u64,
    relations: u64,
}

impl DependencyView {
    /// Uses the dependency tree, or else the one that head rules make of the phrase structure.
    pub(crate) fn new(sentence: &Sentence, words: Vec<Word>) -> Result<Self, Error> {
        let converted =
            || convert(sentence.constituents.as_ref()?, sentence.profile()).map(Cow::Owned);
        let tree = sentence.dependencies.as_ref().map(Cow::Borrowed).or_else(converted);
        let tree = tree.filter(|tree| tree.len() == words.len()).ok_or(Error::NoTree)?;
        let (mut children, profile) = (Vec::with_capacity(words.len()), sentence.profile());
        let node = |word| {
            let start = children.len();
            children.extend_from_slice(tree.children(word));
            let (head, relation) = (tree.head(word).unwrap_or(NOWHERE), hash(tree.relation(word)));
            let (depth, children) = (tree.depth(word), start..children.len());
            Node {
                head,
                depth,
                relation,
                children,
                dependents: 0,
                frame: 0,
                marker: 0,
                passive: false,
            }
        };
        let mut nodes: Vec<Node> = (0..words.len()).map(node).collect();
        for (word, token) in sentence.tokens.iter().enumerate() {
            let (head, member) = (nodes[word].head, 1 << (nodes[word].relation % 64));
            let Some(head) = nodes.get_mut(head).filter(|_| !token.is_punctuation()) else {
                continue;
            };
            head.dependents |= member;
            head.passive |=
                tree.relation(word).ends_with(":pass") || profile.is_passive_marker(&token.norm);
            match tree.base_relation(word) {
                "nsubj" | "csubj" | "obj" | "iobj" | "ccomp" | "xcomp" | "expl" => {
                    head.frame |= member
                }
                "case" | "mark" => head.marker = combine(head.marker, words[word].lemma),
                _ => {}
            }
        }
        Ok(Self { words, nodes, children })
    }

    fn children(&self, word: usize) -> &[usize] {
        self.nodes.get(word).map_or(&[], |node| &self.children[node.children.clone()])
    }

    /// The leftmost and rightmost dependents of a word.
    fn outer_children(&self, word: usize) -> [Word; 2] {
        let children = self.children(word);
        [children.first(), children.last()]
            .map(|child| word_at(&self.words, child.copied().unwrap_or(NOWHERE)))
    }

    /// `None` if the words are far apart or in different trees.
    fn path(&self, predicate: usize, word: usize) -> Option<Path> {
        let (mut path, mut from, mut to) = (Path::default(), predicate, word);
        while from != to {
            let rising = self.nodes.get(from)?.depth > self.nodes.get(to)?.depth;
            let (end, steps) =
                if rising { (&mut from, &mut path.up) } else { (&mut to, &mut path.down) };
            // The depths fix the order of the steps, so the direction makes each hash unambiguous.
            let (node, own, direction) = (&self.nodes[*end], self.words[*end], u64::from(rising));
            path.lemmas = combine(path.lemmas, own.lemma ^ direction);
            path.tags = combine(path.tags, own.tag ^ direction);
            path.relations = combine(path.relations, node.relation ^ direction);
            (*end, *steps) = (node.head, *steps + 1);
            if path.up + path.down > MAX_PATH {
                return None;
            }
        }
        let top = self.words.get(from)?;
        Some(Path {
            lemmas: combine(path.lemmas, top.lemma),
            tags: combine(path.tags, top.tag),
            ..path
        })
    }
}

impl Features for DependencyView {
    fn of_predicate(&self, predicate: &Predicate, out: &mut Vec<Feature>) {
        let (own, node) = (self.words[predicate.word], &self.nodes[predicate.word]);
        let head = word_at(&self.words, node.head);
        out.extend(features![0; [], [own.lemma], [own.tag], [head.lemma], [head.tag], [node.relation], [predicate.class]]);
    }

    fn of_sense(&self, predicate: &Predicate, out: &mut Vec<Feature>) {
        self.of_predicate(predicate, out);
        let node = &self.nodes[predicate.word];
        out.extend(features![20; [node.frame], [node.dependents], [word_at(&self.words, predicate.word + 1).lemma]]);
        let (before, above) =
            (word_at(&self.words, predicate.word.wrapping_sub(1)), self.nodes.get(node.head));
        out.extend(
            features![25; [before.lemma], [node.relation, above.map_or(0, |head| head.marker)]],
        );
        for &child in self.children(predicate.word) {
            out.extend(features![40; [self.nodes[child].relation, self.words[child].tag]]);
            let node = &self.nodes[child];
            out.extend(features![30; [node.relation, node.marker], [node.relation, self.words[child].lemma]]);
        }
    }

    fn of_word(
        &self,
        predicate: &Predicate,
        word: usize,
        out: &mut Vec<Feature>,
    ) -> [Feature; PAIRWISE] {
        let (own, node) = (self.words[word], &self.nodes[word]);
        let (verb, verb_node) = (self.words[predicate.word], &self.nodes[predicate.word]);
        let Path { up, down, lemmas, tags, relations } =
            self.path(predicate.word, word).unwrap_or_default();
        let (position, family) = (predicate.position(word), up * 16 + down);
        let parent = word_at(&self.words, node.head);
        let [first_child, last_child] = self.outer_children(word);
        let [first_sibling, last_sibling] = self.outer_children(node.head);
        out.extend(features![100;
            [lemmas], [tags], [relations], [position], [family],
            [own.lemma], [own.tag], [parent.lemma], [parent.tag],
            [first_child.lemma], [first_child.tag], [last_child.lemma], [last_child.tag],
            [first_sibling.lemma], [first_sibling.tag], [last_sibling.lemma], [last_sibling.tag],
            [node.relation], [node.dependents],
        ]);
        // Conjunctions, which a linear model cannot form for itself.
        let (route, voice) = (combine(relations, position), u64::from(verb_node.passive));
        let distance = bucket(word.abs_diff(predicate.word));
        out.extend(features![200;
            [route, voice, verb.tag], [route, verb_node.frame], [route, own.tag], [route, node.marker],
            [route, own.lemma], [route, voice, predicate.class], [route, verb_node.marker],
            [family, position, distance], [family, node.relation, verb_node.frame],
            [family, node.marker, verb.lemma],
        ]);
        [
            feature(300, [own.lemma]),
            feature(301, [own.tag]),
            feature(302, [own.lemma, own.tag]),
            feature(303, [route, voice]),
        ]
    }

    /// The predicate's ancestors, their dependents, and its own down to its grandchildren.
    fn is_candidate(&self, predicate: usize, word: usize) -> bool {
        self.path(predicate, word).is_some_and(|path| path.down <= 1 || path.up + path.down <= 2)
    }
}

/// Attaches each phrase's head to its parent's head, by a relation named after both phrases.
fn convert(tree: &ConstituentTree, profile: &Profile) -> Option<DependencyTree> {
    let (nodes, head_words) = (tree.nodes(), tree.heads(profile));
    let (mut heads, mut relations) = (vec![None; tree.words()], vec![String::new(); tree.words()]);
    for (node, &word) in nodes.iter().zip(&head_words) {
        if let Some(parent) = node.parent.filter(|&parent| head_words[parent] != word) {
            heads[word] = Some(head_words[parent]);
            relations[word] = format!("{}<{}", node.label, nodes[parent].label);
        }
    }
    DependencyTree::new(heads, relations).ok()
}
