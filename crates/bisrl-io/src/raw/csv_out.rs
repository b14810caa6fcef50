//! CSV with a row per argument.

use bisrl_core::{Pair, Sentence};

use crate::json::write::{Text, rounded};

/// The byte order mark makes Excel read the file as UTF-8.
pub(crate) const HEADER: &str = "\u{feff}id,side,lang,predicate_index,predicate,roleset,role,start,\
    end,head,text,probability,projected,changed,partner_role,partner_text,error\r\n";

/// Writes a text cell. One that a spreadsheet would run as a formula gets an apostrophe in front.
fn cell(text: &str, out: &mut Vec<u8>) {
    if !text.is_empty() {
        let formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        let guarded = formula || text.starts_with(['\t', '\r', '\n']);
        out.extend_from_slice(if guarded { b"\"'" } else { b"\"" });
        for piece in text.split_inclusive('"') {
            out.extend_from_slice(piece.as_bytes());
            out.extend(piece.ends_with('"').then_some(b'"'));
        }
        out.push(b'"');
    }
    out.push(b',');
}

fn plain(value: impl serde::Serialize, out: &mut Vec<u8>) {
    // Writing numbers to memory cannot fail.
    let _ = serde_json::to_writer(&mut *out, &value);
    out.push(b',');
}

pub(crate) fn record(pair: &Pair, out: &mut Vec<u8>) {
    let sides: Vec<(&Sentence, Text)> = pair.sides().map(|side| (side, Text::new(side))).collect();
    for (side, (sentence, text)) in sides.iter().enumerate() {
        for (place, frame) in sentence.frames.iter().enumerate() {
            let link = pair.links.iter().find(|link| [link.source, link.target][side] == place);
            let partner = |place: usize| {
                let (link, (other, text)) = link.zip(sides.get(1 - side))?;
                let pair = link.arguments.iter().find(|a| [a.source, a.target][side] == place)?;
                let frame = other.frames.get([link.target, link.source][side])?;
                let argument = frame.arguments.get([pair.target, pair.source][side])?;
                Some([argument.role.as_str(), text.of(argument.span)])
            };
            let predicate = sentence.tokens.get(frame.predicate).map_or("", |token| &token.form);
            for (place, argument) in frame.arguments.iter().enumerate() {
                [&*pair.id, ["source", "target"][side], &sentence.lang]
                    .into_iter()
                    .for_each(|text| cell(text, out));
                plain(frame.predicate, out);
                [predicate, &frame.roleset, argument.role.as_str()]
                    .into_iter()
                    .for_each(|text| cell(text, out));
                [argument.span.start, argument.span.end, argument.head]
                    .into_iter()
                    .for_each(|at| plain(at, out));
                cell(text.of(argument.span), out);
                plain(rounded(argument.probability), out);
                [argument.projected, argument.changed]
                    .into_iter()
                    .for_each(|mark| plain(mark, out));
                partner(place).unwrap_or_default().into_iter().for_each(|text| cell(text, out));
                out.extend_from_slice(b"\r\n");
            }
        }
    }
}

pub(crate) fn failure(id: &str, message: &str, out: &mut Vec<u8>) {
    cell(id, out);
    out.extend(std::iter::repeat_n(b',', HEADER.matches(',').count() - 1));
    cell(message, out);
    out.pop();
    out.extend_from_slice(b"\r\n");
}
