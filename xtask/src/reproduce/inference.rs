//! Yang's Figures 5 and 6: the time and the convergence of inference.

use std::time::Instant;

use anyhow::Result;
use bisrl::{Labeler, Problem, System};
use bisrl_joint::{DecodedPair, Decoder, Objective, Options, Solver};

use super::corpora::{Parallel, options};
use super::plot::{Axes, bars, lines};
use super::report::{Report, beside, percent};
use crate::markdown::{Table, cells};

fn problems(corpus: &Parallel, system: System) -> Result<Vec<Problem>> {
    let mut options = options(system);
    let pairs = corpus.input(&corpus.test, &mut options);
    let (labeler, mut problems) = (Labeler::with_model(corpus.model.clone(), options)?, Vec::new());
    for pair in pairs {
        problems.extend(labeler.problems(pair)?);
    }
    Ok(problems)
}

/// The answers, and the seconds that they took.
fn decode(
    problems: &[Problem],
    objective: Objective,
    solver: Solver,
) -> Result<(Vec<DecodedPair>, f64)> {
    let mut decoder = Decoder::new(Options::new(objective));
    decoder.options.solver = Some(solver);
    let start = Instant::now();
    let answers =
        problems.iter().map(|p| decoder.decode_pair(&p.source, &p.target, &p.correspondences));
    Ok((answers.collect::<Result<_, _>>()?, start.elapsed().as_secs_f64()))
}

pub(super) fn figures(corpus: &Parallel, report: &mut Report) -> Result<()> {
    let (yang, joint) = (problems(corpus, System::Yang)?, problems(corpus, System::Joint)?);
    let (steps, steps_time) = decode(&yang, Objective::Yang, Solver::Subgradient)?;
    let (_, zhuang_time) =
        decode(&problems(corpus, System::Zhuang)?, Objective::Zhuang, Solver::Ilp)?;
    let (_, same_time) = decode(&yang, Objective::Yang, Solver::Ilp)?;
    let times = [
        ("Yang, subgradient", steps_time),
        ("Yang, ILP", same_time),
        ("Zhuang and Zong, ILP", zhuang_time),
    ];
    let axes = Axes { x: "", y: "Time, where dual decomposition takes 1" };
    bars(
        &report.path("yang-figure-5.svg"),
        axes,
        &times.map(|(name, time)| (name, time / steps_time)),
    )?;
    let ratio = zhuang_time / steps_time;
    let text = format!(
        "Time to decode the {} test problems, building each included. The ILP library is microlp. Zhuang and Zong's \
         program takes {} times as long as Yang's subgradient steps.",
        yang.len(),
        beside(ratio, Some(4.0))
    );
    report.section("Yang Figure 5", &text, "![Decoding time](yang-figure-5.svg)\n");
    report.claim(
        "Yang: dual decomposition takes a quarter of the ILP's time, or less",
        ratio >= 4.0,
        format!("{ratio:.1} times as fast"),
    );

    let share = |limit: usize, done: fn(&DecodedPair) -> bool| {
        percent(
            steps.iter().filter(|answer| done(answer) && answer.iterations <= limit).count(),
            steps.len(),
        )
    };
    let curve = |done| (1..=30).map(|limit| (limit as f64, share(limit, done))).collect();
    let curves = [
        ("Consistent", curve(|answer| answer.consistent)),
        ("Proved optimal", curve(|answer| answer.optimal)),
    ];
    lines(&report.path("yang-figure-6.svg"), Axes { x: "Iterations", y: "Problems, %" }, &curves)?;
    let mut table = Table::new(["Within", "Consistent, %", "Proved optimal, %"]);
    for (limit, paper) in [(10, 90.0), (30, 94.0)] {
        let consistent = share(limit, |answer| answer.consistent);
        table.row(cells![
            format!("{limit} iterations"),
            beside(consistent, Some(paper)),
            beside(share(limit, |a| a.optimal), None)
        ]);
        let claim = format!(
            "Yang: the sides agree within {limit} iterations in over {paper}% of the cases"
        );
        report.claim(&claim, consistent > paper, format!("{consistent:.1}%"));
    }
    let text = "Convergence of the subgradient steps. The paper calls a consistent answer exact, but agreement alone proves no optimum, so the proved share is given too.";
    report.section("Yang Figure 6", text, format!("![Convergence](yang-figure-6.svg)\n\n{table}"));

    let mut table =
        Table::new(["Problems", "Number", "Proved optimal", "With the ILP's objective"]);
    for (name, problems, objective) in
        [("`joint`", &joint, Objective::Joint), ("`yang`", &yang, Objective::Yang)]
    {
        let (exact, ilp) = (
            decode(problems, objective, Solver::Exact)?.0,
            decode(problems, objective, Solver::Ilp)?.0,
        );
        let same = exact
            .iter()
            .zip(&ilp)
            .filter(|(ours, theirs)| (ours.objective - theirs.objective).abs() < 1e-5);
        table.row(cells![
            name,
            problems.len(),
            exact.iter().filter(|answer| answer.optimal).count(),
            same.count()
        ]);
    }
    let text = "`--solver exact` on the test problems. A problem of Yang's has no solution, and so no optimum, if the consistency model forbids every labelling.";
    report.section("The exact solver", text, table);
    Ok(())
}
