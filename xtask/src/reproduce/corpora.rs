//! The corpora that the experiments run on, and the models for them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use bisrl::io::{Encoding, read_links, read_pairs};
use bisrl::{Corpus, GoldLink, Labeler, Model, Options, Pair, Predicates, TrainOptions, Use};
use rayon::prelude::*;

use super::{conll09, ontonotes};
use crate::data::{Data, LANGS, alone, verbal};

#[derive(clap::Args)]
pub(super) struct Sources {
    #[command(flatten)]
    data: Data,
    /// The model for the open data, whose parsers and aligner also serve the licensed corpora
    #[arg(long, value_name = "FILE", default_value_os_t = crate::embedded_model())]
    model: PathBuf,
    /// Where models trained on licensed corpora are kept, to be reused
    #[arg(long, value_name = "DIR", default_value_os_t = crate::in_repository("target/reproduce"))]
    work: PathBuf,
    /// The encoding of the Chinese Treebank and PropBank
    #[arg(long, value_name = "NAME")]
    pub(super) encoding: Option<Encoding>,
    #[command(flatten)]
    pub(super) ontonotes: ontonotes::Arguments,
    #[command(flatten)]
    pub(super) conll09: conll09::Arguments,
}

/// Some sentences or pairs as they should be labelled, and as the systems get them: with
/// automatic trees and alignments, and the gold predicates.
#[derive(Clone, Default)]
pub(super) struct Split {
    pub(super) gold: Vec<Pair>,
    pub(super) input: Vec<Pair>,
    /// The gold links, by the pairs' names.
    pub(super) links: BTreeMap<String, Vec<GoldLink>>,
}

/// The corpus of Yang's experiments.
pub(super) struct Parallel {
    pub(super) notes: Vec<String>,
    pub(super) model: Arc<Model>,
    pub(super) train: Split,
    pub(super) dev: Split,
    pub(super) test: Split,
}

/// The corpora of Luo's experiments.
pub(super) struct Monolingual {
    pub(super) notes: Vec<String>,
    pub(super) model: Arc<Model>,
    /// Each corpus's name, with its development and test parts.
    pub(super) sets: Vec<(&'static str, Split, Split)>,
}

/// The options of a system that gets a [`Split`]'s input.
pub(super) fn options(system: bisrl::System) -> Options {
    let mut options = Options::default();
    (options.system, options.predicates, options.parsed) = (system, Predicates::Given, true);
    options
}

impl Split {
    /// Parses the gold words with the model, and aligns them where the pairs have no alignment.
    pub(super) fn parsed(gold: Vec<Pair>, model: &Arc<Model>) -> Result<Self> {
        let mut options = options(bisrl::System::Yang);
        options.keep = [Some(Use::Tokens); 2];
        let labeler = Labeler::with_model(model.clone(), options)?;
        let parse = |gold: &Pair| -> Result<Pair> {
            let mut input = labeler.parse(gold.clone())?;
            input.alignment = labeler.align(gold.clone())?.alignment;
            input
                .sides_mut()
                .zip(gold.sides())
                .for_each(|(side, gold)| side.frames.clone_from(&gold.frames));
            Ok(input)
        };
        Ok(Self {
            input: gold.par_iter().map(parse).collect::<Result<_>>()?,
            gold,
            links: BTreeMap::new(),
        })
    }
}

impl Sources {
    pub(super) fn load(&self) -> Result<(Parallel, Monolingual)> {
        let model = Arc::new(Model::open(&self.model)?);
        let open = self.data.path("pud").is_dir();
        if !open {
            tracing::warn!(
                "no open data in {}: what has no other corpus is scored on fixtures/",
                self.data.folder.display()
            );
        }
        let parallel = match &self.ontonotes.ontonotes {
            Some(folder) => ontonotes::load(self, folder, &model)?,
            None if open => self.open_parallel(&model)?,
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
            Some(folder) => conll09::load(self, folder, &model)?,
            None if open => self.open_words(&model)?,
            None => {
                let chinese = fixtures(&model)?.gold.into_iter().map(|pair| pair.source).collect();
                let split = Split::parsed(alone(chinese), &model)?;
                Monolingual {
                    notes: vec![FIXTURES.into()],
                    model,
                    sets: vec![("Chinese", split.clone(), split)],
                }
            }
        };
        Ok((parallel, words))
    }

