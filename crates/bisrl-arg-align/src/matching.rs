//! A log-linear model of one-to-one matchings: `p(M) ∝ exp Σ_{e ∈ M} w · f(e)`.
//!
//! Normalising over whole matchings makes rivals compete, and lets a weak pair win when the rest
//! leaves it alone. Belief propagation (Williams and Lau 2014) approximates the marginals.

use bisrl_maxent::lbfgs;
use serde::{Deserialize, Serialize};

use crate::Error;

/// Scores are clamped to this, so that messages stay finite.
const MAX_SCORE: f64 = 25.0;
const MAX_WEIGHT: f32 = 1e4;

/// The places of a source item and a target item.
pub(crate) type Ends = (usize, usize);

/// Two items that may be matched.
#[derive(Debug, Clone)]
pub(crate) struct Edge<const N: usize> {
    pub(crate) ends: Ends,
    pub(crate) features: [f32; N],
}

/// The possible pairs of one training problem, and the right ones.
pub(crate) struct Problem<const N: usize> {
    pub(crate) edges: Vec<Edge<N>>,
    pub(crate) gold: Vec<Ends>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f32>", into = "Vec<f32>")]
pub(crate) struct Matcher<const N: usize>(pub(crate) [f32; N]);

impl<const N: usize> TryFrom<Vec<f32>> for Matcher<N> {
    type Error = Error;

    fn try_from(weights: Vec<f32>) -> Result<Self, Error> {
        let sound = weights.iter().all(|weight| weight.abs() <= MAX_WEIGHT);
        weights.try_into().ok().filter(|_| sound).map(Self).ok_or(Error::Damaged)
    }
}

impl<const N: usize> From<Matcher<N>> for Vec<f32> {
    fn from(matcher: Matcher<N>) -> Self {
        matcher.0.to_vec()
    }
}

impl<const N: usize> Matcher<N> {
    /// The likeliest pairs above a probability, one to one and in the source's order.
    pub(crate) fn choose(&self, edges: &[Edge<N>], threshold: f32) -> Vec<(usize, usize, f32)> {
        let beliefs = marginals(edges, &scores(&self.0, edges), 1e-2);
        let found = edges.iter().zip(beliefs).map(|(e, p)| (e.ends.0, e.ends.1, p as f32));
        one_to_one(found.filter(|pair| pair.2 > threshold).collect())
    }

