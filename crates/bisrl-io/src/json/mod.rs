//! JSON Lines: raw pairs, records and scored candidates.

pub(crate) mod read;
mod side;
pub(crate) mod write;
