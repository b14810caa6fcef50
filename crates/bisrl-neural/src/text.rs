//! Words as one string, which is what both encoders read. `training/bisrl_train/text.py` must do
//! the same.

use bisrl_core::{Markup, Normalizer, Sentence, Span};

/// What the network reads in place of a placeholder such as `{0}`, or of an address: something like a name.
const PLACEHOLDER: &str = "X";

/// A sentence's words, without its bullets, tags and footnote marks.
#[derive(Default)]
pub(crate) struct Text {
    pub(crate) characters: Vec<char>,
    /// Where each word stands among the characters. None is empty.
    pub(crate) words: Vec<Span>,
    /// Each word's place among the sentence's tokens.
    pub(crate) tokens: Vec<usize>,
}

impl Text {
    /// In a language without spaces, only Latin words and numbers get one between them.
    pub(crate) fn new(sentence: &Sentence, spaced: bool) -> Self {
        let normalizer = Normalizer::default();
        let mut text = Self {
            characters: Vec::with_capacity(sentence.text.len() + sentence.len()),
            words: Vec::with_capacity(sentence.len()),
            tokens: Vec::with_capacity(sentence.len()),
        };
        for (at, (token, markup)) in sentence.tokens.iter().zip(sentence.markup()).enumerate() {
            let word = match (markup, token.norm.trim()) {
                (Some(Markup::Decoration), _) => continue,
                (Some(Markup::Placeholder), _) => PLACEHOLDER,
                // A given token may have nothing but invisible characters.
                (None, "") if !token.form.trim().is_empty() => continue,
                (None, "") => "_",
                (None, word) if is_address(word) => PLACEHOLDER,
                (None, word) => word,
            };
            let mut letters = word.chars().map(|letter| normalizer.char(letter)).peekable();
            if let (Some(before), Some(after)) = (text.characters.last(), letters.peek())
                && (spaced || before.is_ascii_alphanumeric() && after.is_ascii_alphanumeric())
            {
                text.characters.push(' ');
            }
            let start = text.characters.len();
            text.characters.extend(letters);
            text.words.push(Span::new(start, text.characters.len()));
            text.tokens.push(at);
        }
        text
    }
}

/// Whether a word is a web or mail address.
fn is_address(word: &str) -> bool {
    let named = || word.contains(['/', '@']) && word.contains(|c: char| c.is_ascii_lowercase());
    word.len() > 8 && word.is_ascii() && word.contains('.') && (word.starts_with("www.") || named())
}
