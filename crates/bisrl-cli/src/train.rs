//! The command `train`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use bisrl::io::{Input, InputFormat, ReadOptions, Reader};
use bisrl::stream::check_output;
use bisrl::{Corpus, LabelledPair, LanguageData, ListedWord, Pair, Sentence, TrainOptions};
use clap::Args;

use crate::args::{Reading, language};
use crate::method::open_model;
use crate::report::Reporter;

/// A file in one language, written `LANG=FILE`.
#[derive(Clone)]
struct Tagged {
    lang: String,
    path: PathBuf,
}

fn tagged(text: &str) -> Result<Tagged, &'static str> {
    let (lang, path) = text.split_once('=').ok_or("expected LANG=FILE, as in en=train.conllu")?;
    Ok(Tagged { lang: language(lang)?, path: path.into() })
}

#[derive(Args)]
pub(crate) struct Train {
    /// Labelled pairs, in a file for each language; or one language's treebank
    #[arg(num_args = 0..=2, value_name = "FILE")]
    labelled: Vec<PathBuf>,
    /// The model to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The labelled pairs' links [default: derived from the roles and the word alignment]
    #[arg(long, value_name = "FILE", requires = "labelled")]
    links: Option<PathBuf>,
    /// The labelled pairs' word alignments
    #[arg(long, value_name = "FILE", requires = "labelled")]
    align: Option<PathBuf>,
    /// A labelled file's roles: stand-off, PropBank pointers or CoNLL-2005 props; once for each
    #[arg(long, value_name = "FILE", requires = "labelled")]
    roles: Vec<PathBuf>,
    /// Held-out files like the labelled ones, for tuning
    #[arg(long, num_args = 1..=2, value_name = "FILE")]
    dev: Vec<PathBuf>,
    /// The held-out pairs' links
    #[arg(long, value_name = "FILE", requires = "dev")]
    dev_links: Option<PathBuf>,
    /// Unlabelled pairs, which teach the word aligner
    #[arg(long, value_name = "FILE")]
    parallel: Vec<PathBuf>,
    /// Unlabelled pairs in two line-by-line files
    #[arg(long, num_args = 2, value_name = "FILE")]
    parallel_lines: Vec<PathBuf>,
    /// A dictionary from the first language to the second: CC-CEDICT, or word, tab, gloss
    #[arg(long, value_name = "FILE")]
    dictionary: Vec<PathBuf>,
    /// Reuse this model's parsers and word aligner, and all parts of a language that gets no data; `default` is the embedded model
    #[arg(long, value_name = "MODEL")]
    base: Option<PathBuf>,
    /// The licence and sources to store in the model
    #[arg(long, value_name = "TEXT")]
    credits: Option<String>,
    #[command(flatten)]
    each: PerLanguage,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
#[command(next_help_heading = "For each language, as often as needed")]
struct PerLanguage {
    /// Sentences with trees, and perhaps roles
    #[arg(long, value_name = "LANG=FILE", value_parser = tagged)]
    treebank: Vec<Tagged>,
    /// The treebank's sentences and roles with a parser's trees, in place of jackknifing
    #[arg(long, value_name = "LANG=FILE", value_parser = tagged)]
    automatic: Vec<Tagged>,
    /// Held-out sentences with roles, for tuning
    #[arg(long, value_name = "LANG=FILE", value_parser = tagged)]
    dev_treebank: Vec<Tagged>,
    /// Chunks in CoNLL-2000 columns [default: derived from the trees]
    #[arg(long, value_name = "LANG=FILE", value_parser = tagged)]
    chunks: Vec<Tagged>,
    /// Frame XML: one file, folder or .tar.gz
    #[arg(long, value_name = "LANG=PATH", value_parser = tagged)]
    frames: Vec<Tagged>,
    /// A word list, with counts and classes if it has them
    #[arg(long, value_name = "LANG=FILE", value_parser = tagged)]
    words: Vec<Tagged>,
    /// Raw text, from which words are clustered
    #[arg(long, value_name = "LANG=FILE", value_parser = tagged)]
    text: Vec<Tagged>,
    /// A network from bisrl-distil, to label with; the base model's linear parts are then kept
    #[arg(long, value_name = "LANG=FILE", value_parser = tagged)]
    network: Vec<Tagged>,
    /// A smaller one, for --fast
    #[arg(long, value_name = "LANG=FILE", value_parser = tagged)]
    fast_network: Vec<Tagged>,
}

/// Reads training files, none of which may be the output.
struct Loader<'a> {
    options: ReadOptions,
    output: &'a Path,
}

