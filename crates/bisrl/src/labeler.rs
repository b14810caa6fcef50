//! The labeller that users call.

use std::sync::Arc;

use bisrl_core::{Chunk, Pair, Sentence};

use crate::pipeline::{self, Byproducts, Observation};
use crate::plan::{Plan, Stage};
use crate::{Encoder, Error, Model, Options, Problem, System, View};

/// Labels pairs with one model and one set of options.
///
/// It is cheap to clone, and serves any number of threads. A pair's result depends on nothing but
/// the pair. Each stage is skipped where the pair already has its result, and
/// [`Options::keep`] does not drop it.
#[derive(Clone)]
pub struct Labeler {
    model: Arc<Model>,
    options: Options,
    plan: Arc<Plan>,
}

impl Labeler {
    /// A Chinese–English labeller on the embedded model, with the default options.
    ///
    /// # Errors
    /// Only if the build is broken.
    #[cfg(feature = "default-model")]
    pub fn new() -> Result<Self, Error> {
        Self::with_model(Arc::new(Model::embedded()?), Options::default())
    }

    /// A labeller on any model.
    ///
    /// # Errors
    /// If an option is out of range, or has no effect on the system.
    pub fn with_model(model: Arc<Model>, options: Options) -> Result<Self, Error> {
        let plan = Arc::new(Plan::new(&options, &model.0, false)?);
        Ok(Self { model, options, plan })
    }

    /// A labeller in the accurate mode. The options are checked before `load` gets the encoder,
    /// which may take a download. Here every other view may be left out.
    ///
    /// # Errors
    /// As for [`with_model`](Self::with_model) and [`with_encoder`](Self::with_encoder), or from `load`.
    pub fn accurate(
        model: Arc<Model>,
        options: Options,
        load: impl FnOnce() -> Result<Arc<Encoder>, bisrl_neural::Error>,
    ) -> Result<Self, Error> {
        let plan = Plan::new(&options, &model.0, true)?;
        let plan = Arc::new(Plan { encoder: Some(load()?), ..plan });
        Ok(Self { model, options, plan })
    }

    /// The accurate mode: a pretrained encoder finds words and trees, helps to align them, and
    /// joins the other views.
    ///
    /// # Errors
    /// If the system is not `joint` or `mono`: the others are as their papers have them.
    pub fn with_encoder(self, encoder: Arc<Encoder>) -> Result<Self, Error> {
        Self::accurate(self.model, self.options, || Ok(encoder))
    }

    /// A labeller with the same model and encoder, and other options.
    ///
    /// # Errors
    /// As for [`with_model`](Self::with_model).
    pub fn with_options(&self, options: Options) -> Result<Self, Error> {
        match self.plan.encoder.clone() {
            Some(encoder) => Self::accurate(self.model.clone(), options, || Ok(encoder)),
            None => Self::with_model(self.model.clone(), options),
        }
    }

    /// The model.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The options.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Labels a sentence and its translation, both raw text, in the languages of the options.
    ///
    /// # Errors
    /// As for [`label_pair`](Self::label_pair).
    pub fn label(&self, source: &str, target: &str) -> Result<Pair, Error> {
        let [source_lang, target_lang] = &self.options.langs;
        let target = Sentence::from_text(target_lang, target);
        self.label_pair(Pair::new("1", Sentence::from_text(source_lang, source), Some(target)))
    }

    /// Gives each side its frames and, with two sides, the alignment and the links. A side that
    /// has [`scores`](Sentence::scores) is decoded from those.
    ///
    /// # Errors
    /// If a side is too long, malformed or in another script than its language's; if it lacks
    /// what the options say to keep; or if the model lacks a part that it needs.
    pub fn label_pair(&self, pair: Pair) -> Result<Pair, Error> {
        Ok(self.run(pair, Stage::Frames)?.0)
    }

    /// [`label_pair`](Self::label_pair) for each of some pairs, on this thread. A hundred at a
    /// time go faster than one by one, with the same results.
    pub fn label_batch(&self, pairs: Vec<Pair>) -> Vec<Result<Pair, Error>> {
        self.run_all(pairs, Stage::Frames)
    }

