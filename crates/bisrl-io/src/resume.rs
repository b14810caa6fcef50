//! Finds the records in what an earlier run wrote.

use std::io::{self, BufRead};

use crate::{OutputFormat as Format, Unparsed, Writer};

impl Writer {
    /// Reads from one file of an earlier output what may stand for this record: its line, its block,
    /// or the rows with its id. It is `None` where the format does not show where a record ends.
    ///
    /// # Errors
    /// The output cannot be read.
    pub fn earlier(
        &self,
        record: &Unparsed,
        output: &mut impl BufRead,
    ) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        match self.format {
            Format::Text | Format::Html => return Ok(None),
            Format::Jsonl | Format::Scores | Format::Tsv | Format::Pharaoh | Format::Brackets => {
                output.read_until(b'\n', &mut bytes)?;
            }
            Format::Csv => {
                let mut failure = crate::Buffers::default();
                self.failure(&record.id(), "", &mut failure);
                let first_cell = failure[0].trim_ascii_end();
                let id = &first_cell
                    [..first_cell.iter().rposition(|&b| b != b',').map_or(0, |at| at + 1)];
                loop {
                    let start = bytes.len();
                    // A line feed inside a cell leaves its quote open.
                    while output.read_until(b'\n', &mut bytes)? > 0
                        && memchr::memchr_iter(b'"', &bytes[start..]).count() % 2 == 1
                    {
                    }
                    if !bytes[start..].strip_prefix(id).is_some_and(|rest| rest.starts_with(b",")) {
                        // A row that is cut short may be this record's.
                        bytes.truncate(if bytes.ends_with(b"\n") { start } else { bytes.len() });
                        break;
                    }
                }
            }
            _ => while !bytes.ends_with(b"\n\n") && output.read_until(b'\n', &mut bytes)? > 0 {},
        }
        Ok(Some(bytes))
    }
}
