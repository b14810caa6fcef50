//! The report as it is put together.

use std::fmt::{Display, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bisrl_eval::{Comparison, Tally};

use crate::markdown::{Table, cells};

pub(super) struct Report {
    folder: PathBuf,
    claims: Table,
    corpora: String,
    sections: String,
}

impl Report {
    pub(super) fn new(folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        let claims = Table::new(["Claim", "Here", "Measured"]);
        Ok(Self {
            folder: folder.to_owned(),
            claims,
            corpora: String::new(),
            sections: String::new(),
        })
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Says what data some experiments ran on, and how they depart from the paper.
    pub(super) fn describe(&mut self, experiments: &str, data: &[String], method: &[&str]) {
        let notes = data.iter().map(String::as_str).chain(method.iter().copied());
        let notes: String = notes.flat_map(|note| ["- ", note, "\n"]).collect();
        let _ = write!(self.corpora, "\n{experiments}:\n\n{notes}");
    }

    pub(super) fn claim(&mut self, claim: &str, held: bool, measured: impl Display) {
        self.claims.row(cells![claim, if held { "Held" } else { "**Failed**" }, measured]);
    }

    pub(super) fn section(&mut self, heading: &str, text: &str, body: impl Display) {
        let _ = write!(self.sections, "\n## {heading}\n\n{text}\n\n{body}");
    }

    pub(super) fn write(self) -> Result<PathBuf> {
        let text = format!(
            "# The papers' experiments\n\n`cargo xtask reproduce-tables` writes this page. *Yang* is Yang, Zhou and Zong, \
             *Bilingual Semantic Role Labeling Inference via Dual Decomposition*; *Luo* is Luo, Asahara and Matsumoto, \
             *Dual Decomposition for Chinese Semantic Role Labeling*. A figure in brackets is the paper's, on the \
             paper's corpus. An asterisk marks a gain that is significant by paired bootstrap (1,000 samples, 95%). A claim of a gain \
             has held only if the gain is significant.\n\n\
             ## Claims\n\n{}\n## Corpora, and departures from the papers\n{}{}",
            self.claims, self.corpora, self.sections
        );
        let path = self.path("README.md");
        std::fs::write(&path, text).with_context(|| path.display().to_string())?;
        Ok(path)
    }
}

/// Our figure, with the paper's in brackets if it has one.
pub(super) fn beside(ours: f64, paper: Option<f64>) -> String {
    paper.map_or_else(|| format!("{ours:.1}"), |paper| format!("{ours:.1} ({paper:.1})"))
}

pub(super) fn scores(tally: Tally) -> [f64; 3] {
    [tally.precision(), tally.recall(), tally.f1()]
}

/// Cells for precision, recall and F1.
pub(super) fn score_cells(ours: [f64; 3], paper: Option<&[f64]>, significant: bool) -> [String; 3] {
    let mut cells = [0, 1, 2].map(|at| beside(ours[at], paper.map(|paper| paper[at])));
    cells[2] += if significant { " \\*" } else { "" };
    cells
}

/// A gain with its significance.
pub(super) fn gain(comparison: &Comparison) -> String {
    format!("{:+.2} (p = {:.3})", comparison.difference, comparison.p)
}

/// `part` as a percentage of `whole`; 0 of nothing is 0.
pub(super) fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}
