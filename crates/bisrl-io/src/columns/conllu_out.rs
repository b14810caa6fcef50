//! Writes CoNLL-U, CoNLL-U Plus and Universal PropBank.

use bisrl_core::{DependencyTree, Frame, Sentence, Span};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::conllu::{EMPTY, LATER_ROOT, STANDARD};
use super::heads;
use super::kept::PARTIAL;
use super::kept::{Columns, Original};
use super::line::{Line, dependencies};
use super::table::comment_value;
use crate::OutputFormat as Format;

/// A file's layout.
pub(crate) struct Layout<'a> {
    format: Format,
    /// How many of the ten standard columns it has.
    standard: usize,
    /// The input's own columns, which follow those.
    own: Vec<&'a str>,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(format: Format, input: &'a Columns) -> Self {
        let standard = match format {
            Format::Up2 => 1,
            Format::Up1Chinese => 8,
            _ => 10,
        };
        let plus = format == Format::Conllu;
        let own = input.names().filter(|name| plus && !STANDARD.contains(name)).collect();
        Self { format, standard, own }
    }

    /// The columns of Universal PropBank 2.0, if the layout has them.
    fn role_columns(&self) -> &[&str] {
        if matches!(self.format, Format::Conllu | Format::Up2) { &STANDARD[10..] } else { &[] }
    }

    pub(crate) fn header(&self, out: &mut Vec<u8>) {
        if !self.own.is_empty() || !self.role_columns().is_empty() {
            let names = [&STANDARD[..self.standard], &self.own, self.role_columns()].concat();
            Line::tabbed(out).raw("# global.columns = ").raw(&names.join(" ")).raw("\n");
        }
    }

    pub(crate) fn render(
        &self,
        id: &str,
        sentence: &Sentence,
        original: &Original,
        out: &mut Vec<u8>,
    ) {
        let start = out.len();
        self.rows(id, sentence, original, out);
        // The format demands Unicode's normal form C.
        if let Some(text) = str::from_utf8(&out[start..]).ok().filter(|text| !is_nfc(text)) {
            let normal: String = text.nfc().collect();
            out.splice(start.., normal.into_bytes());
        }
    }

    fn rows(&self, id: &str, sentence: &Sentence, original: &Original, out: &mut Vec<u8>) {
        let mut line = Line::tabbed(out);
        // Where there is no MISC to mark an empty sentence, its text is left empty.
        let text =
            if sentence.is_empty() && self.standard == 10 { "_".into() } else { spelled(sentence) };
        comments(&mut line, id, text.trim(), original);
        if sentence.partial && self.format != Format::Ud {
            line.raw("# propbank = ").raw(PARTIAL).raw("\n");
        }
        let frames = heads::in_order(sentence);
        if sentence.is_empty() {
            let cells = ["1", "_", "_", "X", "_", "_", "0", "root", "_", EMPTY];
            self.other_row(&mut line, 0, |name| {
                Some(*cells.get(STANDARD.iter().position(|n| *n == name)?)?)
            });
        }
        let words = Words::new(sentence, original);
        let own: Vec<_> = self.own.iter().map(|name| original.columns.find(name)).collect();
        let mut others = original.others.iter().peekable();
        for word in 0..=sentence.len() {
            while let Some((_, row)) = others.next_if(|(before, _)| *before == word) {
                self.other_row(&mut line, frames.len(), |name| {
                    Some(row.cell(original.columns.find(name)))
                });
            }
            if word == sentence.len() {
                break;
            }
            words.standard(&mut line, word, self.standard);
            for &column in &own {
                line.cell(original.cell(word, column).unwrap_or_default());
            }
            self.roles(&mut line, &frames, word);
            line.end();
        }
        line.raw("\n");
    }

    /// A row that is no word, and so has no roles.
    fn other_row<'c>(
        &self,
        line: &mut Line,
        frames: usize,
        cell: impl Fn(&str) -> Option<&'c str>,
    ) {
        for name in STANDARD[..self.standard].iter().chain(&self.own) {
            line.cell(cell(name).unwrap_or_default());
        }
        let unset = match self.format {
            Format::Up1English => 1 + frames,
            Format::Up1Chinese => 2 + frames,
            _ => self.role_columns().len(),
        };
        (0..unset).fold(line, |line, _| line.next()).end();
    }

    fn roles(&self, line: &mut Line, frames: &[&Frame], word: usize) {
        if matches!(self.format, Format::Up1English | Format::Up1Chinese) {
            return heads::render(line, frames, word, self.format == Format::Up1English);
        }
        if self.role_columns().is_empty() {
            return;
        }
        let Some(frame) = frames.iter().find(|frame| frame.predicate == word) else {
            line.raw("_\t_\t_\t");
            return;
        };
        line.cell(if frame.roleset.is_empty() { "Y" } else { &frame.roleset });
        for spans in [false, true] {
            for (index, argument) in frame.arguments.iter().enumerate() {
                line.raw(if index == 0 { "" } else { "|" }).role(&argument.role, false).raw(":");
                if spans {
                    line.digits(argument.span.start + 1).raw("-").digits(argument.span.end);
                } else {
                    line.digits(argument.head + 1);
                }
            }
            line.next();
        }
    }
}

