//! One description of where a phrase stands, for both kinds of tree.

mod constituents;
mod dependencies;

use bisrl_core::{Sentence, Span};
use serde::{Deserialize, Serialize};

use self::constituents::Constituents;
use self::dependencies::Dependencies;
use crate::Error;
use crate::words::Words;

/// The kind of tree that a labeller reads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Structure {
    /// Dependency trees, whose phrases are the yields of words.
    #[default]
    Dependencies,
    /// Phrase-structure trees.
    Constituents,
}

/// The predicate's own clause.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Clause {
    pub(crate) predicate: usize,
    pub(crate) passive: bool,
    pub(crate) has_subject: bool,
    pub(crate) has_object: bool,
    /// How the clause attaches: its relation, or its parent's category.
    pub(crate) attachment: u64,
    /// The predicate's complements in order; in a phrase-structure tree, its parent's rule.
    pub(crate) subcat: u64,
    /// The word that introduces the clause, with its function.
    pub(crate) complementizer: u64,
    /// The word that the clause depends on, or `usize::MAX`.
    pub(crate) governor: usize,
}

/// A node of the tree, as seen from a predicate.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct NodeFeatures {
    /// The node's own phrase.
    pub(crate) span: Span,
    pub(crate) head: usize,
    /// The head, or the head of a preposition's object.
    pub(crate) content: usize,
    /// The node's relation or category.
    pub(crate) category: u64,
    /// The phrase type: a category, or one made of the head's tag and its marker.
    pub(crate) phrase_type: u64,
    /// The preposition, postposition or subordinator.
    pub(crate) marker: u64,
    pub(crate) path: u64,
    /// The path with the tags of its words, or with repeats taken out.
    pub(crate) other_path: u64,
    /// The steps up from the predicate and down to the node.
    pub(crate) steps: (usize, usize),
    /// The head of the node where the path turns.
    pub(crate) top: usize,
    /// The categories of the sisters on either side.
    pub(crate) sisters: (u64, u64),
    /// The categories of the node's children.
    pub(crate) inside: u64,
    /// How many subjects are nearer to the predicate.
    pub(crate) intervening_subjects: usize,
}

/// A span, with the node that best stands for it and how its edges differ from that node's.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Phrase {
    pub(crate) span: Span,
    pub(crate) node: NodeFeatures,
    pub(crate) edges: (u64, u64),
}

impl From<NodeFeatures> for Phrase {
    fn from(node: NodeFeatures) -> Self {
        Self { span: node.span, node, edges: (0, 0) }
    }
}

#[derive(Debug)]
pub(crate) enum Tree<'a> {
    Dependencies(Dependencies<'a>),
    Constituents(Constituents<'a>),
}

impl<'a> Tree<'a> {
    pub(crate) fn new(
        sentence: &'a Sentence,
        words: &Words,
        kind: Structure,
    ) -> Result<Self, Error> {
        sentence.validate()?;
        Ok(match kind {
            Structure::Dependencies => {
                let tree = sentence.dependencies.as_ref().ok_or(Error::NoTree("dependency"))?;
                Self::Dependencies(Dependencies::new(sentence, tree, words))
            }
            Structure::Constituents => {
                let tree =
                    sentence.constituents.as_ref().ok_or(Error::NoTree("phrase-structure"))?;
                Self::Constituents(Constituents::new(sentence, tree))
            }
        })
    }

    pub(crate) fn clause(&self, words: &Words, predicate: usize) -> Clause {
        match self {
            Self::Dependencies(tree) => tree.clause(words, predicate),
            Self::Constituents(tree) => tree.clause(words, predicate),
        }
    }

    /// Xue's pruning: the sisters of each node from the predicate up to the root. With `wide`,
    /// their children as well, to survive a wrong attachment.
    pub(crate) fn prune(&self, words: &Words, predicate: usize, wide: bool) -> Vec<NodeFeatures> {
        match self {
            Self::Dependencies(tree) => tree.prune(words, predicate, wide),
            Self::Constituents(tree) => tree.prune(words, predicate, wide),
        }
    }

    /// The phrases that survive Xue's pruning, as a phrase-structure tree has or would have them.
    pub(crate) fn constituents(&self, words: &Words, predicate: usize) -> Vec<Phrase> {
        let mut nodes = self.prune(words, predicate, false);
        if let Self::Dependencies(tree) = self {
            tree.regroup(words, predicate, &mut nodes);
        }
        nodes.into_iter().map(Phrase::from).collect()
    }

    /// Adds the spans near a node's own that are often the true argument.
    pub(crate) fn variants(&self, node: &NodeFeatures, predicate: usize, spans: &mut Vec<Span>) {
        if let Self::Dependencies(tree) = self {
            tree.variants(node, predicate, spans);
        }
    }

    /// Describes any span that leaves out the predicate. `known` saves describing a node twice.
    pub(crate) fn phrase(
        &self,
        words: &Words,
        predicate: usize,
        span: Span,
        known: &[NodeFeatures],
    ) -> Phrase {
        match self {
            Self::Dependencies(tree) => tree.phrase(words, predicate, span, known),
            Self::Constituents(tree) => tree.phrase(words, predicate, span),
        }
    }

    /// Xue's "subcat frame+": the noun phrases around the predicate, with the span's place marked.
    pub(crate) fn noun_frame(&self, predicate: usize, span: Span) -> u64 {
        let mut nouns = match self {
            Self::Dependencies(tree) => tree.noun_phrases(predicate),
            Self::Constituents(tree) => tree.noun_phrases(predicate),
        };
        nouns.retain(|noun| !noun.overlaps(span));
        let mut places: Vec<_> = nouns.iter().map(|noun| (noun.start, 1)).collect();
        places.extend([(predicate, 2), (span.start, 3)]);
        places.sort_unstable();
        places.iter().fold(0, |frame, &(_, kind)| bisrl_maxent::combine(frame, kind))
    }

    /// The predicate's dependents, or the phrases beside it: category, marker and content word.
    pub(crate) fn complements(&self, words: &Words, predicate: usize) -> Vec<(u64, u64, usize)> {
        match self {
            Self::Dependencies(tree) => tree.complements(predicate),
            Self::Constituents(tree) => tree.complements(words, predicate),
        }
    }

    /// A word's relation, or the category over its tag.
    pub(crate) fn function(&self, word: usize) -> u64 {
        match self {
            Self::Dependencies(tree) => tree.function(word),
            Self::Constituents(tree) => tree.function(word),
        }
    }
}
