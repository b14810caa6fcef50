//! What a format cannot hold, found by writing a record and reading it back.

use std::io::Cursor;

use bisrl_core::{Argument, Sentence, Token};

use crate::columns::kept::Original;
use crate::columns::table::comment_value;
use crate::{Buffers, Encoding, Input, OutputFormat, ReadOptions, Reader, Record, Writer};

impl Writer {
    /// Names what a record loses in this format, such as `argument spans`. Formats that are only
    /// to be looked at lose nothing.
    pub fn losses(&self, record: &Record) -> Vec<&'static str> {
        let mut frames = record.pair.sides().flat_map(|side| &side.frames);
        if self.format == OutputFormat::Csv && frames.all(|frame| frame.arguments.is_empty()) {
            return vec!["pairs without arguments"];
        }
        if self.format.read_as().is_none() {
            return Vec::new();
        }
        let Some(copy) = self.read_back(record) else {
            let empty = record.pair.sides().all(|side| side.text.trim().is_empty());
            return if empty { vec!["empty sentences"] } else { vec!["the whole record"] };
        };
        let (pair, again) = (&record.pair, &copy.pair);
        let mut checks = vec![
            ("word alignments", pair.alignment.is_some() && again.alignment.is_none()),
            ("links", pair.links.len() != again.links.len()),
            ("sentence names", pair.id != again.id && pair.id.parse::<usize>().is_err()),
        ];
        for (side, (before, after)) in pair.sides().zip(again.sides()).enumerate() {
            checks.extend(syntax(before, after));
            checks.extend(roles(before, after));
            let [old, new] = [(record, before), (&copy, after)]
                .map(|(record, sentence)| Original::new(record.kept[side].as_ref(), sentence));
            checks.extend(extras(&old, &new));
        }
        let mut lost: Vec<_> = checks.into_iter().filter(|c| c.1).map(|(name, _)| name).collect();
        lost.sort_unstable();
        lost.dedup();
        lost
    }

    fn read_back(&self, record: &Record) -> Option<Record> {
        let mut bytes = Buffers::default();
        self.header(&mut bytes);
        self.record(record, &mut bytes);
        let langs: Vec<_> = record.pair.sides().map(|side| &side.lang).collect();
        let options = ReadOptions {
            format: self.format.read_as(),
            unchecked: true,
            ..ReadOptions::new(&langs)
        };
        let files = bytes.into_iter().take(self.files().min(langs.len()));
        let inputs =
            files.flat_map(|bytes| Input::new("", Cursor::new(bytes), Encoding::default()));
        Reader::new(inputs.collect(), &options).ok()?.next()?.ok()?.parse().ok()
    }
}

fn syntax(before: &Sentence, after: &Sentence) -> [(&'static str, bool); 7] {
    let differs = |kept: fn(&Token, &Token) -> bool| {
        let absent = Token::default();
        let mut others = after.tokens.iter();
        !before.tokens.iter().all(|token| kept(token, others.next().unwrap_or(&absent)))
    };
    let words = differs(|old, new| old.form == new.form);
    [
        ("words", words),
        ("the text as typed", before.text.trim() != after.text.trim()),
        ("lemmas", differs(|old, new| old.lemma.is_empty() || old.lemma == new.lemma)),
        ("universal tags", differs(|old, new| old.upos.is_empty() || old.upos == new.upos)),
        (
            "treebank tags",
            differs(|old, new| {
                old.xpos.is_empty() || old.xpos == new.tag() || old.xpos == new.xpos
            }),
        ),
        (
            "dependency trees",
            before.dependencies.is_some() && before.dependencies != after.dependencies,
        ),
        (
            "phrase-structure trees",
            before.constituents.is_some() && before.constituents != after.constituents,
        ),
    ]
}

fn roles(before: &Sentence, after: &Sentence) -> Vec<(&'static str, bool)> {
    let mut checks = vec![("scores", before.scores.is_some() && after.scores.is_none())];
    for frame in &before.frames {
        let Some(copy) = after.frames.iter().find(|copy| copy.predicate == frame.predicate) else {
            checks.push(("frames", true));
            continue;
        };
        let lost = |same: fn(&Argument, &Argument) -> bool| {
            let kept = |old: &Argument| {
                copy.arguments.iter().any(|new| old.role == new.role && same(old, new))
            };
            !frame.arguments.iter().all(kept)
        };
        checks.extend([
            ("senses", frame.roleset != copy.roleset),
            ("arguments", copy.arguments.len() < frame.arguments.len()),
            ("argument spans", lost(|old, new| old.span == new.span)),
            ("argument heads", lost(|old, new| old.head == new.head)),
            ("probabilities", lost(|old, new| (old.probability - new.probability).abs() < 1e-3)),
        ]);
    }
    checks
}

/// The columns that the sentence itself holds.
const READ: &str = "ID FORM LEMMA UPOS XPOS HEAD DEPREL UP:PRED UP:ARGHEADS UP:ARGSPANS \
    PARSE PREDICATE SENSE ROLESET 12:WORD";

fn extras(old: &Original, new: &Original) -> [(&'static str, bool); 3] {
    let read = |line: &&str| {
        ["sent_id", "text", "global.columns"].iter().any(|key| comment_value(line, key).is_some())
    };
    let comments = old.comments.iter().any(|line| !read(line) && !new.comments.contains(line));
    let mut unread = old
        .columns
        .names()
        .enumerate()
        .filter(|(_, name)| !READ.split(' ').any(|known| known == *name));
    let columns = unread.any(|(column, name)| {
        let copy = new.columns.find(name);
        !name.is_empty()
            && old.words.iter().enumerate().any(|(word, row)| {
                let cell = row.cell(column);
                !matches!(cell, "_" | "-" | "*" | "SpaceAfter=No")
                    && new.cell(word, copy) != Some(cell)
            })
    });
    [
        ("comments", comments),
        ("other columns", columns),
        ("multiword tokens and empty nodes", new.others.len() < old.others.len()),
    ]
}
