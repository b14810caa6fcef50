//! The default system, with each of its parts taken out in turn.

use anyhow::Result;
use bisrl::{Bdp, Labeler, Options, Pair, System, View};

use super::corpora::{Parallel, options};
use super::report::{Report, beside, gain};
use crate::accuracy::label_all;
use crate::markdown::{Table, cells};

const PAIRED: [&str; 2] = ["source.paired", "target.paired"];

pub(super) fn table(corpus: &Parallel, report: &mut Report) -> Result<()> {
    let mut inputs: Vec<Pair> = corpus.test.input.clone();
    inputs.iter_mut().for_each(|pair| pair.alignment = None);
    let run = |change: &dyn Fn(&mut Options)| -> Result<_> {
        let mut options = options(System::Joint);
        change(&mut options);
        let found = label_all(&Labeler::with_model(corpus.model.clone(), options)?, &inputs)?;
        Ok(bisrl_eval::score(&found, &corpus.test.gold, Some(&corpus.test.links))?)
    };
    let info = corpus.model.info();
    let (default, mono) = (run(&|_| {})?, run(&|options| options.system = System::Mono)?);
    let mut rows = Vec::new();
    for view in [View::Phrase, View::Dependency, View::Chunk] {
        let uses = |language: &&bisrl::LanguageInfo| {
            language.views.iter().any(|&(name, weight)| name == view.name() && weight > 0.0)
        };
        let users: Vec<_> =
            info.languages.iter().filter(uses).map(|language| language.lang.as_str()).collect();
        let users = if users.is_empty() { "neither language".into() } else { users.join(" and ") };
        rows.push((
            format!("Without the {view} view (used by {users})"),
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
         default only where it gains on the development data. `joint` gains {} over `mono`.",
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
