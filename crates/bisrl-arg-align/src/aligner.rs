use bisrl_core::{ArgumentLink, Correspondence, Frame, Pair, ScoredFrame, Sentence};
use serde::{Deserialize, Serialize};

use crate::labels::{Labels, RoleLink};
use crate::matching::{Matcher, Problem};
use crate::{Consistency, Error, Evidence, Example, RewardWeights};
use crate::{arguments, links, predicates, rewards};

/// The probability from which two predicates are paired.
const PAIRED: f32 = 0.35;
/// The probability from which two arguments are linked.
const LINKED: f32 = 0.55;
/// The matcher of arguments learns from role scores that did not see its example.
const FOLDS: usize = 4;

/// How to train an [`ArgumentAligner`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TrainOptions {
    /// The variance of the Gaussian prior around the untrained weights.
    pub variance: f32,
    /// Seeds the sampling of negative examples.
    pub seed: u64,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self { variance: 1.0, seed: 1 }
    }
}

/// The model of one pair of languages, in one order.
///
/// The default is untrained. It trusts the word links and expects a role to keep its name, which
/// suits two sentences of one language.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ArgumentAligner {
    predicates: Matcher<{ predicates::FEATURES }>,
    arguments: Matcher<{ arguments::FEATURES }>,
    labels: Labels,
    consistency: Consistency,
}

impl Default for ArgumentAligner {
    fn default() -> Self {
        Self {
            predicates: predicates::UNTRAINED,
            arguments: arguments::UNTRAINED,
            labels: Labels::default(),
            consistency: Consistency::default(),
        }
    }
}

impl ArgumentAligner {
    /// Learns from pairs with gold frames and links. With no examples it gives the default.
    ///
    /// # Errors
    /// If the variance is not a positive number.
    pub fn train(examples: &[Example], options: &TrainOptions) -> Result<Self, Error> {
        if !(1e-6..=1e6).contains(&options.variance) {
            return Err(Error::BadOption("variance"));
        }
        let (mut of_predicates, mut of_arguments) = (Vec::new(), Vec::new());
        for fold in 0..FOLDS {
            let part = |held| {
                examples.iter().enumerate().filter(move |(at, _)| (at % FOLDS == fold) == held)
            };
            let links = part(false).flat_map(|(_, example)| RoleLink::of_example(example));
            let labels = Labels::train(&Vec::from_iter(links), options.seed)?;
            for (_, example) in part(true) {
                let [source, target] = [example.source, example.target].map(|s| (s, &s.frames[..]));
                let edges = predicates::edges(source, target, &example.evidence);
                let gold = example.frame_pairs().map(|pair| pair.places).collect();
                of_predicates.push(Problem { edges, gold });
                of_arguments.extend(example.frame_pairs().map(|pair| Problem {
                    edges: arguments::edges(pair.source, pair.target, &example.evidence, &labels),
                    gold: pair.links,
                }));
            }
        }
        let links = Vec::from_iter(examples.iter().flat_map(RoleLink::of_example));
        Ok(Self {
            predicates: predicates::UNTRAINED.trained(&of_predicates, options.variance),
            arguments: arguments::UNTRAINED.trained(&of_arguments, options.variance),
            labels: Labels::train(&links, options.seed)?,
            consistency: Consistency::train(examples, options.seed)?,
        })
    }

    /// Learns anew which roles go together: from the examples, and from linked pairs whose sides a
    /// model labelled alone. Those can be many, and so show the conventions of rare predicates.
    ///
    /// # Errors
    /// If the classifier cannot be trained.
    pub fn learn_roles(
        &mut self,
        examples: &[Example],
        model_labelled: &[Pair],
        options: &TrainOptions,
    ) -> Result<(), Error> {
        let mut links = Vec::from_iter(examples.iter().flat_map(RoleLink::of_example));
        links.extend(model_labelled.iter().flat_map(RoleLink::of_model_labelled));
        self.labels = Labels::train(&links, options.seed)?;
        Ok(())
    }

    /// The frames that translate each other, one to one: their places in the two lists,
    /// and the probability. Frames that share only their place in the sentence are not paired.
    pub fn pair_predicates(
        &self,
        source: (&Sentence, &[Frame]),
        target: (&Sentence, &[Frame]),
        evidence: &Evidence,
    ) -> Vec<(usize, usize, f32)> {
        let mut pairs =
            self.predicates.choose(&predicates::edges(source, target, evidence), PAIRED);
        pairs
            .retain(|pair| predicates::are_related(&source.1[pair.0], &target.1[pair.1], evidence));
        pairs
    }

    /// The candidates of two paired frames that may be partners, with a reward for each pair of
    /// their roles.
    pub fn correspondences(
        &self,
        source: &ScoredFrame,
        target: &ScoredFrame,
        evidence: &Evidence,
        weights: &RewardWeights,
    ) -> Vec<Correspondence> {
        rewards::correspondences(source, target, evidence, &self.labels, weights)
    }

    /// The arguments of two paired frames that translate each other, one to one. A link's
    /// `overlap` is that of the hard alignment, so it is 0 for two arguments with no word link.
    pub fn link_arguments(
        &self,
        source: (&Sentence, &Frame),
        target: (&Sentence, &Frame),
        evidence: &Evidence,
    ) -> Vec<ArgumentLink> {
        let edges = arguments::edges(source.1, target.1, evidence, &self.labels);
        let chosen = self.arguments.choose(&edges, LINKED).into_iter();
        let mut ends: Vec<_> = chosen.map(|(row, column, _)| (row, column)).collect();
        links::follow_words(&mut ends, [source.1, target.1], evidence);
        let negators = links::negators([source, target]);
        if let Some((row, column)) = negators {
            ends.retain(|other| other.0 != row && other.1 != column);
            ends.insert(ends.partition_point(|other| other.0 < row), (row, column));
        }
        let link = |(row, column): (usize, usize)| {
            let (left, right) = (&source.1.arguments[row], &target.1.arguments[column]);
            let overlap = evidence.overlap(left.span, right.span).hard_share();
            let sides = [(source.0, source.1, left), (target.0, target.1, right)];
            // A modifier means the same for every predicate, however seldom training saw it.
            let consistent = negators == Some((row, column))
                || left.role == right.role && !left.role.is_core()
                || self.consistency.holds(sides);
            let mut link = ArgumentLink::new(row, column, overlap, consistent);
            link.similarity = evidence.similarity(left.span, right.span);
            link
        };
        let mut links: Vec<_> = ends.into_iter().map(link).collect();
        links::mark_traded_roles(&mut links, [source.1, target.1]);
        links
    }

    /// Yang's model of which roles are consistent.
    pub fn consistency(&self) -> &Consistency {
        &self.consistency
    }
}
