//! Finds the sentences in a table's rows: its title, its header and its columns.

use std::collections::VecDeque;

use super::Texts;
use super::cells::{Cells, Row};
use crate::error::quote;
use crate::{Cause, Error, Hint, Input, InputFormat, Quoting, languages};

/// The most rows that a title takes, with the empty ones around it.
const TITLE_ROWS: usize = 10;

/// What the user asks of a table.
pub(crate) struct Wanted {
    pub(crate) langs: Vec<String>,
    /// Each language's column, by name or by number from 1, if the user chose them.
    pub(crate) columns: Vec<String>,
    /// Whether the file goes row by row with another, so that an empty row is a sentence.
    pub(crate) in_step: bool,
}

struct Header {
    cells: Vec<String>,
    columns: Vec<usize>,
    id: Option<usize>,
    /// Whether rows start with a number that the header has no cell for, as R writes them. The
    /// first row shows it.
    numbered: Option<bool>,
}

pub(crate) struct Rows {
    /// Rows that were read already, and where the others come from.
    ahead: VecDeque<Result<Row, Error>>,
    rest: Option<Cells>,
    between: &'static str,
    wanted: Wanted,
    header: Option<Header>,
    /// Whether a header may still come: no row has had a cell for each language.
    at_top: bool,
}

impl Rows {
    pub(crate) fn of_text(
        input: Input,
        format: InputFormat,
        quoting: Option<Quoting>,
        wanted: Wanted,
    ) -> Self {
        let csv = format == InputFormat::Csv;
        let cells = Cells::new(input, csv, quoting, |cells| wanted.header(cells).is_some());
        Self::new(VecDeque::new(), Some(cells), if csv { "comma" } else { "tab or |||" }, wanted)
    }

    pub(crate) fn of_sheet(rows: Vec<Row>, wanted: Wanted) -> Self {
        Self::new(rows.into_iter().map(Ok).collect(), None, "column break", wanted)
    }

    fn new(
        ahead: VecDeque<Result<Row, Error>>,
        rest: Option<Cells>,
        between: &'static str,
        wanted: Wanted,
    ) -> Self {
        let mut rows = Self { ahead, rest, between, wanted, header: None, at_top: true };
        if let Some(cells) = rows.rest.as_mut().filter(|cells| cells.may_read_ahead()) {
            rows.ahead.extend(std::iter::from_fn(|| cells.next()).take(TITLE_ROWS + 1));
        }
        rows.skip_title();
        rows
    }

    /// A title is the rows of one cell above a header. Without a header, an empty row sets it off
    /// from the pairs, and it does not end as a sentence does.
    fn skip_title(&mut self) {
        let rows = self.ahead.iter().take(TITLE_ROWS + 1).map_while(|row| row.as_ref().ok());
        let rows: Vec<_> = rows.collect();
        let Some(first) = rows.iter().position(|row| row.filled().count() > 1) else { return };
        let is_sentence = |cell: &str| cell.ends_with(['.', '!', '?', '。', '！', '？', '"', '”']);
        let set_off = || {
            let last = rows[..first].iter().rposition(|row| row.filled().count() == 0)?;
            let title = !rows[..last].iter().flat_map(|row| row.filled()).any(is_sentence);
            (title && !self.wanted.in_step).then_some(last)
        };
        let headed = self.wanted.header(&rows[first].cells).map(|_| first);
        for row in self.ahead.drain(..headed.or_else(set_off).unwrap_or(0)).flatten() {
            if row.filled().count() > 0 {
                tracing::warn!("{}", Error::new(&row.file, row.line, "skipped as a title"));
            }
        }
    }

    pub(crate) fn next(&mut self) -> Option<Result<Texts, Error>> {
        loop {
            let row = self.ahead.pop_front().or_else(|| self.rest.as_mut()?.next())?;
            if let Some(texts) = row.and_then(|row| self.texts(row)).transpose() {
                return Some(texts);
            }
        }
    }

