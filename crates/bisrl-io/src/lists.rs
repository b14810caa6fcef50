//! Files with an entry on each line: links, dictionaries and word lists.

use std::collections::BTreeMap;

use bisrl_core::{GoldLink, Span};

use crate::error::quote;
use crate::{Cause, Error, Input};

/// An entry of a dictionary in CC-CEDICT's format.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct DictionaryEntry {
    /// The word in traditional characters.
    pub traditional: String,
    /// The word in simplified characters.
    pub simplified: String,
    /// Its syllables with tone numbers; a name's start with a capital.
    pub pinyin: String,
    /// The translations and notes, as written between the slashes.
    pub glosses: Vec<String>,
}

/// A line of a word list: a word, then perhaps a count and a tag.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListedWord {
    /// The word.
    pub word: String,
    /// How often it was seen; 0 if the list does not say.
    pub count: u64,
    /// Its tag or class; empty if the list does not say.
    pub tag: String,
}

impl Input {
    /// Reads a link file: the corresponding predicates of each sentence pair, by `sent_id`.
    ///
    /// # Errors
    /// The first malformed line.
    pub fn links(self) -> Result<BTreeMap<String, Vec<GoldLink>>, Error> {
        let mut links: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (id, link) in self.parse_lines(link)? {
            links.entry(id).or_default().push(link);
        }
        Ok(links)
    }

    /// Reads a dictionary in CC-CEDICT's format.
    ///
    /// # Errors
    /// The first malformed line.
    pub fn cedict(self) -> Result<Vec<DictionaryEntry>, Error> {
        self.parse_lines(|line| {
            let malformed = "an entry is written TRADITIONAL SIMPLIFIED [PINYIN] /GLOSS/GLOSS/";
            if is_note(line) { Ok(None) } else { Ok(Some(entry(line).ok_or(malformed)?)) }
        })
    }

    /// Reads words with their glosses: a CC-CEDICT file, or lines with a tab between the two.
    ///
    /// # Errors
    /// The first line that is neither.
    pub fn glosses(self) -> Result<Vec<(String, String)>, Error> {
        self.parse_lines(|line| match (line.split_once('\t'), entry(line)) {
            _ if is_note(line) => Ok(None),
            (Some((word, gloss)), _) => Ok(Some((word.trim().to_owned(), gloss.trim().to_owned()))),
            (None, Some(entry)) => Ok(Some((entry.simplified, entry.glosses.join("/")))),
            (None, None) => Err("expected a word, a tab and a gloss, or a CC-CEDICT entry".into()),
        })
    }

    /// Reads a word list, such as jieba's, or the simplified words of a CC-CEDICT file.
    ///
    /// # Errors
    /// The first line that is not text.
    pub fn words(self) -> Result<Vec<ListedWord>, Error> {
        self.parse_lines(|line| Ok(listed_word(line)))
    }
}

fn is_note(line: &str) -> bool {
    line.starts_with('#') || line.trim().is_empty()
}

fn link(line: &str) -> Result<Option<(String, GoldLink)>, Cause> {
    if is_note(line) {
        return Ok(None);
    }
    let word = |id: &str| match id.trim().parse::<usize>() {
        Ok(id @ 1..) => Ok(id - 1),
        _ => Err(format!("{} is not a word ID, which counts from 1", quote(id))),
    };
    let span = |ids: &str| {
        let (first, last) = ids.split_once('-').unwrap_or((ids, ids));
        let span = Span::new(word(first)?, word(last)? + 1);
        if span.is_empty() { Err(format!("the span {ids} runs backwards")) } else { Ok(span) }
    };
    let cells: Vec<_> = line.splitn(4, if line.contains('\t') { '\t' } else { ' ' }).collect();
    let [id, source, target, rest @ ..] = &cells[..] else {
        return Err("a link is a sent_id, two predicates and their arguments, between tabs".into());
    };
    let mut arguments = Vec::new();
    for item in rest.iter().flat_map(|cell| cell.split_whitespace()).filter(|&item| item != "_") {
        let malformed = || format!("the arguments {} are not written 1-3=5-6", quote(item));
        let (left, right) = item.split_once('=').ok_or_else(malformed)?;
        arguments.push((span(left)?, span(right)?));
    }
    Ok(Some((id.trim().to_owned(), GoldLink::new(word(source)?, word(target)?, arguments))))
}

fn entry(line: &str) -> Option<DictionaryEntry> {
    let (words, rest) = line.split_once(" [")?;
    let (traditional, simplified) = words.trim().split_once(' ')?;
    let (pinyin, glosses) = rest.split_once("] /")?;
    Some(DictionaryEntry {
        traditional: traditional.to_owned(),
        simplified: simplified.to_owned(),
        pinyin: pinyin.trim_matches(['[', ']']).to_owned(),
        glosses: glosses.trim_end().split_terminator('/').map(String::from).collect(),
    })
}

fn listed_word(line: &str) -> Option<ListedWord> {
    if is_note(line) {
        return None;
    }
    if let Some(entry) = entry(line) {
        return Some(ListedWord { word: entry.simplified, count: 0, tag: String::new() });
    }
    let separator = if line.contains('\t') { '\t' } else { ' ' };
    let mut cells = line.split(separator).map(str::trim).filter(|cell| !cell.is_empty());
    let mut listed = ListedWord { word: cells.next()?.to_owned(), count: 0, tag: String::new() };
    for cell in cells {
        match cell.parse() {
            Ok(count) => listed.count = count,
            Err(_) => cell.clone_into(&mut listed.tag),
        }
    }
    Some(listed)
}
