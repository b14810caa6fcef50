//! What a neural tagger and parser needs besides itself: spelling, tokens and lemmas.

use bisrl_core::{Normalizer, Profile, Sentence, Token};
use serde::{Deserialize, Serialize};

use crate::lemmas::Lemmatizer;
use crate::tokenizer::{Splitter, Tokenizer, set_tokens, units};
use crate::{Syntax, TrainOptions};

/// The small parts of a [`Syntax`]: its normaliser, its lemmatiser and, for a language with spaces,
/// its tokeniser.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Preprocessor {
    lang: String,
    normalizer: Normalizer,
    splitter: Option<Splitter>,
    lemmatizer: Lemmatizer,
}

impl Syntax {
    /// The parts that serve another tagger and parser too.
    pub fn preprocessor(&self) -> Preprocessor {
        Preprocessor {
            lang: self.vocabulary.lang.clone(),
            normalizer: self.vocabulary.normalizer.clone(),
            splitter: match &self.tokenizer {
                Tokenizer::Spaced(splitter) => Some((**splitter).clone()),
                Tokenizer::Unspaced(_) => None,
            },
            lemmatizer: self.tagging.lemmatizer.clone(),
        }
    }
}

impl Preprocessor {
    /// One that follows the rules of the language's profile alone. A word is its own lemma.
    pub fn untrained(lang: &str) -> Self {
        let (profile, normalizer) = (Profile::of(lang), Normalizer::default());
        let splitter = || Splitter::train(profile, &[], &normalizer, &TrainOptions::default());
        let (splitter, lemmatizer) = (profile.spaced.then(splitter), Lemmatizer::train([].iter()));
        Self { lang: lang.to_owned(), normalizer, splitter, lemmatizer }
    }

    /// Replaces the tokens with those of the text, normalised. In a language with spaces they are
    /// its words. In one without, they are the smallest units, mostly single characters, and the
    /// result says of each whether it may continue the word before it.
    pub fn tokenize(&self, sentence: &mut Sentence) -> Vec<bool> {
        let mut joinable = Vec::new();
        set_tokens(sentence, &self.normalizer, |text| match &self.splitter {
            Some(splitter) => splitter.words(text),
            None => {
                let spans;
                (spans, joinable) = units(text).into_iter().unzip();
                spans
            }
        });
        joinable
    }

    /// Sets each word's `norm`.
    pub fn normalize(&self, tokens: &mut [Token]) {
        self.normalizer.normalize(tokens);
        Profile::of(&self.lang).restore_clitics(tokens);
    }

    /// Fills in each `lemma` that tagged words lack.
    pub fn lemmatize(&self, tokens: &mut [Token]) {
        self.lemmatizer.complete(tokens, Profile::of(&self.lang));
    }
}

impl std::fmt::Debug for Preprocessor {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Preprocessor").field("lang", &self.lang).finish_non_exhaustive()
    }
}
