//! Checks whole files.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use bisrl_io::{Buffers, OutputFormat, Reader, Record, Writer};

use super::{Checker, Report};
use crate::stream::{self, Event, Job, StreamError, Summary, Task, check_output};

/// The file of the pairs with no finding.
struct Kept {
    path: PathBuf,
    writer: Writer,
    /// Created with the first checked pair, so that a run that fails at once replaces nothing.
    file: Option<BufWriter<Box<dyn Write + Send>>>,
    error: Option<io::Error>,
}

impl Kept {
    fn new(path: &Path, reader: &Reader, job: &Job) -> Result<Self, StreamError> {
        let unfit = |problem| {
            StreamError::Unfit(format!("cannot keep pairs in {}: {problem}", path.display()), None)
        };
        let format = match OutputFormat::of(path) {
            Some(OutputFormat::Jsonl) => OutputFormat::Jsonl,
            Some(OutputFormat::Tsv | OutputFormat::Text) | None
                if !OutputFormat::is_unwritable(path) =>
            {
                OutputFormat::Tsv
            }
            _ => return Err(unfit("they are written as .tsv or .jsonl")),
        };
        let outputs = if job.outputs.is_empty() { &["-".into()][..] } else { &job.outputs };
        check_output(path, &[reader.paths(), &job.protected].concat())?;
        if outputs.iter().any(|output| {
            resolved(output) == resolved(path)
                || check_output(output, &[path.into()]).is_err() && path != "-"
        }) {
            return Err(unfit("the findings go there"));
        }
        Ok(Self { path: path.to_owned(), writer: Writer::new(format, 2), file: None, error: None })
    }

    fn add(&mut self, record: &Record) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None if self.path == Path::new("-") => {
                self.file.insert(BufWriter::new(Box::new(io::stdout())))
            }
            None => self.file.insert(BufWriter::new(Box::new(File::create(&self.path)?))),
        };
        let mut bytes = Buffers::default();
        if record.pair.verdict.as_ref().is_some_and(|verdict| verdict.findings.is_empty()) {
            self.writer.record(record, &mut bytes);
        }
        file.write_all(&bytes[0])
    }

    fn finish(self) -> Result<(), StreamError> {
        let flushed = self.file.map_or(Ok(()), |mut file| file.flush());
        let name = self.path.display().to_string();
        self.error.map_or(flushed, Err).map_err(|cause| StreamError::Write { name, cause })
    }
}

/// A path with its folder resolved, to compare files that do not exist yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)).or(Some(path))
}

/// Checks every pair of a reader, as [`stream::run`] labels them, and sums up the findings.
///
/// The pairs with no finding are also written to `keep`: as records if it is a `.jsonl` file, and
/// otherwise with a tab between the two sentences.
///
/// # Errors
/// As for [`stream::run`]; or if `keep` cannot be written, or is another file of the run.
pub fn run(
    reader: Reader,
    checker: Checker,
    job: &Job,
    keep: Option<&Path>,
    mut observer: impl FnMut(Event) + Send + 'static,
) -> Result<(Summary, Report), StreamError> {
    let kept = keep.map(|path| Kept::new(path, &reader, job)).transpose()?;
    let state = Arc::new(Mutex::new((Report::default(), kept)));
    let shared = Arc::clone(&state);
    let summary = stream::run(reader, Task::Check(checker), job, move |event| {
        let (report, kept) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Checked(record) => {
                report.add(record);
                if let Some(kept) = kept.as_mut().filter(|kept| kept.error.is_none()) {
                    kept.error = kept.add(record).err();
                }
            }
            Event::Failed(_) => report.add_failure(),
            _ => {}
        }
        observer(event);
    })?;
    let (report, kept) = std::mem::take(&mut *state.lock().unwrap_or_else(PoisonError::into_inner));
    kept.map_or(Ok(()), Kept::finish)?;
    Ok((summary, report))
}

/// As [`run`], but only for the sums: the job's format and outputs are not used.
///
/// # Errors
/// As for [`stream::run`].
pub fn score(
    reader: Reader,
    checker: Checker,
    job: &Job,
    observer: impl FnMut(Event) + Send + 'static,
) -> Result<Report, StreamError> {
    let folder = tempfile::tempdir()
        .map_err(|cause| StreamError::Write { name: "a temporary file".to_owned(), cause })?;
    let outputs = vec![folder.path().join("findings.csv")];
    let job = Job { format: OutputFormat::Csv, outputs, resume: false, ..job.clone() };
    Ok(run(reader, checker, &job, None, observer)?.1)
}
