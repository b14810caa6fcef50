use std::fmt;

use bisrl_core::{Sentence, Span};

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Which {
    /// The first; `Which::Source as usize` is 0.
    Source,
    /// The second; `Which::Target as usize` is 1.
    Target,
}

impl Which {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::Source => Self::Target,
            Self::Target => Self::Source,
        }
    }
}

impl fmt::Display for Which {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Source { "source" } else { "target" })
    }
}

/// Why [`project`](crate::project()) refused its input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The predicate is not a word of the sentence.
    #[error("the {0} predicate, word {1}, is outside its sentence")]
    Predicate(Which, usize),
    /// A phrase is empty, or runs past the end of the sentence.
    #[error("the {0} phrase {1} is empty or outside its sentence")]
    Phrase(Which, Span),
    /// A candidate is not a place in the list of phrases.
    #[error("the {0} candidate {1} is not one of the phrases")]
    Candidate(Which, usize),
    /// The alignment does not fit the sentences.
    #[error(transparent)]
    Alignment(#[from] bisrl_core::Error),
}

/// The clauses of a sentence. No candidate is added with a whole one between it and the predicate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clauses<'a> {
    /// The filter is off.
    Ignored,
    /// A clause is a run of words that holds a verb and has a clause mark, such as a comma, at
    /// each end.
    Marked,
    /// These spans, from a tree for instance.
    Spans(&'a [Span]),
}

/// One sentence's part in the projection.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Side<'a> {
    /// The sentence.
    pub sentence: &'a Sentence,
    /// The predicate's word.
    pub predicate: usize,
    /// All the phrases of its tree.
    pub phrases: &'a [Span],
    /// The places in `phrases` of the candidates at the start.
    pub candidates: &'a [usize],
    /// Its clauses.
    pub clauses: Clauses<'a>,
}

impl<'a> Side<'a> {
    /// A side whose clauses are [marked](Clauses::Marked), or [ignored](Clauses::Ignored) in a
    /// language whose arguments are often distant, such as Chinese.
    pub fn new(
        sentence: &'a Sentence,
        predicate: usize,
        phrases: &'a [Span],
        candidates: &'a [usize],
    ) -> Self {
        let distant = sentence.profile().distant_arguments;
        let clauses = if distant { Clauses::Ignored } else { Clauses::Marked };
        Self { sentence, predicate, phrases, candidates, clauses }
    }

    pub(crate) fn check(&self, which: Which) -> Result<(), Error> {
        let n_words = self.sentence.len();
        if self.predicate >= n_words {
            return Err(Error::Predicate(which, self.predicate));
        }
        if let Some(&span) = self.phrases.iter().find(|s| s.is_empty() || s.end > n_words) {
            return Err(Error::Phrase(which, span));
        }
        let unknown = self.candidates.iter().find(|&&phrase| phrase >= self.phrases.len());
        unknown.map_or(Ok(()), |&phrase| Err(Error::Candidate(which, phrase)))
    }

    /// Whether a phrase neither holds the predicate nor is a clause away from it.
    pub(crate) fn is_in_reach(&self, phrase: Span) -> bool {
        if phrase.contains(self.predicate) {
            return false;
        }
        let gap = Span::new(phrase.end.min(self.predicate + 1), phrase.start.max(self.predicate));
        match self.clauses {
            Clauses::Ignored => true,
            Clauses::Marked => !self.has_marked_clause(gap),
            Clauses::Spans(clauses) => !clauses.iter().any(|&c| !c.is_empty() && gap.covers(c)),
        }
    }

    fn has_marked_clause(&self, gap: Span) -> bool {
        let profile = self.sentence.profile();
        let is_mark = |word: usize| profile.is_clause_mark(&self.sentence.tokens[word].norm);
        let mut words = gap.range();
        words.any(is_mark) && words.any(|word| self.sentence.is_verbal(word)) && words.any(is_mark)
    }
}