    /// The texts in a row; `None` for a header or an empty row.
    fn texts(&mut self, row: Row) -> Result<Option<Texts>, Error> {
        let filled = row.filled().count();
        let Row { file, line, mut cells } = row;
        if filled == 0 {
            let sides = vec![String::new()];
            return Ok(self.wanted.in_step.then_some(Texts { file, line, id: None, sides }));
        }
        if self.header.is_none() && self.at_top {
            self.header = self.wanted.header(&cells);
            self.at_top = filled < self.wanted.langs.len();
        }
        if let Some(header) = &mut self.header {
            if header.cells == cells {
                return Ok(None);
            }
            let numbered = cells.len() == header.cells.len() + 1 && number(&cells[0]).is_some();
            let likely =
                header.columns.contains(&0) || cells.get(1).is_some_and(|c| number(c).is_some());
            if *header.numbered.get_or_insert(numbered && likely) {
                cells.remove(0);
            }
        }
        let columns = self.columns(&cells).map_err(|cause| Error::new(&file, line, cause))?;
        let id = self.header.as_ref().and_then(|header| cells.get(header.id?));
        let id = id.map(|id| id.trim().to_owned()).filter(|id| !id.is_empty());
        let sides = columns.iter().map(|&column| cells[column].clone()).collect();
        Ok(Some(Texts { file, line, id, sides }))
    }

    /// The column of each language in this row.
    fn columns(&self, cells: &[String]) -> Result<Vec<usize>, Cause> {
        let (Wanted { langs, columns, .. }, between) = (&self.wanted, self.between);
        let unfit = |message| Cause::Unfit(message, Hint::Columns);
        let (columns, most) = match &self.header {
            Some(header) => (header.columns.clone(), header.cells.len()),
            None if columns.is_empty() => ((0..langs.len()).collect(), langs.len()),
            None => {
                let unknown =
                    |name: &str| unfit(format!("no header names a column {}", quote(name)));
                let columns = columns.iter().map(|name| number(name).ok_or_else(|| unknown(name)));
                (columns.collect::<Result<Vec<_>, _>>()?, usize::MAX)
            }
        };
        let width = cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |at| at + 1);
        match columns.iter().find(|&&column| column >= cells.len()) {
            Some(_) if cells.len() == 1 => {
                Err(Cause::Unfit(format!("no {between} between the two sentences"), Hint::Format))
            }
            Some(column) => Err(format!("no column {} among {}", column + 1, cells.len()).into()),
            None if width > most && self.header.is_some() => {
                Err(format!("{width} columns, but the header has {most}; is a {between} astray?"))?
            }
            None if width > most => {
                Err(unfit(format!("{width} columns, where {most} are expected")))
            }
            None => Ok(columns),
        }
    }
}

impl Wanted {
    fn header(&self, cells: &[String]) -> Option<Header> {
        let labels: Vec<_> = cells.iter().map(|cell| cell.trim()).collect();
        let langs: Vec<_> = self.langs.iter().map(String::as_str).collect();
        let find = |name: &str| labels.iter().position(|label| label.eq_ignore_ascii_case(name));
        let columns = if self.columns.is_empty() {
            languages::columns(&labels, &langs)?
        } else {
            let column = |name: &String| number(name).or_else(|| find(name));
            let columns: Vec<_> = self.columns.iter().map(column).collect::<Option<_>>()?;
            if self.columns.iter().all(|name| number(name).is_some()) {
                let chosen = columns.iter().map(|&column| labels.get(column).copied());
                languages::columns(&chosen.collect::<Option<Vec<_>>>()?, &langs)?;
            }
            columns
        };
        let id = find("id").or_else(|| find("sent_id")).filter(|id| !columns.contains(id));
        Some(Header { cells: cells.to_vec(), columns, id, numbered: None })
    }
}

fn number(name: &str) -> Option<usize> {
    name.parse::<usize>().ok()?.checked_sub(1)
}
