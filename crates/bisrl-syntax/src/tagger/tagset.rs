//! The pairs of a universal tag and a treebank tag that a model knows.

use std::collections::BTreeMap;

use bisrl_core::Token;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The most tags of a model. The commonest are kept.
const MOST: usize = 255;
/// A pair that fewer than one word in this many has is taken for a mistake.
const RAREST: usize = 15_000;

/// From one to [`MOST`] pairs. The commonest of each universal tag comes before all others.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<(String, String)>", into = "Vec<(String, String)>")]
pub(crate) struct Tagset {
    pairs: Vec<(String, String)>,
    /// The hashes of `pairs`.
    keys: Vec<[u64; 2]>,
}

impl Tagset {
    pub(crate) fn new<'a>(tokens: impl Iterator<Item = &'a Token>) -> Result<Self, Error> {
        let mut counts = BTreeMap::<_, usize>::new();
        for token in tokens.filter(|token| is_tagged(token)) {
            *counts.entry((&token.upos, &token.xpos)).or_default() += 1;
        }
        let fewest = counts.values().sum::<usize>() / RAREST;
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let mut universal = std::collections::BTreeSet::new();
        counts.retain(|&((upos, _), count)| universal.insert(upos) | (count > fewest));
        counts.sort_by_key(|&((upos, _), _)| !universal.remove(upos));
        let pairs = counts.into_iter().take(MOST).map(|((u, x), _)| (u.clone(), x.clone()));
        Self::try_from(pairs.collect::<Vec<_>>()).map_err(|_| Error::NoTrees)
    }

    pub(crate) fn len(&self) -> usize {
        self.pairs.len()
    }

    pub(crate) fn names(&self, tag: usize) -> &(String, String) {
        &self.pairs[tag]
    }

    /// The hashes of a tag's two names.
    pub(crate) fn keys(&self, tag: usize) -> [u64; 2] {
        self.keys[tag]
    }

    /// The tag that is most like a word's own; `None` if neither of its names is known.
    pub(crate) fn nearest(&self, token: &Token) -> Option<usize> {
        let own = [&token.upos, &token.xpos].map(|name| bisrl_maxent::hash(name));
        let by = |name: usize| self.keys.iter().position(|keys| keys[name] == own[name]);
        let exact = self.keys.iter().position(|keys| *keys == own);
        exact.or_else(|| by(0)).or_else(|| by(1)).filter(|_| is_tagged(token))
    }
}

pub(crate) fn is_tagged(token: &Token) -> bool {
    !token.tag().is_empty()
}

impl TryFrom<Vec<(String, String)>> for Tagset {
    type Error = Error;

    fn try_from(pairs: Vec<(String, String)>) -> Result<Self, Error> {
        if !(1..=MOST).contains(&pairs.len()) {
            return Err(Error::Damaged("the number of tags is out of range"));
        }
        let keys = pairs.iter().map(|(u, x)| [u, x].map(|name| bisrl_maxent::hash(name))).collect();
        Ok(Self { pairs, keys })
    }
}

impl From<Tagset> for Vec<(String, String)> {
    fn from(tagset: Tagset) -> Self {
        tagset.pairs
    }
}
