//! The argument aligner through its public interface.

mod decoding;
mod meaning;
mod training;

use bisrl_arg_align::{ArgumentAligner, Evidence};
use bisrl_core::{Alignment, Argument, Frame, Sentence, Span};

/// A sentence whose frames are written `predicate role:start-end …`, with `|` between them.
fn sentence(text: &str, frames: &str) -> Sentence {
    let mut sentence = Sentence::from_tokens("en", text.split_whitespace());
    for frame in frames.split_terminator('|') {
        let mut parts = frame.split_whitespace();
        let predicate = number(parts.next().unwrap_or_default());
        let arguments = parts.filter_map(|part| part.split_once(':')).map(|(role, span)| {
            let (start, end) = ends(span);
            Argument::new(role, Span::new(start, end), end - 1)
        });
        let roleset = format!("{}.01", sentence.tokens[predicate].form);
        sentence.frames.push(Frame::new(predicate, roleset, arguments.collect()));
    }
    sentence
}

fn number(text: &str) -> usize {
    text.parse().expect("a number")
}

fn ends(text: &str) -> (usize, usize) {
    let (left, right) = text.split_once('-').expect("two numbers");
    (number(left), number(right))
}

/// A pair with its word links, which are written `0-0 1-2`.
struct Case {
    source: Sentence,
    target: Sentence,
    alignment: Alignment,
}

impl Case {
    fn new(source: Sentence, target: Sentence, links: &str) -> Self {
        Self { source, target, alignment: Alignment::new(links.split_whitespace().map(ends)) }
    }

    fn evidence(&self) -> Evidence {
        Evidence::new(&self.source, &self.target, &self.alignment, &[])
    }

    fn pairs(&self, aligner: &ArgumentAligner) -> Vec<(usize, usize)> {
        let [source, target] = [&self.source, &self.target].map(|side| (side, &side.frames[..]));
        let pairs = aligner.pair_predicates(source, target, &self.evidence());
        pairs.into_iter().map(|(left, right, _)| (left, right)).collect()
    }

    /// The links of the first two frames, each with whether it is consistent.
    fn links(&self, aligner: &ArgumentAligner) -> Vec<(usize, usize, bool)> {
        let [source, target] = [&self.source, &self.target].map(|side| (side, &side.frames[0]));
        let links = aligner.link_arguments(source, target, &self.evidence());
        links.iter().map(|link| (link.source, link.target, link.consistent)).collect()
    }
}
