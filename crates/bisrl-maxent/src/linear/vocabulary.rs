//! Numbers the features of a training set.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::{Examples, Feature, Method, TrainOptions, combine};

/// The row of an occurrence that training leaves out.
const NO_ROW: u32 = u32::MAX;

/// Rows of parameters, from the most frequent feature down.
///
/// Features that occur in exactly the same examples have the same weights at the optimum. So for
/// L-BFGS they share a row, which holds their sum. In text that halves the parameters, since most
/// features occur once.
pub(super) struct Vocabulary {
    pub(super) rows: Vec<Row>,
    /// Every feature that is kept, with its row.
    pub(super) features: Vec<(Feature, u32)>,
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    /// How often each of its features occurs.
    pub(super) count: u32,
    /// How many features share it.
    pub(super) members: u32,
}

struct Seen {
    feature: Feature,
    count: u32,
    /// A hash of the examples that it occurs in, and of its values there.
    column: u64,
}

impl Vocabulary {
    /// Also returns the row of each occurrence of a feature. That is out of range for features
    /// that are too rare, and for all but one of those that share a row.
    pub(super) fn new(examples: &Examples, options: &TrainOptions) -> (Self, Vec<u32>) {
        let (seen, mut occurrences) = count(examples);
        // Dropout tells features of the same column apart.
        let merge = options.method == Method::Lbfgs;
        let mut order: Vec<u32> = (0..seen.len() as u32).collect();
        order.retain(|&number| seen[number as usize].count >= options.min_count);
        order.sort_by_key(|&number| Reverse(seen[number as usize].count));

        let mut this = Self { rows: Vec::new(), features: Vec::with_capacity(order.len()) };
        let (mut row_of_column, mut row_of_number) =
            (FxHashMap::default(), vec![NO_ROW; seen.len()]);
        for number in order {
            let (Seen { feature, count, column }, next) =
                (&seen[number as usize], this.rows.len() as u32);
            let row = if merge { *row_of_column.entry(column).or_insert(next) } else { next };
            if row == next {
                this.rows.push(Row { count: *count, members: 0 });
                row_of_number[number as usize] = row;
            }
            this.rows[row as usize].members += 1;
            this.features.push((*feature, row));
        }
        for occurrence in &mut occurrences {
            *occurrence = row_of_number[*occurrence as usize];
        }
        (this, occurrences)
    }
}

/// The distinct features in order of first sight, and each occurrence's place among them.
fn count(examples: &Examples) -> (Vec<Seen>, Vec<u32>) {
    let (mut numbers, mut seen) = (FxHashMap::default(), Vec::new());
    let number = |&feature| {
        *numbers.entry(feature).or_insert_with(|| {
            seen.push(Seen { feature, count: 0, column: 0 });
            seen.len() as u32 - 1
        })
    };
    let occurrences: Vec<u32> = examples.features.iter().map(number).collect();
    for example in 0..examples.len() {
        for place in examples.range(example) {
            let seen = &mut seen[occurrences[place] as usize];
            let value = u64::from(examples.value(place).to_bits());
            seen.count = seen.count.saturating_add(1);
            seen.column = combine(seen.column, example as u64 ^ value << 32);
        }
    }
    (seen, occurrences)
}
