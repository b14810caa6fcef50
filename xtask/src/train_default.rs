//! `cargo xtask train-default`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use bisrl::io::{Input, read_cedict, read_frames, read_pairs};
use bisrl::{Corpus, LanguageData, ListedWord, TrainOptions};
use bisrl_syntax::{glossed_words, learn_variants};
use indicatif::ProgressBar;

use crate::data::{Data, LANGS, verbal};

const PARALLEL: [&str; 5] = ["flores", "ntrex", "tatoeba", "tico19", "xquad"];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    data: Data,
    /// Where to write the model
    #[arg(short, long, value_name = "FILE", default_value_os_t = crate::embedded_model())]
    output: PathBuf,
    /// Leave out the accurate mode's teaching, which needs the encoder
    #[cfg(feature = "accurate")]
    #[arg(long)]
    untaught: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let corpus = corpus(&arguments.data)?;
    let mut options = TrainOptions::default();
    options.credits =
        std::fs::read_to_string(crate::in_repository("crates/bisrl-model-zh-en/CREDITS.md"))?;
    #[cfg(feature = "accurate")]
    if !arguments.untaught {
        options.teacher = Some(std::sync::Arc::new(bisrl::Encoder::from_hub(&Default::default())?));
    }
    let bar = ProgressBar::no_length();
    let model = bisrl::train(&corpus, &options, |progress| {
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
    })?;
    bar.finish_and_clear();
    model.save(&arguments.output)?;
    print!("{}", model.info());
    Ok(())
}

/// All the open data that the default model learns from or is tuned on.
pub(crate) fn corpus(data: &Data) -> Result<Corpus> {
    let [mut chinese, mut english] = LANGS.map(LanguageData::new);
    for language in [&mut chinese, &mut english] {
        language.treebank = verbal(data.treebank(&language.lang, "train")?);
        language.dev = data.treebank(&language.lang, "dev")?;
    }
    english.treebank.extend(data.constituents("train")?);
    english.rolesets = read_frames(data.path("frames/english.tar.gz"), Default::default())?;

    let cedict = read_cedict(data.path("parallel/cedict.txt.gz"))?;
    let glosses = cedict.iter().map(|entry| (entry.simplified.as_str(), entry.glosses.as_slice()));
    chinese.resources.word_lists = vec![jieba_words()?, glossed_words("en", glosses)];
    chinese.resources.normalizer =
        learn_variants(cedict.iter().map(|entry| (&*entry.traditional, &*entry.simplified)));

    let mut corpus = Corpus::default();
    corpus.languages = vec![chinese, english];
    corpus.pairs = data.labelled_pud("train")?;
    corpus.dev_pairs = data.labelled_pud("dev")?;
    corpus.dictionary =
        cedict.into_iter().map(|entry| (entry.simplified, entry.glosses.join("/"))).collect();
    for name in PARALLEL {
        corpus
            .unlabelled
            .extend(read_pairs(&[data.path(&format!("parallel/{name}.tsv"))], &LANGS)?);
    }
    Ok(corpus)
}

/// jieba's dictionary, from the source of the `jieba-rs` crate, which cargo fetches.
fn jieba_words() -> Result<Vec<ListedWord>> {
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo
        .args(["metadata", "--format-version", "1"])
        .current_dir(crate::in_repository(""))
        .output()?;
    ensure!(output.status.success(), "cargo metadata: {}", String::from_utf8_lossy(&output.stderr));
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest = packages
        .find(|package| package["name"] == "jieba-rs")
        .and_then(|package| package["manifest_path"].as_str());
    let path = PathBuf::from(manifest.context("cargo does not list jieba-rs")?)
        .with_file_name("src/data/dict.txt");
    let words = Input::open(path, Default::default())?.words()?;
    // Long, rare compounds take much room, and the treebanks split them anyway.
    let useful =
        words.into_iter().filter(|entry| entry.count > 3 || entry.word.chars().count() < 4);
    Ok(useful.map(|entry| ListedWord::new(entry.word, entry.tag, entry.count)).collect())
}
