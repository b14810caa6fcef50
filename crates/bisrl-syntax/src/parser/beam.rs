//! Beam search over parser states.

use bisrl_maxent::Feature;

use super::features::{Visitor, visit};
use super::state::{ACTIONS, Action, SHIFT, States};
use super::words::Words;
use crate::learner::Scorer;

pub(super) type Scores = [f32; ACTIONS];

/// How many groups of features have their scores remembered.
const MEMORY: usize = 512;

pub(super) struct Search<'a, S> {
    words: &'a Words,
    scorer: &'a S,
    pub(super) states: States,
    /// The states of the current step, best first. There is at least one.
    pub(super) beam: Vec<u32>,
    candidates: Vec<(f32, u32, Action)>,
    memory: Box<[(u64, Scores); MEMORY]>,
}

impl<'a, S: Scorer> Search<'a, S> {
    pub(super) fn new(words: &'a Words, scorer: &'a S, width: usize) -> Self {
        Self {
            words,
            scorer,
            states: States::with_capacity(words.len() * 2 * (width + 1)),
            beam: vec![0],
            candidates: Vec::with_capacity(width * ACTIONS),
            memory: Box::new([(0, [0.0; ACTIONS]); MEMORY]),
        }
    }

    /// The score of each action in a state.
    #[inline]
    pub(super) fn scores(&mut self, state: u32) -> Scores {
        let mut sum = Sum { scorer: self.scorer, memory: &mut self.memory, scores: [0.0; ACTIONS] };
        if self.states.allowed(state, self.words.len()) != 1 << SHIFT {
            visit(self.words, &self.states, state, &mut sum);
        }
        sum.scores
    }

    /// Takes one step, and keeps at most `width` states within `reach` of the best. `bonus` is
    /// added to the score of an action in a state.
    pub(super) fn advance(
        &mut self,
        width: usize,
        reach: f32,
        bonus: impl Fn(&States, u32, Action) -> f32,
    ) {
        self.candidates.clear();
        let mut floor = f32::NEG_INFINITY;
        for at in 0..self.beam.len() {
            let state = self.beam[at];
            let (scores, allowed) =
                (self.scores(state), self.states.allowed(state, self.words.len()));
            for action in (0..ACTIONS as Action).filter(|action| allowed >> action & 1 == 1) {
                let gain = scores[usize::from(action)] + bonus(&self.states, state, action);
                let score = self.states[state].score + gain;
                if score >= floor || self.candidates.is_empty() {
                    floor = floor.max(score - reach);
                    self.candidates.push((score, state, action));
                }
            }
        }
        self.candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.beam.clear();
        for &(score, state, action) in &self.candidates {
            if self.beam.len() == width || score < floor && !self.beam.is_empty() {
                break;
            }
            let next = self.states.after(state, action, score);
            if self.beam.iter().all(|&kept| self.states[kept].stack_key != next.stack_key) {
                self.beam.push(self.states.push(next));
            }
        }
    }
}

struct Sum<'a, S> {
    scorer: &'a S,
    memory: &'a mut [(u64, Scores); MEMORY],
    scores: Scores,
}

impl<S: Scorer> Visitor for Sum<'_, S> {
    #[inline(always)]
    fn group<const N: usize>(&mut self, key: u64, features: impl FnOnce() -> [Feature; N]) {
        let (known, scores) = &mut self.memory[(key >> 20) as usize % MEMORY];
        if *known != key {
            (*known, *scores) = (key, [0.0; ACTIONS]);
            self.scorer.add(&features(), scores);
        }
        self.scores.iter_mut().zip(scores).for_each(|(sum, score)| *sum += *score);
    }
}
