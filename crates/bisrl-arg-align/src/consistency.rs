//! The Argument Alignment model of Yang, Zhou and Zong, section 4.2.

use std::collections::BTreeSet;

use bisrl_core::{Argument, Correspondence, Frame, Role, ScoredFrame, Sentence};
use bisrl_maxent::{Binary, Examples, Feature, TrainOptions, feature, hash};
use serde::{Deserialize, Serialize};

use crate::category::category;
use crate::labels::Lemmas;
use crate::{Error, Example};

/// Yang's maximum entropy model of whether two aligned arguments may have two roles.
///
/// Its features are the two roles: alone, with the two predicates, and with the two syntactic
/// tags. The default is untrained, and holds a role consistent only with itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Consistency(Option<Binary>);

/// What the features see beside the roles.
#[derive(Debug, Clone, Copy)]
struct Context {
    lemmas: Lemmas,
    tags: [u64; 2],
}

impl Context {
    fn of_arguments(sides: [(&Sentence, &Frame, &Argument); 2]) -> Self {
        let tags = sides.map(|(sentence, _, a)| hash(category(sentence, a.span, a.head)));
        Self { lemmas: Lemmas::of(&sides[0].1.roleset, &sides[1].1.roleset), tags }
    }

    fn features(self, source: &Role, target: &Role) -> [Feature; 4] {
        let (source, target) = (hash(source.as_str()), hash(target.as_str()));
        [
            // The bias.
            feature(0, []),
            feature(1, [source, target]),
            feature(2, [source, target, self.lemmas.0[0], self.lemmas.0[1]]),
            feature(3, [source, target, self.tags[0], self.tags[1]]),
        ]
    }
}

/// One example of the classifier, with the pair that it comes from.
struct Sample<'a> {
    pair: usize,
    context: Context,
    roles: [&'a Role; 2],
    consistent: bool,
}

impl Consistency {
    /// Trains for 300 iterations with a Gaussian prior of 1. Each link is a positive example,
    /// and gives a negative one by a random change of one side's role.
    ///
    /// # Errors
    /// If the classifier cannot be trained.
    pub fn train(examples: &[Example], seed: u64) -> Result<Self, Error> {
        Self::fit(samples(examples, seed).iter())
    }

    /// The accuracy, from 0 to 1, over the positive and negative examples of `folds` held-out
    /// parts. A sentence pair's examples stay in one part.
    ///
    /// # Errors
    /// If there are fewer than two folds, or more folds than pairs with linked arguments.
    pub fn cross_validate(examples: &[Example], folds: usize, seed: u64) -> Result<f64, Error> {
        let samples = samples(examples, seed);
        let pairs = samples.last().map_or(0, |sample| sample.pair + 1);
        if !(2..=pairs).contains(&folds) {
            return Err(Error::Folds { folds, pairs });
        }
        let mut right = 0;
        for fold in 0..folds {
            let held = |sample: &&Sample| sample.pair % folds == fold;
            let model = Self::fit(samples.iter().filter(|sample| !held(sample)))?;
            let verdict = |s: &Sample| model.probability(s.context, s.roles[0], s.roles[1]) > 0.5;
            right += samples.iter().filter(held).filter(|s| verdict(s) == s.consistent).count();
        }
        Ok(right as f64 / samples.len() as f64)
    }

    /// Yang's hard constraint: fills `consistent` for each of these pairs of candidates. A pair
    /// that is out of range is left alone.
    pub fn constrain(
        &self,
        source: (&Sentence, &ScoredFrame),
        target: (&Sentence, &ScoredFrame),
        pairs: &mut [Correspondence],
    ) {
        for pair in pairs {
            pair.consistent = self.table(source, target, pair).map(|p| p > 0.5).collect();
        }
    }

    /// Zhuang and Zong's soft term: fills `rewards` for each of these pairs of candidates with
    /// `weight` times the probability that the two roles are consistent.
    pub fn reward(
        &self,
        source: (&Sentence, &ScoredFrame),
        target: (&Sentence, &ScoredFrame),
        pairs: &mut [Correspondence],
        weight: f32,
    ) {
        for pair in pairs {
            pair.rewards = self.table(source, target, pair).map(|p| weight * p).collect();
        }
    }

    pub(crate) fn holds(&self, sides: [(&Sentence, &Frame, &Argument); 2]) -> bool {
        self.probability(Context::of_arguments(sides), &sides[0].2.role, &sides[1].2.role) > 0.5
    }

    fn table(
        &self,
        source: (&Sentence, &ScoredFrame),
        target: (&Sentence, &ScoredFrame),
        pair: &Correspondence,
    ) -> impl Iterator<Item = f32> {
        let both = source.1.candidates.get(pair.source).zip(target.1.candidates.get(pair.target));
        both.into_iter().flat_map(move |(left, right)| {
            let sides = [(source.0, left), (target.0, right)];
            let tags = sides.map(|(sentence, c)| hash(category(sentence, c.span, c.head)));
            let context =
                Context { lemmas: Lemmas::of(&source.1.roleset, &target.1.roleset), tags };
            left.scores.iter().flat_map(move |(first, _)| {
                right.scores.iter().map(move |(second, _)| self.probability(context, first, second))
            })
        })
    }

    fn probability(&self, context: Context, source: &Role, target: &Role) -> f32 {
        match &self.0 {
            Some(model) => model.probability(&context.features(source, target)),
            None => f32::from(source == target),
        }
    }

    fn fit<'a>(samples: impl Iterator<Item = &'a Sample<'a>>) -> Result<Self, Error> {
        let mut set = Examples::new(2);
        for Sample { context, roles, consistent, .. } in samples {
            set.push(&context.features(roles[0], roles[1]), usize::from(*consistent), 1.0);
        }
        if set.is_empty() {
            return Ok(Self(None));
        }
        let mut options = TrainOptions::default();
        (options.iterations, options.variance) = (300, 1.0);
        (options.tolerance, options.prune) = (1e-7, 0.0);
        Ok(Self(Some(Binary::train(&set, &options)?)))
    }
}

/// The examples of each pair in turn. Pairs with no link have no number.
fn samples<'a>(examples: &[Example<'a>], seed: u64) -> Vec<Sample<'a>> {
    let linked = examples.iter().filter(|e| e.frame_pairs().any(|frames| !frames.links.is_empty()));
    let mut samples = Vec::new();
    for (pair, example) in linked.enumerate() {
        for frames in example.frame_pairs() {
            samples.extend(frames.arguments().map(|(left, right)| {
                let sides =
                    [(example.source, frames.source, left), (example.target, frames.target, right)];
                let (context, roles) = (Context::of_arguments(sides), [&left.role, &right.role]);
                Sample { pair, context, roles, consistent: true }
            }));
        }
    }
    let seen = [0, 1].map(|side| samples.iter().map(|s| s.roles[side]).collect::<BTreeSet<_>>());
    let mut random = fastrand::Rng::with_seed(seed);
    let changed = |sample: &Sample<'a>| {
        let (side, mut roles) = (usize::from(random.bool()), sample.roles);
        let others: Vec<_> = seen[side].iter().filter(|role| **role != roles[side]).collect();
        roles[side] = others.get(random.u64(..others.len().max(1) as u64) as usize)?;
        Some(Sample { roles, consistent: false, ..*sample })
    };
    let negatives: Vec<_> = samples.iter().filter_map(changed).collect();
    samples.extend(negatives);
    samples.sort_by_key(|sample| sample.pair);
    samples
}
