//! The features of a pair of arguments.

use bisrl_core::{Argument, Frame};

use crate::Evidence;
use crate::example::arguments_of;
use crate::labels::{Label, Labels, Lemmas};
use crate::matching::{Edge, Matcher};

pub(crate) const FEATURES: usize = 18;

/// Weights that need no training, and the centre of the prior. In the order of [`features`].
pub(crate) const UNTRAINED: Matcher<FEATURES> = Matcher([
    -1.5, 3.0, 2.0, 1.0, 1.0, 1.0, 1.0, -1.5, -1.5, -1.0, 0.8, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0,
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
        (source.probability * target.probability).clamp(0.0, 1.0) - 1.0,
    ]
}
