//! Raw text in tables and translation memories.

pub(crate) mod csv_out;
pub(crate) mod rows;
pub(crate) mod tmx;

use std::sync::Arc;

/// The text of a pair, or of one side.
#[derive(Debug)]
pub(crate) struct Texts {
    pub(crate) file: Arc<str>,
    pub(crate) line: usize,
    pub(crate) id: Option<String>,
    /// One for each language that the file is read for.
    pub(crate) sides: Vec<String>,
}
