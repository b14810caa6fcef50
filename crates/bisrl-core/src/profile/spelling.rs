//! Where a language's written words begin and end.

use super::Profile;

/// Lists of lower-case items with spaces between them.
#[derive(Debug)]
pub(super) struct Spelling {
    pub(super) abbreviations: &'static str,
    /// Ordinary words too, so abbreviations only before a number.
    pub(super) number_abbreviations: &'static str,
    pub(super) clitics: &'static str,
    /// Two words written as one, with `|` between them.
    pub(super) fused_words: &'static str,
    pub(super) bound_prefixes: &'static str,
}

pub(super) const UNIVERSAL: Spelling = Spelling {
    abbreviations: "dr etc prof st vs",
    number_abbreviations: "no nr",
    clitics: "",
    fused_words: "",
    bound_prefixes: "",
};

impl Profile {
    /// The words, in lower case, that keep a following full stop, as `dr` does.
    pub fn abbreviations(&self) -> impl Iterator<Item = &'static str> {
        self.spelling.abbreviations.split_ascii_whitespace()
    }

    /// The words, in lower case, that keep a full stop only before a number, as `no` does.
    pub fn number_abbreviations(&self) -> impl Iterator<Item = &'static str> {
        self.spelling.number_abbreviations.split_ascii_whitespace()
    }

    /// The words, in lower case and with an apostrophe, that lean on the one before, as `n't` does.
    pub fn clitics(&self) -> impl Iterator<Item = &'static str> {
        self.spelling.clitics.split_ascii_whitespace()
    }

    /// The pairs of words, in lower case, that are written as one, as `can` and `not` are.
    pub fn fused_words(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.spelling.fused_words.split_ascii_whitespace().filter_map(|pair| pair.split_once('|'))
    }

    /// The prefixes, in lower case, that make one word with a hyphen and a stem, as `non` does.
    pub fn bound_prefixes(&self) -> impl Iterator<Item = &'static str> {
        self.spelling.bound_prefixes.split_ascii_whitespace()
    }
}
