//! Shrinks a graph by propagation and dominance, and splits the rest into independent pieces.

use crate::factor::{Custom, Problem};
use crate::linear::{Count, Linear};
use crate::propagate::Propagator;
use crate::{Literal, Variable};

/// Each pass may free more variables for the next, but seldom after the first few.
const DOMINANCE_PASSES: usize = 8;

pub(super) struct Presolved {
    /// The values of the variables that are in no piece, and their score.
    pub(super) assignment: Vec<bool>,
    pub(super) fixed_value: f64,
    /// Smallest first, so that a hard piece cannot use up the limits of the easy ones.
    pub(super) pieces: Vec<Piece>,
}

/// A connected part of the graph, with its variables renumbered.
#[derive(Default)]
pub(super) struct Piece {
    pub(super) linear: Linear,
    /// The index of each variable in the whole graph.
    pub(super) variables: Vec<usize>,
    customs: Vec<(usize, Vec<Variable>)>,
}

impl Piece {
    pub(super) fn customs<'a>(&'a self, whole: Problem<'a>) -> Vec<Custom<'a>> {
        let renumbered = self.customs.iter();
        renumbered.map(|(index, variables)| Custom { variables, ..whole.customs[*index] }).collect()
    }
}

impl Presolved {
    /// Returns `None` if propagation shows the graph to be infeasible.
    pub(super) fn new(problem: Problem<'_>) -> Option<Self> {
        let linear = problem.linear;
        let mut state = Propagator::default();
        if !state.start(linear) {
            return None;
        }
        let mut in_custom = vec![false; linear.scores.len()];
        for variable in problem.customs.iter().flat_map(|custom| custom.variables) {
            in_custom[variable.index()] = true;
        }
        for _ in 0..DOMINANCE_PASSES {
            if !fix_dominated(linear, &in_custom, &mut state) {
                break;
            }
        }
        let assignment: Vec<_> = (0..in_custom.len())
            .map(|v| !in_custom[v] && state.truth(Literal::new(v, true)) == Some(true))
            .collect();
        let mut pieces = split(problem, &in_custom, &state);
        pieces.sort_by_key(|piece| piece.variables.len());
        Some(Self { fixed_value: linear.value(&assignment), assignment, pieces })
    }
}

/// Makes true each literal that loses no score and can break no row. Returns whether any was.
fn fix_dominated(linear: &Linear, in_custom: &[bool], state: &mut Propagator) -> bool {
    let mut risky = vec![false; 2 * in_custom.len()];
    for (_, &row) in linear.rows.iter().enumerate().filter(|(row, _)| state.is_live(linear, *row)) {
        for &literal in linear.literals(row) {
            risky[literal.slot()] |= !row.count.allows_many();
            risky[(!literal).slot()] |= !row.count.allows_none();
        }
    }
    let mut changed = false;
    for variable in (0..in_custom.len()).filter(|&variable| !in_custom[variable]) {
        for literal in [false, true].map(|value| Literal::new(variable, value)) {
            let harmless = !risky[literal.slot()] && literal.signed(linear.scores[variable]) >= 0.0;
            if harmless && state.truth(literal).is_none() {
                changed |= state.assume(linear, literal);
            }
        }
    }
    changed
}

/// The connected components. A custom factor keeps its fixed variables, each held by a row.
fn split(problem: Problem<'_>, in_custom: &[bool], state: &Propagator) -> Vec<Piece> {
    let linear = problem.linear;
    let free = |row| linear.literals(row).iter().filter(|&&l| state.truth(l).is_none());
    let live = (0..linear.rows.len()).filter(|&row| state.is_live(linear, row));
    let live: Vec<_> = live.map(|row| linear.rows[row]).collect();
    let mut sets = DisjointSets((0..in_custom.len()).collect());
    for &row in &live {
        sets.join(free(row).map(|literal| literal.index()));
    }
    for custom in problem.customs {
        sets.join(custom.variables.iter().map(|variable| variable.index()));
    }

    // The first piece takes the custom factors that have no variables.
    let mut pieces = vec![Piece::default()];
    let mut piece_of = vec![0; in_custom.len()];
    let mut local = vec![0; in_custom.len()];
    for variable in 0..in_custom.len() {
        let value = state.truth(Literal::new(variable, true));
        if value.is_some() && !in_custom[variable] {
            continue;
        }
        let root = sets.root(variable);
        if root == variable {
            piece_of[root] = pieces.len();
            pieces.push(Piece::default());
        }
        piece_of[variable] = piece_of[root];
        let piece = &mut pieces[piece_of[root]];
        local[variable] = piece.variables.len();
        piece.variables.push(variable);
        piece.linear.scores.push(linear.scores[variable]);
        if let Some(value) = value {
            piece.linear.add_row(Count::One, [Literal::new(local[variable], value)].into_iter());
        }
    }
    for row in live {
        let piece = free(row).next().map_or(0, |literal| piece_of[literal.index()]);
        let literals = free(row).map(|l| Literal::new(local[l.index()], !l.is_negated()));
        pieces[piece].linear.add_row(row.count, literals);
    }
    for (index, custom) in problem.customs.iter().enumerate() {
        let piece = custom.variables.first().map_or(0, |variable| piece_of[variable.index()]);
        let variables = custom.variables.iter().map(|v| Variable(local[v.index()] as u32));
        pieces[piece].customs.push((index, variables.collect()));
    }
    pieces.retain(|piece| !(piece.variables.is_empty() && piece.customs.is_empty()));
    pieces
}

/// Union-find in which a set's root is its smallest member.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, members: impl Iterator<Item = usize>) {
        members.reduce(|a, b| {
            let (a, b) = (self.root(a), self.root(b));
            self.0[a.max(b)] = a.min(b);
            a
        });
    }
}
