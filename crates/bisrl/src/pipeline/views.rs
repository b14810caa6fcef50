//! One side's scored candidates, from the labellers that the system uses.

use bisrl_core::{Candidate, Chunk, Frame, ScoredFrame, Span};
use bisrl_dep_srl as dep;
use bisrl_phrase_srl::{Origin, Reading, Scorer, YangReading};

use super::input::Side;
use crate::model::{Phrases, ViewWeights};
use crate::{Error, Options, System, View};

/// A side's predicates are the words with higher log odds than this.
const PREDICATE_THRESHOLD: f32 = -0.3;

impl Side<'_> {
    fn phrases(&self) -> Result<&Phrases, Error> {
        let language = self.language;
        if self.uses_constituents {
            return language.require(&language.constituents, "labeller of phrase-structure trees");
        }
        if self.sentence.dependencies.is_none() {
            language.require(&language.syntax, "parser")?;
        }
        language.require(&language.phrases, "labeller of dependency trees")
    }

    /// The side as the phrase labeller sees it, unless it needs no scores.
    pub(super) fn read(&self) -> Result<Option<Reading<'_>>, Error> {
        if !self.needs_scores() {
            return Ok(None);
        }
        let origin = if self.uses_constituents { Origin::Given } else { self.origin };
        Ok(Some(self.phrases()?.labeller.read(&self.sentence, origin, &self.language.rolesets)?))
    }

    fn find_predicates(&self, reading: &Reading, options: &Options) -> Vec<usize> {
        if let Some(given) = &self.predicates {
            return given.clone();
        }
        let scores = reading.predicate_scores();
        #[cfg(feature = "accurate")]
        let scores = super::accurate::blend_predicates(self, scores, options);
        #[cfg(not(feature = "accurate"))]
        let _ = options;
        (0..scores.len()).filter(|&word| scores[word] > PREDICATE_THRESHOLD).collect()
    }

    fn chunks(&self) -> Result<Vec<Chunk>, Error> {
        Ok(self.language.require(&self.language.words, "chunker")?.chunker.chunk(&self.sentence))
    }
}

/// A side's scored frames, and the labellers that can score further spans for them.
pub(super) struct Scores<'a> {
    pub(super) frames: Vec<ScoredFrame>,
    /// Luo's frames, which are decoded already.
    pub(super) decoded: Option<Vec<Frame>>,
    source: Source<'a>,
}

enum Source<'a> {
    Settled,
    Views(Views<'a>, Vec<Scorer<'a>>),
    Yang(YangReading<'a>),
}

impl<'a> Scores<'a> {
    /// The first of three steps, each of which reads its own tables.
    pub(super) fn new(
        side: &'a Side,
        reading: Option<&'a Reading<'a>>,
        options: &Options,
    ) -> Result<Self, Error> {
        let Some(reading) = reading else {
            let frames = match &side.fixed {
                Some(frames) => frames.iter().map(ScoredFrame::fixed).collect(),
                None => side.sentence.scores.clone().unwrap_or_default(),
            };
            return Ok(Self { frames, decoded: None, source: Source::Settled });
        };
        let predicates = side.find_predicates(reading, options);
        let view = match options.system {
            System::Joint | System::Mono => {
                let scorers = if options.fast {
                    reading.quick_scorers(&predicates)
                } else {
                    reading.scorers(&predicates)
                };
                return Self::of_views(side, scorers, options);
            }
            System::Yang | System::YangMono | System::Zhuang => {
                return Self::of_yang(side, reading, &predicates);
            }
            System::Luo => dep::View::Both,
            System::LuoDep => dep::View::Dependency,
            System::LuoChunk => dep::View::Chunk,
        };
        let mut settings = dep::LabelOptions::default();
        settings.view = view;
        settings.iterations = options.iterations.unwrap_or(settings.iterations);
        let luo = &side.language.require(&side.language.words, "word labellers")?.luo;
        let labelled = luo.label(&side.sentence, &side.chunks()?, &predicates, &settings)?;
        let decoded: Vec<_> = labelled.into_iter().map(|labelled| labelled.frame).collect();
        let frames = decoded.iter().map(ScoredFrame::fixed).collect();
        Ok(Self { frames, decoded: Some(decoded), source: Source::Settled })
    }

    fn of_yang(side: &'a Side, reading: &Reading, predicates: &[usize]) -> Result<Self, Error> {
        let yang = side.phrases()?.yang.read(&side.sentence, &side.language.rolesets)?;
        let frame = |&at: &usize| ScoredFrame::new(at, reading.roleset(at), yang.candidates(at));
        let frames = predicates.iter().map(frame).collect();
        Ok(Self { frames, decoded: None, source: Source::Yang(yang) })
    }

