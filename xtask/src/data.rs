//! The open data: where its files are, and how they are read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use bisrl::io::{read_cedict, read_conllu, read_links, read_pairs, read_pharaoh};
use bisrl::{GoldLink, LabelledPair, Pair, Sentence};

pub(crate) const LANGS: [&str; 2] = ["zh", "en"];
/// The further languages of the accurate mode.
pub(crate) const OTHER_LANGS: [&str; 13] =
    ["de", "es", "fi", "fr", "id", "it", "ja", "ko", "nl", "pl", "pt", "ru", "tr"];

/// The folder of open data.
#[derive(Debug, Clone, clap::Args)]
pub(crate) struct Data {
    /// The folder of open data
    #[arg(long = "data", value_name = "DIR", default_value_os_t = default_folder())]
    pub(crate) folder: PathBuf,
}

/// Where `fetch-data` keeps what it builds.
pub(crate) fn cache() -> PathBuf {
    crate::in_repository("target/data")
}

fn default_folder() -> PathBuf {
    Some(crate::in_repository("../shared/data"))
        .filter(|folder| folder.is_dir())
        .unwrap_or_else(cache)
}

impl Data {
    /// Whether a corpus, such as `pud`, is there.
    pub(crate) fn has(&self, corpus: &str) -> bool {
        self.path(corpus).is_dir()
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    /// A split of a language's treebank: `gsd` or `ewt`.
    pub(crate) fn treebank(&self, lang: &str, split: &str) -> Result<Vec<Sentence>> {
        let name = if lang == "zh" { "gsd" } else { "ewt" };
        Ok(read_conllu(self.path(&format!("{name}/{split}.conllu")), lang)?)
    }

    /// A split of `ewt` with phrase-structure trees.
    pub(crate) fn constituents(&self, split: &str) -> Result<Vec<Sentence>> {
        let pairs = read_pairs(&[self.path(&format!("ewt/{split}.conll"))], &["en"])?;
        Ok(pairs.into_iter().map(|pair| pair.source).collect())
    }

    /// A split of `pud`, with trees and frames.
    pub(crate) fn pud(&self, split: &str) -> Result<Vec<Pair>> {
        Ok(read_pairs(&LANGS.map(|lang| self.path(&format!("pud/{split}.{lang}.conllu"))), &LANGS)?)
    }

    /// The same with its word alignment of one kind: `gdfa` or `intersect`.
    pub(crate) fn aligned_pud(&self, split: &str, kind: &str) -> Result<Vec<Pair>> {
        let mut pairs = self.pud(split)?;
        let alignments = read_pharaoh(self.path(&format!("pud/{split}.{kind}.align")))?;
        pairs
            .iter_mut()
            .zip(alignments)
            .for_each(|(pair, alignment)| pair.alignment = Some(alignment));
        Ok(pairs)
    }

    /// The links of a split of `pud`, by the pairs' names.
    pub(crate) fn links(&self, split: &str) -> Result<BTreeMap<String, Vec<GoldLink>>> {
        Ok(read_links(self.path(&format!("pud/{split}.links")))?)
    }

    /// The files of unlabelled Chinese–English pairs.
    pub(crate) fn parallel(&self) -> Result<Vec<PathBuf>> {
        let entries = self.path("parallel").read_dir()?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<Result<Vec<_>>>()?;
        paths.retain(|path| {
            [".tsv", ".tsv.gz"].iter().any(|end| path.to_string_lossy().ends_with(end))
        });
        paths.sort();
        Ok(paths)
    }

    /// CC-CEDICT's words, each with its glosses.
    pub(crate) fn dictionary(&self) -> Result<Vec<(String, String)>> {
        let entries = read_cedict(self.path("parallel/cedict.txt.gz"))?.into_iter();
        Ok(entries.map(|entry| (entry.simplified, entry.glosses.join("/"))).collect())
    }

    /// The pairs of a file in `errors/`, each with whether it is sound.
    pub(crate) fn errors(&self, name: &str) -> Result<Vec<([String; 2], bool)>> {
        let parse = |line| {
            let line: serde_json::Value = serde_json::from_str(line)?;
            Ok((
                LANGS.map(|lang| line[lang].as_str().unwrap_or_default().to_owned()),
                line["kind"].is_null(),
            ))
        };
        std::fs::read_to_string(self.path(&format!("errors/{name}.jsonl")))?
            .lines()
            .map(parse)
            .collect()
    }

    /// Every sentence on which the checker is measured, and from which nothing may therefore learn.
    pub(crate) fn error_texts(&self) -> Result<BTreeSet<String>> {
        let mut texts = BTreeSet::new();
        for name in ["planted.dev", "planted.test", "demetr.dev", "ted.dev"] {
            texts.extend(self.errors(name)?.into_iter().flat_map(|line| line.0));
        }
        Ok(texts)
    }

    /// A split of `pud` with its links, to train or tune on.
    pub(crate) fn labelled_pud(&self, split: &str) -> Result<Vec<LabelledPair>> {
        let mut links = self.links(split)?;
        let link = |pair: Pair| {
            let links = links.remove(&pair.id).unwrap_or_default();
            LabelledPair::new(pair, Some(links))
        };
        Ok(self.pud(split)?.into_iter().map(link).collect())
    }
}

/// Sentences as pairs of one side.
pub(crate) fn alone(sentences: Vec<Sentence>) -> Vec<Pair> {
    sentences.into_iter().map(|sentence| Pair::new("", sentence, None)).collect()
}

/// Keeps the frames of verbs and copulas alone, which are what the papers label.
pub(crate) fn verbal(mut sentences: Vec<Sentence>) -> Vec<Sentence> {
    for sentence in &mut sentences {
        let frames = std::mem::take(&mut sentence.frames);
        sentence.frames =
            frames.into_iter().filter(|frame| sentence.is_verbal(frame.predicate)).collect();
    }
    sentences
}
