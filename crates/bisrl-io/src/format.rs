use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::Cause;

macro_rules! formats {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$about])* $variant,)*
        }

        impl $name {
            /// The formats' names, as `from_str` takes them.
            pub const NAMES: &[&str] = &[$($text),*];
        }

        impl FromStr for $name {
            type Err = Cause;

            fn from_str(name: &str) -> Result<Self, Cause> {
                match name {
                    $($text => Ok(Self::$variant),)*
                    _ => Err(format!("expected one of: {}", Self::NAMES.join(", ")).into()),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $(Self::$variant => $text,)*
                })
            }
        }
    };
}

formats! {
    /// A format that sentences are read from.
    InputFormat {
        /// Plain text: a sentence on each line, or a pair with a tab or `|||` between.
        Text = "text",
        /// Cells between tabs.
        Tsv = "tsv",
        /// Cells between commas or semicolons, quoted as in RFC 4180.
        Csv = "csv",
        /// Translation Memory eXchange.
        Tmx = "tmx",
        /// XLIFF 1.2 or 2.
        Xliff = "xliff",
        /// A catalogue of GNU gettext.
        Po = "po",
        /// A sheet of an Excel workbook.
        Xlsx = "xlsx",
        /// A JSON array of what a line of JSON Lines holds; or else JSON Lines.
        Json = "json",
        /// JSON Lines: raw pairs, or bisrl's own records.
        Jsonl = "jsonl",
        /// JSON Lines that must have scored candidates.
        Scores = "scores",
        /// CoNLL-U, CoNLL-U Plus, or either layout of Universal PropBank 1.0.
        Conllu = "conllu",
        /// CoNLL-2005: the props alone, or after columns of words and syntax.
        Conll2005 = "conll2005",
        /// CoNLL-2009.
        Conll2009 = "conll2009",
        /// CoNLL-2012.
        Conll2012 = "conll2012",
        /// The eight fixed columns of the PropBank release's `.gold_skel` files.
        Skel = "skel",
        /// Treebank brackets, with or without traces.
        Brackets = "brackets",
    }
}

formats! {
    /// A format that records are written in.
    OutputFormat {
        /// For reading in a terminal.
        Text = "text",
        /// One self-contained page.
        Html = "html",
        /// JSON Lines, a record per pair.
        Jsonl = "jsonl",
        /// JSON Lines with syntax and scored candidates.
        Scores = "scores",
        /// A row per argument, for spreadsheets.
        Csv = "csv",
        /// The sentences' text, with a tab between.
        Tsv = "tsv",
        /// Word alignments, as in `0-0 1-2`.
        Pharaoh = "pharaoh",
        /// CoNLL-U Plus, with the three columns of Universal PropBank 2.0.
        Conllu = "conllu",
        /// CoNLL-U without roles.
        Ud = "ud",
        /// Universal PropBank 1.0 in its English layout.
        Up1English = "up1-en",
        /// Universal PropBank 1.0 in its Chinese layout.
        Up1Chinese = "up1-zh",
        /// The stand-off columns of Universal PropBank 2.0.
        Up2 = "up2",
        /// CoNLL-2005 with words and syntax.
        Conll2005 = "conll2005",
        /// CoNLL-2005's props alone, as `srl-eval.pl` takes them.
        Props = "props",
        /// CoNLL-2009.
        Conll2009 = "conll2009",
        /// CoNLL-2012.
        Conll2012 = "conll2012",
        /// Treebank brackets, a tree on each line.
        Brackets = "brackets",
    }
}

formats! {
    /// How a table's cells are quoted.
    Quoting {
        /// As in CSV: a cell that starts with a quote mark is quoted.
        Csv = "csv",
        /// Not at all: every quote mark is text.
        None = "none",
    }
}

/// The extensions of common formats that bisrl neither reads nor writes.
const FOREIGN: &str = "arrow avro bz2 db doc docx feather gz h5 jpg md mo npy npz ods odt orc \
    parquet pdf pickle pkl png rds rtf sqlite svg tar toml xls xlsb xml xz yaml yml zip zst";

