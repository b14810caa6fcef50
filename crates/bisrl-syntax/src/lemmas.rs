//! Lemmas by edit scripts, chosen by the longest known ending of a word with its tag.

use std::collections::BTreeMap;

use bisrl_core::{Profile, Token};
use bisrl_maxent::{combine, hash};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::table::{Table, extend_key, lower, word_key};

/// The lengths of the endings that are tried go up to this; after them comes the whole word.
const LONGEST_ENDING: usize = 5;
const LEVELS: usize = LONGEST_ENDING + 2;

/// Turns a word into its lemma. The default leaves it as it is.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Script {
    lower: bool,
    /// How many characters go from the start and from the end.
    cuts: [usize; 2],
    ending: String,
}

impl Script {
    fn between(word: &str, lemma: &str) -> Self {
        let script = |lower: bool| {
            let word =
                if lower { word.chars().map(self::lower).collect() } else { word.to_owned() };
            if word != lemma && word.ends_with(lemma) && !word.starts_with(lemma) {
                let cut = word.chars().count() - lemma.chars().count();
                return Self { lower, cuts: [cut, 0], ending: String::new() };
            }
            let shared = word.chars().zip(lemma.chars()).take_while(|(a, b)| a == b).count();
            let cuts = [0, word.chars().count() - shared];
            Self { lower, cuts, ending: lemma.chars().skip(shared).collect() }
        };
        std::cmp::min_by_key(script(true), script(false), |script| script.ending.len())
    }

    /// `None` if nothing would be left of the word.
    fn apply(&self, word: &str) -> Option<String> {
        let mut stem = word.chars();
        self.cuts[0].checked_sub(1).map_or(Some(' '), |cut| stem.nth(cut))?;
        self.cuts[1].checked_sub(1).map_or(Some(' '), |cut| stem.nth_back(cut))?;
        let mut lemma = String::with_capacity(word.len() + self.ending.len());
        lemma.extend(stem.map(|c| if self.lower { lower(c) } else { c }));
        lemma.push_str(&self.ending);
        Some(lemma).filter(|lemma| !lemma.is_empty())
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lemmatizer {
    scripts: Vec<Script>,
    /// Holds a context only if its script differs from that of the next shorter one.
    choices: Table,
}

/// A word's contexts, from its tag alone to the whole word.
fn contexts(token: &Token) -> [u64; LEVELS] {
    let capital = token.norm.starts_with(char::is_uppercase);
    let tag = combine(combine(hash(&token.upos), hash(&token.xpos)), capital.into());
    let mut contexts = [tag; LEVELS];
    let mut letters = token.norm.chars().rev();
    for level in 1..=LONGEST_ENDING {
        contexts[level] = extend_key(contexts[level - 1], letters.next().unwrap_or(' '));
    }
    contexts[LEVELS - 1] = combine(tag, word_key(&token.norm));
    contexts
}

impl Lemmatizer {
    pub(crate) fn train<'a>(tokens: impl Iterator<Item = &'a Token>) -> Self {
        let mut seen = FxHashMap::<_, (&Token, u32)>::default();
        for token in tokens.filter(|token| !token.lemma.is_empty()) {
            let key = (&token.norm, &token.upos, &token.xpos, &token.lemma);
            seen.entry(key).or_insert((token, 0)).1 += 1;
        }
        let words: Vec<_> = (seen.into_values())
            .map(|(token, n)| (contexts(token), Script::between(&token.norm, &token.lemma), n))
            .collect();
        let mut scripts: Vec<_> = words.iter().map(|word| word.1.clone()).collect();
        scripts.sort_unstable();
        scripts.dedup();
        let number = |script| scripts.binary_search(script).unwrap_or(0) as u32;
        let numbers: Vec<_> = words.iter().map(|word| number(&word.1)).collect();

        let mut choices = FxHashMap::default();
        let mut inherited = vec![u32::MAX; words.len()];
        for level in 0..LEVELS {
            // For an ending each distinct word votes once, and the shorter ending's choice gets
            // one and a half votes, so that a lone irregular word does not spread.
            let whole = level == LEVELS - 1;
            let mut votes = FxHashMap::<u64, (u32, BTreeMap<u32, u32>)>::default();
            for (at, (contexts, _, count)) in words.iter().enumerate() {
                let start = || (inherited[at], [(inherited[at], if whole { 0 } else { 3 })].into());
                let (_, votes) = votes.entry(contexts[level]).or_insert_with(start);
                *votes.entry(numbers[at]).or_default() += if whole { *count } else { 2 };
            }
            for (context, (shorter, votes)) in votes {
                let winner = votes.into_iter().max_by_key(|&(script, n)| (n, script == shorter));
                choices.extend(winner.filter(|won| won.0 != shorter).map(|won| (context, won.0)));
            }
            for (word, inherited) in words.iter().zip(&mut inherited) {
                *inherited = choices.get(&word.0[level]).copied().unwrap_or(*inherited);
            }
        }
        Self { scripts, choices: Table::new(choices) }
    }

    /// Fills in each `lemma` that tagged words lack.
    pub(crate) fn complete(&self, tokens: &mut [Token], profile: &Profile) {
        for token in tokens.iter_mut().filter(|token| token.lemma.is_empty()) {
            token.lemma = profile.irregular_lemma(token).unwrap_or_else(|| self.lemma(token));
        }
    }

    /// The lemma of a tagged word.
    fn lemma(&self, token: &Token) -> String {
        let chosen = contexts(token).into_iter().rev().filter_map(|key| self.choices.get(key));
        let mut lemmas = chosen.filter_map(|at| self.scripts.get(at as usize)?.apply(&token.norm));
        lemmas.next().unwrap_or_else(|| token.norm.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn token(text: &str) -> Token {
        let fields: Vec<_> = text.split('/').collect();
        let mut token = Token::new(fields[0], Default::default());
        (token.xpos, token.lemma) = (fields[1].into(), fields[2].into());
        token
    }

    #[test]
    fn regular_endings_spread_and_irregular_words_do_not() {
        let known = "cats/NNS/cat dogs/NNS/dog pens/NNS/pen cups/NNS/cup cities/NNS/city \
            parties/NNS/party mice/NNS/mouse Went/VBD/go 也是/VC/是";
        let tokens: Vec<_> = known.split(' ').map(token).collect();
        let lemmatizer = Lemmatizer::train(tokens.iter());
        for word in
            known.split(' ').chain(["owls/NNS/owl", "duties/NNS/duty", "s/NNS/s", "Oslo/X/Oslo"])
        {
            assert_eq!(lemmatizer.lemma(&token(word)), token(word).lemma);
        }
    }
}
