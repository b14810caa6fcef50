//! Reads CoNLL-U, CoNLL-U Plus and Universal PropBank.

use bisrl_core::{Argument, DependencyTree, Frame, Role, Sentence, Span, Token};

use super::heads;
use super::kept::{Columns, PARTIAL};
use super::surface::{self, Surface};
use super::table::{Row, Table, comment_value, count_arguments, word_index};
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

/// Marks in MISC the root of a line's later sentence, since CoNLL-U allows one root.
pub(crate) const LATER_ROOT: &str = "Root=Yes";

/// The columns that a file's first block declares.
pub(crate) fn declared(first: &Block) -> Option<Columns> {
    let names = first.text.split('\n').find_map(|line| comment_value(line, "global.columns"))?;
    let names: Vec<_> = names.split_whitespace().collect();
    // The role columns may be in another namespace, as `GOLD:PRED` is.
    let usual = |name: &&str| {
        let same = |usual: &&&str| name.split_once(':').is_some_and(|(_, own)| own == &usual[3..]);
        STANDARD[10..].iter().find(same).copied()
    };
    let renamed = !names.contains(&STANDARD[10]) && names.iter().filter_map(usual).count() > 1;
    Some(Columns::new(names.iter().map(|name| usual(name).filter(|_| renamed).unwrap_or(name))))
}

/// Marks in MISC the row that stands for an empty sentence, since CoNLL-U allows none.
pub(crate) const EMPTY: &str = "Empty=Yes";

/// Whether a block stands for an empty sentence.
pub(crate) fn is_empty(table: &Table) -> bool {
    match (&table.rows[..], table.comment("text")) {
        ([], Some("")) => true,
        ([row], Some("")) => row.cell(1) == "_",
        ([row], Some("_")) => row.cells.contains(&EMPTY),
        _ => false,
    }
}

/// A sentence with the names of its columns. Where none are declared, its rows show the layout.
pub(crate) fn parse(
    table: &Table,
    declared: Option<&Columns>,
    lang: &str,
) -> Result<(Sentence, Columns), Error> {
    let first = table.rows.iter().find(|row| row.cell(0) == "1").or(table.rows.first());
    let width = first.map_or(10, |row| row.cells.len());
    let listed = |row: &Row| [11, 12].iter().all(|&at| row.cell(at).contains([':', '_']));
    let columns = match declared {
        Some(columns) => columns.clone(),
        None if table.rows.iter().any(|row| row.cell(8) == "Y") => {
            return universal(table, lang, 8, 9);
        }
        None if width <= 10 => Columns::new(STANDARD[..10].iter().copied()),
        None if width == 13 && table.rows.iter().all(listed) => Columns::new(STANDARD),
        None => return universal(table, lang, 10, 10),
    };
    table.check_width(&table.rows, columns.names().len())?;
    let (mut sentence, words) = parse_words(table, &columns, lang)?;
    sentence.frames = frames(table, &words, &columns, &sentence)?;
    Ok((sentence, columns))
}

/// Universal PropBank 1.0: so many of the standard columns, and after the roleset's a column of
/// argument heads for each predicate.
fn universal(
    table: &Table,
    lang: &str,
    standard: usize,
    roleset: usize,
) -> Result<(Sentence, Columns), Error> {
    let columns = Columns::new(STANDARD[..standard].iter().copied());
    let (mut sentence, words) = parse_words(table, &columns, lang)?;
    sentence.frames = heads::frames(table, &words, &sentence, standard, roleset)?;
    Ok((sentence, columns))
}

