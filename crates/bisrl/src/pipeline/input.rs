//! What is kept of a side's input, and the syntax that it still needs.

use bisrl_core::{Frame, Normalizer, Pair, ScoredFrame, Sentence, Span, Token};
use bisrl_phrase_srl::Origin;

use crate::model::Language;
use crate::{Error, Options, Predicates, Use};

/// The most words on one side of a pair.
pub const MAX_WORDS: usize = 2_000;
/// The most characters on one side of a pair.
pub const MAX_CHARACTERS: usize = 20_000;

/// A side on its way through the pipeline.
pub(crate) struct Side<'a> {
    pub(crate) language: &'a Language,
    /// The sentence as the models see it.
    pub(crate) sentence: Sentence,
    /// The sentence as it was given, where its tags and tree are kept.
    given: Option<Sentence>,
    pub(crate) origin: Origin,
    /// Whether to label its phrase-structure tree, in place of a dependency tree.
    pub(crate) uses_constituents: bool,
    /// The predicates, if they are given.
    pub(crate) predicates: Option<Vec<usize>>,
    /// The frames, if they are to stay as they are.
    pub(crate) fixed: Option<Vec<Frame>>,
    /// What the encoder makes of it.
    #[cfg(feature = "accurate")]
    pub(crate) analysis: Option<bisrl_neural::Analysis<'a>>,
}

impl<'a> Side<'a> {
    /// Drops what is not to be kept. The side has no words yet if it is raw text.
    pub(crate) fn new(
        language: &'a Language,
        mut sentence: Sentence,
        keep: Option<Use>,
        options: &Options,
    ) -> Result<Self, Error> {
        let predicates = options.predicates;
        let raw = is_raw(&sentence);
        let has_tree = sentence.dependencies.is_some() || sentence.constituents.is_some();
        let lacks = |option, what| Err(Error::MissingInput { option, what });
        match (keep, predicates) {
            (Some(Use::Roles), _) if raw => return lacks("--use roles", "roles"),
            (Some(Use::Syntax), _) if raw || !has_tree && !sentence.is_empty() => {
                return lacks("--use syntax", "trees");
            }
            (_, Predicates::Given) if raw => {
                return lacks("--predicates given", "a predicate column");
            }
            (Some(Use::Text), Predicates::Given) => {
                return lacks("--predicates given", "its tokens kept");
            }
            _ => {}
        }
        let frames = std::mem::take(&mut sentence.frames);
        let predicates =
            (predicates == Predicates::Given).then(|| frames.iter().map(|f| f.predicate).collect());
        match keep {
            Some(Use::Text) => sentence = Sentence::from_text(sentence.lang, sentence.text),
            Some(Use::Tokens) => keep_tokens(&mut sentence),
            _ => {}
        }
        let trusted = sentence.dependencies.is_some() && !options.parsed;
        let origin = if trusted { Origin::Given } else { Origin::Parsed };
        let uses_constituents = sentence.constituents.is_some()
            && language.constituents.is_some()
            && (sentence.dependencies.is_none() || language.phrases.is_none());
        let fixed = (keep == Some(Use::Roles)).then_some(frames);
        Ok(Self {
            language,
            sentence,
            given: None,
            origin,
            uses_constituents,
            predicates,
            fixed,
            #[cfg(feature = "accurate")]
            analysis: None,
        })
    }

    /// Splits raw text into words.
    pub(crate) fn find_words(&mut self) -> Result<(), Error> {
        if is_raw(&self.sentence) {
            self.language.require(&self.language.syntax, "tokeniser")?.tokenize(&mut self.sentence);
        }
        within(self.sentence.len(), "words", MAX_WORDS)?;
        match &self.language.syntax {
            Some(syntax) => syntax.describe(&mut self.sentence),
            None => normalize(&mut self.sentence),
        }
        Ok(())
    }

    /// Adds the tags and lemmas that are missing.
    pub(crate) fn tag(&mut self) {
        if let Some(syntax) = &self.language.syntax {
            syntax.tag(&mut self.sentence);
        }
    }

    /// Adds a dependency tree if there is none, which is an error only if one is `required`. A given
    /// tree is brought to the convention that the labellers know, and the original is kept.
    pub(crate) fn parse(&mut self, required: bool) -> Result<(), Error> {
        let (language, sentence) = (self.language, &mut self.sentence);
        if self.origin == Origin::Given {
            self.given = Some(sentence.clone());
            sentence.profile().harmonize(sentence);
        } else if sentence.dependencies.is_none() && (required || language.syntax.is_some()) {
            language.require(&language.syntax, "parser")?.parse(sentence);
        }
        Ok(())
    }

    /// Whether its frames are still to be scored.
    pub(crate) fn needs_scores(&self) -> bool {
        self.fixed.is_none() && self.sentence.scores.is_none() && !self.sentence.is_empty()
    }

    /// The sentence to hand back, with these results.
    pub(crate) fn finish(self, frames: Vec<Frame>, scores: Option<Vec<ScoredFrame>>) -> Sentence {
        let mut sentence = self.given.unwrap_or(self.sentence);
        (sentence.frames, sentence.scores) = (frames, scores);
        sentence
    }
}

/// Whether a sentence has text that is not yet split into words.
pub(crate) fn is_raw(sentence: &Sentence) -> bool {
    sentence.is_empty() && !sentence.text.trim().is_empty()
}

/// Spells the words as a model without syntax sees them.
pub(crate) fn normalize(sentence: &mut Sentence) {
    let normalizer = Normalizer::default();
    sentence.tokens.iter_mut().for_each(|token| token.norm = normalizer.text(&token.form));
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

fn within(found: usize, unit: &'static str, limit: usize) -> Result<(), Error> {
    if found <= limit { Ok(()) } else { Err(Error::TooLong { found, unit, limit }) }
}

/// Refuses a pair that is malformed, too long, or plainly not in the languages that it names.
pub(crate) fn check(pair: &Pair) -> Result<(), Error> {
    for sentence in pair.sides() {
        within(sentence.len(), "words", MAX_WORDS)?;
        within(sentence.text.chars().count(), "characters", MAX_CHARACTERS)?;
    }
    pair.validate()?;
    let wrong = pair.sides().find(|side| side.profile().spaced && is_han(&side.text));
    match (wrong, &pair.target) {
        (None, _) => Ok(()),
        (Some(_), Some(target))
            if pair.sides().any(|s| !s.profile().spaced && !is_han(&s.text)) =>
        {
            Err(Error::Swapped {
                source_lang: pair.source.lang.clone(),
                target: target.lang.clone(),
            })
        }
        (Some(side), _) => Err(Error::WrongScript(side.lang.clone())),
    }
}

/// Whether Chinese characters outweigh the other letters. One carries about as much as two letters.
fn is_han(text: &str) -> bool {
    if text.is_ascii() {
        return false;
    }
    let han = text
        .chars()
        .filter(|c| matches!(c, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}'))
        .count();
    han > 0 && 3 * han > text.chars().filter(|c| c.is_alphabetic()).count()
}
