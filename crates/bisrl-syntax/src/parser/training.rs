//! Trains the parser's transitions by max-violation updates with a margin.

use bisrl_maxent::{Feature, Weights};

use super::beam::Search;
use super::features::{Visitor, visit};
use super::state::{ACTIONS, Action, FIRST_RIGHT, SHIFT, States, derivation};
use super::{Example, Words};
use crate::TrainOptions;
use crate::learner::{Learner, Regime};

const REGIME: Regime = Regime { rate: 0.05, damping: 4.0, dropout: 0.15, prune: 0.015 };
/// What an action gets on top of its score for each arc that it loses.
const MARGIN: f32 = 1.0;
/// The same for an arc that has the right head and the wrong label.
const LABEL_MARGIN: f32 = 0.3;
const REACH: f32 = 8.0;

/// A feature, an action, and whether it belongs to the right derivation or the wrong one.
type Change = (Feature, Action, i8);

pub(super) fn train(examples: &[Example], width: usize, options: &TrainOptions) -> Weights {
    let derivations: Vec<_> = examples.iter().map(|e| derivation(&e.heads, &e.relations)).collect();
    let mut learner = Learner::new(ACTIONS, REGIME);
    let (mut changes, mut direction) = (Vec::new(), Vec::new());
    for index in options.schedule(examples.len(), options.epochs) {
        learner.advance();
        changes.clear();
        find_changes(&examples[index], &derivations[index], &learner, width, &mut changes);
        changes.sort_unstable_by_key(|change| change.0);
        for same in changes.chunk_by(|a, b| a.0 == b.0) {
            let mut sums = [0.0; ACTIONS];
            same.iter().for_each(|change| sums[usize::from(change.1)] += f32::from(change.2));
            direction.clear();
            direction.extend(sums.into_iter().enumerate().filter(|(_, sum)| *sum != 0.0));
            learner.update(&[same[0].0], &direction);
        }
    }
    learner.finish()
}

/// Finds the step where the best state outscores the right one by most, and lists the features of
/// both derivations up to there.
fn find_changes(
    example: &Example,
    actions: &[Action],
    learner: &Learner,
    width: usize,
    changes: &mut Vec<Change>,
) {
    let words = &example.words;
    let mut search = Search::new(words, learner, width);
    let (mut gold, mut worst) = (0, (0.0, 0, 0));
    for &action in actions {
        let score = search.states[gold].score + search.scores(gold)[usize::from(action)];
        gold = search.states.push(search.states.after(gold, action, score));
        search.advance(width, REACH, |states, state, action| cost(example, states, state, action));
        let violation = search.states[search.beam[0]].score - score;
        if violation > worst.0 {
            worst = (violation, gold, search.beam[0]);
        }
    }
    let states = &search.states;
    for (right, wrong) in states.path(worst.1).zip(states.path(worst.2)) {
        let same_stack = states[right.previous].stack_key == states[wrong.previous].stack_key;
        if !same_stack || right.action != wrong.action {
            list(
                words,
                states,
                right.previous,
                &mut List { action: right.action, sign: 1, changes },
            );
            list(
                words,
                states,
                wrong.previous,
                &mut List { action: wrong.action, sign: -1, changes },
            );
        }
    }
}

fn cost(example: &Example, states: &States, state: u32, action: Action) -> f32 {
    if action == SHIFT {
        return 0.0;
    }
    let (top, under) = (states[state].head, states[states[state].below].head);
    let (head, child) = if action < FIRST_RIGHT { (top, under) } else { (under, top) };
    if example.heads[usize::from(child)] != head {
        MARGIN
    } else {
        LABEL_MARGIN * f32::from(example.arcs[usize::from(child)] != action)
    }
}

fn list(words: &Words, states: &States, state: u32, list: &mut List) {
    if states.allowed(state, words.len()) != 1 << SHIFT {
        visit(words, states, state, list);
    }
}

struct List<'a> {
    action: Action,
    sign: i8,
    changes: &'a mut Vec<Change>,
}

impl Visitor for List<'_> {
    fn group<const N: usize>(&mut self, _: u64, features: impl FnOnce() -> [Feature; N]) {
        self.changes.extend(features().map(|feature| (feature, self.action, self.sign)));
    }
}
