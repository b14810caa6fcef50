//! Tests of the readers and writers, through the public API.
#![allow(clippy::unwrap_used, reason = "the helpers of tests may panic")]

mod columns;
mod json;
mod limits;
mod lists;
mod raw;
mod round_trips;
mod tables;
mod together;
mod translators;
mod trees;

use std::io::Cursor;

use bisrl_core::{Pair, Sentence};
use bisrl_io::{Buffers, Encoding, Input, OutputFormat, ReadOptions, Reader, Record, Writer};

fn input(name: &str, bytes: impl AsRef<[u8]>) -> Input {
    Input::new(name, Cursor::new(bytes.as_ref().to_vec()), Encoding::default()).unwrap()
}

fn options(langs: &str) -> ReadOptions {
    ReadOptions::new(&langs.split(',').collect::<Vec<_>>())
}

/// Every record, or its error's message.
fn outcomes(reader: Reader) -> Vec<Result<Record, String>> {
    reader
        .map(|record| record.map_err(|e| e.to_string())?.parse().map_err(|e| e.to_string()))
        .collect()
}

fn read(name: &str, langs: &str, bytes: impl AsRef<[u8]>) -> Vec<Result<Record, String>> {
    outcomes(Reader::new(vec![input(name, bytes)], &options(langs)).unwrap())
}

fn pairs(name: &str, langs: &str, bytes: impl AsRef<[u8]>) -> Vec<Pair> {
    read(name, langs, bytes).into_iter().map(|record| record.unwrap().pair).collect()
}

/// The text of each side of each record.
fn texts(records: Vec<Result<Record, String>>) -> Vec<Vec<String>> {
    let sides = |record: Result<Record, String>| {
        record.unwrap().pair.sides().map(|s| s.text.clone()).collect()
    };
    records.into_iter().map(sides).collect()
}

/// Reads one regular file, which unlike a stream may be read ahead.
fn read_file(name: &str, langs: &str, text: &str) -> Vec<Result<Record, String>> {
    read_files(&[(name, text)], 1, langs, |_, _| {})
}

/// The one English sentence of a file.
fn sentence(name: &str, text: &str) -> Sentence {
    let [pair] = &pairs(name, "en", text)[..] else { panic!("not one sentence") };
    pair.source.clone()
}

/// The first error of a file.
fn refusal(name: &str, langs: &str, bytes: impl AsRef<[u8]>) -> String {
    read(name, langs, bytes).into_iter().find_map(Result::err).unwrap()
}

/// Rows written with spaces for tabs.
fn tabbed(rows: &str) -> String {
    let line =
        |line: &str| if line.starts_with('#') { line.to_owned() } else { line.replace(' ', "\t") };
    rows.lines().map(|row| line(row.trim()) + "\n").collect()
}

/// Frames written `roleset: ROLE[words] ...`.
fn frames(sentence: &Sentence) -> Vec<String> {
    let frames = sentence.frames.iter().map(|frame| {
        let arguments =
            frame.arguments.iter().map(|a| format!(" {}[{}]", a.role, sentence.text_of(a.span)));
        format!("{}:{}", frame.roleset, arguments.collect::<String>())
    });
    frames.collect()
}

fn convert(name: &str, text: &str, format: OutputFormat) -> String {
    let reader = Reader::new(vec![input(name, text)], &options("en")).unwrap();
    let (writer, mut out) = (Writer::after(&reader, format), Buffers::default());
    writer.header(&mut out);
    outcomes(reader).into_iter().for_each(|record| writer.record(&record.unwrap(), &mut out));
    writer.footer(&mut out);
    String::from_utf8(out[0].clone()).unwrap()
}

/// Reads files from a folder of their own; `adjust` gets a way to name them. A refusal on opening
/// is the only outcome.
fn read_files(
    files: &[(&str, &str)],
    inputs: usize,
    langs: &str,
    adjust: impl Fn(&mut ReadOptions, &std::path::Path),
) -> Vec<Result<Record, String>> {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = files.iter().map(|(name, _)| folder.path().join(name)).collect();
    paths.iter().zip(files).for_each(|(path, (_, text))| std::fs::write(path, text).unwrap());
    let mut options = options(langs);
    adjust(&mut options, folder.path());
    let prefix = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    let reader = Reader::open(&paths[..inputs], &options);
    let records = reader.map_or_else(|error| vec![Err(error.to_string())], outcomes);
    records.into_iter().map(|record| record.map_err(|error| error.replace(&prefix, ""))).collect()
}
