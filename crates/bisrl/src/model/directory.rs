//! Formats 2 and 3: a directory, then each part's bytes, so that a part can be decoded alone.
//!
//! The body starts with the directory's length, in four bytes. The directory is JSON. It gives each
//! part's start and end among the bytes that follow it.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::contents::NamedPart;
use super::format::malformed;
use super::packing::{join, split, unpack};
use super::part::AnyPart;
use super::weights::{Agreement, Weights};
use super::{BilingualModel, Contents, Language, ModelError};

type Places = BTreeMap<String, [usize; 2]>;

#[derive(Serialize, Deserialize)]
struct Directory {
    credits: String,
    languages: Vec<LanguageEntry>,
    pairs: Vec<PairEntry>,
}

#[derive(Serialize, Deserialize)]
struct LanguageEntry {
    lang: String,
    relations: BTreeSet<String>,
    weights: Weights,
    parts: Places,
}

#[derive(Serialize, Deserialize)]
struct PairEntry {
    langs: [String; 2],
    agreement: Agreement,
    parts: Places,
}

pub(super) fn encode(contents: &Contents) -> Result<Vec<u8>, ModelError> {
    let (Contents { credits, languages, pairs }, mut data) = (contents.clone(), Vec::new());
    let mut append = |parts: Vec<NamedPart>| {
        let mut places = Places::new();
        for (key, _, part) in parts {
            if let Some(bytes) = part.bytes()? {
                places.insert(key.to_owned(), [data.len(), data.len() + bytes.len()]);
                data.extend_from_slice(&bytes);
            }
        }
        Ok::<_, ModelError>(places)
    };
    let mut directory = Directory { credits, languages: Vec::new(), pairs: Vec::new() };
    for mut language in languages {
        let (parts, Language { lang, relations, weights, .. }) =
            (append(language.parts())?, language);
        directory.languages.push(LanguageEntry { lang, relations, weights, parts });
    }
    for mut pair in pairs {
        let (parts, BilingualModel { langs, agreement, .. }) = (append(pair.parts())?, pair);
        directory.pairs.push(PairEntry { langs, agreement, parts });
    }
    join(&serde_json::to_vec(&directory).map_err(malformed)?, &data)
}

pub(super) fn decode(body: &Bytes, version: u32) -> Result<Contents, ModelError> {
    let (directory, data) = split(body, "its directory")?;
    let Directory { credits, languages, pairs } =
        serde_json::from_slice(directory).map_err(malformed)?;
    let fill = |mut parts: Vec<NamedPart>, places: Places| {
        places.into_iter().try_for_each(|(key, [start, end])| {
            let found = parts.iter_mut().find(|(own, ..)| *own == key).zip(data.get(start..end));
            let ((.., part), bytes) = found
                .ok_or_else(|| malformed(format!("its part `{key}` is unknown or out of place")))?;
            part.set_bytes(body.slice_ref(bytes));
            Ok(())
        })
    };
    let language = |LanguageEntry { lang, relations, weights, parts }| {
        let mut language = Language { lang, relations, weights, ..Language::default() };
        fill(language.parts(), parts).map(|()| language)
    };
    let pair = |PairEntry { langs, agreement, parts }| {
        let mut pair = BilingualModel { langs, agreement, ..BilingualModel::default() };
        fill(pair.parts(), parts)?;
        // Format 2 has the word aligner packed whole.
        if let Some(packed) = pair.words.bytes()?.filter(|_| version == 2) {
            pair.set_word_aligner(unpack(&packed)?);
        }
        Ok(pair)
    };
    Ok(Contents {
        credits,
        languages: languages.into_iter().map(language).collect::<Result<_, ModelError>>()?,
        pairs: pairs.into_iter().map(pair).collect::<Result<_, ModelError>>()?,
    })
}
