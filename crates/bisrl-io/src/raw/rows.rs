//! Plain text, TSV and CSV.

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};

use super::Texts;
use crate::error::quote;
use crate::input::{Block, join};
use crate::{Cause, Error, Input, InputFormat, languages};

/// The most lines that a quoted cell may run over before its quote counts as unclosed.
const CELL_LINES: usize = 200;

/// The most lines that are searched for a header under a title.
const TITLE_LINES: usize = 10;

pub(crate) struct Rows {
    input: Input,
    format: InputFormat,
    langs: Vec<String>,
    /// The user's choice of columns, by name or by number from 1.
    wanted: Vec<String>,
    /// Whether the file goes line by line with another, so that an empty row is a sentence.
    in_step: bool,
    csv: Option<(u8, csv_core::Reader)>,
    header: Option<Header>,
    /// Whether a header may still come: no row has had two cells filled.
    at_top: bool,
}

struct Header {
    cells: Vec<String>,
    columns: Vec<usize>,
    id: Option<usize>,
}

impl Rows {
    pub(crate) fn new(
        input: Input,
        format: InputFormat,
        langs: &[String],
        wanted: &[String],
        in_step: bool,
    ) -> Self {
        let (langs, wanted) = (langs.to_vec(), wanted.to_vec());
        let mut rows =
            Self { input, format, langs, wanted, in_step, csv: None, header: None, at_top: true };
        if rows.langs.len() == 2 && rows.input.is_regular_file() {
            rows.skip_titles();
        }
        rows
    }

    /// Skips the rows above a header, if none of them has two cells filled.
    fn skip_titles(&mut self) {
        let mut lines = Vec::new();
        while let Some(line) = self.input.next_line() {
            let cells = line.as_ref().ok().map(|line| match self.format {
                InputFormat::Csv => {
                    let mut reader = csv_reader(separator(&line.text, 2).unwrap_or(b','));
                    split_csv(&mut reader, &line.text).unwrap_or_default()
                }
                _ => plain_cells(&line.text),
            });
            lines.push(line);
            let Some(cells) = cells.filter(|_| lines.len() <= TITLE_LINES) else { break };
            if self.read_header(&cells).is_some() {
                let is_title = |line: &mut Result<Block, Error>| {
                    line.as_ref().is_ok_and(|line| !line.text.starts_with("sep="))
                };
                let titles: Vec<_> =
                    lines.extract_if(..lines.len() - 1, is_title).flatten().collect();
                for title in
                    titles.iter().filter(|title| title.text.contains(char::is_alphanumeric))
                {
                    tracing::warn!("{}", title.error(0, "skipped, as it stands above the header"));
                }
            }
            if cells.iter().filter(|cell| !cell.trim().is_empty()).count() > 1 {
                break;
            }
        }
        lines.into_iter().rev().for_each(|line| self.input.put_back(line));
    }

    pub(crate) fn next(&mut self) -> Option<Result<Texts, Error>> {
        loop {
            let row = self.input.next_line()?.and_then(|line| self.texts(line));
            if let Some(texts) = row.transpose() {
                return Some(texts);
            }
        }
    }

    /// The texts in the row that starts with this line; `None` for a header or an empty row.
    fn texts(&mut self, line: Block) -> Result<Option<Texts>, Error> {
        let (file, first) = (line.file.clone(), line.line);
        let texts = |id, sides| Some(Texts { file: file.clone(), line: first, id, sides });
        if self.format == InputFormat::Text && self.langs.len() == 1 && self.wanted.is_empty() {
            return Ok(texts(None, vec![line.text]));
        }
        let mut cells = match self.format {
            InputFormat::Csv => self.csv_cells(line)?,
            _ => plain_cells(&line.text),
        };
        let filled = cells.iter().filter(|cell| !cell.trim().is_empty()).count();
        if filled == 0 {
            return Ok(if self.in_step { texts(None, vec![String::new()]) } else { None });
        }
        if self.header.is_none() && self.at_top {
            self.header = self.read_header(&cells);
            self.at_top = filled < self.langs.len();
        }
        if self.header.as_ref().is_some_and(|header| header.cells == cells) {
            return Ok(None);
        }
        let columns = self.columns(&cells).map_err(|cause| Error::new(&file, first, cause))?;
        let id = self.header.as_ref().and_then(|header| cells.get(header.id?));
        let id = id.map(|id| id.trim().to_owned()).filter(|id| !id.is_empty());
        let sides = match columns[..] {
            [source, target] if source == target => vec![cells.swap_remove(source); 2],
            _ => columns.iter().map(|&column| std::mem::take(&mut cells[column])).collect(),
        };
        Ok(texts(id, sides))
    }

