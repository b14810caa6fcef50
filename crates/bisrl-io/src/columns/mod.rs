//! Formats with a row per word and a blank line after each sentence.

pub(crate) mod conllu;
pub(crate) mod conllu_out;
pub(crate) mod surface;
pub(crate) mod table;
