//! Online training of linear models: averaged AdaGrad with feature dropout.

use bisrl_maxent::{Batch, Feature, Weights, combine, vectorised};

/// Weights to decode with, finished or in training.
pub(crate) trait Scorer {
    /// Empties a batch, and gives a row of scores for each of its items.
    fn score(&self, batch: &mut Batch) -> Vec<f32>;
}

impl Scorer for Weights {
    fn score(&self, batch: &mut Batch) -> Vec<f32> {
        self.score_batch(batch)
    }
}

/// The settings of one model's training.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hyperparameters {
    pub(crate) rate: f32,
    /// What AdaGrad's sums of squares start from. The larger, the smaller rare features' steps.
    pub(crate) damping: f32,
    /// The share of features that each example is trained without.
    pub(crate) dropout: f32,
    /// Smaller weights are left out of the finished model.
    pub(crate) prune: f32,
}

/// Row 0 is all zeros, and stands for every feature that has no row of its own.
pub(crate) struct Learner {
    classes: usize,
    hyperparameters: Hyperparameters,
    /// Open addressing: the high bits of a feature, then the number of its row.
    slots: Vec<u64>,
    features: Vec<Feature>,
    weights: Vec<f32>,
    /// `Σ t · Δw_t` for each weight, which gives its average.
    timed: Vec<f32>,
    /// For each row, the sum of its squared gradients.
    squares: Vec<f32>,
    time: u32,
    salt: u32,
}

const ROW_MASK: u64 = (1 << 28) - 1;
/// Smaller parts of a gradient are not applied.
const NEGLIGIBLE: f32 = 0.02;

impl Learner {
    pub(crate) fn new(classes: usize, hyperparameters: Hyperparameters) -> Self {
        Self {
            classes,
            hyperparameters,
            slots: vec![0; 1024],
            features: vec![0],
            weights: vec![0.0; classes],
            timed: vec![0.0; classes],
            squares: vec![0.0],
            time: 0,
            salt: 0,
        }
    }

    /// Moves on to the next example, and drops other features.
    pub(crate) fn advance(&mut self) {
        self.time += 1;
        self.salt = combine(self.time.into(), 0) as u32;
    }

    #[inline(always)]
    fn drops(&self, feature: Feature) -> bool {
        let threshold = (self.hyperparameters.dropout * u32::MAX as f32) as u32;
        ((feature >> 16) as u32 ^ self.salt).wrapping_mul(0x9e37_79b1) < threshold
    }

    /// The slot that holds a feature, or the empty one where it belongs.
    #[inline(always)]
    fn slot(&self, feature: Feature) -> usize {
        let mask = self.slots.len() - 1;
        let mut at = feature as usize & mask;
        while (self.slots[at] != 0) & (self.slots[at] ^ feature > ROW_MASK) {
            at = (at + 1) & mask;
        }
        at
    }

    fn row_or_insert(&mut self, feature: Feature) -> usize {
        let row = (self.slots[self.slot(feature)] & ROW_MASK) as usize;
        if row != 0 {
            return row;
        }
        let row = self.features.len();
        self.features.push(feature);
        self.squares.push(self.hyperparameters.damping);
        self.weights.resize((row + 1) * self.classes, 0.0);
        self.timed.resize((row + 1) * self.classes, 0.0);
        let crowded = row * 4 > self.slots.len();
        if crowded {
            self.slots = vec![0; self.slots.len() * 2];
        }
        for moved in if crowded { 1 } else { row }..=row {
            let at = self.slot(self.features[moved]);
            self.slots[at] = self.features[moved] & !ROW_MASK | moved as u64;
        }
        row
    }

    /// Moves the features' weights along `direction`, which lists classes with their amounts.
    pub(crate) fn update(&mut self, features: &[Feature], direction: &[(usize, f32)]) {
        let square: f32 = direction.iter().map(|(_, amount)| amount * amount).sum();
        if square == 0.0 {
            return;
        }
        for &feature in features {
            if self.drops(feature) {
                continue;
            }
            // w += rate · g / √(damping + Σ |g|²)
            let row = self.row_or_insert(feature);
            self.squares[row] += square;
            let step = self.hyperparameters.rate / self.squares[row].sqrt();
            for &(class, amount) in direction {
                self.weights[row * self.classes + class] += step * amount;
                self.timed[row * self.classes + class] += step * amount * self.time as f32;
            }
        }
    }

