//! Options that several commands share.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use bisrl::io::{Encoding, InputFormat, Quoting, ReadOptions};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Parses one of a library type's names, and lists them in the help.
pub(crate) fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: Display> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse().map_err(|e: T::Err| e.to_string()))
}

pub(crate) fn language(code: &str) -> Result<String, &'static str> {
    let code = code.trim();
    let plain = code.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    if plain && !code.is_empty() {
        Ok(code.to_owned())
    } else {
        Err("expected a language's code, such as zh")
    }
}

pub(crate) fn share(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}

/// How files are read.
#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct Reading {
    /// One language or two, in input order [default: zh,en]
    #[arg(long, value_name = "LANG,LANG", value_delimiter = ',', value_parser = language)]
    langs: Vec<String>,
    /// The input's format [default: by extension]
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<InputFormat>(InputFormat::NAMES))]
    from: Option<InputFormat>,
    /// The input's encoding, such as gb18030 or big5 [default: UTF-8, or by byte order mark]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// Whether a table's cells are quoted as in CSV [default: as the file shows]
    #[arg(long, value_name = "HOW", value_parser = one_of::<Quoting>(Quoting::NAMES))]
    quoting: Option<Quoting>,
    /// A workbook's sheet [default: the first]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The number of a sentence's first word in Pharaoh's format
    #[arg(long, value_name = "0|1", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=1))]
    align_base: u8,
    /// Skip the checks that files are in their languages and belong together
    #[arg(long)]
    unchecked: bool,
    /// Read CoNLL-2009's gold columns, in place of the predicted ones
    #[arg(long)]
    gold_syntax: bool,
}

impl Reading {
    pub(crate) fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::new(&["zh", "en"]);
        if self.names_languages() {
            options.langs.clone_from(&self.langs);
        }
        options.format = self.from;
        options.encoding = self.encoding.unwrap_or_default();
        (options.quoting, options.sheet) = (self.quoting, self.sheet.clone());
        (options.gold_syntax, options.unchecked) = (self.gold_syntax, self.unchecked);
        options.align_from_one = self.align_base == 1;
        options
    }

    pub(crate) fn names_languages(&self) -> bool {
        !self.langs.is_empty()
    }

    /// The options for files that no model will see: one annotated file need not name its language.
    pub(crate) fn options_for(&self, paths: &[PathBuf]) -> ReadOptions {
        let mut options = self.options();
        if !self.names_languages()
            && matches!(paths, [path] if options.format_of(path).is_one_sided())
        {
            options.langs = vec![UNKNOWN.to_owned()];
        }
        options
    }
}

/// The code for an undetermined language.
pub(crate) const UNKNOWN: &str = "und";
