//! What the labellers learn from.

use std::collections::BTreeMap;

use bisrl_core::{Frame, Role, Sentence, Span};
use bisrl_maxent::combine;

use crate::Error;
use crate::tree::{Structure, Tree};
use crate::words::Words;

/// The tagger's proposals for a training sentence come from a tagger that did not see it.
pub(crate) const FOLDS: u64 = 4;
/// A role rarer than one in this many arguments is not learned.
const RARE_ROLE: usize = 10_000;

/// Where a sentence's tree came from. The labeller learns how far to trust each kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// A treebank, or the user.
    Given,
    /// The parser whose output the labeller was trained on.
    Parsed,
}

/// A sentence to learn from, with its frames.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Example<'a> {
    /// The sentence.
    pub sentence: &'a Sentence,
    /// Where its tree came from.
    pub origin: Origin,
    /// How many times it counts.
    pub weight: f32,
    /// The same sentence as its treebank has it, whose verbs and copulas with frames are the
    /// predicates to find. Without it, the example teaches arguments only.
    pub treebank: Option<&'a Sentence>,
}

impl<'a> Example<'a> {
    /// A completely labelled sentence that counts once.
    pub fn new(sentence: &'a Sentence, origin: Origin) -> Self {
        Self { sentence, origin, weight: 1.0, treebank: Some(sentence) }
    }
}

/// An example, ready for features.
pub(crate) struct Instance<'a> {
    pub(crate) sentence: &'a Sentence,
    pub(crate) words: Words,
    pub(crate) tree: Tree<'a>,
    pub(crate) weight: f32,
    pub(crate) treebank: Option<&'a Sentence>,
    pub(crate) parsed: bool,
    /// Copies of one sentence share a fold.
    pub(crate) fold: usize,
}

impl<'a> Instance<'a> {
    /// The examples that have this kind of tree.
    pub(crate) fn all(examples: &[Example<'a>], structure: Structure) -> Result<Vec<Self>, Error> {
        let mut instances = Vec::new();
        for &Example { sentence, origin, weight, treebank } in examples {
            let words = Words::new(sentence);
            let tree = match Tree::new(sentence, &words, structure) {
                Err(Error::NoTree(_)) => continue,
                tree => tree?,
            };
            let key = (0..words.len()).fold(0, |key, word| combine(key, words.at(word).form));
            let (parsed, fold) = (origin == Origin::Parsed, ((key >> 32) % FOLDS) as usize);
            instances.push(Self { sentence, words, tree, weight, treebank, parsed, fold });
        }
        if instances.iter().any(Self::has_arguments) {
            Ok(instances)
        } else {
            Err(Error::NoArguments)
        }
    }

    pub(crate) fn has_arguments(&self) -> bool {
        self.sentence.frames.iter().any(|frame| !frame.arguments.is_empty())
    }
}

/// The roles worth learning, sorted.
pub(crate) fn role_inventory(instances: &[Instance]) -> Vec<Role> {
    let mut counts: BTreeMap<&Role, usize> = BTreeMap::new();
    for frame in instances.iter().flat_map(|instance| &instance.sentence.frames) {
        for argument in &frame.arguments {
            *counts.entry(&argument.role).or_default() += 1;
        }
    }
    let total: usize = counts.values().sum();
    let common = counts.into_iter().filter(|&(_, count)| count * RARE_ROLE >= total);
    common.map(|(role, _)| role.clone()).collect()
}

pub(crate) fn role_at(frame: &Frame, span: Span) -> Option<&Role> {
    frame.arguments.iter().find(|argument| argument.span == span).map(|argument| &argument.role)
}
