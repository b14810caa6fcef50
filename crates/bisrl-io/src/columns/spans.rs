//! Reads the formats that have a column of brackets per predicate: CoNLL-2005, CoNLL-2012 and
//! `.gold_skel`.

use std::ops::Range;

use bisrl_core::{Argument, ConstituentTree, Frame, Sentence, Span};

use super::kept::Columns;
use super::table::{Row, Table, count_arguments};
use crate::error::quote;
use crate::limits::{DEPTH, TOO_DEEP};
use crate::trees::brackets::{category, unescape};
use crate::{Cause, Error, InputFormat};

/// Where a sentence's columns are.
struct Layout {
    names: Vec<&'static str>,
    roles: Range<usize>,
}

impl Layout {
    fn of(table: &Table, format: InputFormat) -> Result<Self, Error> {
        let mut names = vec!["12:DOC", "12:PART", "12:WORD", "FORM", "XPOS", "PARSE"];
        let roles = match format {
            InputFormat::Conll2005 => return Self::of_2005(table),
            // Both extensions are in use for both layouts. Only CoNLL-2012 ends in coreference.
            _ if table
                .rows
                .first()
                .is_some_and(|row| row.cells.len() == 8 || ends_in_brackets(row)) =>
            {
                names.extend(["SKEL:FILE", "ROLESET"]);
                8..table.width(8)?
            }
            _ => {
                names.extend(["PREDICATE", "SENSE", "12:WORDSENSE", "12:SPEAKER", "NE"]);
                let width = table.width(12)?;
                names.resize(width - 1, "");
                names.push("12:COREF");
                11..width - 1
            }
        };
        Ok(Self { names, roles })
    }

    /// The props are the lemma and the brackets at the right. Words, tags, a parse, named
    /// entities and senses may stand before them.
    fn of_2005(table: &Table) -> Result<Self, Error> {
        let width = table.width(1)?;
        let all =
            |column, test: fn(&str) -> bool| table.rows.iter().all(|row| test(row.cell(column)));
        let bracketed = |column| all(column, |cell| cell.contains('*'));
        let lemma = (0..width).rfind(|&column| !bracketed(column)).unwrap_or(0);
        let is_bio = |cell: &str| cell == "O" || cell.starts_with("B-") || cell.starts_with("I-");
        if lemma > 0 && all(lemma, is_bio) {
            let cause = "the roles are BIO tags, where CoNLL-2005 has brackets, as in (A0* and *)";
            return Err(table.error(&table.rows[0], cause));
        }
        let mut names = vec![""; lemma + 1];
        let mut brackets = (2..lemma).filter(|&column| bracketed(column));
        let parse = brackets.clone().find(|&column| {
            ["(S", "(TOP", "(ROOT"].iter().any(|root| table.rows[0].cell(column).starts_with(root))
        });
        let sense = |cell: &str| cell == "-" || cell.len() == 2 || cell.parse::<u8>().is_ok();
        let columns = [
            ("FORM", Some(0)),
            ("XPOS", Some(1)),
            ("PARSE", parse),
            ("NE", brackets.rfind(|&column| Some(column) != parse)),
            ("SENSE", lemma.checked_sub(1).filter(|&column| column > 1 && all(column, sense))),
        ];
        for (name, column) in columns {
            column.filter(|&column| column < lemma).into_iter().for_each(|at| names[at] = name);
        }
        names[lemma] = "PREDICATE";
        Ok(Self { names, roles: lemma + 1..width })
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|&column| column == name)
    }
}

fn ends_in_brackets(row: &Row) -> bool {
    row.cells.last().is_some_and(|cell| cell.contains('*'))
}

fn set<'a>(row: &Row<'a>, column: Option<usize>) -> Option<&'a str> {
    row.cells.get(column?).copied().filter(|&cell| cell != "-")
}

pub(crate) fn parse(
    table: &Table,
    format: InputFormat,
    lang: &str,
) -> Result<(Sentence, Columns), Error> {
    let layout = Layout::of(table, format)?;
    let columns = Columns::new(layout.names.iter().copied());
    let [form, tag, parse] = ["FORM", "XPOS", "PARSE"].map(|name| layout.find(name));
    if form.is_some_and(|form| table.is_placeholder(form, form + 1)) {
        return Ok((Sentence::from_text(lang, ""), columns));
    }
    let forms = table.rows.iter().map(|row| match form.map(|form| row.cell(form)) {
        None | Some("[WORD]") => "",
        Some(form) => unescape(form),
    });
    let mut sentence = Sentence::from_tokens(lang, forms);
    for (token, row) in sentence.tokens.iter_mut().zip(&table.rows) {
        token.xpos = set(row, tag).unwrap_or_default().to_owned();
    }
    if let Some(parse) = parse {
        sentence.constituents = tree(table, parse, &sentence)?;
    }
    sentence.frames = frames(table, &layout, &sentence)?;
    Ok((sentence, columns))
}

/// The frames of a block of CoNLL-2005 props, for the words of another file.
pub(crate) fn props(table: &Table, sentence: &Sentence) -> Result<Vec<Frame>, Error> {
    frames(table, &Layout::of_2005(table)?, sentence)
}

/// A bracket of a column.
struct Bracket<'a> {
    label: &'a str,
    span: Span,
    /// The place of the bracket around it.
    parent: Option<usize>,
}

