use bisrl_core::{Sentence, Span};
use unicode_normalization::UnicodeNormalization;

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
            let mut words: Vec<Span> = Vec::with_capacity(sentence.len());
            for (word, token) in sentence.tokens.iter().enumerate() {
                let shares = |other: usize| {
                    let offset = sentence.tokens.get(other).map(|other| other.offset);
                    !hidden && !token.offset.is_empty() && offset == Some(token.offset)
                };
                let last = words.last().copied().unwrap_or_default();
                // The words of "del", which do not spell it, each have the place of the whole.
                let text =
                    if shares(word + 1) { sentence.text_of(Span::word(word)) } else { &token.form };
                let size =
                    if hidden { 1 } else { text.nfc().filter(|c| !c.is_whitespace()).count() };
                words.push(if shares(word.wrapping_sub(1)) {
                    last
                } else {
                    Span::new(last.end, last.end + size)
                });
            }
            let tagged = sentence.tokens.iter().any(|token| !token.tag().is_empty());
            Self { sentence, words, tagged }
        })
    }

    /// The words that have this place: none, one, or those of a multiword token.
    pub(crate) fn words_at(&self, place: Span) -> std::ops::Range<usize> {
        self.words.partition_point(|word| *word < place)
            ..self.words.partition_point(|word| *word <= place)
    }

    /// The number of characters.
    pub(crate) fn size(&self) -> usize {
        self.words.last().map_or(0, |word| word.end)
    }

    /// Whether a word is a verb or a copula. Without tags, any word may be; so is any predicate
    /// that has no tag.
    pub(crate) fn is_verb(&self, word: usize) -> bool {
        let Sentence { tokens, frames, .. } = self.sentence;
        let is_bare = tokens.get(word).is_some_and(|token| token.tag().is_empty());
        !self.tagged
            || self.sentence.is_verbal(word)
            || is_bare && frames.iter().any(|frame| frame.predicate == word)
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
