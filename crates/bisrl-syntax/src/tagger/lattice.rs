//! A first-order chain over the few tags of each word that are plausible by themselves.

use bisrl_maxent::exp;

use crate::learner::best;

/// The most tags that a word keeps.
pub(super) const WIDTH: usize = 5;
/// A tag that scores this far below the word's best is dropped.
const REACH: f32 = 7.0;

/// One word's tags with their scores. It has at least one.
#[derive(Clone, Copy)]
pub(super) struct Column {
    size: usize,
    tags: [usize; WIDTH],
    scores: [f32; WIDTH],
}

impl Column {
    /// The best of some tags, by their scores.
    pub(super) fn new(scores: &[f32]) -> Self {
        let top = best(scores);
        let mut column = Self { size: 1, tags: [top; WIDTH], scores: [0.0; WIDTH] };
        let floor = scores.get(top).map_or(0.0, |score| score - REACH);
        for (block, part) in scores.chunks(32).enumerate() {
            // Marking the few tags within reach saves a branch that is hard to predict.
            let mut marks =
                part.iter().rfold(0, |marks, &score| 2 * marks + u32::from(score > floor));
            marks &= !(u32::from(top / 32 == block) << (top % 32));
            while marks != 0 {
                let tag = 32 * block + marks.trailing_zeros() as usize;
                marks &= marks - 1;
                let score = scores[tag] - scores[top];
                let mut at = column.size;
                column.size = WIDTH.min(at + 1);
                while at > 1 && column.scores[at - 1] < score {
                    column.put(at, column.tags[at - 1], column.scores[at - 1]);
                    at -= 1;
                }
                column.put(at, tag, score);
            }
        }
        column
    }

    fn put(&mut self, at: usize, tag: usize, score: f32) {
        if at < WIDTH {
            (self.tags[at], self.scores[at]) = (tag, score);
        }
    }

    /// Makes sure that a tag is kept.
    pub(super) fn keep(&mut self, tag: usize, scores: &[f32]) {
        if !self.tags().contains(&tag) {
            self.size = WIDTH.min(self.size + 1);
            self.put(self.size - 1, tag, scores[tag] - scores[self.tags[0]]);
        }
    }

    pub(super) fn tags(&self) -> &[usize] {
        &self.tags[..self.size]
    }
}

/// The probability of each tag of each word, by the forward-backward algorithm. `transition` gives
/// `e^score` of two adjacent tags; `visit` is told the word, and the probability, of each such pair.
pub(super) fn marginals(
    columns: &[Column],
    transition: impl Fn(usize, usize) -> f32,
    mut visit: impl FnMut(usize, [usize; 2], f32),
) -> Vec<[f32; WIDTH]> {
    let potentials: Vec<_> = columns.iter().map(|column| column.scores.map(exp)).collect();
    // α_t(j) ∝ ψ_t(j) · Σ_i α_{t−1}(i) · T(i, j)
    let mut alphas: Vec<[f32; WIDTH]> = Vec::with_capacity(columns.len());
    let mut inflows = vec![[1.0; WIDTH]; columns.len()];
    for (t, column) in columns.iter().enumerate() {
        let mut alpha = [0.0; WIDTH];
        for (j, &tag) in column.tags().iter().enumerate() {
            if t > 0 {
                let before = columns[t - 1].tags().iter().zip(alphas[t - 1]);
                inflows[t][j] = before.map(|(&from, alpha)| alpha * transition(from, tag)).sum();
            }
            alpha[j] = potentials[t][j] * inflows[t][j];
        }
        let total: f32 = alpha.iter().sum();
        alphas.push(alpha.map(|alpha| alpha / total));
    }
    // p(i, j) = p_t(j) · α_{t−1}(i) · T(i, j) / Σ_k α_{t−1}(k) · T(k, j), and p_{t−1}(i) = Σ_j p(i, j)
    for t in (1..columns.len()).rev() {
        let mut marginal = [0.0; WIDTH];
        for (j, &tag) in columns[t].tags().iter().enumerate() {
            let share = alphas[t][j] / inflows[t][j];
            for (i, &from) in columns[t - 1].tags().iter().enumerate() {
                let pair = share * alphas[t - 1][i] * transition(from, tag);
                marginal[i] += pair;
                visit(t, [from, tag], pair);
            }
        }
        alphas[t - 1] = marginal;
    }
    alphas
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marginals_match_enumeration() {
        let scores = [[0.2, 1.0, -0.5], [0.0, -2.0, 0.7], [1.5, 1.4, 0.1]];
        let transition = |from: usize, to: usize| 0.5 + (from * 3 + to * to) as f32;
        let mut expected = [[0.0; 3]; 3];
        for path in (0..27).map(|n| [n % 3, n / 3 % 3, n / 9]) {
            let score: f32 = (0..3).map(|t| scores[t][path[t]]).sum();
            let weight = score.exp() * transition(path[0], path[1]) * transition(path[1], path[2]);
            (0..3).for_each(|t| expected[t][path[t]] += weight);
        }
        let columns = scores.map(|scores| Column::new(&scores));
        for (t, found) in marginals(&columns, transition, |_, _, _| {}).into_iter().enumerate() {
            for (&tag, found) in columns[t].tags().iter().zip(found) {
                assert!((found - expected[t][tag] / expected[t].iter().sum::<f32>()).abs() < 1e-5);
            }
        }
    }

    #[test]
    fn a_column_keeps_the_best_tags_in_order() {
        let column = Column::new(&[1.0, 5.0, 2.0, -9.0, 6.0, 3.0, 0.5, 4.0]);
        assert_eq!(column.tags(), [4, 1, 7, 5, 2]);
    }
}
