use crate::{Error, Span};

/// A dependency tree, or several side by side. It has no cycle.
///
/// A word outside the tree has no head, no children and an empty relation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DependencyTree {
    heads: Vec<Option<usize>>,
    relations: Vec<String>,
    /// The children of word `w` are `children[first_child[w]..first_child[w + 1]]`.
    first_child: Vec<usize>,
    children: Vec<usize>,
    depths: Vec<usize>,
    extents: Vec<Span>,
}

impl DependencyTree {
    /// The tree with these heads (`None` for a root) and relations.
    ///
    /// # Errors
    /// Lists of unequal length, a head out of range, or a cycle.
    pub fn new(heads: Vec<Option<usize>>, relations: Vec<String>) -> Result<Self, Error> {
        let words = heads.len();
        if relations.len() != words {
            return Err(Error::Length { what: "relations", found: relations.len(), words });
        }
        let mut first_child = vec![0; words + 1];
        for (word, head) in heads.iter().enumerate() {
            match *head {
                Some(head) if head >= words => {
                    return Err(Error::HeadOutOfRange { word, head, words });
                }
                Some(head) => first_child[head] += 1,
                None => {}
            }
        }
        for word in 0..words {
            first_child[word + 1] += first_child[word];
        }
        let mut children = vec![0; first_child[words]];
        for (word, head) in heads.iter().enumerate().rev() {
            if let Some(head) = *head {
                first_child[head] -= 1;
                children[first_child[head]] = word;
            }
        }
        let (depths, extents) = (vec![usize::MAX; words], (0..words).map(Span::word).collect());
        let mut tree = Self { heads, relations, first_child, children, depths, extents };
        tree.measure()?;
        Ok(tree)
    }

    /// Fills in depths and extents. A word that no root reaches leads to a cycle.
    fn measure(&mut self) -> Result<(), Error> {
        let mut order = Vec::with_capacity(self.len());
        order.extend((0..self.len()).filter(|&word| self.heads[word].is_none()));
        let mut next = 0;
        while let Some(&word) = order.get(next) {
            self.depths[word] = self.heads[word].map_or(0, |head| self.depths[head] + 1);
            order.extend_from_slice(self.children(word));
            next += 1;
        }
        if let Some(lost) = self.depths.iter().position(|&depth| depth == usize::MAX) {
            let inside = self.ancestors(lost).nth(self.len()).unwrap_or(lost);
            let mut words = vec![inside];
            words.extend(self.ancestors(inside).take_while(|&word| word != inside));
            let lowest = (0..words.len()).min_by_key(|&at| words[at]).unwrap_or(0);
            words.rotate_left(lowest);
            return Err(Error::Cycle { words });
        }
        for &word in order.iter().rev() {
            if let Some(head) = self.heads[word] {
                self.extents[head] = self.extents[head].hull(self.extents[word]);
            }
        }
        Ok(())
    }

    /// The number of words.
    #[inline]
    pub fn len(&self) -> usize {
        self.heads.len()
    }

    /// Whether there are no words.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.heads.is_empty()
    }

    /// A word's head; `None` for a root.
    #[inline]
    pub fn head(&self, word: usize) -> Option<usize> {
        self.heads.get(word).copied().flatten()
    }

    /// A word's relation to its head, with its subtype: `nsubj:pass`.
    #[inline]
    pub fn relation(&self, word: usize) -> &str {
        self.relations.get(word).map_or("", String::as_str)
    }

    /// A word's relation without its subtype: `nsubj`.
    #[inline]
    pub fn base_relation(&self, word: usize) -> &str {
        let relation = self.relation(word);
        relation.bytes().position(|byte| byte == b':').map_or(relation, |at| &relation[..at])
    }

    /// A word's dependents, from left to right.
    #[inline]
    pub fn children(&self, word: usize) -> &[usize] {
        if word >= self.len() {
            return &[];
        }
        &self.children[self.first_child[word]..self.first_child[word + 1]]
    }

    /// A word's head, that word's head, and so on up to a root.
    #[inline]
    pub fn ancestors(&self, word: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(self.head(word), |&word| self.head(word))
    }

    /// The number of a word's ancestors.
    #[inline]
    pub fn depth(&self, word: usize) -> usize {
        self.depths.get(word).copied().unwrap_or(0)
    }

    /// The smallest span that holds a word and all its descendants.
    #[inline]
    pub fn extent(&self, word: usize) -> Span {
        self.extents.get(word).copied().unwrap_or(Span::word(word))
    }

    /// The lowest word that is, or dominates, both; `None` if they have different roots.
    pub fn common_ancestor(&self, mut left: usize, mut right: usize) -> Option<usize> {
        while left != right {
            if self.depth(left) > self.depth(right) {
                left = self.head(left)?;
            } else {
                right = self.head(right)?;
            }
        }
        Some(left)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(heads: &[usize]) -> Result<DependencyTree, Error> {
        let relations = vec!["dep:sub".to_string(); heads.len()];
        DependencyTree::new(heads.iter().map(|head| head.checked_sub(1)).collect(), relations)
    }

    #[test]
    fn a_forest_has_children_extents_and_separate_roots() {
        let tree = tree(&[2, 3, 0, 3, 0, 5]).unwrap();
        assert_eq!(tree.children(2), [1, 3]);
        assert_eq!((tree.extent(1), tree.extent(2)), (Span::new(0, 2), Span::new(0, 4)));
        assert_eq!((tree.common_ancestor(0, 3), tree.common_ancestor(0, 5)), (Some(2), None));
        assert_eq!((tree.base_relation(0), tree.relation(9)), ("dep", ""));
    }

    #[test]
    fn a_cycle_is_named_without_its_tail() {
        let message = tree(&[3, 0, 4, 5, 3]).unwrap_err().to_string();
        assert_eq!(message, "the heads form a cycle: 3 -> 4 -> 5 -> 3");
        assert_eq!(tree(&[1]), Err(Error::Cycle { words: vec![0] }));
    }

    #[test]
    fn a_head_past_the_end_is_refused() {
        assert_eq!(tree(&[0, 3]), Err(Error::HeadOutOfRange { word: 1, head: 2, words: 2 }));
    }
}
