//! XLIFF 1.2 and 2.

use super::units::{Next, Unit};
use super::{Texts, inline};
use crate::Input;
use crate::xml::{Element, Xml};

/// Reads the units that are meant to be translated.
pub(crate) fn reader(input: Input) -> impl FnMut() -> Next {
    let mut xml = Xml::new(input);
    move || {
        while let Some(unit) = xml.next_element(&["trans-unit", "unit"])? {
            let own = Some(unit.attribute("translate")).filter(|value| !value.is_empty());
            if own.unwrap_or_else(|| xml.inherited(&["translate"])) == "no" {
                continue;
            }
            let tags = [["source-language", "srcLang"], ["target-language", "trgLang"]]
                .map(|names| xml.inherited(&names).to_owned());
            let sides = ["source", "target"].map(|side| text(&unit, side)).into();
            let id = Some(unit.attribute("id").to_owned()).filter(|id| !id.is_empty());
            let texts = Texts { file: xml.name.clone(), line: unit.line, id, sides };
            return Ok(Some(Ok(Unit { texts, tags })));
        }
        Ok(None)
    }
}

/// A unit's source or target. In version 2 it is in segments, with the spaces between them apart.
fn text(unit: &Element, side: &str) -> String {
    let data: Vec<_> = unit.children("originalData").flat_map(|all| all.children("data")).collect();
    let parts = unit.elements().filter(|part| matches!(&*part.name, "segment" | "ignorable"));
    let pieces = std::iter::once(unit).chain(parts).enumerate().filter_map(|(place, part)| {
        let unchanged = || part.children("source").find(|_| part.name == "ignorable");
        let piece = part.children(side).next().or_else(unchanged)?;
        Some((piece.attribute("order").parse().unwrap_or(place), inline::text(piece, &data)))
    });
    let mut pieces: Vec<_> = pieces.collect();
    pieces.sort_by_key(|piece| piece.0);
    pieces.into_iter().map(|piece| piece.1).collect()
}
