//! The trained heads. `training/bisrl_train/network.py` computes the same in PyTorch.

use crate::layers::{Context, DISTANCES, Norm, Pointer, distance};
use crate::linear::Linear;
use crate::matrix::{Matrix, add, softmax};
use crate::pieces::Pieces;
use crate::weights::{Labels, Tensors};
use crate::{Error, Precision};

/// The ways in which `kinship` relates two words.
const KINSHIPS: usize = 5;

/// From the encoder's layers to characters, and the gaps between them.
pub(crate) struct CharacterHeads {
    /// Each layer's share of a piece's vector.
    pub(crate) mix: Vec<f32>,
    pub(crate) mix_norm: Norm,
    pub(crate) style: Matrix,
    pub(crate) place: Matrix,
    letter_norm: Norm,
    letter: Linear,
    character: Linear,
    neighbours: Linear,
    opens: Linear,
}

impl CharacterHeads {
    pub(crate) fn load(
        tensors: &Tensors<'_>,
        labels: &Labels,
        [depth, width]: [usize; 2],
        precision: Precision,
    ) -> Result<Self, Error> {
        let mut mix = tensors.vector("heads.mix", depth)?;
        softmax(&mut mix);
        Ok(Self {
            mix,
            mix_norm: Norm::load(tensors, "heads.mix_norm", width)?,
            style: tensors.matrix("heads.style.weight", labels.styles, width)?,
            place: tensors.matrix("heads.place.weight", Pieces::PLACES, width)?,
            letter_norm: Norm::plain(width),
            letter: tensors.linear("heads.letter", [width, width], precision)?,
            character: tensors.linear("heads.character", [width, width / 2], precision)?,
            neighbours: tensors.linear("heads.neighbours", [2 * width, width / 2], precision)?,
            opens: tensors.linear("heads.opens", [width / 2, 2], Precision::Float32)?,
        })
    }

    /// What characters say of themselves, given their pretrained vectors.
    pub(crate) fn letters(&self, embedded: Matrix) -> Matrix {
        self.letter.apply(&self.letter_norm.apply(embedded))
    }

    /// Whether each character opens a word, judged from the two on either side of the gap.
    pub(crate) fn opens(&self, characters: &Matrix) -> Vec<bool> {
        let x = self.character.apply(characters).gelu();
        let edge = vec![0.0; x.width];
        let padded = Matrix::join(x.width, [&edge, &edge, &x.values, &edge].map(Vec::as_slice));
        let around = Matrix::join(4 * x.width, (0..x.height()).map(|at| padded.run(at..at + 4)));
        let logits = self.opens.apply(&self.neighbours.apply(&around).gelu());
        logits.rows().map(|row| row[1] > row[0]).collect()
    }
}

/// What all the frames of a run of words share.
pub(crate) struct Words {
    /// The probability that each word is a predicate.
    pub(crate) predicates: Vec<f32>,
    as_argument: Matrix,
    as_predicate: Matrix,
    /// `[a][b]`: the probability that `a` depends on `b`.
    up: Matrix,
}

/// Probabilities, with a row for each word as an argument's head.
pub(crate) struct FrameScores {
    /// No role, then each role.
    pub(crate) roles: Matrix,
    /// The span's first word.
    pub(crate) firsts: Matrix,
    /// The span's last word.
    pub(crate) lasts: Matrix,
}

/// From words to predicates and their arguments.
pub(crate) struct WordHeads {
    word: Linear,
    word_context: Context,
    parent: Pointer,
    predicate: Linear,
    as_argument: Linear,
    as_predicate: Linear,
    distance: Matrix,
    kinship: Linear,
    frame_context: Context,
    hidden: Linear,
    role: Linear,
    first: Pointer,
    last: Pointer,
}

