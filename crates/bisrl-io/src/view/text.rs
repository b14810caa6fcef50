//! Records as text for a terminal.

use bisrl_core::{Pair, Span};

/// Appends a line. Control characters in the user's text must not reach the terminal.
fn line(text: &str, out: &mut Vec<u8>) {
    out.extend_from_slice(text.replace(char::is_control, " ").as_bytes());
    out.push(b'\n');
}

pub(crate) fn record(pair: &Pair, _color: bool, _width: Option<usize>, out: &mut Vec<u8>) {
    line(&format!("#{}", pair.id), out);
    for side in pair.sides() {
        line(&format!("{}  {}", side.lang, side.text), out);
        for frame in &side.frames {
            let mut text = format!("    {}", side.text_of(Span::word(frame.predicate)));
            for argument in &frame.arguments {
                text += &format!("  [{} {}]", argument.role, side.text_of(argument.span));
            }
            line(&text, out);
        }
    }
    line("", out);
}

pub(crate) fn failure(id: &str, message: &str, _color: bool, out: &mut Vec<u8>) {
    line(&format!("#{id}  error: {message}"), out);
    line("", out);
}
