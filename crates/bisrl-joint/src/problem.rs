//! Turns one frame, or a pair, into a factor graph.

use std::cmp::Ordering;

use bisrl_core::{Candidate, Correspondence, ScoredFrame};
use dd_core::{Graph, Literal, Variable};

use crate::constraints::Constraints;
use crate::labels::Labels;
use crate::{Objective, Options};

/// A label of each side, by their places, and what they earn as partners.
type Couple = ([usize; 2], f64);

#[derive(Clone, Debug, Default)]
pub(crate) struct Problem {
    pub(crate) graph: Graph,
    /// The source's, or a lone frame's, and the target's.
    pub(crate) labels: [Labels; 2],
    constraints: Constraints,
    couples: Vec<Couple>,
    /// Each partner variable with its label on one side.
    partners: Vec<(usize, Variable)>,
    variables: Vec<Variable>,
}

impl Problem {
    pub(crate) fn set_frame(&mut self, frame: &ScoredFrame, objective: Objective) {
        let labels = &mut self.labels[0];
        self.graph.clear();
        labels.start(frame, objective);
        if objective != Objective::Yang {
            labels.weigh(frame, objective);
        }
        self.constraints.add_frame(&mut self.graph, frame, labels, objective);
    }

    pub(crate) fn set_pair(
        &mut self,
        frames: [&ScoredFrame; 2],
        correspondences: &[Correspondence],
        options: &Options,
    ) {
        let objective = options.objective;
        self.graph.clear();
        self.couples.clear();
        for (labels, frame) in self.labels.iter_mut().zip(frames) {
            labels.start(frame, objective);
        }
        let correspondences = if options.agreement > 0.0 { correspondences } else { &[] };
        if objective == Objective::Yang {
            self.list_forbidden(correspondences);
        } else {
            self.list_rewarded(correspondences, options.agreement.into());
            self.keep_worthwhile(frames, objective);
        }

        // The graph lists the sides in an order that depends on their content alone, so that ties
        // break the same way whichever is the source.
        let sides = if compare(frames[0], frames[1]).is_gt() { [1, 0] } else { [0, 1] };
        self.couples.sort_unstable_by(|(a, a_reward), (b, b_reward)| {
            let key = |labels: &[usize; 2]| sides.map(|side| labels[side]);
            key(a).cmp(&key(b)).then(a_reward.total_cmp(b_reward))
        });
        for side in sides {
            let labels = &mut self.labels[side];
            self.constraints.add_frame(&mut self.graph, frames[side], labels, objective);
        }
        if objective == Objective::Yang {
            self.add_forbidden(sides);
        } else {
            self.add_partners(sides);
        }
    }

    /// The places of the labels that a correspondence's tables are about, in the tables' order.
    fn cells(&self, pair: &Correspondence) -> impl Iterator<Item = [usize; 2]> + use<> {
        let columns = self.labels[1].range(pair.target);
        let rows = self.labels[0].range(pair.source);
        rows.flat_map(move |row| columns.clone().map(move |column| [row, column]))
    }

    fn list_forbidden(&mut self, correspondences: &[Correspondence]) {
        for pair in correspondences {
            let forbidden =
                self.cells(pair).zip(&pair.consistent).filter(|(_, allowed)| !**allowed);
            self.couples.extend(forbidden.map(|(labels, _)| (labels, 0.0)));
        }
    }

    fn list_rewarded(&mut self, correspondences: &[Correspondence], agreement: f64) {
        for pair in correspondences {
            for (labels, &reward) in self.cells(pair).zip(&pair.rewards).filter(|(_, r)| **r > 0.0)
            {
                let reward = agreement * f64::from(reward);
                self.couples.push((labels, reward));
                for (side, label) in self.labels.iter_mut().zip(labels) {
                    side.all[label].best_reward = side.all[label].best_reward.max(reward);
                }
            }
        }
    }

    /// Drops the couples whose reward cannot make up for their labels' margins, and keeps the
    /// labels of the others.
    fn keep_worthwhile(&mut self, frames: [&ScoredFrame; 2], objective: Objective) {
        for (labels, frame) in self.labels.iter_mut().zip(frames) {
            labels.weigh(frame, objective);
        }
        let [source, target] = &mut self.labels;
        self.couples.retain(|&([row, column], reward)| {
            let (source, target) = (&mut source.all[row], &mut target.all[column]);
            let possible = source.is_possible() && target.is_possible();
            let worthwhile =
                possible && reward > -(source.margin.min(0.0) + target.margin.min(0.0));
            source.kept |= worthwhile;
            target.kept |= worthwhile;
            worthwhile
        });
    }

    /// `x[i,m] + y[j,n] ≤ 1` for each inconsistent pair of labels.
    fn add_forbidden(&mut self, sides: [usize; 2]) {
        for (labels, _) in &self.couples {
            let variables = sides.map(|side| self.labels[side].all[labels[side]].variable);
            if let [Some(first), Some(second)] = variables {
                self.graph.add_at_most_one([first, second]);
            }
        }
    }

    /// A variable `z` for each couple, and `Σ z ≤ x` over the couples of each label `x`. This ties
    /// partners to their labels and allows one partner each, more tightly than a factor for each.
    fn add_partners(&mut self, sides: [usize; 2]) {
        self.variables.clear();
        self.variables.extend(self.couples.iter().map(|couple| self.graph.add_variable(couple.1)));
        for side in sides {
            let labels = self.couples.iter().map(|couple| couple.0[side]);
            self.partners.clear();
            self.partners.extend(labels.zip(self.variables.iter().copied()));
            self.partners.sort_unstable();
            for partners in self.partners.chunk_by(|a, b| a.0 == b.0) {
                let unlabelled = self.labels[side].all[partners[0].0].variable.map(|label| !label);
                let partners = partners.iter().map(|partner| Literal::from(partner.1));
                self.graph.add_at_most_one(partners.chain(unlabelled));
            }
        }
    }
}

/// An arbitrary but fixed order of frames.
fn compare(a: &ScoredFrame, b: &ScoredFrame) -> Ordering {
    fn content(candidate: &Candidate) -> impl Iterator<Item = impl Ord> {
        candidate.scores.iter().map(|(role, score)| (candidate.span, score.to_bits(), role))
    }
    let outline = |frame: &ScoredFrame| (frame.predicate, frame.candidates.len(), frame.fixed);
    outline(a).cmp(&outline(b)).then_with(|| {
        a.candidates.iter().flat_map(content).cmp(b.candidates.iter().flat_map(content))
    })
}
