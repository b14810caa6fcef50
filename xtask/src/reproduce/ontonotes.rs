//! Yang's own corpora and splits.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bisrl::io::{Encoding, Input, InputFormat, ReadOptions, Reader, read_frames, read_links};
use bisrl::{Corpus, Labeler, LabelledPair, LanguageData, Model, Pair, Sentence, System};
use rayon::prelude::*;

use super::corpora::{Parallel, Split, options};
use super::licensed::Licensed;
use crate::data::{LANGS, verbal};

const TEST: RangeInclusive<usize> = 1..=80;
const DEV: RangeInclusive<usize> = 81..=120;
const TRAIN: RangeInclusive<usize> = 121..=180;
/// The documents of Xinhua that are neither for testing nor for development.
const REST: RangeInclusive<usize> = 121..=325;
const CHINESE_PROPBANK: RangeInclusive<usize> = 121..=931;
/// The files of sections 02 to 21.
const ENGLISH_PROPBANK: RangeInclusive<usize> = 200..=2199;

#[derive(clap::Args)]
#[group(id = "yang")]
#[command(next_help_heading = "Yang's corpora")]
pub(super) struct Arguments {
    /// OntoNotes, with data/{chinese,english}/annotations/nw/xinhua in it
    #[arg(long, value_name = "DIR")]
    pub(super) ontonotes: Option<PathBuf>,
    /// The Chinese Treebank's folder of .fid files, then the Chinese PropBank's file of pointers
    #[arg(long, num_args = 2, value_names = ["DIR", "FILE"], requires = "ontonotes")]
    chinese_propbank: Vec<PathBuf>,
    /// The Penn Treebank's folder of wsj .mrg files, then the English PropBank's file of pointers
    #[arg(long, num_args = 2, value_names = ["DIR", "FILE"], requires = "ontonotes")]
    english_propbank: Vec<PathBuf>,
    /// The Chinese frame files
    #[arg(long, value_name = "PATH")]
    pub(super) chinese_frames: Option<PathBuf>,
    /// The English frame files
    #[arg(long, value_name = "PATH", requires = "ontonotes")]
    english_frames: Option<PathBuf>,
    /// Automatic phrase-structure trees, as DIR/zh/chtb_0001.parse and DIR/en/chtb_0001.parse
    #[arg(long, value_name = "DIR", requires = "ontonotes")]
    auto_trees: Option<PathBuf>,
    /// Intersected word alignments, as DIR/chtb_0001.align, one for each one-to-one pair
    #[arg(long, value_name = "DIR", requires = "ontonotes")]
    alignments: Option<PathBuf>,
    /// Gold links between arguments; a pair is named like chtb_0121:0, by its Chinese tree
    #[arg(long, value_name = "FILE", requires = "ontonotes")]
    argument_links: Option<PathBuf>,
}

/// The files of trees under a folder, by the number that ends their names, like `chtb_0001`.
fn numbered(folder: &Path, extension: &str) -> Result<BTreeMap<usize, PathBuf>> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry?.into_path();
        let stem = path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        let number = stem.rsplit_once('_').and_then(|(_, number)| number.parse().ok());
        if let Some(number) =
            number.filter(|_| path.extension().is_some_and(|e| e.eq_ignore_ascii_case(extension)))
        {
            files.insert(number, path);
        }
    }
    ensure!(!files.is_empty(), "{} has no numbered .{extension} files", folder.display());
    Ok(files)
}

fn trees(
    path: &Path,
    lang: &str,
    pointers: Option<&PathBuf>,
    encoding: Encoding,
) -> Result<Vec<Sentence>> {
    let mut options = ReadOptions::new(&[lang]);
    (options.format, options.encoding) = (Some(InputFormat::Brackets), encoding);
    options.roles.extend(pointers.cloned());
    Ok(verbal(
        Reader::open(&[path], &options)?.pairs()?.into_iter().map(|pair| pair.source).collect(),
    ))
}

