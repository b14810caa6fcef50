//! Reads CoNLL-U and CoNLL-U Plus.

use bisrl_core::{Argument, Frame, Role, Sentence, Span, Token};

use super::surface::{self, Surface};
use super::table::{Row, Table, comment_value, word_index};
use crate::error::quote;
use crate::input::Block;
use crate::{Cause, Error};

pub(crate) const STANDARD: [&str; 13] = [
    "ID",
    "FORM",
    "LEMMA",
    "UPOS",
    "XPOS",
    "FEATS",
    "HEAD",
    "DEPREL",
    "DEPS",
    "MISC",
    "UP:PRED",
    "UP:ARGHEADS",
    "UP:ARGSPANS",
];

/// The names of a file's columns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Columns(pub(crate) Vec<String>);

impl Columns {
    /// The columns that a file's first block declares, or else the standard ones that it has.
    pub(crate) fn of(first: &Block) -> Self {
        let mut lines = first.text.split('\n');
        if let Some(names) = lines.clone().find_map(|line| comment_value(line, "global.columns")) {
            return Self(names.split_whitespace().map(String::from).collect());
        }
        let row = lines.find(|line| !line.starts_with('#')).unwrap_or_default();
        let width = if row.trim_end().split('\t').count() == 13 { 13 } else { 10 };
        Self(STANDARD[..width].iter().map(|&name| name.to_owned()).collect())
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|column| column == name)
    }
}

pub(crate) fn parse(table: &Table, columns: &Columns, lang: &str) -> Result<Sentence, Error> {
    let width = columns.0.len();
    if let Some(row) = table.rows.iter().find(|row| row.cells.len() != width) {
        let found = row.cells.len();
        return Err(table.error(row, format!("{found} columns, where {width} are expected")));
    }
    let (mut sentence, words) = parse_words(table, columns, lang)?;
    let [roleset, heads, spans] = [10, 11, 12].map(|at| columns.find(STANDARD[at]));
    for (predicate, row) in words.iter().enumerate() {
        if !row.value(roleset).is_empty() {
            let arguments = arguments(&sentence, predicate, row.value(heads), row.value(spans))
                .map_err(|cause| table.error(row, cause))?;
            sentence.frames.push(Frame::new(predicate, row.value(roleset), arguments));
        }
    }
    Ok(sentence)
}

/// The sentence without its frames, and the rows that are words.
pub(crate) fn parse_words<'t, 'a>(
    table: &'t Table<'a>,
    columns: &Columns,
    lang: &str,
) -> Result<(Sentence, Vec<&'t Row<'a>>), Error> {
    let [id, form, lemma, upos, xpos, _, head, relation, _, misc, ..] =
        STANDARD.map(|name| columns.find(name));
    let mut sentence = Sentence::from_text(lang, "");
    sentence.tokens.reserve(table.rows.len());
    let (mut words, mut tokens) = (Vec::new(), Vec::<Surface>::new());
    let mut last_range = None;
    for row in &table.rows {
        let word = words.len();
        let covered = tokens.last().is_some_and(|token| token.words.contains(word));
        let space_after = !row.cell(misc).split('|').any(|item| item == "SpaceAfter=No");
        let surface = |words| Surface { form: row.cell(form), words, space_after };
        let kind = id.map_or(Ok(Id::Word), |id| Id::parse(row.cell(id), word, covered));
        match kind.map_err(|cause| table.error(row, cause))? {
            Id::Empty => {}
            Id::Range(span) => {
                tokens.push(surface(span));
                last_range = Some((row, span));
            }
            Id::Word => {
                tokens.extend((!covered).then(|| surface(Span::word(word))));
                let mut token = Token::new(row.cell(form), Span::default());
                token.lemma = row.value(lemma).to_owned();
                token.upos = row.value(upos).to_owned();
                token.xpos = row.value(xpos).to_owned();
                sentence.tokens.push(token);
                words.push(row);
            }
        }
    }
    if let Some((row, _)) = last_range.filter(|(_, span)| span.end > words.len()) {
        return Err(table.error(row, "the multiword token runs past the sentence's end"));
    }
    surface::place(&mut sentence, &tokens, table.comment("text"));
    sentence.dependencies = table.tree(&words, head, relation)?;
    Ok((sentence, words))
}

enum Id {
    Word,
    Range(Span),
    Empty,
}

impl Id {
    /// The kind of a row that comes after so many words, which may be inside a multiword token.
    fn parse(id: &str, words: usize, covered: bool) -> Result<Self, Cause> {
        let number = |text: &str| text.parse::<usize>().ok();
        let parts = |mark| id.split_once(mark).and_then(|(a, b)| number(a).zip(number(b)));
        if number(id) == Some(words + 1) {
            return Ok(Self::Word);
        }
        match (parts('-'), parts('.')) {
            (Some((first, last)), _) if first == words + 1 && last >= first && !covered => {
                Ok(Self::Range(Span::new(words, last)))
            }
            (_, Some((word, _))) if word == words => Ok(Self::Empty),
            _ => Err(format!("the ID {} stands where word {} is expected", quote(id), words + 1))?,
        }
    }
}

/// The arguments in `UP:ARGHEADS` and `UP:ARGSPANS`. The tree supplies what either leaves out.
pub(crate) fn arguments(
    sentence: &Sentence,
    predicate: usize,
    heads: &str,
    spans: &str,
) -> Result<Vec<Argument>, Cause> {
    let mut heads = items(heads, sentence, |id| word_index(id, sentence))?;
    let spans = items(spans, sentence, |ids| {
        let (first, last) = ids.split_once('-').unwrap_or((ids, ids));
        let span = Span::new(word_index(first, sentence)?, word_index(last, sentence)? + 1);
        if span.is_empty() { Err(format!("the span {ids} runs backwards"))? } else { Ok(span) }
    })?;
    let mut arguments = Vec::with_capacity(spans.len());
    for (role, span) in spans {
        let inside = heads.iter().position(|(own, head)| *own == role && span.contains(*head));
        let found = inside.or_else(|| heads.iter().position(|(own, _)| *own == role));
        let head = found.map_or_else(|| sentence.head_of(span), |at| heads.remove(at).1);
        arguments.push(Argument::new(role, span, head));
    }
    for (role, head) in heads {
        arguments.push(Argument::new(role, sentence.phrase_of(head, predicate), head));
    }
    arguments.sort_by_key(|argument| argument.span);
    Ok(arguments)
}

/// The items of a cell written `A0:1|A1:4`, without the predicate's own.
fn items<T>(
    cell: &str,
    sentence: &Sentence,
    place: impl Fn(&str) -> Result<T, Cause>,
) -> Result<Vec<(Role, T)>, Cause> {
    let mut items = Vec::new();
    for item in cell.split_terminator('|') {
        let Some((role, ids)) = item.rsplit_once(':').filter(|(role, _)| !role.is_empty()) else {
            return Err(format!("the argument {} is not written ROLE:WORDS", quote(item)).into());
        };
        if items.len() > 4 * sentence.len() {
            return Err("the frame has far more arguments than the sentence has words".into());
        }
        if role != "V" {
            items.push((Role::new(role), place(ids)?));
        }
    }
    Ok(items)
}
