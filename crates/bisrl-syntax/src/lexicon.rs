//! What the word lists and the unlabelled text say of each word.

use bisrl_core::Sentence;
use bisrl_maxent::{combine, hash};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Resources;
use crate::table::{Table, extend_key, word_key};

/// From the high bits down: 13 of kind, 14 of cluster, 4 of frequency, and whether a longer word
/// starts with this one. All zeros is an unknown word.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Entry(u32);

const KINDS: usize = 1 << 13;
/// The kind of a word that is in the treebank and in no list.
const UNLISTED: u32 = 1;

impl Entry {
    /// Stands for the word's classes in all the lists together; 0 if it is in none.
    pub(crate) fn kind(self) -> u32 {
        if self.0 >> 19 == UNLISTED { 0 } else { self.0 >> 19 }
    }

    pub(crate) fn cluster(self) -> u32 {
        self.0 >> 5 & 0x3fff
    }

    /// The logarithm of the word's count in the lists.
    pub(crate) fn frequency(self) -> u32 {
        self.0 >> 1 & 0xf
    }

    pub(crate) fn is_prefix(self) -> bool {
        self.0 & 1 == 1
    }

    /// Whether this is a word of a list or of the treebank.
    pub(crate) fn is_word(self) -> bool {
        self.0 >> 19 != 0
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lexicon {
    table: Table,
    /// For each kind, its class in the first list that has the word, and in the last.
    classes: Vec<[u32; 2]>,
}

impl Lexicon {
    #[inline]
    pub(crate) fn get(&self, key: u64) -> Entry {
        Entry(self.table.get(key).unwrap_or(0))
    }

    /// Makes later look-ups of these keys quick.
    pub(crate) fn preload(&self, keys: impl IntoIterator<Item = u64>) {
        self.table.preload(keys);
    }

    /// A word's class in the first list that has it, and in the last; 0 if none has.
    #[inline]
    pub(crate) fn classes(&self, entry: Entry) -> [u32; 2] {
        self.classes.get(entry.kind() as usize).copied().unwrap_or_default()
    }
}

/// A lexicon that can still grow.
pub(crate) struct Draft {
    entries: FxHashMap<u64, u32>,
    classes: Vec<[u32; 2]>,
}

impl Draft {
    /// With `segmenting`, the treebank's words and all words' prefixes are entered too.
    pub(crate) fn new(resources: &Resources, treebank: &[Sentence], segmenting: bool) -> Self {
        let mut draft = Self { entries: FxHashMap::default(), classes: vec![[0; 2]; 2] };
        let mut kinds = FxHashMap::default();
        for (number, list) in resources.word_lists.iter().enumerate() {
            let mut seen = rustc_hash::FxHashSet::default();
            for listed in list {
                let key = draft.enter(&resources.normalizer.text(&listed.word), segmenting);
                if !seen.insert(key) {
                    continue;
                }
                let class = (combine(number as u64, hash(&listed.class)) as u32).max(1);
                let entry = Entry(draft.entries.get(&key).copied().unwrap_or(0));
                let first = draft.classes[entry.kind() as usize][0];
                let classes = [if first == 0 { class } else { first }, class];
                let kind = *kinds.entry(classes).or_insert_with(|| draft.add_kind(classes));
                let kind = kind.unwrap_or(entry.kind().max(UNLISTED));
                let frequency = listed.count.checked_ilog(3).map_or(0, |log| (log + 1).min(15));
                let frequency = frequency.max(entry.frequency());
                draft.entries.insert(key, kind << 19 | frequency << 1 | entry.0 & 1);
            }
        }
        for token in treebank.iter().filter(|_| segmenting).flat_map(|s| &s.tokens) {
            let key = draft.enter(&token.norm, true);
            let entry = draft.entries.entry(key).or_default();
            if !Entry(*entry).is_word() {
                *entry |= UNLISTED << 19;
            }
        }
        draft
    }

    fn add_kind(&mut self, classes: [u32; 2]) -> Option<u32> {
        (self.classes.len() < KINDS).then(|| {
            self.classes.push(classes);
            self.classes.len() as u32 - 1
        })
    }

    /// A word's key, with its prefixes marked if that is asked for.
    fn enter(&mut self, word: &str, prefixes: bool) -> u64 {
        if !prefixes {
            return word_key(word);
        }
        word.chars().fold(0, |key, character| {
            *self.entries.entry(key).or_default() |= 1;
            extend_key(key, character)
        })
    }

    pub(crate) fn set_cluster(&mut self, key: u64, cluster: u32) {
        *self.entries.entry(key).or_default() |= cluster << 5;
    }

    pub(crate) fn lexicon(&self) -> Lexicon {
        let table = Table::new(self.entries.iter().map(|(&key, &entry)| (key, entry)));
        Lexicon { table, classes: self.classes.clone() }
    }
}
