//! The features of a pair of predicates.

use bisrl_core::{Frame, Sentence, Span};

use crate::Evidence;
use crate::example::arguments_of;
use crate::matching::{Edge, Matcher};

/// A frame is compared with this many on either side of its own place in the other sentence.
const REACH: usize = 48;

/// The similarity from which two predicates, or two frames, are related.
const RELATED: f32 = 0.2;

pub(crate) const FEATURES: usize = 22;

/// Weights that need no training, and the centre of the prior. In the order of [`features`].
pub(crate) const UNTRAINED: Matcher<FEATURES> = Matcher([
    -2.2, // bias
    3.0,  // link strength
    1.0,  // hard link
    3.0,  // affinity
    -1.0, // source's links elsewhere
    -1.0, // target's links elsewhere
    1.0,  // source's links near the target
    1.0,  // target's links near the source
    2.0,  // mean overlap of arguments
    1.0,  // best overlap of arguments
    1.0,  // overlap of arguments with one role
    2.0,  // overlap of the whole frames
    -1.0, // source's links into an argument
    -1.0, // target's links into an argument
    -1.5, // distance
    1.0,  // both copulas
    -0.5, // one copula
    0.5,  // both main verbs
    0.0,  // frames with no argument
    0.0,  // any affinity
    0.0,  // overlap of numbered arguments
    0.0,  // overlap of the neighbourhoods
]);

/// What the features need of one frame.
struct Profile<'a> {
    frame: &'a Frame,
    word: Span,
    /// The predicate with all its arguments.
    hull: Span,
    /// The predicate's place, from 0 to 1.
    position: f32,
    copula: bool,
    main: bool,
    arguments: usize,
}

impl<'a> Profile<'a> {
    fn all((sentence, frames): (&Sentence, &'a [Frame])) -> Vec<Self> {
        frames.iter().map(|frame| Self::new(sentence, frame)).collect()
    }

    fn new(sentence: &Sentence, frame: &'a Frame) -> Self {
        let (at, word) = (frame.predicate, Span::word(frame.predicate));
        let tree = sentence.dependencies.as_ref().filter(|tree| at < tree.len());
        let attached = tree.is_some_and(|tree| tree.relation(at) == "cop");
        let clause = tree.and_then(|tree| tree.head(at)).filter(|_| attached).unwrap_or(at);
        Self {
            frame,
            word,
            hull: frame.arguments.iter().fold(word, |hull, argument| hull.hull(argument.span)),
            position: ((at as f32 + 0.5) / sentence.len() as f32).min(1.0),
            copula: attached || sentence.tokens.get(at).is_some_and(|token| token.upos == "AUX"),
            main: tree.is_some_and(|tree| tree.head(clause).is_none()),
            arguments: arguments_of(frame).count(),
        }
    }
}

pub(crate) fn edges(
    source: (&Sentence, &[Frame]),
    target: (&Sentence, &[Frame]),
    evidence: &Evidence,
) -> Vec<Edge<FEATURES>> {
    let (sources, targets) = (Profile::all(source), Profile::all(target));
    let mut edges = Vec::with_capacity(sources.len() * targets.len().min(2 * REACH));
    for (row, left) in sources.iter().enumerate() {
        let centre = row * targets.len() / sources.len();
        let near =
            targets.iter().enumerate().take(centre + REACH).skip(centre.saturating_sub(REACH));
        edges.extend(near.map(|(column, right)| Edge {
            ends: (row, column),
            features: features(left, right, evidence),
        }));
    }
    edges
}

/// Whether the words give any reason to pair two frames: their predicates or their arguments
/// mean alike. Between unrelated sentences the aligner still links words, by their places.
pub(crate) fn are_related(source: &Frame, target: &Frame, evidence: &Evidence) -> bool {
    let words = [source, target].map(|frame| Span::word(frame.predicate));
    let hull = |frame: &Frame, word: Span| frame.arguments.iter().fold(word, |h, a| h.hull(a.span));
    evidence.similarity(words[0], words[1]) >= RELATED
        || evidence.similarity(hull(source, words[0]), hull(target, words[1])) >= RELATED
}

fn features(source: &Profile, target: &Profile, evidence: &Evidence) -> [f32; FEATURES] {
    let link = evidence.cell(source.word.start, target.word.start);
    let words = evidence.overlap(source.word, target.word);
    let around = |word: Span| Span::new(word.start.saturating_sub(2), word.end.saturating_add(2));
    let shared = Shared::new(source, target, evidence);
    [
        1.0,
        link.strength,
        link.hard,
        link.affinity,
        words.leak(0).min(1.0),
        words.leak(1).min(1.0),
        // A light verb, an auxiliary or a particle may have drawn the link away.
        (evidence.overlap(source.word, around(target.word)).weight - words.weight).min(1.0),
        (evidence.overlap(around(source.word), target.word).weight - words.weight).min(1.0),
        shared.mean,
        shared.best,
        shared.same_role,
        evidence.overlap(source.hull, target.hull).share(0.5),
        shared.swallowed[0],
        shared.swallowed[1],
        (source.position - target.position).abs(),
        f32::from(source.copula && target.copula),
        f32::from(source.copula != target.copula),
        f32::from(source.main && target.main),
        f32::from(source.arguments == 0) + f32::from(target.arguments == 0),
        f32::from(link.affinity > 0.0),
        shared.core,
        evidence.overlap(around(source.word), around(target.word)).share(0.5),
    ]
}

/// How well the arguments of two frames overlap.
#[derive(Default)]
struct Shared {
    /// Of each source argument's best overlap, over the frames' mean number of arguments.
    mean: f32,
    best: f32,
    /// The sum over the pairs that have one role.
    same_role: f32,
    /// The sum over the pairs of numbered arguments.
    core: f32,
    /// How much of each predicate's links falls within an argument of the other.
    swallowed: [f32; 2],
}

impl Shared {
    fn new(source: &Profile, target: &Profile, evidence: &Evidence) -> Self {
        let mut shared = Self::default();
        for (_, left) in arguments_of(source.frame) {
            let mut best = 0f32;
            for (_, right) in arguments_of(target.frame) {
                let share = evidence.overlap(left.span, right.span).share(0.2);
                best = best.max(share);
                shared.same_role += f32::from(left.role == right.role) * share;
                shared.core += f32::from(left.role.is_core() && right.role.is_core()) * share;
            }
            shared.mean += 2.0 * best / (source.arguments + target.arguments) as f32;
            shared.best = shared.best.max(best);
            shared.swallowed[1] += evidence.overlap(left.span, target.word).weight;
        }
        let inside = |(_, right): (_, &bisrl_core::Argument)| {
            evidence.overlap(source.word, right.span).weight
        };
        shared.swallowed[0] = arguments_of(target.frame).map(inside).sum();
        shared.swallowed = shared.swallowed.map(|weight| weight.min(1.0));
        shared
    }
}
