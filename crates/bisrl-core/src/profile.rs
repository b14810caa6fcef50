//! All that is known about particular languages.

mod chinese;
mod conventions;
mod english;
mod glosses;
mod negation;
mod spelling;
mod verbs;

use crate::Sentence;
use conventions::Word;
use spelling::Spelling;

/// What bisrl knows about one language. Any Universal Dependencies language has a default.
#[derive(Debug)]
#[non_exhaustive]
pub struct Profile {
    /// The language's code; empty for the default.
    pub code: &'static str,
    /// Whether spaces stand between words. If not, words come from a trained segmenter.
    pub spaced: bool,
    /// The relations that hold a chunk together.
    pub chunk_relations: &'static [&'static str],
    /// Whether arguments are often a clause or more away from their predicate.
    pub distant_arguments: bool,
    /// Words that mark an argument and stay outside its span.
    role_markers: &'static [&'static str],
    /// Words that make a clause passive, where the tree does not say so.
    passive_markers: &'static [&'static str],
    head_rules: &'static [HeadRule],
    /// The side from which a category without a rule takes its head.
    head_side: Side,
    spelling: Spelling,
    verbs: verbs::Verbs,
    negation: negation::Negation,
    gloss_rules: &'static [glosses::GlossRule],
    /// Rewrites one word of a tree to the convention that the language's models follow.
    convention: Option<fn(&mut [Word], usize)>,
}

#[derive(Debug, Clone, Copy)]
enum Side {
    Left,
    Right,
}

/// A parent's category, the side to scan its children from, and the categories to look for in
/// turn. `A|B` looks for either at once; a leading `<` scans from the left for that one.
type HeadRule = (&'static str, Side, &'static str);

const UNIVERSAL: Profile = Profile {
    code: "",
    spaced: true,
    chunk_relations: &[
        "compound",
        "flat",
        "fixed",
        "clf",
        "aux",
        "det",
        "nummod",
        "amod",
        "nmod:poss",
    ],
    distant_arguments: false,
    role_markers: &[],
    passive_markers: &[],
    head_rules: &[],
    head_side: Side::Left,
    spelling: spelling::UNIVERSAL,
    verbs: verbs::UNIVERSAL,
    negation: negation::UNIVERSAL,
    gloss_rules: &[],
    convention: None,
};

const UNSPACED: Profile = Profile { spaced: false, head_side: Side::Right, ..UNIVERSAL };
const FRENCH: Profile = Profile { spelling: spelling::FRENCH, ..UNIVERSAL };
const ITALIAN: Profile = Profile { spelling: spelling::ITALIAN, ..UNIVERSAL };

impl Profile {
    /// The profile for a language tag such as `zh` or `en-GB`.
    #[inline]
    pub fn of(lang: &str) -> &'static Self {
        match lang {
            "en" => &english::PROFILE,
            "zh" => &chinese::PROFILE,
            _ => Self::of_any(lang),
        }
    }

    fn of_any(lang: &str) -> &'static Self {
        let code = lang.split(['-', '_']).next().unwrap_or_default();
        let among = |codes: &[&str]| codes.iter().any(|known| known.eq_ignore_ascii_case(code));
        if among(&["en", "eng"]) {
            &english::PROFILE
        } else if among(&["zh", "zho", "cmn", "chi"]) {
            &chinese::PROFILE
        } else if among(&["fr", "fra"]) {
            &FRENCH
        } else if among(&["it", "ita"]) {
            &ITALIAN
        } else if among(&["ja", "jpn", "th", "tha", "lo", "km", "my", "bo", "yue", "lzh", "wuu"]) {
            &UNSPACED
        } else {
            &UNIVERSAL
        }
    }

    /// Whether a word marks an argument and stays outside its span, as 把 does.
    #[inline]
    pub(crate) fn is_role_marker(&self, word: &str) -> bool {
        self.role_markers.contains(&word)
    }

    /// Whether a word makes its clause passive, as 被 does.
    #[inline]
    pub fn is_passive_marker(&self, word: &str) -> bool {
        self.passive_markers.contains(&word)
    }

    /// Whether a normalised word is a mark that ends a clause.
    #[inline]
    pub fn is_clause_mark(&self, word: &str) -> bool {
        matches!(word, "," | ";" | ":" | "." | "!" | "?" | "。")
    }

    /// Brings a sentence's tags and dependency tree to one treebank's convention: GSD's for
    /// Chinese, EWT's for English. Words and frames stay as they are.
    pub fn harmonize(&self, sentence: &mut Sentence) {
        if let Some(convention) = self.convention {
            conventions::apply(convention, sentence);
        }
    }

    /// Which of a phrase's children, given by their categories, is its head; `None` if it has
    /// no children.
    pub fn head_child(&self, parent: &str, children: &[&str]) -> Option<usize> {
        let last = children.len().checked_sub(1)?;
        let rule = self.head_rules.iter().find(|(category, ..)| *category == parent);
        let (side, wanted) = rule.map_or((self.head_side, ""), |&(_, side, wanted)| (side, wanted));
        let found = wanted.split_whitespace().find_map(|group| {
            let (side, group) =
                group.strip_prefix('<').map_or((side, group), |rest| (Side::Left, rest));
            let matches = |child: &&str| group.split('|').any(|category| category == *child);
            match side {
                Side::Left => children.iter().position(matches),
                Side::Right => children.iter().rposition(matches),
            }
        });
        found.or(Some(match side {
            Side::Left => 0,
            Side::Right => last,
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn head_rules_pick_the_published_child() {
        for (lang, parent, children, head) in [
            ("en", "NP", "DT NN NNS JJ", 2),
            ("en", "NP", "NP , NP", 0),
            ("en", "VP", "ADVP VBD NP", 1),
            ("en-GB", "PP", "IN NP", 0),
            ("zh", "VP", "ADVP VV AS NP", 1),
            ("zh", "IP", "NP VP PU", 1),
            ("zh", "LCP", "NP LC", 1),
            ("zh", "UNKNOWN", "A B", 1),
        ] {
            let children: Vec<_> = children.split(' ').collect();
            assert_eq!(Profile::of(lang).head_child(parent, &children), Some(head), "{parent}");
        }
    }
}