    /// Stops before decoding: gives each side its [`scores`](Sentence::scores).
    ///
    /// # Errors
    /// As for [`label_pair`](Self::label_pair).
    pub fn score(&self, pair: Pair) -> Result<Pair, Error> {
        Ok(self.run(pair, Stage::Scores)?.0)
    }

    /// Gives each side its words, tags, lemmas and dependency tree.
    ///
    /// # Errors
    /// As for [`label_pair`](Self::label_pair).
    pub fn parse(&self, pair: Pair) -> Result<Pair, Error> {
        Ok(self.run(pair, Stage::Trees)?.0)
    }

    /// Gives each side its words, and the pair its word alignment.
    ///
    /// # Errors
    /// As for [`label_pair`](Self::label_pair).
    pub fn align(&self, pair: Pair) -> Result<Pair, Error> {
        Ok(self.run(pair, Stage::Alignment)?.0)
    }

    /// The chunks of a sentence's words, as the chunk view sees them.
    ///
    /// # Errors
    /// As for [`label_pair`](Self::label_pair).
    pub fn chunk(&self, sentence: Sentence) -> Result<Vec<Chunk>, Error> {
        let language = self.model.0.language(&sentence.lang)?;
        let chunker = language.require(&language.chunker, "chunker")?;
        // The chunker has learned from the linear tagger's tags.
        let options =
            Options { without: vec![View::Network], keep: self.options.keep, ..Options::default() };
        let linear = Self::with_model(self.model.clone(), options)?;
        Ok(chunker.chunk(&linear.parse(Pair::new("1", sentence, None))?.source))
    }

    /// The decoding problem of each pair of predicates, to study or to time solvers on. Their
    /// sides are in the order of the model's languages.
    ///
    /// # Errors
    /// As for [`label_pair`](Self::label_pair).
    pub fn problems(&self, pair: Pair) -> Result<Vec<Problem>, Error> {
        Ok(self.run(pair, Stage::Problems)?.1.problems)
    }

    /// A labeller with this one's model, encoder and choice of input, that labels each side alone.
    /// If it `transfers`, it keeps a source's given frames, and gives the target none.
    pub(crate) fn monolingual(&self, transfers: bool) -> Result<Self, Error> {
        let Options { langs, keep, predicates, parsed, without, fast, .. } = self.options.clone();
        let options = Options {
            langs,
            keep,
            predicates,
            parsed,
            without,
            fast,
            system: System::Mono,
            ..Options::default()
        };
        let encoder = self.plan.encoder.clone();
        let plan = Plan::new(&options, &self.model.0, encoder.is_some())?;
        Ok(Self {
            model: self.model.clone(),
            options,
            plan: Arc::new(Plan { encoder, transfers, ..plan }),
        })
    }

    pub(crate) fn is_accurate(&self) -> bool {
        self.plan.encoder.is_some()
    }

    /// Labels pairs, each with what the models saw. `purpose` is what needs the two sides.
    pub(crate) fn observe(
        &self,
        pairs: Vec<Pair>,
        purpose: &'static str,
    ) -> Vec<Result<(Pair, Observation), Error>> {
        let observed = |(pair, rest): (Pair, Byproducts)| {
            Ok((pair, rest.observation.ok_or(Error::MissingInput { purpose, what: "two sides" })?))
        };
        let results = pipeline::run(&self.model.0, &self.plan, pairs, Stage::Observation);
        results.into_iter().map(|result| result.and_then(observed)).collect()
    }

    fn run(&self, pair: Pair, last: Stage) -> Result<(Pair, Byproducts), Error> {
        pipeline::run(&self.model.0, &self.plan, vec![pair], last).remove(0)
    }

    pub(crate) fn run_all(&self, pairs: Vec<Pair>, last: Stage) -> Vec<Result<Pair, Error>> {
        let results = pipeline::run(&self.model.0, &self.plan, pairs, last);
        results.into_iter().map(|result| Ok(result?.0)).collect()
    }
}

impl std::fmt::Debug for Labeler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Labeler")
            .field("model", &self.model)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
