//! The command `eval`.

use std::fmt::Write;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use bisrl::Pair;
use bisrl::io::{Input, InputFormat, Reader};
use bisrl_eval::{Comparison, Metrics, Report, check_comparable};
use clap::Args;
use serde_json::{Map, Value, json};

use crate::args::{Reading, one_of};
use crate::report::{Style, print};

#[derive(Args)]
pub(crate) struct Eval {
    /// The output to score: one file, or one for each side
    #[arg(required = true, num_args = 1..=2, value_name = "OUTPUT")]
    outputs: Vec<PathBuf>,
    /// The gold annotation of the source side, or JSON Lines with both
    #[arg(long, value_name = "GOLD")]
    source: PathBuf,
    /// The gold annotation of the target side
    #[arg(long, value_name = "GOLD")]
    target: Option<PathBuf>,
    /// The gold links between the two
    #[arg(long, value_name = "FILE")]
    links: Option<PathBuf>,
    /// Another output, to compare with by paired bootstrap: one file, or one for each side
    #[arg(long, num_args = 1..=2, value_name = "OUTPUT")]
    baseline: Vec<PathBuf>,
    /// Add figures for each role
    #[arg(long)]
    per_role: bool,
    /// Add argument identification, senses, and the measures of CoNLL-2005 and CoNLL-2009
    #[arg(long)]
    extra: bool,
    /// Add words, tags, lemmas and attachment scores
    #[arg(long)]
    syntax: bool,
    /// The report's format [default: text on a terminal, else json]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Style>,
    #[command(flatten)]
    reading: Reading,
    /// The gold files' format [default: by extension]
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<InputFormat>(InputFormat::NAMES))]
    gold_from: Option<InputFormat>,
    /// A gold file's roles: stand-off, PropBank pointers or CoNLL-2005 props; once for each
    #[arg(long, value_name = "FILE")]
    roles: Vec<PathBuf>,
}

impl Eval {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let found = self.read_output(&self.outputs)?;
        let gold = self.read_gold(&found)?;
        let encoding = self.reading.options().encoding;
        let links =
            self.links.as_ref().map(|path| Input::open(path, encoding)?.links()).transpose()?;
        ensure!(
            links.is_none() || gold.iter().all(|pair| pair.target.is_some()),
            "--links needs --target"
        );
        let mut metrics = Metrics::default();
        (metrics.roles, metrics.extra, metrics.syntax) = (self.per_role, self.extra, self.syntax);
        let unchecked = self.reading.options().unchecked;
        let score = |found: &[Pair], path: &PathBuf| {
            let about = format!("{} against {}", path.display(), self.source.display());
            if !unchecked {
                check_comparable(found, &gold, links.as_ref(), metrics).context(about.clone())?;
            }
            if let failed @ 1.. = found.iter().filter(|pair| **pair == Pair::default()).count() {
                let (name, all) = (path.display(), found.len());
                tracing::warn!(
                    "{name}: {failed} of {all} records failed, and count as finding nothing"
                );
            }
            let report = Report::new(metrics).add_all(found, &gold, links.as_ref());
            if let Ok(all @ [first, ..]) = report.as_ref().map(Report::mismatches) {
                tracing::warn!(
                    "{about}: the text differs in {} of the sentences, first in {first}",
                    all.len()
                );
            }
            report.context(about)
        };
        let report = score(&found, &self.outputs[0])?;
        let baseline = match self.baseline.first() {
            Some(path) => Some(score(&self.read_output(&self.baseline)?, path)?),
            None => None,
        };
        let usual = if std::io::stdout().is_terminal() { Style::Text } else { Style::Json };
        print(&match (self.to.unwrap_or(usual), &baseline) {
            (Style::Json, _) => to_json(&report, baseline.as_ref()).to_string() + "\n",
            (Style::Text, Some(baseline)) => to_table(&report, baseline)?,
            (Style::Text, None) => report.to_string(),
        })
    }

    fn read_output(&self, paths: &[PathBuf]) -> Result<Vec<Pair>> {
        let mut options = self.reading.options_for(paths);
        // Whether an output is in its language shows in comparing it.
        options.unchecked |= paths.len() == 1;
        Ok(Reader::open(paths, &options)?.results()?)
    }

    /// The gold files are in the output's languages, unless others are named.
    fn read_gold(&self, found: &[Pair]) -> Result<Vec<Pair>> {
        let paths: Vec<_> = std::iter::once(&self.source).chain(&self.target).collect();
        let mut options = self.reading.options();
        (options.format, options.roles) = (self.gold_from, self.roles.clone());
        let first = found.iter().find(|pair| !pair.source.lang.is_empty());
        let sides =
            first.filter(|_| !self.reading.names_languages()).into_iter().flat_map(Pair::sides);
        options.langs.iter_mut().zip(sides).for_each(|(lang, side)| lang.clone_from(&side.lang));
        if options.format_of(&self.source).is_one_sided() {
            options.langs.truncate(paths.len());
        }
        Ok(Reader::open(&paths, &options)?.pairs()?)
    }
}

/// The test of a measure, unless the baseline lacks it, as it may lack a role.
fn compare(report: &Report, baseline: &Report, measure: &str) -> Option<Comparison> {
    report.compare(baseline, &[measure]).ok()
}

/// A percentage as it prints with two decimal places.
fn rounded(figure: f64) -> f64 {
    format!("{figure:.2}").parse().unwrap_or(figure)
}

fn to_json(report: &Report, baseline: Option<&Report>) -> Value {
    let measures = report.measures().map(|measure| {
        let tally = report.total(measure);
        let [p, r, f1] = [tally.precision(), tally.recall(), tally.f1()].map(rounded);
        let mut figures = json!({"p": p, "r": r, "f1": f1, "n": tally.wanted});
        if let Some(baseline) = baseline
            && let Some(test) = compare(report, baseline, measure)
        {
            figures["baseline"] = json!({
                "f1": rounded(baseline.f1(measure)),
                "difference": rounded(test.difference),
                "interval": [rounded(test.interval.0), rounded(test.interval.1)],
                "p_value": test.p,
                "significant": test.is_significant(),
            });
        }
        (measure.to_owned(), figures)
    });
    Value::Object(measures.collect::<Map<_, _>>())
}

fn to_table(report: &Report, baseline: &Report) -> Result<String> {
    let width = report.measures().map(str::len).max().unwrap_or(0).max(7);
    let mut table =
        format!("{:width$}      f1 baseline    gain     95% interval p-value\n", "measure");
    for measure in report.measures() {
        write!(table, "{measure:width$} {:7.2} {:8.2}", report.f1(measure), baseline.f1(measure))?;
        if let Some(test) = compare(report, baseline, measure) {
            let ((low, high), mark) =
                (test.interval, if test.is_significant() { " *" } else { "" });
            write!(
                table,
                " {:+7.2} {:>16} {:7.3}{mark}",
                test.difference,
                format!("{low:+.2} to {high:+.2}"),
                test.p
            )?;
        }
        table.push('\n');
    }
    Ok(table)
}
