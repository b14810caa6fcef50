//! Records as a page, or as a piece of one.
//!
//! The page holds each record as JSON, and its scripts draw only those in view. All else stands
//! in the header, so the page of a run that was cut short still works.

use bisrl_core::{Pair, RoleGuide};

use super::text;
use crate::Writer;
use crate::json::write::{render_failure, render_json};

/// The named files of the folder `web`, one after another.
macro_rules! web {
    ($($name:literal),*) => { concat!($(include_str!(concat!("web/", $name))),*) };
}

const PAGE: &str = web!("page.html");
const PAGE_CSS: &str = web!("page.css");
const PAIR_CSS: &str = web!("pair.css");
/// The scripts share one scope. These draw a pair, in the page and in a notebook alike.
const PAIR_JS: &str = web!(
    "dom.js",
    "record.js",
    "meanings.js",
    "tips.js",
    "lines.js",
    "side.js",
    "findings.js",
    "pair.js"
);
const PAGE_JS: &str = web!("search.js", "key.js", "keyboard.js", "page.js");
const NOTEBOOK_JS: &str = web!("notebook.js");

fn put(pieces: &[&str], out: &mut Vec<u8>) {
    pieces.iter().for_each(|piece| out.extend_from_slice(piece.as_bytes()));
}

/// Appends what `render` writes, with some of its bytes spelled otherwise.
fn escaped(spellings: &[(u8, &str)], render: impl FnOnce(&mut Vec<u8>), out: &mut Vec<u8>) {
    let mut plain = Vec::new();
    render(&mut plain);
    for byte in plain {
        match spellings.iter().find(|(special, _)| *special == byte) {
            Some((_, spelling)) => put(&[spelling], out),
            None => out.push(byte),
        }
    }
}

/// Appends a line of JSON as data. Only `<` can end a script, and in JSON it stands only in strings.
fn data(render: impl FnOnce(&mut Vec<u8>), out: &mut Vec<u8>) {
    put(&["<script type=\"application/json\">"], out);
    escaped(&[(b'<', "\\u003c"), (b'\n', "")], render, out);
    put(&["</script>\n"], out);
}

/// Appends the script that draws a pair, and then one that uses it.
fn script(user: &str, out: &mut Vec<u8>) {
    let roles = serde_json::to_string(RoleGuide::ALL).unwrap_or_default();
    put(&["const ROLES = ", &roles, ";\n", PAIR_JS, user], out);
}

pub(crate) fn header(out: &mut Vec<u8>) {
    let (head, body) = PAGE.split_once("</head>").unwrap_or_default();
    put(&[head, "<style>\n", PAGE_CSS, PAIR_CSS, "</style>\n"], out);
    put(&["<script type=\"module\">\n"], out);
    script(PAGE_JS, out);
    put(&["</script>\n</head>", body], out);
}

pub(crate) fn record(pair: &Pair, out: &mut Vec<u8>) {
    data(|json| render_json(pair, json), out);
}

pub(crate) fn failure(id: &str, message: &str, out: &mut Vec<u8>) {
    data(|json| render_failure(id, message, json), out);
}

pub(crate) fn footer(out: &mut Vec<u8>) {
    put(&["</body>\n</html>\n"], out);
}

impl Writer {
    /// Appends a piece of HTML that draws one pair inside another page, such as a notebook. It
    /// leaves that page's styles alone, and shows the `text` format where scripts may not run.
    pub fn fragment(pair: &Pair, out: &mut Vec<u8>) {
        const MARKUP: &[(u8, &str)] = &[(b'&', "&amp;"), (b'<', "&lt;"), (b'"', "&quot;")];
        put(&["<div data-bisrl=\""], out);
        escaped(MARKUP, |json| render_json(pair, json), out);
        put(&["\"><pre>"], out);
        escaped(MARKUP, |plain| text::record(pair, false, Some(100), plain), out);
        put(&["</pre></div>\n<script>{\nconst STYLE = String.raw`", PAIR_CSS, "`;\n"], out);
        script(NOTEBOOK_JS, out);
        put(&["}</script>\n"], out);
    }
}
