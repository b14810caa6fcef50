//! The heads for predicates and roles. `training/bisrl_train/heads.py` computes the same in PyTorch.

use std::ops::Range;

use bisrl_core::Role;
use bisrl_nn::{Linear, Matrix, add_scaled, dot, softmax, vectorised};

use crate::Error;
use crate::layers::{DISTANCES, ResidualBiLstm, distance};
use crate::syntax::SyntaxHeads;
use crate::weights::{Labels, Tensors};

/// A word as a predicate's parent, child, sibling, grandparent and grandchild.
const TREE_FEATURES: usize = 5;
/// An arc less probable than this adds nothing to the tree features.
const FAINT_ARC: f32 = 1e-5;
/// A word less likely than this to head an argument gets no span.
const FAINT_HEAD: f32 = 5e-4;
/// One predicate's spans have at most so many edges, which bounds the memory that a line with no
/// sentence breaks takes. Only the likeliest heads are kept.
const MAX_EDGES: usize = 16_384;

/// What all the frames of a sentence share.
pub(crate) struct Words {
    pub(crate) vectors: Matrix,
    /// The logits of each word's parent. A root points at itself.
    pub(crate) arcs: Matrix,
    /// The output of [`Heads::of_word`].
    outputs: Matrix,
    /// `[a][b]`: the probability that `a` depends on `b`; and the transpose of that.
    up: Matrix,
    down: Matrix,
}

impl Words {
    /// The probability that a word is a verbal predicate, and that it is another kind.
    pub(crate) fn predicate_probabilities(&self, word: usize) -> [f32; 2] {
        let logits = &self.outputs[word][2 * self.vectors.width()..];
        [0, 2].map(|at| {
            logits
                .get(at..at + 2)
                .map_or(0.0, |pair| 1.0 / (1.0 + bisrl_nn::exp(pair[0] - pair[1])))
        })
    }

    /// How likely each word is `p`'s parent, child, sibling, grandparent and grandchild, in rows.
    fn tree_features(&self, p: usize) -> Matrix {
        let Self { up, down, .. } = self;
        let mut features = Matrix::zeros(TREE_FEATURES, up.width());
        features[0].copy_from_slice(&up[p]);
        features[1].copy_from_slice(&down[p]);
        for (row, (first, second)) in (2..).zip([(up, down), (up, up), (down, down)]) {
            for (via, &share) in
                first[p].iter().enumerate().filter(|(_, share)| **share > FAINT_ARC)
            {
                add_scaled(&mut features[row], &second[via], share);
            }
        }
        features
    }
}

/// A word that may head one of a predicate's arguments.
pub(crate) struct Head {
    pub(crate) word: usize,
    /// The probability of no role, then of each role.
    pub(crate) roles: Vec<f32>,
    /// The probability that the span starts at each word up to this one, then that it ends at each
    /// from this one on. So word `w` is at `w` as a start, and at `w + 1` as an end.
    pub(crate) edges: Vec<f32>,
}

pub(crate) struct Heads {
    pub(crate) roles: Vec<Role>,
    pub(crate) syntax: Option<SyntaxHeads>,
    word_context: ResidualBiLstm,
    /// A word as an argument and its gate, its query and key for arcs, and whether it is a predicate.
    of_word: Linear,
    arc_distance: Vec<f32>,
    as_predicate: Linear,
    /// With the bias of the tree features added.
    distance: Matrix,
    tree_features: Matrix,
    frame_context: ResidualBiLstm,
    /// A hidden layer for the role, then the query and key for a span's start, and for its end.
    of_frame: Linear,
    role: Linear,
    edge_distances: [Vec<f32>; 2],
}

impl Heads {
    pub(crate) fn load(
        tensors: &Tensors<'_>,
        labels: &Labels,
        width: usize,
    ) -> Result<Self, Error> {
        let (narrow, quarter) = (width / 2, width / 4);
        let complete = tensors.has("heads.nonverbal.weight");
        let of_word = [
            ("heads.as_argument", width),
            ("heads.parent.query", narrow),
            ("heads.parent.key", narrow),
            ("heads.predicate", 2),
            ("heads.nonverbal", 2),
        ];
        let of_frame = [
            ("heads.hidden", narrow),
            ("heads.first.query", quarter),
            ("heads.first.key", quarter),
            ("heads.last.query", quarter),
            ("heads.last.key", quarter),
        ];
        let mut distance = tensors.matrix("heads.distance.weight", DISTANCES, narrow)?;
        let bias = tensors.vector("heads.tree_features.bias", narrow)?;
        distance.rows_mut().for_each(|row| add_scaled(row, &bias, 1.0));
        let distances = |name| tensors.vector(&format!("heads.{name}.distance"), DISTANCES);
        Ok(Self {
            roles: labels.roles.clone(),
            syntax: complete.then(|| SyntaxHeads::load(tensors, labels, width)).transpose()?,
            word_context: ResidualBiLstm::load(tensors, "heads.word_context", width)?,
            of_word: tensors.stacked(&of_word[..4 + usize::from(complete)], width)?,
            arc_distance: distances("parent")?,
            as_predicate: tensors.linear("heads.as_predicate", [width, width])?,
            distance,
            tree_features: tensors
                .matrix("heads.tree_features.weight", narrow, TREE_FEATURES)?
                .transposed(),
            frame_context: ResidualBiLstm::load(tensors, "heads.frame_context", narrow)?,
            of_frame: tensors.stacked(&of_frame, narrow)?,
            role: tensors.linear("heads.role", [narrow, labels.roles.len() + 1])?,
            edge_distances: [distances("first")?, distances("last")?],
        })
    }

