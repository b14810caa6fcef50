use crate::{Error, Profile, Span};

/// A node of a phrase-structure tree: a phrase, or the tag over one word.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Constituent {
    /// The category without function tags (`NP`), or a word's tag.
    pub label: String,
    /// The words covered.
    pub span: Span,
    /// The parent's place in the tree's list.
    pub parent: Option<usize>,
    /// The children's places, from left to right. A word's tag has none.
    pub children: Vec<usize>,
}

/// A phrase-structure tree without traces. Its nodes are listed parents first, from left to
/// right, so node 0 is the root.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ConstituentTree {
    nodes: Vec<Constituent>,
    leaves: Vec<usize>,
}

impl ConstituentTree {
    /// The tree of these nodes, each a label and its parent's place, in the order of their
    /// opening brackets. The nodes without children are the words' tags.
    ///
    /// # Errors
    /// A second root, or a node whose parent is not an open bracket before it.
    pub fn new(nodes: impl IntoIterator<Item = (String, Option<usize>)>) -> Result<Self, Error> {
        let mut list: Vec<Constituent> = Vec::new();
        let mut open = Vec::new();
        for (node, (label, parent)) in nodes.into_iter().enumerate() {
            while open.last().is_some_and(|&last| Some(last) != parent) {
                open.pop();
            }
            match open.last() {
                Some(&parent) => list[parent].children.push(node),
                None if node == 0 && parent.is_none() => {}
                None => return Err(Error::Nesting { node }),
            }
            open.push(node);
            list.push(Constituent { label, span: Span::default(), parent, children: Vec::new() });
        }
        let leaves: Vec<_> = (0..list.len()).filter(|&at| list[at].children.is_empty()).collect();
        for (word, &leaf) in leaves.iter().enumerate() {
            list[leaf].span = Span::word(word);
        }
        for node in (0..list.len()).rev() {
            if let (Some(&first), Some(&last)) =
                (list[node].children.first(), list[node].children.last())
            {
                list[node].span = list[first].span.hull(list[last].span);
            }
        }
        Ok(Self { nodes: list, leaves })
    }

    /// All nodes, parents first.
    #[inline]
    pub fn nodes(&self) -> &[Constituent] {
        &self.nodes
    }

    /// The number of words.
    #[inline]
    pub fn words(&self) -> usize {
        self.leaves.len()
    }

    /// The node of a word's tag.
    #[inline]
    pub fn leaf(&self, word: usize) -> Option<usize> {
        self.leaves.get(word).copied()
    }

    /// A node's parent, that node's parent, and so on up to the root.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        let parent = |&node: &usize| self.nodes.get(node).and_then(|node| node.parent);
        std::iter::successors(parent(&node), parent)
    }

    /// The head word of every node, by the language's head rules.
    pub fn heads(&self, profile: &Profile) -> Vec<usize> {
        let mut heads = vec![0; self.nodes.len()];
        let mut labels = Vec::new();
        for (at, node) in self.nodes.iter().enumerate().rev() {
            labels.clear();
            labels.extend(node.children.iter().map(|&child| self.nodes[child].label.as_str()));
            let child = profile.head_child(&node.label, &labels);
            heads[at] = child.map_or(node.span.start, |child| heads[node.children[child]]);
        }
        heads
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(nodes: &[(&str, Option<usize>)]) -> Result<ConstituentTree, Error> {
        ConstituentTree::new(nodes.iter().map(|&(label, parent)| (label.to_string(), parent)))
    }

    #[test]
    fn spans_and_heads_follow_from_the_brackets() {
        let (s, np, vp) = (Some(0), Some(1), Some(4));
        let nodes = [("S", None), ("NP", s), ("DT", np), ("NN", np), ("VP", s), ("VBZ", vp)];
        let tree = tree(&nodes).unwrap();
        assert_eq!((tree.words(), tree.nodes()[1].span), (3, Span::new(0, 2)));
        assert_eq!(tree.heads(Profile::of("en")), [2, 1, 0, 1, 2, 2]);
    }

    #[test]
    fn a_closed_bracket_takes_no_more_children() {
        let nodes = [("S", None), ("NP", Some(0)), ("VP", Some(0)), ("NN", Some(1))];
        assert_eq!(tree(&nodes), Err(Error::Nesting { node: 3 }));
        assert_eq!(tree(&[("S", None), ("S", None)]), Err(Error::Nesting { node: 1 }));
    }
}
