//! Works through files of any size: on many threads, in input order and in constant memory.

mod batches;
mod names;
mod ordered;
mod output;
mod resume;
mod sink;
mod task;

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use bisrl_io::{Buffers, Hint, InputFormat, OutputFormat, Reader, Record, Writer};

pub use self::names::check_output;
use self::output::Output;
use self::sink::Sink;
pub use self::task::Task;
use self::task::Worker;
use crate::project::Outcomes;

/// Why a run ended early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StreamError {
    /// An input could not be read any further.
    #[error(transparent)]
    Read(#[from] bisrl_io::Error),
    /// An output could not be written. A file keeps the whole records that it had.
    #[error("cannot write {name}: {cause}")]
    Write {
        /// The file, or `standard output`.
        name: String,
        /// The system's reason.
        cause: io::Error,
    },
    /// An output is also an input, or the other output.
    #[error("refusing to write {output}: it is the same file as {other}")]
    Overwrite {
        /// The output's name.
        output: String,
        /// The other name of the same file.
        other: String,
    },
    /// The system refused the thread that reads a pipe.
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
    /// The options do not fit the input or one another, so that no pair could succeed.
    #[error("{0}")]
    Unfit(String, Option<Hint>),
}

impl StreamError {
    /// What the user can change to mend this, if that is known.
    pub fn hint(&self) -> Option<Hint> {
        match self {
            Self::Read(error) => error.cause.hint(),
            Self::Unfit(_, hint) => hint.clone(),
            _ => None,
        }
    }
}

/// Where the records go, and how the run behaves.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Job {
    /// The output's format.
    pub format: OutputFormat,
    /// The output files; none, or `-`, is standard output. Where the format takes a file for each
    /// side and one is given, `out.conllu` stands for `out.zh.conllu` and `out.en.conllu`, which
    /// must not exist yet.
    pub outputs: Vec<PathBuf>,
    /// Files that no output may overwrite, beside those that the reader reads.
    pub protected: Vec<PathBuf>,
    /// The number of threads. It does not change the output. Default: one for each core.
    pub threads: NonZeroUsize,
    /// Whether to stop at the first pair that fails.
    pub strict: bool,
    /// Whether to go on from the records that the outputs have, in place of replacing them.
    pub resume: bool,
    /// Puts a hint in the caller's own words, to follow the message of a pair that fails.
    pub advice: fn(&Hint) -> Option<String>,
    /// Whether `text` output may use colour.
    pub color: bool,
    /// The width of `text` output, in columns.
    pub width: Option<usize>,
}

impl Job {
    /// A run that writes this format to standard output.
    pub fn new(format: OutputFormat) -> Self {
        let threads = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let (outputs, protected) = Default::default();
        Self {
            format,
            outputs,
            protected,
            threads,
            strict: false,
            resume: false,
            advice: |_| None,
            color: false,
            width: None,
        }
    }
}

/// What a run tells its observer.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A pair failed, with this message.
    Failed(&'a str),
    /// [`Task::Check`] gave this record its verdict.
    Checked(&'a Record),
    /// So many records are written. It comes at most ten times a second.
    Progress {
        /// The number of records.
        records: usize,
        /// The share of the input that has been read, if its size is known.
        share: Option<f64>,
    },
}

/// What a run did.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The records written, error records included.
    pub records: usize,
    /// The pairs that failed.
    pub failures: usize,
    /// For a conversion, how many records lost each thing that the format cannot hold.
    pub losses: BTreeMap<&'static str, usize>,
    /// For a projection, what became of the frames.
    pub outcomes: Outcomes,
    /// Whether the output's reader went away before the end.
    pub interrupted: bool,
    /// Whether the files were left as an earlier run wrote them, because no record succeeded.
    pub kept_earlier: bool,
    /// The files written.
    pub files: Vec<PathBuf>,
}

/// Does a task to every pair of a reader, and writes a record for each.
///
/// Each record is written whole as soon as those before it are, so a caller that feeds a pipe
/// gets its answer without closing it. A pair that fails gives an error record, and the rest go
/// on. If the output's reader goes away, the run ends as if the input had. A run in which nothing
/// succeeds replaces no file.
///
/// # Errors
/// See [`StreamError`].
pub fn run(
    mut reader: Reader,
    task: Task,
    job: &Job,
    observer: impl FnMut(Event) + Send + 'static,
) -> Result<Summary, StreamError> {
    task.check(&reader, job.format)?;
    let mut writer = Writer::after(&reader, job.format);
    if task.writes_target_alone(job.format) {
        writer = writer.for_target();
    }
    (writer.color, writer.width) = (job.color, job.width);
    writer.findings = matches!(task, Task::Check(_));
    let inputs = [reader.paths(), &job.protected].concat();
    let paths = names::paths(job, writer.files(), reader.langs(), &inputs)?;
    if job.format.read_as() == Some(InputFormat::Conllu) {
        reader.note_repeated_ids();
    }
    let mut header = Buffers::default();
    writer.header(&mut header);
    let output = Output::new(paths, header, job.resume);
    let mut sink = Sink::new(output, observer, reader.gauge(), job.strict);
    let may_skip = job.resume && task.may_skip();
    let worker = Worker::new(task, writer.clone(), job, &reader);
    let caught_up =
        if may_skip { resume::catch_up(&mut reader, &worker, &mut sink) } else { Ok(None) };
    let Ok(next) = caught_up else { return sink.finish(&writer) };
    let batches = batches::of(reader).map_err(StreamError::Thread)?;
    let batches = next.map(|record| vec![record]).into_iter().chain(batches);
    let put =
        |sink: &mut Sink<_>, batch: Vec<_>| batch.into_iter().all(|rendered| sink.take(rendered));
    ordered::drain(batches, job.threads, move |batch| worker.render(batch), sink, put)
        .finish(&writer)
}
