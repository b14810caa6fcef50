//! A block of a column format, cut into comments and cells.

use bisrl_core::{DependencyTree, Sentence};

use crate::error::quote;
use crate::input::Block;
use crate::limits::{ARGUMENTS, TOO_LONG, TOO_MANY, WORDS};
use crate::{Cause, Error};

/// One line of cells.
pub(crate) struct Row<'a> {
    /// How many lines after the block's first it stands.
    pub(crate) offset: usize,
    pub(crate) cells: Vec<&'a str>,
}

impl<'a> Row<'a> {
    /// A cell as written; `_` where there is no such column.
    pub(crate) fn cell(&self, column: impl Into<Option<usize>>) -> &'a str {
        let cell = column.into().and_then(|column| self.cells.get(column));
        cell.copied().filter(|cell| !cell.is_empty()).unwrap_or("_")
    }

    /// A cell's value; empty where it is unset.
    pub(crate) fn value(&self, column: impl Into<Option<usize>>) -> &'a str {
        Some(self.cell(column)).filter(|&cell| cell != "_").unwrap_or("")
    }
}

/// How a format's lines are cut.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cut {
    /// At tabs, or at spaces in a line without any.
    Tabs,
    /// At runs of spaces or tabs.
    Spaces,
    /// Likewise, and with no comments, since a row starts with a word, which may be `#`.
    Words,
}

pub(crate) struct Table<'a> {
    block: &'a Block,
    pub(crate) comments: Vec<&'a str>,
    pub(crate) rows: Vec<Row<'a>>,
}

impl<'a> Table<'a> {
    pub(crate) fn new(block: &'a Block, cut: Cut) -> Result<Self, Error> {
        let mut table = Self { block, comments: Vec::new(), rows: Vec::new() };
        for (offset, line) in block.text.split('\n').enumerate() {
            if line.is_empty() {
                continue;
            }
            if line.starts_with('#') && cut != Cut::Words {
                table.comments.push(line.trim_end());
                continue;
            }
            let mut cells = Vec::with_capacity(table.rows.last().map_or(0, |row| row.cells.len()));
            if cut != Cut::Tabs || !line.contains('\t') {
                cells.extend(line.split_ascii_whitespace());
            } else {
                cells.extend(line.trim_ascii_end().split('\t').map(str::trim_ascii));
            }
            table.rows.push(Row { offset, cells });
            if table.rows.len() > WORDS {
                return Err(block.error(0, TOO_LONG));
            }
        }
        Ok(table)
    }

    /// The value of a comment written `# key = value`.
    pub(crate) fn comment(&self, key: &str) -> Option<&'a str> {
        self.comments.iter().find_map(|line| comment_value(line, key))
    }

    pub(crate) fn error(&self, row: &Row, cause: impl Into<Cause>) -> Error {
        self.block.error(row.offset, cause)
    }

    /// Checks that these rows all have `width` cells.
    pub(crate) fn check_width<'r>(
        &self,
        rows: impl IntoIterator<Item = &'r Row<'r>>,
        width: usize,
    ) -> Result<(), Error> {
        let Some(row) = rows.into_iter().find(|row| row.cells.len() != width) else {
            return Ok(());
        };
        Err(self.error(row, format!("{} columns, where {width} are expected", row.cells.len())))
    }

    /// The number of cells in each row, which must be the same, and at least `least`.
    pub(crate) fn width(&self, least: usize) -> Result<usize, Error> {
        let width = self.rows.first().map_or(0, |row| row.cells.len()).max(least);
        self.check_width(&self.rows, width).map(|()| width)
    }

    /// Whether this is the one row that stands for an empty sentence: no word, and no tag.
    pub(crate) fn is_placeholder(&self, form: usize, tag: usize) -> bool {
        matches!(&self.rows[..], [row] if row.cell(form) == "_" && matches!(row.cell(tag), "_" | "-"))
    }

    /// The tree in two columns of the words' rows; `None` if no head is set.
    pub(crate) fn tree(
        &self,
        words: &[&Row],
        head: Option<usize>,
        relation: Option<usize>,
    ) -> Result<Option<DependencyTree>, Error> {
        if words.iter().all(|row| row.value(head).is_empty()) {
            return Ok(None);
        }
        let mut heads = Vec::with_capacity(words.len());
        for row in words {
            let cell = row.cell(head);
            let malformed = |_| self.error(row, format!("the head {} is no number", quote(cell)));
            heads.push(cell.parse::<usize>().map_err(malformed)?.checked_sub(1));
        }
        let relations = words.iter().map(|row| row.value(relation).to_owned()).collect();
        DependencyTree::new(heads, relations).map(Some).map_err(|error| {
            let word = match &error {
                bisrl_core::Error::HeadOutOfRange { word, .. } => *word,
                bisrl_core::Error::Cycle { words } => words[0],
                _ => 0,
            };
            self.error(words[word], error)
        })
    }
}

/// Adds a frame's arguments to a sentence's running count, which has a limit.
pub(crate) fn count_arguments(total: &mut usize, more: usize) -> Result<(), Cause> {
    *total += more;
    if *total > ARGUMENTS { Err(TOO_MANY) } else { Ok(()) }
}

pub(crate) fn comment_value<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let rest = line.strip_prefix('#')?.trim_start().strip_prefix(key)?;
    Some(rest.trim_start().strip_prefix('=')?.trim())
}

/// The index of the word with this ID, which counts from 1.
pub(crate) fn word_index(id: &str, sentence: &Sentence) -> Result<usize, Cause> {
    match id.parse::<usize>() {
        Ok(id) if (1..=sentence.len()).contains(&id) => Ok(id - 1),
        _ => {
            Err(format!("{} is not one of the word IDs 1 to {}", quote(id), sentence.len()).into())
        }
    }
}
