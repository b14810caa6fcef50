//! Excel's workbooks.

use std::io::{Cursor, Read};
use std::sync::Arc;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::rows::Row;
use crate::error::quote;
use crate::limits::{SHEET_BYTES, TOO_WIDE};
use crate::{Cause, Error, Hint, Input};

type Workbook = Xlsx<Cursor<Vec<u8>>>;

fn malformed(error: XlsxError) -> Cause {
    format!("not a workbook that can be read: {:.200}", error.to_string()).into()
}

/// The rows of the named sheet, or of the first visible one that has any.
pub(crate) fn rows(input: Input, sheet: Option<&str>) -> Result<Vec<Row>, Error> {
    let file: Arc<str> = input.name().into();
    read(input, sheet, &file).map_err(|cause| Error::new(&file, None, cause))
}

fn read(input: Input, wanted: Option<&str>, file: &Arc<str>) -> Result<Vec<Row>, Cause> {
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
    let mut rows = Vec::new();
    for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        if rows.is_empty() {
            rows = sheet_rows(&mut workbook, &sheet.name, usize::MAX, file)?;
        } else if !sheet_rows(&mut workbook, &sheet.name, 1, file)?.is_empty() {
            tracing::warn!("{file}: one sheet is read, and {} is left out", quote(&sheet.name));
        }
    }
    Ok(rows)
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
