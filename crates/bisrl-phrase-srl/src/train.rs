//! Training of the phrase labeller, stage by stage.

use bisrl_core::{Frame, Role, Rolesets};
use bisrl_maxent::{Binary, Feature, Multiclass};
use rayon::prelude::*;

use crate::examples::{Example, FOLDS, Instance, role_at, role_inventory};
use crate::labeler::{Parts, PhraseLabeler, Search, describe_predicate};
use crate::optimisers::{Hyperparameters, gather};
use crate::senses::Senses;
use crate::tagger::{Scratch, SpanFeatures, Tagger};
use crate::tree::{Phrase, Structure};
use crate::{Error, predicates};

/// Training lets more spans through than labelling does, to learn from near misses.
const TRAINING_SPAN_FLOOR: f32 = -4.0;

/// One frame to learn from.
struct Case<'a> {
    search: Search<'a>,
    frame: &'a Frame,
    weight: f32,
}

impl PhraseLabeler {
    /// Learns from the examples that have the given kind of tree. For text that a parser will
    /// parse, give each sentence twice: with its own tree, and with a held-out parser's.
    ///
    /// # Errors
    /// If no such example has an argument, or one does not fit its words.
    pub fn train(
        examples: &[Example],
        structure: Structure,
        rolesets: &Rolesets,
    ) -> Result<Self, Error> {
        let instances = Instance::all(examples, structure)?;
        let first = instances.first().is_some_and(|instance| instance.parsed);
        let always_parsed =
            instances.iter().all(|instance| instance.parsed == first).then_some(first);
        let ((tagger, cases), (predicates, senses)) = {
            let (spans, (predicates, senses)) = rayon::join(
                || train_taggers(&instances, rolesets),
                || (train_predicates(&instances), Senses::train(&instances, rolesets)),
            );
            (spans?, (predicates?, senses?))
        };
        tracing::debug!(frames = cases.len(), "trained predicates, senses and the span tagger");
        let heads = train_heads(&cases)?;
        let spans = train_spans(&cases, &heads)?;
        let roles = role_inventory(&instances);
        let classifier = train_roles(&cases, &heads, &spans, &roles)?;
        Ok(Self(Parts {
            structure,
            always_parsed,
            predicates,
            senses,
            tagger,
            heads,
            spans,
            classifier,
            roles,
        }))
    }
}

fn train_predicates(instances: &[Instance]) -> Result<Binary, Error> {
    let examples = gather(2, instances, |instance, examples, features| {
        let Instance { words, tree, treebank: Some(treebank), .. } = instance else { return };
        for word in (0..words.len()).filter(|&word| !words.at(word).is_punctuation) {
            let framed = treebank.frames.iter().any(|frame| frame.predicate == word);
            if treebank.partial && !framed && treebank.is_verbal(word) {
                continue;
            }
            features.clear();
            predicates::describe(words, tree, word, instance.parsed, features);
            examples.push(
                features,
                usize::from(framed && treebank.is_verbal(word)),
                instance.weight,
            );
        }
    });
    Ok(Binary::train(&examples, &Hyperparameters::PREDICATES.options_for(examples.len()))?)
}

/// The tagger, and every frame with the proposals of a tagger that did not see it.
fn train_taggers<'a>(
    instances: &'a [Instance],
    rolesets: &Rolesets,
) -> Result<(Tagger, Vec<Case<'a>>), Error> {
    // The tagger reads tags but no tree, so one copy of a sentence is enough: the parsed one.
    let parsed = instances.iter().any(|instance| instance.parsed && instance.has_arguments());
    let train = |without: usize| {
        let useful = || {
            instances
                .iter()
                .filter(|instance| instance.parsed == parsed && instance.has_arguments())
        };
        let alone = useful().all(|instance| instance.fold == without);
        Tagger::train(useful().filter(|instance| alone || instance.fold != without))
    };
    let (whole, folds) = rayon::join(
        || train(usize::MAX),
        || (0..FOLDS as usize).into_par_iter().map(train).collect::<Result<Vec<_>, _>>(),
    );
    let folds = folds?;
    let cases = instances.par_iter().flat_map_iter(|instance| {
        let (Instance { sentence, words, tree, parsed, weight, .. }, folds) = (instance, &folds);
        let mut scratch = Scratch::default();
        sentence.frames.iter().map(move |frame| {
            let at = frame.predicate;
            let predicate =
                describe_predicate(sentence, words, tree, rolesets, (at, &frame.roleset), *parsed);
            let proposals = folds[instance.fold].propose(words, at, &mut scratch);
            Case {
                search: Search { tree, predicate, proposals: proposals.into() },
                frame,
                weight: *weight,
            }
        })
    });
    Ok((whole?, cases.collect()))
}

fn train_heads(cases: &[Case]) -> Result<Binary, Error> {
    let examples = gather(2, cases, |Case { search, frame, weight }, examples, features| {
        let (words, nodes) = (search.predicate.words, search.nodes());
        let spans = frame.arguments.iter().map(|argument| argument.span);
        let phrases = spans.filter(|span| !span.contains(frame.predicate));
        let gold: Vec<_> = phrases
            .map(|span| search.tree.phrase(words, frame.predicate, span, &nodes).node)
            .collect();
        for node in &nodes {
            features.clear();
            search.predicate.head_features(node, features);
            let found = gold.iter().any(|gold| (gold.head, gold.span) == (node.head, node.span));
            examples.push(features, usize::from(found), *weight);
        }
    });
    Ok(Binary::train(&examples, &Hyperparameters::HEADS.options_for(examples.len()))?)
}

/// Replaces `features` with those of identification.
fn identify(search: &Search, phrase: &Phrase, features: &mut Vec<Feature>) -> SpanFeatures {
    let tagged = SpanFeatures::of(phrase.span, &search.proposals);
    features.clear();
    search.predicate.head_features(&phrase.node, features);
    search.predicate.span_features(phrase, tagged, features);
    tagged
}

fn train_spans(cases: &[Case], heads: &Binary) -> Result<Binary, Error> {
    let examples = gather(2, cases, |Case { search, frame, weight }, examples, features| {
        for phrase in search.phrases(heads) {
            identify(search, &phrase, features);
            examples.push(features, usize::from(role_at(frame, phrase.span).is_some()), *weight);
        }
    });
    Ok(Binary::train(&examples, &Hyperparameters::SPANS.options_for(examples.len()))?)
}

fn train_roles(
    cases: &[Case],
    heads: &Binary,
    spans: &Binary,
    roles: &[Role],
) -> Result<Multiclass, Error> {
    let examples =
        gather(roles.len() + 1, cases, |Case { search, frame, weight }, examples, features| {
            for phrase in search.phrases(heads) {
                let tagged = identify(search, &phrase, features);
                let class = match role_at(frame, phrase.span) {
                    Some(role) => roles.binary_search(role).ok().map(|at| at + 1),
                    None => (spans.log_odds(features) > TRAINING_SPAN_FLOOR).then_some(0),
                };
                if let Some(class) = class {
                    search.predicate.role_features(&phrase, tagged, features);
                    examples.push(features, class, *weight);
                }
            }
        });
    Ok(Multiclass::train(&examples, &Hyperparameters::ROLES.options_for(examples.len()))?)
}
