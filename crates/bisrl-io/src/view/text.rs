//! Records as text for a terminal: the sentences, then their frames side by side.

use bisrl_core::{Argument, Frame, Pair, Role, Span};

use super::findings;
use super::rows::blocks;
use super::screen::{BOLD, Cell, FAINT, GAP, RED, Screen, cell};
use crate::json::write::Text;

/// A narrower column of text is hard to read, so the two sides go one above the other.
const NARROWEST: usize = 12;

/// A role and its words.
type Half = [Cell; 2];
/// The source's half, a sign, and the target's half.
type Line = [Cell; 5];

/// Writes blocks of lines, in columns as wide as the screen allows.
fn table(screen: &mut Screen, blocks: &[Vec<Line>]) {
    let widest = |at: usize| blocks.iter().flatten().map(|line| line[at].width()).max();
    let [role, left, sign, other_role, right] = [0, 1, 2, 3, 4].map(|at| widest(at).unwrap_or(0));
    let room = screen.width.saturating_sub(role + sign + other_role + 5 * GAP);
    // A side that needs less than half of the room leaves the rest to the other.
    let left_room = left.min(room.saturating_sub(right).max(room / 2));
    let stacked = other_role == 0 || room < (left + right).min(2 * NARROWEST);
    let role_room = role.max(other_role).min(screen.width / 3);
    let text_room = screen.width.saturating_sub(role_room + sign + 3 * GAP);
    for block in blocks {
        screen.blank();
        for line in block {
            if stacked {
                screen.row(GAP, &line[..2], &[role_room, text_room]);
                screen.row(GAP, &line[2..], &[sign, role_room, text_room]);
            } else {
                screen.row(GAP, line, &[role, left_room, sign, other_role, room - left_room]);
            }
        }
    }
}

fn role_style(role: &Role) -> &'static str {
    match role.base() {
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
    let mut words = cell(text.of(argument.span), "");
    if let Some(meaning) = &argument.meaning {
        words.push(&format!(" ({meaning})"), FAINT);
    }
    if argument.projected {
        words.push(" [recovered]", "");
    }
    match &argument.changed_from {
        Some(role) => words.push(&format!(" [changed from {role}]"), ""),
        None if argument.changed => words.push(" [changed from no role]", ""),
        None => {}
    }
    [cell(argument.role.as_str(), role_style(&argument.role)), words]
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

/// Writes a pair's id and sentences, with its score and findings if it was checked.
fn sentences(pair: &Pair, screen: &mut Screen) {
    let mut heading = cell(&format!("#{}", pair.id), BOLD);
    if let Some(verdict) = &pair.verdict {
        heading.push(&format!("  score {:.2}", verdict.score), "");
    }
    screen.paragraph(heading);
    let sides = pair.sides().enumerate();
    let rows =
        sides.map(|(at, side)| vec![cell(&side.lang, FAINT), findings::marked(pair, at, side)]);
    screen.list(0, &rows.collect::<Vec<_>>());
    screen.list(GAP, &findings::rows(pair));
}

pub(crate) fn record(pair: &Pair, color: bool, width: Option<usize>, out: &mut Vec<u8>) {
    let mut screen = Screen::new(out, color, width);
    sentences(pair, &mut screen);
    table(&mut screen, &lines(pair));
    screen.blank();
}

/// Writes a pair without its frames if it has findings, and nothing if it is sound.
pub(crate) fn doubtful(pair: &Pair, color: bool, width: Option<usize>, out: &mut Vec<u8>) {
    if !findings::of(pair).is_empty() {
        let mut screen = Screen::new(out, color, width);
        sentences(pair, &mut screen);
        screen.blank();
    }
}

pub(crate) fn failure(id: &str, message: &str, color: bool, out: &mut Vec<u8>) {
    let mut line = cell(&format!("#{id}"), BOLD);
    line.push("  error: ", RED);
    line.push(message, "");
    let mut screen = Screen::new(out, color, None);
    screen.paragraph(line);
    screen.blank();
}

#[cfg(test)]
mod tests;
