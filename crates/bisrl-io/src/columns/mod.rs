//! Formats with a row per word and a blank line after each sentence.

pub(crate) mod conll2000;
pub(crate) mod conll2009;
pub(crate) mod conllu;
pub(crate) mod conllu_out;
mod heads;
pub(crate) mod kept;
pub(crate) mod line;
pub(crate) mod spans;
pub(crate) mod spans_out;
pub(crate) mod standoff;
pub(crate) mod surface;
pub(crate) mod table;
