//! Records as text for a terminal: the sentences, then their frames side by side.

use bisrl_core::{Argument, Frame, Pair, Role, Span};
use unicode_width::UnicodeWidthStr;

use super::rows::blocks;
use super::wrap::{harmless, wrap};
use crate::json::write::Text;

const BOLD: &str = "1";
const FAINT: &str = "2";
const RED: &str = "31";
/// The columns between two cells.
const GAP: usize = 2;
/// A narrower column of text is hard to read, so the two sides go one above the other.
const NARROWEST: usize = 12;

/// Text that is safe to print, with its ANSI style.
#[derive(Default, Clone)]
struct Cell {
    text: String,
    style: &'static str,
}

fn cell(text: &str, style: &'static str) -> Cell {
    Cell { text: harmless(text), style }
}

/// A role and its words.
type Half = [Cell; 2];
/// The source's half, a sign, and the target's half.
type Line = [Cell; 5];

struct Screen<'a> {
    out: &'a mut Vec<u8>,
    color: bool,
    width: usize,
}

impl Screen<'_> {
    /// Writes cells side by side, each wrapped to its width.
    fn row(&mut self, indent: usize, cells: &[Cell], widths: &[usize]) {
        let columns: Vec<_> = cells.iter().zip(widths).map(|(c, &w)| wrap(&c.text, w)).collect();
        for line in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
            let mut spaces = indent;
            for ((cell, column), width) in cells.iter().zip(&columns).zip(widths) {
                let text = column.get(line).copied().unwrap_or_default();
                if !text.is_empty() {
                    self.out.extend(std::iter::repeat_n(b' ', std::mem::take(&mut spaces)));
                    self.styled(text, cell.style);
                }
                spaces += width.saturating_sub(text.width()) + GAP;
            }
            self.out.push(b'\n');
        }
    }

    fn styled(&mut self, text: &str, style: &str) {
        let all = ["\x1b[", style, "m", text, "\x1b[0m"];
        let pieces = if self.color && !style.is_empty() { &all[..] } else { &all[3..4] };
        pieces.iter().for_each(|piece| self.out.extend_from_slice(piece.as_bytes()));
    }

    /// Writes blocks of lines, in columns as wide as the screen allows.
    fn table(&mut self, blocks: &[Vec<Line>]) {
        let widest = |at: usize| blocks.iter().flatten().map(|line| line[at].text.width()).max();
        let [role, left, sign, other_role, right] =
            [0, 1, 2, 3, 4].map(|at| widest(at).unwrap_or(0));
        let room = self.width.saturating_sub(role + sign + other_role + 5 * GAP);
        // A side that needs less than half of the room leaves the rest to the other.
        let left_room = left.min(room.saturating_sub(right).max(room / 2));
        let stacked = other_role == 0 || room < (left + right).min(2 * NARROWEST);
        let role_room = role.max(other_role).min(self.width / 3);
        let text_room = self.width.saturating_sub(role_room + sign + 3 * GAP);
        for block in blocks {
            self.out.push(b'\n');
            for line in block {
                if stacked {
                    self.row(GAP, &line[..2], &[role_room, text_room]);
                    self.row(GAP, &line[2..], &[sign, role_room, text_room]);
                } else {
                    self.row(GAP, line, &[role, left_room, sign, other_role, room - left_room]);
                }
            }
        }
    }
}

fn role_style(role: &Role) -> &'static str {
    match role.continues().or(role.refers_to()).unwrap_or(role.as_str()) {
        "V" => BOLD,
        "A0" => "34",
        "A1" => "32",
        base if base.starts_with("AM") => "35",
        _ => "36",
    }
}

fn predicate(frame: &Frame, text: &Text) -> Half {
    let word = text.of(Span::word(frame.predicate));
    match frame.sense() {
        "" | "XX" => [cell("V", BOLD), cell(word, BOLD)],
        _ => [cell("V", BOLD), cell(&format!("{word} ({})", frame.roleset), BOLD)],
    }
}

fn argument(argument: &Argument, text: &Text) -> Half {
    let mut words = text.of(argument.span).to_owned();
    if argument.projected {
        words += " [recovered]";
    }
    match &argument.changed_from {
        Some(role) => words += &format!(" [changed from {role}]"),
        None if argument.changed => words += " [changed from no role]",
        None => {}
    }
    [cell(argument.role.as_str(), role_style(&argument.role)), cell(&words, "")]
}

/// Joins two halves. If one is missing, `absent` stands for it.
fn line(halves: [Option<Half>; 2], consistent: bool, absent: &str) -> Line {
    let sign = match (&halves, consistent) {
        ([Some(_), Some(_)], true) => cell("--", FAINT),
        ([Some(_), Some(_)], false) => cell("!=", RED),
        _ => Cell::default(),
    };
    let [[role, left], [other_role, right]] =
        halves.map(|half| half.unwrap_or_else(|| [Cell::default(), cell(absent, FAINT)]));
    [role, left, sign, other_role, right]
}

fn lines(pair: &Pair) -> Vec<Vec<Line>> {
    let texts: Vec<_> = pair.sides().map(Text::new).collect();
    let compared = pair.target.is_some() && (pair.alignment.is_some() || !pair.links.is_empty());
    let absent = if compared { "(no counterpart)" } else { "" };
    let block = |block: super::rows::Block| {
        let heading = [0, 1].map(|side| Some(predicate(block.frames[side]?, &texts[side])));
        // Under a predicate with no counterpart, it goes without saying for the arguments.
        let linked = heading.iter().all(Option::is_some);
        let rows = block.rows.iter().map(|row| {
            let halves = [0, 1].map(|side| Some(argument(row.arguments[side]?, &texts[side])));
            let piece = row.arguments.iter().flatten().any(|given| given.role.is_predicate());
            line(halves, row.consistent, if linked && !piece { absent } else { "" })
        });
        std::iter::once(line(heading, true, absent)).chain(rows).collect()
    };
    blocks(pair).into_iter().map(block).collect()
}

pub(crate) fn record(pair: &Pair, color: bool, width: Option<usize>, out: &mut Vec<u8>) {
    let width = width.filter(|&width| width > 0).unwrap_or(usize::MAX / 2);
    let mut screen = Screen { out, color, width };
    screen.row(0, &[cell(&format!("#{}", pair.id), BOLD)], &[width]);
    let lang = pair.sides().map(|side| side.lang.width()).max().unwrap_or(0).min(width / 3);
    for side in pair.sides() {
        let cells = [cell(&side.lang, FAINT), cell(&side.text, "")];
        screen.row(0, &cells, &[lang, width.saturating_sub(lang + GAP)]);
    }
    screen.table(&lines(pair));
    out.push(b'\n');
}

pub(crate) fn failure(id: &str, message: &str, color: bool, out: &mut Vec<u8>) {
    let mut screen = Screen { out, color, width: usize::MAX };
    screen.styled(&harmless(&format!("#{id}")), BOLD);
    screen.styled("  error: ", RED);
    screen.styled(&harmless(message), "");
    out.extend_from_slice(b"\n\n");
}

#[cfg(test)]
mod tests;
