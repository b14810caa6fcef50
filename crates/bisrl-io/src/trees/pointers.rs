//! PropBank pointers.

use std::collections::BTreeMap;

use bisrl_core::{Argument, Frame, Role, Sentence, Span};

use super::brackets::Tree;
use crate::columns::table::count_arguments;
use crate::error::quote;
use crate::input::Block;
use crate::{Cause, Error, Input};

/// The lines of a pointer file that belong to one file of trees, by tree number.
pub(crate) struct Pointers(BTreeMap<usize, Vec<Block>>);

/// A file's name without its folders, extensions or OntoNotes' `@` fields.
fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let name = name.split('@').next().unwrap_or(name).trim_end_matches(".gz");
    match name.rsplit_once('.') {
        Some((stem, extension)) if extension.starts_with(char::is_alphabetic) => stem,
        _ => name,
    }
}

impl Pointers {
    /// Keeps the lines about the file `trees`, or all of them if they are about one file.
    pub(crate) fn read(mut input: Input, trees: &str) -> Result<Self, Error> {
        let mut files: BTreeMap<String, BTreeMap<usize, Vec<Block>>> = BTreeMap::new();
        while let Some(line) = input.next_filled().transpose()? {
            let mut fields = line.text.split_whitespace();
            let (file, tree) =
                (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
            let malformed = |_| line.error(0, format!("the tree {} is no number", quote(tree)));
            let tree = tree.parse().map_err(malformed)?;
            let wanted = files.is_empty() || stem(file) == stem(trees) || files.len() == 1;
            if wanted {
                files.entry(stem(file).to_owned()).or_default().entry(tree).or_default().push(line);
            }
        }
        let only = files.len() == 1;
        let lines = files.into_iter().find(|(file, _)| only || file == stem(trees));
        Ok(Self(lines.map(|(_, lines)| lines).unwrap_or_default()))
    }

    /// Checks that no line points past the last of so many trees.
    pub(crate) fn check(&self, trees: usize) -> Result<(), Error> {
        let Some((tree, lines)) = self.0.range(trees..).next() else { return Ok(()) };
        Err(lines[0].error(0, format!("there is no tree {tree}: the file has {trees}, from 0")))
    }

    /// The frames of the tree with this number.
    pub(crate) fn frames(
        &self,
        number: usize,
        tree: &Tree,
        sentence: &Sentence,
    ) -> Result<Vec<Frame>, Error> {
        let (mut frames, mut total) = (Vec::new(), 0);
        for line in self.0.get(&number).into_iter().flatten() {
            let frame = count_arguments(&mut total, line.text.matches(':').count())
                .and_then(|()| frame(&line.text, tree, sentence));
            frames.push(frame.map_err(|cause| line.error(0, cause))?);
        }
        frames.sort_by_key(|frame| frame.predicate);
        frames.dedup_by_key(|frame| frame.predicate);
        Ok(frames)
    }
}

/// The node that `terminal:height` names.
fn node(pointer: &str, tree: &Tree) -> Result<usize, Cause> {
    let climb = || {
        let (terminal, height) = pointer.split_once(':')?;
        let tag = *tree.terminals.get(terminal.parse::<usize>().ok()?)?;
        std::iter::successors(Some(tag), |&at| tree.nodes[at].parent).nth(height.parse().ok()?)
    };
    let terminals = tree.terminals.len();
    Ok(climb().ok_or_else(|| {
        format!("{} is no node of the tree, which has {terminals} terminals", quote(pointer))
    })?)
}

/// An entry such as `0:1*3:1-ARG1`.
struct Entry<'a> {
    label: &'a str,
    nodes: Vec<usize>,
}

fn entry<'a>(field: &'a str, tree: &Tree) -> Result<Entry<'a>, Cause> {
    let malformed = || format!("the argument {} is not written like 0:1-ARG0", quote(field));
    let (pointers, label) = field.split_once('-').ok_or_else(malformed)?;
    let nodes = pointers.split(['*', ',', ';']).map(|pointer| node(pointer, tree));
    Ok(Entry { label, nodes: nodes.collect::<Result<_, _>>()? })
}

fn frame(line: &str, tree: &Tree, sentence: &Sentence) -> Result<Frame, Cause> {
    let fields: Vec<_> = line.split_whitespace().collect();
    let is_pointer =
        |field: &&str| field.starts_with(|c: char| c.is_ascii_digit()) && field.contains(':');
    let first = (6..fields.len()).find(|&at| is_pointer(&fields[at])).filter(|&at| at <= 7);
    let first = first
        .ok_or("expected a file, tree, terminal, annotator, roleset, inflection and arguments")?;
    let predicate = tree.nodes[node(&format!("{}:0", fields[2]), tree)?].span;
    if predicate.is_empty() {
        return Err("the predicate is a trace".into());
    }
    let entries = fields[first..].iter().map(|field| entry(field, tree));
    let (links, entries): (Vec<_>, Vec<_>) = entries
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .partition(|entry| entry.label.starts_with("LINK"));
    let mut arguments = Vec::new();
    for mut entry in entries {
        for link in &links {
            if entry.label != "rel" && link.nodes.iter().any(|node| entry.nodes.contains(node)) {
                entry.nodes.extend(&link.nodes);
                entry.nodes.sort_unstable();
                entry.nodes.dedup();
            }
        }
        let pieces = pieces(&entry, tree, predicate.start).into_iter();
        arguments
            .extend(pieces.map(|(role, span)| Argument::new(role, span, sentence.head_of(span))));
    }
    arguments.sort_by_key(|argument| argument.span);
    Ok(Frame::new(predicate.start, fields[first - 2], arguments))
}

/// The spans of an entry: the first is `X`, a relative word `R-X`, and any other `C-X`. Traces
/// have no words, and neighbours are joined.
fn pieces(entry: &Entry, tree: &Tree, predicate: usize) -> Vec<(Role, Span)> {
    let mut nodes: Vec<_> = entry.nodes.iter().map(|&at| &tree.nodes[at]).collect();
    nodes.retain(|node| !node.span.is_empty());
    nodes.sort_by_key(|node| (node.span.start, std::cmp::Reverse(node.span.end)));
    let mut spans: Vec<(bool, Span)> = Vec::new();
    for node in nodes {
        let relative = node.label.starts_with("WH") && !spans.is_empty();
        let around =
            [Span::new(node.span.start, predicate), Span::new(predicate + 1, node.span.end)];
        let parts = if node.span.contains(predicate) { &around[..] } else { &[node.span] };
        for &span in parts.iter().filter(|span| !span.is_empty()) {
            match spans.last_mut() {
                Some((_, last)) if last.covers(span) => {}
                Some((false, last)) if !relative && last.end == span.start => last.end = span.end,
                _ => spans.push((relative, span)),
            }
        }
    }
    let role = |index, relative| match entry.label {
        "rel" => Role::new("C-V"),
        "rel-Sup" => Role::new("AM-LVB"),
        label if index == 0 => Role::new(label),
        label => Role::new(&format!("{}-{label}", if relative { "R" } else { "C" })),
    };
    spans
        .into_iter()
        .enumerate()
        .map(|(index, (relative, span))| (role(index, relative), span))
        .collect()
}
