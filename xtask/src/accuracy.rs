//! `cargo xtask accuracy`: the model's figures on the open data.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bisrl::{Labeler, Model, Options, Pair, Predicates, System, Use};
use bisrl_eval::{Metrics, Report};
use rayon::prelude::*;

use crate::data::{Data, alone};

/// A figure may fall this far below its recorded value before `--check` fails.
const TOLERANCE: f64 = 0.05;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    data: Data,
    /// The model to measure
    #[arg(long, value_name = "FILE", default_value_os_t = crate::embedded_model())]
    model: PathBuf,
    /// The split to measure on
    #[arg(long, default_value = "dev", value_parser = ["dev", "test"])]
    split: String,
    /// Measure the accurate mode too, which fetches the encoder
    #[arg(long)]
    accurate: bool,
    /// Fail if a figure is lower than in this earlier output, or is missing from it
    #[arg(long, value_name = "FILE")]
    check: Option<PathBuf>,
}

/// What the model is given.
#[derive(Clone, Copy)]
enum Given {
    /// Gold trees and predicates.
    Trees,
    /// Gold trees alone.
    TreesAlone,
    /// Gold words and predicates.
    Words,
    Text,
}

/// One run: its name, what it is given, its system, and the measures that it reports.
type Run = (&'static str, Given, System, &'static [&'static str]);

const TREEBANK: &[Run] = &[
    ("gold trees, given predicates", Given::Trees, System::Joint, &["span"]),
    (
        "gold words, given predicates",
        Given::Words,
        System::Joint,
        &["span", "head", "senses", "upos", "las"],
    ),
    ("gold words, given predicates, luo", Given::Words, System::Luo, &["head", "senses"]),
    ("gold words, given predicates, luo-dep", Given::Words, System::LuoDep, &["head"]),
    ("gold words, given predicates, luo-chunk", Given::Words, System::LuoChunk, &["head"]),
    ("raw text", Given::Text, System::Joint, &["strict", "predicates", "words"]),
];

const PUD: &[Run] = &[
    ("gold trees, given predicates", Given::Trees, System::Joint, &["span", "links"]),
    ("gold trees, given predicates, mono", Given::Trees, System::Mono, &["span", "links"]),
    ("gold trees", Given::TreesAlone, System::Joint, &["predicates"]),
    ("gold words, given predicates", Given::Words, System::Joint, &["span", "paired", "links"]),
    (
        "gold words, given predicates, mono",
        Given::Words,
        System::Mono,
        &["span", "paired", "links"],
    ),
    ("raw text", Given::Text, System::Joint, &["strict", "links", "predicates", "words"]),
    ("raw text, mono", Given::Text, System::Mono, &["strict", "links"]),
];

const CONSTITUENTS: &[Run] =
    &[("gold trees, given predicates", Given::Trees, System::Joint, &["conll2005"])];

/// Labels pairs on all threads.
pub(crate) fn label_all(labeler: &Labeler, pairs: &[Pair]) -> Result<Vec<Pair>> {
    Ok(pairs.par_iter().map(|pair| labeler.label_pair(pair.clone())).collect::<Result<_, _>>()?)
}

fn options(given: Given, system: System) -> Options {
    let mut options = Options::default();
    options.system = system;
    (options.keep, options.predicates) = match given {
        Given::Trees => ([None; 2], Predicates::Given),
        Given::TreesAlone => ([None; 2], Predicates::Auto),
        Given::Words => ([Some(Use::Tokens); 2], Predicates::Given),
        Given::Text => ([Some(Use::Text); 2], Predicates::Auto),
    };
    options
}

#[cfg(feature = "accurate")]
fn accurate(labeler: Labeler) -> Result<Labeler> {
    Ok(labeler.with_encoder(Arc::new(bisrl::Encoder::from_hub(&Default::default())?))?)
}

#[cfg(not(feature = "accurate"))]
fn accurate(_: Labeler) -> Result<Labeler> {
    anyhow::bail!("--accurate needs xtask's feature `accurate`")
}

fn measure(arguments: &Arguments) -> Result<Vec<(String, f64)>> {
    let Arguments { data, split, .. } = arguments;
    let model = Arc::new(Model::open(&arguments.model)?);
    let (links, aligned) = (data.links(split)?, data.aligned_pud(split, "gdfa")?);
    let sets = [
        ("pud", data.pud(split)?, PUD),
        ("gsd", alone(data.treebank("zh", split)?), TREEBANK),
        ("ewt", alone(data.treebank("en", split)?), TREEBANK),
        ("ewt phrase structure", alone(data.constituents(split)?), CONSTITUENTS),
    ];
    let mut figures = Vec::new();
    for (set, gold, runs) in &sets {
        let paired = *set == "pud";
        let again = runs.iter().filter(|run| arguments.accurate && matches!(run.1, Given::Text));
        for (&(name, given, system, measures), slow) in
            runs.iter().map(|run| (run, false)).chain(again.map(|run| (run, true)))
        {
            let labeler = Labeler::with_model(model.clone(), options(given, system))?;
            let labeler = if slow { accurate(labeler)? } else { labeler };
            let input = if paired && matches!(given, Given::Trees) { &aligned } else { gold };
            let report = Report::new(Metrics::ALL).add_all(
                &label_all(&labeler, input)?,
                gold,
                paired.then_some(&links),
            )?;
            let run = format!("{set}, {name}{}", if slow { ", accurate" } else { "" });
            for &measure in measures {
                if measure == "links" {
                    figures.push((format!("{run}: links"), report.f1(measure)));
                    continue;
                }
                for (side, sentence) in ["source", "target"]
                    .into_iter()
                    .zip(gold.first().into_iter().flat_map(Pair::sides))
                {
                    // Chinese senses are not labelled.
                    if (measure, sentence.lang.as_str()) != ("senses", "zh") {
                        figures.push((
                            format!("{run}: {} {measure}", sentence.lang),
                            report.f1(&format!("{side}.{measure}")),
                        ));
                    }
                }
            }
        }
    }
    Ok(figures)
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let figures = measure(arguments)?;
    figures.iter().for_each(|(name, f1)| println!("{f1:.2}\t{name}"));
    let Some(path) = &arguments.check else { return Ok(()) };
    let recorded = std::fs::read_to_string(path).with_context(|| path.display().to_string())?;
    let fallen = fallen(&figures, &recorded)?;
    ensure!(
        fallen.is_empty(),
        "figures are below those in {}:\n{}",
        path.display(),
        fallen.join("\n")
    );
    Ok(())
}

/// The figures that are lower than recorded, or that only one of the two lists has.
fn fallen(figures: &[(String, f64)], recorded: &str) -> Result<Vec<String>> {
    let mut floors = BTreeMap::new();
    for line in recorded.lines() {
        let (f1, name) = line.split_once('\t').with_context(|| format!("no tab in `{line}`"))?;
        floors.insert(name, f1.parse::<f64>()?);
    }
    let mut fallen = Vec::new();
    for (name, f1) in figures {
        match floors.remove(name.as_str()) {
            Some(floor) if *f1 >= floor - TOLERANCE => {}
            Some(floor) => fallen.push(format!("{name}: {f1:.2}, was {floor:.2}")),
            None => fallen.push(format!("{name}: not recorded")),
        }
    }
    fallen.extend(floors.keys().map(|name| format!("{name}: not measured")));
    Ok(fallen)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lower_or_missing_figure_is_reported() {
        let figures =
            [("up", 81.0), ("down", 79.0), ("new", 1.0)].map(|(name, f1)| (name.to_owned(), f1));
        let fallen = fallen(&figures, "80.00\tup\n80.00\tdown\n80.00\tgone\n").unwrap();
        assert_eq!(fallen, ["down: 79.00, was 80.00", "new: not recorded", "gone: not measured"]);
    }
}
