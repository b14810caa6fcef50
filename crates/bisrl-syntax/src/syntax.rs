//! The trained model, and its stages.

use bisrl_core::{Normalizer, Sentence};
use serde::{Deserialize, Serialize};

use crate::parser::Parser;
use crate::tagging::Tagging;
use crate::tokenizer::{Tokenizer, set_tokens};
use crate::vocabulary::Vocabulary;

/// The tokeniser, tagger, lemmatiser and parser of one language.
///
/// [`annotate`](Self::annotate) does the whole job. Its stages can be called alone, in the order
/// [`tokenize`](Self::tokenize), [`describe`](Self::describe), [`tag`](Self::tag),
/// [`parse`](Self::parse). All take time in proportion to the length of the line.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Syntax {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) tokenizer: Tokenizer,
    pub(crate) tagging: Tagging,
    pub(crate) parser: Parser,
}

impl Syntax {
    /// The code of the model's language.
    pub fn lang(&self) -> &str {
        &self.vocabulary.lang
    }

    /// The spelling that the model sees.
    pub fn normalizer(&self) -> &Normalizer {
        &self.vocabulary.normalizer
    }

    /// Adds whatever the sentence lacks of words, tags, lemmas and a dependency tree, and keeps
    /// what it has. The words are always [described](Self::describe).
    pub fn annotate(&self, sentence: &mut Sentence) {
        if sentence.tokens.is_empty() {
            self.tokenize(sentence);
        }
        self.describe(sentence);
        self.tag(sentence);
        if sentence.dependencies.is_none() {
            self.parse(sentence);
        }
    }

    /// Replaces the words with those of the text, and drops the trees and frames of the old ones.
    /// Each word is the text at its offsets, and holds no space.
    pub fn tokenize(&self, sentence: &mut Sentence) {
        let Vocabulary { normalizer, lexicon, .. } = &self.vocabulary;
        set_tokens(sentence, normalizer, |text| self.tokenizer.words(text, lexicon));
    }

    /// Sets each word's `norm`, `cluster` and `class`.
    ///
    /// A class is the hash of the word's class in the first word list that has it.
    pub fn describe(&self, sentence: &mut Sentence) {
        self.vocabulary.describe(&mut sentence.tokens);
    }

    /// Fills in each `upos`, `xpos` and `lemma` that described words lack. A word that has one tag
    /// gets another that goes with it.
    pub fn tag(&self, sentence: &mut Sentence) {
        self.tagging.tag(&mut sentence.tokens, &self.vocabulary);
    }

    /// Gives described words new tags and lemmas, under which each of `verbs` is a verb or an
    /// auxiliary.
    pub fn tag_with_verbs(&self, sentence: &mut Sentence, verbs: &[usize]) {
        self.tagging.tag_with_verbs(&mut sentence.tokens, verbs, &self.vocabulary);
    }

    /// Gives described and tagged words a new dependency tree, with a root for each sentence in
    /// the line.
    pub fn parse(&self, sentence: &mut Sentence) {
        sentence.dependencies = self.parser.parse(&sentence.tokens, &self.vocabulary);
    }
}

impl std::fmt::Debug for Syntax {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Syntax").field("lang", &self.lang()).finish_non_exhaustive()
    }
}
