//! One input file: cut into records on the reading thread, and parsed on any other.

use std::sync::Arc;

use bisrl_core::{Pair, Sentence};

use crate::columns::kept::{Columns, Kept};
use crate::columns::standoff::{self, Standoff, sent_id};
use crate::columns::table::{Table, comment_value};
use crate::columns::{conll2009, conllu, spans};
use crate::input::{Block, join};
use crate::json::document::Document;
use crate::raw::lines::Lines;
use crate::raw::rows::{Rows, Wanted};
use crate::raw::tmx::Tmx;
use crate::raw::units::Units;
use crate::raw::{Texts, po, xliff, xlsx};
use crate::trees::brackets::{self, Tree};
use crate::trees::pointers::Pointers;
use crate::{Cause, Error, Input, InputFormat as Format, ReadOptions, json};

/// One record's share of a file.
#[derive(Debug, Clone)]
pub(crate) enum Piece {
    Texts(Texts),
    Block(Block),
}

impl Piece {
    pub(crate) fn place(&self) -> (&Arc<str>, usize) {
        match self {
            Self::Texts(texts) => (&texts.file, texts.line),
            Self::Block(block) => (&block.file, block.line),
        }
    }

    pub(crate) fn is_blank(&self) -> bool {
        match self {
            Self::Texts(texts) => texts.sides.iter().all(|text| text.trim().is_empty()),
            Self::Block(block) => block.text.trim().is_empty(),
        }
    }
}

/// Cuts a file into pieces.
pub(crate) enum Cutter {
    Sentences(Lines),
    Rows(Box<Rows>),
    Units(Box<Units>),
    Document(Document),
    Tmx(Box<Tmx>),
    /// A piece on each line that is not blank.
    Lines(Input),
    Trees(Input),
    Alignments(Input),
    Blocks(Input, Format, Option<Result<Block, Error>>),
}

impl Cutter {
    /// The next piece. The outer error ends the file; the inner spoils one record.
    pub(crate) fn next(&mut self) -> Result<Option<Result<Piece, Error>>, Error> {
        let block = |block: Result<Block, Error>| block.map(Piece::Block);
        let piece = match self {
            Self::Rows(rows) => rows.next().map(|texts| texts.map(Piece::Texts)),
            Self::Sentences(lines) => lines.next().map(|texts| texts.map(Piece::Texts)),
            Self::Units(units) => units.next()?.map(|texts| texts.map(Piece::Texts)),
            Self::Document(document) => document.next()?.map(Ok).map(block),
            Self::Tmx(tmx) => tmx.next()?.map(|texts| texts.map(Piece::Texts)),
            Self::Lines(input) => input.next_filled().map(block),
            Self::Trees(input) => brackets::next_tree(input).map(block),
            Self::Alignments(input) => crate::alignments::next(input).map(block),
            Self::Blocks(input, format, first) => {
                first.take().or_else(|| next_sentence(input, *format)).map(block)
            }
        };
        match piece {
            Some(Err(error)) if matches!(error.cause, Cause::Io(_)) => Err(error),
            piece => Ok(piece),
        }
    }
}

/// The next block that is a sentence. Comments that stand apart go with the sentence after them.
fn next_sentence(input: &mut Input, format: Format) -> Option<Result<Block, Error>> {
    let is_remark = |line: &str| {
        let names = ["sent_id", "text"].iter().any(|key| comment_value(line, key).is_some());
        format != Format::Conll2005 && line.starts_with('#') && !names
    };
    let mut before: Option<(Block, usize)> = None;
    loop {
        let block = match input.next_block()? {
            Ok(block) => block,
            error => return Some(error),
        };
        let remarks = block.text.split('\n').all(is_remark);
        let last = block.line + if remarks { block.text.matches('\n').count() } else { 0 };
        let joined = match before {
            Some((mut earlier, end)) => {
                // Where line ends are mixed, two blocks may claim the same line.
                let gap = block.line.saturating_sub(end + 1).min(crate::limits::RECORD_BYTES);
                earlier.text.extend(std::iter::repeat_n('\n', gap));
                join(earlier, block)
            }
            None => Ok(block),
        };
        match joined {
            Ok(block) if remarks => before = Some((block, last)),
            sentence => return Some(sentence),
        }
    }
}

/// Roles that come from another file.
pub(crate) enum Roles {
    Standoff(Standoff),
    Pointers(Pointers),
}

/// Parses a file's pieces.
pub(crate) struct Parser {
    pub(crate) format: Format,
    /// The languages that the file is read for.
    pub(crate) langs: Vec<String>,
    /// The columns or keys that hold them, if the user chose any.
    pub(crate) wanted: Vec<String>,
    pub(crate) gold_syntax: bool,
    /// The columns that a CoNLL-U Plus file declares.
    pub(crate) declared: Option<Columns>,
    pub(crate) roles: Option<Roles>,
}

