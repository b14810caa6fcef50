//! What the parser sees of each word.

use bisrl_core::Token;
use bisrl_maxent::{Feature, features};

use crate::clusters::coarse_cluster;
use crate::table::{extend_key, word_key};
use crate::vocabulary::Vocabulary;

pub(super) const FEATURES: usize = 9;

/// The features of a root that comes before the words, then of each word. A word's first feature
/// is the word itself.
pub(super) fn features(tokens: &[Token], vocabulary: &Vocabulary) -> Vec<[Feature; FEATURES]> {
    let Vocabulary { tagset, lexicon, .. } = vocabulary;
    let spaced = vocabulary.profile().spaced;
    let word = |token: &Token| {
        let (key, letters) = (word_key(&token.norm), token.norm.chars());
        let ending = |length| letters.clone().rev().take(length).fold(0, extend_key);
        let [upos, xpos] = tagset.keys(tagset.nearest(token).unwrap_or(0));
        let (end, other, class) = if spaced {
            (ending(2), ending(3), token.norm.starts_with(char::is_uppercase).into())
        } else {
            let class = lexicon.classes(lexicon.get(key))[1];
            (ending(1), letters.clone().take(1).fold(0, extend_key), class)
        };
        features![1;
            [key], [upos], [xpos], [token.cluster], [coarse_cluster(token.cluster)], [token.class],
            [end], [other], [class],
        ]
    };
    let root = std::array::from_fn(|at| bisrl_maxent::feature(100, [at as u64]));
    std::iter::once(root).chain(tokens.iter().map(word)).collect()
}
