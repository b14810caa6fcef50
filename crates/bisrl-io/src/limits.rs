//! The largest input that the readers take. Each limit is far above real text.

use crate::Cause;

/// The most bytes in a line, or in a record of several lines.
pub const RECORD_BYTES: usize = 4 << 20;

/// The most words in a sentence.
pub const WORDS: usize = 5_000;

/// The most arguments in a sentence, over all its frames.
pub const ARGUMENTS: usize = 5_000;

/// The deepest nesting of brackets or XML elements.
pub const DEPTH: usize = 500;

/// The most lines in a quoted cell.
pub const CELL_LINES: usize = 200;

/// The most bytes in a workbook, and in the cells of its sheet, which are held in memory.
pub const SHEET_BYTES: usize = 512 << 20;

/// The most scores of one predicate, over all its candidates and their roles. Decoding a pair of
/// predicates takes time and memory in the product of their numbers.
pub const SCORES: usize = 2_000;

/// The most candidates of one predicate.
pub const CANDIDATES: usize = 250;

pub(crate) const TOO_WIDE: Cause = Cause::Limit { what: "bytes in a workbook", limit: SHEET_BYTES };
pub(crate) const TOO_CROWDED: Cause =
    Cause::Limit { what: "candidates for a predicate", limit: CANDIDATES };
pub(crate) const TOO_DENSE: Cause = Cause::Limit { what: "scores for a predicate", limit: SCORES };
pub(crate) const TOO_LARGE: Cause =
    Cause::Limit { what: "bytes in a line or record", limit: RECORD_BYTES };
pub(crate) const TOO_LONG: Cause = Cause::Limit { what: "words in a sentence", limit: WORDS };
pub(crate) const TOO_DEEP: Cause = Cause::Limit { what: "levels of nesting", limit: DEPTH };
pub(crate) const TOO_MANY: Cause =
    Cause::Limit { what: "arguments in a sentence", limit: ARGUMENTS };

/// The languages and the encoding are judged on so many records.
pub(crate) const SAMPLE: usize = 1000;
