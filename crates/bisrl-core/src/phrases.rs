//! The phrases of a sentence's trees.

use crate::{DependencyTree, Sentence, Span};

impl Sentence {
    /// A span without the punctuation at its edges, except for quotes and brackets that belong
    /// to its words. A span of punctuation alone is kept.
    pub fn trim(&self, span: Span) -> Span {
        let Some(tokens) = self.tokens.get(span.range()) else { return span };
        let Some(first) = tokens.iter().position(|token| !token.is_punctuation()) else {
            return span;
        };
        let last = tokens.iter().rposition(|token| !token.is_punctuation()).unwrap_or(first);
        let mut inner = Span::new(first, last + 1);
        let count =
            |span: Span, mark| tokens[span.range()].iter().filter(|t| t.norm == mark).count();
        let unmatched = |span, own, partner| {
            if own == partner {
                count(span, own) % 2 == 1
            } else {
                count(span, partner) > count(span, own)
            }
        };
        let marks = [("(", ")"), ("[", "]"), ("《", "》"), ("\"", "\"")];
        while let Some(next) = tokens.get(inner.end)
            && marks
                .iter()
                .any(|&(open, close)| next.norm == close && unmatched(inner, close, open))
        {
            inner.end += 1;
        }
        while let Some(next) = inner.start.checked_sub(1).map(|at| &tokens[at])
            && marks.iter().any(|&(open, close)| next.norm == open && unmatched(inner, open, close))
        {
            inner.start -= 1;
        }
        Span::new(span.start + inner.start, span.start + inner.end)
    }

    /// The phrase that a word stands for as an argument of `predicate`, which it never includes.
    ///
    /// In a dependency tree that is the word's yield. For an ancestor of the predicate it is the
    /// part on the word's side of the predicate's branch: a noun without its relative clause, a
    /// copula's complement without its subject. In a phrase-structure tree it is the highest
    /// constituent that the word heads. With no tree, it is the word.
    pub fn phrase_of(&self, head: usize, predicate: usize) -> Span {
        if head == predicate || head >= self.len() {
            return Span::word(head);
        }
        if let Some(tree) = &self.dependencies {
            return self.dependency_phrase(tree, head, predicate);
        }
        let Some(tree) = &self.constituents else { return Span::word(head) };
        let heads = tree.heads(self.profile());
        let headed = tree.nodes().iter().zip(heads).filter(|&(_, word)| word == head);
        let mut spans = headed.map(|(node, _)| node.span);
        spans.find(|span| !span.contains(predicate)).unwrap_or(Span::word(head))
    }

    fn dependency_phrase(&self, tree: &DependencyTree, head: usize, predicate: usize) -> Span {
        let mut span = tree.extent(head);
        if span.contains(predicate) {
            let mut path = std::iter::once(predicate).chain(tree.ancestors(predicate));
            let branch = path.find(|&word| tree.head(word) == Some(head)).unwrap_or(predicate);
            let copula = tree.relation(predicate) == "cop" && branch == predicate;
            let outside = |child: usize| match tree.base_relation(child) {
                "case" => !copula,
                "mark" | "cc" | "cop" | "aux" | "nsubj" | "csubj" | "expl" | "punct" => true,
                "parataxis" | "discourse" | "advcl" => true,
                "conj" => {
                    tree.children(child)
                        .iter()
                        .any(|&word| matches!(tree.base_relation(word), "nsubj" | "cop"))
                        || self.is_verbal(child)
                }
                _ => false,
            };
            span = Span::word(head);
            let (left, right) =
                tree.children(head).split_at(tree.children(head).partition_point(|&c| c < head));
            let mut grow = |side: &mut dyn Iterator<Item = &usize>| {
                for &child in side.take_while(|&&child| child != branch) {
                    if tree.base_relation(child) != "punct" {
                        if outside(child) {
                            break;
                        }
                        span = span.hull(tree.extent(child));
                    }
                }
            };
            grow(&mut left.iter().rev());
            grow(&mut right.iter());
            if span.contains(predicate) && predicate < head {
                span.start = predicate + 1;
            } else if span.contains(predicate) {
                span.end = predicate;
            }
        }
        span = self.trim(span);
        let marked =
            self.tokens.get(span.start).is_some_and(|t| self.profile().is_role_marker(&t.norm));
        span.start += usize::from(marked && span.start < head);
        if span.contains(head) { span } else { Span::word(head) }
    }

