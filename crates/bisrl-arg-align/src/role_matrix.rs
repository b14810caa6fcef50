use std::collections::{BTreeMap, BTreeSet};

use bisrl_core::{Argument, Frame};

use crate::Example;
use crate::example::arguments_of;

const ADJUNCT: &str = "AM*";
const UNLINKED: &str = "NUL";

/// How often each source role is linked to each target role, as in Yang's Tables I and II.
///
/// `AM*` stands for all adjuncts, and `NUL` for no partner. `C-X` and `R-X` count as `X`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoleMatrix {
    /// The source's roles: the numbered ones, then `AM*`, then `NUL`.
    pub rows: Vec<String>,
    /// The target's roles, likewise.
    pub columns: Vec<String>,
    /// The count for each row and column.
    pub counts: Vec<Vec<usize>>,
}

impl RoleMatrix {
    /// Counts over all linked predicates, or over those with these two lemmas.
    pub fn count(examples: &[Example], lemmas: Option<(&str, &str)>) -> Self {
        let mut cells = BTreeMap::<(&str, &str), usize>::new();
        for pair in examples.iter().flat_map(Example::frame_pairs) {
            if lemmas.is_some_and(|wanted| wanted != (pair.source.lemma(), pair.target.lemma())) {
                continue;
            }
            let linked = pair.arguments().map(|(left, right)| (name(left), name(right)));
            let (sources, targets): (Vec<_>, Vec<_>) = pair.links.iter().copied().unzip();
            let left = unlinked(pair.source, &sources).map(|role| (role, UNLINKED));
            let right = unlinked(pair.target, &targets).map(|role| (UNLINKED, role));
            linked.chain(left).chain(right).for_each(|cell| *cells.entry(cell).or_default() += 1);
        }
        let rows = ordered(cells.keys().map(|cell| cell.0));
        let columns = ordered(cells.keys().map(|cell| cell.1));
        let count = |row: &str, column: &str| cells.get(&(row, column)).copied().unwrap_or(0);
        let counts = rows.iter().map(|r| columns.iter().map(|c| count(r, c)).collect()).collect();
        Self { rows, columns, counts }
    }

    /// The lemmas of the linked predicates with their counts, the commonest first.
    pub fn predicate_pairs<'a>(examples: &[Example<'a>]) -> Vec<((&'a str, &'a str), usize)> {
        let mut counts = BTreeMap::new();
        for pair in examples.iter().flat_map(Example::frame_pairs) {
            *counts.entry((pair.source.lemma(), pair.target.lemma())).or_default() += 1;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }
}

fn name(argument: &Argument) -> &str {
    let role = &argument.role;
    let base = role.continues().or(role.refers_to()).unwrap_or(role.as_str());
    if base.starts_with("AM") { ADJUNCT } else { base }
}

fn unlinked<'a>(frame: &'a Frame, linked: &[usize]) -> impl Iterator<Item = &'a str> {
    arguments_of(frame).filter(|(place, _)| !linked.contains(place)).map(|(_, a)| name(a))
}

fn ordered<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names: BTreeSet<_> = names.map(|name| (name == UNLINKED, name == ADJUNCT, name)).collect();
    names.into_iter().map(|(.., name)| name.to_owned()).collect()
}
