//! The features of a pair of arguments.

use bisrl_core::{Argument, Frame};

use crate::Evidence;
use crate::example::arguments_of;
use crate::labels::{Label, Labels, Lemmas};
use crate::matching::{Edge, Matcher};

pub(crate) const FEATURES: usize = 18;

/// Weights that need no training, and the centre of the prior. In the order of [`features`].
pub(crate) const UNTRAINED: Matcher<FEATURES> = Matcher([
    -0.9, // bias
    3.0,  // overlap
    2.0,  // its root
    1.0,  // hard overlap
    1.0,  // best affinity
    1.0,  // heads' link
    1.0,  // heads' affinity
    -1.5, // source's links elsewhere
    -1.5, // target's links elsewhere
    -1.0, // unlike lengths
    0.8,  // PMI of the roles
    0.0,  // one role
    0.5,  // both numbered
    0.0,  // numbered, on one side of the predicate
    0.0,  // both single words
    0.0,  // one is a reference
    0.0,  // one is numbered
    1.5,  // labellers' confidence, which gold frames leave as it is
]);

pub(crate) fn edges(
    source: &Frame,
    target: &Frame,
    evidence: &Evidence,
    labels: &Labels,
) -> Vec<Edge<FEATURES>> {
    let lemmas = Lemmas::of(&source.roleset, &target.roleset);
    let mut edges = Vec::with_capacity(source.arguments.len() * target.arguments.len());
    for (row, left) in arguments_of(source) {
        for (column, right) in arguments_of(target) {
            let fit = labels.score(lemmas, Label::of(&left.role), Label::of(&right.role));
            let same_side = (left.head < source.predicate) == (right.head < target.predicate);
            let features = features(left, right, evidence, fit, same_side);
            edges.push(Edge { ends: (row, column), features });
        }
    }
    edges
}

fn features(
    source: &Argument,
    target: &Argument,
    evidence: &Evidence,
    fit: f32,
    same_side: bool,
) -> [f32; FEATURES] {
    let overlap = evidence.overlap(source.span, target.span);
    let share = overlap.share(0.2);
    let heads = evidence.cell(source.head, target.head);
    let leaving = |side: usize| overlap.leak(side) / (overlap.sides[side].size + 0.5);
    let core = source.role.is_core() && target.role.is_core();
    let refers = |argument: &Argument| argument.role.refers_to().is_some();
    [
        1.0,
        share,
        share.sqrt(),
        overlap.hard_share(),
        overlap.affinity,
        heads.strength,
        heads.affinity,
        leaving(0),
        leaving(1),
        overlap.size_gap(),
        fit,
        f32::from(source.role == target.role),
        f32::from(core),
        f32::from(core && same_side),
        f32::from(source.span.len() == 1 && target.span.len() == 1),
        f32::from(refers(source) != refers(target)),
        f32::from(source.role.is_core() != target.role.is_core()),
        (source.probability * target.probability).clamp(0.0, 1.0).sqrt() - 1.0,
    ]
}