    /// Every phrase of the tree that leaves out `predicate`, with its head word, sorted by span.
    /// A phrase-structure tree is used if there is one.
    pub fn phrases(&self, predicate: usize) -> Vec<(Span, usize)> {
        let mut phrases: Vec<_> = match &self.constituents {
            Some(tree) => {
                tree.nodes().iter().map(|node| node.span).zip(tree.heads(self.profile())).collect()
            }
            None => (0..self.len()).map(|head| (self.phrase_of(head, predicate), head)).collect(),
        };
        phrases.retain(|&(span, head)| {
            let mark = span.len() == 1 && self.tokens.get(head).is_none_or(|t| t.is_punctuation());
            !span.contains(predicate) && !mark
        });
        phrases.sort_unstable();
        phrases.dedup_by_key(|&mut (span, _)| span);
        phrases
    }

    /// The head of any run of words: its highest word in the tree, punctuation aside. With no
    /// tree it is the last word.
    pub fn head_of(&self, span: Span) -> usize {
        let span = Span::new(span.start, span.end.min(self.len()));
        let found = match (&self.dependencies, &self.constituents) {
            (Some(tree), _) => span
                .range()
                .min_by_key(|&word| (self.tokens[word].is_punctuation(), tree.depth(word))),
            (None, Some(tree)) => {
                let nodes = tree.nodes().iter().zip(tree.heads(self.profile()));
                let inside = nodes.filter(|(node, _)| span.covers(node.span));
                inside
                    .min_by_key(|(node, _)| std::cmp::Reverse(node.span.len()))
                    .map(|(_, head)| head)
            }
            (None, None) => span.range().next_back(),
        };
        found.unwrap_or(span.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A sentence from words written `form/head/relation`, with heads from 1.
    fn parsed(lang: &str, text: &str) -> Sentence {
        let rows: Vec<Vec<_>> = text.split(' ').map(|word| word.split('/').collect()).collect();
        let mut sentence = Sentence::from_tokens(lang, rows.iter().map(|row| row[0]));
        for (token, row) in sentence.tokens.iter_mut().zip(&rows) {
            token.upos = if row[2] == "punct" { "PUNCT" } else { "X" }.into();
        }
        let heads = rows.iter().map(|row| row[1].parse::<usize>().unwrap().checked_sub(1));
        let relations = rows.iter().map(|row| row[2].to_string()).collect();
        sentence.dependencies = Some(DependencyTree::new(heads.collect(), relations).unwrap());
        sentence
    }

    fn check(lang: &str, text: &str, head: usize, predicate: usize, phrase: &str) {
        let sentence = parsed(lang, text);
        assert_eq!(sentence.text_of(sentence.phrase_of(head, predicate)), phrase);
    }

    #[test]
    fn a_noun_leaves_out_its_relative_clause_and_preposition() {
        let text = "in/3/case the/3/det boat/0/root we/5/nsubj built/3/acl:relcl";
        check("en", text, 2, 4, "the boat");
    }

    #[test]
    fn a_complement_keeps_its_preposition_but_not_its_subject() {
        let text = "Mia/5/nsubj is/5/cop in/5/case the/5/det barn/0/root ./5/punct";
        check("en", text, 4, 1, "in the barn");
    }

    #[test]
    fn a_chinese_object_leaves_out_its_marker() {
        check("zh", "他/4/nsubj 把/3/case 门/4/obl:patient 关上/0/root", 2, 3, "门");
    }

    #[test]
    fn trimming_keeps_a_closing_bracket() {
        let text = ",/2/punct tea/6/nsubj (/4/punct green/2/appos )/4/punct cools/0/root";
        check("en", text, 1, 5, "tea ( green )");
        assert_eq!(parsed("en", text).head_of(Span::new(2, 5)), 3);
    }
}
