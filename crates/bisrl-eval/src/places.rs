use bisrl_core::{Sentence, Span};

/// A sentence with each word's place among its non-space characters.
pub(crate) struct Placed<'a> {
    pub(crate) sentence: &'a Sentence,
    pub(crate) words: Vec<Span>,
    tagged: bool,
}

impl<'a> Placed<'a> {
    /// Places the found and the gold version of a sentence. If either hides its words, as files
    /// of roles alone do, each word counts as one character.
    pub(crate) fn both(sentences: [&'a Sentence; 2]) -> [Self; 2] {
        let hides =
            |side: &&Sentence| !side.is_empty() && side.tokens.iter().all(|t| t.form.is_empty());
        let hidden = sentences.iter().any(hides);
        sentences.map(|sentence| {
            let mut at = 0;
            let words = sentence.tokens.iter().map(|token| {
                let start = at;
                at += if hidden {
                    1
                } else {
                    token.form.chars().filter(|c| !c.is_whitespace()).count()
                };
                Span::new(start, at)
            });
            let tagged = sentence.tokens.iter().any(|token| !token.tag().is_empty());
            Self { sentence, words: words.collect(), tagged }
        })
    }

    /// The number of characters.
    pub(crate) fn size(&self) -> usize {
        self.words.last().map_or(0, |word| word.end)
    }

    /// Whether a word is a verb or a copula. Without tags, any word may be.
    pub(crate) fn is_verb(&self, word: usize) -> bool {
        !self.tagged || self.sentence.is_verbal(word)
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
        touched.any(|word| self.is_verb(word))
    }
}
