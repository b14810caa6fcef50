//! From bytes to lines and blocks of text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::bytes::{Failing, decompress, is_binary, standard_input};
use crate::limits::{RECORD_BYTES, TOO_LARGE};
use crate::{Cause, Encoding, Error};

/// The most lines and bytes on which a file's layout is judged.
const SAMPLE_LINES: usize = 1000;
const SAMPLE_BYTES: usize = 1 << 18;

/// Some lines of a file, not yet parsed.
#[derive(Debug, Clone)]
pub(crate) struct Block {
    pub(crate) file: Arc<str>,
    /// The number of the first line.
    pub(crate) line: usize,
    pub(crate) text: String,
}

impl Block {
    /// An error on the line that is `offset` lines after the first.
    pub(crate) fn error(&self, offset: usize, cause: impl Into<Cause>) -> Error {
        Error::new(&self.file, self.line + offset, cause)
    }
}

/// An open file or stream of text, which may be gzipped.
pub struct Input {
    name: Arc<str>,
    reader: BufReader<Box<dyn Read + Send>>,
    /// The file itself, which knows how far it has been read.
    pub(crate) file: Option<Arc<File>>,
    encoding: Encoding,
    /// Whether the first bytes are not those of any text.
    binary: bool,
    line: usize,
    /// The byte that ends lines, once it is known. A stray carriage return in a file of line feeds
    /// must not put two files out of step.
    line_end: Option<u8>,
    /// Whether the rest of an over-long line is still to be skipped.
    skipping: bool,
    /// Lines that were given back, the next one last.
    returned: Vec<Result<Block, Error>>,
}

impl Input {
    /// Opens a file; `-` is standard input.
    ///
    /// # Errors
    /// The file cannot be opened or read.
    pub fn open(path: impl AsRef<Path>, encoding: Encoding) -> Result<Self, Error> {
        let path = path.as_ref();
        let (name, file) = if path == Path::new("-") {
            let Some(file) = standard_input() else {
                return Self::new("standard input", io::stdin(), encoding);
            };
            ("standard input".into(), file)
        } else {
            (path.to_string_lossy(), File::open(path).map_err(|error| Error::io(path, error))?)
        };
        let file = Arc::new(file);
        Ok(Self { file: Some(file.clone()), ..Self::new(&name, file, encoding)? })
    }

    /// Reads any stream. `name` is what errors call it.
    ///
    /// # Errors
    /// Its first bytes cannot be read.
    pub fn new(
        name: &str,
        bytes: impl Read + Send + 'static,
        encoding: Encoding,
    ) -> Result<Self, Error> {
        let failed = |error| Error::new(name, None, error);
        let mut bytes = BufReader::new(decompress(bytes).map_err(failed)?);
        let binary = is_binary(bytes.fill_buf().map_err(failed)?, encoding);
        let text = DecodeReaderBytesBuilder::new()
            .encoding(encoding.0)
            .utf8_passthru(encoding.0.is_none())
            .bom_override(true)
            .strip_bom(true)
            .build(bytes);
        Ok(Self {
            name: name.into(),
            reader: BufReader::with_capacity(1 << 16, Box::new(text)),
            file: None,
            encoding,
            binary,
            line: 0,
            line_end: None,
            skipping: false,
            returned: Vec::new(),
        })
    }

    /// What errors call the input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Refuses a file that is not text.
    pub(crate) fn check_text(&self) -> Result<(), Error> {
        if self.binary { Err(Error::new(&self.name, None, Cause::Binary)) } else { Ok(()) }
    }

    /// The next bytes of the text, left in place. A pipe is waited for.
    pub(crate) fn start(&mut self) -> Vec<u8> {
        let mut start = Vec::new();
        let failure = self.reader.by_ref().take(SAMPLE_BYTES as u64).read_to_end(&mut start).err();
        let rest = std::mem::replace(&mut self.reader, BufReader::new(Box::new(io::empty())));
        let again = io::Cursor::new(start.clone()).chain(Failing(failure)).chain(rest);
        self.reader = BufReader::with_capacity(1 << 16, Box::new(again));
        start
    }

    /// The first lines that are not blank, left in place. Of a pipe it is only one, since the
    /// writer may wait for its answer.
    pub(crate) fn sample(&mut self) -> Vec<String> {
        let most = if self.is_regular_file() { SAMPLE_LINES } else { 1 };
        let (mut lines, mut bytes) = (Vec::new(), 0);
        while lines.len() < most && bytes < SAMPLE_BYTES {
            let Some(line) = self.next_line() else { break };
            bytes += line.as_ref().map_or(0, |line| line.text.len());
            lines.push(line);
        }
        let filled = lines.iter().filter(|line| !is_blank(line)).flatten();
        let sample = filled.map(|line| line.text.clone()).collect();
        self.returned.extend(lines.into_iter().rev());
        sample
    }