/// The frames in the `UP:` columns of these rows, one for each of the sentence's words.
pub(crate) fn frames(
    table: &Table,
    words: &[&Row],
    columns: &Columns,
    sentence: &Sentence,
) -> Result<Vec<Frame>, Error> {
    let [roleset, heads, spans] = [10, 11, 12].map(|at| columns.find(STANDARD[at]));
    let (mut frames, mut total) = (Vec::new(), 0);
    for (word, row) in words.iter().enumerate().filter(|(_, row)| row.cell(roleset) != "_") {
        let (heads, spans) = (row.value(heads), row.value(spans));
        let count = |cell: &str| cell.split_terminator('|').count();
        let arguments = count_arguments(&mut total, count(heads).max(count(spans)))
            .and_then(|()| arguments(sentence, word, heads, spans))
            .map_err(|cause| table.error(row, cause))?;
        frames.push(Frame::new(word, row.cell(roleset), arguments));
    }
    Ok(frames)
}

/// The sentence without its frames, and the rows that are words.
fn parse_words<'t, 'a>(
    table: &'t Table<'a>,
    columns: &Columns,
    lang: &str,
) -> Result<(Sentence, Vec<&'t Row<'a>>), Error> {
    let [id, form, lemma, upos, xpos, _, head, relation, _, misc, ..] =
        STANDARD.map(|name| columns.find(name));
    let mut sentence = Sentence::from_text(lang, "");
    sentence.tokens.reserve(table.rows.len());
    sentence.partial = table.comment("propbank") == Some(PARTIAL);
    if is_empty(table) {
        return Ok((sentence, Vec::new()));
    }
    let (mut words, mut tokens) = (Vec::new(), Vec::<Surface>::new());
    let mut last_range = None;
    let written = |row: &Row<'a>| if form.is_some() { row.cell(form) } else { "" };
    for row in &table.rows {
        let word = words.len();
        let covered = tokens.last().is_some_and(|token| token.words.contains(word));
        let space_after = !has(row.cell(misc), "SpaceAfter=No");
        let surface = |words| Surface { form: written(row), words, space_after };
        let kind = id.map_or(Ok(Id::Word), |id| Id::parse(row.cell(id), word, covered));
        match kind.map_err(|cause| table.error(row, cause))? {
            Id::Empty => {}
            Id::Range(span) => {
                tokens.push(surface(span));
                last_range = Some((row, span));
            }
            Id::Word => {
                tokens.extend((!covered).then(|| surface(Span::word(word))));
                let mut token = Token::new(written(row), Span::default());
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
    if let Some(tree) = &mut sentence.dependencies {
        part_roots(tree, |word| has(words[word].cell(misc), LATER_ROOT));
    }
    Ok((sentence, words))
}

fn has(cell: &str, item: &str) -> bool {
    cell.split('|').any(|other| other == item)
}

/// Makes roots again of the words that were attached only so that the tree would have one.
fn part_roots(tree: &mut DependencyTree, marked: impl Fn(usize) -> bool) {
    let words = 0..tree.len();
    if words.clone().any(&marked) {
        let heads = words.clone().map(|word| tree.head(word).filter(|_| !marked(word)));
        let relations = words.map(|word| if marked(word) { "root" } else { tree.relation(word) });
        if let Ok(parted) =
            DependencyTree::new(heads.collect(), relations.map(String::from).collect())
        {
            *tree = parted;
        }
    }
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
fn arguments(
    sentence: &Sentence,
    predicate: usize,
    heads: &str,
    spans: &str,
) -> Result<Vec<Argument>, Cause> {
    let mut heads = items(heads, |id| word_index(id, sentence))?;
    let spans = items(spans, |ids| {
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
fn items<T>(cell: &str, place: impl Fn(&str) -> Result<T, Cause>) -> Result<Vec<(Role, T)>, Cause> {
    let mut items = Vec::new();
    for item in cell.split_terminator('|') {
        let Some((role, ids)) = item.rsplit_once(':').filter(|(role, _)| !role.is_empty()) else {
            return Err(format!("the argument {} is not written ROLE:WORDS", quote(item)).into());
        };
        if role != "V" {
            items.push((Role::new(role), place(ids)?));
        }
    }
    Ok(items)
}
