//! The text of a segment in TMX or XLIFF, without the original document's formatting.

use crate::xml::{Element, Node};

/// The text inside an element. `data` holds the codes that XLIFF 2 keeps apart from it.
pub(super) fn text(element: &Element, data: &[&Element]) -> String {
    let mut text = Text::default();
    text.gather(element, data);
    text.text
}

#[derive(Default)]
struct Text {
    text: String,
    /// Whether a line break, an image or the like has just been left out.
    gap: bool,
}

impl Text {
    fn gather(&mut self, element: &Element, data: &[&Element]) {
        for node in &element.nodes {
            match node {
                Node::Text(piece) => self.push(piece),
                Node::Element(inner) => match &*inner.name {
                    "hi" | "g" | "pc" | "mrk" => self.gather(inner, data),
                    "ph" | "x" | "ut" => match placeholder(inner, data) {
                        Some(placeholder) => self.push(&placeholder),
                        None => self.gap = true,
                    },
                    "cp" => {
                        let point = u32::from_str_radix(inner.attribute("hex"), 16).ok();
                        self.push(&String::from_iter(point.and_then(char::from_u32)));
                    }
                    // The others open or close a range of formatting.
                    _ => {}
                },
            }
        }
    }

    fn push(&mut self, piece: &str) {
        // From U+2E80 on come the scripts that are written without spaces.
        let spaced = |c: char| !c.is_whitespace() && c < '\u{2e80}';
        let starts_word = piece.starts_with(|c: char| spaced(c) && c.is_alphanumeric());
        if std::mem::take(&mut self.gap) && self.text.ends_with(spaced) && starts_word {
            self.text.push(' ');
        }
        self.text.push_str(piece);
    }
}

/// What a code stands for in the sentence, such as `{0}` or `%s`; `None` for formatting.
fn placeholder(code: &Element, data: &[&Element]) -> Option<String> {
    let kind = ["type", "ctype", "subType"].map(|name| code.attribute(name));
    if kind.iter().any(|kind| matches!(*kind, "lb" | "pb" | "cb" | "image" | "fmt" | "xlf:lb")) {
        return None;
    }
    let kept = data.iter().find(|kept| kept.attribute("id") == code.attribute("dataRef"));
    let shown = ["equiv-text", "disp", "equiv"].map(|name| code.attribute(name).to_owned());
    let mut forms = [code.text()].into_iter().chain(kept.map(|kept| kept.text())).chain(shown);
    let form = forms.find(|form| !form.is_empty())?;
    let is_markup = ["<", "\\", "{\\", "&"].iter().any(|mark| form.starts_with(mark));
    (!is_markup).then_some(form)
}
