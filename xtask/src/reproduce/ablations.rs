//! The default system, with each of its parts taken out in turn.

use anyhow::Result;
use bisrl::{Bdp, Labeler, Options, System, View};

use super::corpora::{Parallel, options};
use super::report::{Report, beside, gain};
use crate::accuracy::label_all;
use crate::markdown::{Table, cells};

const PAIRED: [&str; 2] = ["source.paired", "target.paired"];

pub(super) fn table(corpus: &Parallel, report: &mut Report) -> Result<()> {
    let run = |change: &dyn Fn(&mut Options)| -> Result<_> {
        let mut options = options(System::Joint);
        let inputs = corpus.input(&corpus.test, &mut options);
        change(&mut options);
        let found = label_all(&Labeler::with_model(corpus.model.clone(), options)?, &inputs)?;
        Ok(bisrl_eval::score(&found, &corpus.test.gold, Some(&corpus.test.links))?)
    };
    let info = corpus.model.info();
    let (default, mono) = (run(&|_| {})?, run(&|options| options.system = System::Mono)?);
    let mut rows = Vec::new();
    let has_networks = corpus.model.network("zh").is_ok();
    if has_networks {
        rows.push((
            "With the smaller networks (`--fast`)".to_owned(),
            run(&|options| options.fast = true)?,
        ));
        rows.push((
            "With the linear models (`--without network`)".to_owned(),
            run(&|options| options.without = vec![View::Network])?,
        ));
    }
    let is_used = |view: &View| {
        info.languages
            .iter()
            .flat_map(|language| &language.views)
            .any(|&(name, weight)| name == view.name() && weight > 0.0)
    };
    for view in [View::Phrase, View::Dependency, View::Chunk].into_iter().filter(is_used) {
        rows.push((
            format!("Without the {view} view"),
            run(&|options| options.without = vec![view])?,
        ));
    }
    let (name, bdp) = if info.pairs.iter().any(|pair| pair.projection) {
        ("Without BDP", Bdp::Off)
    } else {
        ("With BDP", Bdp::Both)
    };
    rows.push((name.into(), run(&|options| options.bdp = Some(bdp))?));

    let mut table = Table::new([
        "System",
        "Chinese",
        "English",
        "Links",
        "Mean of the sides, against the default",
    ]);
    let named = rows.iter().map(|(name, run)| (name.as_str(), run));
    for (at, (name, run)) in [("`joint`", &default), ("Without the other language (`mono`)", &mono)]
        .into_iter()
        .chain(named)
        .enumerate()
    {
        let [chinese, english, links] =
            [PAIRED[0], PAIRED[1], "links"].map(|measure| beside(run.f1(measure), None));
        let change = if at == 0 {
            String::new()
        } else {
            format!("{:+.2}", run.compare(&default, &PAIRED)?.difference)
        };
        table.row(cells![name, chinese, english, links, change]);
    }
    let both = default.compare(&mono, &PAIRED)?;
    let text = format!(
        "Span F1 on the test predicates that have a translation, with our own word aligner. A view or BDP is in the \
         default only where it gains 0.1 on the development data. `joint` gains {} over `mono`.",
        gain(&both)
    );
    report.section("The joint system and its ablations", &text, table);
    report.claim(
        "Yang, for bisrl's own model: joint inference beats monolingual",
        both.is_significant(),
        gain(&both),
    );
    Ok(())
}
