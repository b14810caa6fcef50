//! Projection from English on to the Chinese words and trees.

use anyhow::Result;
use bisrl::{Labeler, Pair, Projector, Sentence};
use bisrl_eval::{Metrics, Report};
use rayon::prelude::*;

/// English is raw text, which the model labels.
pub(super) fn figures(labeler: &Labeler, gold: &[Pair]) -> Result<Vec<(String, f64)>> {
    let projector = Projector::new(labeler)?;
    let project = |gold: &Pair| {
        let english = Sentence::from_text("en", gold.target.as_ref().map_or("", |side| &side.text));
        Ok(projector.project(Pair::new("", english, Some(gold.source.clone())))?.pair.swapped())
    };
    let found = gold.par_iter().map(project).collect::<Result<Vec<_>>>()?;
    let report = Report::new(Metrics::ALL).add_all(&found, gold, None)?;
    let [spans, roles] =
        ["source.identification", "source.span"].map(|measure| report.total(measure));
    let figures = [
        ("identification precision", spans.precision()),
        ("identification recall", spans.recall()),
        ("span precision", roles.precision()),
    ];
    Ok(figures
        .map(|(name, figure)| (format!("pud, projected from English: zh {name}"), figure))
        .into())
}
