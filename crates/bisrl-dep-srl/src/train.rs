//! Averaged Passive-Aggressive training (Crammer and others, 2006).

use std::collections::BTreeMap;

use bisrl_core::{Chunk, Frame, Role, Rolesets, Sentence};

use crate::features::{ChunkView, DependencyView, Features, Predicate, words_of};
use crate::instance::{Instance, Question, nearby_words};
use crate::lexicon::Lexicon;
use crate::model::Model;
use crate::parameters::{Averaged, Key, Parameters, Trained};
use crate::search::{Labelling, rerank};
use crate::{Error, TrainOptions};

/// Only the commonest roles are learned: rarer ones are never chosen, and every role costs time.
const MAX_ROLES: usize = 255;
/// A role is learned if it is at least one argument in this many.
const RAREST_ROLE: usize = 4000;

/// A predicate with its right answer.
struct Example {
    sentence: usize,
    question: Question,
    gold: Labelling,
}

pub(crate) fn train(
    corpus: &[(&Sentence, &[Chunk])],
    rolesets: &Rolesets,
    options: &TrainOptions,
) -> Result<Model, Error> {
    let require = |holds: bool, name| holds.then_some(()).ok_or(Error::BadOption(name));
    require(options.aggressiveness > 0.0, "aggressiveness")?;
    require(options.prune >= 0.0, "prune")?;
    let sentences: Vec<&Sentence> = corpus.iter().map(|pair| pair.0).collect();
    let (lexicon, roles) = (Lexicon::new(&sentences, rolesets), roles_of(&sentences));
    let (mut trees, mut chunked, mut examples) = (Vec::new(), Vec::new(), Vec::new());
    for (index, &(sentence, chunks)) in
        corpus.iter().enumerate().filter(|(_, pair)| !pair.0.frames.is_empty())
    {
        let mut prepare = || {
            for frame in &sentence.frames {
                let (question, gold) = pose(sentence, frame, &lexicon, &roles)?;
                examples.push(Example { sentence: trees.len(), question, gold });
            }
            trees.push(DependencyView::new(sentence, words_of(sentence))?);
            chunked.push(ChunkView::new(sentence, words_of(sentence), chunks)?);
            Ok(())
        };
        prepare().map_err(|cause| Error::BadSentence { index, cause: Box::new(cause) })?;
    }
    if examples.is_empty() {
        return Err(Error::NoFrames);
    }
    let (dependency, chunk) = rayon::join(
        || learn(&trees, &examples, &roles, options),
        || learn(&chunked, &examples, &roles, options),
    );
    Ok(Model { lexicon, roles, dependency, chunk })
}

/// The roles to learn, commonest first.
fn roles_of(sentences: &[&Sentence]) -> Vec<Role> {
    let mut counts: BTreeMap<&Role, usize> = BTreeMap::new();
    for argument in
        sentences.iter().flat_map(|sentence| &sentence.frames).flat_map(|frame| &frame.arguments)
    {
        *counts.entry(&argument.role).or_default() += 1;
    }
    let total: usize = counts.values().sum();
    let mut counts: Vec<_> =
        counts.into_iter().filter(|&(_, count)| count * RAREST_ROLE >= total).collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.into_iter().take(MAX_ROLES).map(|(role, _)| role.clone()).collect()
}

/// Training prunes nothing, so that each labeller can also judge the other's candidates.
fn pose(
    sentence: &Sentence,
    frame: &Frame,
    lexicon: &Lexicon,
    roles: &[Role],
) -> Result<(Question, Labelling), Error> {
    let predicate = Predicate::new(sentence, frame.predicate, lexicon)?;
    if let Some(argument) = frame.arguments.iter().find(|argument| argument.head >= sentence.len())
    {
        return Err(Error::NoSuchWord { word: argument.head, words: sentence.len() });
    }
    let rolesets = lexicon.rolesets(sentence, frame.predicate);
    let sense = rolesets.iter().position(|roleset| *roleset == frame.roleset).unwrap_or(0);
    let words: Vec<usize> = nearby_words(sentence, frame.predicate).collect();
    let label = |&word: &usize| {
        let argument = frame.arguments.iter().find(|argument| argument.head == word)?;
        Some(1 + roles.iter().position(|role| *role == argument.role)?)
    };
    let labels = words.iter().map(|word| label(word).unwrap_or(0)).collect();
    Ok((Question::new(sentence, predicate, words, rolesets), Labelling { sense, labels }))
}

