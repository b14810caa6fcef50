//! Finds the best sense and roles together, with global features through an N-best list.

/// A sense, and a label for each candidate. Label 0 is no role.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Labelling {
    pub(crate) sense: usize,
    pub(crate) labels: Vec<usize>,
}

/// Scores that add up over a labelling's choices. Given the sense, the labels are independent.
#[derive(Clone)]
pub(crate) struct Table {
    pub(crate) senses: Vec<f32>,
    pub(crate) candidates: usize,
    pub(crate) labels: usize,
    /// By sense, then candidate, then label.
    pub(crate) scores: Vec<f32>,
}

impl Table {
    /// The scores of a candidate's labels under a sense.
    pub(crate) fn row(&self, sense: usize, candidate: usize) -> &[f32] {
        &self.scores[(sense * self.candidates + candidate) * self.labels..][..self.labels]
    }

    pub(crate) fn score(&self, labelling: &Labelling) -> f32 {
        let labels = labelling.labels.iter().enumerate();
        let labels: f32 =
            labels.map(|(candidate, &label)| self.row(labelling.sense, candidate)[label]).sum();
        self.senses[labelling.sense] + labels
    }

    /// Adds to the score of each sense, then of each label of each candidate under every sense.
    pub(crate) fn add(&mut self, bonuses: impl Iterator<Item = f32>) {
        let bonuses: Vec<f32> = bonuses.collect();
        let (for_senses, for_labels) = bonuses.split_at(self.senses.len());
        let blocks =
            self.scores.chunks_mut(for_labels.len().max(1)).map(|block| (block, for_labels));
        for (scores, bonuses) in blocks.chain([(&mut self.senses[..], for_senses)]) {
            scores.iter_mut().zip(bonuses).for_each(|(score, bonus)| *score += bonus);
        }
    }

    /// The `n` best labellings of each sense, with their scores.
    pub(crate) fn n_best(&self, n: usize) -> Vec<(Labelling, f32)> {
        (0..self.senses.len()).flat_map(|sense| self.n_best_of(sense, n.max(1))).collect()
    }

    /// The runners-up differ from the best labelling only by the `n − 1` cheapest single changes.
    fn n_best_of(&self, sense: usize, n: usize) -> Vec<(Labelling, f32)> {
        let mut best = Labelling { sense, labels: Vec::with_capacity(self.candidates) };
        let mut changes: Vec<(f32, usize, usize)> = Vec::new();
        let mut limit = f32::INFINITY;
        for candidate in 0..self.candidates {
            let row = self.row(sense, candidate);
            let top = (1..row.len())
                .fold(0, |top, label| if row[label] > row[top] { label } else { top });
            best.labels.push(top);
            for (label, score) in row.iter().enumerate() {
                let cost = row[top] - score;
                if cost < limit && label != top {
                    changes.insert(
                        changes.partition_point(|change| change.0 <= cost),
                        (cost, candidate, label),
                    );
                    changes.truncate(n - 1);
                    limit = changes.get(n.saturating_sub(2)).map_or(limit, |change| change.0);
                }
            }
        }
        let mut list = vec![(best.clone(), self.score(&best))];
        for (cost, candidate, label) in changes {
            for index in 0..list.len() {
                if list[index].0.labels[candidate] == best.labels[candidate] {
                    let (mut changed, score) = list[index].clone();
                    changed.labels[candidate] = label;
                    list.push((changed, score - cost));
                }
            }
            list.sort_by(|a, b| b.1.total_cmp(&a.1));
            list.truncate(n);
        }
        list
    }
}

/// The entry of a list that is best once `global` is added to its score; the first in a tie.
pub(crate) fn rerank(list: &[(Labelling, f32)], global: impl Fn(&Labelling) -> f32) -> Labelling {
    let scored = list.iter().map(|(labelling, score)| (labelling, score + global(labelling)));
    scored.rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0.clone()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn n_best_lists_match_enumeration() {
        let mut random = fastrand::Rng::with_seed(1);
        for (candidates, n) in (0..4).flat_map(|candidates| [1, 2, 3, 7].map(|n| (candidates, n))) {
            let scores = (0..2 * candidates * 3).map(|_| random.f32()).collect();
            let table = Table { senses: vec![0.3, 0.1], candidates, labels: 3, scores };
            let best_of = |sense| {
                let labels = |code: usize| {
                    (0..candidates as u32).map(|at| code / 3usize.pow(at) % 3).collect()
                };
                let mut all: Vec<_> = (0..3usize.pow(candidates as u32))
                    .map(|code| Labelling { sense, labels: labels(code) })
                    .collect();
                all.sort_by(|a, b| table.score(b).total_cmp(&table.score(a)));
                all.into_iter().take(n)
            };
            let (found, scores): (Vec<_>, Vec<_>) = table.n_best(n).into_iter().unzip();
            assert_eq!(found, best_of(0).chain(best_of(1)).collect::<Vec<_>>());
            assert!(
                found
                    .iter()
                    .zip(scores)
                    .all(|(labelling, score)| (table.score(labelling) - score).abs() < 1e-5)
            );
        }
    }
}
