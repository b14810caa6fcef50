//! Where a language's written words begin and end.

use super::Profile;
use crate::Token;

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
    pub(super) elided_words: &'static str,
}

pub(super) const UNIVERSAL: Spelling = Spelling {
    abbreviations: "dr etc prof st vs",
    number_abbreviations: "no nr",
    clitics: "",
    fused_words: "",
    bound_prefixes: "",
    elided_words: "",
};

pub(super) const FRENCH: Spelling = Spelling {
    abbreviations: "av cf dr etc mm mme st",
    elided_words: "c d j jusqu l lorsqu m n puisqu qu quoiqu s t",
    ..UNIVERSAL
};

pub(super) const ITALIAN: Spelling = Spelling {
    abbreviations: "dott dr ecc prof sig",
    elided_words: "all anch c coll com cos d dall dell dov l m mezz nell nessun quell quest s sant senz sull t tutt un v",
    ..UNIVERSAL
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

    /// The words, in lower case, that end with an apostrophe and lean on the next, as French `l` does.
    pub fn elided_words(&self) -> impl Iterator<Item = &'static str> {
        self.spelling.elided_words.split_ascii_whitespace()
    }

    /// Moses cuts *didn't* at its apostrophe. This gives such tokens the norms `did` and `n't`.
    pub fn restore_clitics(&self, tokens: &mut [Token]) {
        for at in 1..tokens.len() {
            let [host, tail] = &mut tokens[at - 1..=at] else { continue };
            if !tail.norm.starts_with('\'') {
                continue;
            }
            let lower = tail.norm.to_ascii_lowercase();
            let mut starts = self.clitics().filter_map(|clitic| clitic.strip_suffix(&lower));
            let moved = starts.find(|start| {
                host.norm.len() > start.len() && host.norm.to_ascii_lowercase().ends_with(start)
            });
            if let Some(start) = moved {
                tail.norm.insert_str(0, &host.norm.split_off(host.norm.len() - start.len()));
            }
        }
    }
}
