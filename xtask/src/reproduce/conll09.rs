//! Luo's own corpus and splits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use bisrl::io::{Input, InputFormat, ReadOptions, Reader, read_frames};
use bisrl::{Corpus, LanguageData, Model, Sentence};

use super::corpora::{Monolingual, Split};
use super::licensed::Licensed;
use crate::data::alone;

#[derive(clap::Args)]
#[group(id = "luo")]
#[command(next_help_heading = "Luo's corpus")]
pub(super) struct Arguments {
    /// The CoNLL-2009 shared task's data, with the three Chinese files somewhere in it
    #[arg(long, value_name = "DIR")]
    pub(super) conll09: Option<PathBuf>,
    /// The Chinese Treebank's chunks, in CoNLL-2000 columns
    #[arg(long, value_name = "FILE", requires = "conll09")]
    chunks: Option<PathBuf>,
}

/// The sentences of the file with this name, with their predicted tags and trees.
fn read(folder: &Path, name: &str) -> Result<Vec<Sentence>> {
    let mut entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let file = entries
        .find(|entry| entry.file_name() == name)
        .with_context(|| format!("{} has no {name}", folder.display()))?;
    let mut options = ReadOptions::new(&["zh"]);
    options.format = Some(InputFormat::Conll2009);
    Ok(Reader::open(&[file.path()], &options)?
        .pairs()?
        .into_iter()
        .map(|pair| pair.source)
        .collect())
}

pub(super) fn load(
    arguments: &Arguments,
    licensed: &Licensed,
    folder: &Path,
    frames: Option<&Path>,
    base: &Arc<Model>,
) -> Result<Monolingual> {
    let mut notes = vec!["The corpus is the Chinese part of CoNLL-2009, with the shared task's splits and predicted columns.".to_owned()];
    let mut data = LanguageData::new("zh");
    data.treebank = read(folder, "CoNLL2009-ST-Chinese-train.txt")?;
    data.automatic = data.treebank.clone();
    match &arguments.chunks {
        Some(path) => data.chunks = Input::open(path, Default::default())?.chunks("zh")?,
        None => notes.push("The chunker learns from chunks that rules derive from the dependency trees, in place of the Chinese Treebank's. The rules know only Universal Dependencies, so most chunks are one word.".into()),
    }
    match frames {
        Some(path) => data.rolesets = read_frames(path, licensed.encoding.unwrap_or_default())?,
        None => notes.push(
            "Predicate classes come from the training data, in place of the frame files.".into(),
        ),
    }
    notes.push("Candidates are pruned, which the paper left for later.".into());
    let mut corpus = Corpus::default();
    corpus.languages.push(data);
    let split = |name| -> Result<Split> {
        let gold = alone(read(folder, name)?);
        Ok(Split { input: gold.clone(), gold, ..Split::default() })
    };
    let sets = vec![(
        "Chinese",
        split("CoNLL2009-ST-Chinese-development.txt")?,
        split("CoNLL2009-ST-evaluation-Chinese.txt")?,
    )];
    Ok(Monolingual { notes, model: licensed.trained("luo", &corpus, base)?, sets })
}
