//! An encoder under the heads.

use std::collections::BTreeMap;
use std::fmt;

use bisrl_core::{Profile, Role, Sentence, Span};
use bisrl_nn::Matrix;

use crate::heads::Heads;
use crate::text::Text;
use crate::weights::{Labels, Language, Tensors};
use crate::{Analysis, Error};

/// The arithmetic of the large matrix products. Either gives the same results on every processor.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// Integers of up to 8 bits: much faster, and as accurate on the whole, though single scores move.
    #[default]
    Int8,
    /// 32-bit floats, which give PyTorch's scores.
    Float32,
}

impl Precision {
    pub(crate) fn arithmetic(self) -> bisrl_nn::Precision {
        match self {
            Self::Int8 => bisrl_nn::Precision::Int7,
            Self::Float32 => bisrl_nn::Precision::Float32,
        }
    }
}

/// From characters to vectors.
pub(crate) trait TextEncoder: Send + Sync {
    fn encode<'a>(
        &'a self,
        characters: Vec<char>,
        language: Language,
    ) -> Result<Box<dyn Encoded + 'a>, Error>;
}

/// A text after one pass through an encoder. Words are spans of its characters.
pub(crate) trait Encoded {
    /// The log odds that a word starts at each character, in a language without spaces.
    fn word_starts(&self) -> Vec<f32>;

    /// The heads' input for the words of one sentence.
    fn word_vectors(&self, words: &[Span]) -> Matrix;

    /// Vectors of length 1 that are alike for translations, if the encoder is multilingual.
    fn multilingual_vectors(&self, _words: &[Span]) -> Option<Matrix> {
        None
    }
}

/// A trained network. One serves any number of threads.
pub struct Network {
    encoder: Box<dyn TextEncoder>,
    heads: Heads,
    languages: BTreeMap<String, Language>,
}

impl Network {
    pub(crate) fn new(
        encoder: impl TextEncoder + 'static,
        tensors: &Tensors<'_>,
        labels: Labels,
        width: usize,
    ) -> Result<Self, Error> {
        let heads = Heads::load(tensors, &labels, width)?;
        Ok(Self { encoder: Box::new(encoder), heads, languages: labels.languages })
    }

    /// The roles that it gives.
    pub fn roles(&self) -> &[Role] {
        &self.heads.roles
    }

    /// Whether it takes this language.
    pub fn knows(&self, lang: &str) -> bool {
        self.language(lang).is_ok()
    }

    /// Whether it was trained on this language. A multilingual one [knows](Self::knows) more.
    pub fn was_trained_on(&self, lang: &str) -> bool {
        self.language(lang).is_ok_and(|language| !language.untrained)
    }

    /// Whether it finds this language's words, because it is written without spaces.
    pub fn finds_words(&self, lang: &str) -> bool {
        self.language(lang).is_ok_and(|language| !language.spaced)
    }

    /// Whether it gives tags and trees. Heads of format 1 do not.
    pub fn parses(&self) -> bool {
        self.heads.syntax.is_some()
    }

    /// Analyses a sentence of any length. Only its language and its tokens' `norm` and offsets are read.
    ///
    /// # Errors
    /// The network does not know the language.
    pub fn analyse(&self, sentence: &Sentence) -> Result<Analysis<'_>, Error> {
        let (text, encoded) = self.encode(sentence)?;
        Ok(Analysis::new(&self.heads, &*encoded, &text, sentence))
    }

    /// Joins a sentence's tokens into words, and analyses those, in one pass through the encoder.
    /// A token may join the one before it only where `joinable` says so. A `partner` has an equal
    /// say in where the words start.
    ///
    /// # Errors
    /// The network does not know the language.
    pub fn segment(
        &self,
        sentence: &mut Sentence,
        joinable: &[bool],
        partner: Option<&Self>,
    ) -> Result<Analysis<'_>, Error> {
        if !self.finds_words(&sentence.lang) {
            return self.analyse(sentence);
        }
        let (units, encoded) = self.encode(sentence)?;
        let (mut starts, mut text) = (encoded.word_starts(), Text::default());
        if let Some(partner) = partner.filter(|partner| partner.finds_words(&sentence.lang)) {
            let others = partner.encode(sentence)?.1.word_starts();
            starts.iter_mut().zip(others).for_each(|(own, other)| *own += other);
        }
        let mut units = units.tokens.into_iter().zip(units.words).peekable();
        let tokens = std::mem::take(&mut sentence.tokens);
        sentence.tokens.reserve(tokens.len());
        for (at, token) in tokens.into_iter().enumerate() {
            let span = units.next_if(|&(place, _)| place == at).map(|(_, span)| span);
            let follows_word = text.tokens.last().is_some_and(|last| last + 1 == sentence.len());
            match (span, text.words.last_mut(), sentence.tokens.last_mut()) {
                (Some(span), Some(word), Some(last))
                    if follows_word
                        && joinable.get(at) == Some(&true)
                        && word.end == span.start
                        && starts[span.start] <= 0.0 =>
                {
                    // Invisible characters may stand between the two.
                    let gap = token.offset.start.saturating_sub(last.offset.end);
                    if gap > 0 {
                        last.form.extend(sentence.text.chars().skip(last.offset.end).take(gap));
                    }
                    last.form.push_str(&token.form);
                    last.norm.push_str(&token.norm);
                    (last.offset.end, word.end) = (token.offset.end, span.end);
                }
                _ => {
                    text.words.extend(span);
                    text.tokens.extend(span.map(|_| sentence.len()));
                    sentence.tokens.push(token);
                }
            }
        }
        Ok(Analysis::new(&self.heads, &*encoded, &text, sentence))
    }

    /// The text that is returned has given its characters to the encoder.
    fn encode(&self, sentence: &Sentence) -> Result<(Text, Box<dyn Encoded + '_>), Error> {
        let language = self.language(&sentence.lang)?;
        let mut text = Text::new(sentence, language.spaced);
        let encoded = self.encoder.encode(std::mem::take(&mut text.characters), language)?;
        Ok((text, encoded))
    }

    /// `zh-Hans` and `cmn` fall back on `zh`.
    fn language(&self, lang: &str) -> Result<Language, Error> {
        let primary = || lang.split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
        let found = (self.languages.get(lang))
            .or_else(|| self.languages.get(&primary()))
            .or_else(|| self.languages.get(Profile::of(lang).code));
        found.copied().ok_or_else(|| Error::Language {
            lang: lang.to_owned(),
            known: self.trained_languages().join(", "),
        })
    }

    /// The languages that it was trained on.
    pub fn trained_languages(&self) -> Vec<&str> {
        self.languages
            .iter()
            .filter(|(_, language)| !language.untrained)
            .map(|(lang, _)| &**lang)
            .collect()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network")
            .field("languages", &self.trained_languages())
            .finish_non_exhaustive()
    }
}
