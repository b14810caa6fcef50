//! The heads that read a whole sentence once: its words' vectors, predicates and arcs.

use bisrl_nn::{Linear, Matrix, add_scaled, exp, vectorised};

use crate::Error;
use crate::layers::{DISTANCES, ResidualBiLstm, distance};
use crate::weights::Tensors;

/// An arc less probable than this adds nothing to the tree features.
const FAINT_ARC: f32 = 1e-5;

/// What the tree and all the frames of a sentence share.
pub(crate) struct Words {
    pub(crate) vectors: Matrix,
    /// The logits of each word's parent, in padded rows. A root points at itself.
    pub(crate) arcs: Matrix,
    /// Each word as an argument, and its gate.
    pub(crate) as_arguments: Matrix,
    /// The probability that each word is a verbal predicate, and that it is another kind.
    pub(crate) predicates: Vec<[f32; 2]>,
}

impl Words {
    pub(crate) fn len(&self) -> usize {
        self.vectors.height()
    }

    /// How likely each word is a predicate's parent, child, sibling, grandparent and grandchild:
    /// five matrices with a row for each predicate.
    pub(crate) fn tree_features(&self, predicates: &[usize]) -> [Matrix; 5] {
        // `up[a][b]` is the probability that `a` depends on `b`.
        let mut up = self.arcs.clone().softmax();
        for share in up.values_mut() {
            *share = if *share > FAINT_ARC { *share } else { 0.0 };
        }
        (0..self.len()).for_each(|word| up[word][word] = 0.0);
        let down = up.transposed_columns(0..self.len(), up.width());
        let [parents, children] =
            [&up, &down].map(|all| Matrix::concat(up.width(), predicates.iter().map(|&p| &all[p])));
        let (siblings, grandparents) = (parents.product(&down), parents.product(&up));
        let grandchildren = children.product(&down);
        [parents, children, siblings, grandparents, grandchildren]
    }
}

pub(crate) struct WordHeads {
    context: ResidualBiLstm,
    /// A word as an argument and its gate, its query and key for arcs, and whether it is a predicate.
    of_word: Linear,
    arc_distance: Vec<f32>,
    /// Heads of format 1 know verbs alone.
    pub(crate) finds_nonverbal: bool,
}

impl WordHeads {
    pub(crate) fn load(tensors: &Tensors<'_>, width: usize) -> Result<Self, Error> {
        let finds_nonverbal = tensors.has("heads.nonverbal.weight");
        let of_word = [
            ("heads.as_argument", width),
            ("heads.parent.query", width / 2),
            ("heads.parent.key", width / 2),
            ("heads.predicate", 2),
            ("heads.nonverbal", 2),
        ];
        Ok(Self {
            context: ResidualBiLstm::load(tensors, "heads.word_context", width)?,
            of_word: tensors.stacked(&of_word[..4 + usize::from(finds_nonverbal)], width)?,
            arc_distance: tensors.vector("heads.parent.distance", DISTANCES)?,
            finds_nonverbal,
        })
    }

    /// `x` has a row for each word of one sentence, and at least one.
    pub(crate) fn apply(&self, x: Matrix) -> Words {
        let (count, width) = (x.height(), x.width());
        let vectors = self.context.apply(x, &[count]);
        let outputs = self.of_word.apply(&vectors);
        // score(i, j) = query(x_i) · key(x_j) / √size + distance[j − i]
        let (query, key) = (width..width + width / 2, width + width / 2..2 * width);
        let scale = 1.0 / (key.len() as f32).sqrt();
        let mut arcs = Matrix::dot_products((&outputs, query), (&outputs, key), scale);
        let distances = (0..count + arcs.width()).map(|to| self.arc_distance[distance(count, to)]);
        let distances = Vec::from_iter(distances);
        vectorised(
            #[inline(always)]
            || {
                for (from, row) in arcs.rows_mut().enumerate() {
                    add_scaled(row, &distances[count - from..], 1.0);
                }
            },
        );
        let chance = |logits: &[f32]| 1.0 / (1.0 + exp(logits[0] - logits[1]));
        let predicates = outputs.rows().map(|row| &row[2 * width..]).map(|logits| {
            [chance(logits), if self.finds_nonverbal { chance(&logits[2..]) } else { 0.0 }]
        });
        let as_arguments = outputs.columns(0..width);
        Words { predicates: predicates.collect(), vectors, arcs, as_arguments }
    }
}
