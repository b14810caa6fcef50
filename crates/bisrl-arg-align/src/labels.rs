//! How well two roles go together: their pointwise mutual information, given the predicates.
//!
//! A classifier tells the roles of linked arguments from roles drawn by their frequency, so its
//! log odds estimate `ln p(r, s) − ln p(r)·p(s)`, and smooth it for rare roles and predicates.

use bisrl_core::Role;
use bisrl_maxent::{Binary, Examples, Feature, TrainOptions, feature, hash};
use serde::{Deserialize, Serialize};

use crate::{Error, Example};

/// The roles drawn for each side of each link.
const DRAWS: usize = 4;
const LABEL_VARIANCE: f64 = 1.0;
pub(crate) const MAX_LABEL_SCORE: f32 = 4.0;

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

/// Without a classifier, a role goes with itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Labels(Option<Binary>);

impl Labels {
    pub(crate) fn train<'a>(
        examples: impl Iterator<Item = &'a Example<'a>>,
        seed: u64,
    ) -> Result<Self, Error> {
        let mut links = Vec::new();
        for pair in examples.flat_map(Example::frame_pairs) {
            let lemmas = Lemmas::of(&pair.source.roleset, &pair.target.roleset);
            links.extend(
                pair.arguments().map(|(l, r)| (lemmas, Label::of(&l.role), Label::of(&r.role))),
            );
        }
        if links.is_empty() {
            return Ok(Self(None));
        }
        let (mut set, mut random) = (Examples::new(2), fastrand::Rng::with_seed(seed));
        for &(lemmas, source, target) in &links {
            set.push(&features(lemmas, source, target), 1, 1.0);
            for _ in 0..DRAWS {
                let (_, left, right) = links[random.u64(..links.len() as u64) as usize];
                set.push(&features(lemmas, left, target), 0, 0.5 / DRAWS as f32);
                set.push(&features(lemmas, source, right), 0, 0.5 / DRAWS as f32);
            }
        }
        let mut options = TrainOptions::default();
        options.variance = LABEL_VARIANCE;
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
