//! Trains a [`Checker`] on errors that it plants in sound pairs.
//!
//! The caller labels and aligns: first the sound pairs, then the texts that [`plant`] makes of
//! them. The aligner must not have learned from these pairs, or it would know every word.

mod edits;
mod optimizer;
mod plant;

use bisrl_core::{FindingKind, Span};
use fastrand::Rng;

use self::optimizer::{Item, Label, fit};
pub use self::plant::{Planted, plant};
use crate::candidates::{Candidate, candidates};
use crate::checker::Networks;
use crate::{Checker, Comparison, DEFAULT_THRESHOLD};

const WORD_EPOCHS: usize = 4;
const EPOCHS: usize = 8;

/// A pair to learn from.
pub struct Example<'a> {
    /// The labelled pair.
    pub comparison: Comparison<'a>,
    /// Its error, or `None` if it is sound.
    pub error: Option<&'a Planted>,
}

/// Learns from examples without an encoder's cosines. Those with them, if any, then adapt a copy.
/// The same examples and seed give the same weights.
pub fn train(examples: Vec<Example>, seed: u64) -> Checker {
    let mut random = Rng::with_seed(seed);
    let (contextual, plain): (Vec<_>, Vec<_>) =
        examples.into_iter().partition(|e| e.comparison.contextual);
    let mut fresh = || optimizer::initial(&mut random);
    let kinds = FindingKind::ALL.iter().map(|_| fresh()).collect();
    let start = Networks { words: fresh(), kinds, bias: 0.0 };
    let plain = learn(start, plain, 1.0, &mut random);
    let contextual = learn(plain.clone(), contextual, 0.5, &mut random);
    Checker { modes: [plain, contextual] }
}

fn learn(mut networks: Networks, examples: Vec<Example>, pace: f32, random: &mut Rng) -> Networks {
    // Every word of a sound pair counts as translated, and none of an unrelated one.
    let count =
        |kind| examples.iter().filter(|e| e.error.map(|error| error.kind) == kind).count() as f32;
    let (sound, unrelated) = (count(None), count(Some(FindingKind::Unrelated)));
    let mut words = Vec::new();
    for example in &examples {
        let (label, weight) = match example.error.map(|error| error.kind) {
            None => (Label::Sound, 1.0),
            Some(FindingKind::Unrelated) => (Label::Error, sound / unrelated),
            Some(_) => continue,
        };
        let features = example.comparison.word_features().into_iter();
        words.extend(
            features.map(|(.., features)| (vec![Item { network: 0, features, label }], weight)),
        );
    }
    fit(std::slice::from_mut(&mut networks.words), words, WORD_EPOCHS, pace, random);

    let faulty = examples.len() as f32 - sound;
    // Some kinds fit few pairs, and swaps, which nothing else finds, count double.
    let balance = |kind: FindingKind| {
        (faulty / 8.0 / count(Some(kind)).max(1.0)).sqrt()
            * if kind == FindingKind::Swap { 2.0 } else { 1.0 }
    };
    let weights: Vec<_> = FindingKind::ALL.iter().map(|&kind| balance(kind)).collect();
    let bag = |Example { mut comparison, error }| {
        comparison.weigh_words(&networks.words);
        let sites = error.map(|error| (error.kind, error.words(comparison.sentences)));
        let item = |candidate: Candidate| Item {
            label: sites
                .as_ref()
                .map_or(Label::Sound, |(kind, sites)| label(&candidate, *kind, sites)),
            network: candidate.kind as usize,
            features: candidate.features,
        };
        let items: Vec<_> = candidates(&comparison).into_iter().map(item).collect();
        let found = error.is_none() || items.iter().any(|item| item.label == Label::Error);
        found.then(|| {
            (items, error.map_or(0.5 * faulty / sound, |error| weights[error.kind as usize]))
        })
    };
    let bags: Vec<_> = examples.into_iter().filter_map(bag).collect();
    tracing::info!(
        sound,
        faulty,
        usable = bags.len(),
        candidates = bags.iter().map(|bag| bag.0.len()).sum::<usize>(),
        "training the checker"
    );
    fit(&mut networks.kinds, bags, EPOCHS, pace, random);
    networks
}

/// What a candidate is, given the kind of the pair's error and its words on each side.
fn label(candidate: &Candidate, kind: FindingKind, sites: &[Vec<Span>; 2]) -> Label {
    let hits = |side: usize| {
        candidate.spans_on(side).map(move |span| sites[side].iter().any(|site| site.overlaps(span)))
    };
    let touches = (0..2).any(|side| hits(side).any(|hit| hit));
    let fits = (0..2).all(|side| sites[side].is_empty() || hits(side).all(|hit| hit));
    match candidate.kind {
        own if own == kind && touches && (fits || kind == FindingKind::Negation) => Label::Error,
        _ if touches => Label::Rival,
        _ => Label::Sound,
    }
}

impl Checker {
    /// Makes the checker as keen as it can be while it flags no more than a given share of each
    /// set of sound pairs. Sets with an encoder's cosines tune that mode, and the rest the other.
    pub fn calibrate(&mut self, sets: &[(Vec<Comparison>, f32)]) {
        let mut shifts = [None::<f32>; 2];
        for (pairs, share) in sets {
            let likeliest = |pair: &Comparison| {
                self.check(pair.clone(), 0.0)
                    .findings
                    .first()
                    .map_or(0.0, |found| found.probability)
            };
            let mut alarms: Vec<_> = pairs.iter().map(likeliest).collect();
            alarms.sort_by(|a, b| b.total_cmp(a));
            let Some(first_silent) = alarms.get((share * pairs.len() as f32) as usize) else {
                continue;
            };
            let logit = |p: f32| (p.clamp(1e-4, 0.9999) / (1.0 - p.clamp(1e-4, 0.9999))).ln();
            let shift = logit(DEFAULT_THRESHOLD) - logit(*first_silent) - 0.01;
            let least = &mut shifts[usize::from(pairs[0].contextual)];
            *least = Some(least.map_or(shift, |least| least.min(shift)));
        }
        self.modes
            .iter_mut()
            .zip(shifts)
            .for_each(|(mode, shift)| mode.bias += shift.unwrap_or(0.0));
    }

    /// This checker, with another's weights for comparisons that have an encoder's cosines.
    pub fn with_contextual_mode_of(self, other: Self) -> Self {
        let ([plain, _], [_, contextual]) = (self.modes, other.modes);
        Self { modes: [plain, contextual] }
    }
}
