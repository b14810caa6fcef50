//! Exact decoding of the problems of `pud/test`.

use std::fs::File;
use std::hint::black_box;
use std::io::BufWriter;
use std::sync::Arc;

use anyhow::{Result, ensure};
use bisrl::{Labeler, Model, Options, Use};
use bisrl_joint::dd_core::{ExactSolver, Outcome, solve_ilp};
use bisrl_joint::{Decoder, Objective};

use super::{Bench, median};

pub(super) fn against_ilp(bench: &mut Bench) -> Result<()> {
    let mut options = Options::default();
    options.keep = [Some(Use::Text); 2];
    let labeler = Labeler::with_model(Arc::new(Model::open(crate::embedded_model())?), options)?;
    let (mut decoder, mut graphs) =
        (Decoder::new(bisrl_joint::Options::new(Objective::Joint)), Vec::new());
    for pair in bench.arguments.data.pud("test")? {
        for problem in labeler.problems(pair)? {
            graphs.push(
                decoder
                    .pair_problem(&problem.source, &problem.target, &problem.correspondences)?
                    .clone(),
            );
        }
    }
    let (mut solver, mut total) = (ExactSolver::default(), 0.0);
    for (at, graph) in graphs.iter().enumerate() {
        let (ours, theirs) = (solver.solve(graph)?, solve_ilp(graph)?);
        ensure!(ours.outcome() == Outcome::Optimal, "problem {at} is not proved");
        ensure!(
            (ours.value() - theirs.value()).abs() < 1e-5,
            "problem {at} has another optimum in microlp"
        );
        total += ours.value();
        graph.write_lp(BufWriter::new(File::create(
            bench.scratch.path().join(format!("{at}.lp")),
        )?))?;
    }
    let ours = median(9, || {
        Ok(graphs.iter().try_for_each(|graph| solver.solve(black_box(graph)).map(drop))?)
    })?;
    let microlp = median(9, || {
        Ok(graphs.iter().try_for_each(|graph| solve_ilp(black_box(graph)).map(drop))?)
    })?;
    let highs = bench.peer("highs", bench.scratch.path())?;
    ensure!((highs.get("objective")? - total).abs() < 1e-2, "HiGHS finds other optima");
    let work = format!("Exact decoding of {} problems", graphs.len());
    bench.record(&work, "microlp", ours, microlp);
    bench.record(&work, "HiGHS", ours, highs.get("seconds")?);
    Ok(())
}