impl InputFormat {
    /// The format that a file's extension stands for, under any `.gz`. The default is `Text`.
    pub fn of(path: impl AsRef<Path>) -> Self {
        match extension(path.as_ref()).as_str() {
            "tsv" | "tab" => Self::Tsv,
            "csv" => Self::Csv,
            "tmx" => Self::Tmx,
            "xlf" | "xliff" | "sdlxliff" | "mqxliff" | "mxliff" => Self::Xliff,
            "po" | "pot" => Self::Po,
            "xlsx" | "xlsm" => Self::Xlsx,
            "json" => Self::Json,
            "jsonl" | "ndjson" => Self::Jsonl,
            "scores" => Self::Scores,
            "conllu" | "conllup" => Self::Conllu,
            "conll05" | "conll2005" | "props" => Self::Conll2005,
            "conll09" | "conll2009" => Self::Conll2009,
            "conll" | "conll12" | "conll2012" => Self::Conll2012,
            "gold_skel" | "gold_conll" => Self::Skel,
            "mrg" | "parse" | "fid" | "ptb" | "tree" => Self::Brackets,
            other if other.ends_with("_conll") || other.ends_with("_skel") => Self::Conll2012,
            _ => Self::Text,
        }
    }

    /// Whether the format holds text alone, with no words marked.
    pub fn is_raw(self) -> bool {
        matches!(
            self,
            Self::Text | Self::Tsv | Self::Csv | Self::Tmx | Self::Xliff | Self::Po | Self::Xlsx
        )
    }

    /// Whether each record is a value of JSON.
    pub(crate) fn is_json(self) -> bool {
        matches!(self, Self::Json | Self::Jsonl | Self::Scores)
    }

    /// Whether a file holds one language, so that a pair takes two files.
    pub fn is_one_sided(self) -> bool {
        !self.is_raw() && !self.is_json()
    }

    /// Whether the format has phrase-structure trees, whose heads depend on the language.
    pub fn has_phrases(self) -> bool {
        matches!(self, Self::Conll2005 | Self::Conll2012 | Self::Skel | Self::Brackets)
    }
}

impl OutputFormat {
    /// The format that an output file's extension plainly asks for, if any.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let path = path.as_ref();
        Some(match (extension(path).as_str(), InputFormat::of(path)) {
            ("html" | "htm", _) => Self::Html,
            ("align", _) => Self::Pharaoh,
            ("props", _) => Self::Props,
            ("txt", _) => Self::Text,
            (_, InputFormat::Tsv) => Self::Tsv,
            (_, InputFormat::Csv) => Self::Csv,
            (_, InputFormat::Json | InputFormat::Jsonl) => Self::Jsonl,
            (_, InputFormat::Scores) => Self::Scores,
            (_, InputFormat::Conllu) => Self::Conllu,
            (_, InputFormat::Conll2005) => Self::Conll2005,
            (_, InputFormat::Conll2009) => Self::Conll2009,
            (_, InputFormat::Conll2012) => Self::Conll2012,
            (_, InputFormat::Brackets) => Self::Brackets,
            _ => return None,
        })
    }

    /// Whether a file's extension names a format that cannot be written, as `.xlsx` does.
    pub fn is_unwritable(path: impl AsRef<Path>) -> bool {
        let (path, own) = (path.as_ref(), extension(path.as_ref()));
        let known =
            InputFormat::of(path) != InputFormat::Text || FOREIGN.split(' ').any(|e| e == own);
        known && Self::of(path).is_none()
    }

    /// Whether a file holds one language, so that a pair takes two files.
    pub fn is_one_sided(self) -> bool {
        self.read_as().is_some_and(InputFormat::is_one_sided)
    }

    /// The format that reads this one back, if any does.
    pub fn read_as(self) -> Option<InputFormat> {
        use InputFormat as In;
        Some(match self {
            Self::Text | Self::Html | Self::Csv | Self::Pharaoh => return None,
            Self::Jsonl | Self::Scores => In::Jsonl,
            Self::Tsv => In::Text,
            Self::Conllu | Self::Ud | Self::Up1English | Self::Up1Chinese | Self::Up2 => In::Conllu,
            Self::Conll2005 | Self::Props => In::Conll2005,
            Self::Conll2009 => In::Conll2009,
            Self::Conll2012 => In::Conll2012,
            Self::Brackets => In::Brackets,
        })
    }
}

/// A file's extension in lower case, under any `.gz`.
pub(crate) fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_owned()
}
