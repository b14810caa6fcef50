//! The accurate mode teaches the default labellers, on the unlabelled pairs.

use bisrl_core::{Frame, Link, Pair, Sentence, Span};
use bisrl_neural::Encoder;
use bisrl_phrase_srl::{Example, Origin};
use bisrl_syntax::Resources;
use rayon::prelude::*;

use super::Training;
use super::material::Material;
use crate::model::Contents;
use crate::pipeline::{Pipeline, Stage, sure_predicates, tokens};
use crate::{Error, Options};

/// A pair with fewer characters teaches little for the time that it takes.
const MIN_CHARACTERS: usize = 40;
/// Two frames agree if this share of their arguments are linked, with consistent roles.
const AGREEMENT: f32 = 0.5;
/// How much a model-labelled sentence counts beside a treebank's.
const WEIGHT: f32 = 0.7;

fn agree(link: &Link, source: &Frame, target: &Frame) -> bool {
    let consistent = link.arguments.iter().filter(|pair| pair.consistent).count();
    consistent > 0
        && 2.0 * consistent as f32
            >= AGREEMENT * (source.arguments.len() + target.arguments.len()) as f32
}

/// Both sides of a labelled pair, with only the frames on which they agree.
fn agreed(pair: Pair) -> Option<[Sentence; 2]> {
    let Pair { mut source, target, links, .. } = pair;
    let mut target = target?;
    let frames =
        links.iter().map(|link| (link, &source.frames[link.source], &target.frames[link.target]));
    let kept = frames.filter(|(link, source, target)| agree(link, source, target));
    let (source_frames, mut target_frames): (Vec<_>, Vec<_>) =
        kept.map(|(_, s, t)| (s.clone(), t.clone())).unzip();
    target_frames.sort_by_key(|frame| frame.predicate);
    (source.frames, target.frames) = (source_frames, target_frames);
    (!source.frames.is_empty()).then_some([source, target])
}

/// Has the encoder find the words and verbs of the unlabelled text, for the syntax models to learn
/// from. A segmenter learns from all that it gets, so it gets an even sample as long as the treebank.
pub(super) fn words(
    encoder: &Encoder,
    lang: &str,
    treebank: &[Sentence],
    resources: &mut Resources,
) -> Result<(), Error> {
    let known: usize = treebank.iter().map(|sentence| sentence.text.len()).sum();
    let stride = resources.unlabelled.iter().map(String::len).sum::<usize>() / known.max(1);
    let label = |line: &String| {
        let mut sentence = Sentence::from_text(lang, resources.normalizer.text(line));
        let analysis = if encoder.finds_words(lang) {
            let reading = encoder.read(lang, &sentence.text)?;
            sentence.tokens = tokens(&sentence.text, reading.words());
            reading.analyse(&sentence)?
        } else {
            sentence.tokens = tokens(&sentence.text, &rough_words(&sentence.text));
            encoder.analyse(&sentence)?
        };
        sure_predicates(&analysis)
            .into_iter()
            .for_each(|verb| sentence.tokens[verb].upos = "VERB".into());
        Ok(sentence)
    };
    let sample = resources.unlabelled.par_iter().step_by(if encoder.finds_words(lang) {
        stride.max(1)
    } else {
        1
    });
    let labelled = sample.map(label).collect::<Result<Vec<_>, Error>>()?;
    resources.model_labelled.extend(labelled);
    Ok(())
}

/// Words before there is a tokeniser: runs of letters, digits and apostrophes, and single marks.
fn rough_words(text: &str) -> Vec<Span> {
    let characters: Vec<char> = text.chars().collect();
    let inside = |character: &char| character.is_alphanumeric() || *character == '\'';
    let (mut words, mut start) = (Vec::new(), 0);
    for run in characters.chunk_by(|left, right| inside(left) && inside(right)) {
        words.extend((!run[0].is_whitespace()).then(|| Span::new(start, start + run.len())));
        start += run.len();
    }
    words
}

impl Training<'_> {
    /// Labels the unlabelled pairs accurately, and trains the phrase labellers again with the
    /// model-labelled frames on which the two languages agree.
    pub(super) fn teach(
        &self,
        model: &mut Contents,
        materials: &[Material],
        encoder: &Encoder,
    ) -> Result<(), Error> {
        let options = Options::default();
        let teacher = Pipeline { encoder: Some(encoder), ..Pipeline::new(model, &options) };
        let long = |pair: &&Pair| {
            pair.sides().map(|side| side.text.chars().count()).sum::<usize>() >= MIN_CHARACTERS
        };
        let label = |pair: &Pair| match teacher.run(pair.clone(), Stage::Frames) {
            Ok((labelled, _)) => Ok(agreed(labelled)),
            Err(Error::TooLong { .. } | Error::Swapped { .. } | Error::WrongScript(_)) => Ok(None),
            Err(error) => Err(error),
        };
        let taught = self
            .corpus
            .unlabelled
            .par_iter()
            .filter(long)
            .map(label)
            .collect::<Result<Vec<_>, _>>()?;
        let taught: Vec<_> = taught.into_iter().flatten().collect();
        let frames: usize = taught.iter().map(|[source, _]| source.frames.len()).sum();
        tracing::info!(pairs = taught.len(), frames, "model-labelled the unlabelled pairs");
        model.languages.par_iter_mut().zip(materials).enumerate().try_for_each(
            |(side, (language, material))| {
                let example = |sentence| {
                    let mut example = Example::new(sentence, Origin::Parsed);
                    (example.weight, example.treebank) = (WEIGHT, None);
                    example
                };
                if let Some(phrases) = &mut language.phrases {
                    let examples: Vec<_> =
                        taught.iter().map(|sides| example(&sides[side])).collect();
                    phrases.labeller = material.retrain(&examples, &language.rolesets)?;
                }
                Ok(())
            },
        )
    }
}
