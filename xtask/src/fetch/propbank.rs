//! PropBank's roles and phrase-structure trees, whose release has no words, on UD's words.

use std::cmp::Reverse;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use super::conllu::{Block, FORM, HEAD, Row, UPOS, XPOS};

/// A word of a `.gold_skel` file.
#[derive(Clone)]
struct Word {
    tag: String,
    roleset: String,
    /// Its piece of the tree, then of each frame, such as `(NP*` or `*)`.
    brackets: Vec<String>,
}

/// A sentence of a `.gold_skel` file.
#[derive(Clone)]
pub(super) struct Skeleton(Vec<Word>);

/// The brackets that open before a word, and those that close after it.
fn halves(brackets: &str) -> (&str, &str) {
    brackets.split_once('*').unwrap_or((brackets, ""))
}

impl Skeleton {
    /// The sentences of a file.
    pub(super) fn parse(text: &str) -> Result<Vec<Self>> {
        let word = |line: &str| match &line.split_whitespace().collect::<Vec<_>>()[..] {
            &[_, _, _, _, tag, tree, _, roleset, ref frames @ ..] => {
                let brackets = [tree].iter().chain(frames).map(|&piece| piece.into()).collect();
                Ok(Word { tag: tag.into(), roleset: roleset.into(), brackets })
            }
            _ => bail!("too few columns in {line:?}"),
        };
        let sentence = |text: &str| text.lines().map(word).collect::<Result<_>>().map(Self);
        text.trim_end().split("\n\n").map(sentence).collect()
    }

    /// Where UD has other words: `split`s the word at this place in two, or `join`s it with the next.
    pub(super) fn retokenise(&mut self, change: &str, at: usize, block: &Block) -> Result<()> {
        ensure!(at + usize::from(change == "join") < self.0.len(), "no word to {change}");
        let changed = if change == "join" {
            let next = self.0.remove(at + 1);
            for (own, next) in self.0[at].brackets.iter_mut().zip(&next.brackets) {
                let ((a, b), (c, d)) = (halves(own), halves(next));
                *own = format!("{a}{c}*{b}{d}");
            }
            1
        } else {
            let mut next = Word { roleset: "-".into(), ..self.0[at].clone() };
            for (own, next) in self.0[at].brackets.iter_mut().zip(&mut next.brackets) {
                (*own, *next) = (format!("{}*", halves(own).0), format!("*{}", halves(own).1));
            }
            self.0.insert(at + 1, next);
            2
        };
        for (word, row) in self.0.iter_mut().zip(block.words()).skip(at).take(changed) {
            word.tag.clone_from(&row[XPOS]);
        }
        Ok(())
    }

    /// The roles and spans of the frame in a column.
    fn spans(&self, column: usize) -> Result<Vec<(String, Range<usize>)>> {
        let (mut spans, mut open) = (Vec::new(), None);
        for (at, word) in self.0.iter().enumerate() {
            let (before, after) =
                halves(word.brackets.get(column).context("a frame has no column")?);
            if let Some(role) = before.strip_prefix('(') {
                open = Some((role.replace("ARG", "A"), at));
            }
            spans.extend(open.take_if(|_| after == ")").map(|(role, start)| (role, start..at + 1)));
        }
        Ok(spans)
    }

    /// Gives a sentence its frames, and returns it in the columns of CoNLL-2012.
    pub(super) fn label(mut self, document: &str, block: &mut Block) -> Result<String> {
        let words: Vec<Row> = block.words().into_iter().cloned().collect();
        ensure!(words.len() == self.0.len(), "PropBank has other words");
        let predicates: Vec<_> = (0..words.len()).filter(|&at| self.0[at].roleset != "-").collect();
        for (column, predicate) in (1..).zip(predicates) {
            self.mend_predicate(column, predicate)?;
            let mut arguments = self.spans(column)?;
            arguments.retain(|(role, _)| role != "V");
            let cell = |place: &dyn Fn(&Range<usize>) -> String| {
                let items: Vec<_> = arguments
                    .iter()
                    .map(|(role, span)| format!("{role}:{}", place(span)))
                    .collect();
                if items.is_empty() { "_".to_owned() } else { items.join("|") }
            };
            let heads = cell(&|span| (head(&words, span) + 1).to_string());
            let spans = cell(&|span| format!("{}-{}", span.start + 1, span.end));
            block.set_frame(&words[predicate][0], [&self.0[predicate].roleset, &heads, &spans])?;
        }
        let line = |(at, (word, row)): (usize, (&Word, &Row))| {
            let (lemma, sense) = word.roleset.rsplit_once('.').unwrap_or(("-", "-"));
            let frames: String =
                word.brackets[1..].iter().map(|piece| format!(" {piece}")).collect();
            let (form, tag, tree) = (&row[FORM], &word.tag, &word.brackets[0]);
            format!("{document} 0 {at} {form} {tag} {tree} {lemma} {sense} - - *{frames} -\n")
        };
        Ok(self.0.iter().zip(&words).enumerate().map(line).collect::<String>() + "\n")
    }

