//! A checked pair's findings in a terminal.

use bisrl_core::{Finding, Pair, Sentence};

use super::screen::{Cell, FAINT, RED, cell};

const RED_UNDERLINED: &str = "4;31";

pub(crate) fn of(pair: &Pair) -> &[Finding] {
    pair.verdict.as_ref().map_or(&[], |verdict| &verdict.findings)
}

/// The text of the pair's side number `at`, with the words of its findings marked.
pub(super) fn marked(pair: &Pair, at: usize, side: &Sentence) -> Cell {
    let spans = of(pair).iter().filter_map(|finding| [finding.source, finding.target][at]);
    let ranges = spans.filter_map(|span| {
        let words = side.tokens.get(span.range())?;
        Some(words.first()?.offset.start..words.last()?.offset.end)
    });
    let ranges: Vec<_> = ranges.collect();
    let is_marked = |point: usize| ranges.iter().any(|range| range.contains(&point));
    let points = side.text.chars().enumerate().map(|(point, c)| (c, is_marked(point)));
    let mut text = Cell::default();
    for run in points.collect::<Vec<_>>().chunk_by(|a, b| a.1 == b.1) {
        let style = if run[0].1 { RED_UNDERLINED } else { "" };
        text.push(&run.iter().map(|&(c, _)| c).collect::<String>(), style);
    }
    text
}

/// Each finding's kind, probability and message.
pub(super) fn rows(pair: &Pair) -> Vec<Vec<Cell>> {
    let row = |finding: &Finding| {
        let percent = format!("{:.0}%", 100.0 * finding.probability);
        vec![cell(finding.kind.name(), RED), cell(&percent, FAINT), cell(&finding.message, "")]
    };
    of(pair).iter().map(row).collect()
}
