//! What is done to each record, on a worker's thread.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use bisrl_core::{Pair, Sentence};
use bisrl_io::{
    Buffers, Counts, Hint, InputFormat, OutputFormat, Reader, Record, Unparsed, Writer,
};

use super::{Job, StreamError};
use crate::plan::Stage;
use crate::project::{Outcome, Projected};
use crate::side::is_raw;
use crate::{Checker, Error, Labeler, Projector, Use};

/// What to do to each pair.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Task {
    /// [`Labeler::label_pair`], or [`Labeler::score`] if the output is scores.
    Label(Labeler),
    /// [`Checker::check_pair`]. [`check::run`](crate::check::run) also sums up the findings.
    Check(Checker),
    /// [`Projector::project`]. A format of one language gets the target alone.
    Project(Projector),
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
            Self::Check(checker) => checker.labeler().options().keep,
            Self::Project(projector) => projector.labeler().options().keep,
            Self::Convert => [None; 2],
        }
    }

    /// The format that this task writes where nothing names another.
    fn own_format(&self) -> Option<OutputFormat> {
        match self {
            Self::Parse(_) => Some(OutputFormat::Ud),
            Self::Project(_) => Some(OutputFormat::Conllu),
            Self::Align(_) => Some(OutputFormat::Pharaoh),
            _ => None,
        }
    }

    /// The format in which to write to this file, by its extension. It is `None` if neither that
    /// nor the task has one.
    ///
    /// # Errors
    /// The extension names a format that cannot be written, or that has no place for the result.
    pub fn format_for(&self, path: Option<&Path>) -> Result<Option<OutputFormat>, StreamError> {
        use OutputFormat::{Conll2009, Conll2012, Conllu, Html, Jsonl, Pharaoh, Scores, Text, Tsv};
        let Some(path) = path else { return Ok(self.own_format()) };
        let problem = match (self, OutputFormat::of(path)) {
            _ if OutputFormat::is_unwritable(path) && path.extension() != Some("gz".as_ref()) => {
                "bisrl does not write this format"
            }
            (_, None) | (Self::Parse(_) | Self::Align(_), Some(Text)) => {
                return Ok(self.own_format());
            }
            // CoNLL-U often goes by `.conll`, and CoNLL-2012 has no dependency trees.
            (Self::Parse(_), Some(Conllu | Conll2012)) => return Ok(self.own_format()),
            (Self::Parse(_), format @ Some(Conll2009 | Scores | Jsonl))
            | (Self::Align(_), format @ Some(Pharaoh | Scores | Jsonl | Html))
            | (Self::Convert, format) => return Ok(format),
            (Self::Parse(_), _) => "this format has no place for dependency trees",
            (Self::Align(_), _) => "this format has no place for word alignments",
            (_, Some(Tsv)) => "tsv has the sentences alone, and csv a row for each result",
            (_, format) => return Ok(format),
        };
        let message = format!("cannot write {}: {problem}", path.display());
        Err(StreamError::Unfit(message, Some(Hint::OutputFormat)))
    }

    /// Whether the source is left out of the output.
    pub(super) fn writes_target_alone(&self, format: OutputFormat) -> bool {
        matches!(self, Self::Project(_)) && format.is_one_sided()
    }

    /// Whether a resumed run may pass over records, since nothing is summed over them.
    pub(super) fn may_skip(&self) -> bool {
        matches!(self, Self::Label(_) | Self::Parse(_) | Self::Align(_))
    }

    /// Refuses before any output is touched what would fail for every pair.
    pub(super) fn check(&self, reader: &Reader, format: OutputFormat) -> Result<(), StreamError> {
        use OutputFormat::{Brackets, Csv, Html, Jsonl, Pharaoh, Scores, Text, Tsv, Ud};
        let sides = reader.langs().len();
        let raw = |side: usize| reader.format(side).is_raw();
        let untokenized =
            |side: usize| self.keep()[side].map_or(raw(side), |keep| keep == Use::Text);
        let (message, hint) = match self {
            _ if reader.has_alignment() && (0..sides).any(untokenized) => {
                ("word alignments need the tokens that they refer to", Some(Hint::Tokens))
            }
            Self::Check(_) if sides == 1 => {
                ("checking needs two sides, as in zh,en or en,en", None)
            }
            Self::Check(_) if !matches!(format, Text | Jsonl | Csv | Html) => {
                ("findings are written as text, jsonl, csv or html", Some(Hint::OutputFormat))
            }
            Self::Project(_) if sides == 1 => ("projection needs two sides", Some(Hint::Languages)),
            Self::Project(_) if matches!(format, Brackets | Pharaoh | Scores | Tsv | Ud) => {
                ("this format has no place for frames", Some(Hint::OutputFormat))
            }
            Self::Convert if format.is_one_sided() && (0..sides).any(raw) => {
                ("raw text has no words to put in columns", Some(Hint::Parse))
            }
            Self::Convert if format == OutputFormat::Csv && (0..sides).all(raw) => (
                "csv has a row for each argument, and raw text has none; tsv and jsonl hold pairs",
                Some(Hint::OutputFormat),
            ),
            Self::Convert if format == OutputFormat::Pharaoh && raw(0) => {
                ("raw text has no word alignments to convert", None)
            }
            _ if format == OutputFormat::Pharaoh && sides == 1 => {
                ("an alignment needs two languages", None)
            }
            _ => return Ok(()),
        };
        Err(StreamError::Unfit(message.to_owned(), hint))
    }
}

