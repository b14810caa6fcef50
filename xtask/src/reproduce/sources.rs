//! Chooses between the licensed corpora, the open data and the fixtures.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use bisrl::io::{read_links, read_pairs};
use bisrl::{Model, System};

use super::corpora::{Monolingual, Parallel, Split};
use super::licensed::Licensed;
use super::{conll09, ontonotes};
use crate::data::{Data, LANGS, alone, verbal};
use crate::fetch::OpenData;

#[derive(clap::Args)]
pub(super) struct Sources {
    #[command(flatten)]
    open: OpenData,
    /// The model for the open data, whose parsers and aligner also serve the licensed corpora
    #[arg(long, value_name = "FILE", default_value_os_t = crate::embedded_model())]
    model: PathBuf,
    #[command(flatten)]
    licensed: Licensed,
    #[command(flatten)]
    ontonotes: ontonotes::Arguments,
    #[command(flatten)]
    conll09: conll09::Arguments,
}

impl Sources {
    pub(super) fn load(&self) -> Result<(Parallel, Monolingual)> {
        let model = Arc::new(Model::open(&self.model)?);
        if self.ontonotes.ontonotes.is_none() || self.conll09.conll09.is_none() {
            self.open.complete();
        }
        let data = &self.open.data;
        let parallel = match &self.ontonotes.ontonotes {
            Some(folder) => ontonotes::load(&self.ontonotes, &self.licensed, folder, &model)?,
            None if data.has("pud") => open_parallel(data, &model)?,
            None => {
                let split = fixtures(&model)?;
                let notes = vec![FIXTURES.into()];
                Parallel {
                    notes,
                    model: model.clone(),
                    train: split.clone(),
                    dev: split.clone(),
                    test: split,
                }
            }
        };
        let words = match &self.conll09.conll09 {
            Some(folder) => {
                let frames = self.ontonotes.chinese_frames.as_deref();
                conll09::load(&self.conll09, &self.licensed, folder, frames, &model)?
            }
            None if data.has("gsd") || data.has("ewt") => open_words(data, &model)?,
            None => {
                let chinese = fixtures(&model)?.gold.into_iter().map(|pair| pair.source).collect();
                let split = Split::parsed(alone(chinese), &model, System::Luo)?;
                Monolingual {
                    notes: vec![FIXTURES.into()],
                    model,
                    sets: vec![("Chinese", split.clone(), split)],
                }
            }
        };
        Ok((parallel, words))
    }
}

fn open_parallel(data: &Data, model: &Arc<Model>) -> Result<Parallel> {
    let split = |name| -> Result<Split> {
        let split = Split::parsed(data.aligned_pud(name, "intersect")?, model, System::Yang)?;
        Ok(Split { links: data.links(name)?, ..split })
    };
    let notes = [
        "**The corpus is not the paper's**, so the figures beside each other are not comparable. It is `pud` (news and Wikipedia), whose roles and links are model-labelled, in place of OntoNotes' Xinhua news.",
        "The labellers are those of the embedded model, trained on `gsd`, `ewt` and `pud/train`, in place of the two PropBanks.",
        "The automatic trees are our small networks' dependency trees over the gold words, in place of phrase-structure trees from the Berkeley and Charniak parsers.",
        "The intersected word alignments are eflomal's, in place of GIZA++'s.",
        "Chinese verb classes come from the training data, since no Chinese frame files are open.",
    ];
    Ok(Parallel {
        notes: notes.map(String::from).into(),
        model: model.clone(),
        train: split("train")?,
        dev: split("dev")?,
        test: split("test")?,
    })
}

fn open_words(data: &Data, model: &Arc<Model>) -> Result<Monolingual> {
    let split =
        |lang, name| Split::parsed(alone(verbal(data.treebank(lang, name)?)), model, System::Luo);
    let notes = [
        "**The corpora are not the paper's**, so the figures beside each other are not comparable. They are `gsd` (Chinese, with model-labelled roles) and `ewt` (English, which the paper left for later), in place of CoNLL-2009.",
        "The labellers are those of the embedded model. Tags and trees are our linear parser's, over the gold words.",
        "Chinese senses are not labelled, so every Chinese sense counts as right. Chinese verb classes come from the training data.",
        "The chunker learns from chunks that rules derive from dependency trees.",
    ];
    let (mut notes, mut sets) = (Vec::from(notes.map(String::from)), Vec::new());
    for (language, lang, corpus) in [("Chinese", "zh", "gsd"), ("English", "en", "ewt")] {
        if data.has(corpus) {
            sets.push((language, split(lang, "dev")?, split(lang, "test")?));
        } else {
            notes.push(format!(
                "**`{corpus}` was not at hand**, so the {language} rows are left out."
            ));
        }
    }
    Ok(Monolingual { notes, model: model.clone(), sets })
}

const FIXTURES: &str = "**No corpus was at hand.** These are the embedded model's figures on the few invented pairs in `fixtures/`, which stand in for every split. They show that the command works, and nothing about the papers' claims.";

fn fixtures(model: &Arc<Model>) -> Result<Split> {
    tracing::warn!("no corpus is at hand for some experiments, which are scored on fixtures/");
    let pairs = read_pairs(
        &LANGS.map(|lang| crate::in_repository(&format!("fixtures/pairs.{lang}.conllu"))),
        &LANGS,
    )?;
    Ok(Split {
        links: read_links(crate::in_repository("fixtures/pairs.links"))?,
        ..Split::parsed(pairs, model, System::Yang)?
    })
}
