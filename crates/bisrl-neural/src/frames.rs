//! The heads that read a sentence once for each predicate: its arguments' roles and spans.

use std::ops::Range;

use bisrl_nn::lanes::{dot, greatest, update};
use bisrl_nn::{Linear, Matrix, NEVER, Precision, add_scaled, with_simd};

use crate::Error;
use crate::layers::{DISTANCES, ResidualBiLstm, distance};
use crate::weights::Tensors;
use crate::words::Words;

/// How many of a sentence's frames are worked out together.
const BATCH: usize = 4;
/// A word gets no span if each of its roles has lower log odds than this against no role.
const FAINT_HEAD: f32 = -5.0;
/// The same in floats, where no probability may move by as much as 0.001.
const FAINT_HEAD_IN_FLOATS: f32 = -9.0;
/// One predicate's spans have at most so many edges, which bounds the memory that a line with no
/// sentence breaks takes. Only the likeliest heads are kept.
const MAX_EDGES: usize = 16_384;

/// A word that may head one of a predicate's arguments.
pub(crate) struct Head<'a> {
    pub(crate) word: usize,
    /// The probability of no role, then of each role.
    pub(crate) roles: &'a [f32],
    /// The probability that its span starts at each word up to it, and ends at each from it on.
    pub(crate) starts: &'a [f32],
    pub(crate) ends: &'a [f32],
}

/// The words that may head an argument of one predicate, in order.
pub(crate) struct HeadWords {
    words: Vec<usize>,
    /// The [`Head::roles`], `starts` and `ends` of one after another.
    numbers: Vec<f32>,
    /// How many roles a head has, and how many edges.
    sizes: [usize; 2],
}

impl HeadWords {
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = Head<'_>> {
        let [roles, edges] = self.sizes;
        self.words.iter().enumerate().map(move |(at, &word)| {
            let (roles, edges) =
                self.numbers[at * (roles + edges)..][..roles + edges].split_at(roles);
            let (starts, ends) = edges.split_at(word + 1);
            Head { word, roles, starts, ends }
        })
    }
}

pub(crate) struct FrameHeads {
    as_predicate: Linear,
    /// With the bias of the tree features added.
    distance: Matrix,
    tree_features: Matrix,
    context: ResidualBiLstm,
    hidden: Linear,
    role: Linear,
    roles: usize,
    faint_head: f32,
    /// From a head word to what the vector of its span's first word is multiplied by, and of its last.
    pointers: Linear,
    edge_distances: [Vec<f32>; 2],
}

impl FrameHeads {
    pub(crate) fn load(tensors: &Tensors<'_>, roles: usize, width: usize) -> Result<Self, Error> {
        let (narrow, exact) = (width / 2, tensors.precision == Precision::Float32);
        let mut distance = tensors.matrix("heads.distance.weight", DISTANCES, narrow)?;
        let bias = tensors.vector("heads.tree_features.bias", narrow)?;
        distance.rows_mut().for_each(|row| add_scaled(row, &bias, 1.0));
        let distances = |name| tensors.vector(&format!("heads.{name}.distance"), DISTANCES);
        let (first, last) = (pointer(tensors, "first", narrow)?, pointer(tensors, "last", narrow)?);
        let pointers = Matrix::concat(narrow, [first.0.values(), last.0.values()]);
        Ok(Self {
            as_predicate: tensors.linear("heads.as_predicate", [width, width])?,
            distance,
            tree_features: tensors.matrix("heads.tree_features.weight", narrow, 5)?.transposed(),
            context: ResidualBiLstm::load(tensors, "heads.frame_context", narrow)?,
            hidden: tensors.linear("heads.hidden", [narrow, narrow])?,
            role: tensors.stacked(&[("heads.role", 1 + roles)], narrow)?,
            roles,
            faint_head: if exact { FAINT_HEAD_IN_FLOATS } else { FAINT_HEAD },
            pointers: Linear::new(&pointers, [first.1, last.1].concat(), tensors.precision),
            edge_distances: [distances("first")?, distances("last")?],
        })
    }

    /// No predicate's result depends on the others.
    pub(crate) fn apply(&self, words: &Words, predicates: &[usize]) -> Vec<HeadWords> {
        let (count, features) = (words.len(), words.tree_features(predicates));
        let own = predicates.iter().map(|&predicate| &words.vectors[predicate]);
        let own = self.as_predicate.apply(&Matrix::concat(words.vectors.width(), own));
        let mut found = Vec::with_capacity(predicates.len());
        for some in predicates.chunks(BATCH) {
            let mut x = Matrix::unset(some.len() * count, own.width() / 2);
            let inputs = x.values_mut().chunks_exact_mut(count * own.width() / 2);
            for (frame, input) in (found.len()..).zip(inputs) {
                let features = features.each_ref().map(|feature| &feature[frame]);
                self.write_input(words, (predicates[frame], &own[frame]), features, input);
            }
            let x = self.context.apply(x.gelu(), &[count; BATCH][..some.len()]);
            let logits = self.role.apply(&self.hidden.apply(&x).gelu());
            self.add_head_words(some, [&x, &logits], &mut found);
        }
        found
    }

