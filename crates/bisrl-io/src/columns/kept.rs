//! What an input block holds beyond its sentence, to be written out again.

use std::sync::Arc;

use bisrl_core::Sentence;

use super::table::{Cut, Row, Table};
use crate::InputFormat;
use crate::input::Block;
use crate::trees::brackets::unescape;

/// The names of a file's columns.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Columns(Arc<[Box<str>]>);

impl Columns {
    pub(crate) fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(Box::from).collect())
    }

    pub(crate) fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|name| &**name)
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.names().position(|column| column == name)
    }
}

/// A block as it was read.
#[derive(Debug, Clone)]
pub(crate) struct Kept {
    pub(crate) block: Block,
    pub(crate) format: InputFormat,
    pub(crate) columns: Columns,
}

impl InputFormat {
    pub(crate) fn cut(self) -> Cut {
        match self {
            Self::Conll2005 => Cut::Words,
            Self::Conll2012 | Self::Skel => Cut::Spaces,
            _ => Cut::Tabs,
        }
    }
}

/// The parts of an input block that still apply to a sentence.
#[derive(Default)]
pub(crate) struct Original<'a> {
    pub(crate) format: Option<InputFormat>,
    pub(crate) comments: Vec<&'a str>,
    /// A row for each word; none if the sentence has been split into other words since.
    pub(crate) words: Vec<Row<'a>>,
    /// Multiword tokens and empty nodes, each with the number of words before it.
    pub(crate) others: Vec<(usize, Row<'a>)>,
    pub(crate) columns: Columns,
}

impl<'a> Original<'a> {
    pub(crate) fn new(kept: Option<&'a Kept>, sentence: &Sentence) -> Self {
        let table = kept.and_then(|kept| Table::new(&kept.block, kept.format.cut()).ok());
        let Some((kept, table)) = kept.zip(table) else { return Self::default() };
        let (format, columns) = (Some(kept.format), kept.columns.clone());
        let mut original = Self { format, comments: table.comments, columns, ..Self::default() };
        let [id, form] = ["ID", "FORM"].map(|name| kept.columns.find(name));
        for row in table.rows {
            if row.cell(id).contains(['-', '.']) {
                original.others.push((original.words.len(), row));
            } else {
                original.words.push(row);
            }
        }
        let same = original.words.len() == sentence.len()
            && original.words.iter().zip(&sentence.tokens).all(|(row, token)| {
                let written = row.cell(form);
                written == token.form || token.form.is_empty() || unescape(written) == token.form
            });
        if !same {
            original.words.clear();
            original.others.clear();
        }
        original
    }

    /// A word's cell in one of the input's columns.
    pub(crate) fn cell(&self, word: usize, column: Option<usize>) -> Option<&'a str> {
        self.words.get(word)?.cells.get(column?).copied()
    }

    /// The comments, if the input was in this format.
    pub(crate) fn comments_of(&self, format: InputFormat) -> &[&'a str] {
        if self.format == Some(format) { &self.comments } else { &[] }
    }
}
