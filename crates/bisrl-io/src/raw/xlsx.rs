//! Excel's workbooks.

use std::io::{Cursor, Read};
use std::sync::Arc;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::cells::Row;
use crate::error::quote;
use crate::limits::{SHEET_BYTES, TOO_WIDE};
use crate::{Cause, Error, Hint, Input};

type Workbook = Xlsx<Cursor<Vec<u8>>>;

/// A sheet is chosen by so many of its cells.
const FIRST_CELLS: usize = 100;

fn malformed(error: XlsxError) -> Cause {
    format!("not a workbook that can be read: {:.200}", error.to_string()).into()
}

/// The rows of the named sheet, or of the first visible one with a cell for each of so many languages.
pub(crate) fn rows(input: Input, sheet: Option<&str>, langs: usize) -> Result<Vec<Row>, Error> {
    let file: Arc<str> = input.name().into();
    read(input, sheet, langs, &file).map_err(|cause| Error::new(&file, None, cause))
}

fn read(
    input: Input,
    wanted: Option<&str>,
    langs: usize,
    file: &Arc<str>,
) -> Result<Vec<Row>, Cause> {
    let mut bytes = Vec::new();
    if input.into_bytes().take(SHEET_BYTES as u64).read_to_end(&mut bytes)? == SHEET_BYTES {
        return Err(TOO_WIDE);
    }
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(malformed)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    if let Some(wanted) = wanted {
        let Some(sheet) = sheets.iter().find(|sheet| sheet.name.eq_ignore_ascii_case(wanted))
        else {
            let names: Vec<_> = sheets.iter().map(|sheet| quote(&sheet.name)).collect();
            let message = format!("no sheet is named {}, only {}", quote(wanted), names.join(", "));
            return Err(Cause::Unfit(message, Hint::Sheet));
        };
        return sheet_rows(&mut workbook, &sheet.name, usize::MAX, file);
    }
    let mut filled = Vec::new();
    for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let first = sheet_rows(&mut workbook, &sheet.name, FIRST_CELLS, file)?;
        filled.extend(
            first.iter().map(|row| row.filled().count()).max().map(|wide| (&sheet.name, wide)),
        );
    }
    let Some(&(name, _)) = filled.iter().min_by_key(|(_, wide)| *wide < langs) else {
        return Ok(Vec::new());
    };
    for (other, _) in filled.iter().filter(|(other, _)| *other != name) {
        tracing::warn!(
            "{file}: the sheet {} is read, and {} is left out",
            quote(name),
            quote(other)
        );
    }
    sheet_rows(&mut workbook, name, usize::MAX, file)
}

/// The rows that so many filled cells take, all of one width.
fn sheet_rows(
    workbook: &mut Workbook,
    name: &str,
    most: usize,
    file: &Arc<str>,
) -> Result<Vec<Row>, Cause> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(malformed)?;
    let (mut cells, mut bytes) = (Vec::new(), 0);
    while let Some(cell) = reader.next_cell().map_err(malformed)?.filter(|_| cells.len() < most) {
        if *cell.get_value() != DataRef::Empty {
            let ((row, column), text) =
                (cell.get_position(), Data::from(cell.get_value().clone()).to_string());
            bytes += text.len() + size_of::<String>();
            cells.push((row as usize, column as usize, text));
        }
        if bytes > SHEET_BYTES {
            return Err(TOO_WIDE);
        }
    }
    let height = cells.iter().map(|cell| cell.0 + 1).max().unwrap_or(0);
    let width = cells.iter().map(|cell| cell.1 + 1).max().unwrap_or(0);
    if height.saturating_mul(width + 2) > SHEET_BYTES / size_of::<String>() {
        return Err(TOO_WIDE);
    }
    let row = |line| Row { file: file.clone(), line, cells: vec![String::new(); width] };
    let mut rows: Vec<_> = (1..=height).map(row).collect();
    cells.into_iter().for_each(|(row, column, text)| rows[row].cells[column] = text);
    Ok(rows)
}
