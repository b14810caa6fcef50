//! Where a treebank's words stand in its text.

use bisrl_core::{Sentence, Span};

/// A token as it is written: one word, or several run together.
pub(crate) struct Surface<'a> {
    pub(crate) form: &'a str,
    pub(crate) words: Span,
    pub(crate) space_after: bool,
}

/// Sets a sentence's text and its words' offsets. The text is `given` if that spells the tokens,
/// and is otherwise made from them.
pub(crate) fn place(sentence: &mut Sentence, tokens: &[Surface], given: Option<&str>) {
    let (text, offsets) = given
        .and_then(|text| Some((text.to_owned(), find(text, tokens.iter().map(|t| t.form))?)))
        .unwrap_or_else(|| spell(tokens));
    sentence.text = text;
    for (token, offset) in tokens.iter().zip(offsets) {
        let words = &mut sentence.tokens[token.words.range()];
        let rest = words.iter().try_fold(token.form, |rest, word| rest.strip_prefix(&word.form));
        let mut start = offset.start;
        // The words of "can't" each have their part of it; those of "del" share the whole.
        for word in words {
            let end = start + word.form.chars().count();
            word.offset = if rest == Some("") { Span::new(start, end) } else { offset };
            start = end;
        }
    }
}

/// The offsets of tokens in a text that holds nothing else but spaces.
pub(crate) fn find<'a>(text: &str, forms: impl Iterator<Item = &'a str>) -> Option<Vec<Span>> {
    let (mut rest, mut at, mut offsets) = (text, 0, Vec::new());
    for form in forms {
        while !rest.starts_with(form) {
            rest = rest.strip_prefix(char::is_whitespace)?;
            at += 1;
        }
        rest = &rest[form.len()..];
        let start = at;
        at += form.chars().count();
        offsets.push(Span::new(start, at));
    }
    rest.trim_start().is_empty().then_some(offsets)
}

fn spell(tokens: &[Surface]) -> (String, Vec<Span>) {
    let (mut text, mut at, mut offsets) = (String::new(), 0, Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && tokens[index - 1].space_after {
            text.push(' ');
            at += 1;
        }
        text.push_str(token.form);
        let start = at;
        at += token.form.chars().count();
        offsets.push(Span::new(start, at));
    }
    (text, offsets)
}
