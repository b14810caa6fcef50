//! Treebank brackets, in and out.

use bisrl_core::{ConstituentTree, Sentence, Span};

use crate::columns::line::Line;
use crate::error::quote;
use crate::input::{Block, join};
use crate::limits::{DEPTH, TOO_DEEP, TOO_LONG, WORDS};
use crate::{Cause, Error, Input};

const ESCAPES: [(&str, &str); 6] = [
    ("-LRB-", "("),
    ("-RRB-", ")"),
    ("-LSB-", "["),
    ("-RSB-", "]"),
    ("-LCB-", "{"),
    ("-RCB-", "}"),
];

/// The bracket that a word stands for, or else the word.
pub(crate) fn unescape(word: &str) -> &str {
    ESCAPES.iter().find(|(name, _)| *name == word).map_or(word, |(_, bracket)| bracket)
}

/// A label without its function tags and indices.
pub(crate) fn category(label: &str) -> &str {
    if label.starts_with(['-', '=']) {
        label
    } else {
        label.split(['-', '=']).next().unwrap_or(label)
    }
}

/// The text of the next tree. One whose brackets do not close ends where the next one starts.
pub(crate) fn next_tree(input: &mut Input) -> Option<Result<Block, Error>> {
    let (mut tree, mut depth) = (None::<Result<Block, Error>>, 0usize);
    while let Some(line) = input.next_line() {
        let Ok(mut line) = line else {
            tree = Some(tree.map_or(Ok(()), |tree| tree.map(drop)).and(line));
            continue;
        };
        let text = line.text.trim_start();
        if tree.is_none() && (text.is_empty() || text.starts_with('<') || text.starts_with("*x*")) {
            continue;
        }
        let roots = ["( (", "((", "(TOP", "(ROOT", "(S1"];
        if tree.is_some() && roots.iter().any(|root| line.text.starts_with(root)) {
            input.put_back(Ok(line));
            break;
        }
        let starts = later_trees(&line.text, &mut depth);
        for &start in starts.iter().rev() {
            let text = line.text.split_off(start);
            input.put_back(Ok(Block { file: line.file.clone(), line: line.line, text }));
            depth = 0;
        }
        tree = Some(match tree {
            Some(tree) => tree.and_then(|tree| join(tree, line)),
            None => Ok(line),
        });
        // The rest of a spoiled tree goes with it.
        if depth == 0 && matches!(tree, Some(Ok(_))) {
            break;
        }
    }
    tree
}

/// Where further trees start in a line, once one has closed. Follows the depth of brackets.
fn later_trees(line: &str, depth: &mut usize) -> Vec<usize> {
    let (mut starts, mut closed) = (Vec::new(), false);
    for (at, byte) in line.bytes().enumerate() {
        if byte == b'(' {
            starts.extend((closed && *depth == 0).then_some(at));
            *depth += 1;
        } else if byte == b')' {
            (*depth, closed) = (depth.saturating_sub(1), true);
        }
    }
    starts
}

/// A node of a tree as written.
pub(crate) struct Node<'a> {
    pub(crate) label: &'a str,
    pub(crate) parent: Option<usize>,
    /// The words under it, traces aside.
    pub(crate) span: Span,
    /// The terminal under a tag.
    pub(crate) word: Option<&'a str>,
}

/// A tree with its traces. Nodes are in the order of their opening brackets.
#[derive(Default)]
pub(crate) struct Tree<'a> {
    pub(crate) nodes: Vec<Node<'a>>,
    /// The tag of each terminal, traces included.
    pub(crate) terminals: Vec<usize>,
    words: usize,
}

impl<'a> Tree<'a> {
    /// An error comes with the number of lines before it.
    pub(crate) fn parse(text: &'a str) -> Result<Self, (usize, Cause)> {
        let (mut tree, mut open) = (Self::default(), Vec::new());
        for (line, mut rest) in text.split('\n').map(str::trim_ascii).enumerate() {
            while !rest.is_empty() {
                let end = rest.find(|c: char| c.is_ascii_whitespace() || c == '(' || c == ')');
                let (token, after) = rest.split_at(end.unwrap_or(rest.len()).max(1));
                tree.take(token, &mut open).map_err(|cause| (line, cause))?;
                rest = after.trim_ascii_start();
            }
        }
        if open.is_empty() { Ok(tree) } else { Err((0, "the tree's brackets do not close".into())) }
    }

