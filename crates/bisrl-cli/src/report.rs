//! What the user is told: progress, warnings and errors on standard error, and reports.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use bisrl::Progress;
use bisrl::stream::{Event, Job, Summary};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};
use tracing::Level;

/// The format of a report.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Style {
    Text,
    Json,
}

/// Prints a report. A reader that has gone away is no error.
pub(crate) fn print(report: &str) -> Result<ExitCode> {
    match io::stdout().write_all(report.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write standard output")
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Standard error, with a progress bar under its lines if it is a terminal.
#[derive(Clone)]
pub(crate) struct Reporter {
    bar: ProgressBar,
    verbose: bool,
    quiet: bool,
}

impl Write for Reporter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // With standard error closed there is nobody to tell, and the work goes on.
        let _ = self.bar.suspend(|| io::stderr().write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Reporter {
    /// Also sends the libraries' tracing here.
    pub(crate) fn start(verbose: u8, quiet: bool) -> Self {
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(1000) };
        let reporter = Self { bar: bar.with_style(style("")), verbose: verbose > 0, quiet };
        let levels = [Level::WARN, Level::INFO, Level::DEBUG, Level::TRACE];
        let level = if quiet { Level::ERROR } else { levels[usize::from(verbose.min(3))] };
        let writer = reporter.clone();
        let subscriber = tracing_subscriber::fmt().without_time().with_target(verbose > 1);
        subscriber.with_max_level(level).with_writer(move || writer.clone()).init();
        reporter
    }

    fn line(&self, line: &str) {
        // A message may quote the input, whose control characters must not reach the terminal.
        let _ = self.clone().write_all((line.replace(char::is_control, " ") + "\n").as_bytes());
    }

    pub(crate) fn error(&self, message: &str) {
        self.line(&format!("error: {message}"));
    }

    /// Tells what everyone should know who has not asked for quiet.
    pub(crate) fn say(&self, message: &str) {
        if !self.quiet {
            self.line(message);
        }
    }

    pub(crate) fn warn(&self, message: &str) {
        self.say(&format!("warning: {message}"));
    }

    /// Tells what a person at a terminal, or one who asked with `-v`, wants to know.
    pub(crate) fn note(&self, message: &str) {
        if self.verbose || !self.quiet && io::stderr().is_terminal() {
            self.line(message);
        }
    }

    /// Takes the bar away.
    pub(crate) fn finish(&self) {
        self.bar.finish_and_clear();
    }

    pub(crate) fn observer(&self, show_bar: bool) -> impl FnMut(Event) + Send + 'static {
        let this = self.clone();
        move |event| match event {
            Event::Failed(message) => this.error(message),
            Event::Progress { records, share } if show_bar && !this.bar.is_hidden() => {
                let rate = records as f64 / this.bar.elapsed().as_secs_f64();
                this.bar.set_style(style(match share {
                    Some(_) => "{wide_bar} {percent}%  {msg}  {eta} left",
                    None => "{spinner} {msg}  {elapsed}",
                }));
                this.bar.set_position((1000.0 * share.unwrap_or(0.0)) as u64);
                this.bar.set_message(format!("{records} records, {rate:.0}/s"));
            }
            _ => {}
        }
    }

    pub(crate) fn summarize(&self, summary: &Summary, job: &Job) {
        let seconds = self.bar.elapsed().as_secs_f64();
        self.finish();
        let records = counted(summary.records, "record");
        for (loss, count) in summary.losses.iter().filter(|_| !self.quiet) {
            self.line(&format!(
                "warning: {} cannot hold {loss}: lost in {count} of {records}",
                job.format
            ));
        }
        if summary.records == 0 && !summary.interrupted && !self.quiet {
            self.line("warning: the input has no records");
        }
        let files = summary.files.iter().filter(|path| path.as_os_str() != "-");
        let files: Vec<_> = files.map(|path| path.display().to_string()).collect();
        if summary.kept_earlier {
            self.error(&format!("no record succeeded, so {} stays as it was", files.join(" and ")));
        } else if !files.is_empty() {
            self.note(&format!("wrote {records} to {} in {seconds:.1} s", files.join(" and ")));
        } else if self.verbose {
            self.note(&format!("wrote {records} in {seconds:.1} s"));
        }
        if summary.failures > 0 {
            let stopped = if job.strict { ", and --strict stopped the run" } else { "" };
            self.error(&format!("{} of {records} failed{stopped}", summary.failures));
        }
    }

    /// Shows the bar for training, and gives the callback that moves it.
    pub(crate) fn training(&self) -> impl Fn(&Progress) + Sync {
        self.bar.set_style(style("{spinner} {wide_bar} {elapsed}  {msg}"));
        self.bar.set_message("training");
        self.bar.enable_steady_tick(Duration::from_millis(200));
        |progress| {
            self.bar.set_position((1000 * progress.done / progress.total.max(1)) as u64);
            self.bar.set_message(format!("learned {}", progress.step));
        }
    }
}
