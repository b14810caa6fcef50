//! Reads and writes parallel text, treebanks, PropBanks, frame files and word alignments.
//!
//! This is the only crate of bisrl that knows a text format, and it knows no model. A [`Reader`]
//! streams pairs from files, a [`Writer`] renders them, and an [`Input`] reads the lists that
//! training needs. Errors name the file, the line and the cause.
//!
//! ```
//! use bisrl_io::{Buffers, Encoding, Input, OutputFormat, ReadOptions, Reader, Writer};
//!
//! let trees = "(TOP (S (NP-SBJ (NNS Owls)) (VP (VBP hunt))))";
//! let input = Input::new("owls.mrg", trees.as_bytes(), Encoding::default())?;
//! let reader = Reader::new(vec![input], &ReadOptions::new(&["en"]))?;
//!
//! let (writer, mut out) = (Writer::after(&reader, OutputFormat::Ud), Buffers::default());
//! for record in reader {
//!     writer.record(&record?.parse()?, &mut out);
//! }
//! assert!(String::from_utf8_lossy(&out[0]).contains("1\tOwls\t_\t_\tNNS\t_\t2\tdep"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alignments;
mod bytes;
mod columns;
mod error;
mod files;
mod format;
mod frames;
mod gauge;
mod hint;
mod input;
mod json;
mod languages;
pub mod limits;
mod lists;
mod losses;
mod metered;
mod options;
mod raw;
mod reader;
mod record;
mod resume;
mod script;
mod side;
mod survey;
mod trees;
mod view;
mod writer;
mod xml;

pub use bytes::Encoding;
pub use error::{Cause, Error};
pub use files::{read_cedict, read_conllu, read_links, read_pairs, read_pharaoh, write_conllu};
pub use format::{InputFormat, OutputFormat, Quoting};
pub use frames::{read_aliases, read_frames, read_glossary};
pub use gauge::Gauge;
pub use hint::Hint;
pub use input::Input;
pub use json::read::parse_json;
pub use json::write::{render_json, render_scores};
pub use lists::{DictionaryEntry, ListedWord};
pub use options::ReadOptions;
pub use reader::Reader;
pub use record::{Failure, Record, Unparsed};
pub use trees::parallel::ParallelMap;
pub use view::explanation::Explanation;
pub use view::summary::Counts;
pub use writer::{Buffers, Writer};
