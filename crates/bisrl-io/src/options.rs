use std::path::{Path, PathBuf};

use crate::{Cause, Encoding, Error, Hint, Input, InputFormat, Quoting};

/// How to read pairs.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// One language or two, in input order.
    pub langs: Vec<String>,
    /// Whether a file that names its source language, as XLIFF and gettext do, may put that first.
    pub follow_direction: bool,
    /// The files' format; by default each goes by its extension.
    pub format: Option<InputFormat>,
    /// The files' encoding.
    pub encoding: Encoding,
    /// For each language, its column by name or by number from 1, its JSON key or its TMX tag.
    pub columns: Vec<String>,
    /// How cells are quoted; by default the file shows it.
    pub quoting: Option<Quoting>,
    /// A workbook's sheet; by default the first that may hold pairs.
    pub sheet: Option<String>,
    /// Whether to read CoNLL-2009's gold columns in place of the predicted ones.
    pub gold_syntax: bool,
    /// For each file, another with its roles: Universal PropBank 2.0 stand-off, PropBank pointers
    /// or CoNLL-2005 props. By default, brackets take the `.prop` file beside them.
    pub roles: Vec<PathBuf>,
    /// A file of word alignments, from Pharaoh or GIZA++.
    pub alignment: Option<PathBuf>,
    /// Whether the words in Pharaoh's format count from 1.
    pub align_from_one: bool,
    /// Whether to skip the checks that the files are in their languages and belong together.
    pub unchecked: bool,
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
            align_from_one: false,
            unchecked: false,
            follow_direction: false,
            quoting: None,
            sheet: None,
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
    let unfit = |message: &str, hint| Cause::Unfit(message.to_owned(), hint);
    let these = |langs: &str| Hint::TheseLanguages(langs.to_owned());
    let cause = match (files, langs) {
        (0 | 3.., _) | (_, 0 | 3..) => "give one or two files, and one or two languages".into(),
        (2, 1) => unfit("two files need two languages", these("zh,en")),
        (1, 2) if !whole => unfit(
            "this format has one language to a file, so a pair takes two files",
            these(&options.langs[1]),
        ),
        _ if ![0, langs].contains(&options.columns.len()) => {
            unfit("each language needs a column", Hint::Columns)
        }
        _ if options.columns.iter().any(|column| column == "0") => {
            unfit("columns count from 1", Hint::Columns)
        }
        _ if ![0, files].contains(&options.roles.len()) => {
            unfit("each input needs a file of roles", Hint::Roles)
        }
        _ if whole && !options.roles.is_empty() => {
            unfit("a file of roles needs input in columns or brackets", Hint::Roles)
        }
        (_, 1) if options.alignment.is_some() => "an alignment needs two languages".into(),
        _ => return Ok(()),
    };
    Err(Error::new(name, None, cause))
}
