//! The best projective tree of one root, by Eisner's algorithm.

use bisrl_maxent::vectorised;

use crate::Matrix;

/// How many spans of one width are worked out at a time.
const LANES: usize = 16;
/// The search adds whole numbers, in these parts of a nat.
const UNIT: f32 = 1024.0;
/// No arc scores more or less, so sums over a sentence stay far from overflow.
const LIMIT: i32 = 250_000;

const RIGHT: usize = 0;
const LEFT: usize = 1;

/// A number for each span, by its width and then by its first word, so that the spans of one
/// width lie side by side. Each row has spare lanes at its end.
struct Spans<'a> {
    stride: usize,
    scores: &'a mut [i32],
}

impl Spans<'_> {
    #[inline(always)]
    fn at(&self, width: usize, first: usize) -> i32 {
        self.scores[width * self.stride + first]
    }

    #[inline(always)]
    fn lanes(&self, width: usize, first: usize) -> [i32; LANES] {
        self.scores[width * self.stride + first..].first_chunk().copied().unwrap_or_default()
    }

    #[inline(always)]
    fn set(&mut self, width: usize, first: usize, lanes: [i32; LANES]) {
        self.scores[width * self.stride + first..][..LANES].copy_from_slice(&lanes);
    }
}

/// One way to build spans of some width: the best over `k` in `0..width` of a part of width
/// `k + grow` and the part that follows it, which starts `gap` words after its end.
struct Rule<'a> {
    parts: [&'a Spans<'a>; 2],
    grow: usize,
    gap: usize,
}

impl Rule<'_> {
    /// The best scores of the spans that start at `first` and at the words after it.
    #[inline(always)]
    fn best(&self, width: usize, first: usize) -> [i32; LANES] {
        let mut best = [i32::MIN; LANES];
        for k in self.grow..width + self.grow {
            let a = self.parts[0].lanes(k, first);
            let b = self.parts[1].lanes(width - k - self.gap, first + k + self.gap);
            for lane in 0..LANES {
                best[lane] = best[lane].max(a[lane].wrapping_add(b[lane]));
            }
        }
        best
    }

    /// The word at which the first part of one span best ends.
    fn split(&self, first: usize, last: usize) -> usize {
        let score = |&end: &usize| {
            let next = end + self.gap;
            self.parts[0].at(end - first, first) + self.parts[1].at(last - next, next)
        };
        (first + self.grow..last + self.grow).max_by_key(score).unwrap_or(first)
    }
}

/// The best scores of spans whose head is their first word, so that they point [`RIGHT`], or
/// their last. A complete span has all of its head's dependents on that side; an open one has an
/// arc between its ends, with all that lies between them.
struct Chart<'a> {
    complete: [Spans<'a>; 2],
    open: [Spans<'a>; 2],
}

impl Chart<'_> {
    #[inline(always)]
    fn arc(&self) -> Rule<'_> {
        Rule { parts: [&self.complete[RIGHT], &self.complete[LEFT]], grow: 0, gap: 1 }
    }

    #[inline(always)]
    fn completion(&self, side: usize) -> Rule<'_> {
        if side == RIGHT {
            Rule { parts: [&self.open[RIGHT], &self.complete[RIGHT]], grow: 1, gap: 0 }
        } else {
            Rule { parts: [&self.complete[LEFT], &self.open[LEFT]], grow: 0, gap: 0 }
        }
    }

    /// Starts with each arc's own score in `open`.
    #[inline(always)]
    fn fill(&mut self, size: usize) {
        for width in 1..size {
            for first in (1..size - width).step_by(LANES) {
                let inside = self.arc().best(width, first);
                for open in &mut self.open {
                    let arcs = open.lanes(width, first);
                    open.set(
                        width,
                        first,
                        std::array::from_fn(|at| arcs[at].wrapping_add(inside[at])),
                    );
                }
                let best = [
                    self.completion(RIGHT).best(width, first),
                    self.completion(LEFT).best(width, first),
                ];
                self.complete[RIGHT].set(width, first, best[RIGHT]);
                self.complete[LEFT].set(width, first, best[LEFT]);
            }
        }
    }
}

/// The best projective tree: the head of each of the words `1..size`, given `scores[word · size + head]`. Word 0 is the root,
/// and has one dependent.
pub fn best_tree(scores: &[f32], size: usize) -> Vec<usize> {
    let score = |word: usize, head: usize| {
        ((scores[word * size + head] * UNIT) as i32).clamp(-LIMIT, LIMIT)
    };
    let stride = size + LANES;
    let mut room = Matrix::zeros(4, size * stride);
    let mut room = room.rows_mut().map(bytemuck::cast_slice_mut);
    let mut tables = || [(); 2].map(|()| Spans { stride, scores: room.next().unwrap_or_default() });
    let mut chart = Chart { complete: tables(), open: tables() };
    for first in 1..size {
        for last in first + 1..size {
            chart.open[RIGHT].scores[(last - first) * stride + first] = score(last, first);
            chart.open[LEFT].scores[(last - first) * stride + first] = score(first, last);
        }
    }
    vectorised(
        #[inline(always)]
        || chart.fill(size),
    );
    let whole = |&root: &usize| {
        let [right, left] = &chart.complete;
        score(root, 0) + left.at(root - 1, 1) + right.at(size - 1 - root, root)
    };
    let Some(root) = (1..size).max_by_key(whole) else { return vec![0; size] };
    // Each pending item is a head, and the far end of its complete span.
    let (mut heads, mut pending) = (vec![0; size], Vec::with_capacity(size + 2));
    pending.extend([(root, 1), (root, size - 1)]);
    while let Some((head, end)) = pending.pop() {
        if head != end {
            let side = if head < end { RIGHT } else { LEFT };
            let word = chart.completion(side).split(head.min(end), head.max(end));
            let (first, last) = (head.min(word), head.max(word));
            let split = chart.arc().split(first, last);
            heads[word] = head;
            pending.extend([(word, end), (first, split), (last, split + 1)]);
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
            let scores: Vec<_> = (0..n * n).map(|_| random.i16(-50..50)).collect();
            let score = |heads: Vec<usize>| (1..n).map(|w| scores[w * n + heads[w]]).sum::<i16>();
            let all = (0..n.pow(n as u32 - 1))
                .map(|code| Vec::from_iter((0..n as u32).map(|word| code * n / n.pow(word) % n)));
            let found = best_tree(&Vec::from_iter(scores.iter().copied().map(f32::from)), n);
            assert!(is_projective_tree(&found));
            assert_eq!(Some(score(found)), all.filter(|h| is_projective_tree(h)).map(score).max());
        }
    }

    #[test]
    fn a_planted_tree_is_found_across_several_runs_of_lanes() {
        let (mut random, n) = (fastrand::Rng::with_seed(5), 3 * LANES + 5);
        let (mut heads, mut pending) = (vec![0; n], vec![(0, 1..n)]);
        while let Some((head, words)) = pending.pop() {
            if let Some(word) = random.choice(words.clone()) {
                heads[word] = head;
                pending.extend([(word, words.start..word), (word, word + 1..words.end)]);
            }
        }
        let score = |at: usize| random.f32() + f32::from(heads[at / n] == at % n);
        assert_eq!(best_tree(&Vec::from_iter((0..n * n).map(score)), n), heads);
    }
}
