//! The key and the summary that end the `text` format.

use std::ops::AddAssign;

use bisrl_core::{Frame, Pair};

use super::screen::{BOLD, FAINT, Screen, cell};
use crate::{Buffers, OutputFormat, Writer};

/// What some records hold, over both sides. Counts add up with `+=`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    records: usize,
    failures: usize,
    predicates: usize,
    linked_predicates: usize,
    arguments: usize,
    linked_arguments: usize,
    disagreements: usize,
}

impl Counts {
    /// The counts of one labelled pair.
    pub fn of(pair: &Pair) -> Self {
        let frames = || pair.sides().flat_map(|side| &side.frames);
        let arguments =
            |frame: &Frame| frame.arguments.iter().filter(|a| !a.role.is_predicate()).count();
        let links = || pair.links.iter().flat_map(|link| &link.arguments);
        Self {
            records: 1,
            failures: 0,
            predicates: frames().count(),
            linked_predicates: 2 * pair.links.len(),
            arguments: frames().map(arguments).sum(),
            linked_arguments: 2 * links().count(),
            disagreements: links().filter(|link| !link.consistent).count(),
        }
    }

    /// The counts of one pair that failed.
    pub fn failure() -> Self {
        Self { records: 1, failures: 1, ..Self::default() }
    }

    fn line(&self, paired: bool) -> String {
        let counted = |n: usize, noun: &str| format!("{n} {noun}{}", if n == 1 { "" } else { "s" });
        let linked = |n: usize| if paired { format!(" ({n} linked)") } else { String::new() };
        let mut line = counted(self.records, if paired { "pair" } else { "sentence" });
        if self.failures > 0 {
            line += &format!(" ({} failed)", self.failures);
        }
        line += &format!(
            ": {}{}, {}{}",
            counted(self.predicates, "predicate"),
            linked(self.linked_predicates),
            counted(self.arguments, "argument"),
            linked(self.linked_arguments)
        );
        if self.disagreements > 0 {
            line += &format!(", {} of roles that disagree", counted(self.disagreements, "link"));
        }
        line
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.records += other.records;
        self.failures += other.failures;
        self.predicates += other.predicates;
        self.linked_predicates += other.linked_predicates;
        self.arguments += other.arguments;
        self.linked_arguments += other.linked_arguments;
        self.disagreements += other.disagreements;
    }
}

impl Writer {
    /// Appends a key and a summary of the records, where the format is `text` and shows frames.
    pub fn summary(&self, counts: &Counts, [out, _]: &mut Buffers) {
        if self.format != OutputFormat::Text || self.findings || counts.records == 0 {
            return;
        }
        let paired = self.sides == 2;
        let signs = if paired { ", -- linked, != roles disagree" } else { "" };
        let key =
            format!("V predicate, A0-A5 participant, AM modifier{signs}; see bisrl info ROLE");
        let mut screen = Screen::new(out, self.color, self.width);
        screen.paragraph(cell(&key, FAINT));
        screen.paragraph(cell(&counts.line(paired), BOLD));
    }
}
