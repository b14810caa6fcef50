//! The heads for tags and dependency trees.

use bisrl_nn::lanes::greatest;
use bisrl_nn::{Linear, Matrix, add_scaled, best_tree, with_simd};

use crate::Error;
use crate::weights::{Labels, Tensors};
use crate::words::Words;

/// From this probability on, a predicate gets a tag that such a predicate can have.
const LIKELY_PREDICATE: f32 = 0.4;

/// What the heads say of one word.
pub(crate) struct Annotation<'a> {
    pub(crate) upos: &'a str,
    pub(crate) xpos: &'a str,
    pub(crate) parent: Option<usize>,
    pub(crate) relation: &'a str,
}

pub(crate) struct SyntaxHeads {
    /// A word as a dependent and as a parent, then the logits of its two tags.
    of_word: Linear,
    relation: Linear,
    upos: Vec<String>,
    xpos: Vec<String>,
    relations: Vec<String>,
}

/// The name with the highest score among those that are `allowed`, if any is.
fn best<'a>(
    names: &'a [String],
    scores: &[f32],
    allowed: impl Fn(&str) -> bool,
) -> Option<&'a str> {
    // The best of all is nearly always allowed, and finding it compares no names.
    let scores = &scores[..names.len().min(scores.len())];
    let top = with_simd!(simd => greatest(simd, scores));
    if let Some(name) = scores
        .iter()
        .position(|&score| score == top)
        .map(|at| &*names[at])
        .filter(|name| allowed(name))
    {
        return Some(name);
    }
    let rest = names.iter().zip(scores).rev().filter(|(name, _)| allowed(name));
    rest.max_by(|a, b| a.1.total_cmp(b.1)).map(|(name, _)| &**name)
}

impl SyntaxHeads {
    pub(crate) fn load(
        tensors: &Tensors<'_>,
        labels: &Labels,
        width: usize,
    ) -> Result<Self, Error> {
        let Labels { upos, xpos, relations, .. } = labels.clone();
        let of_word = [
            ("heads.as_dependent", width / 2),
            ("heads.as_parent", width / 2),
            ("heads.upos", upos.len()),
            ("heads.xpos", xpos.len()),
        ];
        Ok(Self {
            of_word: tensors.stacked(&of_word, width)?,
            relation: tensors.stacked(&[("heads.relation", relations.len())], width / 2)?,
            upos,
            xpos,
            relations,
        })
    }

    pub(crate) fn annotate(&self, words: &Words) -> Vec<Annotation<'_>> {
        let (outputs, parents) = (self.of_word.apply(&words.vectors), parents(&words.arcs));
        let narrow = words.vectors.width() / 2;
        let mut arcs = outputs.columns(0..narrow);
        for (word, (row, parent)) in arcs.rows_mut().zip(&parents).enumerate() {
            add_scaled(row, &outputs[parent.unwrap_or(word)][narrow..], 1.0);
        }
        let relations = self.relation.apply(&arcs.gelu());
        let annotate = |(word, parent): (usize, Option<usize>)| {
            let (upos, xpos) = self.tags(&outputs[word][2 * narrow..], words.predicates[word]);
            let relation = match parent {
                Some(_) => {
                    best(&self.relations, &relations[word], |name| name != "root").unwrap_or("dep")
                }
                None => "root",
            };
            Annotation { upos, xpos, parent, relation }
        };
        parents.into_iter().enumerate().map(annotate).collect()
    }

    /// The tag tells a predicate's kind and lemma, so it has to agree with the predicate heads.
    fn tags(&self, scores: &[f32], [verbal, other]: [f32; 2]) -> (&str, &str) {
        let (upos, xpos) = scores.split_at(self.upos.len());
        let (wanted, initials): (&[&str], &[char]) = if verbal >= LIKELY_PREDICATE {
            (&["VERB", "AUX"], &['V'])
        } else if verbal + other >= LIKELY_PREDICATE {
            (&["ADJ", "NOUN"], &['J', 'N'])
        } else {
            (&[], &[])
        };
        let choose = |names, scores, fits: &dyn Fn(&str) -> bool| {
            let fitting = if wanted.is_empty() { None } else { best(names, scores, fits) };
            fitting.or_else(|| best(names, scores, |name| name != "_")).unwrap_or("")
        };
        (
            choose(&self.upos, upos, &|tag| wanted.contains(&tag)),
            choose(&self.xpos, xpos, &|tag| tag.starts_with(initials)),
        )
    }
}

/// Each word's parent in the best projective tree. Adding a number to a row changes no tree's rank,
/// so logits serve as well as log probabilities.
fn parents(arcs: &Matrix) -> Vec<Option<usize>> {
    let size = arcs.height() + 1;
    let mut scores = Matrix::zeros(size, size);
    for (word, (row, out)) in arcs.rows().zip(scores.rows_mut().skip(1)).enumerate() {
        out[0] = row[word];
        out[1..].copy_from_slice(&row[..size - 1]);
    }
    best_tree(scores.values(), size)[1..].iter().map(|parent| parent.checked_sub(1)).collect()
}
