//! `bisrl check`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use bisrl::check::{self, Checker, DEFAULT_THRESHOLD};
use bisrl::io::OutputFormat;
use bisrl::stream::Task;
use clap::Args;

use crate::args::share;
use crate::label::{self, Files};
use crate::method::ModelArgs;
use crate::report::{self, Reporter};

#[derive(Args)]
pub(crate) struct Check {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    pub(crate) model: ModelArgs,
    /// Label with the smaller network, which saves time and finds fewer errors
    #[arg(long, help_heading = "Model")]
    fast: bool,
    /// Report the errors that are more probable than this; a lower value finds more, with more
    /// false alarms
    #[arg(long, value_name = "P", default_value_t = DEFAULT_THRESHOLD, value_parser = share, help_heading = "Checking")]
    threshold: f32,
    /// Exit with status 1 if the mean score is below this
    #[arg(long, value_name = "SCORE", value_parser = share, help_heading = "Checking")]
    fail_under: Option<f32>,
    /// Also write the pairs with no finding to this .tsv or .jsonl file
    #[arg(id = "keep_file", long = "keep", value_name = "FILE", help_heading = "Checking")]
    keep: Option<PathBuf>,
    /// Compare with another system's translations, in a file like the last input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["text", "align", "roles"], help_heading = "Checking")]
    baseline: Option<PathBuf>,
}

impl Check {
    pub(crate) fn run(
        self,
        threads: Option<NonZeroUsize>,
        quiet: bool,
        reporter: &Reporter,
    ) -> Result<ExitCode> {
        let reader = self.files.open(false)?;
        let baseline =
            self.baseline.as_deref().map(|path| self.files.open_again(Some(path))).transpose()?;
        let labeler =
            self.model.labeler(reader.langs(), quiet, |options| options.fast = self.fast)?;
        let checker = Checker::new(&labeler)?.with_threshold(self.threshold)?;
        let protected = self.model.files().into_iter().chain(self.baseline.clone()).collect();
        let job = self.files.job(&Task::Check(checker.clone()), protected, threads)?;
        let observer = reporter.observer(!self.files.writes_to_terminal());
        let (summary, found) =
            check::run(reader, checker.clone(), &job, self.keep.as_deref(), observer)?;
        reporter.summarize(&summary, &job);
        if summary.interrupted {
            let needs_all = self.keep.is_some() || self.fail_under.is_some();
            ensure!(!needs_all, "the output was closed before every pair was checked");
            return Ok(label::status(&summary));
        }
        for (file, line) in &found.out_of_step {
            reporter.warn(&format!(
                "{file}, line {line}: from here the sides seem out of step, since pair after pair is unrelated"
            ));
        }
        let is_standard = |path: &PathBuf| path == Path::new("-");
        let has_data = job.outputs.iter().all(is_standard) && job.format != OutputFormat::Text;
        let has_data = has_data || self.keep.as_ref().is_some_and(is_standard);
        // The summary is a result, but must not spoil records that a program reads.
        let tell = |text: String| match has_data {
            true => {
                text.lines().for_each(|line| reporter.say(line));
                Ok(())
            }
            false => report::print(&text).map(drop),
        };
        tell(found.to_string())?;
        if let Some(reader) = baseline {
            let other = check::score(reader, checker, &job, reporter.observer(false))
                .context("the baseline")?;
            tell(found.compare(&other)?.to_string())?;
        }
        if let Some(least) = self.fail_under {
            let mean =
                found.score().context("no pair was checked, so --fail-under has no score")?.mean;
            ensure!(
                mean >= least.into(),
                "the mean score, {mean:.3}, is below --fail-under {least}"
            );
        }
        Ok(label::status(&summary))
    }
}
