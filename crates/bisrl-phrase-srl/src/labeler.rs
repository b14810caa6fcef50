//! The phrase labeller: identification and classification of the spans around a predicate.

use std::borrow::Cow;
use std::sync::Arc;

use bisrl_core::{Candidate, Role, Rolesets, Sentence, Span};
use bisrl_maxent::{Batch, Binary, Multiclass, hash};
use serde::{Deserialize, Serialize};

use crate::examples::Origin;
use crate::features::Predicate;
use crate::senses::Senses;
use crate::tagger::{Proposal, Scratch, SpanFeatures, Tagger};
use crate::tree::{Clause, NodeFeatures, Phrase, Structure, Tree};
use crate::words::Words;
use crate::{Error, predicates};

/// The log odds below which a node heads no argument, and a span is none.
const HEAD_FLOOR: f32 = -3.5;
const SPAN_FLOOR: f32 = -2.8;
/// Both floors of a quick search.
const QUICK_FLOOR: f32 = -1.5;
/// The probability at which the tagger's span becomes a candidate.
const PROPOSAL_FLOOR: f32 = 0.02;
/// The most candidates of one predicate.
const MAX_CANDIDATES: usize = 20;
/// A candidate keeps this many roles at most, within this distance of its best.
const MAX_ROLES: usize = 4;
const ROLE_BEAM: f32 = 4.5;
/// The share of identification in the log odds of any role against none.
const IDENTIFIER_SHARE: f32 = 0.4;

/// Finds predicates, chooses their rolesets and scores their candidate arguments.
///
/// Candidates are the phrases that survive Xue's pruning, spans near those, and the spans of a
/// tagger that sees no tree. One classifier identifies the likely ones, and another scores each
/// of their roles against no role.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct PhraseLabeler(pub(crate) Parts);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Parts {
    pub(crate) structure: Structure,
    /// The origin that every tree is taken to have, if training saw only one.
    pub(crate) always_parsed: Option<bool>,
    pub(crate) predicates: Binary,
    pub(crate) senses: Senses,
    pub(crate) tagger: Tagger,
    pub(crate) heads: Binary,
    pub(crate) spans: Binary,
    /// Class 0 is no role, and class `n + 1` is `roles[n]`.
    pub(crate) classifier: Multiclass,
    pub(crate) roles: Vec<Role>,
}

impl TryFrom<Parts> for PhraseLabeler {
    type Error = &'static str;

    fn try_from(parts: Parts) -> Result<Self, Self::Error> {
        let fits = parts.tagger.is_valid() && parts.classifier.classes() == parts.roles.len() + 1;
        if fits {
            Ok(Self(parts))
        } else {
            Err("the phrase labeller's classes do not match its roles")
        }
    }
}

impl PhraseLabeler {
    /// The roles that it can give, sorted.
    pub fn roles(&self) -> &[Role] {
        &self.0.roles
    }

    /// Prepares a sentence. `rolesets` are those that the labeller was trained with.
    ///
    /// # Errors
    /// If the sentence lacks the kind of tree that the labeller reads, or does not fit it.
    pub fn read<'a>(
        &'a self,
        sentence: &'a Sentence,
        origin: Origin,
        rolesets: &'a Rolesets,
    ) -> Result<Reading<'a>, Error> {
        let words = Words::new(sentence);
        let tree = Tree::new(sentence, &words, self.0.structure)?;
        let parsed = self.0.always_parsed.unwrap_or(origin == Origin::Parsed);
        Ok(Reading(Arc::new(SentenceFeatures {
            model: &self.0,
            sentence,
            rolesets,
            words,
            tree,
            parsed,
        })))
    }
}

/// A sentence as a [`PhraseLabeler`] sees it.
#[derive(Debug)]
pub struct Reading<'a>(Arc<SentenceFeatures<'a>>);

#[derive(Debug)]
struct SentenceFeatures<'a> {
    model: &'a Parts,
    sentence: &'a Sentence,
    rolesets: &'a Rolesets,
    words: Words,
    tree: Tree<'a>,
    parsed: bool,
}

impl<'a> Reading<'a> {
    /// Each word's log odds of being a predicate: a verb or copula with a frame.
    pub fn predicate_scores(&self) -> Vec<f32> {
        let (SentenceFeatures { model, words, tree, parsed, .. }, mut batch) =
            (&*self.0, Batch::new());
        let possible = (0..words.len()).filter(|&word| !words.at(word).is_punctuation);
        for word in possible.clone() {
            batch.push_with(|out| predicates::describe(words, tree, word, *parsed, out));
        }
        let mut scores = vec![f32::NEG_INFINITY; words.len()];
        let odds = model.predicates.weights().score_batch(&mut batch);
        possible.zip(odds).for_each(|(word, odds)| scores[word] = odds);
        scores
    }

