//! Words as the table knows them: by hashes.

use bisrl_core::Token;

use crate::numbers::Number;

/// A word in an alphabet is known by its first letters, which its derivations share.
const STEM: usize = 5;

/// The Universal Dependencies tags, after one place for any other.
pub(crate) const TAGS: usize = 18;

/// FNV-1a over code points. Stored tables depend on it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hash(u64);

impl Hash {
    /// The start of a word's hash.
    pub(crate) const WORD: Self = Self(0xcbf2_9ce4_8422_2325);
    /// The start of the hash of a character as a part of words.
    pub(crate) const CHARACTER: Self = Self(0x9e37_79b9_7f4a_7c15);

    #[inline]
    pub(crate) fn with(self, characters: impl IntoIterator<Item = char>) -> Self {
        let step = |state: u64, c: char| (state ^ u64::from(c)).wrapping_mul(0x0100_0000_01b3);
        Self(characters.into_iter().fold(self.0, step))
    }

    #[inline]
    pub(crate) fn key(self) -> u32 {
        ((self.0 ^ self.0 >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
    }
}

/// Whether a word starts with a Chinese character or a kana, which mean something alone.
#[inline]
pub(crate) fn is_ideographic(word: &str) -> bool {
    let first = word.chars().next().unwrap_or_default();
    matches!(first, '\u{3040}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

#[inline]
fn lowercase(word: &str) -> impl Iterator<Item = char> {
    let lower = |c: char| c.to_lowercase().next().unwrap_or(c);
    word.chars().map(move |c| {
        if c < '\u{2000}' && !c.is_ascii() { lower(c) } else { c.to_ascii_lowercase() }
    })
}

/// The key of a word in the table.
pub(crate) fn key_of(word: &str) -> u32 {
    if is_ideographic(word) {
        return Hash::WORD.with(word.chars()).key();
    }
    // Glosses and untagged text have no lemmas, and a final s is the commonest inflection.
    let base = word.strip_suffix('s').filter(|base| base.len() >= 3).unwrap_or(word);
    Hash::WORD.with(lowercase(base).take(STEM)).key()
}

/// What alignment needs of a token.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Word<'a> {
    pub(crate) text: &'a str,
    pub(crate) ideographic: bool,
    /// The hash of the lemma's stem.
    pub(crate) key: u32,
    /// The hash of the whole form in lower case.
    pub(crate) form: u32,
    pub(crate) number: Option<Number>,
    pub(crate) tag: usize,
}

impl<'a> Word<'a> {
    pub(crate) fn all(tokens: &'a [Token]) -> Vec<Self> {
        tokens.iter().map(Self::new).collect()
    }

    pub(crate) fn is_proper(&self) -> bool {
        self.tag == tag_index("PROPN")
    }

    fn new(token: &'a Token) -> Self {
        let text = token.norm.as_str();
        let ideographic = is_ideographic(text);
        let form = Hash::WORD.with(lowercase(text)).key();
        let key = if ideographic { form } else { key_of(token.lemma_or_norm()) };
        Self { text, ideographic, key, form, number: Number::of(text), tag: tag_index(&token.upos) }
    }
}

fn tag_index(tag: &str) -> usize {
    const NAMES: [&str; TAGS - 1] = [
        "NOUN", "VERB", "PUNCT", "ADP", "PROPN", "DET", "ADJ", "PRON", "PART", "ADV", "AUX", "NUM",
        "CCONJ", "SCONJ", "SYM", "INTJ", "X",
    ];
    NAMES.iter().position(|name| *name == tag).map_or(0, |at| at + 1)
}
