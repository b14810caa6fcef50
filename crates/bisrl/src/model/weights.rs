//! The few weights that join views and languages. The model file stores them as JSON, by their names.

use bisrl_arg_align::RewardWeights;
use serde::{Deserialize, Serialize};

/// Which network leads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Fast,
    Default,
    Accurate,
}

/// One language's weights. Each array has those for given trees, then those for our own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weights {
    pub(crate) views: [ViewWeights; 2],
    pub(crate) fast: [BlendWeights; 2],
    pub(crate) default: [BlendWeights; 2],
    pub(crate) accurate: [BlendWeights; 2],
    /// Added to the log odds that Yang's labeller identifies an argument, on a dependency tree.
    pub(crate) yang_bias: f32,
}

impl Default for Weights {
    fn default() -> Self {
        let blend =
            |linear, network, encoder, bias| BlendWeights { linear, network, encoder, bias };
        let small = [blend(0.6, 0.4, 0.0, 0.3), blend(0.0, 1.0, 0.0, 0.5)];
        let accurate = [blend(0.5, 0.2, 0.3, 0.3), blend(0.2, 0.35, 0.45, 0.5)];
        Self { views: Default::default(), fast: small, default: small, accurate, yang_bias: 0.0 }
    }
}

impl Weights {
    pub(crate) fn blends_mut(&mut self, mode: Mode) -> &mut [BlendWeights; 2] {
        match mode {
            Mode::Fast => &mut self.fast,
            Mode::Default => &mut self.default,
            Mode::Accurate => &mut self.accurate,
        }
    }

    /// A given tree that is not `trusted` comes from another parser, and gets the mean of the two.
    pub(crate) fn blend(&self, mode: Mode, has_tree: bool, trusted: bool) -> BlendWeights {
        let [given, own] = *self.clone().blends_mut(mode);
        let mean = |part: fn(&BlendWeights) -> f32| 0.5 * (part(&given) + part(&own));
        match (trusted, has_tree) {
            (true, _) => given,
            (false, false) => own,
            (false, true) => BlendWeights {
                linear: mean(|weights| weights.linear),
                network: mean(|weights| weights.network),
                encoder: mean(|weights| weights.encoder),
                bias: mean(|weights| weights.bias),
            },
        }
    }
}

/// Among the linear views, a role's score is the weighted sum of theirs, plus `bias`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct ViewWeights {
    pub(crate) phrase: f32,
    pub(crate) dependency: f32,
    pub(crate) chunk: f32,
    pub(crate) bias: f32,
}

impl Default for ViewWeights {
    fn default() -> Self {
        Self { phrase: 1.0, dependency: 0.0, chunk: 0.0, bias: 0.75 }
    }
}

impl ViewWeights {
    /// The weights of the views that are `kept`, at least one, scaled up to the same sum.
    pub(crate) fn keeping(mut self, kept: [bool; 3]) -> Self {
        if kept == [true; 3] {
            return self;
        }
        let (total, kept) = (self.phrase + self.dependency + self.chunk, kept.map(f32::from));
        let mut weights = [self.phrase * kept[0], self.dependency * kept[1], self.chunk * kept[2]];
        if weights == [0.0; 3] {
            // Views that tuning left out stand in, if no other is left.
            weights = kept;
        }
        let left: f32 = weights.iter().sum();
        [self.phrase, self.dependency, self.chunk] =
            weights.map(|weight| weight * total / left.max(f32::MIN_POSITIVE));
        self
    }
}

/// The same for the linear views together, the small network and the pretrained encoder.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct BlendWeights {
    pub(crate) linear: f32,
    pub(crate) network: f32,
    pub(crate) encoder: f32,
    pub(crate) bias: f32,
}

/// One pair's weights. Each array has those for given trees, then those where a tree is a parser's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Agreement {
    pub(crate) linear: [AgreementWeights; 2],
    pub(crate) neural: [AgreementWeights; 2],
    pub(crate) accurate: [AgreementWeights; 2],
}

/// Whose scores the rewards for agreement are weighed against.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lead {
    Linear,
    Network,
    Encoder,
}

impl Agreement {
    pub(crate) fn of(&self, lead: Lead, parsed: bool) -> &AgreementWeights {
        &[&self.linear, &self.neural, &self.accurate][lead as usize][usize::from(parsed)]
    }

    pub(crate) fn of_mut(&mut self, lead: Lead, parsed: bool) -> &mut AgreementWeights {
        let both = match lead {
            Lead::Linear => &mut self.linear,
            Lead::Network => &mut self.neural,
            Lead::Encoder => &mut self.accurate,
        };
        &mut both[usize::from(parsed)]
    }
}

/// How much the two languages gain by agreeing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct AgreementWeights {
    pub(crate) rewards: RewardWeights,
    /// Projection's least probability of identification; `None` leaves projection out.
    pub(crate) projection: Option<f32>,
}