impl Arguments {
    /// The user's automatic trees for a file of gold trees, with the gold frames.
    fn automatic(
        &self,
        path: &Path,
        gold: &[Sentence],
        lang: &str,
    ) -> Result<Option<Vec<Sentence>>> {
        let (Some(folder), Some(name)) = (&self.auto_trees, path.file_name()) else {
            return Ok(None);
        };
        let path = folder.join(lang).join(name).with_extension("parse");
        let mut automatic = trees(&path, lang, None, Encoding::default())?;
        let alike = automatic.iter().map(Sentence::len).eq(gold.iter().map(Sentence::len));
        ensure!(alike, "{}: the trees do not have the treebank's words", path.display());
        automatic
            .iter_mut()
            .zip(gold)
            .for_each(|(sentence, gold)| sentence.frames.clone_from(&gold.frames));
        Ok(Some(automatic))
    }

    /// The one-to-one pairs of some documents.
    fn split(
        &self,
        xinhua: &[BTreeMap<usize, PathBuf>; 2],
        range: RangeInclusive<usize>,
        base: &Arc<Model>,
    ) -> Result<Split> {
        let (mut gold, mut automatic) = (Vec::new(), Vec::new());
        for (number, english) in xinhua[1].range(range.clone()) {
            let chinese = xinhua[0]
                .get(number)
                .with_context(|| format!("{} has no original", english.display()))?;
            let map = Input::open(english.with_extension("parallel"), Encoding::default())?
                .parallel_map()?
                .one_to_one();
            let name = format!("chtb_{number:04}");
            let mut alignments = vec![None; map.len()];
            if let Some(path) =
                self.alignments.as_ref().map(|folder| folder.join(&name).with_extension("align"))
            {
                alignments = Input::open(&path, Encoding::default())?
                    .alignments()?
                    .into_iter()
                    .map(Some)
                    .collect();
                ensure!(
                    alignments.len() == map.len(),
                    "{}: {} alignments for {} pairs",
                    path.display(),
                    alignments.len(),
                    map.len()
                );
            }
            let pair_up = |[source, target]: [&[Sentence]; 2],
                           pairs: &mut Vec<Pair>|
             -> Result<()> {
                for (&(left, right), alignment) in map.iter().zip(&alignments) {
                    let sides = source.get(left).zip(target.get(right));
                    let (source, target) = sides
                        .with_context(|| format!("{name}: `map {left} {right}` names no tree"))?;
                    let mut pair =
                        Pair::new(format!("{name}:{left}"), source.clone(), Some(target.clone()));
                    pair.alignment.clone_from(alignment);
                    pair.validate().with_context(|| pair.id.clone())?;
                    pairs.push(pair);
                }
                Ok(())
            };
            let sides = [
                trees(chinese, "zh", None, Encoding::default())?,
                trees(english, "en", None, Encoding::default())?,
            ];
            pair_up([&sides[0], &sides[1]], &mut gold)?;
            if let Some((source, target)) = self
                .automatic(chinese, &sides[0], "zh")?
                .zip(self.automatic(english, &sides[1], "en")?)
            {
                pair_up([&source, &target], &mut automatic)?;
            }
        }
        ensure!(
            !gold.is_empty(),
            "Xinhua's documents {range:?} have no one-to-one pairs; do the .parallel files have `map` lines?"
        );
        let mut split = if automatic.is_empty() {
            Split::parsed(gold, base, bisrl::System::Yang)?
        } else {
            let aligner = Labeler::with_model(base.clone(), options(System::Yang))?;
            for pair in &mut automatic {
                pair.alignment = aligner.align(pair.clone())?.alignment;
            }
            Split { gold, input: automatic, links: BTreeMap::new() }
        };
        let given = self.argument_links.as_ref().map(read_links).transpose()?.unwrap_or_default();
        let annotated = split.gold.iter().any(|pair| given.contains_key(&pair.id));
        for (gold, input) in split.gold.iter().zip(&split.input) {
            let derived = || {
                Some(bisrl_arg_align::derive_links(
                    &gold.source,
                    gold.target.as_ref()?,
                    input.alignment.as_ref()?,
                ))
            };
            let links = if annotated { given.get(&gold.id).cloned() } else { derived() };
            split.links.insert(gold.id.clone(), links.unwrap_or_default());
        }
        Ok(split)
    }

