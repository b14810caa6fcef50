//! XML, one element at a time, so that a large file streams.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use crate::limits::{DEPTH, RECORD_BYTES, TOO_DEEP, TOO_LARGE};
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
        self.nodes.iter().filter_map(move |node| match node {
            Node::Element(child) if child.name == name => Some(child),
            _ => None,
        })
    }

    /// The text directly inside, trimmed.
    pub(crate) fn text(&self) -> String {
        let pieces =
            self.nodes.iter().map(|node| if let Node::Text(text) = node { text } else { "" });
        pieces.collect::<String>().trim().to_owned()
    }
}

/// Counts lines, and refuses to go on once a record has grown too large.
struct Metered {
    bytes: BufReader<Box<dyn Read + Send>>,
    line: usize,
    record: usize,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}

impl BufRead for Metered {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.record > RECORD_BYTES {
            Err(io::Error::other(TOO_LARGE))
        } else {
            self.bytes.fill_buf()
        }
    }

    fn consume(&mut self, amount: usize) {
        let taken = self.bytes.buffer().get(..amount).unwrap_or_default();
        self.line += memchr::memchr_iter(b'\n', taken).count();
        self.record += amount;
        self.bytes.consume(amount);
    }
}

pub(crate) struct Xml {
    pub(crate) name: Arc<str>,
    reader: quick_xml::Reader<Metered>,
    /// How many elements are open.
    depth: usize,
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
        let mut reader = quick_xml::Reader::from_reader(Metered {
            bytes: input.into_bytes(),
            line: 1,
            record: 0,
        });
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        Self { name, reader, depth: 0, started: false }
    }

    /// The next element of this name, or of any. No DTD is loaded, and no entity of one expanded.
    pub(crate) fn next_element(&mut self, name: Option<&str>) -> Result<Option<Element>, Error> {
        self.read(name).map_err(|cause| Error::new(&self.name, self.reader.get_ref().line, cause))
    }

    fn read(&mut self, name: Option<&str>) -> Result<Option<Element>, Cause> {
        let (mut open, mut buffer) = (Vec::<Element>::new(), Vec::new());
        loop {
            buffer.clear();
            if open.is_empty() {
                self.reader.get_mut().record = 0;
            }
            let node = match self.reader.read_event_into(&mut buffer).map_err(malformed)? {
                Event::Start(_) if self.depth >= DEPTH => return Err(TOO_DEEP),
                Event::Start(start) => {
                    (self.depth, self.started) = (self.depth + 1, true);
                    if !open.is_empty()
                        || name.is_none_or(|name| start.local_name().into_inner() == name)
                    {
                        open.push(Element::new(&start, self.reader.get_ref().line)?);
                    }
                    continue;
                }
                Event::End(_) => {
                    self.depth = self.depth.saturating_sub(1);
                    match open.pop() {
                        Some(element) if !open.is_empty() => Node::Element(element),
                        Some(element) => return Ok(Some(element)),
                        None => continue,
                    }
                }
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
                Event::Eof if self.depth > 0 => {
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
