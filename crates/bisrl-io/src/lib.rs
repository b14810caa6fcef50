//! Reads and writes treebanks, PropBanks, alignments and parallel text.

mod alignments;
mod columns;
mod error;
mod files;
mod input;
mod json_out;
pub mod limits;
mod lists;

pub use error::{Cause, Error};
pub use files::{
    read_cedict, read_conllu, read_links, read_pairs, read_pharaoh, write_conllu, write_jsonl,
};
pub use input::{Encoding, Input};
pub use json_out::render_json;
pub use lists::{DictionaryEntry, ListedWord};
