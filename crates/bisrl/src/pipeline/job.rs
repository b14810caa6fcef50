//! A pair's way after syntax: scores, word alignment, pairing and decoding.

use std::sync::LazyLock;

use bisrl_arg_align::Evidence;
use bisrl_core::{Alignment, Frame, Link, Pair, ScoredFrame};
use bisrl_phrase_srl::Origin;

use super::Stage;
use super::decode::{Frames, Problem, Together};
use super::input::Side;
use super::views::Scores;
use crate::model::{Bridge, Contents};
use crate::{Error, Options};

/// What the stages after syntax find. Arrays hold the source's, then the target's.
#[derive(Default)]
pub(super) struct Found {
    alignment: Option<Alignment>,
    scores: [Option<Vec<ScoredFrame>>; 2],
    problems: Vec<Problem>,
    frames: [Vec<Frame>; 2],
    links: Vec<Link>,
}

/// A pair on its way, in its model's order.
pub(super) struct Job<'a> {
    pub(super) id: String,
    pub(super) sides: Vec<Side<'a>>,
    pub(super) alignment: Option<Alignment>,
    pub(super) options: &'a Options,
    pub(super) reversed: bool,
}

/// The value, unless there is an error, which then becomes the pair's result.
fn or_fail<T>(value: Result<T, Error>, result: &mut Result<Found, Error>) -> Option<T> {
    value.map_err(|error| *result = Err(error)).ok()
}

/// Takes pairs that have their syntax the rest of the way.
pub(super) fn label(jobs: &[&Job], model: &Contents, stage: Stage) -> Vec<Result<Found, Error>> {
    let mut results: Vec<_> = jobs.iter().map(|_| Ok(Found::default())).collect();
    let scored = !matches!(stage, Stage::Trees | Stage::Alignment);
    let sides = |side: usize| jobs.iter().map(move |job| job.sides.get(side).filter(|_| scored));
    let readings = [0, 1].map(|side| {
        sides(side)
            .zip(&mut results)
            .map(|(side, result)| or_fail(side?.read(), result))
            .collect::<Vec<_>>()
    });
    let [source, target] = [0, 1].map(|side| {
        let all = sides(side).zip(&readings[side]).zip(jobs).zip(&mut results);
        let mut all: Vec<_> = all
            .map(|(((side, reading), job), result)| {
                or_fail(Scores::new(side?, reading.as_ref()?.as_ref(), job.options), result)
            })
            .collect();
        all.iter_mut().flatten().for_each(Scores::find_candidates);
        let all = all.into_iter().zip(&mut results);
        all.map(|(scores, result)| or_fail(scores?.join_views(), result)).collect::<Vec<_>>()
    });
    let all = results.into_iter().zip(jobs).zip(source.into_iter().zip(target));
    all.map(|((result, job), scores)| {
        let found = Found { alignment: job.alignment.clone(), ..result? };
        match (&job.sides[..], scores) {
            ([source, target], scores) if stage != Stage::Trees => job.together(
                [source, target],
                scores.0.zip(scores.1).map(Into::into),
                model,
                stage,
                found,
            ),
            ([_], (Some(scores), _)) => job.alone(scores, stage, found),
            _ => Ok(found),
        }
    })
    .collect()
}

impl Job<'_> {
    fn alone(&self, mut scores: Scores, stage: Stage, mut found: Found) -> Result<Found, Error> {
        match stage {
            Stage::Scores => found.scores[0] = Some(scores.frames),
            _ => found.frames[0] = Frames::alone(&mut scores, self.options)?.frames,
        }
        Ok(found)
    }

    /// Aligns the words and, given scores, goes on from those.
    fn together(
        &self,
        sides: [&Side; 2],
        scores: Option<[Scores; 2]>,
        model: &Contents,
        stage: Stage,
        mut found: Found,
    ) -> Result<Found, Error> {
        static UNTRAINED: LazyLock<Bridge> = LazyLock::new(Bridge::default);
        let options = self.options;
        let sentences @ [source, target] = sides.map(|side| &side.sentence);
        let bridge = model.bridge(&source.lang, &target.lang).unwrap_or(&UNTRAINED);
        let links = word_links(bridge, sides)?;
        let alignment = &*found.alignment.get_or_insert_with(|| {
            if options.system.is_yang() {
                links.intersection()
            } else {
                links.grow_diag_final_and()
            }
        });
        alignment.validate(source.len(), target.len())?;
        let Some(mut scores) = scores else { return Ok(found) };
        let evidence = Evidence::new(source, target, alignment, links.soft());
        let pull =
            &bridge.pulls[usize::from(sides.iter().any(|side| side.origin == Origin::Parsed))];
        let together = Together { bridge, pull, options, sentences, alignment, evidence };
        let [source, target] = scores.each_mut().map(|scores| Frames::alone(scores, options));
        let mut decoded = [source?, target?];
        let pairings = together.pair(&mut scores, &decoded)?;
        match stage {
            Stage::Scores => found.scores = scores.map(|scores| Some(scores.frames)),
            Stage::Problems => {
                found.problems.extend(pairings.into_iter().map(|(at, correspondences)| {
                    let [source, target] = [0, 1].map(|side| scores[side].frames[at[side]].clone());
                    Problem { source, target, correspondences }
                }))
            }
            _ => {
                found.links = together.link(&scores, &mut decoded, &pairings)?;
                found.frames = decoded.map(|decoded| decoded.frames);
            }
        }
        Ok(found)
    }

    pub(super) fn finish(self, found: Found) -> (Pair, Vec<Problem>) {
        let results = found.frames.into_iter().zip(found.scores);
        let mut sides = self
            .sides
            .into_iter()
            .zip(results)
            .map(|(side, (frames, scores))| side.finish(frames, scores));
        let mut pair = Pair::new(self.id, sides.next().unwrap_or_default(), sides.next());
        (pair.alignment, pair.links) = (found.alignment, found.links);
        (if self.reversed { pair.swapped() } else { pair }, found.problems)
    }
}

fn word_links(
    bridge: &Bridge,
    [source, target]: [&Side; 2],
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
