use std::ops::Range;

use bisrl_core::Sentence;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::hmm::{JumpCounts, Jumps};
use crate::matrix::Matrix;
use crate::names::Names;
use crate::ratios::{self, Priors};
use crate::table::Table;
use crate::words::{TAGS, Word};
use crate::{Error, Links, SoftLink, similarity};

/// The most words of a side that are aligned at once. Longer pairs are cut into equal parts.
pub(crate) const WINDOW: usize = 2048;
/// The ratio of two unknown words, whose tags say nothing.
const CHANCE: f32 = 1.0;
/// How much a link loses for each whole sentence between it and the diagonal.
const DIAGONAL: f32 = 2.0;
/// A direction chooses a word's best link if it is at least this probable.
const CHOSEN: f32 = 0.35;
/// A less probable link is kept only for its affinity.
const FAINT: f32 = 0.02;
/// A smaller ratio is no affinity.
const RELATED: f32 = 3.0;
/// A word with this many links gets no more faint ones, or repeated words would link all to all.
const MOST_FAINT: usize = 64;
/// The byte that stands for a ratio of 1 between two tags.
pub(crate) const TAG_UNIT: f32 = 24.0;

/// A word aligner for one pair of languages, in one order.
///
/// The default has no table. It aligns by form, lemma and position, which suits two sentences of
/// one language.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Aligner {
    pub(crate) table: Table,
    pub(crate) names: Names,
    /// The jumps as the source's words choose, and as the target's do.
    pub(crate) jumps: [Jumps; 2],
    /// The likelihood ratio of each source tag with each target tag, in `TAG_UNIT`s.
    pub(crate) tags: [[u8; TAGS]; TAGS],
}

impl Default for Aligner {
    fn default() -> Self {
        let ratio = |left, right| match (left, right) {
            (0, _) | (_, 0) => 1.0,
            _ if left == right => 3.0,
            _ => 0.5,
        };
        let row = |left| std::array::from_fn(|right| (ratio(left, right) * TAG_UNIT) as u8);
        Self {
            table: Table::default(),
            names: Names::default(),
            jumps: Default::default(),
            tags: std::array::from_fn(row),
        }
    }
}

impl Aligner {
    /// Aligns the tokens of two sentences. It reads their `norm`, and their `lemma` and `upos`
    /// where they have them.
    pub fn align(&self, source: &Sentence, target: &Sentence) -> Links {
        self.align_windows(source, target, None)
    }

    /// Aligns with the help of a similarity for each pair of words, such as the cosine of their
    /// vectors: a row for each source word, row after row. Any scale will do.
    ///
    /// # Errors
    /// If the similarities are too few or too many, or one is not finite.
    pub fn align_with(
        &self,
        source: &Sentence,
        target: &Sentence,
        similarities: &[f32],
    ) -> Result<Links, Error> {
        let words = (source.len(), target.len());
        if words.0.checked_mul(words.1) != Some(similarities.len()) {
            return Err(Error::SimilarityShape { found: similarities.len(), words });
        }
        match similarities.iter().position(|value| !value.is_finite()) {
            Some(at) => Err(Error::SimilarityNotFinite((at / words.1, at % words.1))),
            None => Ok(self.align_windows(source, target, Some(similarities))),
        }
    }

    /// The number of word pairs in the table.
    pub fn entries(&self) -> usize {
        self.table.len()
    }

