//! The variables and the hard constraints of one frame.

use bisrl_core::{ScoredFrame, Span};
use dd_core::{Graph, Literal};

use crate::Objective;
use crate::labels::{Label, Labels};

/// Lists that are reused from frame to frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constraints {
    /// The candidates that have variables, each with its span first.
    spans: Vec<(Span, usize)>,
    clique: Vec<(Span, usize)>,
    cores: Vec<Label>,
}

impl Constraints {
    /// Adds a variable for each label that is kept, and the factors among them.
    pub(crate) fn add_frame(
        &mut self,
        graph: &mut Graph,
        frame: &ScoredFrame,
        labels: &mut Labels,
        objective: Objective,
    ) {
        self.spans.clear();
        for label in labels.all.iter_mut().filter(|label| label.kept) {
            label.variable = Some(graph.add_variable(label.score));
            if self.spans.last().is_none_or(|last| last.1 != label.candidate) {
                self.spans.push((label.candidate_in(frame).span, label.candidate));
            }
        }
        if frame.fixed || objective == Objective::Yang {
            for &(_, candidate) in &self.spans {
                graph.add_one_of(labels.variables(candidate));
            }
            return;
        }
        self.forbid_overlap(graph, labels);
        self.forbid_repeated_cores(graph, frame, labels);
        if objective == Objective::Joint {
            order_continuations(graph, frame, labels);
        }
    }

    /// One factor for each maximal set of candidates that share a word. These describe the convex
    /// hull of the non-overlapping choices, and give each candidate at most one role as well.
    fn forbid_overlap(&mut self, graph: &mut Graph, labels: &Labels) {
        self.spans.sort_unstable();
        self.clique.clear();
        for (place, &member) in self.spans.iter().enumerate() {
            self.clique.push(member);
            let next_start = self.spans.get(place + 1).map_or(usize::MAX, |next| next.0.start);
            if self.clique.iter().any(|(span, _)| span.end <= next_start) {
                let variables = || self.clique.iter().flat_map(|member| labels.variables(member.1));
                if variables().nth(1).is_some() {
                    graph.add_at_most_one(variables());
                }
                self.clique.retain(|(span, _)| span.end > next_start);
            }
        }
    }

    fn forbid_repeated_cores(&mut self, graph: &mut Graph, frame: &ScoredFrame, labels: &Labels) {
        self.cores.clear();
        self.cores.extend(labels.all.iter().filter(|l| l.kept && l.role_in(frame).is_core()));
        self.cores.sort_by_key(|label| label.role_in(frame));
        for rivals in self.cores.chunk_by(|a, b| a.role_in(frame) == b.role_in(frame)) {
            if rivals.len() > 1 {
                graph.add_at_most_one(rivals.iter().filter_map(|label| label.variable));
            }
        }
    }
}

/// `x[p, C-X] ≤ Σ_{q before p} x[q, X]`. The predicate counts as a `V`.
fn order_continuations(graph: &mut Graph, frame: &ScoredFrame, labels: &Labels) {
    for later in &labels.all {
        let Some(variable) = later.variable else { continue };
        let Some(base) = later.role_in(frame).continues() else { continue };
        if base == "V" && frame.predicate < later.candidate_in(frame).span.start {
            continue;
        }
        let earlier = labels.all.iter().filter(|l| l.kept && l.is_continued_by(later, frame));
        let earlier = earlier.filter_map(|label| label.variable).map(Literal::from);
        graph.add_at_least_one(earlier.chain([!variable]));
    }
}
