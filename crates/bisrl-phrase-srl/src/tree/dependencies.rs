//! Phrases of a dependency tree.

use bisrl_core::{DependencyTree, Sentence, Span};
use bisrl_maxent::{combine, hash};

use super::{Clause, NodeFeatures, Phrase};
use crate::words::{Words, between};

/// How far pruning climbs from the predicate, and how many words away it looks.
const MAX_CLIMB: usize = 5;
const MAX_DISTANCE: usize = 100;
/// How many steps of a path are spelled out.
const MAX_STEPS: usize = 6;

#[derive(Debug, Clone, Copy, Default)]
struct Node {
    relation: u64,
    kind: Kind,
    marker: u64,
    inside: u64,
    sisters: (u64, u64),
    has_subject: bool,
    /// Whether the word makes its head's clause passive.
    passive: bool,
    /// Whether it is a relative or question word.
    wh: bool,
    /// The number of subjects before this word.
    subjects_before: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Kind {
    Subject,
    Object,
    Complement,
    Marker,
    Copula,
    Auxiliary,
    Punctuation,
    #[default]
    Other,
}

impl Kind {
    fn of(relation: &str) -> Self {
        match relation {
            "nsubj" | "csubj" | "expl" => Self::Subject,
            "obj" | "iobj" => Self::Object,
            "ccomp" | "xcomp" => Self::Complement,
            "case" | "mark" => Self::Marker,
            "cop" => Self::Copula,
            "aux" => Self::Auxiliary,
            "punct" => Self::Punctuation,
            _ => Self::Other,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Dependencies<'a> {
    sentence: &'a Sentence,
    tree: &'a DependencyTree,
    nodes: Vec<Node>,
}

impl<'a> Dependencies<'a> {
    pub(super) fn new(sentence: &'a Sentence, tree: &'a DependencyTree, words: &Words) -> Self {
        let mut nodes = Vec::with_capacity(tree.len());
        let mut subjects_before = 0;
        for word in 0..tree.len() {
            let (relation, kind) = (hash(tree.relation(word)), Kind::of(tree.base_relation(word)));
            let (name, token) = (tree.relation(word), &sentence.tokens[word]);
            let passive = name.ends_with(":pass")
                || name == "obl:agent"
                || sentence.profile().is_passive_marker(&token.norm);
            let wh = token.xpos.starts_with('W');
            nodes.push(Node { relation, kind, passive, wh, subjects_before, ..Node::default() });
            subjects_before += usize::from(kind == Kind::Subject);
        }
        for word in 0..tree.len() {
            let mut previous: Option<usize> = None;
            for &child in tree.children(word) {
                let Node { relation, kind, .. } = nodes[child];
                let node = &mut nodes[word];
                node.has_subject |= kind == Kind::Subject;
                if kind == Kind::Marker {
                    node.marker = combine(node.marker, words.at(child).form);
                }
                if !matches!(kind, Kind::Other | Kind::Punctuation) {
                    node.inside = combine(node.inside, relation);
                }
                if let Some(previous) = previous.replace(child) {
                    nodes[previous].sisters.1 = relation;
                    nodes[child].sisters.0 = nodes[previous].relation;
                }
            }
        }
        Self { sentence, tree, nodes }
    }

    pub(super) fn function(&self, word: usize) -> u64 {
        self.nodes.get(word).map_or(0, |node| node.relation)
    }

    /// The word whose dependents are the predicate's: a copula's complement, or the predicate.
    fn anchor(&self, predicate: usize) -> usize {
        let copula = self.nodes[predicate].kind == Kind::Copula;
        self.tree.head(predicate).filter(|_| copula).unwrap_or(predicate)
    }

    pub(super) fn clause(&self, words: &Words, predicate: usize) -> Clause {
        let anchor = self.anchor(predicate);
        let mut clause = Clause {
            predicate,
            has_subject: self.nodes[anchor].has_subject,
            attachment: combine(self.nodes[anchor].relation, u64::from(anchor != predicate)),
            governor: self.tree.head(anchor).unwrap_or(usize::MAX),
            complementizer: self.nodes[anchor].marker,
            ..Clause::default()
        };
        let mut auxiliary = false;
        for &child in self.tree.children(anchor) {
            let node = &self.nodes[child];
            clause.has_object |= node.kind == Kind::Object;
            auxiliary |= node.kind == Kind::Auxiliary;
            clause.passive |= node.passive;
            if matches!(node.kind, Kind::Subject | Kind::Object | Kind::Complement) {
                clause.subcat =
                    combine(clause.subcat, node.relation ^ u64::from(child < predicate));
            }
            if node.wh {
                clause.complementizer = combine(clause.complementizer, node.relation);
            }
        }
        clause.passive |=
            words.at(predicate).tag == hash("VBN") && !auxiliary && !clause.has_object;
        clause
    }

    pub(super) fn prune(&self, words: &Words, predicate: usize, wide: bool) -> Vec<NodeFeatures> {
        let mut nodes = Vec::with_capacity(24);
        let mut add = |word: usize| {
            if !words.at(word).is_punctuation && word.abs_diff(predicate) <= MAX_DISTANCE {
                nodes.push(self.node(words, predicate, word));
            }
        };
        let mut branch = predicate;
        let climb = std::iter::once(predicate).chain(self.tree.ancestors(predicate));
        for (level, word) in climb.take(MAX_CLIMB).enumerate() {
            if word != predicate {
                add(word);
            }
            for &sister in self.tree.children(word).iter().filter(|&&child| child != branch) {
                // Xue leaves out the sisters that are coordinated with the predicate's branch.
                if wide || self.tree.base_relation(sister) != "conj" {
                    add(sister);
                }
                let open = wide && (level == 0 || words.at(sister).is_verb);
                for &niece in if open { self.tree.children(sister) } else { &[] } {
                    let kind = self.nodes[niece].kind;
                    if kind == Kind::Subject
                        || level == 0 && kind != Kind::Marker
                        || level == 1 && kind == Kind::Object
                    {
                        add(niece);
                    }
                }
            }
            branch = word;
        }
        nodes
    }

    fn node(&self, words: &Words, predicate: usize, head: usize) -> NodeFeatures {
        let node = &self.nodes[head];
        let top = self.tree.common_ancestor(predicate, head);
        let (mut path, mut other_path) = (0, 0);
        let mut walk = |from: usize, direction: u64| {
            let climb = std::iter::once(from).chain(self.tree.ancestors(from));
            let mut steps = 0;
            for word in climb.take_while(|&word| Some(word) != top).take(MAX_STEPS) {
                path = combine(path, self.nodes[word].relation ^ direction);
                other_path = combine(other_path, words.at(word).upos ^ direction);
                steps += 1;
            }
            steps
        };
        let steps = (walk(predicate, 1), walk(head, 2));
        let top = top.unwrap_or(usize::MAX);
        let gap = between(Span::word(head), predicate);
        let subjects_before = |word: usize| self.nodes[word].subjects_before;
        NodeFeatures {
            span: self.sentence.phrase_of(head, predicate),
            head,
            content: head,
            category: if top == head { 0 } else { node.relation },
            phrase_type: combine(words.at(head).upos, u64::from(node.marker != 0)),
            marker: node.marker,
            path,
            other_path: combine(other_path, words.at(top).upos),
            steps,
            top,
            sisters: node.sisters,
            inside: node.inside,
            intervening_subjects: (subjects_before(gap.end) - subjects_before(gap.start)).min(2),
        }
    }

    /// Makes the predicate's dependents into the phrases that a phrase-structure tree would have. A
    /// preposition that hangs on the verb (住 在 北京) joins its object. A clause with a subject may
    /// also be an object and an infinitive (让 他 走).
    pub(super) fn regroup(&self, words: &Words, predicate: usize, nodes: &mut Vec<NodeFeatures>) {
        let follows = |node: &NodeFeatures| {
            node.head > predicate && self.tree.head(node.head) == Some(predicate)
        };
        let is_marker = |node: &NodeFeatures| {
            follows(node) && node.span.len() == 1 && self.nodes[node.head].kind == Kind::Marker
        };
        for marker in nodes.clone().into_iter().filter(is_marker) {
            if let Some(object) = nodes.iter_mut().find(|node| {
                follows(node) && !is_marker(node) && node.span.start == marker.span.end
            }) {
                object.span.start = marker.span.start;
                object.phrase_type = combine(object.phrase_type, words.at(marker.head).form);
                nodes.retain(|node| node.head != marker.head);
            }
        }
        for clause in nodes
            .clone()
            .into_iter()
            .filter(|node| follows(node) && self.nodes[node.head].kind == Kind::Complement)
        {
            let subject =
                self.tree.children(clause.head).first().filter(|&&child| {
                    self.nodes[child].kind == Kind::Subject && child < clause.head
                });
            let Some(mut subject) = subject.map(|&subject| self.node(words, predicate, subject))
            else {
                continue;
            };
            let span =
                self.sentence.trim(Span::new(subject.span.end.min(clause.head), clause.span.end));
            subject.phrase_type = combine(subject.phrase_type, subject.path);
            let [path, phrase_type] =
                [clause.path, clause.phrase_type].map(|feature| combine(feature, subject.category));
            nodes.extend([subject, NodeFeatures { span, path, phrase_type, ..clause }]);
        }
    }

    pub(super) fn variants(&self, node: &NodeFeatures, predicate: usize, spans: &mut Vec<Span>) {
        let (head, own) = (node.head, node.span);
        let whole = self.tree.extent(head);
        let mut add = |span: Span| {
            if span.contains(head) && !span.contains(predicate) {
                spans.push(span);
            }
        };
        let children = self.tree.children(head).iter();
        let children = children.filter(|&&child| self.nodes[child].kind != Kind::Punctuation);
        let extents = children.map(|&child| self.tree.extent(child));
        if whole.contains(predicate) {
            // An ancestor's phrase may stop at any of its dependents.
            add(Span::word(head));
            for extent in extents.filter(|extent| extent.start.abs_diff(head) <= MAX_DISTANCE) {
                let start = if extent.start < head { extent.start } else { own.start };
                let end = if extent.start < head { own.end } else { extent.end };
                add(self.sentence.trim(Span::new(start, end)));
            }
            add(Span::new(head, own.end));
            add(Span::new(own.start, head + 1));
        } else {
            let mut inner = extents.filter(|extent| extent.overlaps(own));
            let (first, last) = (inner.clone().next(), inner.next_back());
            if let Some(first) = first.filter(|first| first.end <= head) {
                add(self.sentence.trim(Span::new(first.end, own.end)));
            }
            if let Some(last) = last.filter(|last| last.start > head) {
                add(self.sentence.trim(Span::new(own.start, last.start)));
            }
        }
        let mark = |word: usize| self.sentence.tokens.get(word).map_or("", |token| &token.norm);
        let around = (mark(own.start.wrapping_sub(1)), mark(own.end));
        if matches!(around, ("\"", "\"") | ("(", ")") | ("《", "》") | ("'", "'")) {
            add(Span::new(own.start - 1, own.end + 1));
        }
    }

    pub(super) fn phrase(
        &self,
        words: &Words,
        predicate: usize,
        span: Span,
        known: &[NodeFeatures],
    ) -> Phrase {
        let head = self.top_word(words, span);
        let node = known.iter().find(|node| node.head == head).copied();
        let node = node.unwrap_or_else(|| self.node(words, predicate, head));
        let edge = |from: usize, to: usize, grows: bool| {
            if from == to {
                return 0;
            }
            let change = Span::new(from.min(to), from.max(to));
            let top = self.top_word(words, change);
            let word = words.at(top);
            let what = if word.is_punctuation { word.form } else { self.nodes[top].relation };
            let whole = change.covers(self.tree.extent(top));
            let parent = self.tree.head(top);
            let place =
                u64::from(parent == Some(head)) + 2 * u64::from(parent == self.tree.head(head));
            combine(what, u64::from(grows) + 2 * u64::from(whole) + 4 * place)
        };
        let left = edge(node.span.start, span.start, span.start < node.span.start);
        Phrase {
            span,
            node,
            edges: (left, edge(node.span.end, span.end, span.end > node.span.end)),
        }
    }

    /// The word of a span that is highest in the tree; of several, the one with the most words.
    fn top_word(&self, words: &Words, span: Span) -> usize {
        let rank = |&word: &usize| {
            let size = usize::MAX - self.tree.extent(word).len();
            (words.at(word).is_punctuation, self.tree.depth(word), size)
        };
        span.range().min_by_key(rank).unwrap_or(span.start)
    }

    pub(super) fn noun_phrases(&self, predicate: usize) -> Vec<Span> {
        let children = self.tree.children(self.anchor(predicate)).iter();
        let nouns =
            children.filter(|&&c| matches!(self.nodes[c].kind, Kind::Subject | Kind::Object));
        nouns.map(|&child| self.tree.extent(child)).collect()
    }

    pub(super) fn complements(&self, predicate: usize) -> Vec<(u64, u64, usize)> {
        let anchor = self.anchor(predicate);
        let words = self.tree.children(anchor).iter().copied().chain([anchor]);
        let kept =
            words.filter(|&word| word != predicate && self.nodes[word].kind != Kind::Punctuation);
        let relation = |word: usize| if word == anchor { 0 } else { self.nodes[word].relation };
        kept.map(|word| (relation(word), self.nodes[word].marker, word)).collect()
    }
}
