//! The paper's templates: unigrams and bigrams of words and of tags, within two words.

use bisrl_core::Sentence;
use bisrl_crf::{Feature, Sequence, feature, hash};

/// A word's hashes, which are 0 beyond the sentence.
#[derive(Clone, Copy, Default)]
pub(crate) struct Word {
    pub(crate) form: u64,
    pub(crate) tag: u64,
}

/// A sentence's words, with two blanks at each end.
pub(crate) struct Words(Vec<Word>);

impl Words {
    pub(crate) fn new(sentence: &Sentence) -> Self {
        let words = sentence
            .tokens
            .iter()
            .map(|token| Word { form: hash(&token.norm), tag: hash(token.tag()) });
        let blanks = [Word::default(); 2];
        Self(blanks.into_iter().chain(words).chain(blanks).collect())
    }

    /// The five words whose middle one is `word`.
    #[inline]
    pub(crate) fn window(&self, word: usize) -> [Word; 5] {
        std::array::from_fn(|offset| self.0[word + offset])
    }

    #[inline]
    pub(crate) fn attributes(&self, word: usize) -> [Feature; 18] {
        let (window, mut attributes) = (self.window(word), [0; 18]);
        for (at, word) in window.iter().enumerate() {
            attributes[at] = feature(at as u64, [word.form]);
            attributes[5 + at] = feature(5 + at as u64, [word.tag]);
        }
        for (at, pair) in window.windows(2).enumerate() {
            attributes[10 + at] = feature(10 + at as u64, [pair[0].form, pair[1].form]);
            attributes[14 + at] = feature(14 + at as u64, [pair[0].tag, pair[1].tag]);
        }
        attributes
    }

    pub(crate) fn sequence(&self) -> Sequence {
        let mut sequence = Sequence::new();
        (0..self.0.len() - 4).for_each(|word| sequence.push(&self.attributes(word)));
        sequence
    }
}
