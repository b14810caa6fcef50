//! Random graphs, kept as plain descriptions that are scored without the crate's help.

use std::ops::RangeInclusive;

use dd_core::{Factor, Graph, Literal, Variable};
use fastrand::Rng;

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

impl Spec {
    /// A graph that is small enough to enumerate.
    pub(crate) fn random(seed: u64, with_tables: bool) -> Self {
        Self::sized(seed, with_tables, 2..=10, 1.0)
    }

    /// A third of the seeds give whole multiples of `unit` as scores, so that ties are common.
    pub(crate) fn sized(seed: u64, with_tables: bool, n: RangeInclusive<usize>, unit: f64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let score = |rng: &mut Rng| match seed % 3 {
            0 => unit * f64::from(rng.i32(-1..=2)),
            _ => unit * (rng.f64() * 5.0 - 2.0),
        };
        let n = rng.usize(n);
        let rules = (0..rng.usize(0..=n + 3)).map(|_| {
            let mut variables: Vec<_> = (0..n).collect();
            rng.shuffle(&mut variables);
            variables.truncate(rng.usize(2..=4));
            let terms: Vec<_> = variables.iter().map(|&v| (v, rng.u8(..4) > 0)).collect();
            match rng.u8(..if with_tables { 12 } else { 9 }) {
                0 => Rule::OneOf(terms[rng.usize(..2)..].to_vec()),
                1..=3 => Rule::AtMostOne(terms),
                4 => Rule::AtLeastOne(terms),
                5 => Rule::Implication(terms[0], terms[1]),
                6..=8 => Rule::Pair(terms[0], terms[1], score(rng) - 0.5 * unit),
                _ => {
                    let rows = (0..1 << terms.len()).map(|_| (rng.u8(..4) > 0).then(|| score(rng)));
                    Rule::Custom(variables, Table(rows.collect()))
                }
            }
        });
        let rules = rules.collect();
        Self { scores: (0..n).map(|_| score(rng)).collect(), rules }
    }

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
    pub(crate) fn shuffled_graph(&self, seed: u64) -> Graph<&Table> {
        let mut rng = Rng::with_seed(seed);
        let mut order: Vec<_> = (0..self.scores.len()).collect();
        let mut rules: Vec<_> = self.rules.iter().collect();
        rng.shuffle(&mut order);
        rng.shuffle(&mut rules);
        self.build(order, rules, Some)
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