    /// The roleset of a word taken as a predicate; empty for a word outside the sentence.
    pub fn roleset(&self, predicate: usize) -> String {
        let SentenceFeatures { model, sentence, rolesets, words, tree, .. } = &*self.0;
        if predicate >= words.len() {
            return String::new();
        }
        model.senses.choose(rolesets, sentence, words, tree, predicate)
    }

    /// Chooses the rolesets of these predicates, and tags their arguments. A word outside the
    /// sentence is skipped.
    pub fn scorers(&self, predicates: &[usize]) -> Vec<Scorer<'a>> {
        self.prepare(predicates, false)
    }

    /// Like [`scorers`](Self::scorers), but quicker and less accurate: nothing is tagged, and the
    /// candidates are only the likeliest phrases of the tree.
    pub fn quick_scorers(&self, predicates: &[usize]) -> Vec<Scorer<'a>> {
        self.prepare(predicates, true)
    }

    fn prepare(&self, predicates: &[usize], quick: bool) -> Vec<Scorer<'a>> {
        let SentenceFeatures { model, sentence, rolesets, words, tree, parsed } = &*self.0;
        let mut scratch = Scratch::default();
        let scorer = |&at: &usize| {
            let roleset = self.roleset(at);
            let Predicate { clause, roles, .. } =
                describe_predicate(sentence, words, tree, rolesets, (at, &roleset), *parsed);
            let proposals =
                if quick { Vec::new() } else { model.tagger.propose(words, at, &mut scratch) };
            Scorer { sentence: self.0.clone(), clause, roleset, roles, proposals, quick }
        };
        predicates.iter().filter(|&&at| at < words.len()).map(scorer).collect()
    }
}

pub(crate) fn describe_predicate<'a>(
    sentence: &Sentence,
    words: &'a Words,
    tree: &Tree,
    rolesets: &Rolesets,
    (at, roleset): (usize, &str),
    parsed: bool,
) -> Predicate<'a> {
    let roles = hash(rolesets.roles(sentence.tokens[at].lemma_or_norm(), roleset));
    Predicate { words, clause: tree.clause(words, at), roleset: hash(roleset), roles, parsed }
}

/// The search for one predicate's candidates, which training and labelling share.
#[derive(Debug)]
pub(crate) struct Search<'a> {
    pub(crate) tree: &'a Tree<'a>,
    pub(crate) predicate: Predicate<'a>,
    pub(crate) proposals: Cow<'a, [Proposal]>,
}

impl Search<'_> {
    pub(crate) fn nodes(&self) -> Vec<NodeFeatures> {
        self.tree.prune(self.predicate.words, self.predicate.clause.predicate, true)
    }

    /// The phrases of the nodes whose log odds of heading an argument are above `floor`.
    fn headed(&self, nodes: &[NodeFeatures], heads: &Binary, floor: f32) -> Vec<Phrase> {
        let mut batch = Batch::new();
        for node in nodes {
            batch.push_with(|out| self.predicate.head_features(node, out));
        }
        let mut phrases: Vec<Phrase> = Vec::with_capacity(32);
        for (node, odds) in nodes.iter().zip(heads.weights().score_batch(&mut batch)) {
            if odds > floor && phrases.iter().all(|phrase| phrase.span != node.span) {
                phrases.push((*node).into());
            }
        }
        phrases
    }

    /// The phrases of the likely heads, with their variants, and the tagger's spans.
    pub(crate) fn phrases(&self, heads: &Binary) -> Vec<Phrase> {
        let (words, at, nodes) =
            (self.predicate.words, self.predicate.clause.predicate, self.nodes());
        let (mut phrases, mut others) =
            (self.headed(&nodes, heads, HEAD_FLOOR), Vec::with_capacity(48));
        phrases.iter().for_each(|phrase| self.tree.variants(&phrase.node, at, &mut others));
        let likely =
            self.proposals.iter().filter(|proposal| proposal.probability >= PROPOSAL_FLOOR);
        others.extend(likely.map(|proposal| proposal.span));
        others.sort_unstable();
        others.dedup();
        others.retain(|&span| phrases.iter().all(|phrase| phrase.span != span));
        phrases.extend(others.into_iter().map(|span| self.tree.phrase(words, at, span, &nodes)));
        phrases
    }
}

/// Scores spans as the arguments of one predicate.
#[derive(Debug)]
pub struct Scorer<'a> {
    sentence: Arc<SentenceFeatures<'a>>,
    clause: Clause,
    roleset: String,
    /// The hash of the roleset's numbered roles.
    roles: u64,
    proposals: Vec<Proposal>,
    quick: bool,
}

