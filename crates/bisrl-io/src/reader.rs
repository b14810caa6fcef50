//! Reads pairs from one file or from several in step.

use std::collections::{HashSet, VecDeque};
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bisrl_core::Pair;

use crate::columns::conllu_out;
use crate::columns::kept::Columns;
use crate::columns::standoff::Standoff;
use crate::options::check;
use crate::record::{Purpose, Unparsed};
use crate::side::{Cutter, Parser, Piece, Roles};
use crate::survey::{self, Survey};
use crate::trees::pointers::Pointers;
use crate::{Cause, Encoding, Error, Gauge, Hint, Input, InputFormat, ReadOptions};

/// The most bytes of records that are read ahead for the checks.
const AHEAD_BYTES: usize = 64 << 20;

struct File {
    name: String,
    purpose: Purpose,
    cutter: Cutter,
}

/// A stream of pairs, in constant memory.
///
/// It only cuts the files into records; [`Unparsed::parse`] does the rest, on any thread. An
/// error from the stream ends it, while a malformed record fails alone when it is parsed.
///
/// Files are refused if they are not in their languages or do not belong together. The first
/// records of regular files are checked on opening; those of a pipe as they come.
pub struct Reader {
    files: Vec<File>,
    ended: bool,
    parsers: Arc<[Parser]>,
    paths: Vec<PathBuf>,
    langs: Vec<String>,
    records: usize,
    gauge: Gauge,
    survey: Option<Survey>,
    /// The records that were read for the checks.
    ahead: VecDeque<Result<Unparsed, Error>>,
    /// The hashes of the ids so far, if repeats are to be noted.
    ids: Option<HashSet<u64>>,
}

impl Reader {
    /// Opens one file, or one for each language. `-` is standard input.
    ///
    /// # Errors
    /// A file cannot be opened, or the files do not fit the languages or one another.
    pub fn open(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self, Error> {
        let paths: Vec<_> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        let all = paths.iter().chain(&options.roles).chain(&options.alignment);
        if all.filter(|path| *path == Path::new("-")).count() > 1 {
            return Err(Error::new("standard input", None, "it can stand for one file only"));
        }
        let inputs = paths.iter().map(|path| match options.format_of(path) {
            InputFormat::Xlsx => Input::open(path, Encoding::default()),
            _ => Input::open(path, options.encoding),
        });
        Self::start(inputs.collect::<Result<_, _>>()?, paths, options)
    }

    /// Reads from open inputs. Their names stand for paths in choosing a format.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn new(inputs: Vec<Input>, options: &ReadOptions) -> Result<Self, Error> {
        Self::start(inputs, Vec::new(), options)
    }

    /// Reads one record that is given as text: a sentence for each language.
    ///
    /// # Errors
    /// The sentences are not as many as the languages.
    pub fn of_sentences(sentences: &[String], options: &ReadOptions) -> Result<Self, Error> {
        let name = "the text";
        if sentences.len() != options.langs.len() {
            let langs = options.langs.join(" and ");
            let cause =
                Cause::Unfit(format!("give a sentence for each of {langs}"), Hint::Languages);
            return Err(Error::new(name, None, cause));
        }
        let sides = ["source", "target"].into_iter().zip(sentences);
        let line = serde_json::Value::from_iter(sides.map(|(side, text)| (side, text.as_str())));
        let input = Input::new(name, Cursor::new(line.to_string()), Encoding::default())?;
        let options = ReadOptions {
            format: Some(InputFormat::Jsonl),
            columns: Vec::new(),
            ..options.clone()
        };
        Self::new(vec![input], &options)?.read_ahead()
    }

