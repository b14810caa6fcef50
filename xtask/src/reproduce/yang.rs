//! Yang's Tables IV to VIII.

use anyhow::Result;
use bisrl::{Options, System};
use bisrl_eval::Comparison;

use super::corpora::{Parallel, options};
use super::report::{Report, gain, score_cells, scores};
use super::runs::{Run, Runs, SIDES};
use crate::markdown::Table;

/// How the systems depart from the paper, on any corpus.
pub(super) const DEPARTURES: [&str; 6] = [
    "On a dependency tree, a phrase is a word's yield; a preposition on the verb joins its object, a clause may split into its subject and the rest, and the path is made of relations, with the phrase's side of the predicate.",
    "On such a tree, the labeller learns from the phrases that have a gold argument's head, and the cut of its identifier is tuned on the development data.",
    "The similarity of Eq. 1 is corrected, and Algorithm 1 searches all phrases, as the paper's prose says.",
    "Each forbidden pair of roles has a multiplier of its own, since the paper's Algorithm 2 still couples the two sides.",
    "Zhuang and Zong's program has Yang's labellers and consistency model, and a reward that is tuned on the development data.",
    "The rules of Table XI sort the errors, which the paper sorted by hand.",
];

/// Each value of a threshold, with the paper's precision, recall and F1.
const TABLE_IV: &[[f64; 4]] = &[
    [1.0, 90.2, 84.9, 87.5],
    [1.5, 90.2, 85.0, 87.5],
    [2.0, 90.1, 85.2, 87.6],
    [2.5, 90.1, 85.2, 87.7],
    [3.0, 90.1, 85.5, 87.8],
    [3.5, 89.9, 85.7, 87.7],
    [4.0, 89.7, 85.9, 87.7],
    [4.5, 89.5, 86.0, 87.7],
    [5.0, 89.4, 86.1, 87.7],
    [5.5, 89.2, 86.1, 87.6],
    [6.0, 89.2, 86.1, 87.6],
];
const TABLE_V: &[[f64; 4]] = &[
    [0.1, 89.0, 86.2, 87.6],
    [0.2, 89.2, 86.1, 87.6],
    [0.3, 89.6, 85.9, 87.7],
    [0.4, 89.9, 85.9, 87.8],
    [0.5, 90.0, 85.4, 87.6],
    [0.6, 90.0, 85.2, 87.6],
    [0.7, 89.8, 84.8, 87.2],
    [0.8, 89.7, 84.3, 86.9],
    [0.9, 89.6, 84.0, 86.7],
];

pub(super) fn thresholds(corpus: &Parallel, report: &mut Report) -> Result<()> {
    type Set = fn(&mut Options, f32);
    let sweeps: [(_, _, _, Set, _); 2] = [
        ("Yang Table IV", "μ", TABLE_IV, |options, mu| options.bdp_length_ratio = Some(mu), 3.0),
        ("Yang Table V", "τ", TABLE_V, |options, tau| options.bdp_threshold = Some(tau), 0.4),
    ];
    for (heading, name, paper, set, chosen) in sweeps {
        let (mut table, mut results) = (Table::new([name, "P", "R", "F1"]), Vec::new());
        for row in paper {
            let mut options = options(System::Yang);
            set(&mut options, row[0] as f32);
            let run = Run::new(corpus, &corpus.dev, options)?;
            let sides =
                SIDES.map(|side| scores(run.report.total(&format!("{side}.identification"))));
            let mean = [0, 1, 2].map(|at| (sides[0][at] + sides[1][at]) / 2.0);
            table.row([format!("{:.1}", row[0])].into_iter().chain(score_cells(
                mean,
                Some(&row[1..]),
                false,
            )));
            results.push((row[0], mean[2]));
        }
        let text = format!(
            "Argument identification on the development pairs as {name} varies: the mean of the two sides."
        );
        report.section(heading, &text, table);
        let (value, best) = results
            .iter()
            .copied()
            .fold((0.0, 0.0), |best, next| if next.1 > best.1 { next } else { best });
        let at_chosen =
            results.iter().find(|(value, _)| *value == chosen).map_or(0.0, |result| result.1);
        let measured = format!("F1 {at_chosen:.2} there; the best is {best:.2}, at {value:.1}");
        report.claim(
            &format!("Yang: {name} = {chosen} is the best value"),
            at_chosen >= best,
            measured,
        );
    }
    Ok(())
}

/// A row's name, its run, the run that it is tested against, and the paper's figures.
type Row<'a> = (&'a str, &'a Run, Option<&'a Run>, Option<[f64; 6]>);

