//! The features of the default labeller's three stages: heads, spans and roles.

use bisrl_maxent::{Feature, features};

use crate::tagger::Opinion;
use crate::tree::{Clause, Phrase, Site};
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
    pub(crate) fn head_features(&self, site: &Site, out: &mut Vec<Feature>) {
        let Self { words, clause, parsed, .. } = *self;
        let (verb, head) = (words.at(clause.predicate), words.at(site.content));
        let before = site.head < clause.predicate;
        let gap = words.count(between(site.span, clause.predicate));
        let distance = bucket(between(site.span, clause.predicate).len());
        let (path, category) = (site.path, site.category);
        let steps = site.steps.0.min(4) * 8 + site.steps.1.min(4) * 2 + usize::from(before);
        out.extend(features![301;
            [path, before], [path, before, parsed], [path, before, clause.has_subject, site.rivals],
            [path, head.upos, verb.upos], [site.other_path, before], [steps, category, parsed],
            [steps, head.shape], [steps, distance, gap.marks], [steps, category, site.marker],
            [steps, clause.attachment, clause.has_subject, clause.has_object],
            [steps, category, site.rivals, clause.has_subject], [steps, head.lemma],
            [path, verb.lemma], [steps, category, words.at(site.top).lemma],
        ]);
    }

    /// Whether a span's edges are right.
    pub(crate) fn span_features(&self, phrase: &Phrase, tagger: Opinion, out: &mut Vec<Feature>) {
        let Self { words, clause, parsed, .. } = *self;
        let Phrase { span, site, edges: (left, right) } = *phrase;
        let (first, last) = (words.at(span.start), words.at(span.end - 1));
        let (previous, next) = (words.near(span.start, -1), words.at(span.end));
        let before = span.start < clause.predicate;
        let (inside, gap) = (words.count(span), between(span, clause.predicate));
        let exact = u64::from(left == 0) + 2 * u64::from(right == 0);
        let steps = site.steps.0.min(2) * 3 + site.steps.1.min(2);
        let ancestor = site.steps.1 == 0;
        out.extend(features![401;
            [exact, steps, parsed], [left, ancestor, parsed], [right, ancestor, parsed],
            [left, site.category, before], [right, site.category, before], [exact, site.path],
            [tagger.span, parsed], [tagger.span, exact, parsed], [tagger.span, steps],
            [tagger.start, left == 0, parsed], [tagger.end, right == 0, parsed], [tagger.rival, exact, parsed],
            [previous.shape, first.shape, before], [last.shape, next.shape, before],
            [first.form, span.len() == 1, left == 0], [last.form, span.len() == 1, right == 0],
            [previous.form, left == 0], [next.form, right == 0], [first.shape, last.shape],
            [bucket(span.len()), bucket(gap.len()), before],
            [inside.marks, inside.verbs, before, words.at(site.head).is_verb], [inside.quotes, exact],
        ]);
    }

    /// Which role a span has.
    pub(crate) fn role_features(&self, phrase: &Phrase, tagger: Opinion, out: &mut Vec<Feature>) {
        let Self { words, clause, roleset, roles, .. } = *self;
        let Phrase { span, site, .. } = *phrase;
        let (verb, head, top) =
            (words.at(clause.predicate), words.at(site.content), words.at(site.top));
        let (first, last) = (words.at(span.start), words.at(span.end - 1));
        let before = span.start < clause.predicate;
        let gap = between(span, clause.predicate);
        let (passed, distance) = (words.count(gap), bucket(gap.len()));
        let side = u64::from(before) + 2 * u64::from(clause.passive);
        let (path, category, marker) = (site.path, site.category, site.marker);
        let (subject, object) = (clause.has_subject, clause.has_object);
        out.extend(features![501;
            [0], [side, category], [path, side], [path, side, clause.subcat], [path, side, verb.tag],
            [path, clause.opener, subject, object], [path, marker], [marker, side], [site.other_path, side],
            [site.phrase_type, side, clause.subcat], [category, site.sisters.0, site.sisters.1, before],
            [category, site.inside, before], [path, top.lemma],
            [head.lemma], [head.lemma, category], [head.lemma, marker], [head.lemma, side], [head.tag, marker],
            [head.tag, category, side], [head.cluster, side], [head.cluster, marker], [head.class, side, marker != 0],
            [head.suffix, marker != 0], [head.prefix, category], [first.form, before], [last.form, before],
            [first.form, last.form], [first.form, words.at(span.start + 1).shape, span.len() > 1], [first.form, head.lemma],
            [verb.lemma, side], [roleset], [roleset, side, category], [roleset, marker, before], [roleset, path],
            [roleset, head.lemma], [roleset, head.cluster], [roleset, side, site.phrase_type, object],
            [roleset, first.shape, before], [roleset, category, clause.subcat],
            [roles, side, category], [roles, marker, before], [roles, side, site.phrase_type, object],
            [verb.cluster, side, category], [verb.cluster, marker], [verb.suffix, side, site.phrase_type],
            [verb.prefix, side, site.phrase_type], [verb.class, side, category, object],
            [side, distance, site.phrase_type], [side, passed.marks, passed.verbs, site.rivals, head.upos],
            [side, words.near(clause.predicate, -1).shape, site.phrase_type],
            [side, words.near(clause.predicate, 1).shape, site.phrase_type],
            [before, words.near(span.start, -1).shape, head.upos], [before, words.at(span.end).shape, head.upos],
            [tagger.group, tagger.span], [tagger.group, side, site.phrase_type], [bucket(span.len()), side],
        ]);
    }
}
