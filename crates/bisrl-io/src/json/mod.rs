//! JSON Lines: raw pairs, records and scored candidates.

pub(crate) mod document;
pub(crate) mod read;
mod side;
pub(crate) mod write;

use serde::Deserialize;

use crate::Cause;

fn decode<'a, T: Deserialize<'a>>(what: &str, json: &'a str) -> Result<T, Cause> {
    serde_json::from_str(json).map_err(|error| malformed(what, &error))
}

fn malformed(what: &str, error: &serde_json::Error) -> Cause {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    format!("bad {what}: {cause:.200}").into()
}
