//! What an input block holds beyond its sentence, to be written out again.

use std::sync::Arc;

use bisrl_core::Sentence;

use super::table::{Cut, Row, Table, comment_value};
use crate::InputFormat;
use crate::input::Block;
use crate::trees::brackets::unescape;

/// The value of the comment `propbank` on a sentence in which only some predicates have frames.
pub(crate) const PARTIAL: &str = "partial";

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
    /// Whether the sentence has been given new tags and a new tree since.
    pub(crate) old_syntax: bool,
    /// Whether it has been given new roles.
    pub(crate) old_roles: bool,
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
        // The writer adds this one again where it still holds.
        original.comments.retain(|line| comment_value(line, "propbank") != Some(PARTIAL));
        if kept.old_roles {
            original.comments.retain(|line| comment_value(line, "propbank") != Some("no-up"));
        }
        if kept.old_syntax {
            original.drop_columns(&["FEATS"]);
        }
        if kept.old_syntax || original.has_other_tree(sentence) {
            // Empty nodes are part of the enhanced graph.
            original.drop_columns(&["HEAD", "DEPS"]);
            original.others.retain(|(_, row)| !row.cell(id).contains('.'));
        }
        original
    }

    fn drop_columns(&mut self, names: &[&str]) {
        let kept = self.columns.names().map(|name| if names.contains(&name) { "" } else { name });
        self.columns = Columns::new(kept);
    }

    /// Whether the input had a tree, which the sentence has no longer.
    fn has_other_tree(&self, sentence: &Sentence) -> bool {
        let [head, relation] = ["HEAD", "DEPREL"].map(|name| self.columns.find(name));
        let Some(tree) = &sentence.dependencies else { return false };
        self.words.iter().enumerate().any(|(word, row)| {
            // A root may be written as attached: see `LATER_ROOT`.
            let (Some(new), Ok(old)) = (tree.head(word), row.cell(head).parse::<usize>()) else {
                return false;
            };
            new + 1 != old || tree.relation(word) != row.value(relation)
        })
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
