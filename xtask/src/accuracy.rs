//! `cargo xtask accuracy`: the model's figures on the open data.

mod alignment;
mod languages;
mod nonverbal;
mod projection;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bisrl::io::read_conllu;
use bisrl::{Encoder, Labeler, Model, Options, Pair, Predicates, System, Use, View};
use bisrl_eval::{Metrics, Report, Tally};
use rayon::prelude::*;

use crate::data::alone;
use crate::fetch::OpenData;

/// A figure may fall this far below its recorded value before `--check` fails.
const TOLERANCE: f64 = 0.05;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    open: OpenData,
    /// The model to measure
    #[arg(long, value_name = "FILE", default_value_os_t = crate::embedded_model())]
    model: PathBuf,
    /// The split to measure on
    #[arg(long, default_value = "dev", value_parser = ["dev", "test"])]
    split: String,
    /// Measure the accurate mode too, which fetches the encoder
    #[arg(long)]
    accurate: bool,
    /// With --accurate, measure the other languages too, on their only held-out files
    #[arg(long, requires = "accurate")]
    languages: bool,
    /// Measure word alignment on tokenised Chinese ||| English pairs, and their gold links from 1
    #[arg(long, num_args = 2, value_names = ["PAIRS", "LINKS"])]
    alignment: Vec<PathBuf>,
    /// Fail if a figure is lower than in this earlier output, or is missing from it
    #[arg(long, value_name = "FILE")]
    check: Option<PathBuf>,
}

/// What the model is given.
#[derive(Clone, Copy)]
enum Given {
    /// Gold trees and predicates.
    Trees,
    /// Those, and eflomal's word alignment.
    TreesAligned,
    /// Gold trees alone.
    TreesAlone,
    /// Gold words and predicates.
    Words,
    Text,
}

/// Who labels.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    Plain(System),
    /// `joint` without the networks.
    Linear,
    /// `joint` in the fast mode.
    Fast,
    Accurate(System),
    /// `mono` with the encoder's view alone.
    Encoder,
}

/// A run, and the measures that it reports. `recall` is that of the candidates' spans.
type Run = (Given, Method, &'static [&'static str]);

const JOINT: Method = Method::Plain(System::Joint);
const MONO: Method = Method::Plain(System::Mono);

const TREEBANK: &[Run] = &[
    (Given::Trees, JOINT, &["span", "senses"]),
    (Given::Words, JOINT, &["span", "recall", "senses", "upos", "las"]),
    (Given::Words, Method::Plain(System::Luo), &["head", "senses"]),
    (Given::Words, Method::Plain(System::LuoDep), &["head"]),
    (Given::Words, Method::Plain(System::LuoChunk), &["head"]),
    (Given::Text, JOINT, &["strict", "predicates", "words"]),
    (Given::Text, Method::Fast, &["strict"]),
    (Given::Text, Method::Accurate(System::Joint), &["strict"]),
];

const EVERYDAY: &[Run] = &[
    (Given::Text, JOINT, &["strict", "predicates", "words"]),
    (Given::Text, Method::Fast, &["strict"]),
    (Given::Text, Method::Accurate(System::Joint), &["strict"]),
];

const PUD: &[Run] = &[
    (Given::Trees, JOINT, &["span", "links"]),
    (Given::Trees, MONO, &["span", "links"]),
    (Given::TreesAligned, JOINT, &["span", "links"]),
    (Given::TreesAlone, JOINT, &["predicates"]),
    (Given::Words, JOINT, &["span", "recall", "paired", "links"]),
    (Given::Words, MONO, &["span", "paired", "links"]),
    (Given::Text, JOINT, &["strict", "links", "predicates", "words"]),
    (Given::Text, Method::Linear, &["strict", "links"]),
    (Given::Text, MONO, &["strict", "links"]),
    (Given::Text, Method::Fast, &["strict", "links"]),
    (Given::Text, Method::Accurate(System::Joint), &["strict", "links", "predicates", "words"]),
    (Given::Text, Method::Accurate(System::Mono), &["strict", "links"]),
    (Given::Text, Method::Encoder, &["strict", "links"]),
];

const CONSTITUENTS: &[Run] = &[(Given::Trees, JOINT, &["conll2005"])];

/// Labels pairs on all threads.
pub(crate) fn label_all(labeler: &Labeler, pairs: &[Pair]) -> Result<Vec<Pair>> {
    Ok(pairs.par_iter().map(|pair| labeler.label_pair(pair.clone())).collect::<Result<_, _>>()?)
}

/// A run's name and labeller.
fn labeler(
    model: &Arc<Model>,
    encoder: Option<&Arc<Encoder>>,
    given: Given,
    method: Method,
) -> Result<(String, Labeler)> {
    let (input, keep, predicates) = match given {
        Given::Trees => ("gold trees, given predicates", None, Predicates::Given),
        Given::TreesAligned => {
            ("gold trees, given predicates and alignment", None, Predicates::Given)
        }
        Given::TreesAlone => ("gold trees", None, Predicates::Auto),
        Given::Words => ("gold words, given predicates", Some(Use::Tokens), Predicates::Given),
        Given::Text => ("raw text", Some(Use::Text), Predicates::Auto),
    };
    let (remark, system, without) = match method {
        Method::Plain(system) => ("", system, vec![]),
        Method::Linear => (", linear", System::Joint, vec![View::Network]),
        Method::Fast => (", fast", System::Joint, vec![]),
        Method::Accurate(system) => (", accurate", system, vec![]),
        Method::Encoder => (
            ", encoder alone",
            System::Mono,
            vec![View::Network, View::Phrase, View::Dependency, View::Chunk],
        ),
    };
    let mut options = Options::default();
    (options.keep, options.predicates) = ([keep; 2], predicates);
    (options.system, options.without, options.fast) = (system, without, method == Method::Fast);
    let labeler = match encoder.filter(|_| method.is_slow()) {
        Some(encoder) => Labeler::accurate(model.clone(), options, || Ok(encoder.clone()))?,
        None => Labeler::with_model(model.clone(), options)?,
    };
    Ok((format!("{input}, {system}{remark}"), labeler))
}