    /// One language's training data: its PropBank if given, or else the rest of Xinhua.
    fn language(
        &self,
        side: usize,
        xinhua: &BTreeMap<usize, PathBuf>,
        encoding: Encoding,
    ) -> Result<LanguageData> {
        let (propbank, extension, range, frames, encoding) = match side {
            0 => (&self.chinese_propbank, "fid", CHINESE_PROPBANK, &self.chinese_frames, encoding),
            _ => (
                &self.english_propbank,
                "mrg",
                ENGLISH_PROPBANK,
                &self.english_frames,
                Encoding::default(),
            ),
        };
        let mut data = LanguageData::new(LANGS[side]);
        let (files, range, encoding) = match propbank.first() {
            Some(folder) => (numbered(folder, extension)?, range, encoding),
            None => (xinhua.clone(), REST, Encoding::default()),
        };
        let read = |(_, path): (&usize, &PathBuf)| {
            let gold = trees(path, &data.lang, propbank.get(1), encoding)?;
            Ok((self.automatic(path, &gold, &data.lang)?, gold))
        };
        for (automatic, gold) in files
            .range(range)
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(read)
            .collect::<Result<Vec<_>>>()?
        {
            data.automatic.extend(automatic.into_iter().flatten());
            data.treebank.extend(gold);
        }
        if let Some(frames) = frames {
            data.rolesets = read_frames(frames, encoding)?;
        }
        Ok(data)
    }

    fn departures(&self) -> Vec<String> {
        let departures = [
            (
                true,
                "The corpus is OntoNotes' Xinhua news with the paper's splits: documents 1–80, 81–120 and 121–180. Only one-to-one sentence pairs are used.",
            ),
            (
                self.chinese_propbank.is_empty(),
                "The Chinese labeller is trained on Xinhua's documents 121–325, in place of the Chinese PropBank's 121–931.",
            ),
            (
                self.english_propbank.is_empty(),
                "The English labeller is trained on Xinhua's documents 121–325, in place of sections 02–21 of the English PropBank.",
            ),
            (
                self.auto_trees.is_none(),
                "The automatic trees are our parser's dependency trees, in place of phrase-structure trees. It was trained on other treebanks, with other word boundaries.",
            ),
            (
                self.alignments.is_none(),
                "The word alignments are our aligner's, in place of GIZA++'s on 4.5 million more pairs.",
            ),
            (
                true,
                match self.argument_links {
                    None => {
                        "The links between arguments are derived from the gold roles and the word alignments, in place of Zhuang and Zong's annotation."
                    }
                    Some(_) => {
                        "For a split of which the file of links names no pair, the links are derived from the gold roles and the word alignments."
                    }
                },
            ),
            (
                self.chinese_frames.is_none(),
                "Chinese verb classes come from the training data, in place of the frame files.",
            ),
            (
                self.english_frames.is_none(),
                "English verb classes come from the training data, in place of the frame files.",
            ),
            (true, "Verb classes count rolesets and their roles, without Xue's alternations."),
        ];
        departures.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.into()).collect()
    }
}

pub(super) fn load(
    arguments: &Arguments,
    licensed: &Licensed,
    folder: &Path,
    base: &Arc<Model>,
) -> Result<Parallel> {
    let documents = |language| {
        numbered(&folder.join(format!("data/{language}/annotations/nw/xinhua")), "parse")
    };
    let xinhua = [documents("chinese")?, documents("english")?];
    let [train, dev, test] = [TRAIN, DEV, TEST].map(|range| arguments.split(&xinhua, range, base));
    let (train, dev, test) = (train?, dev?, test?);
    let mut corpus = Corpus::default();
    for (side, xinhua) in xinhua.iter().enumerate() {
        corpus.languages.push(arguments.language(
            side,
            xinhua,
            licensed.encoding.unwrap_or_default(),
        )?);
    }
    let labelled =
        |pair: &Pair| LabelledPair::new(pair.clone(), train.links.get(&pair.id).cloned());
    corpus.pairs = train.input.iter().map(labelled).collect();
    if arguments.auto_trees.is_none() {
        corpus.dev_pairs =
            dev.gold.iter().map(|pair| LabelledPair::new(pair.clone(), None)).collect();
    }
    let model = licensed.trained("yang", &corpus, base)?;
    Ok(Parallel { notes: arguments.departures(), model, train, dev, test })
}
