//! The features of section 4.3 of the paper. Nothing here reads a tree.

use bisrl_core::{Chunk, Sentence, Span};
use bisrl_maxent::{Feature, combine, feature, features, hash};

use super::{Features, PAIRWISE, Predicate, Word, bucket, word_at};
use crate::Error;

/// Longer chains of chunks are all alike.
const MAX_CHAIN: usize = 7;

pub(crate) struct ChunkView {
    words: Vec<Word>,
    /// The chunks, with each word outside them as one more.
    units: Vec<Unit>,
    unit_of: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Unit {
    /// 0 outside any chunk.
    kind: u64,
    span: Span,
    head: usize,
    tags: u64,
    /// The lemma of the preposition before it, if only noun phrases and their modifiers intervene.
    marker: u64,
    /// The verb chunks and the clause marks before it.
    verbs: usize,
    marks: usize,
}

const VP: u64 = hash("VP");
const PP: u64 = hash("PP");

impl ChunkView {
    pub(crate) fn new(
        sentence: &Sentence,
        words: Vec<Word>,
        chunks: &[Chunk],
    ) -> Result<Self, Error> {
        let (mut units, mut unit_of) =
            (Vec::with_capacity(words.len()), Vec::with_capacity(words.len()));
        let (profile, mut next, mut unit) = (sentence.profile(), 0, Unit::default());
        while unit.span.end < words.len() {
            let start = unit.span.end;
            (unit.kind, unit.span, unit.head) = (0, Span::word(start), start);
            if let Some(chunk) = chunks.get(next).filter(|chunk| chunk.span.start == start) {
                if chunk.span.end > words.len() || !chunk.span.contains(chunk.head) {
                    break;
                }
                (unit.kind, unit.span, unit.head) = (hash(&chunk.kind), chunk.span, chunk.head);
                next += 1;
            }
            unit.tags =
                words[unit.span.range()].iter().fold(0, |tags, word| combine(tags, word.tag));
            unit_of.resize(unit.span.end, units.len());
            units.push(unit);
            let is_mark = profile.is_clause_mark(&sentence.tokens[unit.head].norm);
            unit.verbs += usize::from(unit.kind == VP);
            unit.marks += usize::from(is_mark);
            unit.marker = match unit.kind {
                PP => words[unit.head].lemma,
                kind if kind == VP || is_mark => 0,
                _ => unit.marker,
            };
        }
        if next < chunks.len() {
            Err(Error::BadChunk(next))
        } else {
            Ok(Self { words, units, unit_of })
        }
    }

    /// The words before and after a span.
    fn around(&self, span: Span) -> [Word; 2] {
        [span.start.wrapping_sub(1), span.end].map(|position| word_at(&self.words, position))
    }

    /// The heads' tags and the types of the chunks between two, and how many there are.
    fn between(&self, one: usize, other: usize) -> (u64, u64, usize) {
        let between = self.units.get(one.min(other) + 1..one.max(other)).unwrap_or(&[]);
        let (mut tags, mut kinds, mut last) = (0, 0, 1);
        if between.len() > 2 * MAX_CHAIN {
            return (1, 1, between.len());
        }
        for unit in between {
            tags = combine(tags, self.words[unit.head].tag);
            if unit.kind != last {
                (kinds, last) = (combine(kinds, unit.kind), unit.kind);
            }
        }
        (if between.len() > MAX_CHAIN { 1 } else { tags }, kinds, between.len())
    }
}

impl Features for ChunkView {
    fn of_predicate(&self, predicate: &Predicate, out: &mut Vec<Feature>) {
        let (own, [before, after]) =
            (self.words[predicate.word], self.around(Span::word(predicate.word)));
        out.extend(features![0;
            [], [own.lemma], [own.tag], [predicate.class],
            [before.lemma], [before.tag], [after.lemma], [after.tag],
        ]);
    }

    fn of_sense(&self, predicate: &Predicate, out: &mut Vec<Feature>) {
        self.of_predicate(predicate, out);
        let mut kinds = 0;
        for unit in self.units.iter().skip(self.unit_of[predicate.word] + 1).take(3) {
            kinds = combine(kinds, unit.kind);
            out.extend(features![20; [kinds], [self.words[unit.head].lemma]]);
        }
    }

    fn of_word(
        &self,
        predicate: &Predicate,
        word: usize,
        out: &mut Vec<Feature>,
    ) -> [Feature; PAIRWISE] {
        let (own, verb, position) =
            (self.words[word], self.words[predicate.word], predicate.position(word));
        let (place, verb_place) = (self.unit_of[word], self.unit_of[predicate.word]);
        let (unit, verb_unit) = (&self.units[place], &self.units[verb_place]);
        if word != unit.head {
            let inside = if place == verb_place { position } else { 2 };
            out.extend(features![50; [inside], [inside, own.lemma], [inside, own.tag]]);
            return [60, 61, 62, 63].map(|template| feature(template, [inside, own.tag]));
        }
        let ([before, after], class, formation) =
            (self.around(unit.span), predicate.class, predicate.formation);
        let (chain, kinds, count) = self.between(place, verb_place);
        let (count, begins) = (bucket(count), u64::from(word == unit.span.start));
        out.extend(features![100;
            [unit.kind], [bucket(unit.span.len())], [own.lemma], [own.tag],
            [before.lemma], [before.tag], [after.lemma], [after.tag],
            [position], [unit.tags], [unit.kind, begins], [position, chain], [position, count],
            [position, own.lemma], [position, verb.lemma], [position, own.lemma, verb.lemma],
            [position, class], [position, own.tag], [position, verb.tag],
            [position, class, own.lemma], [position, class, own.tag],
            [position, formation.pattern], [position, formation.head], [position, formation.dependent],
        ]);
        // Conjunctions, which a linear model cannot form for itself.
        let (side, [verb_before, verb_after]) =
            (combine(position, unit.kind), self.around(verb_unit.span));
        let barriers = bucket(unit.verbs.abs_diff(verb_unit.verbs)) * 64
            + bucket(unit.marks.abs_diff(verb_unit.marks));
        let (route, reach) = (combine(side, kinds), combine(side, barriers));
        out.extend(features![200;
            [route, verb_unit.tags], [route, after.tag], [route, before.tag], [route, before.lemma],
            [route, verb_after.tag, verb_before.tag], [reach, unit.marker], [reach, before.tag, after.tag],
            [reach, verb_before.lemma], [reach, verb_after.lemma], [reach, own.lemma],
        ]);
        [
            feature(300, [own.lemma]),
            feature(301, [own.tag]),
            feature(302, [own.lemma, own.tag]),
            feature(303, [reach, unit.marker]),
        ]
    }

    /// Heads of chunks, and the words of the predicate's own chunk.
    fn is_candidate(&self, predicate: usize, word: usize) -> bool {
        let place = self.unit_of[word];
        self.units[place].head == word || place == self.unit_of[predicate]
    }
}
