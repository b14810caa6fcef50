//! Maxent and the CRF, on one task: tagging English words with their parts of speech.

use std::hint::black_box;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use bisrl::Sentence;
use bisrl_crf::{Corpus, Crf, Lattice, Sequence};
use bisrl_maxent::{Examples, Feature, Multiclass, TrainOptions, hash};

use super::{Bench, median};

const SENTENCES: usize = 4000;

/// Each sentence's words as a label and its features, and the file that holds them for the peer.
struct Task {
    labels: usize,
    sequences: Vec<Vec<(usize, Vec<String>)>>,
    path: PathBuf,
}

fn features(sentence: &Sentence, at: usize) -> Vec<String> {
    let word = |by| {
        sentence
            .tokens
            .get(at.wrapping_add_signed(by))
            .map_or(String::new(), |token| token.form.to_lowercase())
    };
    let letters: Vec<char> = word(0).chars().collect();
    let suffix = |length| String::from_iter(&letters[letters.len().saturating_sub(length)..]);
    let capital = sentence.tokens[at].form.starts_with(char::is_uppercase).to_string();
    let values = [
        String::new(),
        word(-2),
        word(-1),
        word(0),
        word(1),
        word(2),
        word(-1) + " " + &word(0),
        suffix(1),
        suffix(2),
        suffix(3),
        capital,
    ];
    values.iter().enumerate().map(|(template, value)| format!("{template}={value}")).collect()
}

fn hashes(features: &[String], out: &mut Vec<Feature>) {
    out.clear();
    out.extend(features.iter().map(|feature| hash(feature)));
}

impl Task {
    fn new(bench: &Bench) -> Result<Self> {
        let (mut tags, mut sequences, mut text) = (Vec::new(), Vec::new(), String::new());
        for sentence in bench.arguments.data.treebank("en", "train")?.iter().take(SENTENCES) {
            let mut items = Vec::new();
            for (at, token) in sentence.tokens.iter().enumerate() {
                let label = tags.iter().position(|tag| *tag == token.upos).unwrap_or(tags.len());
                tags.extend((label == tags.len()).then(|| token.upos.clone()));
                let features = features(sentence, at);
                text += &format!("{label}\t{}\n", features.join("\t"));
                items.push((label, features));
            }
            text.push('\n');
            sequences.push(items);
        }
        let path = bench.scratch.path().join("tags.txt");
        std::fs::write(&path, text)?;
        Ok(Self { labels: tags.len(), sequences, path })
    }

    fn words(&self) -> usize {
        self.sequences.iter().map(Vec::len).sum()
    }
}

/// The options under which `train` first reaches an objective, give or take a tenth of its
/// iterations. `full_rows` gives every feature a weight for every class, seen with it or not.
fn reaching(
    objective: f64,
    full_rows: bool,
    train: impl Fn(&TrainOptions) -> Result<f64>,
) -> Result<TrainOptions> {
    let mut options = TrainOptions::default();
    (options.tolerance, options.prune, options.iterations) = (0.0, 0.0, 16);
    options.full_row_count = if full_rows { 0 } else { u32::MAX };
    let mut too_few = 0;
    while train(&options)? > objective {
        ensure!(options.iterations < 1000, "the peer's objective {objective} is not reached");
        (too_few, options.iterations) = (options.iterations, 2 * options.iterations);
    }
    while options.iterations - too_few > 1 + options.iterations / 10 {
        let mut trial = options.clone();
        trial.iterations = too_few.midpoint(options.iterations);
        if train(&trial)? > objective { too_few = trial.iterations } else { options = trial }
    }
    Ok(options)
}

pub(super) fn maxent(bench: &mut Bench) -> Result<()> {
    let task = Task::new(bench)?;
    let peer = bench.peer("maxent", &task.path)?;
    let (mut examples, mut hashed) = (Examples::new(task.labels), Vec::new());
    for (label, features) in task.sequences.iter().flatten() {
        hashes(features, &mut hashed);
        examples.push(&hashed, *label, 1.0);
    }
    let train = |options: &TrainOptions| Ok(Multiclass::train(&examples, options)?.objective());
    let options = reaching(peer.get("objective")?, true, train)?;
    let ours = median(3, || train(&options).map(drop))?;
    bench.record(
        &format!("Maxent training on {} words", task.words()),
        "scikit-learn",
        ours,
        peer.get("seconds")?,
    );
    Ok(())
}

pub(super) fn crf(bench: &mut Bench) -> Result<()> {
    let task = Task::new(bench)?;
    let peer = bench.peer("crf", &task.path)?;
    let (mut corpus, mut sequence, mut hashed) =
        (Corpus::new(task.labels), Sequence::new(), Vec::new());
    let mut fill = |items: &[(usize, Vec<String>)], sequence: &mut Sequence| {
        sequence.clear();
        for (_, features) in items {
            hashes(features, &mut hashed);
            sequence.push(&hashed);
        }
    };
    for items in &task.sequences {
        fill(items, &mut sequence);
        corpus.push(&sequence, &items.iter().map(|item| item.0).collect::<Vec<_>>(), 1.0)?;
    }
    let train = |options: &TrainOptions| Ok(Crf::train(&corpus, options)?.objective());
    let options = reaching(peer.get("objective")?, false, train)?;
    let ours = median(3, || train(&options).map(drop))?;
    bench.record(
        &format!("CRF training on {} words", task.words()),
        "CRFsuite",
        ours,
        peer.get("seconds")?,
    );
    let (crf, mut lattice) = (Crf::train(&corpus, &options)?, Lattice::new());
    let tagging = median(3, || {
        for items in &task.sequences {
            fill(items, &mut sequence);
            black_box(crf.tag(&sequence, &mut lattice));
        }
        Ok(())
    })?;
    bench.record(
        "CRF tagging of the same, from strings",
        "CRFsuite",
        tagging,
        peer.get("tagging")?,
    );
    Ok(())
}
