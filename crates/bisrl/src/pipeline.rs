//! The way through: syntax, scores, word alignment, pairing, projection and decoding.

#[cfg(feature = "accurate")]
mod accurate;
mod decode;
mod input;
mod projection;
mod views;

use std::sync::LazyLock;

use bisrl_arg_align::Evidence;
use bisrl_core::{Alignment, Pair, Sentence};
use bisrl_phrase_srl::Origin;

pub use self::decode::Problem;
use self::decode::{Frames, Together};
use self::input::Side;
pub use self::input::{MAX_CHARACTERS, MAX_WORDS};
pub(crate) use self::input::{keep_tokens, normalize};
use self::views::Scores;
use crate::model::{Bridge, Contents};
use crate::{Bdp, Error, Options, Use};

/// Where a pair's way ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Trees,
    Alignment,
    Scores,
    Problems,
    Frames,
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
        input::check(&pair)?;
        let (source, target) = (&pair.source.lang, pair.target.as_ref().map(|target| &target.lang));
        let reversed = target.is_some_and(|target| {
            self.model.bridge(source, target).is_none()
                && self.model.bridge(target, source).is_some()
        });
        if !reversed {
            return self.run_in_order(pair, stage);
        }
        // A pair is always worked on in its model's order, so both orders give the same frames.
        let mut options = self.options.clone();
        options.keep.reverse();
        options.bdp = options.bdp.map(|bdp| match bdp {
            Bdp::ToSource => Bdp::ToTarget,
            Bdp::ToTarget => Bdp::ToSource,
            both_or_off => both_or_off,
        });
        let (pair, problems) =
            Pipeline { options: &options, ..self }.run_in_order(pair.swapped(), stage)?;
        Ok((pair.swapped(), problems))
    }

    fn run_in_order(self, pair: Pair, stage: Stage) -> Result<(Pair, Vec<Problem>), Error> {
        let raw = |side, keep| {
            keep == Some(Use::Text) || keep != Some(Use::Tokens) && input::is_raw(side)
        };
        if pair.alignment.is_some()
            && pair.sides().zip(self.options.keep).any(|(side, keep)| raw(side, keep))
        {
            return Err(Error::MissingInput { option: "--align", what: "its tokens given" });
        }
        let mut result = Pair::new(pair.id, Default::default(), None);
        let mut source = self.prepare(pair.source, self.options.keep[0], stage)?;
        let Some(target) = pair.target else {
            self.label_alone(&mut source, stage, &mut result)?;
            return Ok((result, Vec::new()));
        };
        let sides = [source, self.prepare(target, self.options.keep[1], stage)?];
        let problems = self.label_together(sides, pair.alignment, stage, &mut result)?;
        Ok((result, problems))
    }

    fn prepare(
        self,
        sentence: Sentence,
        keep: Option<Use>,
        stage: Stage,
    ) -> Result<Side<'a>, Error> {
        let language = self.model.language(&sentence.lang)?;
        let mut side = Side::new(language, sentence, keep, self.options)?;
        let parse = stage != Stage::Alignment;
        #[cfg(feature = "accurate")]
        match self.encoder {
            Some(encoder) => side.annotate_with(encoder, parse)?,
            None => side.annotate(parse)?,
        }
        #[cfg(not(feature = "accurate"))]
        side.annotate(parse)?;
        if stage == Stage::Trees
            && side.sentence.dependencies.is_none()
            && !side.sentence.is_empty()
        {
            language.require(&language.syntax, "parser")?;
        }
        side.harmonize();
        Ok(side)
    }

    fn label_alone(self, side: &mut Side, stage: Stage, result: &mut Pair) -> Result<(), Error> {
        let (mut frames, mut scored) = (Vec::new(), None);
        if matches!(stage, Stage::Scores | Stage::Frames) {
            let reading = side.read()?;
            let mut scores = Scores::new(side, reading.as_ref(), self.options)?;
            match stage {
                Stage::Scores => scored = Some(scores.frames),
                _ => frames = Frames::alone(&mut scores, self.options)?.frames,
            }
        }
        result.source = side.finish(frames, scored);
        Ok(())
    }

    fn label_together(
        self,
        mut sides: [Side; 2],
        alignment: Option<Alignment>,
        stage: Stage,
        result: &mut Pair,
    ) -> Result<Vec<Problem>, Error> {
        static UNTRAINED: LazyLock<Bridge> = LazyLock::new(Bridge::default);
        let (mut frames, mut scored, mut problems) =
            ([Vec::new(), Vec::new()], [None, None], Vec::new());
        result.alignment = alignment;
        if stage != Stage::Trees {
            let sentences = sides.each_ref().map(|side| &side.sentence);
            let bridge =
                self.model.bridge(&sentences[0].lang, &sentences[1].lang).unwrap_or(&UNTRAINED);
            let links = word_links(bridge, &sides)?;
            let alignment =
                &*result.alignment.get_or_insert_with(|| match self.options.system.is_yang() {
                    true => links.intersection(),
                    false => links.grow_diag_final_and(),
                });
            alignment.validate(sentences[0].len(), sentences[1].len())?;
            if stage != Stage::Alignment {
                let evidence = Evidence::new(sentences[0], sentences[1], alignment, links.soft());
                let parsed = sides.iter().any(|side| side.origin == Origin::Parsed);
                let pull = &bridge.pulls[usize::from(parsed)];
                let together = Together {
                    bridge,
                    pull,
                    options: self.options,
                    sentences,
                    alignment,
                    evidence,
                };
                let readings = [sides[0].read()?, sides[1].read()?];
                let scores =
                    |side: usize| Scores::new(&sides[side], readings[side].as_ref(), self.options);
                let mut scores = [scores(0)?, scores(1)?];
                let mut decoded = [
                    Frames::alone(&mut scores[0], self.options)?,
                    Frames::alone(&mut scores[1], self.options)?,
                ];
                let pairings = together.pair(&mut scores, &decoded)?;
                match stage {
                    Stage::Scores => scored = scores.map(|scores| Some(scores.frames)),
                    Stage::Problems => {
                        problems.extend(pairings.into_iter().map(|(at, correspondences)| {
                            let [source, target] =
                                [0, 1].map(|side| scores[side].frames[at[side]].clone());
                            Problem { source, target, correspondences }
                        }))
                    }
                    _ => {
                        result.links = together.link(&scores, &mut decoded, &pairings)?;
                        frames = decoded.map(|decoded| decoded.frames);
                    }
                }
            }
        }
        let ([source_frames, target_frames], [source_scores, target_scores]) = (frames, scored);
        result.source = sides[0].finish(source_frames, source_scores);
        result.target = Some(sides[1].finish(target_frames, target_scores));
        Ok(problems)
    }
}

fn word_links(
    bridge: &Bridge,
    [source, target]: &[Side; 2],
) -> Result<bisrl_word_align::Links, Error> {
    #[cfg(feature = "accurate")]
    if let (Some(left), Some(right)) = (&source.analysis, &target.analysis) {
        return Ok(bridge.words.align_with(
            &source.sentence,
            &target.sentence,
            &left.similarity(right),
        )?);
    }
    Ok(bridge.words.align(&source.sentence, &target.sentence))
}
