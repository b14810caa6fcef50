//! Records as a page.

use bisrl_core::Pair;

use super::text;

pub(crate) fn header(out: &mut Vec<u8>) {
    out.extend_from_slice(
        b"<!doctype html>\n<meta charset=\"utf-8\">\n<title>bisrl</title>\n<pre>\n",
    );
}

fn escaped(out: &mut Vec<u8>, render: impl FnOnce(&mut Vec<u8>)) {
    let mut plain = Vec::new();
    render(&mut plain);
    let plain = String::from_utf8_lossy(&plain);
    out.extend_from_slice(plain.replace('&', "&amp;").replace('<', "&lt;").as_bytes());
}

pub(crate) fn record(pair: &Pair, out: &mut Vec<u8>) {
    escaped(out, |plain| text::record(pair, false, None, plain));
}

pub(crate) fn failure(id: &str, message: &str, out: &mut Vec<u8>) {
    escaped(out, |plain| text::failure(id, message, false, plain));
}

pub(crate) fn footer(out: &mut Vec<u8>) {
    out.extend_from_slice(b"</pre>\n");
}
