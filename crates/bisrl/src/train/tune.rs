//! Tuning of the few weights that join views and languages, on held-out data.

use bisrl_core::{Pair, Sentence};

use super::search::{HeldOut, Search};
use super::{Corpus, LanguageData, Training};
use crate::Error;
use crate::model::{BlendWeights, Contents, Lead, Mode};

/// A change must gain this much span F1 to be kept, so that noise moves nothing.
const MARGIN: f64 = 0.05;
/// A view or projection must gain this much to earn the time that it takes.
const WORTH: f64 = 0.1;
/// The most that the fit of two roles weighs beside a network's scores. With more, two rare roles
/// that go together overturn a likelier one, which held-out pairs are too few to show.
const MOST_LABEL_WEIGHT: f32 = 0.5;
/// The most sentences of a held-out treebank on which the networks' weights are tuned.
const MOST_SENTENCES: usize = 600;

impl Training<'_> {
    /// Tunes what is new, once for given trees and once for the model's own.
    pub(super) fn tune(&self, model: &mut Contents) -> Result<(), Error> {
        let languages = &self.corpus.languages;
        for parsed in [false, true] {
            for (at, data) in languages.iter().enumerate() {
                if self.kept(data).is_none() {
                    self.tune_views(model, at, parsed)?;
                }
                if data.network.is_some() {
                    self.tune_blends(model, at, parsed)?;
                }
                if parsed && (self.kept(data).is_none() || data.network.is_some()) {
                    self.tune_yang(model, at)?;
                }
            }
            if languages.iter().any(|data| self.kept(data).is_none()) {
                self.tune_agreement(model, Lead::Linear, parsed)?;
            }
            if model.languages.iter().any(|language| language.network.exists()) {
                self.tune_agreement(model, Lead::Network, parsed)?;
            }
            if parsed && self.options.encoder.is_some() {
                self.tune_agreement(model, Lead::Encoder, parsed)?;
            }
        }
        Ok(())
    }

    /// A language's held-out treebank, and its side of the held-out pairs, where those are usable.
    fn held_out(&self, data: &LanguageData, parsed: bool) -> Vec<Vec<Pair>> {
        let alone = |sentences: &mut dyn Iterator<Item = &Sentence>| {
            let usable = sentences.filter(|sentence| parsed || sentence.dependencies.is_some());
            usable.map(|sentence| Pair::new("", sentence.clone(), None)).collect::<Vec<_>>()
        };
        let pairs = self.corpus.dev_pairs.iter().map(|labelled| &labelled.pair);
        let sets = [alone(&mut data.dev.iter()), alone(&mut Corpus::sides(pairs, &data.lang))];
        sets.into_iter().filter(|set| !set.is_empty()).collect()
    }

    fn tune_views(&self, model: &mut Contents, at: usize, parsed: bool) -> Result<(), Error> {
        let (data, language) = (&self.corpus.languages[at], &model.languages[at]);
        let (sets, has_words) = (self.held_out(data, parsed), language.luo.exists());
        if sets.is_empty()
            || !language.dependencies.labeller.exists()
            || parsed && !language.syntax.exists()
        {
            return Ok(());
        }
        let sets = sets
            .into_iter()
            .map(|set| HeldOut::linear(model, set, parsed))
            .collect::<Result<Vec<_>, _>>()?;
        let mut search = Search::new(
            model,
            |model| &mut model.languages[at].weights.views[usize::from(parsed)],
            &sets,
        )?;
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
        let (f1, weights) = (search.best, search.value());
        tracing::info!(lang = data.lang, parsed, f1, ?weights, "tuned the views");
        Ok(())
    }

    /// Moves the cut of Yang's identifier, on the model's own trees.
    fn tune_yang(&self, model: &mut Contents, at: usize) -> Result<(), Error> {
        let (data, language) = (&self.corpus.languages[at], &model.languages[at]);
        let sets = self.held_out(data, true).into_iter().map(HeldOut::yang).collect::<Vec<_>>();
        if sets.is_empty()
            || !language.dependencies.yang.exists()
            || !language.preprocessor.exists()
        {
            return Ok(());
        }
        let mut search =
            Search::new(model, |model| &mut model.languages[at].weights.yang_bias, &sets)?;
        search.try_each(&[-0.3, 0.3, 0.6, 0.9, 1.2], MARGIN, |bias, value| *bias = value)?;
        let (f1, bias) = (search.best, search.value());
        tracing::info!(lang = data.lang, f1, bias, "tuned Yang's identifier");
        Ok(())
    }

    /// On raw text, the linear labeller joins only the encoder: beside a small network it would
    /// take longer than the network does.
    fn tune_blends(&self, model: &mut Contents, at: usize, parsed: bool) -> Result<(), Error> {
        let data = &self.corpus.languages[at];
        let sample = |set: Vec<Pair>| {
            Vec::from_iter(set.iter().step_by(set.len().div_ceil(MOST_SENTENCES)).cloned())
        };
        let gold: Vec<_> = self.held_out(data, parsed).into_iter().map(sample).collect();
        for mode in [Mode::Fast, Mode::Default, Mode::Accurate] {
            // The encoder is slow, so one set must do: the pairs, where there are any.
            let (encoder, gold) = match (mode, &self.options.encoder) {
                (Mode::Accurate, Some(encoder)) if parsed => {
                    (Some(encoder), &gold[gold.len().saturating_sub(1)..])
                }
                (Mode::Accurate, _) => continue,
                _ => (None, &gold[..]),
            };
            if gold.is_empty() {
                continue;
            }
            let set = |gold: &Vec<Pair>| {
                HeldOut::neural(gold.clone(), parsed, mode == Mode::Fast, encoder.cloned())
            };
            let sets: Vec<_> = gold.iter().map(set).collect();
            let mut search = Search::new(
                model,
                |model| &mut model.languages[at].weights.blends_mut(mode)[usize::from(parsed)],
                &sets,
            )?;
            let shares: &[[f32; 2]] = match (mode, parsed) {
                (Mode::Accurate, _) => &[[0.2, 0.45], [0.0, 0.55], [0.15, 0.6], [0.35, 0.35]],
                (_, false) => &[[0.4, 0.0], [0.5, 0.0], [0.6, 0.0], [0.7, 0.0]],
                _ => &[],
            };
            search.try_each(shares, MARGIN, |weights, [linear, encoder]| {
                *weights =
                    BlendWeights { linear, encoder, network: 1.0 - linear - encoder, ..*weights };
            })?;
            search.try_each(&[-0.3, -0.5, 0.3], MARGIN, |weights, step| weights.bias += step)?;
            let (f1, weights) = (search.best, search.value());
            tracing::info!(lang = data.lang, parsed, ?mode, f1, ?weights, "tuned the blend");
        }
        Ok(())
    }

    fn tune_agreement(&self, model: &mut Contents, lead: Lead, parsed: bool) -> Result<(), Error> {
        let gold: Vec<_> =
            self.corpus.dev_pairs.iter().map(|labelled| labelled.pair.clone()).collect();
        let labels = model.languages.iter().all(|language| {
            let linear =
                language.dependencies.labeller.exists() && (!parsed || language.syntax.exists());
            linear || lead != Lead::Linear && language.network.exists()
        });
        let has_trees = gold.iter().flat_map(Pair::sides).all(|side| side.dependencies.is_some());
        if gold.is_empty() || model.pairs.is_empty() || !labels || !parsed && !has_trees {
            return Ok(());
        }
        let sets = [match lead {
            Lead::Linear => HeldOut::linear(model, gold, parsed)?,
            Lead::Network => HeldOut::neural(gold, parsed, false, None),
            Lead::Encoder => HeldOut::neural(gold, parsed, false, self.options.encoder.clone()),
        }];
        let label_weights: &[f32] = match lead {
            Lead::Linear => &[0.3, 0.7, 1.0, 1.5],
            _ => {
                let rewards = &mut model.pairs[0].agreement.of_mut(lead, parsed).rewards;
                rewards.labels = rewards.labels.min(MOST_LABEL_WEIGHT);
                &[0.3, MOST_LABEL_WEIGHT]
            }
        };
        let mut search =
            Search::new(model, |model| model.pairs[0].agreement.of_mut(lead, parsed), &sets)?;
        // The encoder is slow, and starts from weights that are near.
        for _ in 0..if lead == Lead::Encoder { 1 } else { 2 } {
            search.try_each(&[1.5, 2.0, 3.0, 4.5], MARGIN, |weights, value| {
                weights.rewards.overlap = value
            })?;
            search
                .try_each(label_weights, MARGIN, |weights, value| weights.rewards.labels = value)?;
            search.try_each(&[-1.0, -0.5, 0.0, 0.5], MARGIN, |weights, value| {
                weights.rewards.bias = value
            })?;
        }
        search
            .try_each(&[0.03, 0.01, 0.001], WORTH, |weights, tau| weights.projection = Some(tau))?;
        let (f1, weights) = (search.best, search.value());
        tracing::info!(?lead, parsed, f1, ?weights, "tuned the languages' agreement");
        drop(search);
        // Unless its turn comes, the accurate mode takes the weights of the last to be tuned.
        *model.pairs[0].agreement.of_mut(Lead::Encoder, parsed) = weights;
        Ok(())
    }
}
