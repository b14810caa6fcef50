//! A pair as the stages take it: what is kept of each side's input, and what they have added.

use std::sync::LazyLock;

use bisrl_core::{Alignment, Frame, Pair, ScoredFrame, Sentence, Span, Token};
use bisrl_neural::Analysis;
use bisrl_phrase_srl::Origin;

use crate::model::{Contents, Language};
use crate::plan::{Plan, Stage};
use crate::{Error, Predicates, Use, limits};

/// A tree is foreign if more than one relation in this many is unknown to the model.
const FOREIGN_RELATIONS: usize = 10;

/// A pair in the order of its model's languages, so that both orders give the same frames.
pub(crate) struct Input<'a> {
    pub(crate) model: &'a Contents,
    pub(crate) plan: &'a Plan,
    pub(crate) id: String,
    pub(crate) sides: Vec<Side<'a>>,
    pub(crate) alignment: Option<Alignment>,
    /// Whether the pair was given in the other order.
    pub(crate) reversed: bool,
}

impl<'a> Input<'a> {
    pub(crate) fn new(
        mut pair: Pair,
        model: &'a Contents,
        plan: &'a Plan,
        last: Stage,
    ) -> Result<Self, Error> {
        // Text that is taken as tokens has no words yet, so the alignment is validated later.
        let alignment = pair.alignment.take();
        limits::check(&pair)?;
        pair.alignment = alignment;
        let source = &pair.source.lang;
        let reversed = pair.target.as_ref().is_some_and(|Sentence { lang: target, .. }| {
            model.pair(source, target).is_none() && model.pair(target, source).is_some()
        });
        let (pair, places) = if reversed { (pair.swapped(), [1, 0]) } else { (pair, [0, 1]) };
        let sides = std::iter::once(pair.source).chain(pair.target).zip(places);
        let sides = sides.map(|(sentence, place)| Side::new(sentence, place, model, plan, last));
        let sides: Vec<_> = sides.collect::<Result<_, _>>()?;
        if pair.alignment.is_some() && sides.iter().any(|side| is_raw(&side.sentence)) {
            return Err(Error::MissingInput {
                purpose: "a given alignment",
                what: "its tokens given",
            });
        }
        if let Some(alignment) = &pair.alignment {
            let words = |at: usize| sides.get(at).map_or(0, |side: &Side| side.sentence.len());
            // An error names the link as it was given.
            match reversed {
                true => alignment.swapped().validate(words(1), words(0))?,
                false => alignment.validate(words(0), words(1))?,
            }
        }
        Ok(Self { model, plan, id: pair.id, sides, alignment: pair.alignment, reversed })
    }

    pub(crate) fn both_sides(&self) -> Option<&[Side<'a>; 2]> {
        self.sides.first_chunk()
    }
}

/// One side of a pair.
pub(crate) struct Side<'a> {
    pub(crate) language: &'a Language,
    /// The sentence as the models see it.
    pub(crate) sentence: Sentence,
    /// The sentence as it was given, where its tags and tree are kept.
    pub(crate) given: Option<Sentence>,
    /// Whether the input has a tree, and how far a dependency tree is to be trusted.
    pub(crate) has_tree: bool,
    pub(crate) origin: Origin,
    /// Whether to label its phrase-structure tree, in place of a dependency tree.
    pub(crate) uses_constituents: bool,
    /// The predicates, if they are given.
    pub(crate) predicates: Option<Vec<usize>>,
    /// The frames, if they are to stay as they are.
    pub(crate) fixed: Option<Vec<Frame>>,
    /// What the small network makes of it, and what the pretrained encoder does.
    pub(crate) by_network: Option<Analysis<'a>>,
    pub(crate) by_encoder: Option<Analysis<'a>>,
}

impl<'a> Side<'a> {
    /// Drops what is not to be kept. The side has no words yet if it is raw text. `place` is 0 for
    /// the side that was given first.
    fn new(
        mut sentence: Sentence,
        place: usize,
        model: &'a Contents,
        plan: &Plan,
        last: Stage,
    ) -> Result<Self, Error> {
        let receives = plan.transfers && place == 1;
        let gives = plan.transfers && place == 0 && !sentence.frames.is_empty();
        let keep = plan.keep[place]
            .or(gives.then_some(Use::Roles))
            .filter(|&keep| !receives || keep != Use::Roles);
        let language = language(
            model,
            plan,
            &sentence.lang,
            receives || plan.transfers && keep == Some(Use::Roles),
        )?;
        check_input(&sentence, keep, if receives { Predicates::Auto } else { plan.predicates })?;
        sentence.partial &= keep == Some(Use::Roles);
        let frames = std::mem::take(&mut sentence.frames);
        let predicates = (plan.predicates == Predicates::Given)
            .then(|| frames.iter().map(|f| f.predicate).collect());
        match keep {
            Some(Use::Text) => sentence = Sentence::from_text(sentence.lang, sentence.text),
            Some(Use::Tokens) => keep_tokens(&mut sentence),
            _ => {}
        }
        let labelled =
            keep.is_none() && !receives && last >= Stage::Scores && sentence.scores.is_none();
        if let Some(relation) = foreign_relation(&sentence, language).filter(|_| labelled) {
            plan.warnings[0].call_once(|| {
                tracing::warn!("the model does not know relations such as `{relation}`, so such trees are parsed anew");
            });
            sentence.dependencies = None;
        }
        let trusted = sentence.dependencies.is_some() && !plan.parsed && !sentence.parsed;
        let uses_constituents = sentence.constituents.is_some()
            && language.constituents.labeller.exists()
            && (sentence.dependencies.is_none() || !language.dependencies.labeller.exists());
        Ok(Self {
            language,
            has_tree: sentence.dependencies.is_some() || uses_constituents,
            sentence,
            given: None,
            origin: if trusted { Origin::Given } else { Origin::Parsed },
            uses_constituents,
            predicates,
            fixed: if receives {
                Some(Vec::new())
            } else {
                (keep == Some(Use::Roles)).then_some(frames)
            },
            by_network: None,
            by_encoder: None,
        })
    }

