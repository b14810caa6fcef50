use crate::{Alignment, Error, Sentence, Span, Verdict};

/// Two corresponding arguments, by their places in their frames.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ArgumentLink {
    /// The source argument's place.
    pub source: usize,
    /// The target argument's place.
    pub target: usize,
    /// How well their words align, from 0 to 1.
    pub overlap: f32,
    /// Whether their two roles go together.
    pub consistent: bool,
    /// How alike the two are in meaning, whatever their roles and places, from 0 to 1.
    pub similarity: f32,
}

impl ArgumentLink {
    /// The link between these two arguments, with a similarity of 1.
    pub fn new(source: usize, target: usize, overlap: f32, consistent: bool) -> Self {
        Self { source, target, overlap, consistent, similarity: 1.0 }
    }
}

/// Two corresponding frames, by their places in their sentences.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The source frame's place.
    pub source: usize,
    /// The target frame's place.
    pub target: usize,
    /// Whether the two frames were proved the best under their scores.
    pub optimal: bool,
    /// How alike the two predicates are in meaning, from 0 to 1.
    pub similarity: f32,
    /// The arguments that correspond.
    pub arguments: Vec<ArgumentLink>,
}

impl Link {
    /// The link between these two frames, with a similarity of 1.
    pub fn new(source: usize, target: usize, optimal: bool, arguments: Vec<ArgumentLink>) -> Self {
        Self { source, target, optimal, similarity: 1.0, arguments }
    }
}

/// Two corresponding predicates as a corpus gives them: by words, not by places in a list.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct GoldLink {
    /// The source predicate's word.
    pub source: usize,
    /// The target predicate's word.
    pub target: usize,
    /// The spans of the arguments that correspond, source first.
    pub arguments: Vec<(Span, Span)>,
}

impl GoldLink {
    /// The link between these two predicates.
    pub fn new(source: usize, target: usize, arguments: Vec<(Span, Span)>) -> Self {
        Self { source, target, arguments }
    }
}

/// A sentence and its translation, or one sentence alone: both what is labelled and the result.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// The input's name for the pair, or its number from 1.
    pub id: String,
    /// The first side.
    pub source: Sentence,
    /// The second side; `None` with one language.
    pub target: Option<Sentence>,
    /// The links between their words.
    pub alignment: Option<Alignment>,
    /// The frames that correspond.
    pub links: Vec<Link>,
    /// The score and the findings, once the translation has been checked.
    pub verdict: Option<Verdict>,
}

impl Pair {
    /// A pair that is not aligned yet.
    pub fn new(id: impl Into<String>, source: Sentence, target: Option<Sentence>) -> Self {
        Self { id: id.into(), source, target, alignment: None, links: Vec::new(), verdict: None }
    }

    /// The source, then the target if there is one.
    pub fn sides(&self) -> impl Iterator<Item = &Sentence> {
        std::iter::once(&self.source).chain(&self.target)
    }

    /// The source, then the target if there is one.
    pub fn sides_mut(&mut self) -> impl Iterator<Item = &mut Sentence> {
        std::iter::once(&mut self.source).chain(&mut self.target)
    }

    /// The same pair with its sides exchanged, and so without a verdict. One side alone stays as
    /// it is.
    pub fn swapped(mut self) -> Self {
        let Some(target) = &mut self.target else { return self };
        std::mem::swap(&mut self.source, target);
        self.verdict = None;
        self.alignment = self.alignment.as_ref().map(Alignment::swapped);
        for link in &mut self.links {
            std::mem::swap(&mut link.source, &mut link.target);
            link.arguments
                .iter_mut()
                .for_each(|pair| std::mem::swap(&mut pair.source, &mut pair.target));
            link.arguments.sort_by_key(|pair| pair.source);
        }
        self.links.sort_by_key(|link| link.source);
        self
    }

    /// Checks both sides, and that the alignment fits them.
    ///
    /// # Errors
    /// The first index that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        self.sides().try_for_each(Sentence::validate)?;
        let target = self.target.as_ref().map_or(0, Sentence::len);
        self.alignment.iter().try_for_each(|links| links.validate(self.source.len(), target))
    }
}