    fn of_views(
        side: &'a Side,
        scorers: Vec<Scorer<'a>>,
        options: &Options,
    ) -> Result<Self, Error> {
        let views = Views::new(side, options, !scorers.is_empty())?;
        Ok(Self { frames: Vec::new(), decoded: None, source: Source::Views(views, scorers) })
    }

    /// The second step, where the system has views: the phrase labeller's candidates.
    pub(super) fn find_candidates(&mut self) {
        let Source::Views(_views, scorers) = &self.source else { return };
        for scorer in scorers {
            let candidates = scorer.candidates();
            #[cfg(feature = "accurate")]
            let candidates = super::accurate::widen(_views.side, scorer, candidates);
            self.frames.push(ScoredFrame::new(scorer.predicate(), scorer.roleset(), candidates));
        }
    }

    /// The last step: the other views' opinions of those.
    pub(super) fn join_views(mut self) -> Result<Self, Error> {
        if let Source::Views(views, _) = &self.source {
            self.frames.iter_mut().try_for_each(|frame| views.join(frame))?;
        }
        Ok(self)
    }

    /// Scores one more span for a frame; `None` if the side's scores are settled.
    pub(super) fn score(&self, frame: usize, span: Span) -> Option<Candidate> {
        match &self.source {
            Source::Settled => None,
            Source::Yang(yang) => yang.score(self.frames[frame].predicate, span),
            Source::Views(views, scorers) => {
                let scorer = &scorers[frame];
                let mut frame = ScoredFrame::new(
                    scorer.predicate(),
                    scorer.roleset(),
                    vec![scorer.score(span)?],
                );
                views.join(&mut frame).ok()?;
                frame.candidates.pop()
            }
        }
    }
}

/// The views of one sentence, with their weights.
struct Views<'a> {
    side: &'a Side<'a>,
    weights: ViewWeights,
    /// The word labellers, which give the weighted mean of their two views.
    words: Option<dep::Scorer<'a>>,
}

impl<'a> Views<'a> {
    fn new(side: &'a Side, options: &Options, has_predicates: bool) -> Result<Self, Error> {
        let mut weights = side.language.weights[usize::from(side.origin == Origin::Parsed)];
        if side.uses_constituents {
            weights = ViewWeights::default();
        }
        let weights = weights.without(if options.fast {
            &[View::Dependency, View::Chunk]
        } else {
            &options.without
        });
        let labellers = side.language.words.as_ref().filter(|_| has_predicates);
        let words = match (labellers, weights.dependency > 0.0, weights.chunk > 0.0) {
            (None, ..) | (_, false, false) => None,
            (Some(words), true, false) => {
                Some(words.luo.scorer(&side.sentence, &[], dep::View::Dependency)?)
            }
            (Some(words), false, true) => {
                Some(words.luo.scorer(&side.sentence, &side.chunks()?, dep::View::Chunk)?)
            }
            (Some(words), true, true) => {
                let both = words.luo.scorer(&side.sentence, &side.chunks()?, dep::View::Both)?;
                Some(both.weighted(weights.chunk / weights.dependency)?)
            }
        };
        Ok(Self { side, weights, words })
    }

    /// Turns the phrase labeller's scores into those of all the views.
    fn join(&self, frame: &mut ScoredFrame) -> Result<(), Error> {
        let ViewWeights { phrase, dependency, chunk, bias, .. } = self.weights;
        let (predicate, candidates) = (frame.predicate, &mut frame.candidates);
        if phrase == 0.0 && self.words.is_some() {
            // The word views cannot choose among a word's phrases, so each word keeps its own.
            candidates.retain(|c| c.span == self.side.sentence.phrase_of(c.head, predicate));
        }
        for (_, score) in candidates.iter_mut().flat_map(|candidate| &mut candidate.scores) {
            *score = phrase * *score + bias;
        }
        if let Some(words) = &self.words {
            frame.agree_with(&words.word_scores(frame)?, dependency + chunk);
        }
        #[cfg(feature = "accurate")]
        super::accurate::blend_roles(self.side, frame, self.weights.accurate);
        Ok(())
    }
}

impl ViewWeights {
    /// The weights with some views left out, and the others scaled up to the same sum.
    fn without(mut self, views: &[View]) -> Self {
        if views.is_empty() {
            return self;
        }
        let total = self.phrase + self.dependency + self.chunk;
        let kept = [View::Phrase, View::Dependency, View::Chunk]
            .map(|view| f32::from(!views.contains(&view)));
        let mut weights = [self.phrase * kept[0], self.dependency * kept[1], self.chunk * kept[2]];
        if weights == [0.0; 3] {
            // Views that tuning left out stand in, if no other is left.
            weights = kept;
        }
        let left: f32 = weights.iter().sum();
        if left > 0.0 {
            weights = weights.map(|weight| weight * total / left);
        } else {
            (self.bias, self.accurate) = (0.0, [0.0, 1.0, self.accurate[2]]);
        }
        [self.phrase, self.dependency, self.chunk] = weights;
        self
    }
}
