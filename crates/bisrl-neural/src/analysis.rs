//! What the encoder makes of one sentence.

use bisrl_core::{Candidate, Sentence, Span};
use unicode_segmentation::UnicodeSegmentation;

use crate::heads::Words;
use crate::matrix::{Matrix, add};
use crate::pieces::{Pieces, Text};
use crate::weights::Language;
use crate::windows::{Window, windows};
use crate::{Arguments, Encoder, Error};

/// The most words that the heads see at once.
const WINDOW: usize = 128;

/// A text after one pass through the encoder.
pub(crate) struct Encoded<'a> {
    encoder: &'a Encoder,
    language: Language,
    characters: Vec<char>,
    pieces: Pieces,
    /// Each piece's vector for the heads,
    mixed: Matrix,
    /// and for alignment.
    aligning: Matrix,
}

impl<'a> Encoded<'a> {
    pub(crate) fn new(
        encoder: &'a Encoder,
        language: Language,
        characters: Vec<char>,
    ) -> Result<Self, Error> {
        let Encoder { splitter, transformer, character_heads: heads, .. } = encoder;
        let pieces = splitter.split(&characters)?;
        let mut mixed = Matrix::zeros(pieces.ids.len(), transformer.width());
        let mut aligning = mixed.clone();
        let [open, close] = splitter.ends;
        for Window { seen, own } in windows(pieces.ids.len(), transformer.window()) {
            let ids = [&[open], &pieces.ids[seen.range()], &[close]].concat();
            transformer.run(&ids, |layer, x| {
                for piece in own.range() {
                    let row = &x[piece - seen.start + 1];
                    add(&mut mixed[piece], heads.mix[layer], row);
                    // Just past the middle, words are most like their translations.
                    if layer == transformer.depth() / 2 {
                        aligning[piece].copy_from_slice(row);
                    }
                }
            });
        }
        let mut mixed = heads.mix_norm.apply(mixed);
        mixed.rows_mut().for_each(|row| add(row, 1.0, &heads.style[language.style]));
        Ok(Self { encoder, language, characters, pieces, mixed, aligning })
    }

    /// The vectors of the characters at these places.
    fn vectors(&self, places: impl Iterator<Item = usize> + Clone) -> Matrix {
        let Encoder { splitter, transformer, character_heads: heads, .. } = self.encoder;
        let letters: Vec<_> =
            places.clone().map(|at| splitter.letter(self.characters[at])).collect();
        let mut x = heads.letters(transformer.embed(&letters));
        for (row, at) in x.rows_mut().zip(places) {
            add(row, 1.0, &self.mixed[self.pieces.owners[at]]);
            add(row, 1.0, &heads.place[self.pieces.place(at)]);
        }
        x
    }

    pub(crate) fn analyse(&self, words: &[Span]) -> Analysis<'a> {
        let (mut predicates, mut parts) = (Vec::with_capacity(words.len()), Vec::new());
        for window @ Window { seen, own } in windows(words.len(), WINDOW) {
            let mut ends =
                self.vectors(words[seen.range()].iter().flat_map(|w| [w.start, w.end - 1]));
            ends.width *= 2;
            let part = self.encoder.word_heads.words(&ends);
            predicates.extend(own.range().map(|word| part.predicates[word - seen.start]));
            parts.push((window, part));
        }
        let mut vectors = Matrix::zeros(words.len(), self.aligning.width);
        for (row, word) in vectors.rows_mut().zip(words) {
            for piece in self.pieces.owners[word.start]..=self.pieces.owners[word.end - 1] {
                add(row, 1.0, &self.aligning[piece]);
            }
            let length = row.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
            row.iter_mut().for_each(|x| *x /= length);
        }
        Analysis { encoder: self.encoder, predicates, parts, vectors }
    }
}

