//! Cuts the lines of plain text, TSV and CSV into rows of cells.

use std::sync::Arc;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};

use crate::input::Block;
use crate::limits::{CELL_LINES, RECORD_BYTES};
use crate::{Cause, Error, Hint, Input, Quoting};

pub(crate) struct Row {
    pub(crate) file: Arc<str>,
    pub(crate) line: usize,
    pub(crate) cells: Vec<String>,
}

impl Row {
    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }
}

pub(crate) struct Cells {
    input: Input,
    separator: u8,
    /// `None` unquotes only the cells that needed their quotes, and takes other quote marks as text.
    quoting: Option<Quoting>,
    /// Whether the user said so, so that a cell may hold anything.
    forced: bool,
    /// How many cells a row is expected to have.
    width: usize,
    /// Whether each separator has a space after it, as in `zh, en`.
    padded: bool,
    reader: csv_core::Reader,
}

/// A cell, and whether it stood in quotes.
type Cell = (String, bool);

enum Split {
    Whole(Vec<Cell>),
    /// The text ends inside quotes.
    Open,
    /// Text follows a closing quote.
    Stray,
}

impl Cells {
    /// Settles the separator and the quoting on the first lines. `is_header` recognises a header.
    pub(crate) fn new(
        mut input: Input,
        csv: bool,
        given: Option<Quoting>,
        is_header: impl Fn(&[String]) -> bool,
    ) -> Self {
        let named = match input.peek().as_bytes() {
            &[b's', b'e', b'p', b'=', separator] if csv => Some(separator),
            _ => None,
        };
        if named.is_some() {
            input.next_line();
        }
        let sample = input.sample();
        let separator = named.unwrap_or_else(|| if csv { separator(&sample) } else { b'\t' });
        let padded = csv && sample.iter().all(|line| separators(line, separator) == 0);
        let mut reader = ReaderBuilder::new();
        let reader = reader.delimiter(separator).terminator(Terminator::Any(b'\n')).build();
        let mut cells = Self {
            input,
            separator,
            quoting: given,
            forced: given.is_some(),
            width: 2,
            padded,
            reader,
        };
        if given.is_none() && (csv || cells.is_quoted(&sample, is_header)) {
            cells.quoting = Some(Quoting::Csv);
        }
        let widths = sample.iter().map(|line| line.matches(char::from(separator)).count() + 1);
        let mut widths: Vec<_> = widths.filter(|&width| width > 1).collect();
        widths.sort_unstable();
        cells.width = widths.get(widths.len() / 2).copied().unwrap_or(2);
        cells
    }

    pub(crate) fn may_read_ahead(&self) -> bool {
        self.input.is_regular_file()
    }

    /// Whether a table's writer quotes cells that hold no quote mark. R quotes all text, and
    /// spreadsheets quote the cells with a comma. One such row alone may be direct speech.
    fn is_quoted(&mut self, sample: &[String], is_header: impl Fn(&[String]) -> bool) -> bool {
        let mut rows = Vec::new();
        for line in sample {
            match self.split(line) {
                Split::Whole(row) => rows.push(row),
                Split::Open | Split::Stray => {}
            }
        }
        let has_quoted = |row: &&Vec<Cell>| row.iter().any(|cell| cell.1);
        let header = rows.first().filter(has_quoted);
        if header.is_some_and(|row| is_header(&Vec::from_iter(row.iter().map(|c| c.0.clone())))) {
            return true;
        }
        let mut cells = rows.iter().flatten();
        let is_text = |text: &str| !matches!(text, "" | "NA") && text.parse::<f64>().is_err();
        let all_text = cells.clone().all(|(text, quoted)| *quoted || !is_text(text));
        let commas = cells.all(|(text, quoted)| *quoted == text.contains([',', '"']));
        let nearly_all = 10 * rows.len() >= 9 * sample.len();
        (all_text || commas) && nearly_all && rows.iter().filter(has_quoted).count() > 1
    }

    pub(crate) fn next(&mut self) -> Option<Result<Row, Error>> {
        Some(self.input.next_line()?.and_then(|line| {
            let mut cells = self.cells(&line)?;
            for cell in cells.iter_mut().skip(1).filter(|cell| self.padded && cell.starts_with(' '))
            {
                cell.remove(0);
            }
            Ok(Row { file: line.file, line: line.line, cells })
        }))
    }

