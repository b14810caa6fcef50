//! A treebank's sentences as rows of text, so that what is not changed stays byte for byte.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

pub(super) const FORM: usize = 1;
pub(super) const LEMMA: usize = 2;
pub(super) const UPOS: usize = 3;
pub(super) const XPOS: usize = 4;
pub(super) const HEAD: usize = 6;
const MISC: usize = 9;
const PRED: usize = 10;
const HEADER: &str = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC \
    UP:PRED UP:ARGHEADS UP:ARGSPANS\n";

/// CoNLL-U's ten columns, and the three of roles.
pub(super) type Row = [String; 13];

/// A sentence.
#[derive(Clone, Default)]
pub(super) struct Block {
    pub(super) comments: Vec<String>,
    pub(super) rows: Vec<Row>,
}

pub(super) fn parse(text: &str) -> Vec<Block> {
    let block = |text: &str| {
        let (comments, rows): (Vec<_>, Vec<_>) =
            text.lines().partition(|line| line.starts_with('#'));
        let row = |line: &str| {
            let mut cells = line.split('\t');
            std::array::from_fn(|_| cells.next().unwrap_or("_").to_owned())
        };
        let comments = comments.into_iter().map(String::from).collect();
        Block { comments, rows: rows.into_iter().map(row).collect() }
    };
    text.split_terminator("\n\n").map(block).collect()
}

pub(super) fn render(blocks: &[Block]) -> String {
    let block = |block: &Block| {
        let lines =
            block.comments.iter().cloned().chain(block.rows.iter().map(|row| row.join("\t")));
        lines.map(|line| line + "\n").collect::<String>() + "\n"
    };
    HEADER.to_owned() + &blocks.iter().map(block).collect::<String>()
}

impl Block {
    fn comment(&self, start: &str) -> &str {
        self.comments.iter().find_map(|line| line.strip_prefix(start)).unwrap_or_default()
    }

    pub(super) fn id(&self) -> &str {
        self.comment("# sent_id = ")
    }

    pub(super) fn text(&self) -> &str {
        self.comment("# text = ")
    }

    /// The rows that are neither multiword tokens nor empty nodes.
    pub(super) fn words(&self) -> Vec<&Row> {
        self.rows.iter().filter(|row| !row[0].contains(['-', '.'])).collect()
    }

    /// Keeps of the comments only a name and a text, and of the last column only the spacing.
    pub(super) fn trim(&mut self, id: String, text: String) {
        self.comments = vec![format!("# sent_id = {id}"), format!("# text = {text}")];
        for row in &mut self.rows {
            let joined = row[MISC].split('|').any(|item| item == "SpaceAfter=No");
            row[MISC] = if joined { "SpaceAfter=No" } else { "_" }.to_owned();
        }
    }

    /// Spaces the words as Chinese is written: only between two words in Latin letters.
    pub(super) fn close_up(&mut self) {
        let latin: Vec<_> = self
            .rows
            .iter()
            .map(|row| row[FORM].bytes().all(|b| b.is_ascii_alphabetic()))
            .collect();
        for (row, latin) in self.rows.iter_mut().zip(latin.windows(2)) {
            row[MISC] = if latin == [true; 2] { "_" } else { "SpaceAfter=No" }.to_owned();
        }
    }

    /// The words with their spacing, where there is no multiword token.
    pub(super) fn spelled(&self) -> String {
        let space = |row: &Row| if row[MISC].contains("SpaceAfter=No") { "" } else { " " };
        let text: String = self.rows.iter().flat_map(|row| [&row[FORM], space(row)]).collect();
        text.trim_end().to_owned()
    }

    /// Gives the word with this ID a frame. A roleset that starts with a dot is the word's lemma's.
    pub(super) fn set_frame(&mut self, id: &str, [roleset, heads, spans]: [&str; 3]) -> Result<()> {
        let name = self.id().to_owned();
        let row = self.rows.iter_mut().find(|row| row[0] == id);
        let row = row.with_context(|| format!("{name} has no word {id}"))?;
        let lemma = if roleset.starts_with('.') { &row[LEMMA] } else { "" };
        let cells = [format!("{lemma}{roleset}"), heads.to_owned(), spans.to_owned()];
        row[PRED..].clone_from_slice(&cells);
        Ok(())
    }
}

/// The sentences that a stand-off file of roles names, in its order and with its frames.
pub(super) fn join(treebank: &[Block], roles: &str) -> Result<Vec<Block>> {
    let by_id: HashMap<_, _> = treebank.iter().map(|block| (block.id(), block)).collect();
    let lines: Vec<Vec<_>> = roles.lines().map(|line| line.split('\t').collect()).collect();
    let sentence = |lines: &[Vec<&str>]| {
        let id = lines[0][0];
        ensure!(by_id.contains_key(id), "the treebank has no sentence {id}");
        let mut block = by_id[id].clone();
        for line in lines {
            match line[..] {
                [_] => {}
                [_, word, roleset, heads, spans] => {
                    block.set_frame(word, [roleset, heads, spans])?
                }
                _ => bail!("a line of roles for {id} has {} columns", line.len()),
            }
        }
        Ok(block)
    };
    lines.chunk_by(|a, b| a[0] == b[0]).map(sentence).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roles_join_the_sentences_that_they_name() -> Result<()> {
        let treebank = parse(
            "# sent_id = a\n1\tHi\n\n# sent_id = b\n1\tBye\n\n\
             # sent_id = c\n1-2\tWe're\n1\tWe\twe\n2\t're\tbe\n3\tgiving\tgive\n\n",
        );
        let joined = join(&treebank, "c\t2\t.03\t_\t_\nc\t3\tgive_up.07\tA0:1\tA0:1-1\na\n")?;
        let expected = "# sent_id = c\n1-2 We're\n1 We we\n2 're be be.03\n\
            3 giving give give_up.07 A0:1 A0:1-1\n\n# sent_id = a\n1 Hi\n\n";
        assert_eq!(
            render(&joined).replace("\t_", "").replace('\t', " "),
            HEADER.to_owned() + expected
        );
        for faulty in ["d\n", "a\t2\t.01\t_\t_\n", "a\t1\n"] {
            assert!(join(&treebank, faulty).is_err(), "{faulty}");
        }
        Ok(())
    }
}
