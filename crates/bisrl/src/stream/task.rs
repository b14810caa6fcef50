//! What is done to each record, on a worker's thread.

use std::panic::{self, AssertUnwindSafe};

use bisrl_core::{Pair, Sentence};
use bisrl_io::{Buffers, InputFormat, OutputFormat, Reader, Record, Unparsed, Writer};

use super::StreamError;
use crate::{Error, Labeler, Use};

/// What to do to each pair.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Task {
    /// [`Labeler::label_pair`], or [`Labeler::score`] if the output is scores.
    Label(Labeler),
    /// [`Labeler::parse`].
    Parse(Labeler),
    /// [`Labeler::align`].
    Align(Labeler),
    /// Nothing but to note what the output's format loses.
    Convert,
}

impl Task {
    fn keep(&self) -> [Option<Use>; 2] {
        match self {
            Self::Label(labeler) | Self::Parse(labeler) | Self::Align(labeler) => {
                labeler.options().keep
            }
            Self::Convert => [None; 2],
        }
    }

    /// Refuses before any output is touched what would fail for every pair.
    pub(super) fn check(&self, reader: &Reader, format: OutputFormat) -> Result<(), StreamError> {
        let sides = reader.langs().len();
        let raw = |side: usize| reader.format(side).is_raw();
        let untokenized =
            |side: usize| self.keep()[side].map_or(raw(side), |keep| keep == Use::Text);
        let message = match self {
            _ if reader.has_alignment() && (0..sides).any(untokenized) => {
                "--align needs the tokens that it refers to: give annotated files, or text \
                 split at spaces with --use tokens"
            }
            Self::Convert if format.is_one_sided() && (0..sides).any(raw) => {
                "raw text has no words to put in columns; use `bisrl parse` or `bisrl label`"
            }
            _ if format == OutputFormat::Pharaoh && sides == 1 => {
                "an alignment needs two languages"
            }
            _ => return Ok(()),
        };
        Err(StreamError::Unfit(message.to_owned()))
    }
}

/// A record as it will be written.
#[derive(Default)]
pub(super) struct Rendered {
    pub(super) bytes: Buffers,
    /// The message, if it is an error record.
    pub(super) failure: Option<String>,
    pub(super) losses: Vec<&'static str>,
}

pub(super) struct Worker {
    task: Task,
    writer: Writer,
    format: OutputFormat,
    input: InputFormat,
}

enum Refusal {
    /// This pair fails.
    Pair(String),
    /// Every pair would.
    All(String),
}

impl Worker {
    pub(super) fn new(task: Task, writer: Writer, format: OutputFormat, reader: &Reader) -> Self {
        Self { task, writer, format, input: reader.format(0) }
    }

    pub(super) fn render(&self, record: Unparsed) -> Result<Rendered, StreamError> {
        let mut record = match record.parse() {
            Ok(record) => record,
            Err(failure) => return Ok(self.failure(&failure.id, failure.error.to_string())),
        };
        let id = record.pair.id.clone();
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.work(&mut record)));
        let bug = |_| Err(Refusal::Pair("a bug in bisrl stopped work on this pair".to_owned()));
        match (outcome.unwrap_or_else(bug), record.place()) {
            (Ok(rendered), _) => Ok(rendered),
            (Err(Refusal::All(message)), _) => Err(StreamError::Unfit(message)),
            (Err(Refusal::Pair(cause)), None) => Ok(self.failure(&id, cause)),
            (Err(Refusal::Pair(cause)), Some((file, line))) => {
                Ok(self.failure(&id, bisrl_io::Error::new(file, line, cause).to_string()))
            }
        }
    }

    fn failure(&self, id: &str, message: String) -> Rendered {
        let mut bytes = Buffers::default();
        self.writer.failure(id, &message, &mut bytes);
        Rendered { bytes, failure: Some(message), losses: Vec::new() }
    }

    fn work(&self, record: &mut Record) -> Result<Rendered, Refusal> {
        record.pair = self.apply(std::mem::take(&mut record.pair))?;
        let mut rendered = Rendered::default();
        rendered.bytes[0].reserve(128 * record.pair.sides().map(Sentence::len).sum::<usize>());
        self.writer.record(record, &mut rendered.bytes);
        if matches!(self.task, Task::Convert) {
            rendered.losses = self.writer.losses(record);
        }
        Ok(rendered)
    }

    fn apply(&self, mut pair: Pair) -> Result<Pair, Refusal> {
        let refuse = |message: &str| Err(Refusal::Pair(message.to_owned()));
        let is_raw = |side: &Sentence| side.is_empty() && !side.text.trim().is_empty();
        let is_hidden = |side: &Sentence| !side.is_empty() && side.text.trim().is_empty();
        // A record's own alignment goes with its tokens.
        pair.alignment.take_if(|_| self.task.keep().contains(&Some(Use::Text)));
        let result = match &self.task {
            Task::Convert if self.format.is_one_sided() && pair.sides().any(is_raw) => {
                return refuse("raw text has no words to put in columns");
            }
            Task::Convert => Ok(pair),
            _ if pair.sides().any(is_hidden) => return refuse("the input leaves out the words"),
            Task::Label(labeler) if self.format == OutputFormat::Scores => labeler.score(pair),
            Task::Label(labeler) => labeler.label_pair(pair),
            Task::Parse(labeler) => labeler.parse(pair),
            Task::Align(labeler) => labeler.align(Pair::new(pair.id, pair.source, pair.target)),
        };
        // JSON records differ in their languages and in what they hold; other inputs do not.
        let uniform = self.input.is_raw() || self.input.is_one_sided();
        result.map_err(|error| match error {
            Error::UnknownLanguage { .. } if uniform => Refusal::All(error.to_string()),
            Error::MissingInput { .. } if self.input.is_raw() => Refusal::All(error.to_string()),
            _ => Refusal::Pair(error.to_string()),
        })
    }
}
