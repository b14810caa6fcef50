//! The catalogues of GNU gettext.

use std::collections::VecDeque;

use ferrocat_po::{PoFile, PoItem, parse_po};

use super::Texts;
use super::units::{Next, Unit};
use crate::input::Block;
use crate::{Cause, Error, Input, languages};

/// Reads a catalogue entry by entry, so that a fault spoils one and has a line.
pub(crate) fn reader(mut input: Input, langs: &[String]) -> impl FnMut() -> Next + use<> {
    // Unless its header says otherwise, a catalogue translates from English.
    let english = langs.len() == 2 && langs.iter().any(|lang| languages::same(lang, "en"));
    let mut tags = [if english { "en" } else { "" }, ""].map(String::from);
    let mut ready = VecDeque::new();
    move || {
        while ready.is_empty() {
            let (block, entries) = match input.next_block().map(|block| parse(block?)) {
                Some(Ok(parsed)) => parsed,
                Some(Err(error)) => return Ok(Some(Err(error))),
                None => break,
            };
            let header = |key| entries.headers.iter().find(|h| h.key == key && !h.value.is_empty());
            if let Some(target) = header("Language") {
                tags = [String::new(), target.value.clone()];
            }
            if let Some(source) = header("X-Source-Language") {
                tags[0].clone_from(&source.value);
            }
            for entry in entries.items.iter().filter(|entry| !entry.obsolete) {
                let id = entry.msgctxt.as_ref().or(entry.references.iter().next());
                ready.extend(pairs(entry).into_iter().map(|sides| {
                    let (file, sides) = (block.file.clone(), sides.map(String::from).into());
                    let texts = Texts { file, line: block.line, id: id.cloned(), sides };
                    Ok(Unit { texts, tags: tags.clone() })
                }));
            }
        }
        Ok(ready.pop_front())
    }
}

fn parse(block: Block) -> Result<(Block, PoFile), Error> {
    // The parser makes room for as many plural forms as an index names.
    let index = |rest: &str| rest.bytes().take_while(u8::is_ascii_digit).count();
    if block.text.split("msgstr[").skip(1).any(|rest| index(rest) > 2) {
        return Err(block.error(0, Cause::Limit { what: "plural forms", limit: 100 }));
    }
    match parse_po(&block.text) {
        Ok(entries) => Ok((block, entries)),
        Err(error) => {
            let line = error.position().map_or(1, |position| position.line());
            Err(block.error(line.saturating_sub(1), format!("bad entry: {:.200}", error.message())))
        }
    }
}

/// An entry's sources with their translations. A language with one form translates the plural.
fn pairs(entry: &PoItem) -> Vec<[&str; 2]> {
    let form = |at| entry.msgstr.get(at).unwrap_or_default();
    match &entry.msgid_plural {
        None => vec![[&entry.msgid, form(0)]],
        Some(plural) if form(1).is_empty() => vec![[plural, form(0)]],
        Some(plural) => vec![[&entry.msgid, form(0)], [plural, form(1)]],
    }
}
