//! `bisrl info`.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::method::open_model;
use crate::report::{self, Style};

#[derive(Args)]
pub(crate) struct Info {
    /// A model file, a roleset such as sell.01, a lemma, or a role such as AM-TMP
    #[arg(value_name = "FILE|NAME")]
    subject: Option<PathBuf>,
    /// The model to describe, or whose rolesets to explain [default: the embedded model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The report's format
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    to: Style,
}

impl Info {
    pub(crate) fn run(&self) -> Result<ExitCode> {
        let is_file = |path: &Path| {
            path.is_file()
                || path.components().count() > 1
                || path.extension() == Some("bisrl".as_ref())
        };
        let Some(name) = self.subject.as_deref().filter(|path| !is_file(path)) else {
            ensure!(self.subject.is_none() || self.model.is_none(), "name one model");
            return self
                .print(&open_model(self.subject.as_deref().or(self.model.as_deref()))?.info());
        };
        let (model, name) = (open_model(self.model.as_deref())?, name.to_string_lossy());
        let unknown = || format!("`{name}` is no file, no role and none of the model's rolesets");
        self.print(&model.explain(&name)?.with_context(unknown)?)
    }

    fn print(&self, report: &(impl Display + serde::Serialize)) -> Result<ExitCode> {
        report::print(&match self.to {
            Style::Text => report.to_string(),
            Style::Json => serde_json::to_string(report)? + "\n",
        })
    }
}
