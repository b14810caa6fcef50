//! Luo's Tables 1 and 2, and Figure 2.

use std::time::Instant;

use anyhow::Result;
use bisrl::{Labeler, Pair, System};
use bisrl_eval::{Metrics, Tally, chunk_tally};

use super::corpora::{Monolingual, Split, options};
use super::plot::{Axes, lines};
use super::report::{Report, beside, gain, score_cells, scores};
use crate::accuracy::label_all;
use crate::markdown::{Table, cells};

/// How the systems depart from the paper, on any corpus.
pub(super) const DEPARTURES: [&str; 9] = [
    "Each labeller has about ten conjunctions of features beyond the paper's, sense features from the predicate's dependents or the following chunks, and coarser sequences of roles.",
    "Candidates are pruned: to words within 60 of the predicate, and then by the tree or the chunks.",
    "A bonus is added to every role's score, for recall.",
    "Roles rarer than one argument in 4,000 are not learned.",
    "Verb formation is an approximation, since the paper only cites it.",
    "Global features rerank the three best labellings of each sense.",
    "The labellers' linear scores are added, with a weight for the chunk labeller, where Eq. 3 adds probabilities, which do not decompose.",
    "The step size is ours, since the paper gives none.",
    "The answer is the best that either labeller proposed in any iteration, whether or not they agreed.",
];

/// Each system, with the paper's precision, recall and F1, and its complexity.
const SYSTEMS: [(&str, System, [f64; 3], &str); 3] = [
    ("Dependency (`luo-dep`)", System::LuoDep, [82.94, 75.36, 78.97], "O(m·P·n·A)"),
    ("Chunks (`luo-chunk`)", System::LuoChunk, [80.77, 66.62, 73.02], "O(m·P·n·A)"),
    ("Dual decomposition (`luo`)", System::Luo, [84.52, 75.2, 79.59], "O(R·m·P·n·A)"),
];
const ITERATIONS: [usize; 7] = [1, 2, 3, 5, 10, 15, 20];

fn labeler(corpus: &Monolingual, system: System, iterations: Option<usize>) -> Result<Labeler> {
    let mut options = options(system);
    options.iterations = iterations;
    Ok(Labeler::with_model(corpus.model.clone(), options)?)
}

fn run(labeler: &Labeler, split: &Split) -> Result<bisrl_eval::Report> {
    Ok(bisrl_eval::Report::new(Metrics::ALL).add_all(
        &label_all(labeler, &split.input)?,
        &split.gold,
        None,
    )?)
}

pub(super) fn results(corpus: &Monolingual, report: &mut Report) -> Result<()> {
    let mut table = Table::new(["Language", "System", "P", "R", "F1", "Head F1", "Senses"]);
    let (mut chunks, mut curves) = (Table::new(["Language", "Chunk F1"]), Vec::new());
    for (language, dev, test) in &corpus.sets {
        let runs = SYSTEMS
            .iter()
            .map(|system| run(&labeler(corpus, system.1, None)?, test))
            .collect::<Result<Vec<_>>>()?;
        let [dependency, chunk] = [0, 1].map(|at| runs[at].f1("source.conll2009"));
        let better = &runs[usize::from(chunk > dependency)];
        let (both, heads) = (
            runs[2].compare(better, &["source.conll2009"])?,
            runs[2].compare(better, &["source.head"])?,
        );
        for ((name, system, paper, _), run) in SYSTEMS.iter().zip(&runs) {
            let paper = (*language == "Chinese").then_some(&paper[..]);
            let [p, r, f1] = score_cells(
                scores(run.total("source.conll2009")),
                paper,
                *system == System::Luo && both.is_significant(),
            );
            let senses = run.total("source.senses");
            let senses =
                if senses == Tally::default() { String::new() } else { beside(senses.f1(), None) };
            table.row(cells![
                language,
                name,
                p,
                r,
                f1,
                beside(run.f1("source.head"), None),
                senses
            ]);
        }
        let lead = runs[0].compare(&runs[1], &["source.conll2009"])?;
        let measured = format!("F1 {}", gain(&lead));
        report.claim(
            &format!("Luo: the dependency labeller beats the chunk labeller ({language})"),
            lead.is_significant(),
            measured,
        );
        let measured = format!("F1 {}, head F1 {}", gain(&both), gain(&heads));
        report.claim(
            &format!("Luo: dual decomposition beats both ({language})"),
            both.is_significant(),
            measured,
        );

        let f1 = |limit| {
            anyhow::Ok(
                run(&labeler(corpus, System::Luo, Some(limit))?, dev)?.f1("source.conll2009"),
            )
        };
        let alone = run(&labeler(corpus, System::LuoDep, None)?, dev)?.f1("source.conll2009");
        curves.push((
            *language,
            ITERATIONS
                .into_iter()
                .map(|limit| Ok((limit as f64, f1(limit)? - alone)))
                .collect::<Result<_>>()?,
        ));
        chunks.row(cells![
            language,
            beside(chunk_score(&labeler(corpus, System::Luo, None)?, test)?.f1(), None)
        ]);
    }
    let text = "Senses and roles on the test sentences, scored as in CoNLL-2009. Head F1 is the roles alone.";
    report.section("Luo Table 1", text, table);
    let text = "On the test sentences, with automatic tags. The gold chunks are derived from the corpus's trees by rule; nobody labelled them.";
    report.section("Luo's chunker", text, chunks);
    lines(
        &report.path("luo-figure-2.svg"),
        Axes { x: "Most iterations", y: "F1 over the dependency labeller" },
        &curves,
    )?;
    let text = "What dual decomposition gains on the development sentences. The paper's curve rises, then is flat: 90.58 at 10 iterations, and 90.54 at 20.";
    report.section("Luo Figure 2", text, "![F1 by iterations](luo-figure-2.svg)\n");
    Ok(())
}

