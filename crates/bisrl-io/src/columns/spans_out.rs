//! Writes CoNLL-2005 and CoNLL-2012.

use std::cmp::Reverse;

use bisrl_core::{Frame, Role, Sentence, Span};

use super::heads;
use super::kept::Original;
use super::line::Line;
use crate::{InputFormat, OutputFormat as Format};

pub(crate) const BEGIN: &str = "#begin document (bisrl); part 000\n";
pub(crate) const END: &str = "#end document\n";

/// A column of nested brackets, written word by word.
struct Column<T> {
    /// The brackets still to open, the next one last.
    waiting: Vec<(Span, T)>,
    /// Where the open brackets end.
    open: Vec<usize>,
}

impl<T> Column<T> {
    fn new(mut brackets: Vec<(Span, T)>) -> Self {
        brackets.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
        brackets.reverse();
        Self { waiting: brackets, open: Vec::new() }
    }

    /// Writes the next word's cell. A bracket that would cross an open one is left out.
    fn cell(&mut self, line: &mut Line, word: usize, label: impl Fn(&mut Line, T)) {
        while let Some((span, name)) = self.waiting.pop_if(|(span, _)| span.start <= word) {
            if span.contains(word) && self.open.last().is_none_or(|&end| span.end <= end) {
                label(line.raw("("), name);
                self.open.push(span.end);
            }
        }
        line.raw("*");
        while self.open.pop_if(|end| *end == word + 1).is_some() {
            line.raw(")");
        }
        line.next();
    }
}

/// The phrases of a sentence; with no tree, a root alone.
fn parse_column(sentence: &Sentence) -> Column<&str> {
    let nodes = sentence.constituents.iter().flat_map(|tree| tree.nodes());
    let phrases = nodes.filter(|node| !node.children.is_empty());
    let mut phrases: Vec<_> = phrases.map(|node| (node.span, &*node.label)).collect();
    if !matches!(phrases.first(), Some((_, "TOP" | "ROOT" | "S1"))) {
        phrases.insert(0, (Span::new(0, sentence.len()), "TOP"));
    }
    Column::new(phrases)
}

/// A frame's brackets; `None` is the predicate's, which takes in a `C-V` right after it.
fn role_column(frame: &Frame) -> Column<Option<&Role>> {
    let (mut verb, mut brackets) = (Span::word(frame.predicate), Vec::new());
    for argument in &frame.arguments {
        let alone =
            || frame.arguments.iter().filter(|a| a.span.overlaps(argument.span)).count() == 1;
        if argument.role.is_predicate() && argument.span.start == frame.predicate + 1 && alone() {
            verb.end = argument.span.end;
        } else {
            brackets.push((argument.span, Some(&argument.role)));
        }
    }
    brackets.push((verb, None));
    Column::new(brackets)
}

pub(crate) fn render(format: Format, sentence: &Sentence, original: &Original, out: &mut Vec<u8>) {
    let (mut line, long) = (Line::spaced(out), format == Format::Conll2012);
    if long {
        line.comments(original.comments_of(InputFormat::Conll2012));
    }
    if sentence.is_empty() {
        line.raw(match format {
            Format::Conll2012 => "bisrl 0 0 _ - (TOP*) - - - - * -\n",
            Format::Conll2005 => "_ - (TOP*) * - -\n",
            _ => "-\n",
        });
    }
    let frames = heads::in_order(sentence);
    let mut parse = parse_column(sentence);
    let mut roles: Vec<_> = frames.iter().map(|frame| role_column(frame)).collect();
    let kept =
        ["12:DOC", "12:PART", "FORM", "PREDICATE", "12:WORDSENSE", "12:SPEAKER", "NE", "12:COREF"]
            .map(|name| original.columns.find(name));
    for (word, token) in sentence.tokens.iter().enumerate() {
        let [document, part, form, lemma, sense, speaker, entity, coreference] =
            kept.map(|column| original.cell(word, column));
        let frame = frames.iter().find(|frame| frame.predicate == word);
        if long {
            line.cell(document.unwrap_or("bisrl")).cell(part.unwrap_or("0")).digits(word).next();
        }
        if format != Format::Props {
            let unknown = if token.form.is_empty() { "[WORD]" } else { &token.form };
            line.cell(form.unwrap_or(unknown)).cell(token.tag());
            parse.cell(&mut line, word, |line, label| _ = line.label(label));
        }
        let (own, number) = frame.map_or(("", ""), |frame| (frame.lemma(), frame.sense()));
        let number = if frame.is_some() && number.is_empty() { "XX" } else { number };
        let entity = entity.unwrap_or("*");
        match format {
            Format::Conll2012 => line
                .cell(lemma.filter(|_| frame.is_none()).unwrap_or(own))
                .cell(number)
                .cell(sense.unwrap_or_default())
                .cell(speaker.unwrap_or_default())
                .cell(entity),
            Format::Conll2005 => line.cell(entity).cell(number).cell(own),
            _ => line.cell(own),
        };
        for column in &mut roles {
            column.cell(&mut line, word, |line, role| match role {
                Some(role) => _ = line.role(role, long),
                None => _ = line.raw("V"),
            });
        }
        if long {
            line.cell(coreference.unwrap_or_default());
        }
        line.end();
    }
    line.raw("\n");
}
