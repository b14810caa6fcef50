//! Word clusters by the exchange algorithm, which moves one word at a time to the class that makes
//! a class bigram model likeliest.

use rustc_hash::FxHashMap;

const FINE: usize = 256;
const COARSE: usize = 40;
const PASSES: usize = 6;
/// Rarer words get no cluster.
const MIN_COUNT: u32 = 3;

/// The group, from 1 to 40, of a token's `cluster`; 0 for an unknown word.
///
/// There are at most 256 clusters. The low eight bits of the number tell them apart, and the bits
/// above are the group.
pub(crate) const fn coarse_cluster(cluster: u32) -> u32 {
    cluster >> 8
}

/// Clusters the words of some sentences, given by their keys.
pub(crate) fn cluster(sentences: &[Vec<u64>]) -> Vec<(u64, u32)> {
    let mut counts = FxHashMap::<u64, u32>::default();
    sentences.iter().flatten().for_each(|&key| *counts.entry(key).or_default() += 1);
    let mut words: Vec<_> = counts.into_iter().filter(|word| word.1 >= MIN_COUNT).collect();
    words.sort_unstable_by_key(|&(key, count)| (std::cmp::Reverse(count), key));

    // Item 0 is the edge of a sentence, item 1 is any rare word, and the words follow.
    let items: FxHashMap<_, _> = words.iter().map(|word| word.0).zip(2..).collect();
    let mut pairs = FxHashMap::<_, u32>::default();
    for sentence in sentences {
        let mut previous = 0;
        for item in sentence.iter().map(|key| items.get(key).copied().unwrap_or(1)).chain([0]) {
            *pairs.entry((previous, item)).or_default() += 1;
            previous = item;
        }
    }
    let pairs: Vec<_> = pairs.into_iter().collect();
    let fine = exchange(words.len() + 2, &pairs, FINE);
    let pairs: Vec<_> = pairs.iter().map(|&((a, b), count)| ((fine[a], fine[b]), count)).collect();
    let coarse = exchange(FINE, &pairs, COARSE);
    let number = |class: usize| ((coarse[class] + 1) << 8 | class) as u32;
    words.iter().zip(&fine[2..]).map(|(word, &class)| (word.0, number(class))).collect()
}

/// The class of each item, from counts of adjacent pairs. Items come roughly commonest first.
fn exchange(items: usize, pairs: &[((usize, usize), u32)], classes: usize) -> Vec<usize> {
    let mut neighbours = vec![[Vec::new(), Vec::new()]; items];
    for &((left, right), count) in pairs.iter().filter(|((left, right), _)| left != right) {
        neighbours[left][0].push((right, count));
        neighbours[right][1].push((left, count));
    }
    let mut model = Bigrams::new(classes);
    let mut class_of: Vec<Option<usize>> = vec![None; items];
    let mut contexts = [vec![0; classes], vec![0; classes]];
    // The first pass adds the items one by one, each by its pairs with those before it.
    for _ in 0..=PASSES {
        for item in 0..items {
            for (context, neighbours) in contexts.iter_mut().zip(&neighbours[item]) {
                context.fill(0);
                for &(other, count) in neighbours {
                    class_of[other].inspect(|&class| context[class] += count as i32);
                }
            }
            class_of[item].inspect(|&class| model.add(class, &contexts, -1));
            let seed = class_of[item].is_none() && item < classes;
            let class = if seed { item } else { model.best_class(&contexts) };
            model.add(class, &contexts, 1);
            class_of[item] = Some(class);
        }
    }
    class_of.into_iter().flatten().collect()
}

/// Counts of pairs of classes.
struct Bigrams {
    classes: usize,
    /// `pairs[0][d][c]` counts `c` before `d`, and `pairs[1][d][c]` counts `c` after `d`.
    pairs: [Vec<i32>; 2],
    /// The sums of `pairs` over `d`.
    totals: [Vec<i32>; 2],
    /// `n ln n` for small `n`.
    entropies: Vec<f64>,
}

impl Bigrams {
    fn new(classes: usize) -> Self {
        let table = |size| [vec![0; size], vec![0; size]];
        let entropies = (0..1 << 16).map(n_ln_n).collect();
        Self { classes, pairs: table(classes * classes), totals: table(classes), entropies }
    }

    fn add(&mut self, class: usize, contexts: &[Vec<i32>; 2], sign: i32) {
        for (side, context) in contexts.iter().enumerate() {
            for (other, &count) in context.iter().enumerate().filter(|(_, count)| **count != 0) {
                self.pairs[side][other * self.classes + class] += sign * count;
                self.pairs[1 - side][class * self.classes + other] += sign * count;
                self.totals[side][class] += sign * count;
                self.totals[1 - side][other] += sign * count;
            }
        }
    }

    /// The class where an item with these neighbours adds most to the likelihood,
    /// `Σ N(c,d) ln N(c,d) − Σ N(c,·) ln N(c,·) − Σ N(·,d) ln N(·,d)`.
    fn best_class(&self, contexts: &[Vec<i32>; 2]) -> usize {
        let entropy = |n: i32| self.entropies.get(n as usize).map_or_else(|| n_ln_n(n), |&e| e);
        let mut gains = vec![0.0; self.classes];
        let mut gain = |counts: &[i32], more: i32, sign: f64| {
            for (gain, &count) in gains.iter_mut().zip(counts) {
                *gain += sign * (entropy(count + more) - entropy(count));
            }
        };
        for (side, context) in contexts.iter().enumerate() {
            for (other, &count) in context.iter().enumerate().filter(|(_, count)| **count != 0) {
                gain(&self.pairs[side][other * self.classes..], count, 1.0);
            }
            gain(&self.totals[side], context.iter().sum(), -1.0);
        }
        (0..self.classes).max_by(|&a, &b| gains[a].total_cmp(&gains[b])).unwrap_or(0)
    }
}

fn n_ln_n(n: i32) -> f64 {
    f64::from(n) * f64::from(n.max(1)).ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_with_the_same_neighbours_share_a_class() {
        // Items follow each other by their remainders: 0, 1, 2, 0 and so on.
        let all = (0..12).flat_map(|left| (0..12).map(move |right| ((left, right), 5)));
        let pairs: Vec<_> = all.filter(|((left, right), _)| (left + 1) % 3 == right % 3).collect();
        assert_eq!(exchange(12, &pairs, 3), [0, 1, 2].repeat(4));
    }
}
