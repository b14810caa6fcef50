//! The kinds of predicate.

use crate::Sentence;

/// A predicate's part of speech.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum PredicateKind {
    /// A verb or a copula.
    Verb,
    /// An adjective, as in *the drug is dangerous*.
    Adjective,
    /// A noun, as in *the approval of the plan*.
    Noun,
}

impl PredicateKind {
    /// `verb`, `adjective` or `noun`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Verb => "verb",
            Self::Adjective => "adjective",
            Self::Noun => "noun",
        }
    }
}

impl Sentence {
    /// The kind of predicate that a word is, by its tag. With no tag, it is a verb.
    pub fn predicate_kind(&self, word: usize) -> PredicateKind {
        let Some(token) = self.tokens.get(word) else { return PredicateKind::Verb };
        match (&*token.upos, &*token.xpos) {
            ("ADJ", _) | ("", "JJ" | "JJR" | "JJS" | "VA") => PredicateKind::Adjective,
            ("NOUN" | "PROPN", _) => PredicateKind::Noun,
            ("", tag) if tag.starts_with('N') => PredicateKind::Noun,
            _ => PredicateKind::Verb,
        }
    }
}
