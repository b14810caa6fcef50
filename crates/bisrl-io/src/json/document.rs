//! A JSON document: an array of records, or records that are spread over lines.

use std::io::BufRead;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::input::Block;
use crate::metered::Metered;
use crate::{Cause, Error, Hint, Input};

pub(crate) struct Document {
    name: Arc<str>,
    bytes: Metered,
    /// The mark that stands before the next record of an array; `None` outside one.
    before: Option<u8>,
}

impl Document {
    /// Gives the input back if it is JSON Lines.
    pub(crate) fn new(mut input: Input) -> Result<Self, Box<Input>> {
        let start = input.start();
        let start = start.trim_ascii();
        let (first, rest) =
            start.split_at(start.iter().position(|&b| b == b'\n').unwrap_or(start.len()));
        let inside = start.strip_prefix(b"[").map(<[u8]>::trim_ascii_start);
        let array = inside.is_some_and(|inside| matches!(inside.first(), Some(b'{' | b'[' | b']')));
        let whole_line = serde_json::from_slice::<IgnoredAny>(first).is_ok();
        let spread = matches!(first.trim_ascii(), b"{" | b"[");
        if whole_line && !rest.is_empty() || !array && !spread {
            return Err(Box::new(input));
        }
        let name = input.name().into();
        Ok(Self { name, bytes: Metered::new(input.into_bytes()), before: array.then_some(b'[') })
    }

    /// The next record. After an error, nothing can be read.
    pub(crate) fn next(&mut self) -> Result<Option<Block>, Error> {
        self.read().map_err(|cause| Error::new(&self.name, self.bytes.line, cause))
    }

    fn read(&mut self) -> Result<Option<Block>, Cause> {
        self.bytes.record = 0;
        if let Some(mark) = self.before {
            if self.peek()? == Some(mark) {
                self.bytes.consume(1);
            } else if self.peek()? != Some(b']') {
                return Err("bad JSON: expected a comma or the end of the array".into());
            }
            self.before = Some(b',');
            if self.peek()? == Some(b']') {
                self.bytes.consume(1);
                let more =
                    Cause::Mismatch("more follows the array of records".into(), Hint::JsonLines);
                return self.peek()?.map_or(Ok(None), |_| Err(more));
            }
        } else if self.peek()?.is_none() {
            return Ok(None);
        }
        let line = self.bytes.line;
        let value = Box::<RawValue>::deserialize(&mut serde_json::Deserializer::from_reader(
            &mut self.bytes,
        ));
        let text = value.map_err(|error| super::malformed("JSON", &error))?.get().to_owned();
        Ok(Some(Block { file: self.name.clone(), line, text }))
    }

    /// The next byte that is no space.
    fn peek(&mut self) -> Result<Option<u8>, Cause> {
        loop {
            match self.bytes.fill_buf()?.first().copied() {
                Some(byte) if byte.is_ascii_whitespace() => self.bytes.consume(1),
                other => return Ok(other),
            }
        }
    }
}