impl Parser {
    /// Starts on a file. `in_step` says whether it goes line by line with another.
    pub(crate) fn cutter(
        &mut self,
        mut input: Input,
        in_step: bool,
        options: &ReadOptions,
    ) -> Result<Cutter, Error> {
        let wanted = Wanted { langs: self.langs.clone(), columns: self.wanted.clone(), in_step };
        let follow = options.follow_direction;
        if self.format != Format::Xlsx {
            input.check_text()?;
        }
        Ok(match self.format {
            Format::Text if self.langs.len() == 1 && self.wanted.is_empty() => {
                Cutter::Sentences(Lines::new(input))
            }
            format @ (Format::Text | Format::Tsv | Format::Csv) => {
                Cutter::Rows(Box::new(Rows::of_text(input, format, options.quoting, wanted)))
            }
            Format::Xlsx => {
                let rows = xlsx::rows(input, options.sheet.as_deref(), self.langs.len())?;
                Cutter::Rows(Box::new(Rows::of_sheet(rows, wanted)))
            }
            Format::Tmx => {
                let tags = if self.wanted.is_empty() { &self.langs } else { &self.wanted };
                Cutter::Tmx(Box::new(Tmx::new(input, tags, options.unchecked)))
            }
            Format::Xliff => {
                Cutter::Units(Box::new(Units::new(xliff::reader(input), &mut self.langs, follow)?))
            }
            Format::Po => {
                let entries = po::reader(input, &self.langs);
                Cutter::Units(Box::new(Units::new(entries, &mut self.langs, follow)?))
            }
            Format::Json => {
                Document::new(input).map_or_else(|lines| Cutter::Lines(*lines), Cutter::Document)
            }
            Format::Jsonl | Format::Scores => Cutter::Lines(input),
            Format::Brackets => Cutter::Trees(input),
            format => {
                let first = next_sentence(&mut input, format);
                self.declared = first.iter().flatten().find_map(conllu::declared);
                Cutter::Blocks(input, format, first)
            }
        })
    }

    /// The name that a piece gives its record.
    pub(crate) fn id(&self, piece: &Piece) -> Option<String> {
        match (piece, self.format) {
            (Piece::Texts(texts), _) => texts.id.clone(),
            (Piece::Block(line), format) if format.is_json() => json::read::id(&line.text),
            (Piece::Block(block), _) => sent_id(block).map(String::from),
        }
    }

    /// The side or sides in the file's piece with this number, from 0. `props` is the block that
    /// goes with it in a file of CoNLL-2005 props.
    pub(crate) fn parse(
        &self,
        piece: &mut Piece,
        number: usize,
        props: Option<&Block>,
    ) -> Result<(Pair, Option<Columns>), Error> {
        let block = match piece {
            Piece::Texts(texts) => {
                let sides = self.langs.iter().zip(std::mem::take(&mut texts.sides));
                let mut sides = sides.map(|(lang, text)| Sentence::from_text(lang, text));
                let id = texts.id.clone().unwrap_or_default();
                return Ok((Pair::new(id, sides.next().unwrap_or_default(), sides.next()), None));
            }
            Piece::Block(block) => &*block,
        };
        let (mut sentence, columns) = match self.format {
            format if format.is_json() => {
                return Ok((self.json(&block.text).map_err(|cause| block.error(0, cause))?, None));
            }
            Format::Brackets => (self.tree(block, number)?, None),
            _ => self.table(block).map(|(sentence, columns)| (sentence, Some(columns)))?,
        };
        let id = sent_id(block).unwrap_or_default();
        if let Some(Roles::Standoff(standoff)) = &self.roles {
            sentence.frames = standoff.frames(block, number + 1, &sentence)?;
        }
        if let Some(props) = props {
            sentence.frames = standoff::props(props, &sentence)?;
        }
        Ok((Pair::new(id, sentence, None), columns))
    }

    fn json(&self, line: &str) -> Result<Pair, Cause> {
        let langs: Vec<_> = self.langs.iter().map(String::as_str).collect();
        let pair = json::read::parse(line, &langs, &self.wanted)?;
        let unscored = pair.sides().all(|side| side.scores.is_none());
        if self.format == Format::Scores
            && unscored
            && pair.sides().any(|side| !side.text.is_empty())
        {
            return Err("neither side has scores".into());
        }
        Ok(pair)
    }

    fn tree(&self, block: &Block, number: usize) -> Result<Sentence, Error> {
        let tree = Tree::parse(&block.text).map_err(|(line, cause)| block.error(line, cause))?;
        let mut sentence = tree.sentence(&self.langs[0]).map_err(|cause| block.error(0, cause))?;
        if let Some(Roles::Pointers(pointers)) = &self.roles {
            sentence.frames = pointers.frames(number, &tree, &sentence)?;
        }
        Ok(sentence)
    }

    fn table(&self, block: &Block) -> Result<(Sentence, Columns), Error> {
        let (table, lang) = (Table::new(block, self.format.cut())?, &self.langs[0]);
        if let Some(message) = table.comment("error").filter(|_| conllu::is_empty(&table)) {
            return Err(block.error(0, Cause::Recorded(message.to_owned())));
        }
        match self.format {
            _ if table.rows.is_empty() => Ok((Sentence::from_text(lang, ""), Columns::default())),
            Format::Conllu => conllu::parse(&table, self.declared.as_ref(), lang),
            Format::Conll2009 => conll2009::parse(&table, self.gold_syntax, lang),
            format => spans::parse(&table, format, lang),
        }
    }

    /// What is kept of a piece that had these columns.
    pub(crate) fn keep(&self, piece: Piece, columns: Option<Columns>) -> Option<Kept> {
        let Piece::Block(block) = piece else { return None };
        Some(Kept {
            block,
            format: self.format,
            columns: columns?,
            old_syntax: false,
            old_roles: false,
        })
    }
}
