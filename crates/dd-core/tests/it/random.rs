//! Random graphs, kept as plain descriptions that are scored without the crate's help.

use std::ops::RangeInclusive;

use dd_core::{Factor, Graph, Literal, Variable};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

/// A variable, and the value at which the literal holds.
type Term = (usize, bool);

#[derive(Clone, Debug)]
enum Rule {
    OneOf(Vec<Term>),
    AtMostOne(Vec<Term>),
    AtLeastOne(Vec<Term>),
    Implication(Term, Term),
    Pair(Term, Term, f64),
    Custom(Vec<usize>, Table),
}

/// A custom factor that lists a score, or none, for each configuration.
#[derive(Clone, Debug)]
pub(crate) struct Table(pub(crate) Vec<Option<f64>>);

impl Factor for Table {
    fn maximize(&self, scores: &[f64], configuration: &mut [bool]) -> Option<f64> {
        let total = |&(bits, own): &(usize, f64)| {
            own + (0..scores.len()).filter(|i| bits >> i & 1 == 1).map(|i| scores[i]).sum::<f64>()
        };
        let allowed = self.0.iter().enumerate().filter_map(|(bits, own)| Some((bits, (*own)?)));
        let (bits, own) = allowed.max_by(|a, b| total(a).total_cmp(&total(b)))?;
        configuration.iter_mut().enumerate().for_each(|(i, value)| *value = bits >> i & 1 == 1);
        Some(own)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Spec {
    scores: Vec<f64>,
    rules: Vec<Rule>,
}

/// The most variables and rules of a graph that is enumerated.
const VARIABLES: usize = 10;
const RULES: usize = VARIABLES + 3;

/// Graphs that are small enough to enumerate, half of them with custom factors.
pub(crate) fn small_specs(unit: f64) -> impl Strategy<Value = Spec> {
    prop_oneof![specs(false, 2..=VARIABLES, unit), specs(true, 2..=VARIABLES, unit)]
}

/// A third of the graphs have whole multiples of `unit` as scores, so that ties are common.
pub(crate) fn specs(
    with_tables: bool,
    n: RangeInclusive<usize>,
    unit: f64,
) -> impl Strategy<Value = Spec> {
    let score = || -2.0..3.0f64;
    let picks = vec((any::<Index>(), prop::bool::weighted(0.75)), 2..=4);
    let rows = vec(prop::option::weighted(0.75, score()), if with_tables { 16 } else { 0 });
    let rule = (0..if with_tables { 24usize } else { 18 }, picks, score(), rows);
    let rules = vec(rule, 0..=n.end() + 3);
    (prop::bool::weighted(1.0 / 3.0), vec(score(), n), rules).prop_map(
        move |(ties, scores, rules)| {
            let scaled = |score: f64| unit * if ties { (0.8 * score + 0.6).floor() } else { score };
            let rules =
                rules.into_iter().take(scores.len() + 3).map(|(kind, picks, score, rows)| {
                    let mut unused: Vec<_> = (0..scores.len()).collect();
                    let picks = picks.into_iter().take(scores.len());
                    let terms: Vec<Term> = picks
                        .map(|(pick, value)| (unused.remove(pick.index(unused.len())), value))
                        .collect();
                    match kind {
                        0..6 => Rule::AtMostOne(terms),
                        6..8 => Rule::OneOf(terms[kind - 6..].to_vec()),
                        8..10 => Rule::AtLeastOne(terms),
                        10..12 => Rule::Implication(terms[0], terms[1]),
                        12..18 => Rule::Pair(terms[0], terms[1], scaled(score) - 0.5 * unit),
                        _ => {
                            let rows = rows[..1 << terms.len()].iter().map(|row| row.map(scaled));
                            Rule::Custom(
                                terms.iter().map(|term| term.0).collect(),
                                Table(rows.collect()),
                            )
                        }
                    }
                });
            Spec { rules: rules.collect(), scores: scores.iter().copied().map(scaled).collect() }
        },
    )
}

/// Orders in which to add a small graph's variables or rules.
pub(crate) fn orders() -> impl Strategy<Value = Vec<usize>> {
    Just((0..RULES).collect::<Vec<_>>()).prop_shuffle()
}

impl Spec {
    pub(crate) fn value(&self, assignment: &[bool]) -> Option<f64> {
        let holds = |&(variable, value): &Term| assignment[variable] == value;
        let count = |terms: &[Term]| terms.iter().filter(|term| holds(term)).count();
        let rules = self.rules.iter().map(|rule| match rule {
            Rule::OneOf(terms) => (count(terms) == 1).then_some(0.0),
            Rule::AtMostOne(terms) => (count(terms) <= 1).then_some(0.0),
            Rule::AtLeastOne(terms) => (count(terms) >= 1).then_some(0.0),
            Rule::Implication(a, b) => (!holds(a) || holds(b)).then_some(0.0),
            Rule::Pair(a, b, score) => Some(if holds(a) && holds(b) { *score } else { 0.0 }),
            Rule::Custom(variables, table) => {
                table.0[variables.iter().rev().fold(0, |b, &v| b * 2 + usize::from(assignment[v]))]
            }
        });
        let chosen = self.scores.iter().zip(assignment).filter(|(_, on)| **on);
        rules.chain(chosen.map(|(&score, _)| Some(score))).sum()
    }

    /// The optimum by enumeration; negative infinity if nothing is feasible.
    pub(crate) fn optimum(&self) -> f64 {
        let n = self.scores.len();
        let all = (0..1 << n).map(|bits| (0..n).map(|i| bits >> i & 1 == 1).collect::<Vec<_>>());
        all.filter_map(|assignment| self.value(&assignment)).fold(f64::NEG_INFINITY, f64::max)
    }

    pub(crate) fn graph(&self) -> Graph<&Table> {
        self.build(0..self.scores.len(), &self.rules, Some)
    }

    #[cfg(feature = "ilp")]
    pub(crate) fn plain_graph(&self) -> Graph {
        self.build(0..self.scores.len(), &self.rules, |_| None)
    }

    /// The same graph with its variables and factors in another order.
    pub(crate) fn shuffled_graph(&self, variables: &[usize], rules: &[usize]) -> Graph<&Table> {
        let variables = variables.iter().copied().filter(|&v| v < self.scores.len());
        self.build(variables, rules.iter().filter_map(|&rule| self.rules.get(rule)), Some)
    }

    fn build<'a, F>(
        &self,
        order: impl IntoIterator<Item = usize>,
        rules: impl IntoIterator<Item = &'a Rule>,
        custom: impl Fn(&'a Table) -> Option<F>,
    ) -> Graph<F> {
        let mut graph = Graph::default();
        let mut added: Vec<(usize, Variable)> =
            order.into_iter().map(|v| (v, graph.add_variable(self.scores[v]))).collect();
        added.sort();
        let literal = |&(v, on): &Term| if on { Literal::from(added[v].1) } else { !added[v].1 };
        for rule in rules {
            match rule {
                Rule::OneOf(terms) => graph.add_one_of(terms.iter().map(literal)),
                Rule::AtMostOne(terms) => graph.add_at_most_one(terms.iter().map(literal)),
                Rule::AtLeastOne(terms) => graph.add_at_least_one(terms.iter().map(literal)),
                Rule::Implication(a, b) => graph.add_implication(literal(a), literal(b)),
                Rule::Pair(a, b, score) => _ = graph.add_pair(literal(a), literal(b), *score),
                Rule::Custom(variables, table) => {
                    let factor = custom(table).expect("a plain graph has no tables");
                    graph.add_factor(factor, variables.iter().map(|&v| added[v].1));
                }
            }
        }
        graph
    }
}
