//! CoNLL-2000: a word, its tag and its chunk tag.

use bisrl_core::{Chunk, Sentence, Span};

use super::table::{Cut, Table};
use crate::error::quote;
use crate::{Error, Input};

impl Input {
    /// Reads sentences with their chunks from CoNLL-2000 columns, in IOB1 or IOB2.
    ///
    /// # Errors
    /// The first malformed row.
    pub fn chunks(mut self, lang: &str) -> Result<Vec<(Sentence, Vec<Chunk>)>, Error> {
        let blocks = std::iter::from_fn(|| self.next_block());
        blocks.map(|block| parse(&Table::new(&block?, Cut::Words)?, lang)).collect()
    }
}

fn parse(table: &Table, lang: &str) -> Result<(Sentence, Vec<Chunk>), Error> {
    table.width(3)?;
    let mut sentence = Sentence::from_tokens(lang, table.rows.iter().map(|row| row.cell(0)));
    let mut chunks: Vec<Chunk> = Vec::new();
    for (word, row) in table.rows.iter().enumerate() {
        sentence.tokens[word].xpos = row.cell(1).to_owned();
        match (row.cell(2).split_once('-'), chunks.last_mut()) {
            (Some(("I", kind)), Some(last)) if last.kind == kind && last.span.end == word => {
                last.span.end += 1;
            }
            (Some(("B" | "I", kind)), _) => chunks.push(Chunk::new(kind, Span::word(word), word)),
            _ if row.cell(2) == "O" => {}
            _ => {
                let cause = format!("the chunk tag {} is not B-X, I-X or O", quote(row.cell(2)));
                return Err(table.error(row, cause));
            }
        }
    }
    for chunk in &mut chunks {
        let tags: Vec<_> = table.rows[chunk.span.range()].iter().map(|row| row.cell(1)).collect();
        // A verb chunk holds its auxiliaries, which the head rules for phrases would choose.
        let verb = tags.iter().rposition(|tag| tag.starts_with('V')).filter(|_| chunk.kind == "VP");
        chunk.head +=
            verb.or_else(|| sentence.profile().head_child(&chunk.kind, &tags)).unwrap_or(0);
    }
    Ok((sentence, chunks))
}