    fn take(&mut self, token: &'a str, open: &mut Vec<usize>) -> Result<(), Cause> {
        let current = open.last().copied();
        let stray = || Cause::from(format!("{} is out of place in the tree", quote(token)));
        match (token, current) {
            ("(", _) if open.len() >= DEPTH => return Err(TOO_DEEP),
            ("(", _)
                if current.map_or(self.nodes.is_empty(), |at| self.nodes[at].word.is_none()) =>
            {
                open.push(self.nodes.len());
                let span = Span::new(self.words, self.words);
                self.nodes.push(Node { label: "", parent: current, span, word: None });
            }
            (")", Some(at)) => {
                self.nodes[at].span.end = self.words;
                open.pop();
            }
            (_, Some(at)) if token != "(" && at + 1 == self.nodes.len() => {
                match &mut self.nodes[at] {
                    node if node.label.is_empty() => node.label = token,
                    Node { word: Some(_), .. } => return Err(stray()),
                    node => {
                        node.word = Some(token);
                        self.words += usize::from(node.label != "-NONE-");
                        self.terminals.push(at);
                    }
                }
            }
            _ => return Err(stray()),
        }
        if self.words > WORDS { Err(TOO_LONG) } else { Ok(()) }
    }

    /// The tree without traces and emptied nodes; `None` if it has no words.
    pub(crate) fn constituents(&self) -> Result<Option<ConstituentTree>, Cause> {
        let (mut places, mut nodes) = (vec![0; self.nodes.len()], Vec::new());
        for (at, node) in self.nodes.iter().enumerate().filter(|(_, node)| !node.span.is_empty()) {
            places[at] = nodes.len();
            let label = if node.label.is_empty() { "TOP" } else { category(node.label) };
            nodes.push((label.to_owned(), node.parent.map(|parent| places[parent])));
        }
        Ok(if nodes.is_empty() { None } else { Some(ConstituentTree::new(nodes)?) })
    }

    pub(crate) fn sentence(&self, lang: &str) -> Result<Sentence, Cause> {
        let tags = self.terminals.iter().map(|&at| &self.nodes[at]);
        let tags = tags.filter(|node| !node.span.is_empty());
        let forms = tags.clone().map(|node| {
            let word = node.word.unwrap_or_default();
            if !word.contains(['-', '\\']) {
                return word.to_owned();
            }
            let word = word.replace("\\/", "/").replace("\\*", "*");
            ESCAPES.iter().fold(word, |word, (name, bracket)| word.replace(name, bracket))
        });
        let mut sentence = Sentence::from_tokens(lang, forms);
        for (token, node) in sentence.tokens.iter_mut().zip(tags) {
            token.xpos = category(node.label).to_owned();
        }
        sentence.constituents = self.constituents()?;
        Ok(sentence)
    }
}

/// Writes a sentence's tree on one line; with no tree, its words under a root.
pub(crate) fn render(sentence: &Sentence, out: &mut Vec<u8>) {
    let mut line = Line::spaced(out);
    let leaf = |line: &mut Line, tag: &str, word: usize| {
        let form = sentence.tokens.get(word).map_or("", |token| &token.form);
        line.raw("(").label(tag).raw(" ").raw(if form.is_empty() { "_" } else { "" });
        for piece in form.split_inclusive(['(', ')']) {
            let text = piece.trim_end_matches(['(', ')']);
            let escape = ESCAPES.iter().find(|(_, bracket)| *bracket == &piece[text.len()..]);
            line.text(text).raw(escape.map_or("", |(name, _)| name));
        }
        line.raw(")");
    };
    let Some(tree) = &sentence.constituents else {
        line.raw("(TOP");
        for (word, token) in sentence.tokens.iter().enumerate() {
            leaf(line.raw(" "), token.tag(), word);
        }
        line.raw(")");
        return;
    };
    for (at, node) in tree.nodes().iter().enumerate() {
        line.raw(if at == 0 { "" } else { " " });
        if node.children.is_empty() {
            leaf(&mut line, &node.label, node.span.start);
            for _ in tree.ancestors(at).take_while(|&up| tree.nodes()[up].span.end == node.span.end)
            {
                line.raw(")");
            }
        } else {
            line.raw("(").label(&node.label);
        }
    }
}