    fn read_header(&self, cells: &[String]) -> Option<Header> {
        let labels: Vec<_> = cells.iter().map(|cell| cell.trim()).collect();
        let langs: Vec<_> = self.langs.iter().map(String::as_str).collect();
        let find = |name: &str| labels.iter().position(|label| label.eq_ignore_ascii_case(name));
        let columns = if self.wanted.is_empty() {
            languages::columns(&labels, &langs)?
        } else {
            let column = |name: &String| number(name).or_else(|| find(name));
            let columns: Vec<_> = self.wanted.iter().map(column).collect::<Option<_>>()?;
            if self.wanted.iter().all(|name| number(name).is_some()) {
                let chosen = columns.iter().map(|&column| labels.get(column).copied());
                languages::columns(&chosen.collect::<Option<Vec<_>>>()?, &langs)?;
            }
            columns
        };
        let id = find("id").or_else(|| find("sent_id")).filter(|id| !columns.contains(id));
        Some(Header { cells: cells.to_vec(), columns, id })
    }

    /// The column of each language in this row.
    fn columns(&self, cells: &[String]) -> Result<Vec<usize>, Cause> {
        let (columns, most) = match &self.header {
            Some(header) => (header.columns.clone(), header.cells.len()),
            None if self.wanted.is_empty() => ((0..self.langs.len()).collect(), self.langs.len()),
            None => {
                let unknown = |name: &str| format!("no header names a column {}", quote(name));
                let columns = self.wanted.iter().map(|n| number(n).ok_or_else(|| unknown(n)));
                (columns.collect::<Result<Vec<_>, _>>()?, usize::MAX)
            }
        };
        let width = cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |at| at + 1);
        let between = if self.format == InputFormat::Csv { "comma" } else { "tab or |||" };
        match columns.iter().find(|&&column| column >= cells.len()) {
            Some(_) if cells.len() == 1 => {
                let hint = "check --from, or name one language with --langs";
                Err(format!("no {between} between the two sentences; {hint}").into())
            }
            Some(column) => Err(format!("no column {} among {}", column + 1, cells.len()).into()),
            None if width > most && self.header.is_some() => {
                Err(format!("{width} columns, but the header has {most}; is a {between} astray?"))?
            }
            None if width > most => {
                Err(format!("{width} columns, where {most} are expected; choose with --columns"))?
            }
            None => Ok(columns),
        }
    }

    /// The cells of the CSV row that starts with this line, and may go on inside quotes.
    fn csv_cells(&mut self, mut row: Block) -> Result<Vec<String>, Error> {
        if row.text.trim().is_empty() {
            return Ok(Vec::new());
        }
        if let (None, Some(&[separator])) =
            (&self.csv, row.text.strip_prefix("sep=").map(str::as_bytes))
        {
            self.csv = Some((separator, csv_reader(separator)));
            return Ok(Vec::new());
        }
        if let (None, Some(separator)) = (&self.csv, separator(&row.text, self.langs.len())) {
            self.csv = Some((separator, csv_reader(separator)));
        }
        let mut commas = None;
        let reader = match &mut self.csv {
            Some((_, reader)) => reader,
            None => commas.insert(csv_reader(b',')),
        };
        for lines in 1..=CELL_LINES {
            if let Some(cells) = split_csv(reader, &row.text) {
                if lines > 1 && row.text.matches('"').count() % 2 == 1 {
                    break;
                }
                return Ok(cells);
            }
            let Some(line) = self.input.next_line() else { break };
            row = join(row, line?)?;
        }
        let last = row.line + row.text.matches('\n').count();
        Err(row.error(0, format!("a quote opens a cell and is not closed by line {last}")))
    }
}

fn number(name: &str) -> Option<usize> {
    name.parse::<usize>().ok()?.checked_sub(1)
}

fn plain_cells(line: &str) -> Vec<String> {
    if line.contains('\t') || !line.contains("|||") {
        return line.split('\t').map(String::from).collect();
    }
    line.split("|||").map(|cell| cell.trim_matches(' ').to_owned()).collect()
}

/// The first comma, semicolon or tab outside quotes that is not followed by a space, as one in a
/// sentence is. Spreadsheets write semicolons where the comma is the decimal mark.
fn separator(line: &str, columns: usize) -> Option<u8> {
    let mut quoted = false;
    let bytes = line.as_bytes();
    let at = (0..bytes.len()).find(|&at| {
        quoted ^= bytes[at] == b'"';
        let in_number = bytes
            .get(at.wrapping_sub(1)..at + 4)
            .is_some_and(|around| around.iter().filter(|byte| byte.is_ascii_digit()).count() == 4);
        !quoted && !in_number && b",;\t".contains(&bytes[at]) && bytes.get(at + 1) != Some(&b' ')
    });
    at.map(|at| bytes[at]).or((columns == 1).then_some(b','))
}

fn csv_reader(separator: u8) -> csv_core::Reader {
    ReaderBuilder::new().delimiter(separator).terminator(Terminator::Any(b'\n')).build()
}

/// The cells of a row; `None` if it ends inside quotes.
fn split_csv(reader: &mut csv_core::Reader, row: &str) -> Option<Vec<String>> {
    reader.reset();
    let row = format!("{row}\n");
    let (mut rest, mut cell, mut cells) = (row.as_bytes(), vec![0; row.len()], Vec::new());
    loop {
        let (result, read, written) = reader.read_field(rest, &mut cell);
        let ReadFieldResult::Field { record_end } = result else { return None };
        cells.push(String::from_utf8_lossy(&cell[..written]).into_owned());
        rest = &rest[read..];
        if record_end {
            return Some(cells);
        }
    }
}