    /// Whether its frames are still to be scored.
    pub(crate) fn needs_scores(&self) -> bool {
        self.fixed.is_none() && self.sentence.scores.is_none() && !self.sentence.is_empty()
    }

    /// The sentence to hand back, with these results.
    pub(crate) fn finish(
        self,
        frames: Vec<Frame>,
        scores: Option<Vec<ScoredFrame>>,
    ) -> Result<Sentence, Error> {
        let mut sentence = self.given.unwrap_or(self.sentence);
        sentence.parsed = self.origin == Origin::Parsed && sentence.dependencies.is_some();
        sentence.scores = scores;
        self.language.explained(sentence, frames)
    }
}

/// The model's part for a language. The encoder needs none for a language that it knows, nor does a
/// side that is to stay `unlabelled`.
fn language<'a>(
    model: &'a Contents,
    plan: &Plan,
    lang: &str,
    unlabelled: bool,
) -> Result<&'a Language, Error> {
    static UNTRAINED: LazyLock<Language> = LazyLock::new(Language::default);
    let encoder = plan.encoder.as_ref().filter(|encoder| encoder.parses() && encoder.knows(lang));
    if encoder.is_some_and(|encoder| !encoder.was_trained_on(lang)) {
        plan.warnings[1].call_once(|| {
            tracing::warn!("the accurate mode was not trained on `{lang}`, so expect more errors");
        });
    }
    model
        .language(lang)
        .or_else(|error| (encoder.is_some() || unlabelled).then(|| &*UNTRAINED).ok_or(error))
}

/// Refuses to keep what the input does not have.
fn check_input(
    sentence: &Sentence,
    keep: Option<Use>,
    predicates: Predicates,
) -> Result<(), Error> {
    let (raw, has_tree) =
        (is_raw(sentence), sentence.dependencies.is_some() || sentence.constituents.is_some());
    let (purpose, what) = match (keep, predicates) {
        (Some(Use::Roles), _) if raw => ("keeping the roles", "roles"),
        (Some(Use::Syntax), _) if raw || !has_tree && !sentence.is_empty() => {
            ("keeping the syntax", "trees")
        }
        (_, Predicates::Given) if raw => ("taking the predicates as given", "a predicate column"),
        (Some(Use::Text), Predicates::Given) => {
            ("taking the predicates as given", "its tokens kept")
        }
        _ => return Ok(()),
    };
    Err(Error::MissingInput { purpose, what })
}

/// One of the unknown relations of a tree that follows another scheme than the model's.
fn foreign_relation(sentence: &Sentence, language: &Language) -> Option<String> {
    let parses = language.syntax.exists() && !language.relations.is_empty();
    let tree = sentence.dependencies.as_ref().filter(|_| parses)?;
    let relations = (0..tree.len())
        .filter(|&word| tree.head(word).is_some())
        .map(|word| tree.base_relation(word));
    let mut unknown = relations.filter(|&relation| !language.relations.contains(relation));
    let first = unknown.next()?;
    (FOREIGN_RELATIONS * (1 + unknown.count()) > tree.len()).then(|| first.to_owned())
}

/// Whether a sentence has text that is not yet split into words.
pub(crate) fn is_raw(sentence: &Sentence) -> bool {
    sentence.is_empty() && !sentence.text.trim().is_empty()
}

/// Keeps the words alone. Raw text is split at spaces.
pub(crate) fn keep_tokens(sentence: &mut Sentence) {
    (sentence.dependencies, sentence.constituents) = (None, None);
    for token in &mut sentence.tokens {
        *token = Token::new(std::mem::take(&mut token.form), token.offset);
    }
    if sentence.is_empty() {
        let mut at = 0;
        for form in sentence.text.split(char::is_whitespace) {
            let offset = Span::new(at, at + form.chars().count());
            sentence.tokens.extend((!form.is_empty()).then(|| Token::new(form, offset)));
            at = offset.end + 1;
        }
    }
}
