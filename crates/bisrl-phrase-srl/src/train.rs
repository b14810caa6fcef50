//! Training of the default labeller, stage by stage.

use std::collections::BTreeMap;

use bisrl_core::{Frame, Role, Rolesets, Sentence, Span};
use bisrl_maxent::{Binary, Examples, Feature, Method, Multiclass, TrainOptions, combine};
use rayon::prelude::*;

use crate::labeller::{Origin, Parts, PhraseLabeller, Search, describe_predicate};
use crate::senses::Senses;
use crate::tagger::{Scratch, Tagger};
use crate::tree::{Structure, Tree};
use crate::words::Words;
use crate::{Error, predicates};

/// The tagger's opinion of a training sentence comes from a tagger that did not see it.
const FOLDS: u64 = 4;
/// Identification has seen the training spans, so it lets more of them through than in use.
const TRAINING_SPAN_FLOOR: f32 = -4.0;
/// A role rarer than one in this many arguments is not learned.
const RARE_ROLE: usize = 10_000;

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
pub(crate) struct Lesson<'a> {
    pub(crate) sentence: &'a Sentence,
    pub(crate) words: Words,
    pub(crate) tree: Tree<'a>,
    pub(crate) weight: f32,
    pub(crate) treebank: Option<&'a Sentence>,
    parsed: bool,
    /// Copies of one sentence share a fold.
    fold: usize,
}

impl<'a> Lesson<'a> {
    /// The examples that have this kind of tree.
    pub(crate) fn all(examples: &[Example<'a>], structure: Structure) -> Result<Vec<Self>, Error> {
        let mut lessons = Vec::new();
        for &Example { sentence, origin, weight, treebank } in examples {
            let words = Words::new(sentence);
            let tree = match Tree::new(sentence, &words, structure) {
                Err(Error::NoTree(_)) => continue,
                tree => tree?,
            };
            let key = (0..words.len()).fold(0, |key, word| combine(key, words.at(word).form));
            let (parsed, fold) = (origin == Origin::Parsed, ((key >> 32) % FOLDS) as usize);
            lessons.push(Self { sentence, words, tree, weight, treebank, parsed, fold });
        }
        if lessons.iter().any(Self::has_arguments) { Ok(lessons) } else { Err(Error::NoArguments) }
    }

    fn has_arguments(&self) -> bool {
        self.sentence.frames.iter().any(|frame| !frame.arguments.is_empty())
    }
}

/// The settings of one stage's optimiser.
pub(crate) struct Learner {
    epochs: usize,
    rate: f32,
    dropout: f32,
    min_count: u32,
    saliency: f32,
}

impl Learner {
    const PREDICATES: Self =
        Self { epochs: 6, rate: 0.15, dropout: 0.2, min_count: 2, saliency: 0.5 };
    pub(crate) const SENSES: Self =
        Self { epochs: 8, rate: 0.2, dropout: 0.2, min_count: 1, saliency: 0.25 };
    pub(crate) const TAGGER: Self =
        Self { epochs: 4, rate: 0.08, dropout: 0.15, min_count: 4, saliency: 0.6 };
    const HEADS: Self = Self { epochs: 2, rate: 0.1, dropout: 0.15, min_count: 6, saliency: 1.5 };
    const SPANS: Self = Self { epochs: 3, rate: 0.07, dropout: 0.15, min_count: 4, saliency: 0.6 };
    const ROLES: Self = Self { epochs: 4, rate: 0.07, dropout: 0.2, min_count: 3, saliency: 0.5 };

    fn options(&self) -> TrainOptions {
        let mut options = TrainOptions::default();
        options.method =
            Method::Adagrad { epochs: self.epochs, rate: self.rate, dropout: self.dropout };
        options.variance = f64::INFINITY;
        options.min_count = self.min_count;
        (options.prune, options.saliency) = (0.005, self.saliency);
        options
    }

    /// The options for these examples. A small corpus keeps every feature, and is trained to the optimum.
    pub(crate) fn options_for(&self, examples: usize) -> TrainOptions {
        let mut options = self.options();
        if examples < 2_000 {
            options.method = Method::Lbfgs;
            (options.min_count, options.variance, options.saliency) = (1, 1.0, 0.0);
        }
        options
    }
}

/// Gathers examples from every item in parallel, in the items' order.
pub(crate) fn gather<T: Sync>(
    classes: usize,
    items: &[T],
    each: impl Fn(&T, &mut Examples, &mut Vec<Feature>) + Sync,
) -> Examples {
    let part = |items: &[T]| {
        let (mut examples, mut features) = (Examples::new(classes), Vec::new());
        items.iter().for_each(|item| each(item, &mut examples, &mut features));
        examples
    };
    let mut all = Examples::new(classes);
    let parts: Vec<_> = items.par_chunks(512).map(part).collect();
    parts.into_iter().for_each(|part| all.append(part));
    all
}

/// The roles worth learning, sorted.
pub(crate) fn role_inventory(lessons: &[Lesson]) -> Vec<Role> {
    let mut counts: BTreeMap<&Role, usize> = BTreeMap::new();
    for frame in lessons.iter().flat_map(|lesson| &lesson.sentence.frames) {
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

/// One frame to learn from.
struct Case<'a> {
    search: Search<'a>,
    frame: &'a Frame,
    weight: f32,
}

impl PhraseLabeller {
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

fn train_spans(cases: &[Case], heads: &Binary) -> Result<Binary, Error> {
    let examples = gather(2, cases, |Case { search, frame, weight }, examples, features| {
        for phrase in search.phrases(heads, features) {
            search.identify(&phrase, features);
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
            for phrase in search.phrases(heads, features) {
                let opinion = search.identify(&phrase, features);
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
