//! `cargo xtask bench`: each peer beside bisrl, on the same input in the same run.

mod aligner;
mod learning;
mod process;
mod scale;
mod solver;
mod whole_job;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::data::Data;
use crate::markdown::{Table, cells};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The whole job and the start, against spaCy
    Job,
    /// Two threads against one
    Threads,
    /// The Python package, against the command line
    Python,
    /// Learning to align words and aligning them, against eflomal
    Aligner,
    /// Exact decoding, against HiGHS and microlp
    Solver,
    /// Maxent training, against scikit-learn
    Maxent,
    /// CRF training and tagging, against CRFsuite
    Crf,
    /// The encoder, against PyTorch
    Encoder,
    /// Time and memory with more pairs, longer sentences and more training data
    Scale,
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The parts to run [default: all]
    parts: Vec<Part>,
    #[command(flatten)]
    data: Data,
    /// A Python with eflomal, highspy, scikit-learn, python-crfsuite, bisrl and training/ installed
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: PathBuf,
    /// A Python with spaCy and its two small pipelines [default: --python]
    #[arg(long, value_name = "PROGRAM")]
    spacy_python: Option<PathBuf>,
    /// The bisrl program to time [default: build it]
    #[arg(long, value_name = "PROGRAM")]
    program: Option<PathBuf>,
}

/// What the parts share.
struct Bench<'a> {
    arguments: &'a Arguments,
    program: PathBuf,
    scratch: tempfile::TempDir,
    ratios: Table,
    growth: Table,
}

impl Bench<'_> {
    /// Records that our work took `ours` seconds, and the peer's `theirs`.
    fn record(&mut self, work: &str, peer: &str, ours: f64, theirs: f64) {
        let time = |seconds: f64| format!("{:.2?}", std::time::Duration::from_secs_f64(seconds));
        tracing::info!("{work}: {:.1} times as fast as {peer}", theirs / ours);
        self.ratios.row(cells![
            work,
            peer,
            time(ours),
            time(theirs),
            format!("{:.1}×", theirs / ours)
        ]);
    }

    /// Runs a command of `peers.py`.
    fn peer(&self, command: &str, input: &Path) -> Result<Figures> {
        let spacy = self.arguments.spacy_python.as_ref().filter(|_| command == "spacy");
        let mut python = Command::new(spacy.unwrap_or(&self.arguments.python));
        Figures::from(
            python.arg(crate::in_repository("xtask/peers/peers.py")).arg(command).arg(input),
        )
    }
}

/// The JSON object that a peer printed.
struct Figures(serde_json::Value);

impl Figures {
    /// Runs a peer on one thread.
    fn from(command: &mut Command) -> Result<Self> {
        let threads =
            ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"].map(|name| (name, "1"));
        let output = command
            .envs(threads)
            .stderr(Stdio::inherit())
            .output()
            .with_context(|| format!("{command:?}"))?;
        ensure!(
            output.status.success(),
            "{command:?} failed; docs/performance.md says how to install the peers"
        );
        let text = String::from_utf8(output.stdout)?;
        Ok(Self(serde_json::from_str(text.lines().last().unwrap_or_default())?))
    }

    fn get(&self, name: &str) -> Result<f64> {
        self.0[name].as_f64().with_context(|| format!("the peer gave no `{name}`"))
    }
}

/// The median seconds of several runs.
fn median(runs: usize, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let timed = |_| {
        let start = Instant::now();
        work().map(|()| start.elapsed().as_secs_f64())
    };
    Ok(middle((0..runs).map(timed).collect::<Result<_>>()?))
}

fn middle(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

/// Builds a target in release mode, and gives its program.
fn build(target: &[&str], program: &str) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    let status = cargo
        .args(["build", "--release"])
        .args(target)
        .current_dir(crate::in_repository(""))
        .status()?;
    ensure!(status.success(), "the build failed");
    Ok(std::env::current_exe()?.with_file_name(program))
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let program = arguments
        .program
        .clone()
        .map_or_else(|| build(&["--package", "bisrl-cli"], "bisrl"), Ok)?;
    let ratios = Table::new(["Work", "Peer", "bisrl's time", "The peer's", "Ratio"]);
    let growth = Table::new(["Input", "Time", "Peak memory"]);
    let mut bench = Bench { arguments, program, scratch: tempfile::tempdir()?, ratios, growth };
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let parts = if arguments.parts.is_empty() { Part::value_variants() } else { &arguments.parts };
    for part in parts {
        one_thread.install(|| match part {
            Part::Job => whole_job::against_spacy(&mut bench),
            Part::Threads => whole_job::threads(&mut bench),
            Part::Python => whole_job::python(&mut bench),
            Part::Aligner => aligner::against_eflomal(&mut bench),
            Part::Solver => solver::against_ilp(&mut bench),
            Part::Maxent => learning::maxent(&mut bench),
            Part::Crf => learning::crf(&mut bench),
            Part::Encoder => whole_job::encoder(&mut bench),
            Part::Scale => scale::growth(&mut bench),
        })?;
    }
    print!("{}\n{}", bench.ratios, bench.growth);
    Ok(())
}
