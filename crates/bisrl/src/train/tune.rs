//! Tuning of the few weights that join views and languages, on held-out data.

use bisrl_core::{Pair, Sentence};
use bisrl_phrase_srl::Origin;
use rayon::prelude::*;

use super::{Corpus, Training};
use crate::model::{Contents, Pull, ViewWeights};
use crate::pipeline::{Pipeline, Stage};
use crate::{Error, Options, Predicates, Use};

/// A change must gain this much span F1 to be kept, so that noise moves nothing.
const MARGIN: f64 = 0.05;
/// A view or projection must gain this much to earn the time that it takes.
const WORTH: f64 = 0.1;

/// Held-out pairs as they are labelled, and as they should be.
struct HeldOut {
    /// The encoder, when tuning the accurate mode.
    #[cfg(feature = "accurate")]
    encoder: Option<std::sync::Arc<bisrl_neural::Encoder>>,
    inputs: Vec<Pair>,
    gold: Vec<Pair>,
    options: Options,
}

impl HeldOut {
    /// With [`Origin::Parsed`] the trees are the model's own, found once for all trials.
    fn new(model: &Contents, gold: Vec<Pair>, origin: Origin) -> Result<Self, Error> {
        let mut options = Options { predicates: Predicates::Given, ..Options::default() };
        options.keep = [(origin == Origin::Parsed).then_some(Use::Tokens); 2];
        let parse = |gold: &Pair| {
            let mut pair = Pipeline::new(model, &options).run(gold.clone(), Stage::Trees)?.0;
            pair.sides_mut()
                .zip(gold.sides())
                .for_each(|(side, gold)| side.frames.clone_from(&gold.frames));
            Ok(pair)
        };
        let inputs = gold.par_iter().map(parse).collect::<Result<_, Error>>()?;
        (options.keep, options.parsed) = ([None; 2], origin == Origin::Parsed);
        Ok(Self {
            inputs,
            gold,
            options,
            #[cfg(feature = "accurate")]
            encoder: None,
        })
    }

    /// The mean of the sides' span F1.
    fn score(&self, model: &Contents) -> Result<f64, Error> {
        let pipeline = Pipeline::new(model, &self.options);
        #[cfg(feature = "accurate")]
        let pipeline = Pipeline { encoder: self.encoder.as_deref(), ..pipeline };
        let label = |pair: &Pair| Ok(pipeline.run(pair.clone(), Stage::Frames)?.0);
        let found = self.inputs.par_iter().map(label).collect::<Result<Vec<_>, Error>>()?;
        let report = bisrl_eval::score(&found, &self.gold, None)?;
        let sides = ["source.span", "target.span"].into_iter().take(self.gold[0].sides().count());
        Ok(sides.clone().map(|side| report.f1(side)).sum::<f64>() / sides.count() as f64)
    }
}

/// Coordinate ascent on one value of the model.
struct Search<'a, T> {
    model: &'a mut Contents,
    place: &'a dyn Fn(&mut Contents) -> &mut T,
    sets: &'a [HeldOut],
    best: f64,
}

impl<'a, T: Clone + PartialEq> Search<'a, T> {
    fn new(
        model: &'a mut Contents,
        place: &'a dyn Fn(&mut Contents) -> &mut T,
        sets: &'a [HeldOut],
    ) -> Result<Self, Error> {
        let mut search = Self { model, place, sets, best: 0.0 };
        search.best = search.score()?;
        Ok(search)
    }

    fn score(&self) -> Result<f64, Error> {
        let scores = self.sets.iter().map(|set| set.score(self.model));
        Ok(scores.sum::<Result<f64, _>>()? / self.sets.len() as f64)
    }

