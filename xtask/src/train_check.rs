//! `cargo xtask train-check`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use bisrl::check::Observation;
use bisrl::io::read_pairs;
use bisrl::{Checker, Labeler, Model, Options, Pair, Sentence};
use bisrl_check::Comparison;
use bisrl_check::train::{Example, Planted, plant, train};
use bisrl_word_align::Aligner;
use rayon::prelude::*;

use crate::data::{Data, LANGS, OTHER_LANGS};

/// How many pairs of each corpus get errors. The rest train an aligner that has not seen these.
const CORPORA: [(&str, usize); 11] = [
    ("tatoeba.tsv", 5000),
    ("ntrex.tsv", 1000),
    ("transcripts.tsv.gz", 1000),
    ("pawsx.tsv.gz", 700),
    ("flores.tsv", 500),
    ("tico19.tsv", 400),
    ("xquad-contexts.tsv.gz", 400),
    ("xcopa.tsv.gz", 300),
    ("xquad.tsv", 200),
    ("mgsm.tsv.gz", 200),
    ("storybooks.tsv.gz", 100),
];
/// Pairs are held out in blocks, since neighbours share their names and topics.
const BLOCK: usize = 25;
/// A shorter English sentence has little room for an error.
const SHORTEST: usize = 25;
/// The errors planted in each translation, and in each English paraphrase.
const ERRORS: [usize; 2] = [4, 2];
/// The accurate mode is slow, so it adapts on one pair in so many.
const ACCURATE_STRIDE: usize = 5;
/// The share of each development set's sound pairs that the default threshold may flag.
const FALSE_ALARMS: [(&str, f32); 2] = [("planted.dev", 0.085), ("demetr.dev", 0.13)];
/// The pairs of each other language, from which the accurate mode learns to do without a lexicon.
const OTHER_PAIRS: usize = 40;
const SEED: u64 = 1;

type Texts = [String; 2];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    data: Data,
    /// The model that labels the pairs
    #[arg(long, value_name = "FILE", default_value_os_t = crate::embedded_model())]
    model: PathBuf,
    /// Where to write the weights
    #[arg(short, long, value_name = "FILE", default_value_os_t = crate::in_repository("crates/bisrl-check/model/weights.bin"))]
    output: PathBuf,
    /// Keep the accurate mode's weights as they are, and so do without the encoder
    #[arg(long)]
    skip_accurate: bool,
}

/// Sound pairs, and the faulty ones made of them.
struct Set {
    sound: Vec<Observation>,
    faulty: Vec<(Planted, Observation)>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let (data, model) = (&arguments.data, Arc::new(Model::open(&arguments.model)?));
    let labeler = Labeler::with_model(model.clone(), Options::default())?;
    let (held_out, rest) = split(data)?;
    let (aligner, plain) = (aligner(data, &labeler, &rest)?, Checker::new(&labeler)?);
    let mut sets = vec![
        Set::new(&plain, LANGS, &held_out, Some(&aligner), ERRORS[0])?,
        Set::new(
            &plain,
            ["en", "en"],
            &paraphrases(&[held_out.clone(), rest].concat()),
            None,
            ERRORS[1],
        )?,
    ];
    let mut checkers = vec![plain];
    if !arguments.skip_accurate {
        let encoder = Arc::new(bisrl::Encoder::from_hub(&Default::default())?);
        checkers.push(Checker::new(&labeler.with_encoder(encoder)?)?);
        let some = |texts: &[Texts], stride| Vec::from_iter(texts.iter().step_by(stride).cloned());
        sets.push(Set::new(
            &checkers[1],
            LANGS,
            &some(&held_out, ACCURATE_STRIDE),
            Some(&aligner),
            ERRORS[0],
        )?);
        sets.push(Set::new(
            &checkers[1],
            ["en", "en"],
            &some(&paraphrases(&held_out), 1),
            None,
            ERRORS[1],
        )?);
        for (at, lang) in OTHER_LANGS.into_iter().enumerate() {
            let texts = other_language(data, lang, 3 * at * OTHER_PAIRS)?;
            sets.push(Set::new(&checkers[1], [lang, "en"], &texts, None, ERRORS[1])?);
        }
    }
    let mut weights = train(sets.iter().flat_map(Set::examples).collect(), SEED);

    let mut dev = Vec::new();
    for (checker, (name, share)) in checkers.iter().flat_map(|c| FALSE_ALARMS.map(|set| (c, set))) {
        let sound = data.errors(name)?.into_iter().filter(|line| line.1).map(|line| line.0);
        let seen = observe(checker, LANGS, &Vec::from_iter(sound), None)?;
        dev.push((Vec::from_iter(seen.into_iter().flatten()), share));
    }
    weights.calibrate(&Vec::from_iter(
        dev.iter().map(|(seen, share)| (seen.iter().map(compare).collect(), *share)),
    ));
    if arguments.skip_accurate {
        weights = weights.with_contextual_mode_of(bisrl_check::Checker::embedded()?);
    }
    Ok(std::fs::write(&arguments.output, weights.to_bytes())?)
}

fn compare(seen: &Observation) -> Comparison<'_> {
    Comparison::new(seen.sentences.each_ref(), &seen.links, seen.cosines.as_deref())
}

