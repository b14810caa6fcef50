//! Writes rows of cells.

use std::borrow::Cow;

use bisrl_core::{DependencyTree, Role, Sentence};

/// Rows in the making. Every cell is followed by a separator, which the row's end replaces.
pub(crate) struct Line<'a> {
    pub(crate) out: &'a mut Vec<u8>,
    separator: u8,
    /// What stands for an empty cell.
    unset: u8,
    /// Whether a cell may hold spaces.
    spaces: bool,
}

impl<'a> Line<'a> {
    /// As in CoNLL-U.
    pub(crate) fn tabbed(out: &'a mut Vec<u8>) -> Self {
        Self { out, separator: b'\t', unset: b'_', spaces: true }
    }

    /// As in CoNLL-2009, whose scorer splits at any space.
    pub(crate) fn unspaced(out: &'a mut Vec<u8>) -> Self {
        Self { spaces: false, ..Self::tabbed(out) }
    }

    /// As in CoNLL-2005 and CoNLL-2012.
    pub(crate) fn spaced(out: &'a mut Vec<u8>) -> Self {
        Self { out, separator: b' ', unset: b'-', spaces: false }
    }

    pub(crate) fn raw(&mut self, syntax: &str) -> &mut Self {
        self.out.extend_from_slice(syntax.as_bytes());
        self
    }

    /// Adds the user's text to a cell, without the characters that would end it.
    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        let filler = if self.spaces { b' ' } else { b'_' };
        self.out.extend(text.bytes().map(|byte| if byte <= b' ' { filler } else { byte }));
        self
    }

    /// Adds a role or a category to a cell, without the marks that set labels apart.
    pub(crate) fn label(&mut self, label: &str) -> &mut Self {
        let reserved = |byte| byte <= b' ' || b"()*|".contains(&byte);
        self.out.extend(label.bytes().map(|byte| if reserved(byte) { b'_' } else { byte }));
        self.raw(if label.is_empty() { "X" } else { "" })
    }

    /// Adds a role, spelled `ARG0` if `long` is set.
    pub(crate) fn role(&mut self, role: &Role, long: bool) -> &mut Self {
        let name = role.as_str();
        let base = role.continues().or(role.refers_to()).unwrap_or(name);
        match base.as_bytes() {
            [b'A', b'0'..=b'9' | b'M' | b'A'] | [b'A', b'0'..=b'9' | b'M' | b'A', b'-', ..]
                if long =>
            {
                self.raw(&name[..name.len() - base.len()]).raw("ARG").label(&base[1..])
            }
            _ => self.label(name),
        }
    }

    pub(crate) fn digits(&mut self, number: usize) -> &mut Self {
        self.raw(itoa::Buffer::new().format(number))
    }

    /// Ends the cell.
    pub(crate) fn next(&mut self) -> &mut Self {
        if self.out.last().is_none_or(|&last| last == self.separator || last == b'\n') {
            self.out.push(self.unset);
        }
        self.out.push(self.separator);
        self
    }

    /// Writes a whole cell.
    pub(crate) fn cell(&mut self, text: &str) -> &mut Self {
        self.text(text.trim_ascii()).next()
    }

    /// Ends the row.
    pub(crate) fn end(&mut self) -> &mut Self {
        self.out.pop();
        self.raw("\n")
    }

    pub(crate) fn comments(&mut self, comments: &[&str]) {
        for comment in comments {
            self.raw(comment).raw("\n");
        }
    }
}

/// A sentence's dependency tree, or else the one that head rules make of its phrases.
pub(crate) fn dependencies(sentence: &Sentence) -> Option<Cow<'_, DependencyTree>> {
    if let Some(tree) = &sentence.dependencies {
        return Some(Cow::Borrowed(tree));
    }
    let tree = sentence.constituents.as_ref()?;
    let (words, mut heads) = (tree.heads(sentence.profile()), vec![None; tree.words()]);
    for (node, &word) in tree.nodes().iter().zip(&words) {
        if let Some(head) = node.parent.map(|parent| words[parent]).filter(|&head| head != word) {
            heads[word] = Some(head);
        }
    }
    let relations = heads.iter().map(|head| head.map_or("root", |_| "dep").to_owned()).collect();
    DependencyTree::new(heads, relations).ok().map(Cow::Owned)
}
