//! Roles in a file of their own.

use std::collections::HashMap;

use bisrl_core::{Frame, Sentence};

use super::kept::Columns;
use super::table::{Cut, Table, comment_value};
use super::{conllu, spans};
use crate::input::Block;
use crate::{Error, Input};

/// The blocks of a Universal PropBank 2.0 file, by `sent_id`.
pub(crate) struct Standoff {
    columns: Columns,
    blocks: HashMap<String, Block>,
}

pub(crate) fn sent_id(block: &Block) -> Option<&str> {
    block.text.split('\n').find_map(|line| comment_value(line, "sent_id"))
}

impl Standoff {
    pub(crate) fn read(mut input: Input) -> Result<Self, Error> {
        let (mut columns, mut blocks) = (None, HashMap::new());
        while let Some(block) = input.next_block().transpose()? {
            columns = columns.or_else(|| conllu::declared(&block));
            match sent_id(&block) {
                Some(id) => _ = blocks.insert(id.to_owned(), block),
                None if block.text.split('\n').all(|line| line.starts_with('#')) => {}
                None => return Err(block.error(0, "the sentence has no sent_id to be joined by")),
            }
        }
        let usual = || Columns::new(["ID", "UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS"]);
        Ok(Self { columns: columns.unwrap_or_else(usual), blocks })
    }

    /// The frames of the sentence with this name; none if the file leaves it out.
    pub(crate) fn frames(&self, id: &str, sentence: &Sentence) -> Result<Vec<Frame>, Error> {
        let Some(block) = self.blocks.get(id) else { return Ok(Vec::new()) };
        let table = Table::new(block, Cut::Tabs)?;
        table.check_width(&table.rows, self.columns.names().len())?;
        let id = self.columns.find("ID");
        let words: Vec<_> =
            table.rows.iter().filter(|r| !r.cell(id).contains(['-', '.'])).collect();
        check_length(block, words.len(), sentence)?;
        conllu::frames(&table, &words, &self.columns, sentence)
    }
}

/// The frames in a block of CoNLL-2005 props.
pub(crate) fn props(block: &Block, sentence: &Sentence) -> Result<Vec<Frame>, Error> {
    let table = Table::new(block, Cut::Words)?;
    check_length(block, table.rows.len(), sentence)?;
    if sentence.is_empty() { Ok(Vec::new()) } else { spans::props(&table, sentence) }
}

fn check_length(block: &Block, found: usize, sentence: &Sentence) -> Result<(), Error> {
    // An empty sentence is written as one row.
    if found == sentence.len().max(1) {
        return Ok(());
    }
    Err(block.error(0, bisrl_core::Error::Length { what: "rows", found, words: sentence.len() }))
}
