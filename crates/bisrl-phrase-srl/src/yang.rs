//! The monolingual labeller of Yang, Zhou and Zong (2015), with just the paper's features.

use bisrl_core::{Candidate, Frame, Role, Rolesets, Sentence, Span};
use bisrl_maxent::{Binary, Feature, Multiclass, TrainOptions, features, hash, softmax};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::examples::{Example, Instance, role_at, role_inventory};
use crate::optimisers::gather;
use crate::tree::{Clause, Phrase, Structure, Tree};
use crate::words::Words;

/// Xue's pruning, then two maximum entropy classifiers: one identifies arguments, and the other
/// gives them roles. The second has no class for "no role".
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct YangLabeler {
    structure: Structure,
    identifier: Binary,
    classifier: Multiclass,
    roles: Vec<Role>,
}

impl YangLabeler {
    /// Learns from the examples that have the given kind of tree, by L-BFGS with a Gaussian prior.
    ///
    /// # Errors
    /// If no such example has an argument, or one does not fit its words.
    pub fn train(
        examples: &[Example],
        structure: Structure,
        rolesets: &Rolesets,
    ) -> Result<Self, Error> {
        let instances = Instance::all(examples, structure)?;
        let roles = role_inventory(&instances);
        let stage = |classes, classifying: bool| {
            gather(
                classes,
                &instances,
                |Instance { sentence, words, tree, weight, .. }, examples, out| {
                    for frame in &sentence.frames {
                        let verb = Verb::new(sentence, words, tree, rolesets, frame.predicate);
                        let phrases = verb.phrases();
                        for &phrase in &phrases {
                            let role = gold_role(sentence, frame, &phrase, &phrases);
                            verb.identification_features(&phrase, out);
                            if !classifying {
                                examples.push(out, usize::from(role.is_some()), *weight);
                            } else if let Some(class) =
                                role.and_then(|role| roles.binary_search(role).ok())
                            {
                                verb.add_classification_features(&phrase, out);
                                examples.push(out, class, *weight);
                            }
                        }
                    }
                },
            )
        };
        let mut options = TrainOptions::default();
        (options.prune, options.tolerance) = (0.05, 1e-3);
        let identifier = Binary::train(&stage(2, false), &options)?;
        let classifier = Multiclass::train(&stage(roles.len().max(2), true), &options)?;
        Ok(Self { structure, identifier, classifier, roles })
    }

    /// Prepares a sentence. `rolesets` are those that the labeller was trained with.
    ///
    /// # Errors
    /// If the sentence lacks the kind of tree that the labeller reads, or does not fit it.
    pub fn read<'a>(
        &'a self,
        sentence: &'a Sentence,
        rolesets: &'a Rolesets,
    ) -> Result<YangReading<'a>, Error> {
        let words = Words::new(sentence);
        let tree = Tree::new(sentence, &words, self.structure)?;
        Ok(YangReading { model: self, sentence, rolesets, words, tree, bias: 0.0 })
    }
}

/// The role of the argument that has a phrase's span or, if none of `all` has that, its head. Many
/// arguments are no word's exact yield, and as negative examples their phrases would mislead.
fn gold_role<'a>(
    sentence: &Sentence,
    frame: &'a Frame,
    phrase: &Phrase,
    all: &[Phrase],
) -> Option<&'a Role> {
    role_at(frame, phrase.span).or_else(|| {
        let mut arguments = frame.arguments.iter().filter(|_| sentence.constituents.is_none());
        let argument =
            arguments.find(|argument| sentence.head_of(argument.span) == phrase.node.head)?;
        all.iter().all(|other| other.span != argument.span).then_some(&argument.role)
    })
}

/// A sentence as a [`YangLabeler`] sees it.
#[derive(Debug)]
pub struct YangReading<'a> {
    model: &'a YangLabeler,
    sentence: &'a Sentence,
    rolesets: &'a Rolesets,
    words: Words,
    tree: Tree<'a>,
    /// Added to the log odds of identification. Above 0, less likely phrases become candidates.
    pub bias: f32,
}