impl Set {
    fn new(
        checker: &Checker,
        langs: [&str; 2],
        texts: &[Texts],
        aligner: Option<&Aligner>,
        errors: usize,
    ) -> Result<Self> {
        let sound: Vec<_> =
            observe(checker, langs, texts, aligner)?.into_iter().flatten().collect();
        let planted = plant(&Vec::from_iter(sound.iter().map(compare)), errors, SEED);
        let texts: Vec<_> = planted.iter().map(|error| error.texts.clone()).collect();
        let seen = observe(checker, langs, &texts, aligner)?;
        let faulty: Vec<_> = planted
            .into_iter()
            .zip(seen)
            .filter_map(|(error, seen)| Some((error, seen?)))
            .collect();
        tracing::info!(?langs, sound = sound.len(), faulty = faulty.len(), "labelled");
        Ok(Self { sound, faulty })
    }

    fn examples(&self) -> impl Iterator<Item = Example<'_>> {
        let sound =
            self.sound.iter().map(|seen| Example { comparison: compare(seen), error: None });
        sound.chain(
            self.faulty
                .iter()
                .map(|(error, seen)| Example { comparison: compare(seen), error: Some(error) }),
        )
    }
}

fn pair(langs: [&str; 2], texts: &Texts) -> Pair {
    let [source, target] = [0, 1].map(|side| Sentence::from_text(langs[side], &texts[side]));
    Pair::new("", source, Some(target))
}

/// Labels texts, and aligns them anew if an aligner is given. A pair that is refused gives `None`.
fn observe(
    checker: &Checker,
    langs: [&str; 2],
    texts: &[Texts],
    aligner: Option<&Aligner>,
) -> Result<Vec<Option<Observation>>> {
    let label =
        |batch: &[Texts]| checker.observe(batch.iter().map(|texts| pair(langs, texts)).collect());
    let realign = |labelled: Result<(Pair, Observation), _>| {
        let Ok((_, mut seen)) = labelled else { return Ok(None) };
        let [source, target] = &seen.sentences;
        match (aligner, &seen.cosines) {
            (Some(aligner), Some(cosines)) => {
                seen.links = aligner.align_with(source, target, cosines)?
            }
            (Some(aligner), None) => seen.links = aligner.align(source, target),
            (None, _) => {}
        }
        Ok(Some(seen))
    };
    texts.par_chunks(128).flat_map_iter(label).map(realign).collect()
}

/// The pairs to plant errors in, and the others. No sentence is in both, and none of the sets that
/// measure the checker is in either.
fn split(data: &Data) -> Result<(Vec<Texts>, Vec<Texts>)> {
    let measured = data.error_texts()?;
    let read = |file: &str| -> Result<Vec<Texts>> {
        let pairs = read_pairs(&[data.path(file)], &LANGS)?.into_iter();
        let texts = pairs.map(|pair| [pair.source.text, pair.target.unwrap_or_default().text]);
        Ok(texts.filter(|texts| !texts.iter().any(|text| measured.contains(text))).collect())
    };
    let (mut held_out, mut rest) = (read("pud/train.tsv")?, Vec::new());
    for (name, count) in CORPORA {
        let all = read(&format!("parallel/{name}"))?;
        let long: Vec<_> = all.iter().filter(|texts| texts[1].len() >= SHORTEST).cloned().collect();
        let blocks = long.chunks(BLOCK).step_by((long.len() / count).max(2));
        held_out.extend(blocks.flatten().take(count).cloned());
        rest.extend(all);
    }
    let taken: BTreeSet<_> = held_out.iter().flatten().collect();
    rest.retain(|texts| !texts.iter().any(|text| taken.contains(text)));
    Ok((held_out, rest))
}

/// Two English translations of one Chinese sentence.
fn paraphrases(pairs: &[Texts]) -> Vec<Texts> {
    let mut translations = BTreeMap::<_, BTreeSet<_>>::new();
    for [source, target] in pairs.iter().filter(|texts| texts[1].len() >= SHORTEST) {
        translations.entry(source).or_default().insert(target);
    }
    let two = |all: &BTreeSet<&String>| {
        Some([all.first()?, all.iter().nth(1)?].map(|&text| text.clone()))
    };
    translations.values().filter_map(two).collect()
}

fn aligner(data: &Data, labeler: &Labeler, texts: &[Texts]) -> Result<Aligner> {
    let words = |texts| {
        labeler.align(pair(LANGS, texts)).ok().and_then(|pair| Some((pair.source, pair.target?)))
    };
    let pairs: Vec<_> = texts.par_iter().filter_map(words).collect();
    Ok(Aligner::train(&pairs, &data.dictionary()?, &Default::default()))
}

/// Some of NTREX's sentences in one of the other languages, each with its English source.
fn other_language(data: &Data, lang: &str, skip: usize) -> Result<Vec<Texts>> {
    let files = [lang, "en"].map(|lang| data.path(&format!("languages/{lang}.ntrex.txt.gz")));
    let pairs = read_pairs(&files, &[lang, "en"])?.into_iter().skip(skip).take(OTHER_PAIRS);
    Ok(pairs.map(|pair| [pair.source.text, pair.target.unwrap_or_default().text]).collect())
}
