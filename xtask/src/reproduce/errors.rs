//! Yang's Tables IX to XI: the wrong roles, and where they come from.

use bisrl::{Argument, Frame, Pair, Role, Sentence, Span};

use super::report::{Report, percent};
use super::runs::{Run, Runs};
use crate::markdown::{Table, cells};

/// An argument that a system found.
struct Found<'a> {
    sentence: &'a Sentence,
    frame: &'a Frame,
    argument: &'a Argument,
    /// The right role, if the span is right.
    gold: Option<&'a Role>,
    /// The monolingual system's role.
    alone: Option<&'a Role>,
}

impl Found<'_> {
    fn is_right(&self) -> bool {
        self.gold == Some(&self.argument.role)
    }

    fn has_wrong_role(&self) -> bool {
        self.gold.is_some() && !self.is_right()
    }

    fn was_right_alone(&self) -> bool {
        self.gold.is_some() && self.gold == self.alone
    }
}

fn role(pair: &Pair, side: usize, predicate: usize, span: Span) -> Option<&Role> {
    let frame = pair.sides().nth(side)?.frames.iter().find(|frame| frame.predicate == predicate)?;
    frame.arguments.iter().find(|argument| argument.span == span).map(|argument| &argument.role)
}

/// What a run found for the bilingual predicate pairs.
#[derive(Default)]
struct Findings<'a> {
    /// The wrong roles on each side.
    errors: [usize; 2],
    /// The linked arguments, and whether their roles are consistent.
    linked: Vec<([Found<'a>; 2], bool)>,
}

impl<'a> Findings<'a> {
    fn new(runs: &'a Runs, run: &'a Run) -> Self {
        let mut findings = Self::default();
        for ((pair, gold), alone) in
            run.found.iter().zip(&runs.test.gold).zip(&runs.monolingual[0].found)
        {
            let Some(target) = &pair.target else { continue };
            for link in &pair.links {
                let sides = [(&pair.source, link.source), (target, link.target)];
                let found = |side: usize, at: usize| {
                    let (sentence, frame) = (sides[side].0, &sides[side].0.frames[sides[side].1]);
                    let argument = &frame.arguments[at];
                    let [gold, alone] =
                        [gold, alone].map(|pair| role(pair, side, frame.predicate, argument.span));
                    Found { sentence, frame, argument, gold, alone }
                };
                for (side, (sentence, frame)) in sides.into_iter().enumerate() {
                    let arguments = 0..sentence.frames[frame].arguments.len();
                    findings.errors[side] +=
                        arguments.filter(|&at| found(side, at).has_wrong_role()).count();
                }
                let linked = link
                    .arguments
                    .iter()
                    .map(|pair| ([found(0, pair.source), found(1, pair.target)], pair.consistent));
                findings.linked.extend(linked);
            }
        }
        findings
    }

    fn consistency(&self) -> f64 {
        percent(self.linked.iter().filter(|(_, consistent)| *consistent).count(), self.linked.len())
    }
}

pub(super) fn tables(runs: &Runs, report: &mut Report) {
    let (alone, joint) =
        (Findings::new(runs, &runs.monolingual[0]), Findings::new(runs, &runs.yang[1]));
    let mut table =
        Table::new(["System", "Chinese errors", "English errors", "All errors", "Consistency, %"]);
    for (name, findings, paper) in
        [("Monolingual", &alone, [202, 322, 524, 80]), ("Yang", &joint, [160, 270, 430, 94])]
    {
        let [chinese, english] = findings.errors;
        let ours = [chinese, english, chinese + english, findings.consistency().round() as usize];
        table.row(
            [name.into()]
                .into_iter()
                .chain(ours.iter().zip(paper).map(|(ours, paper)| format!("{ours} ({paper})"))),
        );
    }
    let text = "Arguments with the right span and the wrong role, and the share of linked arguments that the consistency model accepts.";
    report.section("Yang Table IX", text, table);
    let fewer = [0, 1].map(|side| 100.0 - percent(joint.errors[side], alone.errors[side]));
    let measured = format!("Chinese {:+.0}%, English {:+.0}%", -fewer[0], -fewer[1]);
    report.claim(
        "Yang: wrong roles fall by about 20% on both sides",
        fewer.iter().all(|&fall| fall >= 15.0),
        measured,
    );
    let measured = format!("from {:.0}% to {:.0}%", alone.consistency(), joint.consistency());
    report.claim(
        "Yang: the two sides become more consistent",
        joint.consistency() > alone.consistency(),
        measured,
    );
    examples(&joint, report);
    sources(&joint, report);
}

/// For each side, the shortest linked arguments of which the other language put that side right.
fn examples(findings: &Findings, report: &mut Report) {
    let mut table = Table::new(["", "Predicate", "Argument", "Monolingual", "Yang", "Gold"]);
    for side in [0, 1] {
        let pairs = findings.linked.iter().map(|(pair, _)| pair);
        let mended = pairs.filter(|pair| {
            pair.iter().all(|found| found.is_right() && found.alone.is_some())
                && !pair[side].was_right_alone()
        });
        for found in mended
            .min_by_key(|pair| pair[0].argument.span.len() + pair[1].argument.span.len())
            .into_iter()
            .flatten()
        {
            let Found { sentence, frame, argument, gold, alone } = found;
            let [alone, gold] = [alone, gold].map(|role| role.map_or("", Role::as_str));
            table.row(cells![
                side + 1,
                sentence.text_of(Span::word(frame.predicate)),
                sentence.text_of(argument.span),
                alone,
                argument.role,
                gold
            ]);
        }
    }
    let text = "Real cases from the test pairs: first English mends a Chinese role, then Chinese an English one. A case that never arose is left out.";
    report.section("Yang Table X", text, table);
}

fn sources(findings: &Findings, report: &mut Report) {
    let (mut labellers, mut missed, mut broken) = (0, 0, 0);
    for (pair, consistent) in &findings.linked {
        for side in (0..2).filter(|&side| pair[side].has_wrong_role()) {
            if pair[side].was_right_alone() {
                broken += 1;
            } else if *consistent && pair[1 - side].is_right() {
                missed += 1;
            } else {
                labellers += 1;
            }
        }
    }
    let all = labellers + missed + broken;
    let mut table = Table::new(["Source", "Number"]);
    table.row(cells!["Monolingual labellers", format!("{labellers} (220)")]);
    table.row(cells![
        "Consistency model: accepts a wrong role beside a right one",
        format!("{missed} (80)")
    ]);
    table.row(cells!["Consistency model: changes a role that was right", format!("{broken} (20)")]);
    table.row(cells!["All", format!("{all} (320)")]);
    let text = "The wrong roles that remain among linked arguments. The paper sorted them by hand; here the rules in the first column do.";
    report.section("Yang Table XI", text, table);
    let measured = format!("{:.0}% of them", percent(labellers, all));
    report.claim(
        "Yang: most remaining errors come from the monolingual labellers",
        2 * labellers > all,
        measured,
    );
}
