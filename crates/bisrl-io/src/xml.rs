//! XML, one element at a time, so that a large file streams.

use std::sync::Arc;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use crate::limits::{DEPTH, TOO_DEEP};
use crate::metered::Metered;
use crate::{Cause, Error, Input};

#[derive(Debug)]
pub(crate) enum Node {
    Text(String),
    Element(Element),
}

/// An element with all that it holds. Names are without their namespace prefix.
#[derive(Debug)]
pub(crate) struct Element {
    pub(crate) name: String,
    pub(crate) line: usize,
    attributes: Vec<(String, String)>,
    pub(crate) nodes: Vec<Node>,
}

impl Element {
    fn new(start: &BytesStart, line: usize) -> Result<Self, Cause> {
        let mut attributes = Vec::new();
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| malformed(error.into()))?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = value.as_deref().unwrap_or(&attribute.value).trim().to_owned();
            attributes.push((attribute.key.local_name().into_inner().to_owned(), value));
        }
        let name = start.local_name().into_inner().to_owned();
        Ok(Self { name, line, attributes, nodes: Vec::new() })
    }

    /// An attribute's value; empty if it is absent.
    pub(crate) fn attribute(&self, name: &str) -> &str {
        self.attributes.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    pub(crate) fn children(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.elements().filter(move |child| child.name == name)
    }

    pub(crate) fn elements(&self) -> impl Iterator<Item = &Self> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Element(child) => Some(child),
            Node::Text(_) => None,
        })
    }

    /// The text directly inside, trimmed.
    pub(crate) fn text(&self) -> String {
        let pieces =
            self.nodes.iter().map(|node| if let Node::Text(text) = node { text } else { "" });
        pieces.collect::<String>().trim().to_owned()
    }
}

pub(crate) struct Xml {
    pub(crate) name: Arc<str>,
    reader: quick_xml::Reader<Metered>,
    /// The open elements that are not asked for, without what they hold.
    outer: Vec<Element>,
    /// Whether any element has been seen.
    started: bool,
}

fn malformed(error: quick_xml::Error) -> Cause {
    match error {
        quick_xml::Error::Encoding(_) => Cause::Encoding("UTF-8"),
        quick_xml::Error::Io(error) => error.to_string().into(),
        other => format!("bad XML: {:.200}", other.to_string()).into(),
    }
}

impl Xml {
    pub(crate) fn new(input: Input) -> Self {
        let name = input.name().into();
        let mut reader = quick_xml::Reader::from_reader(Metered::new(input.into_bytes()));
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        Self { name, reader, outer: Vec::new(), started: false }
    }

    /// The value of one of these attributes on the nearest element around the last one read.
    pub(crate) fn inherited(&self, names: &[&str]) -> &str {
        let outer = self.outer.iter().rev();
        let mut values = outer.flat_map(|element| names.iter().map(|name| element.attribute(name)));
        values.find(|value| !value.is_empty()).unwrap_or_default()
    }

    /// The next element with one of these names, or the root if there are none. No DTD is loaded,
    /// and no entity of one expanded.
    pub(crate) fn next_element(&mut self, names: &[&str]) -> Result<Option<Element>, Error> {
        self.read(names).map_err(|cause| Error::new(&self.name, self.reader.get_ref().line, cause))
    }

    fn read(&mut self, names: &[&str]) -> Result<Option<Element>, Cause> {
        let (mut open, mut buffer) = (Vec::<Element>::new(), Vec::new());
        loop {
            buffer.clear();
            if open.is_empty() {
                self.reader.get_mut().record = 0;
            }
            let node = match self.reader.read_event_into(&mut buffer).map_err(malformed)? {
                Event::Start(_) if self.outer.len() + open.len() >= DEPTH => return Err(TOO_DEEP),
                Event::Start(start) => {
                    self.started = true;
                    let element = Element::new(&start, self.reader.get_ref().line)?;
                    let asked = names.is_empty() || names.contains(&&*element.name);
                    if asked || !open.is_empty() { &mut open } else { &mut self.outer }
                        .push(element);
                    continue;
                }
                Event::End(_) => match open.pop() {
                    Some(element) if !open.is_empty() => Node::Element(element),
                    Some(element) => return Ok(Some(element)),
                    None => {
                        self.outer.pop();
                        continue;
                    }
                },
                Event::Text(text) => Node::Text(text.xml10_content().into_owned()),
                Event::CData(text) => Node::Text(text.xml10_content().into_owned()),
                Event::GeneralRef(name) => {
                    let written = format!("&{};", &*name);
                    Node::Text(
                        quick_xml::escape::unescape(&written)
                            .as_deref()
                            .unwrap_or(&written)
                            .to_owned(),
                    )
                }
                Event::Eof if !self.started => return Err("bad XML: there is no element".into()),
                Event::Eof if self.outer.len() + open.len() > 0 => {
                    return Err("bad XML: the file ends inside an element".into());
                }
                Event::Eof => return Ok(None),
                _ => continue,
            };
            if let Some(parent) = open.last_mut() {
                parent.nodes.push(node);
            }
        }
    }
}
