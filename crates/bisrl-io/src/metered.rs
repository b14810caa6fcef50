//! Bytes for a parser that does not go by lines.

use std::io::{self, BufRead, BufReader, Read};

use crate::limits::{RECORD_BYTES, TOO_LARGE};

/// Counts lines, and refuses to go on once a record has grown too large.
pub(crate) struct Metered {
    bytes: BufReader<Box<dyn Read + Send>>,
    pub(crate) line: usize,
    /// The bytes read of the current record.
    pub(crate) record: usize,
}

impl Metered {
    pub(crate) fn new(bytes: BufReader<Box<dyn Read + Send>>) -> Self {
        Self { bytes, line: 1, record: 0 }
    }
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}

impl BufRead for Metered {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.record > RECORD_BYTES {
            Err(io::Error::other(TOO_LARGE))
        } else {
            self.bytes.fill_buf()
        }
    }

    fn consume(&mut self, amount: usize) {
        let taken = self.bytes.buffer().get(..amount).unwrap_or_default();
        self.line += memchr::memchr_iter(b'\n', taken).count();
        self.record += amount;
        self.bytes.consume(amount);
    }
}