fn compare(run: &Run, baseline: &Run, measure: &str) -> Result<[Comparison; 2]> {
    let [source, target] =
        SIDES.map(|side| run.report.compare(&baseline.report, &[&format!("{side}.{measure}")]));
    Ok([source?, target?])
}

fn table(measure: &str, rows: &[Row]) -> Result<Table> {
    let mut table = Table::new(["System", "Chinese P", "R", "F1", "English P", "R", "F1"]);
    for &(name, run, baseline, paper) in rows {
        let tests = baseline.map(|baseline| compare(run, baseline, measure)).transpose()?;
        let cells = [0, 1].map(|side| {
            let ours = scores(run.report.total(&format!("{}.{measure}", SIDES[side])));
            let significant = tests.as_ref().is_some_and(|tests| tests[side].is_significant());
            score_cells(ours, paper.as_ref().map(|paper| &paper[3 * side..]), significant)
        });
        table.row([name.to_owned()].into_iter().chain(cells.into_iter().flatten()));
    }
    Ok(table)
}

pub(super) fn results(runs: &Runs, report: &mut Report) -> Result<()> {
    let Runs { monolingual: [baseline, projected], zhuang, yang, one_way, mono, joint, .. } = runs;
    let rows = [
        ("Monolingual (`yang-mono`)", baseline, None, Some([80.4, 74.1, 77.2, 77.6, 74.2, 75.8])),
        (
            "Monolingual + BDP",
            projected,
            Some(baseline),
            Some([80.4, 75.0, 77.6, 77.5, 74.8, 76.1]),
        ),
        (
            "Zhuang and Zong (`zhuang`)",
            &zhuang[0],
            Some(baseline),
            Some([81.4, 75.0, 78.1, 78.7, 75.3, 77.0]),
        ),
        (
            "Zhuang and Zong + BDP",
            &zhuang[1],
            Some(baseline),
            Some([81.4, 76.0, 78.6, 78.5, 76.3, 77.4]),
        ),
        ("Yang without BDP", &yang[0], Some(baseline), Some([81.5, 75.1, 78.2, 78.8, 75.4, 77.1])),
        ("Yang (`yang`)", &yang[1], Some(baseline), Some([81.6, 76.2, 78.8, 78.7, 76.3, 77.5])),
    ];
    let ours = [
        ("bisrl's `mono`", mono, Some(baseline), None),
        ("bisrl's `joint`", joint, Some(mono), None),
    ];
    let text = "Span F1 on the test pairs. `joint` is tested against `mono`, and the others against the first row.";
    report.section(
        "Yang Table VI",
        text,
        table("span", &[rows[0], rows[2], rows[5], ours[0], ours[1]])?,
    );
    let directions = [
        ("Bi (no BDP)", &yang[0], None, Some([85.8, 79.1, 82.3, 88.2, 84.4, 86.3])),
        (
            "Bi-Ch (`--bdp to-source`)",
            &one_way[0],
            Some(&yang[0]),
            Some([87.0, 80.9, 83.8, 88.2, 84.4, 86.3]),
        ),
        (
            "Bi-En (`--bdp to-target`)",
            &one_way[1],
            Some(&yang[0]),
            Some([85.8, 79.1, 82.3, 89.0, 85.5, 87.2]),
        ),
        (
            "Bi-All (`--bdp both`)",
            &yang[1],
            Some(&yang[0]),
            Some([87.3, 81.1, 84.0, 89.4, 85.7, 87.5]),
        ),
    ];
    report.section(
        "Yang Table VII",
        "What BDP does for argument identification.",
        table("identification", &directions)?,
    );
    report.section(
        "Yang Table VIII",
        "What BDP does for span F1 in each system.",
        table("span", &rows)?,
    );

    let claims = [
        ("Yang's system beats the monolingual one", &yang[1], baseline, "span"),
        ("Zhuang and Zong's system beats the monolingual one", &zhuang[0], baseline, "span"),
        ("Yang's system beats Zhuang and Zong's", &yang[1], &zhuang[0], "span"),
        ("BDP improves argument identification", &yang[1], &yang[0], "identification"),
        ("BDP improves the monolingual system", projected, baseline, "span"),
        ("BDP improves Zhuang and Zong's system", &zhuang[1], &zhuang[0], "span"),
        ("BDP improves Yang's system", &yang[1], &yang[0], "span"),
    ];
    for (claim, run, baseline, measure) in claims {
        let sides = compare(run, baseline, measure)?;
        report.claim(
            &format!("Yang: {claim}, on both sides"),
            sides.iter().all(Comparison::is_significant),
            format!("Chinese {}, English {}", gain(&sides[0]), gain(&sides[1])),
        );
    }
    Ok(())
}
