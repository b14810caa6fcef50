//! Works through files of any size: on many threads, in input order and in constant memory.

mod batches;
mod ordered;
mod output;
mod task;

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bisrl_io::{Buffers, Gauge, OutputFormat, Reader, Writer};

use self::output::Output;
pub use self::output::check_output;
pub use self::task::Task;
use self::task::{Rendered, Worker};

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
    Unfit(String),
}

/// Where the records go, and how the run behaves.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Job {
    /// The output's format.
    pub format: OutputFormat,
    /// The output files; none, or `-`, is standard output. Where the format takes a file for each
    /// side and one is given, `out.conllu` stands for `out.zh.conllu` and `out.en.conllu`.
    pub outputs: Vec<PathBuf>,
    /// Files that no output may overwrite, beside those that the reader reads.
    pub protected: Vec<PathBuf>,
    /// The number of threads. It does not change the output. Default: one for each core.
    pub threads: NonZeroUsize,
    /// Whether to stop at the first pair that fails.
    pub strict: bool,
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
        Self { format, outputs, protected, threads, strict: false, color: false, width: None }
    }
}

/// What a run tells its observer.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A pair failed, with this message.
    Failed(&'a str),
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
    /// Whether the output's reader went away before the end.
    pub interrupted: bool,
    /// The files written.
    pub files: Vec<PathBuf>,
}

/// Does a task to every pair of a reader, and writes a record for each.
///
/// Each record is written whole as soon as those before it are, so a caller that feeds a pipe
/// gets its answer without closing it. A pair that fails gives an error record, and the rest go
/// on. If the output's reader goes away, the run ends as if the input had.
///
/// # Errors
/// See [`StreamError`].
pub fn run(
    reader: Reader,
    task: Task,
    job: &Job,
    observer: impl FnMut(Event) + Send + 'static,
) -> Result<Summary, StreamError> {
    task.check(&reader, job.format)?;
    let mut writer = Writer::after(&reader, job.format);
    (writer.color, writer.width) = (job.color, job.width);
    let paths = output::paths(&job.outputs, writer.files(), reader.langs())?;
    let [mut header, mut footer] = <[Buffers; 2]>::default();
    writer.header(&mut header);
    writer.footer(&mut footer);
    let sink = Sink {
        output: Output::new(&paths, &[reader.paths(), &job.protected].concat(), header)?,
        observer,
        gauge: reader.gauge(),
        reported: Instant::now(),
        strict: job.strict,
        summary: Summary { files: paths, ..Summary::default() },
        error: None,
    };
    let worker = Worker::new(task, writer, job.format, &reader);
    let batches = batches::of(reader).map_err(StreamError::Thread)?;
    let put =
        |sink: &mut Sink<_>, batch: Vec<_>| batch.into_iter().all(|rendered| sink.take(rendered));
    let mut sink =
        ordered::drain(batches, job.threads, move |batch| worker.render(batch), sink, put);
    let unwritable =
        matches!(sink.error, Some(StreamError::Write { .. } | StreamError::Overwrite { .. }));
    if sink.error.is_none() || sink.summary.records > 0 && !unwritable {
        sink.write(&footer);
    }
    match sink.error {
        Some(StreamError::Write { cause, .. }) if cause.kind() == io::ErrorKind::BrokenPipe => {
            Ok(Summary { interrupted: true, ..sink.summary })
        }
        Some(error) => Err(error),
        None => Ok(sink.summary),
    }
}

/// Where rendered records arrive, in order.
struct Sink<O> {
    output: Output,
    observer: O,
    gauge: Gauge,
    reported: Instant,
    strict: bool,
    summary: Summary,
    error: Option<StreamError>,
}

impl<O: FnMut(Event)> Sink<O> {
    /// Returns whether the bytes were written.
    fn write(&mut self, bytes: &Buffers) -> bool {
        self.output.write(bytes).map_err(|error| _ = self.error.get_or_insert(error)).is_ok()
    }

    /// Returns whether to go on.
    fn take(&mut self, rendered: Result<Rendered, StreamError>) -> bool {
        let Ok(rendered) = rendered.map_err(|error| self.error = Some(error)) else { return false };
        if !self.write(&rendered.bytes) {
            return false;
        }
        self.summary.records += 1;
        for loss in rendered.losses {
            *self.summary.losses.entry(loss).or_default() += 1;
        }
        if self.reported.elapsed() >= Duration::from_millis(100) {
            self.reported = Instant::now();
            (self.observer)(Event::Progress {
                records: self.summary.records,
                share: self.gauge.share(),
            });
        }
        let Some(message) = rendered.failure else { return true };
        self.summary.failures += 1;
        (self.observer)(Event::Failed(&message));
        !self.strict
    }
}
