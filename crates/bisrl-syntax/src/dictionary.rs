//! Training resources from a bilingual dictionary such as CC-CEDICT.

use std::collections::{BTreeMap, BTreeSet};

use bisrl_core::{Normalizer, Profile};

use crate::ListedWord;

/// A character is a variant if it is replaced this many times as often as it is standard.
const VARIANT_RATIO: usize = 10;

/// A word list from words and their glosses in the language `gloss_lang`. A word's class is the
/// set of [kinds](Profile::gloss_kind) of all its glosses.
pub fn glossed_words<'a>(
    gloss_lang: &str,
    entries: impl IntoIterator<Item = (&'a str, &'a [String])>,
) -> Vec<ListedWord> {
    let profile = Profile::of(gloss_lang);
    let mut kinds = BTreeMap::<_, BTreeSet<_>>::new();
    for (word, glosses) in entries {
        let found = glosses.iter().map(|gloss| profile.gloss_kind(gloss));
        kinds.entry(word).or_default().extend(found.filter(|&kind| kind != "note"));
    }
    let listed = |(word, kinds)| ListedWord::new(word, Vec::from_iter(kinds).join(" "), 0);
    kinds.into_iter().map(listed).collect()
}

/// A normaliser from words in a variant spelling and in the standard one, such as traditional and
/// simplified Chinese. It leaves alone the characters that are in real use in the standard spelling.
pub fn learn_variants<'a>(spellings: impl IntoIterator<Item = (&'a str, &'a str)>) -> Normalizer {
    let (mut replaced, mut standard) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new());
    for (variant, word) in spellings {
        word.chars().for_each(|character| *standard.entry(character).or_default() += 1);
        if variant.chars().count() == word.chars().count() {
            let changes = variant.chars().zip(word.chars()).filter(|(from, to)| from != to);
            changes.for_each(|change| *replaced.entry(change).or_default() += 1);
        }
    }
    let mut changes: Vec<_> = replaced.into_iter().collect();
    changes.retain(|((from, _), count)| *count > VARIANT_RATIO * standard.get(from).unwrap_or(&0));
    changes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    Normalizer::new(changes.into_iter().map(|(change, _)| change))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_that_is_standard_too_is_left_alone() {
        let normalizer = learn_variants([("貓", "猫"), ("乾杯", "干杯"), ("乾坤", "乾坤")]);
        assert_eq!(normalizer.text("貓乾"), "猫乾");
    }

    #[test]
    fn a_word_has_the_kinds_of_all_its_entries() {
        let glosses =
            ["(coll.) to sprint", "see 走", "quickly (of rivers)", "Oslo"].map(String::from);
        let entries = [("跑", &glosses[..2]), ("跑", &glosses[2..3]), ("奥", &glosses[3..])];
        let expected = [ListedWord::new("奥", "name", 0), ListedWord::new("跑", "adverb verb", 0)];
        assert_eq!(glossed_words("en", entries), expected);
    }
}
