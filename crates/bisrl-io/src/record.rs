//! A pair on its way from input to output.

use std::sync::Arc;

use bisrl_core::{Pair, Sentence};

use crate::columns::kept::Kept;
use crate::input::Block;
use crate::side::{Parser, Piece};
use crate::{Error, alignments};

/// A pair, with the comments and other columns that its input had.
#[derive(Debug, Clone, Default)]
pub struct Record {
    /// The pair. It may be replaced by a labelled one before the record is written.
    pub pair: Pair,
    pub(crate) kept: [Option<Kept>; 2],
    place: Option<(Arc<str>, usize)>,
    /// The record's number, if an earlier one has its id.
    pub(crate) repeat: Option<usize>,
}

impl Record {
    /// The file and line where the record starts, if it was read from one.
    pub fn place(&self) -> Option<(&str, usize)> {
        self.place.as_ref().map(|(file, line)| (&**file, *line))
    }

    /// Says that a side's tags and tree are new, so that the input's FEATS and DEPS are not written.
    pub fn forget_syntax(&mut self, side: usize) {
        self.kept.iter_mut().skip(side).take(1).flatten().for_each(|kept| kept.old_syntax = true);
    }

    /// Says that a side's roles are new, so that the input's comment on them is not written.
    pub fn forget_roles(&mut self, side: usize) {
        self.kept.iter_mut().skip(side).take(1).flatten().for_each(|kept| kept.old_roles = true);
    }

    /// Drops the source, so that the target is the only side.
    pub fn keep_target(&mut self) {
        let Pair { id, target, .. } = std::mem::take(&mut self.pair);
        self.pair = Pair::new(id, target.unwrap_or_default(), None);
        self.kept = [self.kept[1].take(), None];
    }

    /// Whether a side is marked `# propbank = no-up`: its roles were never annotated.
    pub fn is_unannotated(&self) -> bool {
        let mut lines = self.kept.iter().flatten().flat_map(|kept| kept.block.text.split('\n'));
        lines.any(|line| crate::columns::table::comment_value(line, "propbank") == Some("no-up"))
    }
}

impl From<Pair> for Record {
    fn from(pair: Pair) -> Self {
        Self { pair, ..Self::default() }
    }
}

/// A record that cannot be parsed.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct Failure {
    /// The record's name, or its number from 1.
    pub id: String,
    /// What is wrong with it.
    pub error: Error,
}

/// What a file is read for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The sentences of the first or second input.
    Sentences(usize),
    /// The CoNLL-2005 props of the first or second input.
    Props(usize),
    /// Word alignments, whose words count from this number.
    Alignment(usize),
}

/// A record's text, cut from its files.
pub struct Unparsed {
    number: usize,
    pieces: Vec<(Purpose, Result<Piece, Error>)>,
    parsers: Arc<[Parser]>,
    /// Whether an earlier record has its id.
    pub(crate) repeated: bool,
}

impl Unparsed {
    pub(crate) fn new(
        number: usize,
        pieces: Vec<(Purpose, Result<Piece, Error>)>,
        parsers: Arc<[Parser]>,
    ) -> Self {
        Self { number, pieces, parsers, repeated: false }
    }

    /// The record's share of the first or second file of sentences, if it could be cut.
    pub(crate) fn piece(&self, side: usize) -> Option<&Piece> {
        let own = self.pieces.iter().find(|(purpose, _)| *purpose == Purpose::Sentences(side));
        own?.1.as_ref().ok()
    }

    pub(crate) fn block(&self, side: usize) -> Option<&Block> {
        if let Piece::Block(block) = self.piece(side)? { Some(block) } else { None }
    }

    /// The name that the first or second file gives the record.
    pub(crate) fn own_id(&self, side: usize) -> Option<String> {
        self.parsers.get(side)?.id(self.piece(side)?)
    }

