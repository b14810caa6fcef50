//! The features of the phrase labeller's three stages: heads, spans and roles.

use bisrl_maxent::{Feature, features};

use crate::tagger::SpanFeatures;
use crate::tree::{Clause, NodeFeatures, Phrase};
use crate::words::{Words, between, bucket};

/// What all the candidates of one predicate share.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Predicate<'a> {
    pub(crate) words: &'a Words,
    pub(crate) clause: Clause,
    pub(crate) roleset: u64,
    /// The roleset's numbered roles, which stand in for a verb never seen.
    pub(crate) roles: u64,
    /// Whether the tree is our parser's, and so less to be trusted.
    pub(crate) parsed: bool,
}

impl Predicate<'_> {
    /// Whether a node heads an argument, whatever its edges.
    pub(crate) fn head_features(&self, node: &NodeFeatures, out: &mut Vec<Feature>) {
        let Self { words, clause, parsed, .. } = *self;
        let (verb, head) = (words.at(clause.predicate), words.at(node.content));
        let before = node.head < clause.predicate;
        let gap = words.count(between(node.span, clause.predicate));
        let distance = bucket(between(node.span, clause.predicate).len());
        let (path, category) = (node.path, node.category);
        let steps = node.steps.0.min(4) * 8 + node.steps.1.min(4) * 2 + usize::from(before);
        out.extend(features![301;
            [path, before], [path, before, parsed], [path, before, clause.has_subject, node.intervening_subjects],
            [path, head.upos, verb.upos], [node.other_path, before], [steps, category, parsed],
            [steps, head.shape], [steps, distance, gap.marks], [steps, category, node.marker],
            [steps, clause.attachment, clause.has_subject, clause.has_object],
            [steps, category, node.intervening_subjects, clause.has_subject], [steps, head.lemma],
            [path, verb.lemma], [steps, category, words.at(node.top).lemma],
        ]);
    }

    /// Whether a span's edges are right.
    pub(crate) fn span_features(
        &self,
        phrase: &Phrase,
        tagger: SpanFeatures,
        out: &mut Vec<Feature>,
    ) {
        let Self { words, clause, parsed, .. } = *self;
        let Phrase { span, node, edges: (left, right) } = *phrase;
        let (first, last) = (words.at(span.start), words.at(span.end - 1));
        let (previous, next) = (words.near(span.start, -1), words.at(span.end));
        let before = span.start < clause.predicate;
        let (inside, gap) = (words.count(span), between(span, clause.predicate));
        let exact = u64::from(left == 0) + 2 * u64::from(right == 0);
        let steps = node.steps.0.min(2) * 3 + node.steps.1.min(2);
        let ancestor = node.steps.1 == 0;
        out.extend(features![401;
            [exact, steps, parsed], [left, ancestor, parsed], [right, ancestor, parsed],
            [left, node.category, before], [right, node.category, before], [exact, node.path],
            [tagger.span, parsed], [tagger.span, exact, parsed], [tagger.span, steps],
            [tagger.start, left == 0, parsed], [tagger.end, right == 0, parsed], [tagger.rival, exact, parsed],
            [previous.shape, first.shape, before], [last.shape, next.shape, before],
            [first.form, span.len() == 1, left == 0], [last.form, span.len() == 1, right == 0],
            [previous.form, left == 0], [next.form, right == 0], [first.shape, last.shape],
            [bucket(span.len()), bucket(gap.len()), before],
            [inside.marks, inside.verbs, before, words.at(node.head).is_verb], [inside.quotes, exact],
        ]);
    }

    /// Which role a span has.
    pub(crate) fn role_features(
        &self,
        phrase: &Phrase,
        tagger: SpanFeatures,
        out: &mut Vec<Feature>,
    ) {
        let Self { words, clause, roleset, roles, .. } = *self;
        let Phrase { span, node, .. } = *phrase;
        let (verb, head, top) =
            (words.at(clause.predicate), words.at(node.content), words.at(node.top));
        let (first, last) = (words.at(span.start), words.at(span.end - 1));
        let before = span.start < clause.predicate;
        let gap = between(span, clause.predicate);
        let (passed, distance) = (words.count(gap), bucket(gap.len()));
        let side = u64::from(before) + 2 * u64::from(clause.passive);
        let (path, category, marker) = (node.path, node.category, node.marker);
        let (subject, object) = (clause.has_subject, clause.has_object);
        out.extend(features![501;
            [0], [side, category], [path, side], [path, side, clause.subcat], [path, side, verb.tag],
            [path, clause.complementizer, subject, object], [path, marker], [marker, side], [node.other_path, side],
            [node.phrase_type, side, clause.subcat], [category, node.sisters.0, node.sisters.1, before],
            [category, node.inside, before], [path, top.lemma],
            [head.lemma], [head.lemma, category], [head.lemma, marker], [head.lemma, side], [head.tag, marker],
            [head.tag, category, side], [head.cluster, side], [head.cluster, marker], [head.class, side, marker != 0],
            [head.suffix, marker != 0], [head.prefix, category], [first.form, before], [last.form, before],
            [first.form, last.form], [first.form, words.at(span.start + 1).shape, span.len() > 1], [first.form, head.lemma],
            [verb.lemma, side], [roleset], [roleset, side, category], [roleset, marker, before], [roleset, path],
            [roleset, head.lemma], [roleset, head.cluster], [roleset, side, node.phrase_type, object],
            [roleset, first.shape, before], [roleset, category, clause.subcat],
            [roles, side, category], [roles, marker, before], [roles, side, node.phrase_type, object],
            [verb.cluster, side, category], [verb.cluster, marker], [verb.suffix, side, node.phrase_type],
            [verb.prefix, side, node.phrase_type], [verb.class, side, category, object],
            [side, distance, node.phrase_type], [side, passed.marks, passed.verbs, node.intervening_subjects, head.upos],
            [side, words.near(clause.predicate, -1).shape, node.phrase_type],
            [side, words.near(clause.predicate, 1).shape, node.phrase_type],
            [before, words.near(span.start, -1).shape, head.upos], [before, words.at(span.end).shape, head.upos],
            [tagger.group, tagger.span], [tagger.group, side, node.phrase_type], [bucket(span.len()), side],
        ]);
    }
}
