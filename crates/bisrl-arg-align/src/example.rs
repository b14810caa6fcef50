use bisrl_core::{Argument, Frame, GoldLink, Sentence, Span};

use crate::Evidence;

/// A pair to learn from: two sentences with their frames, and the links between these.
#[derive(Debug, Clone)]
pub struct Example<'a> {
    pub(crate) source: &'a Sentence,
    pub(crate) target: &'a Sentence,
    pub(crate) links: &'a [GoldLink],
    pub(crate) evidence: Evidence,
}

/// A gold link between two frames that the sentences have.
pub(crate) struct FramePair<'a> {
    /// The frames' places in their sentences.
    pub(crate) places: (usize, usize),
    pub(crate) source: &'a Frame,
    pub(crate) target: &'a Frame,
    /// The places of the linked arguments that the frames have.
    pub(crate) links: Vec<(usize, usize)>,
}

impl<'a> Example<'a> {
    /// The example of this pair. Links to predicates or spans that the frames lack are skipped.
    pub fn new(
        source: &'a Sentence,
        target: &'a Sentence,
        links: &'a [GoldLink],
        evidence: Evidence,
    ) -> Self {
        Self { source, target, links, evidence }
    }

    pub(crate) fn frame_pairs(&self) -> impl Iterator<Item = FramePair<'a>> {
        let frame = |side: &Sentence, word| side.frames.iter().position(|f| f.predicate == word);
        let argument = |frame: &Frame, span: Span| {
            frame.arguments.iter().position(|a| a.span == span && !a.role.is_predicate())
        };
        self.links.iter().filter_map(move |link| {
            let places = (frame(self.source, link.source)?, frame(self.target, link.target)?);
            let (source, target) = (&self.source.frames[places.0], &self.target.frames[places.1]);
            let both = |&(left, right)| argument(source, left).zip(argument(target, right));
            let links = link.arguments.iter().filter_map(both).collect();
            Some(FramePair { places, source, target, links })
        })
    }
}

impl<'a> FramePair<'a> {
    pub(crate) fn arguments(&self) -> impl Iterator<Item = (&'a Argument, &'a Argument)> {
        let (source, target) = (&self.source.arguments, &self.target.arguments);
        self.links.iter().map(move |&(left, right)| (&source[left], &target[right]))
    }
}

/// A frame's arguments with their places, less the pieces of its predicate.
pub(crate) fn arguments_of(frame: &Frame) -> impl Iterator<Item = (usize, &Argument)> + Clone {
    frame.arguments.iter().enumerate().filter(|(_, argument)| !argument.role.is_predicate())
}