/// A record as it will be written.
#[derive(Default)]
pub(super) struct Rendered {
    pub(super) bytes: Buffers,
    /// The message, if it is an error record.
    pub(super) failure: Option<String>,
    pub(super) losses: Vec<&'static str>,
    pub(super) counts: Counts,
    pub(super) outcomes: Vec<Outcome>,
    /// The record itself, if it was checked.
    pub(super) checked: Option<Box<Record>>,
}

pub(super) struct Worker {
    task: Task,
    pub(super) writer: Writer,
    advice: fn(&Hint) -> Option<String>,
    format: OutputFormat,
    input: InputFormat,
}

/// A pair after its task, with the outcomes of any projection.
type Done = (Pair, Vec<Outcome>);

enum Refusal {
    /// This pair fails.
    Pair(String),
    /// Every pair would.
    All(String, Option<Hint>),
}

impl Worker {
    pub(super) fn new(task: Task, writer: Writer, job: &Job, reader: &Reader) -> Self {
        Self { task, writer, advice: job.advice, format: job.format, input: reader.format(0) }
    }

    /// Renders some records, which are labelled together because that is faster.
    pub(super) fn render(
        &self,
        batch: Vec<Result<Unparsed, bisrl_io::Error>>,
    ) -> Vec<Result<Rendered, StreamError>> {
        let (mut pairs, mut records) = (Vec::new(), Vec::new());
        for unparsed in batch {
            records.push(unparsed.map(Unparsed::parse).map(|parsed| {
                parsed.map(|mut record| {
                    let pair = std::mem::take(&mut record.pair);
                    record.pair.id.clone_from(&pair.id);
                    let admitted = self.admit(pair).map(|pair| pairs.push(pair));
                    (record, admitted)
                })
            }));
        }
        let mut results = self.apply(pairs).into_iter();
        let rendered = records.into_iter().map(|parsed| match parsed? {
            Err(failure) => {
                Ok(self.failure(&failure.id, self.advised(&failure, failure.error.cause.hint())))
            }
            Ok((record, admitted)) => {
                self.finish(record, admitted.and_then(|()| results.next().unwrap_or_else(bug)))
            }
        });
        rendered.collect()
    }

    fn finish(
        &self,
        mut record: Record,
        result: Result<Done, Refusal>,
    ) -> Result<Rendered, StreamError> {
        let outcomes;
        match (result, record.place()) {
            (Ok(done), _) => (record.pair, outcomes) = done,
            (Err(Refusal::All(message, hint)), _) => return Err(StreamError::Unfit(message, hint)),
            (Err(Refusal::Pair(cause)), None) => return Ok(self.failure(&record.pair.id, cause)),
            (Err(Refusal::Pair(cause)), Some((file, line))) => {
                return Ok(self.failure(
                    &record.pair.id,
                    bisrl_io::Error::new(file, line, cause).to_string(),
                ));
            }
        }
        for (side, keep) in self.task.keep().into_iter().enumerate() {
            if matches!(keep, Some(Use::Text | Use::Tokens)) {
                record.forget_syntax(side);
            }
            if matches!(self.task, Task::Label(_)) && keep != Some(Use::Roles)
                || matches!(self.task, Task::Project(_))
            {
                record.forget_roles(side);
            }
        }
        if self.task.writes_target_alone(self.format) {
            record.keep_target();
        }
        let mut rendered =
            Rendered { counts: Counts::of(&record.pair), outcomes, ..Rendered::default() };
        rendered.bytes[0].reserve(128 * record.pair.sides().map(Sentence::len).sum::<usize>());
        self.writer.record(&record, &mut rendered.bytes);
        if matches!(self.task, Task::Convert) {
            rendered.losses = self.writer.losses(&record);
        }
        rendered.checked = matches!(self.task, Task::Check(_)).then(|| Box::new(record));
        Ok(rendered)
    }

