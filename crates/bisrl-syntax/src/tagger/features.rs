//! What the tagger sees of a word and its neighbours.

use bisrl_core::Token;
use bisrl_maxent::{Feature, combine, features};

use crate::clusters::coarse_cluster;
use crate::lexicon::Lexicon;
use crate::table::{extend_key, word_key};

/// The shape of every word of letters in a sentence whose case says nothing.
const CASELESS: u64 = 1;

#[derive(Clone, Copy, Default)]
pub(super) struct Word {
    key: u64,
    shape: u64,
    length: u8,
    prefixes: [u64; 3],
    suffixes: [u64; 4],
    cluster: u32,
    kind: u32,
    classes: [u32; 2],
    frequency: u32,
    /// The kinds in the lexicon of its first character, its last, and all but its last.
    parts: [u32; 3],
}

impl Word {
    fn new(text: &str, lexicon: &Lexicon, spaced: bool) -> Self {
        let key = word_key(text);
        let entry = lexicon.get(key);
        let mut word = Self {
            key,
            shape: shape(text),
            length: text.chars().take(6).count() as u8,
            prefixes: affixes(text.chars()),
            suffixes: affixes(text.chars().rev()),
            cluster: entry.cluster(),
            kind: entry.kind(),
            classes: lexicon.classes(entry),
            frequency: entry.frequency(),
            parts: [0; 3],
        };
        if !spaced && word.length > 1 {
            let mut stem = text.chars();
            stem.next_back();
            let keys = [word.prefixes[0], word.suffixes[0], word_key(stem.as_str())];
            word.parts = keys.map(|key| lexicon.classes(lexicon.get(key))[0]);
        }
        word
    }

    /// The word as it would be in a sentence written all in one case.
    pub(super) fn caseless(mut self, text: &str) -> Self {
        if text.chars().all(char::is_alphabetic) {
            self.shape = CASELESS;
        }
        self
    }
}

pub(super) fn words(tokens: &[Token], lexicon: &Lexicon, spaced: bool) -> Vec<Word> {
    let has = |case: fn(char) -> bool| tokens.iter().any(|token| token.norm.contains(case));
    let cased = !spaced || has(char::is_uppercase) && has(char::is_lowercase);
    let word = |token: &Token| {
        let word = Word::new(&token.norm, lexicon, spaced);
        if cased { word } else { word.caseless(&token.norm) }
    };
    tokens.iter().map(word).collect()
}

fn affixes<const N: usize>(mut letters: impl Iterator<Item = char>) -> [u64; N] {
    let mut key = 0;
    std::array::from_fn(|_| {
        key = extend_key(key, letters.next().unwrap_or(' '));
        key
    })
}

/// The hash of a word's first few runs of capitals, small letters, digits and marks.
fn shape(text: &str) -> u64 {
    let (mut shape, mut last, mut runs) = (0, '\0', 0);
    for character in text.chars() {
        let class = match character {
            '0'..='9' => '0',
            '\u{4e00}'..='\u{9fff}' => '字',
            _ if character.is_lowercase() => 'a',
            _ if character.is_uppercase() => 'A',
            _ if character.is_alphabetic() => '字',
            '\u{2600}'..='\u{2bff}' | '\u{1f000}'.. => return shape_of_emoticon(),
            _ => character,
        };
        if class != last && runs < 4 {
            (shape, last, runs) = (combine(shape, class.into()), class, runs + 1);
        }
    }
    shape
}

/// Treebanks have few emoji, so they borrow the shape of `:)`.
fn shape_of_emoticon() -> u64 {
    shape(":)")
}

/// Adds the features of word `at`.
pub(super) fn extract(words: &[Word], at: usize, spaced: bool, features: &mut Vec<Feature>) {
    let edge = Word::default();
    let [l2, l1, own, r1, r2] = [at.wrapping_sub(2), at.wrapping_sub(1), at, at + 1, at + 2]
        .map(|at| words.get(at).unwrap_or(&edge));
    let group = |word: &Word| coarse_cluster(word.cluster);
    let ([p1, p2, p3], [s1, s2, s3, s4]) = (own.prefixes, own.suffixes);
    features.extend(features![1;
        [own.key], [l1.key], [r1.key], [l2.key], [r2.key], [l1.key, own.key], [own.key, r1.key],
        [own.shape, at == 0], [p1], [p2], [s1], [s2],
        [own.cluster], [l1.cluster], [r1.cluster], [group(own), own.shape],
        [own.key, group(r1)], [own.key, group(l1)], [group(r1), group(r2)],
    ]);
    if spaced {
        features.extend(features![101;
            [p3], [s3], [s4], [own.key, own.shape, at == 0], [l1.shape, own.shape, r1.shape],
            [l1.suffixes[1]], [r1.suffixes[1]], [own.kind, own.shape], [own.key, group(r2)],
            [s2, own.shape, own.cluster == 0],
        ]);
    } else {
        let [first, last, stem] = own.parts;
        features.extend(features![201;
            [own.kind], [own.classes[0], own.length], [own.classes[1], own.length],
            [own.classes[0], own.frequency], [l1.classes[0], l1.length], [r1.classes[0], r1.length],
            [r2.classes[0]], [own.classes[0], r1.key], [l1.key, own.classes[0]],
            [own.key, r1.classes[0]], [own.key, l1.classes[0]], [p1, own.length], [s1, own.length],
            [first, last, own.length], [stem, own.length], [l1.suffixes[0]], [r1.prefixes[0]],
            [r1.suffixes[0]], [l1.length, own.length, r1.length],
        ]);
    }
}