/// The brackets of a column in the order that they open, each word among them with no label.
fn brackets<'a>(table: &Table<'a>, column: usize) -> Result<Vec<Bracket<'a>>, Error> {
    let (mut found, mut open) = (Vec::new(), Vec::new());
    for (word, row) in table.rows.iter().enumerate() {
        read_cell(row.cell(column), word, &mut found, &mut open)
            .map_err(|c| table.error(row, c))?;
    }
    match open.last().map(|&at| &found[at]) {
        Some(Bracket { label, span, .. }) => {
            let cause =
                format!("the bracket {} in column {} is not closed", quote(label), column + 1);
            Err(table.error(&table.rows[span.start], cause))
        }
        None => Ok(found),
    }
}

fn read_cell<'a>(
    cell: &'a str,
    word: usize,
    found: &mut Vec<Bracket<'a>>,
    open: &mut Vec<usize>,
) -> Result<(), Cause> {
    let malformed = || format!("{} is not written like (A0*, * or *)", quote(cell));
    let (before, after) = cell.split_once('*').ok_or_else(malformed)?;
    let mut labels = before.split('(');
    // The shared task of 2004 repeated the label before the closing bracket.
    let closed = after.is_empty() || after.ends_with(')') && !after.contains(['(', '*']);
    if labels.next() != Some("") || labels.clone().any(str::is_empty) || !closed {
        return Err(malformed().into());
    }
    for label in labels.chain([""]) {
        found.push(Bracket { label, span: Span::word(word), parent: open.last().copied() });
        open.extend((!label.is_empty()).then_some(found.len() - 1));
        if open.len() > DEPTH {
            return Err(TOO_DEEP);
        }
    }
    for _ in after.matches(')') {
        found[open.pop().ok_or("a bracket closes that was not opened")?].span.end = word + 1;
    }
    Ok(())
}

/// The tree in a column of parse bits. One with no phrase under its root stands for no tree.
fn tree(
    table: &Table,
    column: usize,
    sentence: &Sentence,
) -> Result<Option<ConstituentTree>, Error> {
    if table.rows.iter().all(|row| matches!(row.cell(column), "-" | "_")) {
        return Ok(None);
    }
    let brackets = brackets(table, column)?;
    if brackets.len() <= sentence.len() + 1 {
        return Ok(None);
    }
    let nodes = brackets.iter().map(|bracket| {
        let label = match bracket.label {
            "" => &sentence.tokens[bracket.span.start].xpos,
            label => category(label),
        };
        (label.to_owned(), bracket.parent)
    });
    ConstituentTree::new(nodes)
        .map(Some)
        .map_err(|_| table.error(&table.rows[0], "the parse has several roots"))
}

fn frames(table: &Table, layout: &Layout, sentence: &Sentence) -> Result<Vec<Frame>, Error> {
    let [lemma, sense, whole] = ["PREDICATE", "SENSE", "ROLESET"].map(|name| layout.find(name));
    let roleset = |word: usize| {
        let row = &table.rows[word];
        let lemma = set(row, lemma).unwrap_or(&sentence.tokens[word].form);
        let joined = || format!("{lemma}.{}", set(row, sense).unwrap_or("XX"));
        set(row, whole).map_or_else(joined, String::from)
    };
    let marker = whole.or(sense.filter(|_| layout.find("12:DOC").is_some())).or(lemma);
    let marked: Vec<_> =
        (0..sentence.len()).filter(|&w| set(&table.rows[w], marker).is_some()).collect();
    if layout.roles.is_empty() {
        return Ok(marked
            .iter()
            .map(|&word| Frame::new(word, roleset(word), Vec::new()))
            .collect());
    }
    let (mut frames, mut total) = (Vec::new(), 0);
    for (index, column) in layout.roles.clone().enumerate() {
        let mut labelled = brackets(table, column)?;
        labelled.retain(|bracket| !bracket.label.is_empty());
        let fail = |cause: Cause| table.error(&table.rows[0], cause);
        count_arguments(&mut total, labelled.len()).map_err(fail)?;
        let verbs = || labelled.iter().filter(|b| b.label == "V").flat_map(|b| b.span.range());
        let expected = marked.get(index).copied().filter(|_| marked.len() == layout.roles.len());
        let predicate = expected
            .filter(|&word| verbs().next().is_none() || verbs().any(|verb| verb == word))
            .or_else(|| verbs().find(|verb| marked.binary_search(verb).is_ok()).or(verbs().next()));
        match predicate {
            Some(word) => {
                frames.push(Frame::new(word, roleset(word), arguments(&labelled, word, sentence)))
            }
            None if labelled.is_empty() => {}
            None => return Err(fail(format!("column {} has roles, but no V", column + 1).into())),
        }
    }
    frames.sort_by_key(|frame| frame.predicate);
    Ok(frames)
}

/// The words of `V` beside the predicate's own become `C-V`.
fn arguments(labelled: &[Bracket], predicate: usize, sentence: &Sentence) -> Vec<Argument> {
    let pieces = labelled.iter().flat_map(|&Bracket { label, span, .. }| match label {
        "V" if span.contains(predicate) => {
            [Span::new(span.start, predicate), Span::new(predicate + 1, span.end)]
                .map(|s| ("C-V", s))
        }
        _ => [(if label == "V" { "C-V" } else { label }, span), ("", Span::default())],
    });
    let pieces = pieces.filter(|(_, span)| !span.is_empty());
    let mut arguments: Vec<_> =
        pieces.map(|(role, span)| Argument::new(role, span, sentence.head_of(span))).collect();
    arguments.sort_by_key(|argument| argument.span);
    arguments
}