    /// The next line without its ending. After a bad line the next can still be read.
    pub(crate) fn next_line(&mut self) -> Option<Result<Block, Error>> {
        if let Some(line) = self.returned.pop() {
            return Some(line);
        }
        let bytes = self.read_line().transpose()?;
        self.line += 1;
        if matches!(bytes, Err(Cause::Io(_))) {
            self.reader = BufReader::new(Box::new(io::empty()));
        }
        Some(match bytes.and_then(|bytes| self.decode(bytes)) {
            Ok(text) => Ok(Block { file: self.name.clone(), line: self.line, text }),
            Err(cause) => Err(Error::new(&self.name, self.line, cause)),
        })
    }

    fn read_line(&mut self) -> Result<Option<Vec<u8>>, Cause> {
        let mut line = Vec::new();
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                return Ok(Some(line).filter(|line| !line.is_empty()));
            }
            let end = match self.line_end {
                Some(byte) => memchr::memchr(byte, buffer),
                None => memchr::memchr2(b'\n', b'\r', buffer),
            };
            let (taken, ending) = (end.unwrap_or(buffer.len()), end.map(|at| buffer[at]));
            if !self.skipping {
                line.extend_from_slice(&buffer[..taken]);
            }
            self.reader.consume(taken + usize::from(end.is_some()));
            if line.len() > RECORD_BYTES {
                self.skipping = end.is_none();
                return Err(TOO_LARGE);
            }
            let Some(ending) = ending else { continue };
            if self.line_end.is_none() {
                self.line_end = Some(b'\n');
                if ending == b'\r' && !self.has_carriage_returns()? {
                    line.push(ending);
                    continue;
                }
            }
            if !std::mem::take(&mut self.skipping) {
                return Ok(Some(line));
            }
        }
    }

    /// Whether lines end in a carriage return alone, like the one that was just read. Such a file
    /// may still have line feeds inside its cells, and at its end.
    fn has_carriage_returns(&mut self) -> io::Result<bool> {
        if self.reader.fill_buf()?.first() == Some(&b'\n') {
            return Ok(false);
        }
        let rest = self.start();
        let count = |byte| memchr::memchr_iter(byte, rest.trim_ascii_end()).count();
        let returns = count(b'\n') == 0 || count(b'\r') > count(b'\n');
        self.line_end = Some(if returns { b'\r' } else { b'\n' });
        Ok(returns)
    }

    fn decode(&self, bytes: Vec<u8>) -> Result<String, Cause> {
        let invalid = || Cause::Encoding(self.encoding.0.map_or("UTF-8", |e| e.name()));
        if bytes.contains(&0) {
            return Err("the line has a NUL byte, which text does not".into());
        }
        let mut text = String::from_utf8(bytes).map_err(|_| invalid())?;
        // The decoder replaces what it cannot read.
        if self.encoding.0.is_some() && text.contains('\u{fffd}') {
            return Err(invalid());
        }
        text.truncate(text.trim_end_matches('\r').len());
        // Files that were joined keep their byte order marks.
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Ok(text)
    }

    /// Whether reading ahead is safe: a pipe may wait for the answer to its last line.
    pub(crate) fn is_regular_file(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.metadata().is_ok_and(|about| about.is_file()))
    }

    /// Gives a line back, to be the next.
    pub(crate) fn put_back(&mut self, line: Result<Block, Error>) {
        self.returned.push(line);
    }

    /// The next line's text, left in place; empty if there is none.
    pub(crate) fn peek(&mut self) -> &str {
        let line = self.next_line();
        self.returned.extend(line);
        self.returned.last().and_then(|line| line.as_ref().ok()).map_or("", |line| &line.text)
    }

    /// The text as UTF-8, for a parser that does not go by lines.
    pub(crate) fn into_bytes(self) -> BufReader<Box<dyn Read + Send>> {
        self.reader
    }

    /// The next line that is not blank.
    pub(crate) fn next_filled(&mut self) -> Option<Result<Block, Error>> {
        std::iter::from_fn(|| self.next_line()).find(|line| !is_blank(line))
    }

    /// The next run of lines up to a blank one. A bad line spoils its block alone.
    pub(crate) fn next_block(&mut self) -> Option<Result<Block, Error>> {
        let mut block = self.next_filled()?;
        while let Some(line) = self.next_line().filter(|line| !is_blank(line)) {
            block = block.and_then(|block| join(block, line?));
        }
        Some(block)
    }

    /// Parses every line that is left.
    pub(crate) fn parse_lines<T>(
        mut self,
        mut parse: impl FnMut(&str) -> Result<Option<T>, Cause>,
    ) -> Result<Vec<T>, Error> {
        self.check_text()?;
        let mut items = Vec::new();
        while let Some(line) = self.next_line().transpose()? {
            items.extend(parse(&line.text).map_err(|cause| line.error(0, cause))?);
        }
        Ok(items)
    }
}

fn is_blank(line: &Result<Block, Error>) -> bool {
    line.as_ref().is_ok_and(|line| line.text.trim_start().is_empty())
}

/// A block with one more line.
pub(crate) fn join(mut block: Block, line: Block) -> Result<Block, Error> {
    if block.text.len() + line.text.len() > RECORD_BYTES {
        return Err(block.error(0, TOO_LARGE));
    }
    block.text.push('\n');
    block.text.push_str(&line.text);
    Ok(block)
}