/// Raw text that the encoder has read: its words, and what is needed to analyse them.
pub struct Reading<'a> {
    encoded: Encoded<'a>,
    words: Vec<Span>,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(encoder: &'a Encoder, language: Language, raw: &str) -> Result<Self, Error> {
        let Text { characters, words: runs } = Text::new(raw.split_whitespace(), language.spaced);
        let encoded = Encoded::new(encoder, language, characters)?;
        let count = encoded.characters.len();
        let mut opens = vec![false; count];
        if !language.spaced {
            opens = encoder.character_heads.opens(&encoded.vectors(0..count));
            keep_whole(&encoded.characters, &mut opens);
        }
        runs.iter().for_each(|run| opens[run.start] = true);

        let typed = raw.chars().enumerate().filter(|(_, character)| !character.is_whitespace());
        let mut words: Vec<Span> = Vec::new();
        for ((offset, _), at) in typed.zip(runs.iter().flat_map(|run| run.range())) {
            match words.last_mut() {
                Some(word) if !opens[at] => word.end = offset + 1,
                _ => words.push(Span::word(offset)),
            }
        }
        Ok(Self { encoded, words })
    }

    /// The words, in code points. They hold all of the text but its white space. A language that
    /// is written with spaces is only split at those.
    pub fn words(&self) -> &[Span] {
        &self.words
    }

    /// The same as [`Encoder::analyse`], but without a second pass through the encoder if the
    /// sentence's words spell the text that was read.
    ///
    /// # Errors
    /// As for [`Encoder::analyse`].
    pub fn analyse(&self, sentence: &Sentence) -> Result<Analysis<'a>, Error> {
        let encoder = self.encoded.encoder;
        let (language, text) = encoder.text(sentence)?;
        if language == self.encoded.language && text.characters == self.encoded.characters {
            return Ok(self.encoded.analyse(&text.words));
        }
        encoder.analyse(sentence)
    }
}

/// Closes the gaps inside Latin words, numbers and emoji.
fn keep_whole(characters: &[char], opens: &mut [bool]) {
    for (pair, open) in characters.windows(2).zip(opens.iter_mut().skip(1)) {
        *open &= !pair.iter().all(char::is_ascii_alphanumeric);
    }
    let mut at = 0;
    for grapheme in String::from_iter(characters).graphemes(true) {
        let end = at + grapheme.chars().count();
        opens[at + 1..end].fill(false);
        at = end;
    }
}

/// A sentence's predicates and word vectors. Arguments are scored on demand.
pub struct Analysis<'a> {
    encoder: &'a Encoder,
    predicates: Vec<f32>,
    parts: Vec<(Window, Words)>,
    vectors: Matrix,
}

impl<'a> Analysis<'a> {
    /// For each word, the probability that it is a verb or copula with a frame.
    pub fn predicate_probabilities(&self) -> &[f32] {
        &self.predicates
    }

    /// The words that are more likely predicates than not.
    pub fn predicates(&self) -> Vec<usize> {
        (0..self.predicates.len()).filter(|&word| self.predicates[word] > 0.5).collect()
    }

    /// Scores the arguments of any word, taken as a predicate. `None` if there is no such word.
    ///
    /// In a sentence of up to 128 words all are in reach. In a longer one, at least 32 on each
    /// side of the predicate are.
    pub fn arguments(&self, predicate: usize) -> Option<Arguments<'a>> {
        let index = self.parts.partition_point(|(window, _)| window.own.end <= predicate);
        let (Window { seen, .. }, words) = self.parts.get(index)?;
        let scores = self.encoder.word_heads.frame(words, predicate - seen.start);
        Some(Arguments { roles: self.encoder.roles(), seen: *seen, scores })
    }

    /// Short for [`Arguments::candidates`].
    pub fn candidates(&self, predicate: usize) -> Vec<Candidate> {
        self.arguments(predicate).map(|arguments| arguments.candidates()).unwrap_or_default()
    }

    /// A word's meaning in context, of length 1. Translations have like vectors.
    pub fn vector(&self, word: usize) -> Option<&[f32]> {
        self.vectors.rows().nth(word)
    }

    /// The cosine between each of these words and each of `other`'s, with a row for each of
    /// these, row after row. All are 0 if the two encoders differ in width.
    pub fn similarity(&self, other: &Analysis<'_>) -> Vec<f32> {
        let (ours, theirs) = (&self.vectors, &other.vectors);
        if ours.width != theirs.width || theirs.values.is_empty() {
            return vec![0.0; ours.height() * theirs.height()];
        }
        Matrix::product(ours.view(), theirs.view().transposed(), 1.0).values
    }
}
