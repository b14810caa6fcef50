//! What is known of a predicate from its lemma: its senses, its class and how it is formed.

use std::collections::{BTreeMap, BTreeSet};

use bisrl_core::{Rolesets, Sentence};
use bisrl_maxent::hash;
use serde::{Deserialize, Serialize};

const LONGEST_ENDING: usize = 4;
const SHORTEST_STEM: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lexicon {
    /// Sorted by lemma.
    entries: Vec<Entry>,
    /// Sorted: the hashes of each predicate's lower-case form and of its commonest lemma.
    forms: Vec<(u64, u64)>,
    /// The sense of a lemma without rolesets: the commonest in the corpus, such as `01`.
    usual_sense: String,
    /// Sorted: each character that is a word by itself, its commonest tag's hash, and whether
    /// that is a verb's.
    morphemes: Vec<(char, u32, bool)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Entry {
    lemma: u64,
    /// The hash of a class such as `C1C2`.
    class: u32,
    rolesets: Vec<String>,
}

/// How a compound verb is built from its characters, after Sun and others (2009).
#[derive(Clone, Copy, Default)]
pub(crate) struct Formation {
    /// The length, any reduplication, and the tags of the first and last characters as words.
    /// Those tell verb-object, verb-result, modifier-verb and coordinate compounds apart.
    pub(crate) pattern: u64,
    /// The first character if it is a verb, else the last.
    pub(crate) head: u64,
    /// The other of the two: the object, the result or the modifier.
    pub(crate) dependent: u64,
}

impl Lexicon {
    pub(crate) fn new(corpus: &[&Sentence], frame_files: &Rolesets) -> Self {
        let mut known = frame_files.clone();
        known.complete_from(corpus.iter().copied());
        let mut rolesets: BTreeMap<&str, BTreeSet<&str>> =
            known.lemmas().map(|lemma| (lemma, known.of(lemma).collect())).collect();
        let (mut senses, mut forms) = (Vec::new(), BTreeMap::<u64, Vec<u64>>::new());
        for sentence in corpus {
            for frame in &sentence.frames {
                let Some(token) = sentence.tokens.get(frame.predicate) else { continue };
                rolesets.entry(token.lemma_or_norm()).or_default().insert(&frame.roleset);
                senses.push(frame.sense());
                if sentence.profile().spaced {
                    let lemmas = forms.entry(hash(&token.norm.to_lowercase())).or_default();
                    lemmas.push(hash(token.lemma_or_norm()));
                }
            }
        }
        let usual_sense = commonest(senses).unwrap_or_default().to_owned();
        let entry = |(lemma, names): (&str, BTreeSet<&str>)| {
            let rolesets = names.into_iter().map(String::from).collect();
            Entry { lemma: hash(lemma), class: hash(&known.class(lemma)) as u32, rolesets }
        };
        let mut entries: Vec<_> = rolesets.into_iter().map(entry).collect();
        entries.sort_by_key(|entry| entry.lemma);
        let forms = forms.into_iter().filter_map(|(form, lemmas)| Some((form, commonest(lemmas)?)));
        Self { entries, forms: forms.collect(), usual_sense, morphemes: morphemes(corpus) }
    }

    fn entry(&self, lemma: u64) -> Option<&Entry> {
        self.entries.get(self.entries.binary_search_by_key(&lemma, |entry| entry.lemma).ok()?)
    }

    /// The class of the lemma with this hash; 0 if it is unknown.
    pub(crate) fn class(&self, lemma: u64) -> u64 {
        self.entry(lemma).map_or(0, |entry| entry.class.into())
    }

    /// The rolesets that a word may evoke, at least one.
    pub(crate) fn rolesets(&self, sentence: &Sentence, word: usize) -> Vec<String> {
        let (token, spaced) = (&sentence.tokens[word], sentence.profile().spaced);
        let lemma = token.lemma_or_norm();
        let listed =
            self.entry(hash(lemma)).or_else(|| spaced.then(|| self.entry_by_form(&token.norm))?);
        let listed = listed.filter(|entry| !entry.rolesets.is_empty());
        listed
            .map_or_else(|| vec![roleset(lemma, &self.usual_sense)], |entry| entry.rolesets.clone())
    }

    /// An unknown lemma is mostly a lemmatiser's mistake, so try the form, then its stems.
    fn entry_by_form(&self, form: &str) -> Option<&Entry> {
        let form = form.to_lowercase();
        let seen = self.forms.binary_search_by_key(&hash(&form), |entry| entry.0);
        let cuts = form.char_indices().map(|(at, _)| at).chain([form.len()]).rev();
        let stems = cuts
            .take(LONGEST_ENDING + 1)
            .filter(|&at| at >= SHORTEST_STEM)
            .map(|at| hash(&form[..at]));
        seen.map(|at| self.forms[at].1).into_iter().chain(stems).find_map(|lemma| self.entry(lemma))
    }

    pub(crate) fn formation(&self, verb: &str) -> Formation {
        let (Some(first), Some(last)) = (verb.chars().next(), verb.chars().next_back()) else {
            return Formation::default();
        };
        let as_word = |character| {
            let found = self.morphemes.binary_search_by_key(&character, |entry| entry.0);
            found.map_or((0, false), |at| (u64::from(self.morphemes[at].1), self.morphemes[at].2))
        };
        let ((first_tag, verb_first), (last_tag, _)) = (as_word(first), as_word(last));
        let (length, doubled) =
            (verb.chars().count().min(5), verb.chars().skip(1).any(|other| other == first));
        let (head, dependent) = if verb_first { (first, last) } else { (last, first) };
        let pattern = bisrl_maxent::feature(length as u64, [doubled.into(), first_tag, last_tag]);
        Formation { pattern, head: head.into(), dependent: dependent.into() }
    }
}

fn roleset(lemma: &str, sense: &str) -> String {
    if sense.is_empty() { lemma.to_owned() } else { format!("{lemma}.{sense}") }
}

fn morphemes(corpus: &[&Sentence]) -> Vec<(char, u32, bool)> {
    let mut uses: BTreeMap<char, Vec<(u32, bool)>> = BTreeMap::new();
    for sentence in corpus.iter().filter(|sentence| !sentence.profile().spaced) {
        for (word, token) in sentence.tokens.iter().enumerate() {
            if let Ok(character) = token.norm.parse() {
                uses.entry(character)
                    .or_default()
                    .push((hash(token.tag()) as u32, sentence.is_verbal(word)));
            }
        }
    }
    let usual = |(character, uses)| commonest(uses).map(|(tag, verbal)| (character, tag, verbal));
    uses.into_iter().filter_map(usual).collect()
}

fn commonest<T: Ord + Copy>(mut items: Vec<T>) -> Option<T> {
    items.sort_unstable();
    items.chunk_by(T::eq).max_by_key(|run| run.len()).map(|run| run[0])
}
