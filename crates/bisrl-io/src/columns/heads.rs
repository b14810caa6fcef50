//! A column per predicate that marks its arguments' heads, as CoNLL-2009 and Universal
//! PropBank 1.0 have.

use bisrl_core::{Argument, Frame, Sentence};

use super::line::Line;
use super::table::{Row, Table, count_arguments};
use crate::Error;

/// The frames of a sentence's rows. A predicate has a roleset, or a `Y` in the column `flag`.
pub(super) fn frames(
    table: &Table,
    words: &[&Row],
    sentence: &Sentence,
    flag: usize,
    roleset: usize,
) -> Result<Vec<Frame>, Error> {
    let unset = |cell: &str| matches!(cell, "_" | "-");
    let mut frames = Vec::new();
    for (word, (row, token)) in words.iter().zip(&sentence.tokens).enumerate() {
        if !unset(row.cell(roleset)) {
            frames.push(Frame::new(word, row.cell(roleset), Vec::new()));
        } else if row.cell(flag) == "Y" {
            frames.push(Frame::new(word, format!("{}.XX", token.lemma_or_norm()), Vec::new()));
        }
    }
    let width = words.first().map_or(0, |row| row.cells.len());
    let unlabelled = words.iter().all(|row| row.cells.iter().skip(roleset + 1).all(|c| unset(c)));
    if unlabelled {
        return table.check_width(words.iter().copied(), width).map(|()| frames);
    }
    table.check_width(words.iter().copied(), roleset + 1 + frames.len())?;
    let mut total = 0;
    for (column, frame) in (roleset + 1..).zip(&mut frames) {
        for (head, row) in words.iter().enumerate() {
            for role in row.cell(column).split('|').filter(|&role| !unset(role) && role != "V") {
                count_arguments(&mut total, 1).map_err(|cause| table.error(row, cause))?;
                let span = sentence.phrase_of(head, frame.predicate);
                frame.arguments.push(Argument::new(role, span, head));
            }
        }
        frame.arguments.sort_by_key(|argument| argument.span);
    }
    Ok(frames)
}

/// A sentence's frames in the order of their predicates, one for a word at most.
pub(super) fn in_order(sentence: &Sentence) -> Vec<&Frame> {
    let mut frames: Vec<_> = sentence.frames.iter().collect();
    frames.sort_by_key(|frame| frame.predicate);
    frames.dedup_by_key(|frame| frame.predicate);
    frames
}

/// Writes a word's roleset, then its cell for each frame. The English layout spells roles `ARG0`
/// and marks the predicate `V`; the others first flag the predicate `Y`.
pub(super) fn render(line: &mut Line, frames: &[&Frame], word: usize, english: bool) {
    let own = frames.iter().find(|frame| frame.predicate == word);
    if !english {
        line.cell(if own.is_some() { "Y" } else { "" });
    }
    line.cell(own.map_or("", |frame| &frame.roleset));
    for frame in frames {
        let mut filled = english && frame.predicate == word;
        line.raw(if filled { "V" } else { "" });
        for argument in frame.arguments.iter().filter(|argument| argument.head == word) {
            line.raw(if filled { "|" } else { "" }).role(&argument.role, english);
            filled = true;
        }
        line.next();
    }
}
