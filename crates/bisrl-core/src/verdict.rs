//! What checking a translation gives.

use std::fmt;

use crate::Span;

/// A kind of translation error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FindingKind {
    /// The target reverses who does what to whom.
    Swap,
    /// It drops or adds a negation.
    Negation,
    /// It has another number, amount or date.
    Number,
    /// It has another person, place or organisation.
    Name,
    /// It lacks an argument or clause of the source.
    Omission,
    /// It has an argument or clause that the source lacks.
    Addition,
    /// It has a predicate or argument of another meaning.
    Mistranslation,
    /// It is no translation of the source: another sentence, empty, or left untranslated.
    Unrelated,
}

impl FindingKind {
    /// Every kind, in the order of reports.
    pub const ALL: &'static [Self] = &[
        Self::Swap,
        Self::Negation,
        Self::Number,
        Self::Name,
        Self::Omission,
        Self::Addition,
        Self::Mistranslation,
        Self::Unrelated,
    ];

    /// The kind's name in records, such as `swap`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Swap => "swap",
            Self::Negation => "negation",
            Self::Number => "number",
            Self::Name => "name",
            Self::Omission => "omission",
            Self::Addition => "addition",
            Self::Mistranslation => "mistranslation",
            Self::Unrelated => "unrelated",
        }
    }

    /// The kind of this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A likely error in a translation.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub kind: FindingKind,
    /// How likely it is to be a real error, from 0 to 1.
    pub probability: f32,
    /// The source's words, or `None` where the source has nothing.
    pub source: Option<Span>,
    /// The target's words, or `None` where the target has nothing.
    pub target: Option<Span>,
    /// The finding in plain English. It quotes both sides.
    pub message: String,
}

impl Finding {
    /// A finding about these words of the source and of the target.
    pub fn new(
        kind: FindingKind,
        probability: f32,
        [source, target]: [Option<Span>; 2],
        message: impl Into<String>,
    ) -> Self {
        Self { kind, probability, source, target, message: message.into() }
    }
}

/// How faithful a translation is.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// From 0 to 1; higher is more faithful.
    pub score: f32,
    /// The likeliest first. A pair with none is sound.
    pub findings: Vec<Finding>,
}

impl Verdict {
    /// The verdict with this score and these findings.
    pub fn new(score: f32, findings: Vec<Finding>) -> Self {
        Self { score, findings }
    }
}
