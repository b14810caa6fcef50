//! Reads one side of a JSON pair: a string, a list of tokens, or an object.

use std::fmt;

use bisrl_core::{
    Argument, Candidate, DependencyTree, Frame, Role, ScoredFrame, Sentence, Span, Token,
};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::decode;
use crate::Cause;
use crate::columns::surface;
use crate::columns::table::count_arguments;
use crate::limits::{CANDIDATES, SCORES, TOO_CROWDED, TOO_DENSE, TOO_LONG, WORDS};
use crate::trees::brackets::Tree;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Side {
    lang: Option<String>,
    text: Option<String>,
    tokens: Option<Vec<String>>,
    offsets: Option<Vec<(usize, usize)>>,
    lemmas: Option<Vec<String>>,
    upos: Option<Vec<String>>,
    xpos: Option<Vec<String>>,
    heads: Option<Vec<Option<usize>>>,
    relations: Option<Vec<String>>,
    parsed: bool,
    partial: bool,
    tree: Option<String>,
    frames: Vec<Predicate>,
    scores: Option<Vec<Predicate>>,
}

/// A frame, decoded or scored.
#[derive(Deserialize)]
struct Predicate {
    predicate: usize,
    roleset: Option<String>,
    kind: Option<String>,
    #[serde(default)]
    arguments: Vec<Labelled>,
    #[serde(default)]
    candidates: Vec<Scored>,
    #[serde(default)]
    fixed: bool,
}

#[derive(Deserialize)]
struct Labelled {
    role: Role,
    meaning: Option<String>,
    start: usize,
    end: usize,
    head: Option<usize>,
    probability: Option<f32>,
    #[serde(default)]
    projected: bool,
    #[serde(default)]
    changed: bool,
    changed_from: Option<Role>,
}

#[derive(Deserialize)]
struct Scored {
    start: usize,
    end: usize,
    head: Option<usize>,
    #[serde(default)]
    projected: bool,
    #[serde(deserialize_with = "in_order")]
    roles: Vec<(Role, f32)>,
}

