//! Parts of speech, by a conditional random field whose lattice is pruned word by word.

mod features;
mod lattice;
mod tagset;

use bisrl_core::Token;
use bisrl_maxent::{Batch, Feature, Weights, exp, softmax};
use serde::{Deserialize, Serialize};

use crate::TrainOptions;
use crate::learner::{Hyperparameters, Learner, best};
use crate::lexicon::Lexicon;
use features::Word;
use lattice::{Column, marginals};
pub(crate) use tagset::{Tagset, is_tagged};

const HYPERPARAMETERS: Hyperparameters =
    Hyperparameters { rate: 0.4, damping: 1.0, dropout: 0.25, prune: 0.06 };
/// The weight in the loss of each word's own softmax, which keeps the pruning safe.
const LOCAL_LOSS: f32 = 0.15;
const TRANSITION_RATE: f32 = 0.15;
/// One training sentence in this many is shown without its capitals.
const CASELESS_EVERY: usize = 11;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tagger {
    spaced: bool,
    weights: Weights,
    /// `e^score` of each pair of adjacent tags.
    transitions: Vec<f32>,
}

impl Tagger {
    pub(crate) fn train(
        sentences: &[&[Token]],
        tagset: &Tagset,
        lexicon: &Lexicon,
        spaced: bool,
        options: &TrainOptions,
    ) -> Self {
        let example = |&tokens: &&'_ [Token]| {
            let tags: Option<Vec<_>> = tokens.iter().map(|token| tagset.nearest(token)).collect();
            tags.map(|tags| (features::words(tokens, lexicon, spaced), tags))
        };
        let examples: Vec<_> = sentences.iter().map(example).collect();
        let mut trainer = Trainer {
            spaced,
            tags: tagset.len(),
            learner: Learner::new(tagset.len(), HYPERPARAMETERS),
            transitions: vec![(1.0, 1.0); tagset.len() * tagset.len()],
        };
        let schedule = options.schedule(examples.len(), options.short_epochs());
        for (step, index) in schedule.into_iter().enumerate() {
            let Some((words, tags)) = &examples[index] else { continue };
            if spaced && step % CASELESS_EVERY == 0 {
                let words = words.iter().zip(sentences[index]);
                let words: Vec<_> = words.map(|(word, token)| word.caseless(&token.norm)).collect();
                trainer.learn(&words, tags);
            } else {
                trainer.learn(words, tags);
            }
        }
        let transitions = trainer.transitions.iter().map(|transition| transition.0).collect();
        Self { spaced, weights: trainer.learner.finish(), transitions }
    }

    /// Fills in the tags that one sentence's words lack, in keeping with those that they have.
    pub(crate) fn tag(&self, tokens: &mut [Token], tagset: &Tagset, lexicon: &Lexicon) {
        let words = features::words(tokens, lexicon, self.spaced);
        let mut batch = Batch::new();
        for at in 0..words.len() {
            batch.push_with(|out| features::extract(&words, at, self.spaced, out));
        }
        let mut scores = self.weights.score_batch(&mut batch);
        let column = |(token, scores): (&Token, &mut [f32])| {
            let known = tagset.len().min(scores.len());
            if is_tagged(token) {
                favour_given(token, tagset, &mut scores[..known]);
            }
            Column::new(&scores[..known])
        };
        let rows = scores.chunks_exact_mut(self.weights.classes());
        let columns: Vec<_> = tokens.iter().zip(rows).map(column).collect();
        let transition = |from: usize, to: usize| {
            self.transitions.get(from * tagset.len() + to).copied().unwrap_or(1.0)
        };
        let marginals = marginals(&columns, transition, |_, _, _| {});
        for ((token, column), marginal) in tokens.iter_mut().zip(&columns).zip(marginals) {
            let tags = column.tags();
            let (upos, xpos) = tagset.names(tags[best(&marginal[..tags.len()])]);
            for (own, found) in [(&mut token.upos, upos), (&mut token.xpos, xpos)] {
                if own.is_empty() {
                    own.push_str(found);
                }
            }
        }
    }
}

/// Puts the tags that share a name with the word's own beyond the reach of all others.
fn favour_given(token: &Token, tagset: &Tagset, scores: &mut [f32]) {
    for (tag, score) in scores.iter_mut().enumerate() {
        let (upos, xpos) = tagset.names(tag);
        *score += 200.0 * f32::from(*upos == token.upos) + 100.0 * f32::from(*xpos == token.xpos);
    }
}

struct Trainer {
    spaced: bool,
    tags: usize,
    learner: Learner,
    /// `e^score` of each pair of tags, and the sum of its squared gradients.
    transitions: Vec<(f32, f32)>,
}

impl Trainer {
    fn learn(&mut self, words: &[Word], gold: &[usize]) {
        self.learner.advance();
        let mut features: Vec<Vec<Feature>> = vec![Vec::new(); words.len()];
        let mut scores = vec![0.0; words.len() * self.tags];
        let mut columns = Vec::with_capacity(words.len());
        for (at, scores) in scores.chunks_mut(self.tags).enumerate() {
            features::extract(words, at, self.spaced, &mut features[at]);
            self.learner.add(&features[at], scores);
            columns.push(Column::new(scores));
            columns[at].keep(gold[at], scores);
        }
        let mut gradients = Vec::new();
        let transition = |from: usize, to: usize| self.transitions[from * self.tags + to].0;
        let marginals = marginals(&columns, transition, |at, pair, probability| {
            let right = pair == [gold[at - 1], gold[at]];
            gradients.push((pair[0] * self.tags + pair[1], f32::from(right) - probability));
        });
        for (pair, gradient) in gradients {
            let (potential, squares) = &mut self.transitions[pair];
            *squares += gradient * gradient;
            *potential *= exp(TRANSITION_RATE * gradient / squares.sqrt());
        }
        for (at, probabilities) in scores.chunks_mut(self.tags).enumerate() {
            softmax(probabilities);
            probabilities.iter_mut().for_each(|probability| *probability *= LOCAL_LOSS);
            for (&tag, marginal) in columns[at].tags().iter().zip(marginals[at]) {
                probabilities[tag] += (1.0 - LOCAL_LOSS) * marginal;
            }
            self.learner.correct(&features[at], probabilities, gold[at]);
        }
    }
}