    /// The most probable weights under a Gaussian prior around these.
    pub(crate) fn trained(&self, problems: &[Problem<N>], variance: f32) -> Self {
        let (mut point, mut options) = (self.0, lbfgs::Options::default());
        (options.iterations, options.memory) = (150, 20);
        lbfgs::minimize(&mut point, &options, |weights, gradient| {
            let mut loss = 0.0;
            for ((slope, weight), centre) in gradient.iter_mut().zip(weights).zip(self.0) {
                *slope = (weight - centre) / variance;
                loss += f64::from(0.5 * *slope * (weight - centre));
            }
            loss + problems.iter().map(|problem| problem.loss(weights, gradient)).sum::<f64>()
        });
        Self(point.map(|weight| weight.clamp(-MAX_WEIGHT, MAX_WEIGHT)))
    }
}

impl<const N: usize> Problem<N> {
    /// `ln Z − score(gold)`, with Bethe's `ln Z = Σ μ·s + Σ (1−μ) ln(1−μ) − Σ μ ln μ − Σ u ln u`,
    /// where `u` is an item's probability of staying unmatched. Adds to the gradient.
    fn loss(&self, weights: &[f32], gradient: &mut [f32]) -> f64 {
        let scores = scores(weights, &self.edges);
        let plogp = |p: f64| if p > 0.0 { p * p.ln() } else { 0.0 };
        let ([mut rows, mut columns], mut loss) = (ones(&self.edges), 0.0);
        // Where a corpus links an item twice, only the first link can be part of a matching.
        let gold = one_to_one(self.gold.iter().map(|&(left, right)| (left, right, 1.0)).collect());
        let beliefs = marginals(&self.edges, &scores, 1e-6);
        for ((edge, score), belief) in self.edges.iter().zip(scores).zip(beliefs) {
            let excess = belief - f64::from(gold.iter().any(|pair| (pair.0, pair.1) == edge.ends));
            loss += excess * score + plogp(1.0 - belief) - plogp(belief);
            rows[edge.ends.0] -= belief;
            columns[edge.ends.1] -= belief;
            gradient.iter_mut().zip(edge.features).for_each(|(g, f)| *g += excess as f32 * f);
        }
        loss - rows.into_iter().chain(columns).map(plogp).sum::<f64>()
    }
}

fn scores<const N: usize>(weights: &[f32], edges: &[Edge<N>]) -> Vec<f64> {
    let score = |edge: &Edge<N>| edge.features.iter().zip(weights).map(|(f, w)| f * w).sum::<f32>();
    let bounded =
        |score: f64| if score.is_nan() { -MAX_SCORE } else { score.clamp(-MAX_SCORE, MAX_SCORE) };
    edges.iter().map(|edge| bounded(score(edge).into())).collect()
}

/// A one for each source item, and for each target item.
fn ones<const N: usize>(edges: &[Edge<N>]) -> [Vec<f64>; 2] {
    let count = |end: fn(&Edge<N>) -> usize| edges.iter().map(end).max().map_or(0, |last| last + 1);
    [vec![1.0; count(|edge| edge.ends.0)], vec![1.0; count(|edge| edge.ends.1)]]
}

/// `a[ij] = ψ[ij] / (1 + Σ_{k≠j} ψ[ik]·b[ik])` and `b[ij] = 1 / (1 + Σ_{k≠i} a[kj])`, until no
/// belief `a·b / (1 + a·b)` moves by `tolerance`.
fn marginals<const N: usize>(edges: &[Edge<N>], scores: &[f64], tolerance: f64) -> Vec<f64> {
    let odds: Vec<f64> = scores.iter().map(|score| score.exp()).collect();
    let [mut rows, mut columns] = ones(edges);
    let (mut messages, mut beliefs) = (vec![(0.0, 1.0); edges.len()], vec![0.0; edges.len()]);
    for _ in 0..50 {
        rows.fill(1.0);
        columns.fill(1.0);
        for ((edge, odds), (_, b)) in edges.iter().zip(&odds).zip(&messages) {
            rows[edge.ends.0] += odds * b;
        }
        for ((edge, odds), (a, b)) in edges.iter().zip(&odds).zip(&mut messages) {
            *a = odds / (rows[edge.ends.0] - odds * *b).max(1.0);
            columns[edge.ends.1] += *a;
        }
        let mut change = 0f64;
        for ((edge, belief), (a, b)) in edges.iter().zip(&mut beliefs).zip(&mut messages) {
            *b = 1.0 / (columns[edge.ends.1] - *a).max(1.0);
            let before = std::mem::replace(belief, *a / columns[edge.ends.1]);
            change = change.max((*belief - before).abs());
        }
        if change < tolerance {
            break;
        }
    }
    beliefs
}

/// Keeps each pair that shares no item with a better one that is kept; in the source's order.
pub(crate) fn one_to_one(mut pairs: Vec<(usize, usize, f32)>) -> Vec<(usize, usize, f32)> {
    pairs.sort_by(|left, right| right.2.total_cmp(&left.2));
    let items = pairs.iter().map(|pair| pair.0.max(pair.1) + 1).max().unwrap_or(0);
    let mut taken = vec![(false, false); items];
    pairs.retain(|&(source, target, _)| {
        let free = !taken[source].0 && !taken[target].1;
        if free {
            (taken[source].0, taken[target].1) = (true, true);
        }
        free
    });
    pairs.sort_unstable_by_key(|pair| pair.0);
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edge(source: usize, target: usize, value: f32) -> Edge<2> {
        Edge { ends: (source, target), features: [1.0, value] }
    }

    #[test]
    fn marginals_are_exact_where_the_edges_form_no_cycle() {
        let edges = [edge(0, 0, 0.0), edge(0, 1, 0.0), edge(1, 1, 0.0)];
        let found = marginals(&edges, &[2f64, 3.0, 5.0].map(f64::ln), 1e-9);
        // The matchings weigh 1, 2, 3, 5 and 2·5.
        for (found, expected) in found.iter().zip([12.0, 3.0, 15.0]) {
            assert!((found - expected / 21.0).abs() < 1e-6);
        }
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let edges = vec![edge(0, 0, 0.9), edge(0, 1, 0.2), edge(1, 0, -0.4), edge(1, 1, 0.5)];
        let problem = Problem { edges, gold: vec![(0, 0)] };
        let mut gradient = [0.0; 2];
        problem.loss(&[0.3, 1.0], &mut gradient);
        let at = |weight| problem.loss(&[0.3, weight], &mut [0.0; 2]);
        assert!(((at(1.01) - at(0.99)) / 0.02 - f64::from(gradient[1])).abs() < 1e-3);
    }
}
