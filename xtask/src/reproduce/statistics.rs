//! Yang's Tables I to III, and the accuracy of the consistency model.

use anyhow::Result;
use bisrl::Pair;
use bisrl_arg_align::{Consistency, Evidence, Example, RoleMatrix};

use super::corpora::{Parallel, Split};
use super::report::{Report, beside, percent};
use super::runs::predicate_pairs;
use crate::markdown::{Table, cells};

const ROLES: [&str; 7] = ["A0", "A1", "A2", "A3", "A4", "AM*", "NUL"];
const TABLE_I: [[usize; 7]; 7] = [
    [492, 30, 4, 0, 0, 0, 46],
    [98, 853, 43, 2, 0, 0, 8],
    [9, 57, 51, 1, 0, 47, 0],
    [1, 0, 2, 6, 0, 0, 0],
    [0, 0, 2, 0, 3, 0, 0],
    [0, 2, 39, 0, 0, 895, 221],
    [53, 14, 27, 0, 0, 45, 0],
];

fn examples(split: &Split) -> Vec<Example<'_>> {
    let examples = split.input.iter().filter_map(|pair| {
        let (source, target, links) =
            (&pair.source, pair.target.as_ref()?, split.links.get(&pair.id)?);
        Some(Example::new(
            source,
            target,
            links,
            Evidence::new(source, target, pair.alignment.as_ref()?, &[]),
        ))
    });
    examples.collect()
}

fn matrix(matrix: &RoleMatrix, paper: impl Fn(&str, &str) -> Option<usize>) -> Table {
    let name = |role: &String| role.replace('*', "\\*");
    let mut table = Table::new(
        ["Chinese \\ English".into()].into_iter().chain(matrix.columns.iter().map(name)),
    );
    for (row, counts) in matrix.rows.iter().zip(&matrix.counts) {
        let cell = |(column, count): (&String, &usize)| match paper(row, column) {
            Some(paper) => format!("{count} ({paper})"),
            None => count.to_string(),
        };
        table.row([name(row)].into_iter().chain(matrix.columns.iter().zip(counts).map(cell)));
    }
    table
}

pub(super) fn tables(corpus: &Parallel, report: &mut Report) -> Result<()> {
    let examples = examples(&corpus.train);
    let all = RoleMatrix::count(&examples, None);
    let place = |role: &str| ROLES.iter().position(|known| *known == role);
    let text =
        "How often the roles of linked arguments meet in the training pairs. `NUL` is no partner.";
    report.section(
        "Yang Table I",
        text,
        matrix(&all, |row, column| Some(TABLE_I[place(row)?][place(column)?])),
    );
    let (mut same, mut linked) = (0, 0);
    for (row, counts) in all.rows.iter().zip(&all.counts).filter(|(row, _)| *row != "NUL") {
        for (column, count) in all.columns.iter().zip(counts).filter(|(column, _)| *column != "NUL")
        {
            linked += count;
            same += if row == column { *count } else { 0 };
        }
    }
    let measured =
        format!("{:.0}% have the same role, counting all adjuncts as one", percent(same, linked));
    report.claim(
        "Yang: aligned arguments mostly, but not always, have the same role",
        2 * same > linked && same < linked,
        measured,
    );

    let commonest = RoleMatrix::predicate_pairs(&examples).into_iter().next();
    let ((chinese, english), count) = commonest.unwrap_or_default();
    let text = format!(
        "The same for the commonest predicate pair, {chinese} and *{english}*, which occurs {count} times. The paper's \
         pair is 增长 and *grow*, where Chinese A0 is English A1 in all 16 cases, and A1 is A2 in all 12."
    );
    report.section(
        "Yang Table II",
        &text,
        matrix(&RoleMatrix::count(&examples, Some((chinese, english))), |_, _| None),
    );

    type Count = fn(&Pair) -> usize;
    let rows: [(_, Count, _); 4] = [
        ("One-to-one sentence pairs", |_| 1, [821, 620, 614]),
        ("Chinese predicates", |pair| pair.source.frames.len(), [3792, 2042, 2572]),
        (
            "English predicates",
            |pair| pair.target.as_ref().map_or(0, |side| side.frames.len()),
            [2864, 1647, 1860],
        ),
        ("Bilingual predicate pairs", |pair| predicate_pairs(pair).len(), [1476, 790, 982]),
    ];
    let mut table = Table::new(["", "Test", "Development", "Train"]);
    for (name, count, paper) in rows {
        let splits = [&corpus.test, &corpus.dev, &corpus.train].into_iter().zip(paper);
        let counts = splits.map(|(split, paper)| {
            format!("{} ({paper})", split.input.iter().map(count).sum::<usize>())
        });
        table.row([name.into()].into_iter().chain(counts));
    }
    let text = "Sentences and predicates. Tables IV to XI score the bilingual pairs alone: the predicates that the word alignment links.";
    report.section("Yang Table III", text, table);
    Ok(())
}

pub(super) fn consistency(corpus: &Parallel, report: &mut Report) -> Result<()> {
    let linked = corpus
        .train
        .links
        .values()
        .filter(|links| links.iter().any(|link| !link.arguments.is_empty()));
    let folds = linked.count().min(10);
    let accuracy = 100.0 * Consistency::cross_validate(&examples(&corpus.train), folds, 1)?;
    let mut table = Table::new(["Folds", "Accuracy"]);
    table.row(cells![folds, beside(accuracy, Some(85.0))]);
    let text = "Cross-validation on the training pairs, over their linked arguments and as many sampled negatives.";
    report.section("Yang's consistency model", text, table);
    report.claim(
        "Yang: the consistency model is about 85% accurate",
        accuracy >= 83.0,
        format!("{accuracy:.1}%"),
    );
    Ok(())
}
