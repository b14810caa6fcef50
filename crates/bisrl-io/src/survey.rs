//! Checks that files are in their languages, and that they belong together.
//!
//! One odd record is that record's concern. These checks look for what is wrong with all of them.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::error::quote;
use crate::limits::SAMPLE;
use crate::record::Unparsed;
use crate::script::Script;
use crate::side::{Parser, Roles};
use crate::{Cause, Error, Hint, languages};

/// A language is accepted as soon as so many sentences are in its script.
const ENOUGH: usize = 20;

/// The most ids that are remembered of each file, where they differ from the other's.
const IDS: usize = 100_000;

/// The scripts of one side's sentences.
#[derive(Default)]
struct Scripts {
    lang: String,
    native: usize,
    foreign: Vec<Script>,
}

impl Scripts {
    /// The commonest script, if nine sentences in ten are not in the language's.
    fn wrong(&self) -> Option<Script> {
        let count = |script: &Script| self.foreign.iter().filter(|s| *s == script).count();
        let wrong = self.native < ENOUGH && self.foreign.len() >= 9 * self.native;
        self.foreign.iter().copied().filter(|_| wrong).max_by_key(count)
    }
}

/// The ids of two files, where they differ.
#[derive(Default)]
struct Ids {
    seen: [HashSet<u64>; 2],
    /// Whether each file has had an id that the other had earlier.
    late: [bool; 2],
    agreed: bool,
}

pub(crate) fn hash(id: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    id.hash(&mut hasher);
    hasher.finish()
}

impl Ids {
    /// Whether the files are now known to be in different orders. Two that merely number their
    /// sentences from 0 and from 1 never agree, and only one of them is ever late.
    fn disordered(&mut self, ids: [&str; 2]) -> bool {
        if ids[0] == ids[1] {
            self.agreed = true;
            return false;
        }
        for (side, hash) in ids.map(hash).into_iter().enumerate() {
            self.late[side] |= self.seen[1 - side].contains(&hash);
            if self.seen[side].len() < IDS {
                self.seen[side].insert(hash);
            }
        }
        self.late == [true; 2] || self.agreed && self.late != [false; 2]
    }
}

pub(crate) struct Survey {
    parsers: Arc<[Parser]>,
    /// The files of sentences.
    names: Vec<String>,
    records: usize,
    scripts: [Scripts; 2],
    undecodable: usize,
    /// The first record that could not be decoded.
    encoding_error: Option<Error>,
    ids: Ids,
    /// For each file, whether it has stand-off roles of which none was joined yet.
    unjoined: Vec<bool>,
}

impl Survey {
    pub(crate) fn new(parsers: Arc<[Parser]>, names: Vec<String>) -> Self {
        let unjoined =
            parsers.iter().map(|parser| matches!(parser.roles, Some(Roles::Standoff(_)))).collect();
        let (scripts, ids) = Default::default();
        Self {
            parsers,
            names,
            records: 0,
            scripts,
            undecodable: 0,
            encoding_error: None,
            ids,
            unjoined,
        }
    }

    /// Whether more records should be seen before the first is worked on.
    pub(crate) fn wants_more(&self) -> bool {
        self.records < SAMPLE || self.unjoined.contains(&true)
    }

    pub(crate) fn add(&mut self, record: &Unparsed) -> Result<(), Error> {
        self.records += 1;
        self.note_roles(record);
        self.check_order(record)?;
        if self.records <= SAMPLE {
            self.note_encoding(record);
            self.note_scripts(record);
        }
        if self.records == SAMPLE { self.judge_sample() } else { Ok(()) }
    }

    /// The checks that wait for the end of the input.
    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        if self.records < SAMPLE {
            self.judge_sample()?;
        }
        for ((parser, name), &unjoined) in self.parsers.iter().zip(&self.names).zip(&self.unjoined)
        {
            if let (Some(Roles::Standoff(roles)), true, 1..) =
                (&parser.roles, unjoined, self.records)
            {
                let message =
                    format!("no sent_id or source_sent_id here names a sentence of {name}");
                return Err(Error::new(&roles.name, None, Cause::Mismatch(message, Hint::Roles)));
            }
        }
        Ok(())
    }

    fn note_roles(&mut self, record: &Unparsed) {
        for (side, unjoined) in self.unjoined.iter_mut().enumerate().filter(|(_, open)| **open) {
            if let (Some(Roles::Standoff(roles)), Some(block)) =
                (&self.parsers[side].roles, record.block(side))
            {
                *unjoined = roles.find(block, self.records).is_none();
            }
        }
    }

    fn check_order(&mut self, record: &Unparsed) -> Result<(), Error> {
        let Some((second, first)) = record.own_id(1).and_then(|id| Some((id, record.own_id(0)?)))
        else {
            return Ok(());
        };
        if !self.ids.disordered([&first, &second]) {
            return Ok(());
        }
        let (first, second, other) = (quote(&first), quote(&second), &self.names[0]);
        let message = format!(
            "the sentence is {second}, but {other} has {first} there: the files have the same \
             ids in another order, and must be sorted alike"
        );
        let line = record.piece(1).map(|piece| piece.place().1);
        Err(Error::new(&self.names[1], line, Cause::Mismatch(message, Hint::Unchecked)))
    }

    fn note_encoding(&mut self, record: &Unparsed) {
        if let Some(error @ Error { cause: Cause::Encoding(name), .. }) = record.error() {
            self.undecodable += 1;
            let copy = || Error::new(&error.file, error.line, Cause::Encoding(name));
            self.encoding_error.get_or_insert_with(copy);
        }
    }

    fn note_scripts(&mut self, record: &Unparsed) {
        let open = |side: &Scripts| side.native < ENOUGH;
        let sides = self.parsers.iter().map(|parser| parser.langs.len()).sum();
        if !self.scripts.iter().take(sides).any(open) {
            return;
        }
        let sentences = record.sentences();
        // Text that was left untranslated says nothing of the languages.
        if matches!(&sentences[..], [source, target] if source.text == target.text) {
            return;
        }
        for (side, sentence) in self.scripts.iter_mut().zip(sentences) {
            let Some(script) = Script::of(&sentence.text) else { continue };
            let own = languages::scripts(&sentence.lang);
            if own.is_empty() || script == Script::Mixed || own.contains(&script) {
                side.native += 1;
            } else {
                side.foreign.push(script);
            }
            side.lang = sentence.lang;
        }
    }

    fn judge_sample(&mut self) -> Result<(), Error> {
        if let Some(error) = self.encoding_error.take_if(|_| 2 * self.undecodable > self.records) {
            return Err(error);
        }
        let wrong = self.scripts.each_ref().map(Scripts::wrong);
        let Some((side, script)) = (0..2).find_map(|side| Some((side, wrong[side]?))) else {
            return Ok(());
        };
        let (own, other) = (&self.scripts[side], &self.scripts[1 - side]);
        let cause = if other.native == 0 && languages::scripts(&other.lang).contains(&script) {
            let [source, target] = self.scripts.each_ref().map(|side| &side.lang);
            let hint = Hint::TheseLanguages(format!("{target},{source}"));
            Cause::Mismatch("the two sides seem to be the other way round".into(), hint)
        } else {
            let message = format!("the text given as `{}` is {}", own.lang, script.name());
            Cause::Mismatch(message, Hint::LanguagesOrUnchecked)
        };
        Err(Error::new(&self.names[side.min(self.names.len() - 1)], None, cause))
    }
}
