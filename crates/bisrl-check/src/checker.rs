//! From candidates to a score and findings.

use bisrl_core::{Finding, FindingKind, Verdict};
use bisrl_maxent::exp;
use serde::{Deserialize, Serialize};

use crate::candidates::{Candidate, candidates};
use crate::network::Network;
use crate::{Comparison, messages};

/// The probability from which a finding is reported, unless the caller names another.
pub const DEFAULT_THRESHOLD: f32 = 0.5;

/// The errors to expect in each content word that has no known translation. Real errors are often
/// too subtle for any finding, and a sentence has more of them the less of it can be verified.
const UNSEEN: f32 = 0.08;

/// The odds of an error grow with this power of a pair's length.
const LENGTH: f32 = 0.6;

const WEIGHTS: &[u8] = include_bytes!("../model/weights.bin");

/// A checker's weights could not be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the checker's weights are damaged")]
#[non_exhaustive]
pub struct DamagedWeights;

/// The networks of one mode.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Networks {
    /// Whether a word lacks a translation.
    pub(crate) words: Network,
    /// Whether a candidate is an error, in the order of [`FindingKind::ALL`].
    pub(crate) kinds: Vec<Network>,
    /// Added to every candidate's log odds. It sets the share of false alarms.
    pub(crate) bias: f32,
}

/// Scores translations and finds their errors.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Checker {
    /// For comparisons without an encoder's cosines, and for those with them.
    pub(crate) modes: [Networks; 2],
}

impl Checker {
    /// The checker that comes with this crate. It learned from Chinese and English.
    ///
    /// # Errors
    /// Only if the build is broken.
    pub fn embedded() -> Result<Self, DamagedWeights> {
        Self::from_bytes(WEIGHTS)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) of the same version wrote.
    ///
    /// # Errors
    /// If the bytes are anything else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DamagedWeights> {
        let config = bincode::config::standard().with_limit::<{ 1 << 22 }>();
        let (checker, _): (Self, _) =
            bincode::serde::decode_from_slice(bytes, config).map_err(|_| DamagedWeights)?;
        let sound = |mode: &Networks| {
            mode.kinds.len() == FindingKind::ALL.len()
                && mode.bias.is_finite()
                && mode.kinds.iter().chain([&mode.words]).all(Network::is_sound)
        };
        if checker.modes.iter().all(sound) { Ok(checker) } else { Err(DamagedWeights) }
    }

    /// The weights, as `model/weights.bin` holds them.
    pub fn to_bytes(&self) -> Vec<u8> {
        // Writing numbers to memory cannot fail.
        bincode::serde::encode_to_vec(self, bincode::config::standard()).unwrap_or_default()
    }

    /// Scores a pair, and lists the errors that are more probable than `threshold`. The score is
    /// the probability that there is none, and does not depend on the threshold.
    pub fn check(&self, mut pair: Comparison, threshold: f32) -> Verdict {
        let [source, target] = pair.sentences;
        let sides = if pair.reversed { [target, source] } else { [source, target] };
        if let Some(verdict) = messages::untranslated(sides[0], sides[1]) {
            return verdict;
        }
        if source.is_empty() || target.is_empty() || source.text == target.text {
            return Verdict::new(1.0, Vec::new());
        }
        let mode = &self.modes[usize::from(pair.contextual)];
        pair.weigh_words(&mode.words);
        let candidates = candidates(&pair);
        // Training has one error in a pair of any length, but a longer translation has more.
        let length = ((source.len() + target.len()) as f32 / 40.0).clamp(0.5, 2.5);
        let prior = mode.bias + LENGTH * length.ln();
        let odds = |c: &Candidate| exp(mode.kinds[c.kind as usize].log_odds(&c.features) + prior);
        let scored: Vec<_> =
            candidates.iter().map(|candidate| (candidate, odds(candidate))).collect();
        let total: f32 = scored.iter().map(|(_, odds)| odds).sum();
        let finding = |(candidate, odds): (&Candidate, f32)| {
            let probability = odds / (1.0 + odds);
            (probability > threshold).then(|| messages::finding(&pair, candidate, probability))
        };
        let mut findings: Vec<Finding> = group(scored).into_iter().filter_map(finding).collect();
        findings.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        // In another sentence everything differs, and saying so once is enough.
        if findings.first().is_some_and(|first| first.kind == FindingKind::Unrelated) {
            findings.truncate(1);
        } else {
            findings.retain(|finding| finding.kind != FindingKind::Unrelated);
        }
        let doubtful = pair.words.iter().flatten().filter(|word| word.class.is_content());
        let unseen: f32 = doubtful.map(|word| 1.0 / (1.0 + exp(-word.missing))).sum();
        Verdict::new(exp(-UNSEEN * unseen) / (1.0 + total), findings)
    }
}

/// Candidates that share words are rival accounts of one error, so their odds add up. Each group
/// is told by the best candidate of its likeliest kind.
fn group(mut scored: Vec<(&Candidate, f32)>) -> Vec<(&Candidate, f32)> {
    const NEGLIGIBLE: f32 = 1e-3;
    scored.retain(|&(_, odds)| odds > NEGLIGIBLE);
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    let is_local = |candidate: &Candidate| candidate.kind != FindingKind::Unrelated;
    let mut groups = Vec::new();
    while let Some(&(best, odds)) = scored.first() {
        let mut members = vec![scored.remove(0)];
        members.extend(
            scored.extract_if(.., |(c, _)| is_local(best) && is_local(c) && best.overlaps(c)),
        );
        let of_kind =
            |kind| members.iter().filter(|(c, _)| c.kind == kind).map(|m| m.1).sum::<f32>();
        let mut chosen = (best, odds);
        for &(candidate, _) in &members {
            if of_kind(candidate.kind) > chosen.1 {
                chosen = (candidate, of_kind(candidate.kind));
            }
        }
        groups.push((chosen.0, members.iter().map(|member| member.1).sum()));
    }
    groups
}
