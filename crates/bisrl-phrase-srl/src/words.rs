//! A sentence's words as the numbers that features are made of.

use bisrl_core::{Sentence, Span};
use bisrl_maxent::hash;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Word {
    pub(crate) form: u64,
    pub(crate) lemma: u64,
    pub(crate) upos: u64,
    pub(crate) tag: u64,
    /// The form of a function word, and the tag of any other.
    pub(crate) shape: u64,
    pub(crate) cluster: u64,
    pub(crate) class: u64,
    /// The first character, or three letters in an alphabet.
    pub(crate) prefix: u64,
    /// The last character, or three letters in an alphabet.
    pub(crate) suffix: u64,
    pub(crate) is_punctuation: bool,
    pub(crate) is_verb: bool,
    pub(crate) is_clause_mark: bool,
}

/// How many of each kind of word come before a position.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Counts {
    pub(crate) marks: usize,
    pub(crate) verbs: usize,
    pub(crate) nouns: usize,
    /// Subordinators, relative words and particles such as 的.
    pub(crate) linkers: usize,
    /// Quotes and brackets.
    pub(crate) quotes: usize,
}

#[derive(Debug)]
pub(crate) struct Words {
    words: Vec<Word>,
    counts: Vec<Counts>,
    outside: Word,
}

impl Words {
    pub(crate) fn new(sentence: &Sentence) -> Self {
        let profile = sentence.profile();
        let mut words = Vec::with_capacity(sentence.len());
        let mut counts = Vec::with_capacity(sentence.len() + 1);
        let mut seen = Counts::default();
        let mut lower = String::new();
        for token in &sentence.tokens {
            lower.clone_from(&token.norm);
            lower.make_ascii_lowercase();
            let (form, tag) = (hash(&lower), hash(token.tag()));
            let edge = if profile.spaced { 3 } else { 1 };
            let prefix = lower.char_indices().nth(edge).map_or(lower.len(), |(at, _)| at);
            let suffix = lower.char_indices().rev().nth(edge - 1).map_or(0, |(at, _)| at);
            let upos = token.upos.as_str();
            let closed = matches!(upos, "ADP" | "AUX" | "CCONJ" | "SCONJ" | "PART" | "PUNCT")
                || matches!(token.tag(), "IN" | "TO" | "WDT" | "WP" | "WRB" | "," | ":");
            let word = Word {
                form,
                lemma: hash(token.lemma_or_norm()),
                upos: if upos.is_empty() { tag } else { hash(upos) },
                tag,
                shape: if closed && token.tag() != "SFN" { form } else { tag },
                cluster: token.cluster.into(),
                class: token.class.into(),
                prefix: hash(&lower[..prefix]),
                suffix: hash(&lower[suffix..]),
                is_punctuation: token.is_punctuation(),
                is_verb: upos == "VERB" || token.xpos.starts_with('V'),
                is_clause_mark: profile.is_clause_mark(&token.norm),
            };
            counts.push(seen);
            seen.marks += usize::from(word.is_clause_mark);
            seen.verbs += usize::from(word.is_verb);
            seen.nouns += usize::from(matches!(upos, "NOUN" | "PROPN" | "PRON"));
            seen.linkers +=
                usize::from(upos == "SCONJ" || matches!(token.tag(), "DEC" | "WDT" | "WP"));
            seen.quotes += usize::from(matches!(&*token.norm, "\"" | "(" | ")" | "《" | "》"));
            words.push(word);
        }
        counts.push(seen);
        Self { words, counts, outside: Word::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    /// The word at `index`, or a blank one outside the sentence.
    #[inline]
    pub(crate) fn at(&self, index: usize) -> &Word {
        self.words.get(index).unwrap_or(&self.outside)
    }

    /// The word `offset` places from `index`, or a blank one outside the sentence.
    #[inline]
    pub(crate) fn near(&self, index: usize, offset: isize) -> &Word {
        self.at(index.wrapping_add_signed(offset))
    }

    /// How many of each kind of word a span holds, each capped at 3 but for the quotes' parity.
    #[inline]
    pub(crate) fn count(&self, span: Span) -> Counts {
        let (before, through) = (&self.counts[span.start], &self.counts[span.end.max(span.start)]);
        Counts {
            marks: (through.marks - before.marks).min(3),
            verbs: (through.verbs - before.verbs).min(3),
            nouns: (through.nouns - before.nouns).min(3),
            linkers: (through.linkers - before.linkers).min(3),
            quotes: (through.quotes - before.quotes) % 2,
        }
    }
}

/// The words between a span and a predicate outside it.
#[inline]
pub(crate) fn between(span: Span, predicate: usize) -> Span {
    if span.end <= predicate {
        Span::new(span.end, predicate)
    } else {
        Span::new(predicate + 1, span.start)
    }
}

/// A length or distance on a coarse scale.
#[inline]
pub(crate) fn bucket(length: usize) -> u64 {
    match length {
        0..=4 => length as u64,
        5..=6 => 5,
        7..=9 => 6,
        10..=14 => 7,
        15..=24 => 8,
        _ => 9,
    }
}
