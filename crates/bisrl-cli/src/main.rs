//! The `bisrl` command. It turns arguments into calls to the `bisrl` crate.

mod args;
mod check;
mod eval;
mod help;
mod hints;
mod info;
mod label;
mod method;
mod project;
mod report;
mod train;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Result;
use bisrl::stream::Task;
use clap::{ArgAction, CommandFactory, Parser, Subcommand};

use crate::label::Files;
use crate::method::{Method, ModelArgs};
use crate::report::Reporter;

/// Labelling makes many small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Bilingual semantic role labelling: who did what to whom in a sentence and its translation.
#[derive(Parser)]
#[command(name = "bisrl", version, after_help = help::MAIN)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The number of threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    threads: Option<NonZeroUsize>,
    /// Say more on standard error; repeat for more still
    #[arg(short, long, global = true, action = ArgAction::Count, help_heading = "General")]
    verbose: u8,
    /// Say nothing on standard error but errors
    #[arg(short, long, global = true, conflicts_with = "verbose", help_heading = "General")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Label sentence pairs, or the sentences of one language
    #[command(after_help = help::LABEL)]
    Label {
        #[command(flatten)]
        files: Files,
        #[command(flatten)]
        model: ModelArgs,
        #[command(flatten)]
        method: Method,
    },
    /// Find the errors in translations, and score each pair
    #[command(after_help = help::CHECK)]
    Check(check::Check),
    /// Carry the first side's roles over to its translation, in any language
    #[command(after_help = help::PROJECT)]
    Project(project::Project),
    /// Find words, tags, lemmas and dependency trees, and write CoNLL-U
    #[command(after_help = help::PARSE)]
    Parse {
        #[command(flatten)]
        files: Files,
        #[command(flatten)]
        model: ModelArgs,
    },
    /// Align the words of sentence pairs, and write Pharaoh's format
    #[command(after_help = help::ALIGN)]
    Align {
        #[command(flatten)]
        files: Files,
        #[command(flatten)]
        model: ModelArgs,
    },
    /// Change the format of annotated files, and warn of what is lost
    #[command(after_help = help::CONVERT)]
    Convert(Files),
    /// Score an output against gold annotation, or compare two outputs
    #[command(after_help = help::EVAL)]
    Eval(eval::Eval),
    /// Train a model on your own files
    #[command(after_help = help::TRAIN)]
    Train(train::Train),
    /// Describe a model, or explain a roleset or a role
    #[command(after_help = help::INFO)]
    Info(info::Info),
    /// Write a script that completes commands and options in a shell
    #[command(after_help = help::COMPLETIONS)]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Cli {
    fn run(self, reporter: &Reporter) -> Result<ExitCode> {
        // Training and the encoder work on rayon's threads.
        if let Some(threads) = self.threads.filter(|_| self.command.uses_rayon()) {
            rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
        }
        let stream =
            |files: Files, model: ModelArgs, method: Option<Method>, task: fn(_) -> Task| {
                let reader = files.open(false)?;
                let labeler = model.labeler(reader.langs(), self.quiet, |options| {
                    method.into_iter().for_each(|method| method.set(options))
                })?;
                files.stream(reader, task(labeler), model.files(), self.threads, reporter)
            };
        match self.command {
            Command::Label { files, model, method } => {
                stream(files, model, Some(method), Task::Label)
            }
            Command::Check(check) => check.run(self.threads, self.quiet, reporter),
            Command::Project(project) => project.run(self.threads, self.quiet, reporter),
            Command::Parse { files, model } => stream(files, model, None, Task::Parse),
            Command::Align { files, model } => stream(files, model, None, Task::Align),
            Command::Convert(files) => {
                files.stream(files.open(true)?, Task::Convert, Vec::new(), self.threads, reporter)
            }
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "bisrl", &mut script);
                report::print(&String::from_utf8_lossy(&script))
            }
            Command::Eval(eval) => eval.run(),
            Command::Train(train) => train.run(reporter),
            Command::Info(info) => info.run(),
        }
    }
}

impl Command {
    fn uses_rayon(&self) -> bool {
        match self {
            Self::Label { model, .. } | Self::Parse { model, .. } | Self::Align { model, .. } => {
                model.is_accurate()
            }
            Self::Check(check) => check.model.is_accurate(),
            other => matches!(other, Self::Train(_) | Self::Project(_)),
        }
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let reporter = Reporter::start(cli.verbose, cli.quiet);
    cli.run(&reporter).unwrap_or_else(|error| {
        reporter.finish();
        reporter.error(&hints::explain(&error));
        ExitCode::FAILURE
    })
}