fn learn(
    views: &[impl Features],
    examples: &[Example],
    roles: &[Role],
    options: &TrainOptions,
) -> Trained {
    let (mut weights, mut random) =
        (Averaged::new(roles.len() + 1), fastrand::Rng::with_seed(options.seed));
    let mut order: Vec<&Example> = examples.iter().collect();
    for pass in 0..options.passes {
        order.sort_by_cached_key(|_| random.u64(..));
        let mut mistakes = 0;
        for Example { sentence, question, gold } in &order {
            let instance = Instance::new(&views[*sentence], question, roles);
            let list = instance.table(&weights).n_best(options.n_best);
            let local = rerank(&list, |_| 0.0);
            let global = rerank(&list, |labelling| weights.sum(&instance.global(labelling)));
            mistakes += loss(gold, &global);
            // The first update keeps the local scores good by themselves, as the N-best list needs.
            for (guess, with_global) in [(local, false), (global, true)] {
                if guess != *gold {
                    let difference = difference(&instance, gold, &guess, with_global);
                    update(&mut weights, &difference, loss(gold, &guess), options.aggressiveness);
                }
            }
            weights.time += 1;
        }
        tracing::debug!(pass, mistakes, "trained a word labeller");
    }
    weights.finish(options.prune)
}

/// The number of wrong assignments, the sense among them.
fn loss(gold: &Labelling, guess: &Labelling) -> usize {
    usize::from(gold.sense != guess.sense)
        + gold.labels.iter().zip(&guess.labels).filter(|(a, b)| a != b).count()
}

/// `Φ(gold) − Φ(guess)`
fn difference(
    instance: &Instance,
    gold: &Labelling,
    guess: &Labelling,
    with_global: bool,
) -> Vec<(Key, f32)> {
    let mut terms = Vec::new();
    for (own, other, sign) in [(gold, guess, 1.0), (guess, gold, -1.0)] {
        let global =
            instance.global(own).into_iter().filter(|_| with_global).map(|feature| (feature, None));
        terms.extend(
            instance.keys_apart_from(own, other).into_iter().chain(global).map(|key| (key, sign)),
        );
    }
    terms.sort_unstable_by_key(|term| term.0);
    let merged = terms
        .chunk_by(|a, b| a.0 == b.0)
        .map(|run| (run[0].0, run.iter().map(|term| term.1).sum()));
    merged.filter(|&(_, count)| count != 0.0).collect()
}

/// `w += τ Δ`, where `τ = min(C, (loss − w · Δ) / |Δ|²)` if that is positive.
fn update(weights: &mut Averaged, difference: &[(Key, f32)], loss: usize, aggressiveness: f32) {
    let margin: f32 = difference.iter().map(|&(key, count)| count * weights.get(key)).sum();
    let norm: f32 = difference.iter().map(|(_, count)| count * count).sum();
    let step = (loss as f32 - margin) / norm;
    if step > 0.0 {
        difference
            .iter()
            .for_each(|&(key, count)| weights.add(key, step.min(aggressiveness) * count));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_update_makes_the_margin_equal_the_loss_unless_it_is_capped() {
        let difference = [((1, Some(2)), 2.0), ((1, None), -1.0)];
        let margin = |aggressiveness| {
            let mut weights = Averaged::new(3);
            update(&mut weights, &difference, 3, aggressiveness);
            update(&mut weights, &difference, 0, aggressiveness);
            2.0 * weights.get(difference[0].0) - weights.get(difference[1].0)
        };
        assert!((margin(10.0) - 3.0).abs() < 1e-6);
        assert!((margin(0.1) - 0.5).abs() < 1e-6);
    }
}
