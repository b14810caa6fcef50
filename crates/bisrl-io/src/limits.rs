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

pub(crate) const TOO_LARGE: Cause =
    Cause::Limit { what: "bytes in a line or record", limit: RECORD_BYTES };
pub(crate) const TOO_LONG: Cause = Cause::Limit { what: "words in a sentence", limit: WORDS };
pub(crate) const TOO_DEEP: Cause = Cause::Limit { what: "levels of nesting", limit: DEPTH };
pub(crate) const TOO_MANY: Cause =
    Cause::Limit { what: "arguments in a sentence", limit: ARGUMENTS };