/// A sentence's text without the invisible characters between its words, which CoNLL-U forbids.
fn spelled(sentence: &Sentence) -> String {
    let mut offsets = sentence.tokens.iter().map(|token| token.offset).peekable();
    let kept = sentence.text.chars().enumerate().filter(|&(at, c)| {
        while offsets.next_if(|offset| offset.end <= at).is_some() {}
        c.is_whitespace() || offsets.peek().is_some_and(|offset| offset.contains(at))
    });
    kept.map(|(_, c)| c).collect()
}

/// An id as CoNLL-U allows it: without spaces, and without the slash that marks a parallel treebank.
pub(crate) fn sent_id(id: &str) -> String {
    let slashes = id.matches('/').count() > 1;
    id.replace(|c: char| c.is_whitespace() || c.is_control() || c == '/' && slashes, "_")
}

/// The input's comments, with `sent_id` and `text` added where it had none.
fn comments(line: &mut Line, id: &str, text: &str, original: &Original) {
    let has = |key| original.comments.iter().any(|comment| comment_value(comment, key).is_some());
    for comment in original.comments.iter().filter(|c| comment_value(c, "global.columns").is_none())
    {
        match (comment_value(comment, "sent_id"), comment_value(comment, "text")) {
            (Some(own), _) => line.raw("# sent_id = ").raw(&sent_id(own)),
            (_, Some(_)) if original.words.is_empty() && !text.is_empty() => {
                line.raw("# text = ").text(text)
            }
            _ => line.raw(comment),
        }
        .raw("\n");
    }
    for (key, value) in [("sent_id", &*sent_id(id)), ("text", text)] {
        if !has(key) {
            line.raw("# ").raw(key).raw(if value.is_empty() { " =" } else { " = " });
            line.text(value).raw("\n");
        }
    }
}

/// What the standard columns of a sentence's words are made from.
struct Words<'a> {
    sentence: &'a Sentence,
    original: &'a Original<'a>,
    tree: Option<std::borrow::Cow<'a, DependencyTree>>,
    root: usize,
    characters: Vec<char>,
    /// The input's FEATS, HEAD, DEPS and MISC.
    kept: [Option<usize>; 4],
}

impl<'a> Words<'a> {
    fn new(sentence: &'a Sentence, original: &'a Original<'a>) -> Self {
        let tree = dependencies(sentence);
        let root = tree.as_ref().and_then(|tree| {
            let roots = (0..tree.len()).filter(|&word| tree.head(word).is_none());
            roots.min_by_key(|&word| tree.relation(word).is_empty())
        });
        let kept = ["FEATS", "HEAD", "DEPS", "MISC"].map(|name| original.columns.find(name));
        Self {
            sentence,
            original,
            tree,
            root: root.unwrap_or(0),
            characters: sentence.text.chars().collect(),
            kept,
        }
    }

    /// Writes a word's first so many columns.
    fn standard(&self, line: &mut Line, word: usize, columns: usize) {
        line.digits(word + 1).next();
        if columns == 1 {
            return;
        }
        let token = &self.sentence.tokens[word];
        let [features, old_head, deps, misc] = self.kept.map(|at| self.original.cell(word, at));
        line.cell(&token.form).cell(&token.lemma).cell(&token.upos).cell(&token.xpos);
        line.cell(features.unwrap_or_default());
        let may_join = columns == 10 && word != self.root && old_head != Some("0");
        let mut later_root = false;
        match self.tree.as_ref().map(|tree| (tree.head(word), tree.relation(word))) {
            None => line.next().next(),
            Some((Some(head), relation)) => line.digits(head + 1).next().cell(relation),
            Some((None, "")) if may_join => line.digits(self.root + 1).next().cell("dep"),
            Some((None, _)) if may_join => {
                later_root = true;
                line.digits(self.root + 1).next().cell("parataxis")
            }
            Some((None, relation)) => line.digits(0).next().cell(relation),
        };
        if columns == 10 {
            line.cell(deps.unwrap_or_default());
            self.misc(line, word, misc, later_root);
        }
    }

    fn misc(&self, line: &mut Line, word: usize, kept: Option<&str>, later_root: bool) {
        let offset =
            |word| self.sentence.tokens.get(word).map(|token: &bisrl_core::Token| token.offset);
        let joined = |(own, next): (Span, Span)| {
            let gap = self.characters.get(own.end..next.start);
            gap.is_some_and(|gap| !gap.iter().any(|c| c.is_whitespace()))
        };
        let joined = offset(word).zip(offset(word + 1)).is_some_and(joined);
        let items = kept.unwrap_or(if joined { "SpaceAfter=No" } else { "_" }).split('|');
        let items = items.filter(|&item| item != "_" && item != LATER_ROOT);
        for (index, item) in later_root.then_some(LATER_ROOT).into_iter().chain(items).enumerate() {
            line.raw(if index == 0 { "" } else { "|" }).text(item);
        }
        line.next();
    }
}