impl Method {
    fn is_slow(self) -> bool {
        matches!(self, Self::Accurate(_) | Self::Encoder)
    }
}

/// The percentage of one side's gold arguments of verbs whose spans are among the candidates.
fn recall(labeler: &Labeler, gold: &[Pair], side: usize) -> Result<f64> {
    let tally = |pair: &Pair| {
        let scored = labeler.score(pair.clone())?;
        let frames = scored.sides().nth(side).and_then(|side| side.scores.as_deref());
        let found = frames
            .into_iter()
            .flatten()
            .flat_map(|f| f.candidates.iter().map(|c| (f.predicate, c.span)));
        let sentence = pair.sides().nth(side).context("no such side")?;
        let verbal = sentence.frames.iter().filter(|frame| sentence.is_verbal(frame.predicate));
        Ok(Tally::of(found, verbal.flat_map(|f| f.arguments.iter().map(|a| (f.predicate, a.span)))))
    };
    Ok(gold.par_iter().map(tally).sum::<Result<Tally>>()?.recall())
}

fn measure(arguments: &Arguments) -> Result<Vec<(String, f64)>> {
    let Arguments { open, split, .. } = arguments;
    open.complete();
    let (data, model) = (&open.data, Arc::new(Model::open(&arguments.model)?));
    let encoder = arguments
        .accurate
        .then(|| Encoder::from_hub(&Default::default()).map(Arc::new))
        .transpose()?;
    let has = |corpus| {
        if !data.has(corpus) {
            tracing::warn!(
                "{} has no {corpus}, so its figures are left out",
                data.folder.display()
            );
        }
        data.has(corpus)
    };
    let (mut sets, mut links, mut aligned) = (Vec::new(), BTreeMap::new(), Vec::new());
    if has("pud") {
        (links, aligned) = (data.links(split)?, data.aligned_pud(split, "gdfa")?);
        sets.push(("pud", data.pud(split)?, PUD));
    }
    if has("gsd") {
        sets.push(("gsd", alone(data.treebank("zh", split)?), TREEBANK));
    }
    if has("everyday") {
        sets.push((
            "everyday",
            alone(read_conllu(data.path(&format!("everyday/{split}.conllu")), "zh")?),
            EVERYDAY,
        ));
    }
    if has("ewt") {
        sets.push(("ewt", alone(data.treebank("en", split)?), TREEBANK));
        sets.push(("ewt phrase structure", alone(data.constituents(split)?), CONSTITUENTS));
    }
    ensure!(!sets.is_empty(), "there is no corpus to measure on; see `cargo xtask fetch-data`");
    let mut figures = Vec::new();
    for (set, gold, runs) in &sets {
        let links = (*set == "pud").then_some(&links);
        let langs: Vec<_> =
            gold.iter().take(1).flat_map(Pair::sides).map(|side| &side.lang).collect();
        for &(given, method, measures) in
            runs.iter().filter(|run| arguments.accurate || !run.1.is_slow())
        {
            let (run, labeler) = labeler(&model, encoder.as_ref(), given, method)?;
            let input = if matches!(given, Given::TreesAligned) { &aligned } else { gold };
            let report =
                Report::new(Metrics::ALL).add_all(&label_all(&labeler, input)?, gold, links)?;
            for (&measure, (side, lang)) in
                measures.iter().flat_map(|m| langs.iter().enumerate().map(move |side| (m, side)))
            {
                let figure = match (measure, lang.as_str()) {
                    // Chinese senses are not labelled, and links belong to neither side.
                    ("senses" | "links", "zh") => continue,
                    ("links", _) => (measure.to_owned(), report.f1(measure)),
                    ("recall", _) => {
                        (format!("{lang} candidate recall"), recall(&labeler, gold, side)?)
                    }
                    _ => (
                        format!("{lang} {measure}"),
                        report.f1(&format!("{}.{measure}", ["source", "target"][side])),
                    ),
                };
                figures.push((format!("{set}, {run}: {}", figure.0), figure.1));
            }
        }
    }
    let plain = Labeler::with_model(model, Options::default())?;
    let accurate = encoder.map(|encoder| plain.clone().with_encoder(encoder)).transpose()?;
    for (mode, labeler) in [("", Some(&plain)), (", accurate", accurate.as_ref())] {
        let Some(labeler) = labeler else { continue };
        let mut own = Vec::new();
        for (set, gold, _) in &sets {
            match *set {
                "everyday" | "ewt" => own.extend(nonverbal::figures(set, labeler, gold)?),
                "pud" => own.extend(projection::figures(labeler, gold)?),
                _ => {}
            }
        }
        if let [pairs, links] = &arguments.alignment[..] {
            own.push(alignment::figure(labeler, pairs, links)?);
        }
        figures.extend(
            own.into_iter()
                .map(|(name, figure)| (name.replacen(':', &format!("{mode}:"), 1), figure)),
        );
    }
    if let Some(labeler) = accurate.filter(|_| arguments.languages) {
        figures.extend(languages::figures(&labeler, data)?);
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