    /// Takes the table out, as bytes for [`set_table`](Self::set_table). It is nearly all of an
    /// aligner, and to store it apart saves the time that deserialising it takes.
    pub fn take_table(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.table).to_bytes()
    }

    /// Uses a table where it lies, without copying it.
    ///
    /// # Errors
    /// If the bytes are cut short.
    pub fn set_table(&mut self, bytes: Bytes) -> Result<(), Error> {
        Table::from_bytes(bytes).map(|table| self.table = table)
    }

    fn align_windows(
        &self,
        source: &Sentence,
        target: &Sentence,
        similar: Option<&[f32]>,
    ) -> Links {
        let (source, target) = (Word::all(&source.tokens), Word::all(&target.tokens));
        let mut links = Links {
            of_source: vec![None; source.len()],
            of_target: vec![None; target.len()],
            soft: Vec::with_capacity(2 * (source.len() + target.len())),
            usage: Default::default(),
        };
        let parts = source.len().max(target.len()).div_ceil(WINDOW);
        for part in 0..parts {
            let cut = |words: usize| words * part / parts..words * (part + 1) / parts;
            let (rows, columns) = (cut(source.len()), cut(target.len()));
            let words = (&source[rows.clone()], &target[columns.clone()]);
            let (lexical, priors) = ratios::lexical(&self.table, &self.names, words.0, words.1);
            let mut ratios = self.with_chance(lexical.clone(), words, &priors);
            if let Some(similar) = similar {
                let at = |i, j| similar[(rows.start + i) * target.len() + columns.start + j];
                similarity::blend(
                    &mut ratios,
                    &similarity::ratios(rows.len(), columns.len(), at),
                    &priors,
                );
            }
            let posteriors = self.posteriors(&ratios, &priors, None);
            collect(&posteriors, &lexical, rows, columns, &mut links);
            links.usage.iter_mut().zip(priors).for_each(|(all, part)| all.extend(part.usage));
        }
        links
    }

    /// Adds the chance of translations that the table lacks, by the words' novelty and tags, and
    /// favours links near the diagonal.
    pub(crate) fn with_chance(
        &self,
        mut ratios: Matrix,
        (source, target): (&[Word], &[Word]),
        priors: &[Priors; 2],
    ) -> Matrix {
        for (row, (word, novelty)) in source.iter().zip(&priors[0].novelty).enumerate() {
            let (tags, weight) = (&self.tags[word.tag], novelty * CHANCE / TAG_UNIT);
            let others = target.iter().zip(&priors[1].novelty);
            for (ratio, (other, novelty)) in ratios.row_mut(row).iter_mut().zip(others) {
                *ratio += weight * novelty * f32::from(tags[other.tag].max(1));
            }
            let (place, step) =
                ((row as f32 + 0.5) / source.len() as f32, 1.0 / target.len().max(1) as f32);
            for (ratio, column) in ratios.row_mut(row).iter_mut().zip(0i32..) {
                let distance = ((column as f32 + 0.5) * step - place).abs();
                *ratio *= (1.0 + 0.3 * DIAGONAL) / (1.0 + DIAGONAL * distance);
            }
        }
        ratios
    }

    /// The posteriors as the source's words choose and as the target's do, each with a row for
    /// each source word.
    pub(crate) fn posteriors(
        &self,
        ratios: &Matrix,
        priors: &[Priors; 2],
        counts: Option<&mut [JumpCounts; 2]>,
    ) -> [Matrix; 2] {
        let (first, second) = counts.map(|[first, second]| (first, second)).unzip();
        let of_source = self.jumps[0].posteriors(ratios, &priors[0].unlinked, first);
        let of_target = self.jumps[1].posteriors(&ratios.transposed(), &priors[1].unlinked, second);
        [of_source, of_target.transposed()]
    }
}

/// Adds one window's choices and soft links to `links`.
fn collect(
    [of_source, of_target]: &[Matrix; 2],
    lexical: &Matrix,
    rows: Range<usize>,
    columns: Range<usize>,
    links: &mut Links,
) {
    let mut column_best = vec![CHOSEN; columns.len()];
    for (row, source) in rows.enumerate() {
        let (mut row_best, first) = (CHOSEN, links.soft.len());
        let cells = of_source.row(row).iter().zip(of_target.row(row)).zip(lexical.row(row));
        for (target, ((&forward, &backward), &ratio)) in columns.clone().zip(cells) {
            let posterior = (0.5 * (forward + backward)).min(1.0);
            if posterior < FAINT && (ratio < RELATED || links.soft.len() - first >= MOST_FAINT) {
                continue;
            }
            // The affinity is pointwise mutual information, which seldom passes 10.
            let affinity = (0.1 * (1.0 + ratio).ln()).min(1.0);
            links.soft.push(SoftLink { source, target, posterior, affinity });
            if forward > row_best {
                (row_best, links.of_source[source]) = (forward, Some(target));
            }
            let best = &mut column_best[target - columns.start];
            if backward > *best {
                (*best, links.of_target[target]) = (backward, Some(source));
            }
        }
    }
}
