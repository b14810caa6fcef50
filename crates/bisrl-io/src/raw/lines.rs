//! Plain text with a sentence on each line.

use super::Texts;
use crate::{Error, Input};

pub(crate) struct Lines {
    input: Input,
    /// Whether each line starts with its id and a tab.
    named: bool,
}

/// A line's id, such as `17` or `doc3-17`, and its sentence.
fn split(line: &str) -> Option<(&str, &str)> {
    let (id, text) = line.split_once('\t')?;
    let plain = id.bytes().all(|byte| byte.is_ascii_graphic());
    (plain && id.contains(|c: char| c.is_ascii_digit())).then_some((id, text))
}

impl Lines {
    pub(crate) fn new(mut input: Input) -> Self {
        let sample = input.sample();
        let named =
            10 * sample.iter().filter(|line| split(line).is_some()).count() > 9 * sample.len();
        Self { input, named }
    }

    pub(crate) fn next(&mut self) -> Option<Result<Texts, Error>> {
        Some(self.input.next_line()?.map(|line| {
            let (id, text) = match split(&line.text).filter(|_| self.named) {
                Some((id, text)) => (Some(id.to_owned()), text.to_owned()),
                None => (None, line.text),
            };
            Texts { file: line.file, line: line.line, id, sides: vec![text] }
        }))
    }
}
