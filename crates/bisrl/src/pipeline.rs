//! The way through: syntax, scores, word alignment, pairing, projection and decoding.

#[cfg(feature = "accurate")]
mod accurate;
mod decode;
mod input;
mod job;
mod projection;
mod views;

use bisrl_core::{Pair, Sentence};

#[cfg(feature = "accurate")]
pub(crate) use self::accurate::{sure_predicates, tokens};
pub use self::decode::Problem;
use self::input::Side;
pub use self::input::{MAX_CHARACTERS, MAX_WORDS};
pub(crate) use self::input::{is_raw, keep_tokens, normalize};
use self::job::{Job, label};
use crate::model::Contents;
use crate::{Error, Options, Use};

/// Where a pair's way ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Trees,
    Alignment,
    Scores,
    Problems,
    Frames,
}

/// The steps of syntax.
#[derive(Clone, Copy)]
enum Step {
    Words,
    Tags,
    Tree,
}

#[derive(Clone, Copy)]
pub(crate) struct Pipeline<'a> {
    pub(crate) model: &'a Contents,
    pub(crate) options: &'a Options,
    #[cfg(feature = "accurate")]
    pub(crate) encoder: Option<&'a bisrl_neural::Encoder>,
}

impl<'a> Pipeline<'a> {
    pub(crate) fn new(model: &'a Contents, options: &'a Options) -> Self {
        Self {
            model,
            options,
            #[cfg(feature = "accurate")]
            encoder: None,
        }
    }

    /// The pair as far as `stage` takes it and, at [`Stage::Problems`], its problems.
    pub(crate) fn run(self, pair: Pair, stage: Stage) -> Result<(Pair, Vec<Problem>), Error> {
        self.run_all(vec![pair], stage).remove(0)
    }

    /// As [`run`](Self::run) for each pair.
    ///
    /// All the pairs take each step in one language before any takes the next. The weight tables
    /// together are larger than the processor's caches, but one step's are not.
    pub(crate) fn run_all(
        self,
        pairs: Vec<Pair>,
        stage: Stage,
    ) -> Vec<Result<(Pair, Vec<Problem>), Error>> {
        let reversed = self.options.reversed();
        let mut jobs: Vec<_> = pairs.into_iter().map(|pair| self.start(pair, &reversed)).collect();
        for (side, step) in
            (0..2).flat_map(|side| [Step::Words, Step::Tags, Step::Tree].map(|step| (side, step)))
        {
            for job in &mut jobs {
                let side = job.as_mut().ok().and_then(|job| job.sides.get_mut(side));
                if let Some(Err(error)) = side.map(|side| self.prepare(side, step, stage)) {
                    *job = Err(error);
                }
            }
        }
        let mut found =
            label(&jobs.iter().flatten().collect::<Vec<_>>(), self.model, stage).into_iter();
        jobs.into_iter()
            .map(|job| Ok(job?.finish(found.next().transpose()?.unwrap_or_default())))
            .collect()
    }

    /// A pair is always worked on in its model's order, so that both orders give the same frames.
    fn start<'b>(self, pair: Pair, reversed_options: &'b Options) -> Result<Job<'b>, Error>
    where
        'a: 'b,
    {
        input::check(&pair)?;
        let (model, source) = (self.model, &pair.source.lang);
        let reversed = pair.target.as_ref().is_some_and(|Sentence { lang: target, .. }| {
            model.bridge(source, target).is_none() && model.bridge(target, source).is_some()
        });
        let (pair, options) =
            if reversed { (pair.swapped(), reversed_options) } else { (pair, self.options) };
        let raw =
            |(side, keep)| keep == Some(Use::Text) || keep != Some(Use::Tokens) && is_raw(side);
        if pair.alignment.is_some() && pair.sides().zip(options.keep).any(raw) {
            return Err(Error::MissingInput { option: "--align", what: "its tokens given" });
        }
        let side = |(sentence, keep): (Sentence, _)| {
            Side::new(model.language(&sentence.lang)?, sentence, keep, options)
        };
        let sides = std::iter::once(pair.source).chain(pair.target).zip(options.keep).map(side);
        Ok(Job {
            id: pair.id,
            sides: sides.collect::<Result<_, _>>()?,
            alignment: pair.alignment,
            options,
            reversed,
        })
    }

    fn prepare<'b>(self, side: &mut Side<'b>, step: Step, stage: Stage) -> Result<(), Error>
    where
        'a: 'b,
    {
        match step {
            Step::Words => {
                #[cfg(feature = "accurate")]
                if let Some(encoder) = self.encoder {
                    return side.read_with(encoder);
                }
                side.find_words()
            }
            Step::Tags => {
                side.tag();
                Ok(())
            }
            Step::Tree if stage == Stage::Alignment => Ok(()),
            Step::Tree => side.parse(stage == Stage::Trees),
        }
    }
}
