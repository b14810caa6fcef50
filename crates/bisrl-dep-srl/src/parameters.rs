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
#[derive(Default)]
pub(crate) struct Averaged {
    labels: FxHashMap<Feature, Vec<Cell>>,
    single: FxHashMap<Feature, Vec<Cell>>,
    /// The examples seen.
    pub(crate) time: usize,
}

struct Cell {
    label: u16,
    weight: f32,
    /// `Σ time · change`, so that the average is `weight − late / time`.
    late: f32,
}

impl Averaged {
    pub(crate) fn get(&self, (feature, label): Key) -> f32 {
        let table = if label.is_some() { &self.labels } else { &self.single };
        let mut cells = table.get(&feature).into_iter().flatten();
        cells.find(|cell| cell.label == label.unwrap_or(0)).map_or(0.0, |cell| cell.weight)
    }

    pub(crate) fn add(&mut self, (feature, label): Key, change: f32) {
        let table = if label.is_some() { &mut self.labels } else { &mut self.single };
        let (cells, label) = (table.entry(feature).or_default(), label.unwrap_or(0));
        let late = change * self.time as f32;
        match cells.iter_mut().find(|cell| cell.label == label) {
            Some(cell) => (cell.weight, cell.late) = (cell.weight + change, cell.late + late),
            None => cells.push(Cell { label, weight: change, late }),
        }
    }

    pub(crate) fn finish(self, labels: usize, prune: f32) -> Trained {
        let time = self.time.max(1) as f32;
        let freeze = |table: FxHashMap<Feature, Vec<Cell>>, width| {
            let average = |(feature, cells): (Feature, Vec<Cell>)| {
                let mut row = vec![0.0; width];
                for cell in cells {
                    row[usize::from(cell.label)] =
                        LOG_ODDS_PER_MARGIN * (cell.weight - cell.late / time);
                }
                (feature, row)
            };
            Weights::from_rows(width, table.into_iter().map(average), prune)
        };
        Trained { labels: freeze(self.labels, labels), single: freeze(self.single, 1) }
    }
}

impl Parameters for Averaged {
    fn add_labels(&self, features: &[Feature], scores: &mut [f32]) {
        for cell in features.iter().filter_map(|feature| self.labels.get(feature)).flatten() {
            scores[usize::from(cell.label)] += cell.weight;
        }
    }

    fn sum(&self, features: &[Feature]) -> f32 {
        features.iter().map(|&feature| self.get((feature, None))).sum()
    }
}