    fn start(
        inputs: Vec<Input>,
        mut paths: Vec<PathBuf>,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        check(&inputs, options)?;
        let gauge = Gauge(inputs[0].file.clone());
        let names = inputs.iter().map(|input| input.name().to_owned()).collect();
        let mut regular = inputs.iter().all(Input::is_regular_file);
        let (count, mut files, mut parsers) = (inputs.len(), Vec::new(), Vec::new());
        for (side, input) in inputs.into_iter().enumerate() {
            let share = |all: &[String]| {
                if count == 1 {
                    all.to_vec()
                } else {
                    all.iter().skip(side).take(1).cloned().collect()
                }
            };
            let name = input.name().to_owned();
            let mut parser = Parser {
                format: options.format_of(&name),
                langs: share(&options.langs),
                wanted: share(&options.columns),
                gold_syntax: options.gold_syntax,
                declared: None,
                roles: None,
            };
            let cutter = parser.cutter(input, count > 1, options)?;
            files.push(File { name: name.clone(), purpose: Purpose::Sentences(side), cutter });
            let beside = paths.get(side).filter(|_| parser.format == InputFormat::Brackets);
            let beside =
                beside.map(|path| path.with_extension("prop")).filter(|path| path.is_file());
            if let Some(path) = options.roles.get(side).cloned().or(beside) {
                let roles = Input::open(&path, options.encoding)?;
                regular &= roles.is_regular_file();
                files.extend(attach_roles(&mut parser, &name, side, roles)?);
                paths.push(path);
            }
            parsers.push(parser);
        }
        if let Some(path) = &options.alignment {
            let input = Input::open(path, options.encoding)?;
            input.check_text()?;
            regular &= input.is_regular_file();
            let name = input.name().to_owned();
            files.push(File {
                name,
                purpose: Purpose::Alignment(options.align_from_one.into()),
                cutter: Cutter::Alignments(input),
            });
            paths.push(path.clone());
        }
        let parsers: Arc<[Parser]> = parsers.into();
        let reader = Self {
            files,
            ended: false,
            langs: parsers.iter().flat_map(|parser| parser.langs.clone()).collect(),
            survey: (!options.unchecked).then(|| Survey::new(parsers.clone(), names)),
            parsers,
            paths,
            records: 0,
            gauge,
            ahead: VecDeque::new(),
            ids: None,
        };
        if regular { reader.read_ahead() } else { Ok(reader) }
    }

    /// Reads the records that the checks need, so that a refusal comes before any result.
    fn read_ahead(mut self) -> Result<Self, Error> {
        let mut bytes = 0;
        while bytes < AHEAD_BYTES && self.survey.as_ref().is_some_and(Survey::wants_more) {
            match self.advance() {
                Some(Err(error))
                    if matches!(error.cause, Cause::Mismatch(..) | Cause::Encoding(_)) =>
                {
                    return Err(error);
                }
                Some(record) => {
                    bytes += record.as_ref().map_or(0, Unparsed::size);
                    self.ahead.push_back(record);
                }
                None => break,
            }
        }
        Ok(self)
    }

    /// Makes the records that repeat an id known to the writer, since CoNLL-U forbids them. It takes
    /// a few bytes of memory for each record.
    pub fn note_repeated_ids(&mut self) {
        self.ids = Some(HashSet::new());
    }

    /// Every file that is being read, so that no output need overwrite one.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// A measure of progress.
    pub fn gauge(&self) -> Gauge {
        self.gauge.clone()
    }

    /// The languages, in input order.
    pub fn langs(&self) -> &[String] {
        &self.langs
    }

    /// Whether word alignments come from a file of their own.
    pub fn has_alignment(&self) -> bool {
        self.files.iter().any(|file| matches!(file.purpose, Purpose::Alignment(_)))
    }

    /// The format that a side is read in.
    pub fn format(&self, side: usize) -> InputFormat {
        self.parsers[side.min(self.parsers.len() - 1)].format
    }

    /// The columns that a side's file declares.
    pub(crate) fn declared(&self, side: usize) -> Columns {
        self.parsers.get(side).and_then(|parser| parser.declared.clone()).unwrap_or_default()
    }

    /// Parses all records on this thread, and gives their pairs.
    ///
    /// # Errors
    /// The first that any record gives.
    pub fn pairs(self) -> Result<Vec<Pair>, Error> {
        self.map(|record| Ok(record?.parse().map_err(|failure| failure.error)?.pair)).collect()
    }

