//! Training of the default labeller, stage by stage.

use bisrl_core::{Frame, Role, Rolesets};
use bisrl_maxent::{Binary, Feature, Multiclass};
use rayon::prelude::*;

use crate::labeler::{Parts, PhraseLabeler, Search, describe_predicate};
use crate::learner::{Learner, gather};
use crate::lessons::{Example, FOLDS, Lesson, role_at, role_inventory};
use crate::senses::Senses;
use crate::tagger::{Opinion, Scratch, Tagger};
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
        let lessons = Lesson::all(examples, structure)?;
        let first = lessons.first().is_some_and(|lesson| lesson.parsed);
        let always_parsed = lessons.iter().all(|lesson| lesson.parsed == first).then_some(first);
        let ((tagger, cases), (predicates, senses)) = {
            let (spans, (predicates, senses)) = rayon::join(
                || train_taggers(&lessons, rolesets),
                || (train_predicates(&lessons), Senses::train(&lessons, rolesets)),
            );
            (spans?, (predicates?, senses?))
        };
        tracing::debug!(frames = cases.len(), "trained predicates, senses and the span tagger");
        let heads = train_heads(&cases)?;
        let spans = train_spans(&cases, &heads)?;
        let roles = role_inventory(&lessons);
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

fn train_predicates(lessons: &[Lesson]) -> Result<Binary, Error> {
    let examples = gather(2, lessons, |lesson, examples, features| {
        let Lesson { words, tree, treebank: Some(treebank), .. } = lesson else { return };
        for word in (0..words.len()).filter(|&word| !words.at(word).is_punctuation) {
            let framed = treebank.frames.iter().any(|frame| frame.predicate == word);
            features.clear();
            predicates::describe(words, tree, word, lesson.parsed, features);
            examples.push(features, usize::from(framed && treebank.is_verbal(word)), lesson.weight);
        }
    });
    Ok(Binary::train(&examples, &Learner::PREDICATES.options_for(examples.len()))?)
}

/// The tagger, and every frame with the proposals of a tagger that did not see it.
fn train_taggers<'a>(
    lessons: &'a [Lesson],
    rolesets: &Rolesets,
) -> Result<(Tagger, Vec<Case<'a>>), Error> {
    // The tagger reads tags but no tree, so one copy of a sentence is enough: the parsed one.
    let parsed = lessons.iter().any(|lesson| lesson.parsed && lesson.has_arguments());
    let train = |without: usize| {
        let useful =
            || lessons.iter().filter(|lesson| lesson.parsed == parsed && lesson.has_arguments());
        let alone = useful().all(|lesson| lesson.fold == without);
        Tagger::train(useful().filter(|lesson| alone || lesson.fold != without))
    };
    let (whole, folds) = rayon::join(
        || train(usize::MAX),
        || (0..FOLDS as usize).into_par_iter().map(train).collect::<Result<Vec<_>, _>>(),
    );
    let folds = folds?;
    let cases = lessons.par_iter().flat_map_iter(|lesson| {
        let (Lesson { sentence, words, tree, parsed, weight, .. }, folds) = (lesson, &folds);
        let mut scratch = Scratch::default();
        sentence.frames.iter().map(move |frame| {
            let at = frame.predicate;
            let predicate =
                describe_predicate(sentence, words, tree, rolesets, (at, &frame.roleset), *parsed);
            let proposals = folds[lesson.fold].propose(words, at, &mut scratch);
            Case { search: Search { tree, predicate, proposals }, frame, weight: *weight }
        })
    });
    Ok((whole?, cases.collect()))
}

fn train_heads(cases: &[Case]) -> Result<Binary, Error> {
    let examples = gather(2, cases, |Case { search, frame, weight }, examples, features| {
        let (words, sites) = (search.predicate.words, search.sites());
        let spans = frame.arguments.iter().map(|argument| argument.span);
        let phrases = spans.filter(|span| !span.contains(frame.predicate));
        let gold: Vec<_> = phrases
            .map(|span| search.tree.phrase(words, frame.predicate, span, &sites).site)
            .collect();
        for site in &sites {
            features.clear();
            search.predicate.head_features(site, features);
            let found = gold.iter().any(|gold| (gold.head, gold.span) == (site.head, site.span));
            examples.push(features, usize::from(found), *weight);
        }
    });
    Ok(Binary::train(&examples, &Learner::HEADS.options_for(examples.len()))?)
}

/// Replaces `features` with those of identification.
fn identify(search: &Search, phrase: &Phrase, features: &mut Vec<Feature>) -> Opinion {
    let opinion = Opinion::of(phrase.span, &search.proposals);
    features.clear();
    search.predicate.head_features(&phrase.site, features);
    search.predicate.span_features(phrase, opinion, features);
    opinion
}

fn train_spans(cases: &[Case], heads: &Binary) -> Result<Binary, Error> {
    let examples = gather(2, cases, |Case { search, frame, weight }, examples, features| {
        for phrase in search.phrases(heads) {
            identify(search, &phrase, features);
            examples.push(features, usize::from(role_at(frame, phrase.span).is_some()), *weight);
        }
    });
    Ok(Binary::train(&examples, &Learner::SPANS.options_for(examples.len()))?)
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
                let opinion = identify(search, &phrase, features);
                let class = match role_at(frame, phrase.span) {
                    Some(role) => roles.binary_search(role).ok().map(|at| at + 1),
                    None => (spans.log_odds(features) > TRAINING_SPAN_FLOOR).then_some(0),
                };
                if let Some(class) = class {
                    search.predicate.role_features(&phrase, opinion, features);
                    examples.push(features, class, *weight);
                }
            }
        });
    Ok(Multiclass::train(&examples, &Learner::ROLES.options_for(examples.len()))?)
}
