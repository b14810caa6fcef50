use std::path::{Path, PathBuf};

use crate::{Encoding, Error, Input, InputFormat};

/// How to read pairs.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// One language or two, in input order.
    pub langs: Vec<String>,
    /// The files' format; by default each goes by its extension.
    pub format: Option<InputFormat>,
    /// The files' encoding.
    pub encoding: Encoding,
    /// For each language, its column by name or by number from 1, its JSON key or its TMX tag.
    pub columns: Vec<String>,
    /// Whether to read CoNLL-2009's gold columns in place of the predicted ones.
    pub gold_syntax: bool,
    /// For each file, another with its roles: Universal PropBank 2.0 stand-off, PropBank pointers
    /// or CoNLL-2005 props. By default, brackets take the `.prop` file beside them.
    pub roles: Vec<PathBuf>,
    /// A file of word alignments, from Pharaoh or GIZA++.
    pub alignment: Option<PathBuf>,
}

impl ReadOptions {
    /// The defaults for these languages.
    pub fn new(langs: &[impl AsRef<str>]) -> Self {
        Self {
            langs: langs.iter().map(|lang| lang.as_ref().to_owned()).collect(),
            format: None,
            encoding: Encoding::default(),
            columns: Vec::new(),
            gold_syntax: false,
            roles: Vec::new(),
            alignment: None,
        }
    }

    /// The format in which a file is read.
    pub fn format_of(&self, path: impl AsRef<Path>) -> InputFormat {
        self.format.unwrap_or_else(|| InputFormat::of(path))
    }
}

/// Checks that the files, the languages and the options fit one another.
pub(crate) fn check(inputs: &[Input], options: &ReadOptions) -> Result<(), Error> {
    let name = inputs.first().map_or("the input", Input::name);
    let (files, langs) = (inputs.len(), options.langs.len());
    let whole = inputs.iter().any(|input| !options.format_of(input.name()).is_one_sided());
    let cause = match (files, langs) {
        (0 | 3.., _) | (_, 0 | 3..) => "give one or two files, and one or two languages",
        (2, 1) => "two files need two languages, as in --langs zh,en",
        (1, 2) if !whole => {
            "this format has one language to a file: give two files, or name the language, as in --langs en"
        }
        _ if ![0, langs].contains(&options.columns.len()) => {
            "--columns needs a column for each language"
        }
        _ if options.columns.iter().any(|column| column == "0") => "--columns counts from 1",
        _ if ![0, files].contains(&options.roles.len()) => "--roles needs a file for each input",
        _ if whole && !options.roles.is_empty() => "--roles needs input in columns or brackets",
        (_, 1) if options.alignment.is_some() => "an alignment needs two languages",
        _ => return Ok(()),
    };
    Err(Error::new(name, None, cause))
}
