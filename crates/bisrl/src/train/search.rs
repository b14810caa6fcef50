//! Coordinate ascent on a model's weights, by F1 on held-out pairs.

use std::sync::Arc;

use bisrl_core::Pair;
use bisrl_neural::Encoder;

use super::run_all;
use crate::model::Contents;
use crate::plan::Stage;
use crate::{Error, Options, Predicates, System, Use, View};

/// Held-out pairs as they are labelled, and as they should be.
pub(super) struct HeldOut {
    inputs: Vec<Pair>,
    gold: Vec<Pair>,
    options: Options,
    encoder: Option<Arc<Encoder>>,
}

impl HeldOut {
    /// For the linear models, with given predicates. If `parsed`, the trees are the model's own,
    /// found once for all trials.
    pub(super) fn linear(model: &Contents, gold: Vec<Pair>, parsed: bool) -> Result<Self, Error> {
        let mut options = Options {
            predicates: Predicates::Given,
            without: vec![View::Network],
            ..Options::default()
        };
        options.keep = [parsed.then_some(Use::Tokens); 2];
        let mut inputs = run_all(model, &options, None, &gold, Stage::Trees)?
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        for (input, gold) in inputs.iter_mut().zip(&gold) {
            input
                .sides_mut()
                .zip(gold.sides())
                .for_each(|(side, gold)| side.frames.clone_from(&gold.frames));
        }
        (options.keep, options.parsed) = ([None; 2], parsed);
        Ok(Self { inputs, gold, options, encoder: None })
    }

    /// For Yang's labeller alone, with given words and predicates.
    pub(super) fn yang(gold: Vec<Pair>) -> Self {
        let (system, predicates, keep) =
            (System::YangMono, Predicates::Given, [Some(Use::Tokens); 2]);
        let options = Options { system, predicates, keep, ..Options::default() };
        Self { inputs: gold.clone(), gold, options, encoder: None }
    }

    /// For the networks: from raw text if `parsed`, and else with given trees and predicates.
    pub(super) fn neural(
        mut gold: Vec<Pair>,
        parsed: bool,
        fast: bool,
        encoder: Option<Arc<Encoder>>,
    ) -> Self {
        let mut options = Options { fast, ..Options::default() };
        if parsed {
            options.keep = [Some(Use::Text); 2];
            gold.iter_mut().for_each(|pair| pair.alignment = None);
        } else {
            options.predicates = Predicates::Given;
        }
        Self { inputs: gold.clone(), gold, options, encoder }
    }

    /// The mean of the sides' F1. Where the model finds the predicates, a wrong one costs too.
    fn score(&self, model: &Contents) -> Result<f64, Error> {
        let found =
            run_all(model, &self.options, self.encoder.clone(), &self.inputs, Stage::Frames)?;
        let report = bisrl_eval::score(
            &found.into_iter().collect::<Result<Vec<_>, _>>()?,
            &self.gold,
            None,
        )?;
        let measure = if self.options.predicates == Predicates::Given { "span" } else { "strict" };
        let sides = &["source", "target"][..self.gold[0].sides().count()];
        Ok(sides.iter().map(|side| report.f1(&format!("{side}.{measure}"))).sum::<f64>()
            / sides.len() as f64)
    }
}

type Place<'a, T> = Box<dyn Fn(&mut Contents) -> &mut T + 'a>;

/// Coordinate ascent on one value of the model.
pub(super) struct Search<'a, T> {
    model: &'a mut Contents,
    place: Place<'a, T>,
    sets: &'a [HeldOut],
    pub(super) best: f64,
}

impl<'a, T: Clone + PartialEq> Search<'a, T> {
    pub(super) fn new(
        model: &'a mut Contents,
        place: impl Fn(&mut Contents) -> &mut T + 'a,
        sets: &'a [HeldOut],
    ) -> Result<Self, Error> {
        let mut search = Self { model, place: Box::new(place), sets, best: 0.0 };
        search.best = search.score()?;
        Ok(search)
    }

    /// The value as it stands.
    pub(super) fn value(&mut self) -> T {
        (self.place)(self.model).clone()
    }

    fn score(&self) -> Result<f64, Error> {
        let scores = self.sets.iter().map(|set| set.score(self.model));
        Ok(scores.sum::<Result<f64, _>>()? / self.sets.len() as f64)
    }

    /// Tries each value in turn, and keeps the best if it gains more than `margin`.
    pub(super) fn try_each<V: Copy>(
        &mut self,
        values: &[V],
        margin: f64,
        set: impl Fn(&mut T, V),
    ) -> Result<(), Error> {
        let start = self.value();
        let (mut kept, mut needed) = (start.clone(), self.best + margin);
        for &value in values {
            let mut trial = start.clone();
            set(&mut trial, value);
            if trial != start {
                *(self.place)(self.model) = trial.clone();
                let score = self.score()?;
                if score > needed {
                    (kept, needed, self.best) = (trial, score, score);
                }
            }
        }
        *(self.place)(self.model) = kept;
        Ok(())
    }
}
