//! Roles in a file of their own.

use std::collections::HashMap;

use bisrl_core::{Frame, Sentence};

use super::kept::Columns;
use super::table::{Cut, Table, comment_value};
use super::{conllu, spans};
use crate::input::Block;
use crate::{Error, Input};

/// The blocks of a Universal PropBank 2.0 file, by the ids of the sentences that they go with.
pub(crate) struct Standoff {
    pub(crate) name: String,
    columns: Columns,
    blocks: HashMap<String, Block>,
}

pub(crate) fn sent_id(block: &Block) -> Option<&str> {
    block.text.split('\n').find_map(|line| comment_value(line, "sent_id"))
}

/// The id in the treebank that a block was made from. It is the comment's last field, after the
/// format, the release and the file.
fn source_sent_id(block: &Block) -> Option<&str> {
    let comment = block.text.split('\n').find_map(|line| comment_value(line, "source_sent_id"));
    comment?.split_whitespace().next_back()
}

impl Standoff {
    pub(crate) fn read(mut input: Input) -> Result<Self, Error> {
        let (mut columns, mut blocks) = (None, HashMap::new());
        while let Some(block) = input.next_block().transpose()? {
            columns = columns.or_else(|| conllu::declared(&block));
            match source_sent_id(&block).or(sent_id(&block)) {
                Some(id) => _ = blocks.insert(id.to_owned(), block),
                None if block.text.split('\n').all(|line| line.starts_with('#')) => {}
                None => return Err(block.error(0, "the sentence has no sent_id to be joined by")),
            }
        }
        let usual = || Columns::new(["ID", "UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS"]);
        Ok(Self { name: input.name().to_owned(), columns: columns.unwrap_or_else(usual), blocks })
    }

    /// The roles for the sentence in this block, which goes by its number if it has no id.
    pub(crate) fn find(&self, words: &Block, number: usize) -> Option<&Block> {
        let by_source = source_sent_id(words).and_then(|id| self.blocks.get(id));
        by_source.or_else(|| self.blocks.get(sent_id(words).unwrap_or(&number.to_string())))
    }

    /// The frames of the sentence that was read from `words`; none if the file leaves it out.
    pub(crate) fn frames(
        &self,
        words: &Block,
        number: usize,
        sentence: &Sentence,
    ) -> Result<Vec<Frame>, Error> {
        let Some(block) = self.find(words, number) else { return Ok(Vec::new()) };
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
