//! Styled text in a terminal's columns.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::wrap::{harmless, wrap};

pub(super) const BOLD: &str = "1";
pub(super) const FAINT: &str = "2";
pub(super) const RED: &str = "31";
/// The columns between two cells.
pub(super) const GAP: usize = 2;

/// Text that is safe to print, in runs that each have an ANSI style.
#[derive(Default, Clone)]
pub(super) struct Cell {
    text: String,
    runs: Vec<(Range<usize>, &'static str)>,
}

pub(super) fn cell(text: &str, style: &'static str) -> Cell {
    let mut cell = Cell::default();
    cell.push(text, style);
    cell
}

impl Cell {
    pub(super) fn push(&mut self, text: &str, style: &'static str) {
        let start = self.text.len();
        self.text += &harmless(text);
        self.runs.push((start..self.text.len(), style));
    }

    pub(super) fn width(&self) -> usize {
        self.text.width()
    }
}

pub(super) struct Screen<'a> {
    out: &'a mut Vec<u8>,
    color: bool,
    pub(super) width: usize,
}

impl<'a> Screen<'a> {
    /// With no width, nothing wraps.
    pub(super) fn new(out: &'a mut Vec<u8>, color: bool, width: Option<usize>) -> Self {
        Self { out, color, width: width.filter(|&width| width > 0).unwrap_or(usize::MAX / 2) }
    }

    pub(super) fn blank(&mut self) {
        self.out.push(b'\n');
    }

    pub(super) fn paragraph(&mut self, cell: Cell) {
        self.row(0, &[cell], &[self.width]);
    }

    /// Writes rows in columns. The last gets the room that the others leave, and at least half.
    pub(super) fn list(&mut self, indent: usize, rows: &[Vec<Cell>]) {
        let labels = rows.first().map_or(0, |row| row.len().saturating_sub(1));
        let room = self.width.saturating_sub(indent + labels * GAP);
        let widest = |at: usize| rows.iter().map(|row| row[at].width()).max().unwrap_or(0);
        let mut widths: Vec<_> = (0..labels).map(|at| widest(at).min(room / 2 / labels)).collect();
        widths.push(room - widths.iter().sum::<usize>());
        rows.iter().for_each(|row| self.row(indent, row, &widths));
    }

    /// Writes cells side by side, each wrapped to its width.
    pub(super) fn row(&mut self, indent: usize, cells: &[Cell], widths: &[usize]) {
        let columns: Vec<_> = cells.iter().zip(widths).map(|(c, &w)| wrap(&c.text, w)).collect();
        for line in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
            let mut spaces = indent;
            for ((cell, column), width) in cells.iter().zip(&columns).zip(widths) {
                let range = column.get(line).cloned().unwrap_or_default();
                if !range.is_empty() {
                    self.out.extend(std::iter::repeat_n(b' ', std::mem::take(&mut spaces)));
                    self.styled(cell, &range);
                }
                spaces += width.saturating_sub(cell.text[range].width()) + GAP;
            }
            self.blank();
        }
    }

    fn styled(&mut self, cell: &Cell, part: &Range<usize>) {
        for (run, style) in &cell.runs {
            let shared = run.start.max(part.start)..run.end.min(part.end);
            if !shared.is_empty() {
                let all = ["\x1b[", style, "m", &cell.text[shared], "\x1b[0m"];
                let pieces = if self.color && !style.is_empty() { &all[..] } else { &all[3..4] };
                pieces.iter().for_each(|piece| self.out.extend_from_slice(piece.as_bytes()));
            }
        }
    }
}
