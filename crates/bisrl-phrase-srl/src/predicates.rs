//! Which words are predicates.

use bisrl_maxent::{Feature, features};

use crate::tree::Tree;
use crate::words::Words;

/// Adds the features of a word as a predicate: itself, the words around it, and its place in the tree.
pub(crate) fn describe(
    words: &Words,
    tree: &Tree,
    at: usize,
    parsed: bool,
    out: &mut Vec<Feature>,
) {
    let [far_left, left, word, right, far_right] = [-2, -1, 0, 1, 2].map(|by| words.near(at, by));
    let function = tree.function(at);
    let clause = tree.clause(words, at);
    let governor = words.at(clause.governor);
    out.extend(features![101;
        [word.form], [word.lemma, word.upos], [word.lemma, function], [word.cluster], [word.class],
        [word.upos, word.tag, parsed], [word.upos, function, parsed], [word.prefix], [word.suffix],
        [word.upos, word.class], [word.upos, word.suffix],
        [left.form], [right.form], [word.upos, left.shape], [word.upos, right.shape],
        [word.form, left.upos], [word.form, right.upos], [left.form, word.form], [word.form, right.form],
        [left.shape, word.upos, right.shape], [far_left.upos, left.upos, word.upos],
        [word.upos, right.upos, far_right.upos], [word.upos, left.cluster], [word.upos, right.cluster],
        [word.upos, function, clause.subcat], [word.lemma, clause.has_subject, clause.has_object],
        [word.upos, function, governor.upos, clause.governor < at], [word.upos, clause.complementizer],
        [word.tag, function, clause.passive], [word.class, left.shape], [word.class, right.shape],
        [word.lemma, clause.governor.wrapping_add(1) == at, governor.upos],
    ]);
}
