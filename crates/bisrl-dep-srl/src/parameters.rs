//! One labeller's weights, during training and after it.

use bisrl_maxent::{Feature, Weights};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Passive-Aggressive margins are in wrong assignments. This factor makes log odds of them.
const LOG_ODDS_PER_MARGIN: f32 = 8.0;

pub(crate) trait Parameters {
    /// Adds the features' weights for each label. Label 0 is no role.
    fn add_labels(&self, features: &[Feature], scores: &mut [f32]);

    /// The sum of weights that belong to no label: those of senses and of global features.
    fn sum(&self, features: &[Feature]) -> f32;
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trained {
    pub(crate) labels: Weights,
    pub(crate) single: Weights,
}

impl Parameters for Trained {
    fn add_labels(&self, features: &[Feature], scores: &mut [f32]) {
        self.labels.add_scores(features, scores);
    }

    fn sum(&self, features: &[Feature]) -> f32 {
        let mut sum = [0.0];
        self.single.add_scores(features, &mut sum);
        sum[0]
    }
}

/// A feature, with the label that the weight is for, if any.
pub(crate) type Key = (Feature, Option<u16>);

/// Weights that are being learned, with what their averages need.
pub(crate) struct Averaged {
    width: usize,
    labels: FxHashMap<Feature, Row>,
    /// The full rows, end to end. Their two parts lie apart so that scoring reads only one.
    weights: Vec<f32>,
    late: Vec<f32>,
    single: FxHashMap<Feature, Cell>,
    /// The examples seen.
    pub(crate) time: usize,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    weight: f32,
    /// `Σ time · change`, so that the average is `weight − late / time`.
    late: f32,
}

#[derive(Clone, Copy)]
enum Row {
    /// Most features only ever meet one right and one wrong label.
    Pair([u16; 2], [Cell; 2]),
    /// The number of a full row.
    Full(u32),
}

impl Averaged {
    /// All zero, for `width` labels.
    pub(crate) fn new(width: usize) -> Self {
        let (labels, weights, late, single) = Default::default();
        Self { width, labels, weights, late, single, time: 0 }
    }

    pub(crate) fn get(&self, (feature, label): Key) -> f32 {
        match label {
            Some(label) => {
                self.labels.get(&feature).map_or(0.0, |&row| self.cell(row, label).weight)
            }
            None => self.sum(&[feature]),
        }
    }

    fn cell(&self, row: Row, label: u16) -> Cell {
        match row {
            Row::Pair(labels, cells) => {
                labels.iter().position(|&own| own == label).map(|at| cells[at]).unwrap_or_default()
            }
            Row::Full(number) => {
                let place = number as usize * self.width + usize::from(label);
                Cell { weight: self.weights[place], late: self.late[place] }
            }
        }
    }

    pub(crate) fn add(&mut self, (feature, label): Key, change: f32) {
        let late = change * self.time as f32;
        let changed = |cell: Cell| Cell { weight: cell.weight + change, late: cell.late + late };
        let Some(label) = label else {
            let cell = self.single.entry(feature).or_default();
            return *cell = changed(*cell);
        };
        let mut row =
            self.labels.get(&feature).copied().unwrap_or(Row::Pair([label; 2], Default::default()));
        let cell = changed(self.cell(row, label));
        match &mut row {
            Row::Pair(labels, cells) if labels[0] == label => cells[0] = cell,
            Row::Pair(labels, cells) if labels[1] == label || labels[0] == labels[1] => {
                (labels[1], cells[1]) = (label, cell)
            }
            &mut Row::Pair(labels, cells) => {
                let number = (self.weights.len() / self.width) as u32;
                self.weights.resize(self.weights.len() + self.width, 0.0);
                self.late.resize(self.weights.len(), 0.0);
                for (label, cell) in labels.into_iter().zip(cells).chain([(label, cell)]) {
                    self.set(number, label, cell);
                }
                row = Row::Full(number);
            }
            &mut Row::Full(number) => self.set(number, label, cell),
        }
        self.labels.insert(feature, row);
    }

    fn set(&mut self, number: u32, label: u16, cell: Cell) {
        let place = number as usize * self.width + usize::from(label);
        (self.weights[place], self.late[place]) = (cell.weight, cell.late);
    }

    pub(crate) fn finish(&self, prune: f32) -> Trained {
        let average =
            |cell: Cell| LOG_ODDS_PER_MARGIN * (cell.weight - cell.late / self.time.max(1) as f32);
        let averages = |row| {
            Vec::from_iter((0..self.width as u16).map(|label| average(self.cell(row, label))))
        };
        let labels = self.labels.iter().map(|(&feature, &row)| (feature, averages(row)));
        let single = self.single.iter().map(|(&feature, &cell)| (feature, [average(cell)]));
        Trained {
            labels: Weights::from_rows(self.width, labels, prune),
            single: Weights::from_rows(1, single, prune),
        }
    }
}

impl Parameters for Averaged {
    fn add_labels(&self, features: &[Feature], scores: &mut [f32]) {
        // Looking all rows up before using any lets their cache misses overlap.
        for batch in features.chunks(64) {
            let mut rows = [None; 64];
            rows.iter_mut().zip(batch).for_each(|(row, feature)| *row = self.labels.get(feature));
            let rows = rows[..batch.len()].iter().flatten();
            for row in rows.clone() {
                if let Row::Full(number) = row {
                    let weights = &self.weights[*number as usize * self.width..];
                    scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight);
                }
            }
            for row in rows {
                if let Row::Pair(labels, cells) = row {
                    scores[usize::from(labels[0])] += cells[0].weight;
                    scores[usize::from(labels[1])] += cells[1].weight;
                }
            }
        }
    }

    fn sum(&self, features: &[Feature]) -> f32 {
        features.iter().filter_map(|feature| self.single.get(feature)).map(|cell| cell.weight).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_are_averaged_over_time_as_a_row_grows() {
        let mut weights = Averaged::new(4);
        for label in [3, 0, 0, 2] {
            weights.add((7, Some(label)), 1.0);
            weights.time += 1;
        }
        let (mut last, mut mean) = ([0.0; 4], [0.0; 4]);
        weights.add_labels(&[7, 8], &mut last);
        assert_eq!(last, [2.0, 0.0, 1.0, 1.0]);
        weights.finish(0.0).add_labels(&[7], &mut mean);
        assert_eq!(
            mean.map(|weight| (4.0 * weight / LOG_ODDS_PER_MARGIN).round()),
            [5.0, 0.0, 1.0, 4.0]
        );
    }
}
