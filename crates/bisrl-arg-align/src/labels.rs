//! How well two roles go together: their pointwise mutual information, given the predicates.
//!
//! A classifier tells the roles of linked arguments from roles drawn by their frequency, so its
//! log odds estimate `ln p(r, s) − ln p(r)·p(s)`, and smooth it for rare roles and predicates.

use bisrl_core::{Argument, ArgumentLink, Frame, Link, Pair, Role};
use bisrl_maxent::{Binary, Examples, Feature, TrainOptions, feature, hash};
use serde::{Deserialize, Serialize};

use crate::{Error, Example};

/// The roles drawn for each side of each link.
const DRAWS: usize = 4;
const LABEL_VARIANCE: f64 = 1.0;
pub(crate) const MAX_LABEL_SCORE: f32 = 4.0;
/// A feature needs one more use for each so many links, which keeps the table small.
const LINKS_PER_USE: usize = 20_000;
/// A model-labelled link counts for this much of a gold one,
const MODEL_LABELLED: f32 = 0.3;
/// if this share of its word links lies within it,
const ALIGNED: f32 = 0.6;
/// and both roles are this probable.
const SURE: f32 = 0.6;

/// A role as the features see it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Label {
    name: u64,
    core: bool,
}

impl Label {
    #[inline]
    pub(crate) fn of(role: &Role) -> Self {
        Self { name: hash(role.as_str()), core: role.is_core() }
    }
}

/// The hashes of the two frames' lemmas.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lemmas(pub(crate) [u64; 2]);

impl Lemmas {
    pub(crate) fn of(source: &str, target: &str) -> Self {
        Self([source, target].map(|set| hash(set.rsplit_once('.').map_or(set, |split| split.0))))
    }
}

/// The roles of two linked arguments.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RoleLink {
    lemmas: Lemmas,
    roles: [Label; 2],
    weight: f32,
}

impl RoleLink {
    fn new(frames: [&Frame; 2], arguments: [&Argument; 2], weight: f32) -> Self {
        let lemmas = Lemmas::of(&frames[0].roleset, &frames[1].roleset);
        Self { lemmas, roles: arguments.map(|argument| Label::of(&argument.role)), weight }
    }

    pub(crate) fn of_example(example: &Example) -> impl Iterator<Item = Self> {
        example.frame_pairs().flat_map(|pair| {
            let frames = [pair.source, pair.target];
            Vec::from_iter(pair.arguments().map(|(l, r)| Self::new(frames, [l, r], 1.0)))
        })
    }

    /// The links of a model-labelled pair that its words bear out, and whose roles are sure.
    pub(crate) fn of_model_labelled(pair: &Pair) -> impl Iterator<Item = Self> {
        let of_frames = |link: &Link| {
            let target = pair.target.as_ref()?;
            let frames = [pair.source.frames.get(link.source)?, target.frames.get(link.target)?];
            let aligned = link.arguments.iter().filter(|link| link.overlap >= ALIGNED);
            let of_arguments = |link: &ArgumentLink| {
                let [source, target] = frames.map(|frame| &frame.arguments);
                let both = [source.get(link.source)?, target.get(link.target)?];
                let sure = both.iter().all(|argument| argument.probability >= SURE);
                sure.then(|| Self::new(frames, both, MODEL_LABELLED))
            };
            Some(Vec::from_iter(aligned.filter_map(of_arguments)))
        };
        pair.links.iter().filter_map(of_frames).flatten()
    }
}

/// Without a classifier, a role goes with itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Labels(Option<Binary>);

impl Labels {
    pub(crate) fn train(links: &[RoleLink], seed: u64) -> Result<Self, Error> {
        if links.is_empty() {
            return Ok(Self(None));
        }
        let (mut set, mut random) = (Examples::new(2), fastrand::Rng::with_seed(seed));
        for &RoleLink { lemmas, roles: [source, target], weight } in links {
            set.push(&features(lemmas, source, target), 1, weight);
            for _ in 0..DRAWS {
                let [left, right] = links[random.u64(..links.len() as u64) as usize].roles;
                set.push(&features(lemmas, left, target), 0, 0.5 * weight / DRAWS as f32);
                set.push(&features(lemmas, source, right), 0, 0.5 * weight / DRAWS as f32);
            }
        }
        let mut options = TrainOptions::default();
        options.variance = LABEL_VARIANCE;
        options.min_count = 1 + (links.len() / LINKS_PER_USE) as u32;
        Ok(Self(Some(Binary::train(&set, &options)?)))
    }

    #[inline]
    pub(crate) fn score(&self, lemmas: Lemmas, source: Label, target: Label) -> f32 {
        match &self.0 {
            Some(model) => model
                .log_odds(&features(lemmas, source, target))
                .clamp(-MAX_LABEL_SCORE, MAX_LABEL_SCORE),
            None if source.name == target.name => 1.5,
            None if source.core == target.core => -0.7,
            None => -2.0,
        }
    }
}

#[inline]
fn features(Lemmas(lemmas): Lemmas, source: Label, target: Label) -> [Feature; 4] {
    [
        feature(0, [source.name == target.name, source.core, target.core].map(u64::from)),
        feature(1, [source.name, target.name]),
        feature(2, [source.name, target.name, lemmas[0]]),
        feature(3, [source.name, target.name, lemmas[1]]),
    ]
}
