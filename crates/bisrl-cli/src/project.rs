//! `bisrl project`.

use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::{Context, Result};
use bisrl::Projector;
use bisrl::project::Filters;
use bisrl::stream::{self, Task};
use clap::Args;

use crate::args::share;
use crate::label::{self, Files};
use crate::method::{ModelArgs, PredicateArgs};
use crate::report::Reporter;

#[derive(Args)]
pub(crate) struct Project {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    predicates: PredicateArgs,
    /// Drop the predicates and arguments that are less sure than this
    #[arg(long, value_name = "P", default_value_t = Filters::default().confidence, value_parser = share, help_heading = "Filters")]
    min_confidence: f32,
    /// Drop the frames that keep a smaller share of their arguments
    #[arg(long, value_name = "SHARE", default_value_t = Filters::default().completeness, value_parser = share, help_heading = "Filters")]
    min_completeness: f32,
}

impl Project {
    pub(crate) fn run(
        self,
        threads: Option<NonZeroUsize>,
        quiet: bool,
        reporter: &Reporter,
    ) -> Result<ExitCode> {
        let reader = self.files.open(false)?;
        let labeler =
            self.model.labeler(reader.langs(), quiet, |options| self.predicates.set(options))?;
        let mut filters = Filters::default();
        (filters.confidence, filters.completeness) = (self.min_confidence, self.min_completeness);
        let mut projector = Projector::new(&labeler)?.with_filters(filters)?;
        let job = self.files.job(&Task::Project(projector.clone()), self.model.files(), threads)?;
        if let [source, target] = reader.langs()
            && !reader.has_alignment()
            && !projector.can_align(source, target)
        {
            let again = self.files.open_again(None).context(
                "without --align or --accurate, the word links are learned from the input",
            )?;
            projector = projector
                .learning_from(again.filter_map(|record| Some(record.ok()?.parse().ok()?.pair)));
        }
        let summary = stream::run(
            reader,
            Task::Project(projector),
            &job,
            reporter.observer(!self.files.writes_to_terminal()),
        )?;
        reporter.summarize(&summary, &job);
        summary.outcomes.to_string().lines().for_each(|line| reporter.say(line));
        Ok(label::status(&summary))
    }
}
