//! The best projective tree of one root, by Eisner's algorithm.

/// The score of an arc that may not be used. Sums over a sentence stay far from overflow.
pub(super) const FORBIDDEN: i32 = -4_000_000;

/// The best scores of spans. `complete[h][e]` is for head `h` with all its dependents up to `e`,
/// on either side; `open[h][d]` is for an arc from `h` to `d` with all that lies between them.
struct Chart {
    size: usize,
    complete: Vec<i32>,
    /// `complete[h][e]` at `[e][h]`, so that every search reads two runs of memory.
    mirrored: Vec<i32>,
    open: Vec<i32>,
}

impl Chart {
    /// The two parts of an arc between `i` and `j`, for each place `k` of `i..j` to split after.
    #[inline(always)]
    fn arc(&self, i: usize, j: usize) -> impl Iterator<Item = i32> {
        let n = self.size;
        sums(&self.complete[i * n + i..i * n + j], &self.complete[j * n + i + 1..=j * n + j])
    }

    /// The two parts of `complete[h][e]`, for each last dependent between them, from the left.
    #[inline(always)]
    fn completion(&self, h: usize, e: usize) -> impl Iterator<Item = i32> {
        let (n, (from, to)) = (self.size, if h < e { (h + 1, e + 1) } else { (e, h) });
        sums(&self.open[h * n + from..h * n + to], &self.mirrored[e * n + from..e * n + to])
    }
}

#[inline(always)]
fn sums<'a>(a: &'a [i32], b: &'a [i32]) -> impl Iterator<Item = i32> + 'a {
    a.iter().zip(b).map(|(a, b)| a + b)
}

fn place_of_best(scores: impl Iterator<Item = i32>) -> usize {
    scores.enumerate().max_by_key(|&(_, score)| score).map_or(0, |best| best.0)
}

/// The head of each of the words `1..size`, given `scores[word · size + head]`. Word 0 is the root,
/// and has one dependent.
pub(super) fn best_tree(scores: &[i32], size: usize) -> Vec<usize> {
    let (n, table) = (size, || vec![0; size * size]);
    let mut chart = Chart { size, complete: table(), mirrored: table(), open: table() };
    for width in 1..n {
        for (i, j) in (1..).zip(1 + width..n) {
            let inside = chart.arc(i, j).fold(i32::MIN, i32::max);
            chart.open[i * n + j] = inside + scores[j * n + i];
            chart.open[j * n + i] = inside + scores[i * n + j];
            for (h, e) in [(i, j), (j, i)] {
                let best = chart.completion(h, e).fold(i32::MIN, i32::max);
                (chart.complete[h * n + e], chart.mirrored[e * n + h]) = (best, best);
            }
        }
    }
    let whole =
        |h: usize| scores[h * n] + chart.complete[h * n + 1] + chart.complete[h * n + n - 1];
    let root = 1 + place_of_best((1..n).map(whole));
    let (mut heads, mut pending) = (vec![0; n], vec![(root, 1), (root, n - 1)]);
    while let Some((h, e)) = pending.pop() {
        if h != e {
            let d = place_of_best(chart.completion(h, e)) + if h < e { h + 1 } else { e };
            let (i, j) = (h.min(d), h.max(d));
            let k = i + place_of_best(chart.arc(i, j));
            heads[d] = h;
            pending.extend([(d, e), (i, k), (j, k + 1)]);
        }
    }
    heads
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_projective_tree(heads: &[usize]) -> bool {
        let under = |word, head| {
            (0..heads.len())
                .scan(word, |w, _| Some(std::mem::replace(w, heads[*w])))
                .any(|w| w == head)
        };
        let covers = |word: usize| {
            (word.min(heads[word]) + 1..word.max(heads[word])).all(|w| under(w, heads[word]))
        };
        heads[1..].iter().filter(|&&head| head == 0).count() == 1
            && (1..heads.len()).all(|word| under(word, 0) && covers(word))
    }

    #[test]
    fn the_tree_is_the_best_by_enumeration() {
        let mut random = fastrand::Rng::with_seed(4);
        for n in (2..=6_usize).cycle().take(40) {
            let scores: Vec<_> = (0..n * n).map(|_| random.i32(-50..50)).collect();
            let score = |heads: Vec<usize>| (1..n).map(|w| scores[w * n + heads[w]]).sum::<i32>();
            let all = (0..n.pow(n as u32 - 1))
                .map(|code| Vec::from_iter((0..n as u32).map(|word| code * n / n.pow(word) % n)));
            let found = best_tree(&scores, n);
            assert!(is_projective_tree(&found));
            assert_eq!(Some(score(found)), all.filter(|h| is_projective_tree(h)).map(score).max());
        }
    }
}
