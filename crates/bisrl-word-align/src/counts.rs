//! From counts of links to a pruned table of likelihood ratios.

use rustc_hash::FxHashMap;

use crate::ratios::LINKED;
use crate::table::{Draft, Table, target_key};
use crate::words::{Hash, Word, is_ideographic, key_of};
use crate::{dictionary, names};

/// A sense in the dictionary counts as this many links, shared among its words.
const SENSE: f32 = 2.0;
/// Added to a source word's count, so that a rare word keeps some doubt.
const SOURCE_PRIOR: f32 = 3.0;
/// Added to a target word's count.
const TARGET_PRIOR: f32 = 10.0;
/// Added to the length of the corpus, so that every word of a tiny one is still rare.
const CORPUS_PRIOR: f32 = 10_000.0;
/// A smaller ratio is not worth an entry.
const LEAST_RATIO: f32 = 1.5;
/// Nor is a smaller count.
const LEAST_COUNT: f32 = 0.03;
/// The most translations of a word or a character.
const ROW_LENGTH: usize = 96;

/// A count for each source key and target key.
pub(crate) type PairCounts = FxHashMap<(u32, u32), f32>;

/// What training knows before any link: the words' frequencies, and the dictionary.
#[derive(Default)]
pub(crate) struct Lexicon<'a> {
    counts: [FxHashMap<u32, f32>; 2],
    target_words: f32,
    /// The source words that are made of meaningful characters.
    spellings: FxHashMap<u32, &'a str>,
    dictionary: PairCounts,
    /// The words with capitalised glosses, and the letters of these.
    pub(crate) names: Vec<(&'a str, Vec<u8>)>,
}

/// A translation that may enter the table.
struct Entry {
    source: u32,
    target: u32,
    ratio: f32,
    /// What it is worth when rows are cut.
    worth: f32,
}

