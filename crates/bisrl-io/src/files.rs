//! Whole UTF-8 files in one call, for training and experiments.

use std::collections::BTreeMap;
use std::path::Path;

use bisrl_core::{Alignment, GoldLink, Pair, Sentence};

use crate::columns::table::Table;
use crate::columns::{conllu, conllu_out};
use crate::{Cause, DictionaryEntry, Encoding, Error, Input, alignments, render_json};

fn open(path: impl AsRef<Path>) -> Result<Input, Error> {
    Input::open(path, Encoding::default())
}

fn named(path: impl AsRef<Path>, lang: &str) -> Result<Vec<(String, Sentence)>, Error> {
    let (mut input, mut columns, mut all) = (open(path)?, None, Vec::new());
    while let Some(block) = input.next_block().transpose()? {
        let columns = columns.get_or_insert_with(|| conllu::Columns::of(&block));
        let table = Table::new(&block, false)?;
        let id = table.comment("sent_id").map_or((all.len() + 1).to_string(), String::from);
        all.push((id, conllu::parse(&table, columns, lang)?));
    }
    Ok(all)
}

/// Reads the sentences of a CoNLL-U or CoNLL-U Plus file, with their frames.
///
/// # Errors
/// The first that the file gives.
pub fn read_conllu(path: impl AsRef<Path>, lang: &str) -> Result<Vec<Sentence>, Error> {
    Ok(named(path, lang)?.into_iter().map(|(_, sentence)| sentence).collect())
}

/// Reads pairs from one file or from two in step, in the format that their extensions name.
///
/// # Errors
/// The first that the files give.
pub fn read_pairs(paths: &[impl AsRef<Path>], langs: &[&str]) -> Result<Vec<Pair>, Error> {
    if paths[0].as_ref().extension().is_some_and(|extension| extension == "tsv") {
        let mut number = 0;
        return open(&paths[0])?.parse_lines(|line| {
            let (source, target) = line.split_once('\t').ok_or("no tab")?;
            number += 1;
            let target = Sentence::from_text(langs[1], target);
            Ok(Some(Pair::new(
                number.to_string(),
                Sentence::from_text(langs[0], source),
                Some(target),
            )))
        });
    }
    let sources = named(&paths[0], langs[0])?;
    let targets = paths.get(1).map(|path| read_conllu(path, langs[1])).transpose()?;
    if targets.as_ref().is_some_and(|targets| targets.len() != sources.len()) {
        return Err(Error::new(&paths[0].as_ref().to_string_lossy(), None, "unequal lengths"));
    }
    let mut targets = targets.into_iter().flatten();
    Ok(sources.into_iter().map(|(id, source)| Pair::new(id, source, targets.next())).collect())
}

/// Reads word alignments, a pair to a line.
///
/// # Errors
/// The first that the file gives.
pub fn read_pharaoh(path: impl AsRef<Path>) -> Result<Vec<Alignment>, Error> {
    open(path)?.parse_lines(|line| alignments::parse_pharaoh(line).map(Some))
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
    let mut text = format!("# global.columns = {}\n", conllu::STANDARD.join(" "));
    for (index, sentence) in sentences.iter().enumerate() {
        let _ = conllu_out::render(&(index + 1).to_string(), sentence, &mut text);
    }
    write(path.as_ref(), text.as_bytes())
}

/// Writes pairs as JSON Lines.
///
/// # Errors
/// The file cannot be written.
pub fn write_jsonl(path: impl AsRef<Path>, pairs: &[Pair]) -> Result<(), Error> {
    let mut bytes = Vec::new();
    pairs.iter().for_each(|pair| render_json(pair, &mut bytes));
    write(path.as_ref(), &bytes)
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    std::fs::write(path, bytes).map_err(|e| Error::new(&path.to_string_lossy(), None, Cause::Io(e)))
}