impl Loader<'_> {
    fn input(&self, path: &Path) -> Result<Input> {
        check_output(self.output, &[path.to_owned()])?;
        Ok(Input::open(path, self.options.encoding)?)
    }

    fn pairs(&self, paths: &[PathBuf], options: &ReadOptions) -> Result<Vec<Pair>> {
        let (reader, mut pairs) = (Reader::open(paths, options)?, Vec::new());
        check_output(self.output, reader.paths())?;
        for record in reader {
            pairs.extend(Some(record?.parse()?).filter(|r| !r.is_unannotated()).map(|r| r.pair));
        }
        Ok(pairs)
    }

    /// Adds labelled files to the pairs or, in one language, to its sentences.
    fn labelled(
        &self,
        paths: &[PathBuf],
        options: &ReadOptions,
        links: Option<&Path>,
        sentences: &mut Vec<Sentence>,
    ) -> Result<Vec<LabelledPair>> {
        let pairs = if paths.is_empty() { Vec::new() } else { self.pairs(paths, options)? };
        let links = links.map(|path| anyhow::Ok(self.input(path)?.links()?)).transpose()?;
        let (pairs, alone): (Vec<_>, Vec<_>) =
            pairs.into_iter().partition(|pair| pair.target.is_some());
        sentences.extend(alone.into_iter().map(|pair| pair.source));
        let named = links
            .as_ref()
            .is_none_or(|links| pairs.iter().any(|pair| links.contains_key(&pair.id)));
        ensure!(named, "the links name no sent_id of the labelled pairs");
        let own = |pair: &Pair| Some(links.as_ref()?.get(&pair.id).cloned().unwrap_or_default());
        Ok(pairs
            .into_iter()
            .map(|pair| (own(&pair), pair))
            .map(|(links, pair)| LabelledPair::new(pair, links))
            .collect())
    }

    fn language(&self, lang: &str, files: &PerLanguage) -> Result<LanguageData> {
        let own = |files: &[Tagged]| {
            files.iter().filter(|f| f.lang == lang).map(|f| f.path.clone()).collect::<Vec<_>>()
        };
        let sentences = |files: &[Tagged], format: Option<InputFormat>| {
            let mut options = self.options.clone();
            (options.langs, options.format) = (vec![lang.to_owned()], format);
            let files = own(files).into_iter().map(|path| self.pairs(&[path], &options));
            anyhow::Ok(
                files.collect::<Result<Vec<_>>>()?.into_iter().flatten().map(|pair| pair.source),
            )
        };
        let (mut data, format) = (LanguageData::new(lang), self.options.format);
        data.treebank.extend(sentences(&files.treebank, format)?);
        data.automatic.extend(sentences(&files.automatic, format)?);
        data.dev.extend(sentences(&files.dev_treebank, format)?);
        data.resources
            .unlabelled
            .extend(sentences(&files.text, Some(InputFormat::Text))?.map(|side| side.text));
        for path in own(&files.chunks) {
            data.chunks.extend(self.input(&path)?.chunks(lang)?);
        }
        for path in own(&files.words) {
            let words = self.input(&path)?.words()?.into_iter();
            data.resources
                .word_lists
                .push(words.map(|w| ListedWord::new(w.word, w.tag, w.count)).collect());
        }
        match &own(&files.frames)[..] {
            [] => {}
            paths @ [path] => {
                check_output(self.output, paths)?;
                data.read_frames(path, self.options.encoding)?;
            }
            _ => bail!("--frames takes one path for each language; put the files in a folder"),
        }
        let network = |files: &[Tagged]| match &own(files)[..] {
            [] => Ok(None),
            paths @ [path] => {
                check_output(self.output, paths)?;
                std::fs::read(path).with_context(|| path.display().to_string()).map(Some)
            }
            _ => bail!("--network and --fast-network take one file for each language"),
        };
        (data.network, data.fast_network) =
            (network(&files.network)?, network(&files.fast_network)?);
        Ok(data)
    }
}

impl Train {
    pub(crate) fn run(self, reporter: &Reporter) -> Result<ExitCode> {
        let folder = self.output.parent().filter(|folder| !folder.as_os_str().is_empty());
        ensure!(
            folder.is_none_or(Path::is_dir) && !self.output.is_dir(),
            "cannot write {}: it is not a file in an existing folder",
            self.output.display()
        );
        let mut options = TrainOptions::default();
        options.credits = self.credits.clone().unwrap_or_default();
        if let Some(base) = &self.base {
            check_output(&self.output, std::slice::from_ref(base))?;
            options.base = Some(Arc::new(open_model(
                Some(&**base).filter(|base| base.as_os_str() != "default"),
            )?));
        }
        let model = bisrl::train(&self.corpus()?, &options, reporter.training())?;
        model.save(&self.output).context("cannot save the model")?;
        reporter.finish();
        reporter.note(&format!("wrote {}", self.output.display()));
        model.info().abilities().iter().for_each(|line| reporter.say(line));
        Ok(ExitCode::SUCCESS)
    }

    fn corpus(&self) -> Result<Corpus> {
        let loader = Loader { options: self.reading.options(), output: &self.output };
        let (langs, mut corpus) = (&loader.options.langs, Corpus::default());
        let PerLanguage {
            treebank,
            automatic,
            dev_treebank,
            chunks,
            frames,
            words,
            text,
            network,
            fast_network,
        } = &self.each;
        for file in
            [treebank, automatic, dev_treebank, chunks, frames, words, text, network, fast_network]
                .into_iter()
                .flatten()
        {
            ensure!(
                langs.contains(&file.lang),
                "`{}` is not among --langs {}",
                file.lang,
                langs.join(",")
            );
        }
        corpus.languages =
            langs.iter().map(|lang| loader.language(lang, &self.each)).collect::<Result<_>>()?;
        let mut options = loader.options.clone();
        let first = &mut corpus.languages[0];
        corpus.dev_pairs =
            loader.labelled(&self.dev, &options, self.dev_links.as_deref(), &mut first.dev)?;
        (options.alignment, options.roles) = (self.align.clone(), self.roles.clone());
        corpus.pairs = loader.labelled(
            &self.labelled,
            &options,
            self.links.as_deref(),
            &mut first.treebank,
        )?;
        let mut by_extension = loader.options.clone();
        by_extension.format = None;
        for paths in self.parallel.chunks(1).chain(self.parallel_lines.chunks(2)) {
            corpus.unlabelled.extend(loader.pairs(paths, &by_extension)?);
        }
        for path in &self.dictionary {
            corpus.dictionary.extend(loader.input(path)?.glosses()?);
        }
        Ok(corpus)
    }
}
