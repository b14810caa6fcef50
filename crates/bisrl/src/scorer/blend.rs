//! Several labellers as one: a role's score is the weighted sum of theirs, plus a bias.

use bisrl_core::{Candidate, PredicateKind, Role, ScoredFrame, Span};
use bisrl_phrase_srl::Origin;

use super::Scorer;
use super::neural::NeuralScorer;
use super::phrase::{PhraseScorer, labellers};
use crate::Error;
use crate::model::BlendWeights;
use crate::plan::Plan;
use crate::side::Side;

/// A labeller is taken to put an unlisted role this far below its worst listed one,
const UNLISTED: f32 = 1.5;
/// and at least this far below its best. A blend lists no role that is further below its own best.
const ROLE_BEAM: f32 = 4.5;
/// No labeller's score counts as lower than this, so that none has a veto.
const FLOOR: f32 = -7.0;

struct Member<'a> {
    scorer: Box<dyn Scorer + 'a>,
    weight: f32,
    /// It has learned from verbs alone, and sits out other predicates' frames.
    verbs_only: bool,
}

struct Blend<'a> {
    side: &'a Side<'a>,
    /// The first that takes part in a frame gives a span's head word, and the last the roleset.
    members: Vec<Member<'a>>,
    /// What the weights of those that take part are scaled to add up to.
    total: f32,
    bias: f32,
    predicates: Vec<usize>,
}

/// The scorer of the systems `joint` and `mono`: every view that the model has and the plan keeps.
pub(super) fn of_views<'a>(plan: &Plan, side: &'a Side<'a>) -> Result<Box<dyn Scorer + 'a>, Error> {
    if side.by_network.is_none() && side.by_encoder.is_none() {
        if !plan.has_linear_view() {
            return Err(side.language.lacks("network"));
        }
        return Ok(Box::new(PhraseScorer::new(plan, side)?));
    }
    let trusted = side.origin == Origin::Given || side.uses_constituents;
    let BlendWeights { linear, network, encoder, bias } =
        side.language.weights.blend(plan.mode(), side.has_tree, trusted);
    let mut members = Vec::with_capacity(3);
    if linear > 0.0 && plan.has_linear_view() && labellers(side).labeller.exists() {
        let scorer = Box::new(PhraseScorer::new(plan, side)?);
        members.push(Member { scorer, weight: linear, verbs_only: !side.uses_constituents });
    }
    for (analysis, weight) in [(&side.by_encoder, encoder), (&side.by_network, network)] {
        if let Some(analysis) = analysis {
            let scorer = Box::new(NeuralScorer::new(side, analysis));
            members.push(Member { scorer, weight: weight.max(1e-3), verbs_only: false });
        }
    }
    Ok(Box::new(Blend {
        side,
        members,
        total: linear + network + encoder,
        bias,
        predicates: Vec::new(),
    }))
}

/// The weighted mean of some scores for each word.
fn mean(all: impl Iterator<Item = (f32, Vec<f32>)>) -> Option<Vec<f32>> {
    let (mut sums, mut total) = (None::<Vec<f32>>, 0.0);
    for (weight, scores) in all {
        let sums = sums.get_or_insert_with(|| vec![0.0; scores.len()]);
        sums.iter_mut().zip(scores).for_each(|(sum, score)| *sum += weight * score.max(-20.0));
        total += weight;
    }
    Some(sums?.into_iter().map(|sum| sum / total).collect())
}

/// A labeller's score for a role, whether it lists it or not.
fn score_of(candidate: &Candidate, role: &Role) -> f32 {
    let scores = || candidate.scores.iter().map(|&(_, score)| score);
    let unlisted = || {
        (scores().fold(f32::INFINITY, f32::min) - UNLISTED)
            .min(scores().fold(FLOOR, f32::max) - ROLE_BEAM)
    };
    let listed = candidate.scores.iter().find(|(own, _)| own == role);
    listed.map_or_else(unlisted, |&(_, score)| score).max(FLOOR)
}

