//! Whole UTF-8 files in one call, for training and experiments.

use std::collections::BTreeMap;
use std::path::Path;

use bisrl_core::{Alignment, GoldLink, Pair, Sentence};

use crate::{
    Buffers, DictionaryEntry, Encoding, Error, Input, InputFormat, OutputFormat, ReadOptions,
    Reader, Writer,
};

fn open(path: impl AsRef<Path>) -> Result<Input, Error> {
    Input::open(path, Encoding::default())
}

/// Reads the sentences of a CoNLL-U or CoNLL-U Plus file, with their frames.
///
/// # Errors
/// The first that the file gives.
pub fn read_conllu(path: impl AsRef<Path>, lang: &str) -> Result<Vec<Sentence>, Error> {
    let options = ReadOptions { format: Some(InputFormat::Conllu), ..ReadOptions::new(&[lang]) };
    Ok(Reader::open(&[path], &options)?.pairs()?.into_iter().map(|pair| pair.source).collect())
}

/// Reads pairs from one file or from two in step, in the formats that their extensions name.
///
/// # Errors
/// The first that the files give.
pub fn read_pairs(paths: &[impl AsRef<Path>], langs: &[&str]) -> Result<Vec<Pair>, Error> {
    Reader::open(paths, &ReadOptions::new(langs))?.pairs()
}

/// Reads word alignments: see [`Input::alignments`].
///
/// # Errors
/// The first that the file gives.
pub fn read_pharaoh(path: impl AsRef<Path>) -> Result<Vec<Alignment>, Error> {
    open(path)?.alignments()
}

/// Reads a link file: see [`Input::links`].
///
/// # Errors
/// The first that the file gives.
pub fn read_links(path: impl AsRef<Path>) -> Result<BTreeMap<String, Vec<GoldLink>>, Error> {
    open(path)?.links()
}

/// Reads a dictionary in CC-CEDICT's format.
///
/// # Errors
/// The first that the file gives.
pub fn read_cedict(path: impl AsRef<Path>) -> Result<Vec<DictionaryEntry>, Error> {
    open(path)?.cedict()
}

/// Writes sentences as CoNLL-U Plus, numbered from 1.
///
/// # Errors
/// The file cannot be written.
pub fn write_conllu(path: impl AsRef<Path>, sentences: &[Sentence]) -> Result<(), Error> {
    let (writer, mut bytes) = (Writer::new(OutputFormat::Conllu, 1), Buffers::default());
    writer.header(&mut bytes);
    for (side, id) in sentences.iter().zip(1..) {
        writer.record(&Pair::new(id.to_string(), side.clone(), None).into(), &mut bytes);
    }
    std::fs::write(&path, &bytes[0]).map_err(|error| Error::io(path.as_ref(), error))
}