    /// Tries each value in turn, and keeps the best if it gains more than `margin`.
    fn try_each<V: Copy>(
        &mut self,
        values: &[V],
        margin: f64,
        set: impl Fn(&mut T, V),
    ) -> Result<(), Error> {
        let start = (self.place)(self.model).clone();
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

impl Training<'_> {
    pub(super) fn tune(&self, model: &mut Contents) -> Result<(), Error> {
        for language in 0..model.languages.len() {
            for origin in [Origin::Given, Origin::Parsed] {
                self.tune_views(model, language, origin)?;
            }
        }
        [Origin::Given, Origin::Parsed]
            .into_iter()
            .try_for_each(|origin| self.tune_pull(model, origin))
    }

    fn tune_views(&self, model: &mut Contents, at: usize, origin: Origin) -> Result<(), Error> {
        let (data, language) = (&self.corpus.languages[at], &model.languages[at]);
        let (parsed, has_words) = (origin == Origin::Parsed, language.words.is_some());
        if language.phrases.is_none() || parsed && language.syntax.is_none() {
            return Ok(());
        }
        let alone = |sentences: &mut dyn Iterator<Item = &Sentence>| {
            let usable = sentences.filter(|sentence| parsed || sentence.dependencies.is_some());
            usable.map(|sentence| Pair::new("", sentence.clone(), None)).collect::<Vec<_>>()
        };
        let pairs = self.corpus.dev_pairs.iter().map(|labelled| &labelled.pair);
        let sets = [alone(&mut data.dev.iter()), alone(&mut Corpus::sides(pairs, &data.lang))];
        let sets = sets
            .into_iter()
            .filter(|set| !set.is_empty())
            .map(|set| HeldOut::new(model, set, origin));
        let sets = sets.collect::<Result<Vec<_>, _>>()?;
        if sets.is_empty() {
            return Ok(());
        }
        let place = as_place(move |model| &mut model.languages[at].weights[usize::from(parsed)]);
        let mut search = Search::<ViewWeights>::new(model, &place, &sets)?;
        let biases = [0.5, 0.75, 1.0];
        search.try_each(&biases, MARGIN, |weights, bias| weights.bias = bias)?;
        if has_words {
            // A word view takes its share from the phrase view, and brings a bias of its own.
            let grid: Vec<_> = [0.1, 0.2]
                .into_iter()
                .flat_map(|share| [(share, 0.0), (share, 2.0 * share)])
                .collect();
            search.try_each(&grid, WORTH, |weights, (share, bias)| {
                (weights.dependency, weights.phrase, weights.bias) =
                    (share, weights.phrase - share, weights.bias + bias);
            })?;
            search.try_each(&grid, WORTH, |weights, (share, bias)| {
                (weights.chunk, weights.phrase, weights.bias) =
                    (share, weights.phrase - share, weights.bias + bias);
            })?;
            search.try_each(&[-0.25, 0.25], MARGIN, |weights, step| weights.bias += step)?;
        }
        tracing::info!(lang = data.lang, ?origin, f1 = search.best, weights = ?place(search.model), "tuned the views");
        #[cfg(feature = "accurate")]
        if let Some((encoder, mut set)) =
            self.options.teacher.clone().zip(sets.into_iter().next_back())
        {
            // The encoder is slow, so one set must do: the pairs, where there are any.
            set.encoder = Some(encoder);
            let mut search = Search::<ViewWeights>::new(model, &place, std::slice::from_ref(&set))?;
            search.try_each(&[0.3, 0.6, 0.75], MARGIN, |weights, prior| {
                weights.accurate = [prior, 1.05 - prior, 0.6 * (1.05 - prior)];
            })?;
            search.try_each(&[-0.3, 0.3], MARGIN, |weights, step| weights.accurate[2] += step)?;
            tracing::info!(f1 = search.best, weights = ?place(search.model).accurate, "tuned the accurate mode");
        }
        Ok(())
    }

    fn tune_pull(&self, model: &mut Contents, origin: Origin) -> Result<(), Error> {
        let gold: Vec<_> =
            self.corpus.dev_pairs.iter().map(|labelled| labelled.pair.clone()).collect();
        if gold.is_empty()
            || model.bridges.is_empty()
            || model.languages.iter().any(|l| l.phrases.is_none())
        {
            return Ok(());
        }
        let parsed = origin == Origin::Parsed;
        let possible = match parsed {
            true => model.languages.iter().all(|language| language.syntax.is_some()),
            false => gold.iter().flat_map(Pair::sides).all(|side| side.dependencies.is_some()),
        };
        if !possible {
            return Ok(());
        }
        let sets = [HeldOut::new(model, gold, origin)?];
        let place = as_place(|model| &mut model.bridges[0].pulls[usize::from(parsed)]);
        let mut search = Search::<Pull>::new(model, &place, &sets)?;
        for _ in 0..2 {
            search.try_each(&[1.5, 2.0, 3.0, 4.5, 6.0], MARGIN, |pull, value| {
                pull.rewards.overlap = value
            })?;
            search.try_each(&[0.3, 0.7, 1.0, 1.5], MARGIN, |pull, value| {
                pull.rewards.labels = value
            })?;
            search.try_each(&[-1.0, -0.5, 0.0, 0.5], MARGIN, |pull, value| {
                pull.rewards.bias = value
            })?;
        }
        search.try_each(&[0.03, 0.01, 0.001], WORTH, |pull, tau| pull.projection = Some(tau))?;
        tracing::info!(?origin, f1 = search.best, pull = ?place(search.model), "tuned the languages' pull");
        Ok(())
    }
}

/// Tells the compiler that a closure borrows from its argument.
fn as_place<T>(place: impl Fn(&mut Contents) -> &mut T) -> impl Fn(&mut Contents) -> &mut T {
    place
}
