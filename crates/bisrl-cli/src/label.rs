//! The commands that stream pairs: their files, and how a job is run on them.

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use bisrl::io::{OutputFormat, Reader};
use bisrl::stream::{self, Job, Summary, Task};
use clap::{Args, ColorChoice};

use crate::args::{Reading, UNKNOWN, one_of};
use crate::hints;
use crate::report::Reporter;

#[derive(Args)]
pub(crate) struct Files {
    /// One file, or one for each language; - is standard input
    #[arg(required_unless_present = "text", num_args = 1..=2, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// A sentence for each language, in place of files
    #[arg(long, num_args = 1..=2, value_name = "SENTENCE", conflicts_with_all = ["inputs", "from", "columns"])]
    text: Vec<String>,
    #[command(flatten)]
    reading: Reading,
    /// Each language's column in a wider table, by name or by number from 1; or its JSON key
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,
    /// An input's roles: stand-off, PropBank pointers or CoNLL-2005 props; once for each input
    #[arg(long, value_name = "FILE")]
    roles: Vec<PathBuf>,
    /// Word alignments from Pharaoh or GIZA++, in place of the built-in aligner's
    #[arg(long, value_name = "FILE")]
    align: Option<PathBuf>,
    /// Write here, in place of standard output. Column formats write a file for each side:
    /// give -o twice, or out.conllu for out.zh.conllu and out.en.conllu
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Vec<PathBuf>,
    /// The output's format [default for label and convert: by extension, else text on a
    /// terminal, else jsonl]
    #[arg(long, value_name = "FORMAT", help_heading = "Output", value_parser = one_of::<OutputFormat>(OutputFormat::NAMES))]
    to: Option<OutputFormat>,
    /// When to colour text; auto is on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    color: ColorChoice,
    /// Stop at the first pair that fails
    #[arg(long, help_heading = "Output")]
    strict: bool,
    /// Go on from the records that the output file has, after a run that was stopped
    #[arg(long, requires = "output", help_heading = "Output")]
    resume: bool,
}

impl Files {
    /// Opens the inputs. Without a model, the language of an annotated file may go unsaid.
    pub(crate) fn open(&self, without_model: bool) -> Result<Reader> {
        self.read(&self.inputs, without_model)
    }

    /// Opens the inputs once more, perhaps with another file in place of the last.
    pub(crate) fn open_again(&self, last: Option<&Path>) -> Result<Reader> {
        let others = &self.inputs[..self.inputs.len().saturating_sub(last.iter().len())];
        let inputs: Vec<_> = others.iter().cloned().chain(last.map(Path::to_owned)).collect();
        let is_standard = |path: &PathBuf| path.as_os_str() == "-";
        let twice = others.iter().any(|path| is_standard(path) || path.exists() && !path.is_file());
        ensure!(
            !twice
                && inputs.iter().chain(&self.inputs).filter(|path| is_standard(path)).count() < 2,
            "the input is read twice, so it cannot come from a pipe"
        );
        self.read(&inputs, false)
    }

    fn read(&self, inputs: &[PathBuf], without_model: bool) -> Result<Reader> {
        let reading = &self.reading;
        let mut options =
            if without_model { reading.options_for(inputs) } else { reading.options() };
        ensure!(
            options.langs[0] != UNKNOWN
                || reading.names_languages()
                || !options.format_of(&inputs[0]).has_phrases(),
            "the heads of phrases depend on the language: name it, as in --langs en"
        );
        options.columns.clone_from(&self.columns);
        options.roles.clone_from(&self.roles);
        options.alignment.clone_from(&self.align);
        options.follow_direction = !reading.names_languages();
        if !self.text.is_empty() {
            return Ok(Reader::of_sentences(&self.text, &options)?);
        }
        if let Some(sentence) = inputs.iter().find(|path| is_sentence(path)) {
            bail!("no file is named {sentence:?}; to give sentences, put --text before them");
        }
        Ok(Reader::open(inputs, &options)?)
    }

    /// Runs a task. Unless an option or an extension names a format, it writes the task's own.
    pub(crate) fn stream(
        &self,
        reader: Reader,
        task: Task,
        protected: Vec<PathBuf>,
        threads: Option<NonZeroUsize>,
        reporter: &Reporter,
    ) -> Result<ExitCode> {
        let job = self.job(&task, protected, threads)?;
        // Records that scroll by on the terminal show the progress themselves.
        let summary =
            stream::run(reader, task, &job, reporter.observer(!self.writes_to_terminal()))?;
        reporter.summarize(&summary, &job);
        Ok(status(&summary))
    }

    pub(crate) fn writes_to_terminal(&self) -> bool {
        self.output.iter().all(|path| path.as_os_str() == "-") && std::io::stdout().is_terminal()
    }

    pub(crate) fn job(
        &self,
        task: &Task,
        protected: Vec<PathBuf>,
        threads: Option<NonZeroUsize>,
    ) -> Result<Job> {
        let terminal = self.writes_to_terminal();
        let format = match self.to {
            None => task.format_for(self.output.first().map(PathBuf::as_path))?,
            named => named,
        };
        let mut job = Job::new(format.unwrap_or(if terminal {
            OutputFormat::Text
        } else {
            OutputFormat::Jsonl
        }));
        (job.outputs, job.protected, job.strict) = (self.output.clone(), protected, self.strict);
        (job.resume, job.advice) = (self.resume, hints::advice);
        job.threads = threads.unwrap_or(job.threads);
        job.width =
            terminal_size::terminal_size().filter(|_| terminal).map(|(width, _)| width.0.into());
        job.color = match self.color {
            ColorChoice::Auto => {
                terminal && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty())
            }
            choice => choice == ColorChoice::Always,
        };
        Ok(job)
    }
}

pub(crate) fn status(summary: &Summary) -> ExitCode {
    if summary.failures == 0 && !summary.kept_earlier {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

/// Whether what stands for a file does not exist, and reads like a sentence.
fn is_sentence(path: &Path) -> bool {
    let text = path.to_string_lossy();
    let extension = path.extension().and_then(|last| last.to_str()).unwrap_or_default();
    let has_extension =
        !extension.is_empty() && extension.bytes().all(|b| b.is_ascii_alphanumeric());
    let wordy = text.contains(' ') || !text.is_ascii() || text.ends_with(['.', '!', '?']);
    wordy && !has_extension && !text.contains('/') && !path.exists()
}