impl<'a> Lexicon<'a> {
    pub(crate) fn add_pair(&mut self, source: &[Word<'a>], target: &[Word]) {
        for (counts, words) in self.counts.iter_mut().zip([source, target]) {
            words.iter().for_each(|word| *counts.entry(word.key).or_default() += 1.0);
        }
        self.target_words += target.len() as f32;
        self.spellings.extend(source.iter().filter(|w| w.ideographic).map(|w| (w.key, w.text)));
    }

    pub(crate) fn add_gloss(&mut self, word: &'a str, gloss: &str) {
        let key = key_of(word);
        if is_ideographic(word) {
            self.spellings.insert(key, word);
        }
        for sense in dictionary::senses(gloss) {
            if is_ideographic(word) && sense.iter().all(|part| part.starts_with(char::is_uppercase))
            {
                self.add_name(word, &sense);
            }
            for translation in &sense {
                let count = self.dictionary.entry((key, key_of(translation))).or_default();
                *count = count.max(SENSE / sense.len() as f32);
            }
        }
    }

    /// A foreign name has a dot between its parts, and a Chinese one nothing.
    fn add_name(&mut self, word: &'a str, parts: &[String]) {
        if word.split('·').count() == parts.len() {
            let spelled = |(word, part): (_, &String)| Some((word, names::letters(part)?));
            self.names.extend(word.split('·').zip(parts).filter_map(spelled));
        } else {
            self.names.extend(names::letters(&parts.concat()).map(|letters| (word, letters)));
        }
    }

    /// The table for these expected links, with at most `limit` entries. A count `c` is shrunk to
    /// `c² / (c + doubt)`, since a rare word links to whatever its few sentences leave over.
    pub(crate) fn table(&self, links: &PairCounts, doubt: f32, limit: usize) -> Table {
        let links = sorted(links);
        let mut counts = self.dictionary.clone();
        for &(pair, count) in links.iter().filter(|(_, count)| *count >= LEAST_COUNT) {
            *counts.entry(pair).or_default() += count * count / (count + doubt);
        }
        let counts = sorted(&counts);
        let mut entries = self.word_entries(&counts);
        entries.extend(self.character_entries(&counts));
        let mut drafts = self.drafts(&links);
        for row in pruned(entries, limit).chunk_by(|left, right| left.source == right.source) {
            let key = row[0].source;
            let unseen = || Draft { key, count: 0.0, linked: LINKED, entries: Vec::new() };
            let entries = row.iter().map(|entry| (entry.target, entry.ratio)).collect();
            drafts.entry(key).or_insert_with(unseen).entries = entries;
        }
        Table::new(drafts.into_values().collect())
    }

    fn count(&self, side: usize, key: u32) -> f32 {
        self.counts[side].get(&key).copied().unwrap_or_default()
    }

    /// The entry for `p(e | f) = count / total`.
    fn entry(&self, (source, target): (u32, u32), count: f32, total: f32) -> Option<Entry> {
        let chance = (self.count(1, target) + TARGET_PRIOR) / (self.target_words + CORPUS_PRIOR);
        let ratio = count / total / chance;
        let worth = || count * ratio.ln();
        (ratio >= LEAST_RATIO).then(|| Entry { source, target, ratio, worth: worth() })
    }

    fn word_entries(&self, counts: &[((u32, u32), f32)]) -> Vec<Entry> {
        let entry = |&(pair, count): &((u32, u32), f32)| {
            self.entry(pair, count, self.count(0, pair.0) + SOURCE_PRIOR)
        };
        counts.iter().filter(|(_, count)| *count >= LEAST_COUNT).filter_map(entry).collect()
    }

    /// A character translates as the words that hold it do. Each word counts about once, however
    /// common it is, since it is rare words that need their characters.
    fn character_entries(&self, counts: &[((u32, u32), f32)]) -> Vec<Entry> {
        let (mut shares, mut totals) = (PairCounts::default(), FxHashMap::<u32, f32>::default());
        for row in counts.chunk_by(|left, right| left.0.0 == right.0.0) {
            let word = row[0].0.0;
            let Some(spelling) = self.spellings.get(&word) else { continue };
            let total = self.count(0, word) + SOURCE_PRIOR;
            let weight = total.ln() / spelling.chars().count() as f32;
            for character in spelling.chars() {
                let key = Hash::CHARACTER.with([character]).key();
                *totals.entry(key).or_insert(1.0) += weight;
                for &((_, target), count) in row.iter().filter(|(_, count)| count / total > 0.02) {
                    *shares.entry((key, target)).or_default() += weight * count / total;
                }
            }
        }
        let entry = |(&pair, &count): (&(u32, u32), &f32)| self.entry(pair, count, totals[&pair.0]);
        shares.iter().filter_map(entry).collect()
    }

    /// A row with no entries for each word of the corpus.
    fn drafts(&self, links: &[((u32, u32), f32)]) -> FxHashMap<u32, Draft> {
        let mut linked = [FxHashMap::<u32, f32>::default(), FxHashMap::default()];
        for &((source, target), count) in links {
            *linked[0].entry(source).or_default() += count;
            *linked[1].entry(target).or_default() += count;
        }
        let mut drafts = FxHashMap::default();
        for side in [1, 0] {
            for (&word, &count) in &self.counts[side] {
                let found = linked[side].get(&word).copied().unwrap_or_default();
                let share = (found + LINKED * SOURCE_PRIOR) / (count + SOURCE_PRIOR);
                let linked = if links.is_empty() { LINKED } else { share };
                let key = if side == 0 { word } else { target_key(word) };
                drafts.insert(key, Draft { key, count, linked, entries: Vec::new() });
            }
        }
        drafts
    }
}

/// Sums over a map must not depend on its order.
fn sorted(counts: &PairCounts) -> Vec<((u32, u32), f32)> {
    let mut counts: Vec<_> = counts.iter().map(|(&pair, &count)| (pair, count)).collect();
    counts
        .sort_unstable_by_key(|&((source, target), _)| u64::from(source) << 32 | u64::from(target));
    counts
}

/// The best entries of each row and of the whole, sorted by row.
fn pruned(mut entries: Vec<Entry>, limit: usize) -> Vec<Entry> {
    // Worths are positive, so their bits sort as they do.
    entries.sort_unstable_by_key(|entry| (entry.source, !entry.worth.to_bits(), entry.target));
    let (mut row, mut place) = (None, 0);
    entries.retain(|entry| {
        place = if row.replace(entry.source) == Some(entry.source) { place + 1 } else { 0 };
        place < ROW_LENGTH
    });
    if entries.len() > limit {
        let mut worths: Vec<f32> = entries.iter().map(|entry| entry.worth).collect();
        let (_, &mut cut, _) = worths.select_nth_unstable_by(limit, |a, b| b.total_cmp(a));
        entries.retain(|entry| entry.worth > cut);
    }
    entries
}