    /// `x` has a row for each word of one sentence, and at least one.
    pub(crate) fn words(&self, x: Matrix) -> Words {
        let vectors = self.word_context.apply(x);
        let (outputs, width) = (self.of_word.apply(&vectors), vectors.width());
        // score(i, j) = query(x_i) · key(x_j) / √size + distance[j − i]
        let (query, key) = (width..width + width / 2, width + width / 2..2 * width);
        let scale = 1.0 / (key.len() as f32).sqrt();
        let mut arcs = Matrix::dot_products((&outputs, query), (&outputs, key), scale);
        for (from, row) in arcs.rows_mut().enumerate() {
            row.iter_mut()
                .enumerate()
                .for_each(|(to, score)| *score += self.arc_distance[distance(from, to)]);
        }
        let mut up = arcs.clone().softmax();
        (0..up.width()).for_each(|word| up[word][word] = 0.0);
        Words { down: up.transposed(), up, vectors, arcs, outputs }
    }

    /// The words that may head an argument of the predicate, in order.
    pub(crate) fn frame(&self, words: &Words, predicate: usize) -> Vec<Head> {
        let x = self.frame_context.apply(self.frame_input(words, predicate).gelu());
        let (outputs, narrow, count) = (self.of_frame.apply(&x), x.width(), x.height());
        let roles = self.role.apply(&outputs.columns(0..narrow).gelu()).softmax();
        let mut heads: Vec<_> = (0..count)
            .filter(|&word| word != predicate && 1.0 - roles[word][0] >= FAINT_HEAD)
            .collect();
        if heads.len() * count > MAX_EDGES {
            heads.sort_by(|&a, &b| roles[a][0].total_cmp(&roles[b][0]));
            heads.truncate((MAX_EDGES / count).max(4));
            heads.sort_unstable();
        }
        let head = |word: usize| {
            // A span holds its head, and stays on the head's side of the predicate.
            let (start, end) =
                if word < predicate { (0, predicate) } else { (predicate + 1, count) };
            let mut edges = vec![0.0; count + 1];
            self.point(&outputs, 0, word, start..word + 1, &mut edges[start..=word]);
            self.point(&outputs, 1, word, word..end, &mut edges[word + 1..=end]);
            Head { word, roles: roles[word].to_vec(), edges }
        };
        heads.into_iter().map(head).collect()
    }

    /// `word + predicate + gate(word) · gate(predicate) + distance + tree features`, for each word.
    fn frame_input(&self, words: &Words, predicate: usize) -> Matrix {
        let (width, features) = (words.vectors.width(), words.tree_features(predicate));
        let own = self.as_predicate.apply(&Matrix::concat(width, [&words.vectors[predicate]]));
        let (verb, verb_gate) = own[0].split_at(width / 2);
        let mut x = Matrix::zeros(words.vectors.height(), width / 2);
        vectorised(
            #[inline(always)]
            || {
                for (at, row) in x.rows_mut().enumerate() {
                    let size = row.len();
                    let (word, gate) =
                        (&words.outputs[at][..size], &words.outputs[at][size..][..size]);
                    let (verb, verb_gate) = (&verb[..size], &verb_gate[..size]);
                    let distance = &self.distance[distance(predicate, at)][..size];
                    for k in 0..size {
                        row[k] = word[k] + verb[k] + gate[k] * verb_gate[k] + distance[k];
                    }
                    for (feature, weights) in features.rows().zip(self.tree_features.rows()) {
                        if feature[at] > FAINT_ARC {
                            add_scaled(row, weights, 4.0 * feature[at]);
                        }
                    }
                }
            },
        );
        x
    }

    /// The probability that each of some words is the first (edge 0) or the last of `head`'s span.
    fn point(
        &self,
        outputs: &Matrix,
        edge: usize,
        head: usize,
        words: Range<usize>,
        shares: &mut [f32],
    ) {
        let size = outputs.width() / 6;
        let (query, scale) = ((2 + 2 * edge) * size, 1.0 / (size as f32).sqrt());
        let own = &outputs[head][query..][..size];
        vectorised(
            #[inline(always)]
            || {
                for (share, word) in shares.iter_mut().zip(words) {
                    let product = dot(own, &outputs[word][query + size..][..size]);
                    *share = scale * product + self.edge_distances[edge][distance(head, word)];
                }
            },
        );
        softmax(shares);
    }
}
