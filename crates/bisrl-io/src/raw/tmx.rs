//! Translation Memory eXchange.

use super::Texts;
use crate::xml::{Element, Node, Xml};
use crate::{Error, Input, languages};

pub(crate) struct Tmx {
    xml: Xml,
    /// The tags of the languages wanted.
    langs: Vec<String>,
}

impl Tmx {
    pub(crate) fn new(input: Input, langs: &[String]) -> Self {
        Self { xml: Xml::new(input), langs: langs.to_vec() }
    }

    /// The next unit. The outer error is bad XML, after which nothing can be read.
    pub(crate) fn next(&mut self) -> Result<Option<Result<Texts, Error>>, Error> {
        Ok(self.xml.next_element(Some("tu"))?.map(|unit| self.texts(&unit)))
    }

    fn texts(&self, unit: &Element) -> Result<Texts, Error> {
        let variants: Vec<_> = unit.children("tuv").collect();
        let tags: Vec<_> = variants.iter().map(|variant| variant.attribute("lang")).collect();
        let langs: Vec<_> = self.langs.iter().map(String::as_str).collect();
        let found = languages::by_language(&tags, &langs);
        if found.iter().all(Option::is_none) {
            let (tags, langs) = (tags.join(","), langs.join(" or "));
            let cause = format!("the unit has no {langs}, only {tags:.80}; choose with --langs");
            return Err(Error::new(&self.xml.name, unit.line, cause));
        }
        let sides = found.into_iter().map(|variant| {
            let mut text = String::new();
            let segments = variant.into_iter().flat_map(|at| variants[at].children("seg"));
            segments.for_each(|segment| gather(segment, &mut text));
            text
        });
        let id = Some(unit.attribute("tuid").to_owned()).filter(|id| !id.is_empty());
        Ok(Texts { file: self.xml.name.clone(), line: unit.line, id, sides: sides.collect() })
    }
}

/// A segment's text. The other inline elements hold the original document's formatting codes.
fn gather(element: &Element, text: &mut String) {
    for node in &element.nodes {
        match node {
            Node::Text(piece) => text.push_str(piece),
            Node::Element(inner) if matches!(&*inner.name, "hi" | "g") => gather(inner, text),
            Node::Element(_) => {}
        }
    }
}