impl Scorer<'_> {
    /// The predicate's word.
    pub fn predicate(&self) -> usize {
        self.clause.predicate
    }

    fn search(&self) -> Search<'_> {
        let (SentenceFeatures { words, tree, parsed, .. }, Self { clause, roles, .. }) =
            (&*self.sentence, self);
        let predicate = Predicate {
            words,
            clause: *clause,
            roleset: hash(&self.roleset),
            roles: *roles,
            parsed: *parsed,
        };
        Search { tree, predicate, proposals: Cow::Borrowed(&self.proposals) }
    }

    /// The roleset chosen for the predicate.
    pub fn roleset(&self) -> &str {
        &self.roleset
    }

    /// The spans that identification lets through, sorted, each with its likely roles.
    pub fn candidates(&self) -> Vec<Candidate> {
        let (search, heads) = (self.search(), &self.sentence.model.heads);
        let mut found = if self.quick {
            self.score_spans(&search.headed(&search.nodes(), heads, QUICK_FLOOR), QUICK_FLOOR)
        } else {
            self.score_spans(&search.phrases(heads), SPAN_FLOOR)
        };
        if found.len() > MAX_CANDIDATES {
            found.sort_by(|a, b| b.0.total_cmp(&a.0));
            found.truncate(MAX_CANDIDATES);
        }
        found.sort_by_key(|(_, candidate)| candidate.span);
        found.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// Scores any span, such as one that projection or another labeller suggests. It gives
    /// `None` if the span is empty, outside the sentence, or holds the predicate.
    pub fn score(&self, span: Span) -> Option<Candidate> {
        let (words, at) = (&self.sentence.words, self.predicate());
        if span.is_empty() || span.end > words.len() || span.contains(at) {
            return None;
        }
        let phrase = self.sentence.tree.phrase(words, at, span, &[]);
        Some(self.score_spans(&[phrase], f32::NEG_INFINITY).pop()?.1)
    }

    /// The phrases whose log odds of being an argument are above `floor`, with those odds.
    fn score_spans(&self, phrases: &[Phrase], floor: f32) -> Vec<(f32, Candidate)> {
        let (model, search, mut batch) = (self.sentence.model, self.search(), Batch::new());
        // Phrases often share a head, and with it the features of their node.
        let (mut nodes, mut parts) = (Vec::with_capacity(16), Vec::with_capacity(phrases.len()));
        for phrase in phrases {
            let node = &phrase.node;
            let tagged = if self.quick {
                SpanFeatures::UNDECIDED
            } else {
                SpanFeatures::of(phrase.span, &search.proposals)
            };
            let known = nodes
                .iter()
                .position(|known: &&NodeFeatures| known.head == node.head && **known == *node);
            nodes.extend(known.is_none().then_some(node));
            parts.push((known.unwrap_or(nodes.len() - 1), tagged));
            batch.push_with(|out| search.predicate.span_features(phrase, tagged, out));
        }
        for node in nodes {
            batch.push_with(|out| search.predicate.head_features(node, out));
        }
        let odds = model.spans.weights().score_batch(&mut batch);
        let odds = parts
            .iter()
            .zip(&odds)
            .map(|(&(node, tagged), own)| (own + odds[phrases.len() + node], tagged));
        let kept = phrases.iter().zip(odds).filter(|&(_, (odds, _))| odds > floor);
        for (phrase, (_, tagged)) in kept.clone() {
            batch.push_with(|out| {
                search.predicate.head_features(&phrase.node, out);
                search.predicate.span_features(phrase, tagged, out);
                search.predicate.role_features(phrase, tagged, out);
            });
        }
        let scores = model.classifier.weights().score_batch(&mut batch);
        let rows = kept.zip(scores.chunks_exact(model.classifier.classes()));
        rows.map(|((phrase, (odds, _)), scores)| (odds, self.candidate(phrase, odds, scores)))
            .collect()
    }

    /// `odds` come from identification, and `scores` from classification.
    fn candidate(&self, phrase: &Phrase, odds: f32, scores: &[f32]) -> Candidate {
        let (none, scores) = (scores[0], &scores[1..]);
        let best = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let near = scores
            .iter()
            .zip(&self.sentence.model.roles)
            .filter(|&(&score, _)| score >= best - ROLE_BEAM);
        let mut roles: Vec<_> = near.map(|(&score, role)| (role.clone(), score)).collect();
        // Both classifiers give the odds of any role against none: take their mean.
        let any = best + roles.iter().map(|(_, score)| (score - best).exp()).sum::<f32>().ln();
        let shift = IDENTIFIER_SHARE * (odds - (any - none)) - none;
        roles.sort_by(|a, b| b.1.total_cmp(&a.1));
        roles.truncate(MAX_ROLES);
        roles.iter_mut().for_each(|(_, score)| *score += shift);
        Candidate::new(phrase.span, phrase.node.head, roles)
    }
}