    /// `word + predicate + gate(word) · gate(predicate) + distance + tree features`, for each word.
    fn write_input(
        &self,
        words: &Words,
        (predicate, own): (usize, &[f32]),
        features: [&[f32]; 5],
        input: &mut [f32],
    ) {
        let size = own.len() / 2;
        let weights: [&[f32]; 5] = std::array::from_fn(|feature| &self.tree_features[feature]);
        with_simd!(simd => for (at, row) in input.chunks_exact_mut(size).enumerate() {
            let (word, distance) = (&words.as_arguments[at], &self.distance[distance(predicate, at)]);
            let parts = [word, &word[size..], own, &own[size..], distance];
            update(simd, row, parts, #[inline(always)] |_, [word, gate, verb, verb_gate, distance]| {
                word + verb + gate * verb_gate + distance
            });
            let f: [f32; 5] = std::array::from_fn(|feature| 4.0 * features[feature][at]);
            update(simd, row, weights, #[inline(always)] |sum, w| {
                (sum + w[0] * f[0]) + (w[1] * f[1] + w[2] * f[2]) + (w[3] * f[3] + w[4] * f[4])
            });
        });
    }

    /// `x` has the words' vectors for one predicate after another, and `logits` their roles'.
    fn add_head_words(
        &self,
        predicates: &[usize],
        [x, logits]: [&Matrix; 2],
        found: &mut Vec<HeadWords>,
    ) {
        let (count, width) = (x.height() / predicates.len(), x.width());
        let frames = predicates.iter().enumerate();
        let likely = Vec::from_iter(frames.map(|(at, &predicate)| {
            self.likely_heads(logits, at * count..(at + 1) * count, predicate)
        }));
        // Each head word, with the row at which its frame starts, and its predicate.
        let heads =
            likely.iter().zip(predicates).enumerate().flat_map(|(at, (words, &predicate))| {
                words.iter().map(move |&word| (at * count, word, predicate))
            });
        let own = |all: &Matrix| {
            Matrix::concat(all.width(), heads.clone().map(|(first, word, _)| &all[first + word]))
        };
        let (roles, pointers) =
            (own(logits).softmax(), self.pointers.apply(&own(x)).reshaped(width));
        let mut edges = Matrix::unset(pointers.height(), count.next_multiple_of(8));
        edges.values_mut().fill(NEVER);
        with_simd!(simd => for (at, (first, word, predicate)) in heads.enumerate() {
            // A span holds its head, and stays on the head's side of the predicate.
            let (start, end) = if word < predicate { (0, predicate) } else { (predicate + 1, count) };
            for (edge, others) in [start..word + 1, word..end].into_iter().enumerate() {
                let (pointer, near) = (&pointers[2 * at + edge], &self.edge_distances[edge][..DISTANCES]);
                let vectors = x.values()[(first + others.start) * width..].chunks_exact(width);
                let logits = &mut edges[2 * at + edge][others.clone()];
                for ((logit, vector), other) in logits.iter_mut().zip(vectors).zip(others) {
                    *logit = dot(simd, pointer, vector) + near[distance(word, other)];
                }
            }
        });
        let (edges, mut at) = (edges.softmax(), 0);
        for words in likely {
            let sizes = [1 + self.roles, count + 1];
            let mut numbers = Vec::with_capacity(words.len() * (sizes[0] + sizes[1]));
            for &word in &words {
                numbers.extend_from_slice(&roles[at][..=self.roles]);
                numbers.extend_from_slice(&edges[2 * at][..=word]);
                numbers.extend_from_slice(&edges[2 * at + 1][word..count]);
                at += 1;
            }
            found.push(HeadWords { words, numbers, sizes });
        }
    }

    /// The words that may head an argument, among those whose logits are in these rows.
    fn likely_heads(&self, logits: &Matrix, rows: Range<usize>, predicate: usize) -> Vec<usize> {
        let odds = |word: usize| {
            let own = &logits[rows.start + word];
            with_simd!(simd => greatest(simd, &own[1..])) - own[0]
        };
        let (count, mut likely) = (rows.len(), Vec::with_capacity(8));
        likely.extend((0..count).filter(|&word| word != predicate && odds(word) > self.faint_head));
        if likely.len() * count > MAX_EDGES {
            likely.sort_by(|&a, &b| odds(b).total_cmp(&odds(a)));
            likely.truncate((MAX_EDGES / count).max(4));
            likely.sort_unstable();
        }
        likely
    }
}

/// `(Q h + q) · (K w + k) / √size` is `w · Kᵀ (Q h + q) / √size`, plus a term that is the same for
/// every word `w` and so changes no probability. Then only head words need a product. This returns
/// the weights and the bias of that.
fn pointer(tensors: &Tensors<'_>, name: &str, width: usize) -> Result<(Matrix, Vec<f32>), Error> {
    let size = width / 2;
    let matrix = |kind| tensors.matrix(&format!("heads.{name}.{kind}.weight"), size, width);
    let bias = tensors.vector(&format!("heads.{name}.query.bias"), size)?;
    let mut key = matrix("key")?.transposed();
    key.values_mut().iter_mut().for_each(|weight| *weight /= (size as f32).sqrt());
    Ok((key.product(&matrix("query")?), key.rows().map(|row| bisrl_nn::dot(row, &bias)).collect()))
}
