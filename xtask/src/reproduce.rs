//! `cargo xtask reproduce-tables`: both papers' experiments.

mod ablations;
mod conll09;
mod corpora;
mod errors;
mod inference;
mod licensed;
mod luo;
mod ontonotes;
mod plot;
mod report;
mod runs;
mod sources;
mod statistics;
mod yang;

use std::path::PathBuf;

use anyhow::Result;
use indicatif::ProgressBar;

use self::report::Report;
use self::runs::Runs;
use self::sources::Sources;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// Where to write the report and its figures
    #[arg(long, value_name = "DIR", default_value_os_t = crate::in_repository("docs/results"))]
    out: PathBuf,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let mut report = Report::new(&arguments.out)?;
    let bar = ProgressBar::new(9);
    let step = |name: &str| {
        bar.suspend(|| tracing::info!("{name}"));
        bar.inc(1);
    };
    step("reading the corpora, and training what is missing");
    let (parallel, words) = arguments.sources.load()?;
    report.describe("Yang's experiments", &parallel.notes, &yang::DEPARTURES);
    report.describe("Luo's experiments", &words.notes, &luo::DEPARTURES);
    step("Yang Tables I to III");
    statistics::tables(&parallel, &mut report)?;
    step("Yang Tables IV and V");
    yang::thresholds(&parallel, &mut report)?;
    step("Yang Tables VI to VIII");
    let runs = Runs::new(&parallel)?;
    yang::results(&runs, &mut report)?;
    step("Yang Figures 5 and 6");
    inference::figures(&parallel, &mut report)?;
    step("Yang Tables IX to XI");
    errors::tables(&runs, &mut report);
    statistics::consistency(&parallel, &mut report)?;
    step("Luo Table 1 and Figure 2");
    luo::results(&words, &mut report)?;
    step("Luo Table 2");
    luo::growth(&words, &mut report)?;
    step("the joint system and its ablations");
    ablations::table(&parallel, &mut report)?;
    bar.finish_and_clear();
    println!("{}", report.write()?.display());
    Ok(())
}
