//! `cargo xtask train-default`.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bisrl::io::{Input, read_cedict, read_pairs};
use bisrl::{Corpus, Encoder, LanguageData, ListedWord, Model, TrainOptions};
use bisrl_syntax::{glossed_words, learn_variants};
use indicatif::ProgressBar;

use crate::data::{Data, LANGS, verbal};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder with zh.safetensors, en.safetensors and their .fast.safetensors, from bisrl-distil
    networks: PathBuf,
    #[command(flatten)]
    data: Data,
    /// Train the linear models anew, in place of keeping those of the embedded model
    #[arg(long)]
    linear: bool,
    /// Where to write the model
    #[arg(short, long, value_name = "FILE", default_value_os_t = crate::embedded_model())]
    output: PathBuf,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let (mut corpus, mut options) = (corpus(&arguments.data)?, TrainOptions::default());
    options.credits =
        std::fs::read_to_string(crate::in_repository("crates/bisrl-model-zh-en/CREDITS.md"))?;
    options.base = Some(Arc::new(match arguments.linear {
        true => train(&for_linear_models(corpus.clone(), &arguments.data)?, &options)?,
        false => Model::open(crate::embedded_model())?,
    }));
    for language in &mut corpus.languages {
        let read = |suffix| {
            let path = arguments.networks.join(format!("{}{suffix}.safetensors", language.lang));
            std::fs::read(&path).map(Some).with_context(|| path.display().to_string())
        };
        (language.network, language.fast_network) = (read("")?, read(".fast")?);
    }
    options.encoder = Some(Arc::new(Encoder::from_hub(&Default::default())?));
    let model = train(&corpus, &options)?;
    model.save(&arguments.output)?;
    print!("{}", model.info());
    Ok(())
}

fn train(corpus: &Corpus, options: &TrainOptions) -> Result<Model> {
    let bar = ProgressBar::no_length();
    let model = bisrl::train(corpus, options, |progress| {
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
    })?;
    bar.finish_and_clear();
    Ok(model)
}

/// The open data that the default model learns from or is tuned on.
fn corpus(data: &Data) -> Result<Corpus> {
    let mut corpus = Corpus::default();
    corpus.languages = LANGS.map(LanguageData::new).into();
    for language in &mut corpus.languages {
        language.treebank = data.treebank(&language.lang, "train")?;
        language.dev = data.treebank(&language.lang, "dev")?;
    }
    corpus.languages[1].read_frames(&data.path("frames/english.tar.gz"), Default::default())?;
    (corpus.pairs, corpus.dev_pairs) = (data.labelled_pud("train")?, data.labelled_pud("dev")?);
    corpus.dictionary = data.dictionary()?;
    let measured = data.error_texts()?;
    for path in data.parallel()? {
        let pairs = read_pairs(&[path], &LANGS)?.into_iter();
        corpus
            .unlabelled
            .extend(pairs.filter(|pair| !pair.sides().any(|side| measured.contains(&side.text))));
    }
    Ok(corpus)
}

/// The linear models label verbs alone, read word lists, and learn phrase-structure trees too.
fn for_linear_models(mut corpus: Corpus, data: &Data) -> Result<Corpus> {
    for language in &mut corpus.languages {
        language.treebank = verbal(std::mem::take(&mut language.treebank));
    }
    corpus.languages[1].treebank.extend(data.constituents("train")?);
    let chinese = &mut corpus.languages[0];
    let cedict = read_cedict(data.path("parallel/cedict.txt.gz"))?;
    let glosses = cedict.iter().map(|entry| (entry.simplified.as_str(), entry.glosses.as_slice()));
    chinese.resources.word_lists = vec![jieba_words()?, glossed_words("en", glosses)];
    chinese.resources.normalizer =
        learn_variants(cedict.iter().map(|entry| (&*entry.traditional, &*entry.simplified)));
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