impl WordHeads {
    pub(crate) fn load(
        tensors: &Tensors<'_>,
        labels: &Labels,
        width: usize,
        precision: Precision,
    ) -> Result<Self, Error> {
        let (narrow, exact) = (width / 2, Precision::Float32);
        Ok(Self {
            word: tensors.linear("heads.word", [2 * width, width], precision)?,
            word_context: Context::load(tensors, "heads.word_context", width, precision)?,
            parent: Pointer::load(tensors, "heads.parent", width, precision)?,
            predicate: tensors.linear("heads.predicate", [width, 2], exact)?,
            as_argument: tensors.linear("heads.as_argument", [width, width], precision)?,
            as_predicate: tensors.linear("heads.as_predicate", [width, width], precision)?,
            distance: tensors.matrix("heads.distance.weight", DISTANCES, narrow)?,
            kinship: tensors.linear("heads.kinship", [KINSHIPS, narrow], exact)?,
            frame_context: Context::load(tensors, "heads.frame_context", narrow, precision)?,
            hidden: tensors.linear("heads.hidden", [narrow, narrow], precision)?,
            role: tensors.linear("heads.role", [narrow, labels.roles.len() + 1], exact)?,
            first: Pointer::load(tensors, "heads.first", narrow, precision)?,
            last: Pointer::load(tensors, "heads.last", narrow, precision)?,
        })
    }

    /// `ends` has a row for each word: its first character's vector, then its last's.
    pub(crate) fn words(&self, ends: &Matrix) -> Words {
        let x = self.word_context.apply(self.word.apply(ends));
        let mut up = self.parent.apply(&x).softmax();
        // A root points at itself.
        (0..x.height()).for_each(|word| up[word][word] = 0.0);
        Words {
            predicates: self.predicate.apply(&x).softmax().rows().map(|row| row[1]).collect(),
            as_argument: self.as_argument.apply(&x),
            as_predicate: self.as_predicate.apply(&x),
            up,
        }
    }

    pub(crate) fn frame(&self, words: &Words, predicate: usize) -> FrameScores {
        let mut x = self.kinship.apply(&kinship(&words.up, predicate));
        let (verb, verb_gate) = words.as_predicate[predicate].split_at(x.width);
        for (at, row) in x.rows_mut().enumerate() {
            let (word, word_gate) = words.as_argument[at].split_at(row.len());
            for part in [word, verb, &self.distance[distance(predicate, at)]] {
                add(row, 1.0, part);
            }
            row.iter_mut().zip(word_gate).zip(verb_gate).for_each(|((x, a), b)| *x += a * b);
        }
        let x = self.frame_context.apply(x.gelu());

        let mut roles = self.role.apply(&self.hidden.apply(&x).gelu()).softmax();
        roles[predicate].fill(0.0);
        roles[predicate][0] = 1.0;
        // A span holds its head, and stays on the head's side of the predicate.
        let (mut firsts, mut lasts) = (self.first.apply(&x), self.last.apply(&x));
        for head in 0..x.height() {
            let start = if head > predicate { predicate + 1 } else { 0 };
            let end = if head < predicate { predicate } else { x.height() };
            softmax_within(&mut firsts[head], start, head + 1);
            softmax_within(&mut lasts[head], head, end);
        }
        FrameScores { roles, firsts, lasts }
    }
}

fn softmax_within(row: &mut [f32], start: usize, end: usize) {
    row[..start].fill(0.0);
    softmax(&mut row[start..end]);
    row[end..].fill(0.0);
}

/// How likely each word `w` is `p`'s parent, child, sibling, grandparent and grandchild.
fn kinship(up: &Matrix, p: usize) -> Matrix {
    let words = 0..up.height();
    let values = words.clone().flat_map(|w| {
        let sibling = words.clone().map(|v| up[p][v] * up[w][v]).sum();
        let grandparent = words.clone().map(|v| up[p][v] * up[v][w]).sum();
        let grandchild = words.clone().map(|v| up[w][v] * up[v][p]).sum();
        [up[p][w], up[w][p], sibling, grandparent, grandchild].map(|x: f32| 4.0 * x)
    });
    Matrix { width: KINSHIPS, values: values.collect() }
}