    fn failure(&self, id: &str, message: String) -> Rendered {
        let mut bytes = Buffers::default();
        self.writer.failure(id, &message, &mut bytes);
        Rendered { bytes, failure: Some(message), counts: Counts::failure(), ..Rendered::default() }
    }

    /// The pair as the task takes it.
    fn admit(&self, mut pair: Pair) -> Result<Pair, Refusal> {
        let refuse = |message: &str| Err(Refusal::Pair(message.to_owned()));
        let is_hidden = |side: &Sentence| !side.is_empty() && side.text.trim().is_empty();
        // A record's own alignment goes with its tokens.
        pair.alignment.take_if(|_| self.task.keep().contains(&Some(Use::Text)));
        match &self.task {
            Task::Convert if self.format.is_one_sided() && pair.sides().any(is_raw) => {
                refuse("raw text has no words to put in columns")
            }
            Task::Convert => Ok(pair),
            _ if pair.sides().any(is_hidden) => refuse("the input leaves out the words"),
            Task::Align(_) => Ok(Pair::new(pair.id, pair.source, pair.target)),
            _ => Ok(pair),
        }
    }

    /// Does the task to each pair. Should one make it panic, only that one is lost.
    fn apply(&self, pairs: Vec<Pair>) -> Vec<Result<Done, Refusal>> {
        let work = |pairs: Vec<Pair>| -> Vec<Result<Done, Error>> {
            let results = match &self.task {
                Task::Convert => pairs.into_iter().map(Ok).collect(),
                Task::Label(labeler) if self.format == OutputFormat::Scores => {
                    labeler.run_all(pairs, Stage::Scores)
                }
                Task::Label(labeler) => labeler.run_all(pairs, Stage::Frames),
                Task::Check(checker) => checker.check_batch(pairs),
                Task::Parse(labeler) => labeler.run_all(pairs, Stage::Trees),
                Task::Align(labeler) => labeler.run_all(pairs, Stage::Alignment),
                Task::Project(projector) => {
                    let done = |Projected { pair, outcomes }| (pair, outcomes);
                    return projector
                        .project_batch(pairs)
                        .into_iter()
                        .map(|result| result.map(done))
                        .collect();
                }
            };
            results.into_iter().map(|result| Ok((result?, Vec::new()))).collect()
        };
        match panic::catch_unwind(AssertUnwindSafe(|| work(pairs.clone()))) {
            Ok(results) => results
                .into_iter()
                .map(|result| result.map_err(|error| self.refusal(&error)))
                .collect(),
            Err(_) if pairs.len() == 1 => vec![bug()],
            Err(_) => pairs.into_iter().flat_map(|pair| self.apply(vec![pair])).collect(),
        }
    }

    fn refusal(&self, error: &Error) -> Refusal {
        // JSON records differ in their languages and in what they hold; other inputs do not.
        let uniform = self.input.is_raw() || self.input.is_one_sided();
        match error {
            Error::UnknownLanguage { .. } if uniform => {
                Refusal::All(error.to_string(), error.hint())
            }
            Error::MissingInput { .. } if self.input.is_raw() => {
                Refusal::All(error.to_string(), error.hint())
            }
            _ => Refusal::Pair(self.advised(error, error.hint())),
        }
    }

    /// A message, with the caller's words for its hint.
    fn advised(&self, message: impl Display, hint: Option<Hint>) -> String {
        match hint.and_then(|hint| (self.advice)(&hint)) {
            Some(advice) => format!("{message}; {advice}"),
            None => message.to_string(),
        }
    }
}

fn bug() -> Result<Done, Refusal> {
    Err(Refusal::Pair("a bug in bisrl stopped work on this pair".to_owned()))
}
