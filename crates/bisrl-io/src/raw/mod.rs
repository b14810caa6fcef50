//! Raw text in tables, translation memories and translators' files.

pub(crate) mod cells;
pub(crate) mod csv_out;
mod inline;
pub(crate) mod lines;
pub(crate) mod po;
pub(crate) mod rows;
pub(crate) mod tmx;
pub(crate) mod units;
pub(crate) mod xliff;
pub(crate) mod xlsx;

use std::sync::Arc;

/// The text of a pair, or of one side.
#[derive(Debug, Clone)]
pub(crate) struct Texts {
    pub(crate) file: Arc<str>,
    pub(crate) line: usize,
    pub(crate) id: Option<String>,
    /// One for each language that the file is read for.
    pub(crate) sides: Vec<String>,
}
