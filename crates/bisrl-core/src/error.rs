use crate::Span;

/// Why a value is not a well-formed tree, sentence or pair. Indices count from 0; messages
/// count words from 1, as treebanks do.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Two layers of one sentence differ in length.
    #[error("{found} {what} for {words} words")]
    Length {
        /// The layer that does not fit.
        what: &'static str,
        /// Its length.
        found: usize,
        /// The number of words.
        words: usize,
    },
    /// A word's head is not in the sentence.
    #[error("the head of word {} is {}, but the sentence has {words} words", word + 1, head.saturating_add(1))]
    HeadOutOfRange {
        /// The dependent.
        word: usize,
        /// Its head.
        head: usize,
        /// The number of words.
        words: usize,
    },
    /// Heads lead round in a circle.
    #[error("the heads form a cycle: {}", cycle(words))]
    Cycle {
        /// The words on the cycle, each the dependent of the next.
        words: Vec<usize>,
    },
    /// A constituent is empty, lies outside its parent, or does not follow its sisters.
    #[error("constituent {node} does not nest in the tree")]
    Nesting {
        /// The constituent's place in the tree's list.
        node: usize,
    },
    /// A predicate, argument or candidate is not in the sentence.
    #[error("{what} at {span} is empty or outside the sentence's {words} words")]
    OutOfRange {
        /// What is out of range.
        what: &'static str,
        /// Where it claims to be.
        span: Span,
        /// The number of words.
        words: usize,
    },
    /// A word link points outside a sentence.
    #[error("alignment link {}-{} is out of range: the sentences have {} and {} words", link.0, link.1, words.0, words.1)]
    LinkOutOfRange {
        /// The link, from 0.
        link: (usize, usize),
        /// The lengths of the source and the target.
        words: (usize, usize),
    },
}

fn cycle(words: &[usize]) -> String {
    let round = words.iter().chain(words.first());
    round.map(|word| (word + 1).to_string()).collect::<Vec<_>>().join(" -> ")
}
