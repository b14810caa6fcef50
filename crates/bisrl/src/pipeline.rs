//! What happens to a pair, from top to bottom.

use bisrl_core::{Alignment, Frame, Link, Pair, ScoredFrame, Sentence};
use bisrl_word_align::Links;

use crate::bilingual::{AlignedPair, DecodedSide, Problem, WordLinks};
use crate::model::Contents;
use crate::plan::{Plan, Stage};
use crate::scorer::ScoredSide;
use crate::side::Input;
use crate::{Error, analyser, scorer};

/// A labelled pair as the models see it, in the order of the model's languages.
#[derive(Debug)]
#[non_exhaustive]
pub struct Observation {
    /// The two sides, with their tags, trees and frames.
    pub sentences: [Sentence; 2],
    /// The built-in aligner's links, even if the input has its own.
    pub links: Links,
    /// The cosines of the encoder's word vectors, in the accurate mode.
    pub cosines: Option<Vec<f32>>,
    /// Whether the pair was given in the other order.
    pub(crate) reversed: bool,
}

/// What the last stage gives beside the pair.
pub(crate) struct Byproducts {
    pub(crate) problems: Vec<Problem>,
    pub(crate) observation: Option<Observation>,
}

/// What the stages find. Arrays hold the source's, then the target's.
#[derive(Default)]
struct PairOutput {
    alignment: Option<Alignment>,
    scores: [Option<Vec<ScoredFrame>>; 2],
    problems: Vec<Problem>,
    frames: [Vec<Frame>; 2],
    links: Vec<Link>,
    word_links: Option<WordLinks>,
}

/// Takes each pair as far as `last`.
///
/// The first two stages take the whole batch, one language after the other, so that one model's
/// weights stay in the processor's caches.
pub(crate) fn run(
    model: &Contents,
    plan: &Plan,
    pairs: Vec<Pair>,
    last: Stage,
) -> Vec<Result<(Pair, Byproducts), Error>> {
    let mut inputs: Vec<_> =
        pairs.into_iter().map(|pair| Input::new(pair, model, plan, last)).collect();
    analyser::analyse(&mut inputs, last);
    let scored = scorer::score(&inputs, last);
    let outputs: Vec<_> = scored
        .into_iter()
        .map(|scored| scored.map(|(input, sides)| decode(input, sides?, last)))
        .collect();
    let both = inputs.into_iter().zip(outputs);
    both.map(|(input, output)| finish(input?, output.transpose()?.unwrap_or_default())).collect()
}

/// The pair to hand back, in the order in which it was given.
fn finish(input: Input, output: PairOutput) -> Result<(Pair, Byproducts), Error> {
    let (reversed, mut observation) = (input.reversed, None);
    if let Some((WordLinks { links, cosines }, sides)) = output.word_links.zip(input.both_sides()) {
        let seen = |at: usize| {
            sides[at].language.explained(sides[at].sentence.clone(), output.frames[at].clone())
        };
        observation =
            Some(Observation { sentences: [seen(0)?, seen(1)?], links, cosines, reversed });
    }
    let results = input.sides.into_iter().zip(output.frames).zip(output.scores);
    let mut sides = results.map(|((side, frames), scores)| side.finish(frames, scores));
    let source = sides.next().transpose()?.unwrap_or_default();
    let mut pair = Pair::new(input.id, source, sides.next().transpose()?);
    (pair.alignment, pair.links) = (output.alignment.or(input.alignment), output.links);
    let byproducts = Byproducts { problems: output.problems, observation };
    Ok((if reversed { pair.swapped() } else { pair }, byproducts))
}

/// The stages after scoring. `sides` is empty if `last` comes before that.
fn decode(input: &Input, sides: Vec<ScoredSide>, last: Stage) -> Result<PairOutput, Error> {
    let (plan, mut output) = (input.plan, PairOutput::default());
    let Some(both) = input.both_sides().filter(|_| last > Stage::Trees) else {
        return decode_alone(plan, sides, last);
    };
    let pair = AlignedPair::align_words(input, both, last)?;
    let Ok(mut scored) = <[ScoredSide; 2]>::try_from(sides) else {
        return Ok(PairOutput { alignment: Some(pair.alignment), ..output });
    };
    let [source, target] = &mut scored;
    let mut decoded = [DecodedSide::alone(source, plan)?, DecodedSide::alone(target, plan)?];
    for frames in pair.pair_predicates(&decoded) {
        let overlapping = pair.project(&mut scored, frames)?;
        let correspondences = pair.correspondences(&scored, frames, overlapping);
        match last {
            Stage::Problems => output.problems.push(Problem::new(&scored, frames, correspondences)),
            Stage::Frames | Stage::Observation => {
                DecodedSide::together(&mut decoded, &scored, frames, &correspondences, plan)?;
                output.links.push(pair.link_arguments(&decoded, frames));
            }
            _ => {}
        }
    }
    output.links.sort_by_key(|link| link.source);
    match last {
        Stage::Scores => output.scores = scored.map(|side| Some(side.frames)),
        Stage::Frames | Stage::Observation => output.frames = decoded.map(|side| side.frames),
        _ => {}
    }
    output.word_links = pair.word_links.filter(|_| last == Stage::Observation);
    output.alignment = Some(pair.alignment);
    Ok(output)
}

/// The same for a sentence with no translation.
fn decode_alone(plan: &Plan, sides: Vec<ScoredSide>, last: Stage) -> Result<PairOutput, Error> {
    let mut output = PairOutput::default();
    match sides.into_iter().next() {
        Some(side) if last == Stage::Scores => output.scores[0] = Some(side.frames),
        Some(mut side) => output.frames[0] = DecodedSide::alone(&mut side, plan)?.frames,
        None => {}
    }
    Ok(output)
}