impl Blend<'_> {
    /// The places among the members of those that take part in a frame.
    fn taking_part(&self, frame: usize) -> impl Iterator<Item = usize> + Clone {
        let verb = self.side.sentence.predicate_kind(self.predicates[frame]) == PredicateKind::Verb;
        (0..self.members.len()).filter(move |&member| verb || !self.members[member].verbs_only)
    }

    /// `listed` gives a member's own candidate for the span, if it has one. A network refuses a span
    /// that it cannot see, such as one that ends with a tag, and then so does the blend.
    fn candidate(
        &self,
        frame: usize,
        span: Span,
        listed: impl Fn(usize) -> Option<Candidate>,
    ) -> Option<Candidate> {
        let mut views = Vec::with_capacity(self.members.len());
        for at in self.taking_part(frame) {
            let Member { scorer, weight, .. } = &self.members[at];
            views.push((*weight, listed(at).or_else(|| scorer.score_span(frame, span))?));
        }
        let scale = self.total / views.iter().map(|(weight, _)| weight).sum::<f32>();
        let mut scores: Vec<(Role, f32)> = Vec::new();
        for (role, _) in views.iter().flat_map(|(_, candidate)| &candidate.scores) {
            if scores.iter().all(|(known, _)| known != role) {
                let sum: f32 = views
                    .iter()
                    .map(|(weight, candidate)| weight * score_of(candidate, role))
                    .sum();
                scores.push((role.clone(), scale * sum + self.bias));
            }
        }
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        let best = scores.first()?.1;
        scores.retain(|&(_, score)| score >= best - ROLE_BEAM);
        Some(Candidate::new(span, views.first()?.1.head, scores))
    }

    /// Every span that some member lists, with the scores of all.
    fn frame(&self, frame: usize, own: &[Vec<ScoredFrame>]) -> ScoredFrame {
        let frames = self.taking_part(frame).map(|member| &own[member][frame]);
        let mut spans: Vec<_> =
            frames.clone().flat_map(|frame| &frame.candidates).map(|c| c.span).collect();
        spans.sort_unstable();
        spans.dedup();
        let candidate = |span| {
            let listed = |member: usize| {
                own[member][frame].candidates.iter().find(|c| c.span == span).cloned()
            };
            self.candidate(frame, span, listed)
        };
        let roleset = frames.last().map_or("", |frame| &frame.roleset);
        ScoredFrame::new(
            self.predicates[frame],
            roleset,
            spans.into_iter().filter_map(candidate).collect(),
        )
    }
}

impl Scorer for Blend<'_> {
    fn verb_scores(&self) -> Vec<f32> {
        mean(self.members.iter().map(|member| (member.weight, member.scorer.verb_scores())))
            .unwrap_or_default()
    }

    fn predicate_scores(&self) -> Option<Vec<f32>> {
        mean(
            self.members
                .iter()
                .filter_map(|member| Some((member.weight, member.scorer.predicate_scores()?))),
        )
    }

    fn frames(&mut self, predicates: &[usize]) -> Result<Vec<ScoredFrame>, Error> {
        self.predicates = predicates.to_vec();
        let own = self.members.iter_mut().map(|member| member.scorer.frames(predicates));
        let mut own = own.collect::<Result<Vec<_>, _>>()?;
        if let [alone] = &mut own[..] {
            // The default's case: the candidates can stay where they are.
            for Candidate { scores, .. } in alone.iter_mut().flat_map(|frame| &mut frame.candidates)
            {
                scores.iter_mut().for_each(|(_, score)| *score = self.total * *score + self.bias);
                let best = scores.first().map_or(0.0, |&(_, score)| score);
                scores.retain(|&(_, score)| score >= best - ROLE_BEAM);
            }
            return Ok(std::mem::take(alone));
        }
        Ok((0..predicates.len()).map(|frame| self.frame(frame, &own)).collect())
    }

    fn score_span(&self, frame: usize, span: Span) -> Option<Candidate> {
        self.candidate(frame, span, |_| None).filter(|_| !span.contains(self.predicates[frame]))
    }
}