    fn open_parallel(&self, model: &Arc<Model>) -> Result<Parallel> {
        let split = |name| -> Result<Split> {
            let split = Split::parsed(self.data.aligned_pud(name, "intersect")?, model)?;
            Ok(Split { links: self.data.links(name)?, ..split })
        };
        let notes = [
            "**The corpus is not the paper's**, so the figures beside each other are not comparable. It is `pud` (news and Wikipedia), whose roles and links are model-labelled, in place of OntoNotes' Xinhua news.",
            "The labellers are those of the embedded model, trained on `gsd`, `ewt` and `pud/train`, in place of the two PropBanks.",
            "The automatic trees are our parser's dependency trees over the gold words, in place of phrase-structure trees from the Berkeley and Charniak parsers.",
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

    fn open_words(&self, model: &Arc<Model>) -> Result<Monolingual> {
        let split =
            |lang, name| Split::parsed(alone(verbal(self.data.treebank(lang, name)?)), model);
        let notes = [
            "**The corpora are not the paper's**, so the figures beside each other are not comparable. They are `gsd` (Chinese, with model-labelled roles) and `ewt` (English, which the paper left for later), in place of CoNLL-2009.",
            "The labellers are those of the embedded model. Tags and trees are our parser's, over the gold words.",
            "Chinese senses are not labelled, so every Chinese sense counts as right. Chinese verb classes come from the training data.",
            "The chunker learns from chunks that rules derive from dependency trees.",
        ];
        let sets = vec![
            ("Chinese", split("zh", "dev")?, split("zh", "test")?),
            ("English", split("en", "dev")?, split("en", "test")?),
        ];
        Ok(Monolingual { notes: notes.map(String::from).into(), model: model.clone(), sets })
    }

    /// Trains on a licensed corpus, or opens the model that an earlier run trained on the same.
    pub(super) fn trained(
        &self,
        name: &str,
        corpus: &Corpus,
        base: &Arc<Model>,
    ) -> Result<Arc<Model>> {
        let mut digest = Digest(crc32fast::Hasher::new());
        std::fmt::write(&mut digest, format_args!("{corpus:?}"))?;
        digest.0.update(&base.to_bytes()?);
        let path = self.work.join(format!("{name}-{:08x}.bisrl", digest.0.finalize()));
        if path.exists() {
            tracing::info!("reusing {}", path.display());
            return Ok(Arc::new(Model::open(path)?));
        }
        let mut options = TrainOptions::default();
        // The papers' monolingual training sets are given whole, so the pairs add nothing to them.
        (options.base, options.pair_weight) = (Some(base.clone()), 0);
        let model = bisrl::train(corpus, &options, |_| {})?;
        std::fs::create_dir_all(&self.work)?;
        model.save(path)?;
        Ok(Arc::new(model))
    }
}

struct Digest(crc32fast::Hasher);

impl std::fmt::Write for Digest {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0.update(text.as_bytes());
        Ok(())
    }
}

const FIXTURES: &str = "**No corpus was at hand.** These are the embedded model's figures on the few invented pairs in `fixtures/`, which stand in for every split. They show that the command works, and nothing about the papers' claims.";

fn fixtures(model: &Arc<Model>) -> Result<Split> {
    let pairs = read_pairs(
        &LANGS.map(|lang| crate::in_repository(&format!("fixtures/pairs.{lang}.conllu"))),
        &LANGS,
    )?;
    Ok(Split {
        links: read_links(crate::in_repository("fixtures/pairs.links"))?,
        ..Split::parsed(pairs, model)?
    })
}
