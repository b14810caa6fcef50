//! The labeller that users call.

use std::sync::Arc;

use bisrl_core::{Chunk, Pair, Sentence};

use crate::pipeline::{Pipeline, Problem, Stage};
use crate::{Error, Model, Options};

/// Labels pairs with one model and one set of options.
///
/// It is cheap to clone, and serves any number of threads. A pair's result depends on nothing but
/// the pair. Each stage is skipped where the pair already has its result, and
/// [`Options::keep`] does not drop it.
#[derive(Clone)]
pub struct Labeler {
    model: Arc<Model>,
    options: Options,
    #[cfg(feature = "accurate")]
    encoder: Option<Arc<bisrl_neural::Encoder>>,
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
    /// If an option is out of range, or does not go with the system.
    pub fn with_model(model: Arc<Model>, options: Options) -> Result<Self, Error> {
        options.check()?;
        Ok(Self {
            model,
            options,
            #[cfg(feature = "accurate")]
            encoder: None,
        })
    }

    /// The accurate mode: a pretrained encoder finds words, helps to align them, and joins the
    /// other views.
    ///
    /// # Errors
    /// If the system is not `joint` or `mono`: the others are as their papers have them.
    #[cfg(feature = "accurate")]
    pub fn with_encoder(self, encoder: Arc<bisrl_neural::Encoder>) -> Result<Self, Error> {
        if !matches!(self.options.system, crate::System::Joint | crate::System::Mono) {
            return Err(Error::BadOption("the accurate mode needs the system joint or mono"));
        }
        Ok(Self { encoder: Some(encoder), ..self })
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
        Ok(self.pipeline().run(pair, Stage::Frames)?.0)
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
        Ok(self.pipeline().run(pair, Stage::Scores)?.0)
    }

    /// Gives each side its words, tags, lemmas and dependency tree.
    ///
    /// # Errors
    /// As for [`label_pair`](Self::label_pair).
    pub fn parse(&self, pair: Pair) -> Result<Pair, Error> {
        Ok(self.pipeline().run(pair, Stage::Trees)?.0)
    }

    /// Gives each side its words, and the pair its word alignment.
    ///
    /// # Errors
    /// As for [`label_pair`](Self::label_pair).
    pub fn align(&self, pair: Pair) -> Result<Pair, Error> {
        Ok(self.pipeline().run(pair, Stage::Alignment)?.0)
    }

    /// The chunks of a sentence's words, as the chunk view sees them.
    ///
    /// # Errors
    /// As for [`label_pair`](Self::label_pair).
    pub fn chunk(&self, sentence: Sentence) -> Result<Vec<Chunk>, Error> {
        let language = self.model.0.language(&sentence.lang)?;
        let chunker = &language.require(&language.words, "chunker")?.chunker;
        Ok(chunker.chunk(&self.parse(Pair::new("1", sentence, None))?.source))
    }

    /// The decoding problem of each pair of predicates, to study or to time solvers on. Their
    /// sides are in the order of the model's languages.
    ///
    /// # Errors
    /// As for [`label_pair`](Self::label_pair).
    pub fn problems(&self, pair: Pair) -> Result<Vec<Problem>, Error> {
        Ok(self.pipeline().run(pair, Stage::Problems)?.1)
    }

    fn pipeline(&self) -> Pipeline<'_> {
        let pipeline = Pipeline::new(&self.model.0, &self.options);
        #[cfg(feature = "accurate")]
        let pipeline = Pipeline { encoder: self.encoder.as_deref(), ..pipeline };
        pipeline
    }

    pub(crate) fn run_all(&self, pairs: Vec<Pair>, stage: Stage) -> Vec<Result<Pair, Error>> {
        self.pipeline().run_all(pairs, stage).into_iter().map(|result| Ok(result?.0)).collect()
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