impl YangReading<'_> {
    /// The phrases that survive pruning and are identified as arguments, sorted by span.
    ///
    /// A role's score is `ln(p(argument) · p(role) / p(no argument))`, so normalising over the
    /// roles gives the paper's classification probabilities.
    pub fn candidates(&self, predicate: usize) -> Vec<Candidate> {
        let Some(verb) = self.verb(predicate) else { return Vec::new() };
        let mut found: Vec<_> =
            verb.phrases().iter().filter_map(|p| self.classify(&verb, p, 0.0)).collect();
        found.sort_by_key(|candidate| candidate.span);
        found.dedup_by_key(|candidate| candidate.span);
        found
    }

    /// Scores any span. It gives `None` if the span is empty, outside the sentence, or holds the
    /// predicate.
    pub fn score(&self, predicate: usize, span: Span) -> Option<Candidate> {
        if span.is_empty() || span.end > self.words.len() || span.contains(predicate) {
            return None;
        }
        let verb = self.verb(predicate)?;
        self.classify(
            &verb,
            &self.tree.phrase(&self.words, predicate, span, &[]),
            f32::NEG_INFINITY,
        )
    }

    fn verb(&self, at: usize) -> Option<Verb<'_>> {
        (at < self.words.len())
            .then(|| Verb::new(self.sentence, &self.words, &self.tree, self.rolesets, at))
    }

    fn classify(&self, verb: &Verb, phrase: &Phrase, floor: f32) -> Option<Candidate> {
        let mut features = Vec::new();
        verb.identification_features(phrase, &mut features);
        let odds = Some(self.model.identifier.log_odds(&features) + self.bias)
            .filter(|&odds| odds > floor)?;
        verb.add_classification_features(phrase, &mut features);
        let mut probabilities = vec![0.0; self.model.classifier.classes()];
        self.model.classifier.scores(&features, &mut probabilities);
        softmax(&mut probabilities);
        let scores = probabilities.iter().map(|p| odds + p.max(f32::MIN_POSITIVE).ln());
        let mut scores: Vec<_> = self.model.roles.iter().cloned().zip(scores).collect();
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        Some(Candidate::new(phrase.span, phrase.node.head, scores))
    }
}

struct Verb<'a> {
    words: &'a Words,
    tree: &'a Tree<'a>,
    clause: Clause,
    class: u64,
}

impl<'a> Verb<'a> {
    fn new(
        sentence: &Sentence,
        words: &'a Words,
        tree: &'a Tree,
        rolesets: &Rolesets,
        at: usize,
    ) -> Self {
        let class = hash(&rolesets.class(sentence.tokens[at].lemma_or_norm()));
        Self { words, tree, clause: tree.clause(words, at), class }
    }

    fn phrases(&self) -> Vec<Phrase> {
        self.tree.constituents(self.words, self.clause.predicate)
    }

    fn identification_features(&self, phrase: &Phrase, out: &mut Vec<Feature>) {
        let (lemma, class) = (self.words.at(self.clause.predicate).lemma, self.class);
        let (head, phrase_type) = (self.words.at(phrase.node.head), phrase.node.phrase_type);
        out.clear();
        out.extend(features![801;
            [0], [lemma], [phrase.node.path], [head.form], [head.tag], [class],
            [lemma, head.form], [lemma, phrase_type], [class, head.form], [class, phrase_type],
        ]);
        // A path through a phrase-structure tree tells a subject from an object; one of relations needs the side.
        out.extend(features![841; [phrase.node.path, phrase.span.start < self.clause.predicate]]);
    }

    fn add_classification_features(&self, phrase: &Phrase, out: &mut Vec<Feature>) {
        let (span, predicate) = (phrase.span, self.clause.predicate);
        out.extend(features![821;
            [span.start < predicate], [self.clause.subcat],
            [self.words.at(span.start).form], [self.words.at(span.end - 1).form],
            [phrase.node.phrase_type], [self.tree.noun_frame(predicate, span)],
        ]);
    }
}