    /// The id that the record will have.
    pub(crate) fn id(&self) -> String {
        self.own_id(0).filter(|id| !id.is_empty()).unwrap_or_else(|| self.number.to_string())
    }

    /// The first error in cutting the record.
    pub(crate) fn error(&self) -> Option<&Error> {
        self.pieces.iter().find_map(|(_, piece)| piece.as_ref().err())
    }

    /// The sentences alone; none if one cannot be parsed.
    pub(crate) fn sentences(&self) -> Vec<Sentence> {
        let pairs = self.parsers.iter().enumerate().map(|(side, parser)| {
            parser.parse(&mut self.piece(side)?.clone(), self.number - 1, None).ok()
        });
        let pairs = pairs.collect::<Option<Vec<_>>>().unwrap_or_default().into_iter();
        pairs.flat_map(|(pair, _)| std::iter::once(pair.source).chain(pair.target)).collect()
    }

    /// The record's length in bytes, in all its files together.
    pub fn size(&self) -> usize {
        let size = |piece: &Piece| match piece {
            Piece::Texts(texts) => texts.sides.iter().map(String::len).sum(),
            Piece::Block(block) => block.text.len(),
        };
        self.pieces.iter().flat_map(|(_, piece)| piece).map(size).sum()
    }

    /// Parses the record.
    ///
    /// # Errors
    /// It is malformed, or past a limit.
    pub fn parse(self) -> Result<Record, Box<Failure>> {
        let mut parts = Parts::default();
        let mut first_error = None;
        for (purpose, piece) in self.pieces {
            match (purpose, piece) {
                (_, Err(error)) => first_error = first_error.or(Some(error)),
                (Purpose::Sentences(side), Ok(piece)) => parts.sentences[side] = Some(piece),
                (Purpose::Props(side), Ok(Piece::Block(block))) => parts.props[side] = Some(block),
                (Purpose::Alignment(base), Ok(Piece::Block(block))) => {
                    parts.alignment = Some((block, base))
                }
                (_, Ok(Piece::Texts(_))) => {}
            }
        }
        let record = first_error.map_or_else(|| parts.parse(&self.parsers, self.number), Err);
        let repeat = self.repeated.then_some(self.number);
        record.map(|record| Record { repeat, ..record }).map_err(|error| {
            let mut pieces = self.parsers.iter().zip(&parts.sentences);
            let id = pieces.find_map(|(parser, piece)| parser.id(piece.as_ref()?));
            Box::new(Failure { id: id.unwrap_or_else(|| self.number.to_string()), error })
        })
    }
}

#[derive(Default)]
struct Parts {
    sentences: [Option<Piece>; 2],
    props: [Option<Block>; 2],
    alignment: Option<(Block, usize)>,
}

impl Parts {
    fn parse(&mut self, parsers: &[Parser], number: usize) -> Result<Record, Error> {
        let (mut record, mut columns) = (Record::default(), [None, None]);
        for (side, (parser, piece)) in parsers.iter().zip(&mut self.sentences).enumerate() {
            let Some(piece) = piece else { continue };
            let (pair, names) = parser.parse(piece, number - 1, self.props[side].as_ref())?;
            columns[side] = names;
            let (file, line) = piece.place();
            if parsers.len() > 1 && pair.target.is_some() {
                return Err(Error::new(
                    file,
                    line,
                    "the record has both sides; give its file alone",
                ));
            }
            if side == 0 {
                (record.pair, record.place) = (pair, Some((file.clone(), line)));
            } else {
                record.pair.target = Some(pair.source);
            }
        }
        if record.pair.id.is_empty() {
            record.pair.id = number.to_string();
        }
        if let Some((block, base)) = &self.alignment {
            record.pair.alignment = Some(alignments::parse(block, &record.pair, number, *base)?);
        }
        for (side, (parser, columns)) in parsers.iter().zip(columns).enumerate() {
            record.kept[side] =
                self.sentences[side].take().and_then(|piece| parser.keep(piece, columns));
        }
        Ok(record)
    }
}