fn chunk_score(labeler: &Labeler, split: &Split) -> Result<Tally> {
    let tally = |(input, gold): (&Pair, &Pair)| {
        let mut gold = gold.source.clone();
        gold.profile().harmonize(&mut gold);
        Ok(chunk_tally(
            &labeler.chunk(input.source.clone())?,
            &bisrl_chunk::derive(&gold).unwrap_or_default(),
        ))
    };
    split.input.iter().zip(&split.gold).map(tally).sum()
}

/// The slope of the least-squares line through points on logarithmic axes; 0 with fewer than two.
fn exponent(points: &[(f64, f64)]) -> f64 {
    let logs: Vec<_> = points.iter().map(|(x, y)| (x.ln(), y.ln())).collect();
    let centre = logs.iter().map(|point| point.0).sum::<f64>() / logs.len() as f64;
    let spread: f64 = logs.iter().map(|(x, _)| (x - centre).powi(2)).sum();
    if spread > 0.0 {
        logs.iter().map(|(x, y)| (x - centre) * y).sum::<f64>() / spread
    } else {
        0.0
    }
}

/// The seconds that a labeller takes on one thread: the best of three runs.
fn time(labeler: &Labeler, pairs: &[&Pair]) -> Result<f64> {
    let mut best = f64::MAX;
    for _ in 0..3 {
        let inputs: Vec<Pair> = pairs.iter().copied().cloned().collect();
        let start = Instant::now();
        inputs.into_iter().try_for_each(|pair| labeler.label_pair(pair).map(drop))?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok(best)
}

pub(super) fn growth(corpus: &Monolingual, report: &mut Report) -> Result<()> {
    let size = |pair: &Pair| (pair.source.frames.len() * pair.source.len()) as f64;
    let mut pairs: Vec<_> = corpus.sets[0].2.input.iter().filter(|pair| size(pair) > 0.0).collect();
    pairs.sort_by(|a, b| size(a).total_cmp(&size(b)));
    let mut table =
        Table::new(["System", "The paper's bound", "Exponent in m·n", "Time at R = 20 over R = 1"]);
    let mut steepest: f64 = 0.0;
    for (name, system, _, bound) in SYSTEMS {
        let with = |iterations| labeler(corpus, system, iterations);
        let point = |group: &[&Pair]| {
            let count = group.len() as f64;
            Ok((
                group.iter().map(|pair| size(pair)).sum::<f64>() / count,
                time(&with(None)?, group)? / count,
            ))
        };
        let slope = exponent(
            &pairs.chunks(pairs.len().div_ceil(5).max(1)).map(point).collect::<Result<Vec<_>>>()?,
        );
        let rounds = match system {
            System::Luo => {
                beside(time(&with(Some(20))?, &pairs)? / time(&with(Some(1))?, &pairs)?, None)
            }
            _ => String::new(),
        };
        steepest = steepest.max(slope);
        table.row(cells![name, bound, format!("{slope:.2}"), rounds]);
    }
    let text = "Measured growth on the Chinese test sentences, in five groups by size. A sentence has m predicates and n words; P is the number of senses, A of roles and R of iterations. Pruning, and stopping at agreement, keep growth below the bounds.";
    report.section("Luo Table 2", text, table);
    report.claim(
        "Luo: time grows no faster than predicates times words",
        steepest <= 1.1,
        format!("exponent at most {steepest:.2}"),
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_square_law_has_the_exponent_two() {
        assert!((super::exponent(&[(1.0, 3.0), (2.0, 12.0), (5.0, 75.0)]) - 2.0).abs() < 1e-9);
    }
}
