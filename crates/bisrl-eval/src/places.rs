use bisrl_core::{Sentence, Span};

/// A sentence with each word's place among its non-space characters.
pub(crate) struct Placed<'a> {
    pub(crate) sentence: &'a Sentence,
    pub(crate) words: Vec<Span>,
}

impl<'a> Placed<'a> {
    pub(crate) fn new(sentence: &'a Sentence) -> Self {
        let mut at = 0;
        let words = sentence.tokens.iter().map(|token| {
            let start = at;
            at += token.form.chars().filter(|character| !character.is_whitespace()).count();
            Span::new(start, at)
        });
        Self { sentence, words: words.collect() }
    }

    /// A word's place; empty if there is no such word.
    pub(crate) fn word(&self, word: usize) -> Span {
        self.words.get(word).copied().unwrap_or_default()
    }

    pub(crate) fn span(&self, span: Span) -> Span {
        Span::new(self.word(span.start).start, self.word(span.end.saturating_sub(1)).end)
    }

    /// Whether a place touches one of this sentence's verbs or copulas.
    pub(crate) fn is_verbal(&self, place: Span) -> bool {
        let first = self.words.partition_point(|word| word.end <= place.start);
        let mut touched =
            (first..self.words.len()).take_while(|&w| self.words[w].start < place.end);
        touched.any(|word| self.sentence.is_verbal(word))
    }
}