    fn cells(&mut self, line: &Block) -> Result<Vec<String>, Error> {
        let plain = self.plain(&line.text);
        if self.quoting == Some(Quoting::None) || !plain.iter().any(|cell| cell.starts_with('"')) {
            return Ok(plain);
        }
        let guessing = self.quoting.is_none();
        // A pipe may wait for the answer to a line that is a whole row as it stands.
        let goes_on = !guessing || plain.len() == 1 || self.may_read_ahead();
        let (split, more) = self.split_lines(&line.text, if goes_on { CELL_LINES } else { 1 });
        let problem = match split {
            Split::Whole(cells) if self.is_plausible(&cells, plain.len()) => {
                let unquoted = |(text, quoted): Cell| {
                    let needless = guessing && quoted && !text.contains(['"', '\t', '\n']);
                    if needless { format!("\"{text}\"") } else { text }
                };
                return Ok(cells.into_iter().map(unquoted).collect());
            }
            Split::Whole(_) => "a quote opens a cell that would take in the rows after it",
            Split::Stray if more.is_empty() => "text follows the quote that closes a cell",
            Split::Stray | Split::Open => "a quote opens a cell and is not closed",
        };
        more.into_iter().rev().for_each(|line| self.input.put_back(line));
        if guessing {
            Ok(plain)
        } else {
            Err(line.error(0, Cause::Unfit(problem.into(), Hint::Quoting)))
        }
    }

    /// The cells of a line in which quote marks are text.
    fn plain(&self, line: &str) -> Vec<String> {
        if self.separator != b'\t' || line.contains('\t') || !line.contains("|||") {
            return line.split(char::from(self.separator)).map(String::from).collect();
        }
        line.split("|||").map(|cell| cell.trim_matches(' ').to_owned()).collect()
    }

    /// Whether quoted cells are likelier than two stray quote marks, which would join cells or rows.
    fn is_plausible(&self, cells: &[Cell], plain_width: usize) -> bool {
        let mut inside = cells.iter().map(|(text, _)| {
            let lines = text.lines().filter(|line| !line.trim().is_empty()).count();
            (separators(text, self.separator), lines.saturating_sub(1))
        });
        if self.quoting.is_some() {
            let between = cells.len().clamp(2, self.width) - 1;
            return self.forced
                || inside.all(|(found, breaks)| breaks == 0 || found < breaks * between);
        }
        // Quotes that may be text join cells or lines only to make a row of the usual width.
        let joins = cells.iter().any(|(text, _)| text.contains(['\t', '\n']));
        let fits = if joins { cells.len() == self.width } else { cells.len() > 1 };
        fits && inside.all(|(tabs, breaks)| tabs == 0 || breaks == 0 && plain_width != self.width)
    }

    /// Splits a row of at most so many lines, and gives the further lines that it took.
    fn split_lines(&mut self, first: &str, most: usize) -> (Split, Vec<Result<Block, Error>>) {
        let (mut split, mut text, mut more) = (self.split(first), first.to_owned(), Vec::new());
        while matches!(split, Split::Open) && more.len() + 1 < most && text.len() < RECORD_BYTES {
            let Some(line) = self.input.next_line() else { break };
            more.push(line);
            let Some(Ok(line)) = more.last() else { break };
            text.extend(["\n", &line.text]);
            if line.text.contains('"') {
                split = self.split(&text);
            }
        }
        (split, more)
    }

    /// A quote mark inside a cell is doubled or, as R has it, follows a backslash.
    fn split(&mut self, row: &str) -> Split {
        match self.split_doubled(row) {
            Split::Whole(cells) => Split::Whole(cells),
            _ if row.contains("\\\"") => self.split_doubled(&row.replace("\\\"", "\"\"")),
            broken => broken,
        }
    }

    fn split_doubled(&mut self, row: &str) -> Split {
        self.reader.reset();
        let row = format!("{row}\n");
        let (mut rest, mut buffer, mut cells) = (row.as_bytes(), vec![0; row.len()], Vec::new());
        loop {
            let (result, read, written) = self.reader.read_field(rest, &mut buffer);
            let ReadFieldResult::Field { record_end } = result else { return Split::Open };
            let text = String::from_utf8_lossy(&buffer[..written]).into_owned();
            // The reader forgives text after a closing quote, and drops the quote marks.
            let (raw, quoted) = (rest[..read - 1].trim_ascii_end(), rest[0] == b'"');
            if quoted
                && !(raw.ends_with(b"\"") && read == text.len() + text.matches('"').count() + 3)
            {
                return Split::Stray;
            }
            cells.push((text, quoted));
            rest = &rest[read..];
            if record_end {
                return Split::Whole(cells);
            }
        }
    }
}

/// How often a separator stands in a text. A comma or semicolon before a space is punctuation.
fn separators(text: &str, separator: u8) -> usize {
    let bytes = text.as_bytes();
    let tight =
        |&at: &usize| separator == b'\t' || !matches!(bytes.get(at + 1), Some(b' ' | b'\n'));
    memchr::memchr_iter(separator, bytes).filter(tight).count()
}

/// The separator that the most lines have outside quotes. Spreadsheets write semicolons where the
/// comma is the decimal mark.
fn separator(sample: &[String]) -> u8 {
    let lines = |&separator: &u8| {
        let has = |line: &&String| line.split('"').step_by(2).any(|s| separators(s, separator) > 0);
        sample.iter().filter(has).count()
    };
    // Of equals, the last wins.
    (*b";,\t")
        .into_iter()
        .filter(|separator| lines(separator) > 0)
        .max_by_key(lines)
        .unwrap_or(b',')
}
