//! OntoNotes' `.parallel` files.

use crate::{Error, Input};

/// Which trees of a translated OntoNotes document render which trees of its original.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParallelMap {
    /// The original's language and path, in a translation's file.
    pub original: Option<(String, String)>,
    /// The language and path of each translation, in an original's file.
    pub translations: Vec<(String, String)>,
    /// Tree numbers from 0, the original's first. A tree may be in several pairs.
    pub trees: Vec<(usize, usize)>,
}

impl ParallelMap {
    /// The pairs whose trees are in no other pair.
    pub fn one_to_one(&self) -> Vec<(usize, usize)> {
        let mut uses = std::collections::HashMap::<_, usize>::new();
        let ends = |&(original, translated): &(usize, usize)| [(0, original), (1, translated)];
        self.trees.iter().flat_map(ends).for_each(|end| *uses.entry(end).or_default() += 1);
        self.trees
            .iter()
            .filter(|pair| ends(pair).iter().all(|end| uses[end] == 1))
            .copied()
            .collect()
    }
}

impl Input {
    /// Reads an OntoNotes `.parallel` file.
    ///
    /// # Errors
    /// The first malformed line.
    pub fn parallel_map(self) -> Result<ParallelMap, Error> {
        let mut map = ParallelMap::default();
        map.trees = self.parse_lines(|line| {
            let malformed =
                "expected `original LANG PATH`, `translation LANG PATH` or `map TREE TREE`";
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [] | [_, "document"] => {}
                ["original", lang, path] => map.original = Some((lang.into(), path.into())),
                ["translation", lang, path] => map.translations.push((lang.into(), path.into())),
                ["map", left, right] => {
                    return Ok(Some(left.parse().ok().zip(right.parse().ok()).ok_or(malformed)?));
                }
                _ => return Err(malformed.into()),
            }
            Ok(None)
        })?;
        map.trees.sort_unstable();
        map.trees.dedup();
        Ok(map)
    }
}
