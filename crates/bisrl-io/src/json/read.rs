//! Finds the sides of a pair in a line of JSON.

use std::collections::BTreeMap;

use bisrl_core::{
    Alignment, ArgumentLink, Finding, FindingKind, Link, Pair, Sentence, Span, Verdict,
};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{decode, side};
use crate::error::quote;
use crate::{Cause, Hint, languages};

type Object<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Deserialize)]
struct FrameLink {
    source: usize,
    target: usize,
    #[serde(default)]
    optimal: bool,
    similarity: Option<f32>,
    #[serde(default)]
    arguments: Vec<PartnerLink>,
}

#[derive(Deserialize)]
struct PartnerLink {
    source: usize,
    target: usize,
    overlap: Option<f32>,
    consistent: Option<bool>,
    similarity: Option<f32>,
}

#[derive(Deserialize)]
struct Found {
    kind: String,
    probability: f32,
    source: Option<Words>,
    target: Option<Words>,
    message: String,
}

#[derive(Deserialize)]
struct Words {
    start: usize,
    end: usize,
}

/// Reads one line of JSON Lines: a raw pair, a record or scored candidates. `langs` are the
/// languages of the sides that do not name their own. The pair's `id` is empty if it has none.
///
/// # Errors
/// The line is not JSON, lacks a side, or has an index out of range.
pub fn parse_json(line: &str, langs: &[&str]) -> Result<Pair, Cause> {
    parse(line, langs, &[])
}

/// [`parse_json`], with the sides under these `keys` if any are given.
pub(crate) fn parse(line: &str, langs: &[&str], keys: &[String]) -> Result<Pair, Cause> {
    let mut object = Object::new();
    let sides = match line.trim_start().as_bytes().first() {
        Some(b'{') => {
            object = decode("JSON", line)?;
            find_sides(&object, langs, keys)?
        }
        _ if langs.len() == 1 => vec![decode("JSON", line)?],
        _ => decode::<[_; 2]>("JSON, of which each line must be a whole pair", line)?.to_vec(),
    };
    let lang = |at: usize| langs.get(at).copied().unwrap_or_default();
    let source = side::parse(sides.first().ok_or("no language is given")?, lang(0))?;
    let target = sides.get(1).map(|target| side::parse(target, lang(1))).transpose()?;
    let mut pair = Pair::new(name(&object).unwrap_or_default(), source, target);
    if let Some(links) = object.get("alignment") {
        pair.alignment = decode::<Option<Vec<_>>>("alignment", links.get())?.map(Alignment::new);
    }
    if let (Some(links), Some(target)) = (object.get("links"), &pair.target) {
        let links = decode::<Vec<FrameLink>>("links", links.get())?.into_iter();
        pair.links = links.map(|l| link(l, &pair.source, target)).collect::<Result<_, _>>()?;
    }
    // A raw pair may have a `score` of its own, but no links.
    if let [Some(score), Some(findings), Some(_)] =
        ["score", "findings", "links"].map(|key| object.get(key))
    {
        let findings = decode::<Vec<Found>>("findings", findings.get())?.into_iter();
        let findings = findings.map(|found| finding(found, &pair)).collect::<Result<_, _>>()?;
        pair.verdict = Some(Verdict::new(decode("score", score.get())?, findings));
    }
    if pair.sides().all(|side| !side.is_empty() || side.text.trim().is_empty()) {
        pair.validate()?;
    }
    Ok(pair)
}

/// The `id` in a line that may be faulty otherwise.
pub(crate) fn id(line: &str) -> Option<String> {
    name(&decode("JSON", line).ok()?)
}

fn name(object: &Object) -> Option<String> {
    match serde_json::from_str(object.get("id")?.get()).ok()? {
        serde_json::Value::String(id) => Some(id),
        serde_json::Value::Number(_) => Some(object["id"].get().to_owned()),
        _ => None,
    }
}

fn find_sides<'a>(
    object: &Object<'a>,
    langs: &[&str],
    keys: &[String],
) -> Result<Vec<&'a RawValue>, Cause> {
    let is_object = |value: &RawValue| value.get().starts_with('{');
    let mut fields = object.clone();
    if let Some(translation) = object.get("translation").filter(|value| is_object(value)) {
        fields.remove("translation");
        fields.append(&mut decode("translation", translation.get())?);
    }
    if !keys.is_empty() {
        let missing = |key: &String| format!("the object has no key {}", quote(key)).into();
        return keys
            .iter()
            .map(|key| fields.get(key).copied().ok_or_else(|| missing(key)))
            .collect();
    }
    if let Some(&source) = object.get("source").filter(|value| is_object(value)) {
        return Ok(std::iter::once(source).chain(object.get("target").copied()).collect());
    }
    let (names, values): (Vec<&str>, Vec<_>) = fields.iter().map(|(k, v)| (&**k, *v)).unzip();
    match (languages::columns(&names, langs), object.get("error")) {
        (Some(columns), _) => Ok(columns.into_iter().map(|column| values[column]).collect()),
        (None, Some(message)) => Err(Cause::Recorded(decode("error", message.get())?)),
        (None, None) => {
            let langs = langs.join(" and ");
            Err(Cause::Unfit(format!("no keys for {langs}, nor source and target"), Hint::Columns))
        }
    }
}

fn link(link: FrameLink, source: &Sentence, target: &Sentence) -> Result<Link, Cause> {
    let frames = source.frames.get(link.source).zip(target.frames.get(link.target));
    let (left, right) = frames.ok_or("a link names a frame that is not there")?;
    let fits =
        |a: &PartnerLink| a.source < left.arguments.len() && a.target < right.arguments.len();
    if !link.arguments.iter().all(fits) {
        return Err("a link names an argument that is not there".into());
    }
    let arguments = link.arguments.iter().map(|a| {
        let (overlap, consistent) = (a.overlap.unwrap_or(1.0), a.consistent != Some(false));
        let mut partners = ArgumentLink::new(a.source, a.target, overlap, consistent);
        partners.similarity = a.similarity.unwrap_or(overlap);
        partners
    });
    let mut frames = Link::new(link.source, link.target, link.optimal, arguments.collect());
    frames.similarity = link.similarity.unwrap_or(1.0);
    Ok(frames)
}

fn finding(found: Found, pair: &Pair) -> Result<Finding, Cause> {
    let kind = FindingKind::from_name(&found.kind)
        .ok_or_else(|| format!("{} is no kind of finding", quote(&found.kind)))?;
    let spans = [found.source, found.target].map(|words| words.map(|w| Span::new(w.start, w.end)));
    let lengths = [pair.source.len(), pair.target.as_ref().map_or(0, Sentence::len)];
    let outside = |(span, words): (&Option<Span>, usize)| {
        span.is_some_and(|span| span.is_empty() || span.end > words)
    };
    if spans.iter().zip(lengths).any(outside) {
        return Err("a finding names words that are not there".into());
    }
    Ok(Finding::new(kind, found.probability, spans, found.message))
}