    /// Makes one `V` of a predicate whose own word is marked as a later piece of it.
    fn mend_predicate(&mut self, column: usize, predicate: usize) -> Result<()> {
        let spans = self.spans(column)?;
        let first = spans.iter().find(|(role, _)| role == "V");
        let own = spans.iter().find(|(role, span)| role == "C-V" && span.contains(&predicate));
        if let Some(((_, first), (_, own))) = first.zip(own) {
            for at in first.start..own.end {
                let open = if at == first.start { "(V" } else { "" };
                self.0[at].brackets[column] =
                    format!("{open}*{}", if at + 1 == own.end { ")" } else { "" });
            }
        }
        Ok(())
    }
}

/// Of the words whose heads lie outside a span: one that is no punctuation, that is highest in the
/// tree, and that has most of the span under it, in that order of preference.
fn head(words: &[Row], span: &Range<usize>) -> usize {
    let parent = |at: usize| words[at][HEAD].parse::<usize>().ok()?.checked_sub(1);
    let inside = |&at: &usize| parent(at).filter(|parent| span.contains(parent));
    let top = |at| std::iter::successors(Some(at), inside).take(span.len()).last().unwrap_or(at);
    let tops: Vec<_> = span.clone().map(top).collect();
    let preference = |&&at: &&usize| {
        let depth = std::iter::successors(Some(at), |&at| parent(at)).take(words.len()).count();
        let size = tops.iter().filter(|&&top| top == at).count();
        (words[at][UPOS] != "PUNCT", Reverse(depth), size, Reverse(at))
    };
    tops.iter().max_by_key(preference).copied().unwrap_or(span.start)
}

#[cfg(test)]
mod tests {
    use super::super::conllu;
    use super::*;

    #[test]
    fn roles_move_onto_words_that_are_split_otherwise() -> Result<()> {
        let skeleton = "f 0 0 [WORD] NNP (TOP(S(NP* - - (ARG0*\n\
            f 0 1 [WORD] NNS *) - - *)\n\
            f 0 2 [WORD] VB (VP* - - (V*)\n\
            f 0 3 [WORD] VBP * hunt hunt.01 (C-V*)\n\
            f 0 4 [WORD] RB (ADVP*)))) - - (ARGM-TMP*)\n\n";
        let treebank = "1 Anns _ X NNP _ 3\n2 s _ X POS _ 1\n3 owls _ X NNS _ 4\n\
            4 mousehunt _ X VBP _ 0\n5 now _ X RB _ 4\n\n";
        let mut block = conllu::parse(&treebank.replace(' ', "\t")).remove(0);
        let mut skeleton = Skeleton::parse(skeleton)?.remove(0);
        skeleton.retokenise("split", 0, &block)?;
        assert!(skeleton.clone().label("d", &mut block).is_err());
        assert!(skeleton.retokenise("join", 5, &block).is_err());

        let mut joined = skeleton.clone();
        joined.retokenise("join", 1, &block)?;
        assert_eq!(joined.0[1].brackets, ["*)", "*)"]);

        let treebank = treebank.replace(
            "4 mousehunt _ X VBP _ 0\n5 now _ X RB _ 4",
            "4 mouse _ X VB _ 5\n5 hunt _ X VBP _ 0\n6 now _ X RB _ 5",
        );
        let mut block = conllu::parse(&treebank.replace(' ', "\t")).remove(0);
        let expected = "d 0 0 Anns NNP (TOP(S(NP* - - - - * (ARG0* -\n\
            d 0 1 s POS * - - - - * * -\n\
            d 0 2 owls NNS *) - - - - * *) -\n\
            d 0 3 mouse VB (VP* - - - - * (V* -\n\
            d 0 4 hunt VBP * hunt 01 - - * *) -\n\
            d 0 5 now RB (ADVP*)))) - - - - * (ARGM-TMP*) -\n\n";
        assert_eq!(skeleton.label("d", &mut block)?, expected);
        assert_eq!(block.rows[4][10..], ["hunt.01", "A0:3|AM-TMP:6", "A0:1-3|AM-TMP:6-6"]);
        Ok(())
    }
}
