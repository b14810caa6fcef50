//! What the parser sees of a sentence's words.

use bisrl_core::{Profile, Token};

use crate::coarse_cluster;
use crate::table::{extend_key, word_key};
use crate::tagger::Tagset;

/// All zeros stands for no word.
#[derive(Clone, Copy, Default)]
pub(super) struct Word {
    pub(super) key: u64,
    /// The last character or two.
    pub(super) ending: u32,
    pub(super) class: u32,
    pub(super) cluster: u16,
    pub(super) group: u8,
    pub(super) tag: u8,
    pub(super) universal: u8,
    /// Whether it is an auxiliary, an adposition or a conjunction.
    pub(super) is_marker: bool,
    /// How many clause marks, and how many verbs, come before it.
    pub(super) marks: u16,
    pub(super) verbs: u16,
    /// How many verbs lie between it and the next clause mark, and what that mark is.
    pub(super) ahead: u8,
}

/// How many empty words follow the last.
const PADDING: usize = 4;

/// A sentence's words, counted from 1, with empty ones at both ends.
pub(super) struct Words(Vec<Word>);

impl Words {
    pub(super) fn new(tokens: &[Token], tagset: &Tagset, profile: &Profile) -> Self {
        let mut words = Vec::with_capacity(tokens.len() + 1 + PADDING);
        words.push(Word::default());
        let (mut marks, mut verbs) = (0, 0);
        for token in tokens {
            let tag = tagset.nearest(token).unwrap_or(0);
            let letters = if profile.spaced { 2 } else { 1 };
            words.push(Word {
                key: word_key(&token.norm),
                ending: token.norm.chars().rev().take(letters).fold(0, extend_key) as u32,
                class: token.class,
                cluster: token.cluster as u16,
                group: coarse_cluster(token.cluster) as u8,
                tag: tag as u8 + 1,
                universal: tagset.keys(tag)[0] as u8,
                is_marker: matches!(&*token.upos, "AUX" | "ADP" | "SCONJ" | "CCONJ" | "PART"),
                marks,
                verbs,
                ahead: 0,
            });
            marks = marks.wrapping_add(profile.is_clause_mark(&token.norm).into());
            verbs = verbs.wrapping_add((token.upos == "VERB").into());
        }
        let mut ahead = 0;
        for (word, token) in words[1..].iter_mut().zip(tokens).rev() {
            if profile.is_clause_mark(&token.norm) {
                ahead = if token.norm == "," { 4 } else { 0 };
            } else if token.upos == "VERB" && ahead & 3 < 2 {
                ahead += 1;
            }
            word.ahead = ahead;
        }
        words.extend([Word::default(); PADDING]);
        Self(words)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len() - 1 - PADDING
    }
}

impl std::ops::Index<u16> for Words {
    type Output = Word;

    #[inline(always)]
    fn index(&self, word: u16) -> &Word {
        &self.0[usize::from(word)]
    }
}

/// A distance in words, on a coarse scale.
#[inline]
pub(super) fn distance(from: u16, to: u16) -> u8 {
    match from.abs_diff(to) {
        near @ 0..=4 => near as u8,
        5..=6 => 5,
        7..=10 => 6,
        11..=20 => 7,
        _ => 8,
    }
}
