//! Translation Memory eXchange.

use super::{Texts, inline};
use crate::limits::SAMPLE;
use crate::xml::{Element, Xml};
use crate::{Cause, Error, Hint, Input, languages};

pub(crate) struct Tmx {
    xml: Xml,
    /// The tags of the languages wanted.
    langs: Vec<String>,
    /// Those that no unit has had yet.
    missing: Vec<String>,
    /// The first unit's tags.
    first: String,
    units: usize,
}

impl Tmx {
    /// Unless `unchecked` is set, a language that none of the first units has ends the file.
    pub(crate) fn new(input: Input, langs: &[String], unchecked: bool) -> Self {
        let missing = if unchecked { Vec::new() } else { langs.to_vec() };
        Self {
            xml: Xml::new(input),
            langs: langs.to_vec(),
            missing,
            first: String::new(),
            units: 0,
        }
    }

    /// The next unit. After the outer error, nothing can be read.
    pub(crate) fn next(&mut self) -> Result<Option<Result<Texts, Error>>, Error> {
        let texts = self.xml.next_element(&["tu"])?.map(|unit| self.texts(&unit));
        match self.missing.first() {
            Some(lang) if self.units == SAMPLE || texts.is_none() && self.units > 0 => {
                let message = format!("no unit has {lang}; the first has {:.80}", self.first);
                Err(Error::new(
                    &self.xml.name,
                    None,
                    Cause::Mismatch(message, Hint::LanguagesOrUnchecked),
                ))
            }
            _ => Ok(texts),
        }
    }

    fn texts(&mut self, unit: &Element) -> Result<Texts, Error> {
        let variants: Vec<_> = unit.children("tuv").collect();
        let tags: Vec<_> = variants.iter().map(|variant| variant.attribute("lang")).collect();
        self.units += 1;
        self.missing.retain(|lang| !tags.iter().any(|tag| languages::same(tag, lang)));
        if self.units == 1 {
            self.first = tags.join(",");
        }
        let langs: Vec<_> = self.langs.iter().map(String::as_str).collect();
        let found = languages::by_tag(&tags, &langs);
        if found.iter().all(Option::is_none) {
            let message =
                format!("the unit has no {}, only {:.80}", langs.join(" or "), tags.join(","));
            return Err(Error::new(
                &self.xml.name,
                unit.line,
                Cause::Unfit(message, Hint::Languages),
            ));
        }
        let sides = found.into_iter().map(|variant| {
            let segments = variant.into_iter().flat_map(|at| variants[at].children("seg"));
            segments.map(|segment| inline::text(segment, &[])).collect()
        });
        let id = Some(unit.attribute("tuid").to_owned()).filter(|id| !id.is_empty());
        Ok(Texts { file: self.xml.name.clone(), line: unit.line, id, sides: sides.collect() })
    }
}