/// An object of scores in the order written, which breaks ties.
fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(Role, f32)>, D::Error> {
    struct Scores;
    impl<'de> Visitor<'de> for Scores {
        type Value = Vec<(Role, f32)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object of roles and their scores")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    deserializer.deserialize_map(Scores)
}

pub(super) fn parse(json: &RawValue, lang: &str) -> Result<Sentence, Cause> {
    let json = json.get();
    let mut side = match json.as_bytes().first() {
        Some(b'{') => decode("side", json)?,
        Some(b'[') => Side { tokens: Some(bare_tokens(json)?), ..Side::default() },
        _ => Side { text: decode("text", json)?, ..Side::default() },
    };
    if json.starts_with('{') && side.text.is_none() && side.tokens.is_none() {
        return Err("a side has neither text nor tokens".into());
    }
    let mut sentence = words(&mut side, lang)?;
    syntax(&mut side, &mut sentence)?;
    sentence.validate()?;
    sentence.partial = side.partial;
    let mut total = 0;
    for frame in side.frames {
        count_arguments(&mut total, frame.arguments.len())?;
        let roleset = roleset(&frame, &sentence);
        // A record has no tags, but a frame's kind is its predicate's.
        if let Some(token) =
            sentence.tokens.get_mut(frame.predicate).filter(|token| token.tag().is_empty())
        {
            token.upos.push_str(match frame.kind.as_deref() {
                Some("adjective") => "ADJ",
                Some("noun") => "NOUN",
                _ => "",
            });
        }
        let arguments = frame.arguments.into_iter().map(|given| argument(given, &sentence));
        sentence.frames.push(Frame::new(frame.predicate, roleset, arguments.collect()));
    }
    if let Some(scores) = side.scores {
        let mut frames = Vec::new();
        for frame in scores {
            let headless = frame.candidates.iter().filter(|given| given.head.is_none());
            count_arguments(&mut total, headless.count() * usize::from(side.tree.is_some()))?;
            frames.push(scored(frame, &sentence)?);
        }
        frames.sort_by_key(|frame| frame.predicate);
        sentence.scores = Some(frames);
    }
    sentence.validate()?;
    Ok(sentence)
}

/// A list that stands for a side. Half of it being sentences shows a table's row or column.
fn bare_tokens(json: &str) -> Result<Vec<String>, Cause> {
    let tokens: Vec<String> = decode("list of tokens", json)?;
    let is_sentence = |token: &&String| {
        let (words, inner) = (token.split_whitespace().count(), token.trim_end_matches(['"', '”']));
        words > 3
            || words > 1 && inner.ends_with(['.', '!', '?'])
            || inner.ends_with(['。', '！', '？']) && inner.contains(char::is_alphabetic)
    };
    if 2 * tokens.iter().filter(is_sentence).count() >= tokens.len().max(1) {
        let message = "a list of sentences stands for a side's tokens; write a pair on each line, \
            or an array of pairs in a .json file";
        return Err(message.into());
    }
    Ok(tokens)
}

fn words(side: &mut Side, lang: &str) -> Result<Sentence, Cause> {
    let lang = side.lang.as_deref().unwrap_or(lang);
    let forms = side.tokens.take().unwrap_or_default();
    if forms.len() > WORDS {
        return Err(TOO_LONG);
    }
    let Some(text) = side.text.take() else { return Ok(Sentence::from_tokens(lang, forms)) };
    let offsets = match side.offsets.take() {
        _ if forms.is_empty() => Vec::new(),
        Some(offsets) => offsets.into_iter().map(|(start, end)| Span::new(start, end)).collect(),
        None => surface::find(&text, forms.iter().map(String::as_str))
            .ok_or("the tokens do not spell the text; give offsets, or leave the text out")?,
    };
    let length = text.chars().count();
    let inside = offsets.iter().all(|offset| offset.start <= offset.end && offset.end <= length);
    if offsets.len() != forms.len() || !inside || !offsets.is_sorted() {
        return Err("each token needs its offsets, in order and inside the text".into());
    }
    let mut sentence = Sentence::from_text(lang, text);
    sentence.tokens = forms.into_iter().zip(offsets).map(|(f, at)| Token::new(f, at)).collect();
    Ok(sentence)
}

fn syntax(side: &mut Side, sentence: &mut Sentence) -> Result<(), Cause> {
    let words = sentence.len();
    let mut layer = |what, values: Option<Vec<String>>, field: fn(&mut Token) -> &mut String| {
        let Some(values) = values else { return Ok(()) };
        if values.len() != words {
            return Err(bisrl_core::Error::Length { what, found: values.len(), words });
        }
        sentence.tokens.iter_mut().zip(values).for_each(|(token, value)| *field(token) = value);
        Ok(())
    };
    layer("lemmas", side.lemmas.take(), |token| &mut token.lemma)?;
    layer("universal tags", side.upos.take(), |token| &mut token.upos)?;
    layer("tags", side.xpos.take(), |token| &mut token.xpos)?;
    if let Some(heads) = side.heads.take() {
        let relations = side.relations.take().ok_or("heads need their relations")?;
        sentence.dependencies = Some(DependencyTree::new(heads, relations)?);
        sentence.parsed = side.parsed;
    }
    if let Some(tree) = &side.tree {
        sentence.constituents = Tree::parse(tree).map_err(|(_, cause)| cause)?.constituents()?;
    }
    Ok(())
}

fn roleset(frame: &Predicate, sentence: &Sentence) -> String {
    let lemma = sentence.tokens.get(frame.predicate).map_or("", Token::lemma_or_norm);
    frame.roleset.clone().unwrap_or_else(|| format!("{lemma}.XX"))
}

fn argument(given: Labelled, sentence: &Sentence) -> Argument {
    let span = Span::new(given.start, given.end);
    let head = given.head.unwrap_or_else(|| sentence.head_of(span));
    let mut argument = Argument::new(given.role, span, head);
    argument.probability = given.probability.unwrap_or(1.0);
    argument.meaning = given.meaning;
    argument.projected = given.projected;
    argument.changed = given.changed;
    argument.changed_from = given.changed_from;
    argument
}

fn scored(frame: Predicate, sentence: &Sentence) -> Result<ScoredFrame, Cause> {
    if frame.candidates.len() > CANDIDATES {
        return Err(TOO_CROWDED);
    }
    if frame.candidates.iter().map(|given| given.roles.len()).sum::<usize>() > SCORES {
        return Err(TOO_DENSE);
    }
    let mut scored = ScoredFrame::new(frame.predicate, roleset(&frame, sentence), Vec::new());
    scored.fixed = frame.fixed;
    for given in frame.candidates {
        if !given.roles.iter().all(|(_, score)| score.is_finite()) {
            return Err("a score is too large".into());
        }
        let span = Span::new(given.start, given.end);
        let head = given.head.unwrap_or_else(|| sentence.head_of(span));
        let mut candidate = Candidate::new(span, head, given.roles);
        candidate.projected = given.projected;
        scored.candidates.push(candidate);
    }
    Ok(scored)
}