    /// Lowers the log loss of `gold` against the model's `probabilities`.
    pub(crate) fn correct(&mut self, features: &[Feature], probabilities: &[f32], gold: usize) {
        let direction: Vec<_> = (probabilities.iter().enumerate())
            .map(|(class, probability)| (class, f32::from(class == gold) - probability))
            .filter(|(_, amount)| amount.abs() > NEGLIGIBLE)
            .collect();
        self.update(features, &direction);
    }

    /// The weights averaged over time, and scaled down to make up for dropout.
    pub(crate) fn finish(mut self) -> Weights {
        let time = (self.time + 1) as f32;
        for (weight, timed) in self.weights.iter_mut().zip(&self.timed) {
            *weight = (*weight - timed / time) * (1.0 - self.hyperparameters.dropout);
        }
        let rows = self.features.into_iter().zip(self.weights.chunks(self.classes.max(1)));
        Weights::from_rows(self.classes, rows, self.hyperparameters.prune)
    }

    /// Where each feature's row starts. Finding all before reading any lets cache misses overlap.
    #[inline(always)]
    fn starts<'a>(&self, features: &[Feature], starts: &'a mut [usize; BATCH]) -> &'a [usize] {
        let mut found = 0;
        for &feature in features {
            let row = (self.slots[self.slot(feature)] & ROW_MASK) as usize;
            starts[found % BATCH] = row * self.classes;
            found += usize::from((row != 0) & !self.drops(feature));
        }
        &starts[..found]
    }

    /// Adds each feature's row to `scores`.
    #[inline]
    pub(crate) fn add(&self, features: &[Feature], scores: &mut [f32]) {
        vectorised(
            #[inline(always)]
            || {
                for batch in features.chunks(BATCH) {
                    for &start in self.starts(batch, &mut [0; BATCH]) {
                        let row = &self.weights[start..][..scores.len()];
                        scores.iter_mut().zip(row).for_each(|(score, weight)| *score += weight);
                    }
                }
            },
        );
    }
}

const BATCH: usize = 64;

impl Scorer for Learner {
    fn score(&self, batch: &mut Batch) -> Vec<f32> {
        let mut scores = vec![0.0; batch.items().len() * self.classes];
        for (features, scores) in batch.items().zip(scores.chunks_exact_mut(self.classes)) {
            self.add(features, scores);
        }
        batch.clear();
        scores
    }
}

/// The place of the first of the highest scores; 0 if there are none.
#[inline]
pub(crate) fn best(scores: &[f32]) -> usize {
    let greater = |a: f32, b: f32| if b > a { b } else { a };
    let (blocks, rest) = scores.as_chunks::<4>();
    let lanes = blocks.iter().fold([f32::NEG_INFINITY; 4], |lanes, block| {
        std::array::from_fn(|lane| greater(lanes[lane], block[lane]))
    });
    let greatest = lanes.iter().chain(rest).copied().fold(f32::NEG_INFINITY, greater);
    scores.iter().position(|&score| score == greatest).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use bisrl_maxent::features;

    use super::*;

    #[test]
    fn a_classifier_learns_more_features_than_its_first_table_holds() {
        let hyperparameters =
            Hyperparameters { rate: 1.0, damping: 1.0, dropout: 0.1, prune: 0.01 };
        let mut learner = Learner::new(3, hyperparameters);
        for item in (0..2000_u64).cycle().take(20_000) {
            let (features, mut scores) = (features![0; [item]], [0.0; 3]);
            learner.advance();
            learner.add(&features, &mut scores);
            bisrl_maxent::softmax(&mut scores);
            learner.correct(&features, &scores, item as usize % 3);
        }
        let weights = learner.finish();
        for item in 0..2000_u64 {
            let mut scores = [0.0; 3];
            weights.add_scores(&features![0; [item]], &mut scores);
            assert_eq!(best(&scores), item as usize % 3);
        }
    }
}