    /// Like [`pairs`](Self::pairs), for a system's output: an error record gives an empty pair.
    ///
    /// # Errors
    /// The first that any other record gives.
    pub fn results(self) -> Result<Vec<Pair>, Error> {
        let pairs = self.map(|record| match record?.parse() {
            Ok(record) => Ok(record.pair),
            Err(failure) if matches!(failure.error.cause, Cause::Recorded(_)) => {
                Ok(Pair::default())
            }
            Err(failure) => Err(failure.error),
        });
        pairs.collect()
    }

    /// The next record from the files. An error ends them.
    fn advance(&mut self) -> Option<Result<Unparsed, Error>> {
        let next = if self.ended { None } else { self.read().transpose() };
        self.ended = !matches!(next, Some(Ok(_)));
        next
    }

    fn read(&mut self) -> Result<Option<Unparsed>, Error> {
        let (mut pieces, mut ended) = (Vec::with_capacity(self.files.len()), None);
        for (at, file) in self.files.iter_mut().enumerate() {
            match file.cutter.next()? {
                Some(piece) => pieces.push((file.purpose, piece)),
                None => ended = ended.or(Some(at)),
            }
        }
        let Some(ended) = ended else {
            self.records += 1;
            let record = Unparsed::new(self.records, pieces, self.parsers.clone());
            self.survey.as_mut().map_or(Ok(()), |survey| survey.add(&record))?;
            return Ok(Some(record));
        };
        self.survey.as_mut().map_or(Ok(()), Survey::finish)?;
        for (purpose, piece) in pieces {
            self.check_rest(purpose, piece, ended)?;
        }
        for parser in self.parsers.iter() {
            if let Some(Roles::Pointers(pointers)) = &parser.roles {
                pointers.check(self.records)?;
            }
        }
        Ok(None)
    }

    /// Checks that a file which outlasts another has only blank lines left, from this piece on.
    fn check_rest(
        &mut self,
        purpose: Purpose,
        piece: Result<Piece, Error>,
        ended: usize,
    ) -> Result<(), Error> {
        let shorter = self.files[ended].name.clone();
        let Some(file) = self.files.iter_mut().find(|file| file.purpose == purpose) else {
            return Ok(());
        };
        let mut next = Some(piece);
        while let Some(piece) = next {
            let line = match piece {
                Ok(piece) if piece.is_blank() => {
                    next = file.cutter.next()?;
                    continue;
                }
                Ok(piece) => Some(piece.place().1),
                Err(error) => error.line,
            };
            return Err(Error::new(
                &file.name,
                line,
                Cause::Unequal { shorter, records: self.records },
            ));
        }
        Ok(())
    }
}

impl Iterator for Reader {
    type Item = Result<Unparsed, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut next = self.ahead.pop_front().or_else(|| self.advance());
        if let (Some(ids), Some(Ok(record))) = (&mut self.ids, &mut next) {
            record.repeated = !ids.insert(survey::hash(&conllu_out::sent_id(&record.id())));
        }
        next
    }
}

/// Gives a parser the roles in another file, or returns that file if it is read in step.
fn attach_roles(
    parser: &mut Parser,
    sentences: &str,
    side: usize,
    mut roles: Input,
) -> Result<Option<File>, Error> {
    roles.check_text()?;
    let first = roles.peek();
    let is_pointer =
        first.split_whitespace().nth(2).is_some_and(|field| field.parse::<usize>().is_ok());
    parser.roles = Some(if first.starts_with('#') {
        Roles::Standoff(Standoff::read(roles)?)
    } else if is_pointer || first.is_empty() && parser.format == InputFormat::Brackets {
        if parser.format != InputFormat::Brackets {
            return Err(Error::new(roles.name(), None, "pointers need input in treebank brackets"));
        }
        Roles::Pointers(Pointers::read(roles, sentences)?)
    } else {
        let name = roles.name().to_owned();
        let cutter = Cutter::Blocks(roles, InputFormat::Conll2005, None);
        return Ok(Some(File { name, purpose: Purpose::Props(side), cutter }));
    });
    Ok(None)
}
