//! The trained model, and its stages.

use bisrl_core::{Normalizer, Profile, Sentence, Token};
use serde::{Deserialize, Serialize};

use crate::lemmas::Lemmatizer;
use crate::lexicon::Lexicon;
use crate::parser::Parser;
use crate::sentences::sentences;
use crate::table::word_key;
use crate::tagger::{Tagger, Tagset};
use crate::tokenizer::Tokenizer;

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

/// What all the stages share.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vocabulary {
    pub(crate) lang: String,
    pub(crate) normalizer: Normalizer,
    pub(crate) lexicon: Lexicon,
    pub(crate) tagset: Tagset,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tagging {
    pub(crate) tagger: Tagger,
    pub(crate) lemmatizer: Lemmatizer,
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
        let mut starts = Vec::with_capacity(sentence.text.len() + 1);
        let mut text = Vec::with_capacity(sentence.text.len());
        for (start, character) in sentence.text.char_indices() {
            starts.push(start);
            text.push(normalizer.char(character));
        }
        starts.push(sentence.text.len());
        let words = self.tokenizer.words(&text, lexicon).into_iter();
        let typed = |word: bisrl_core::Span| &sentence.text[starts[word.start]..starts[word.end]];
        sentence.tokens = words.map(|word| Token::new(typed(word), word)).collect();
        (sentence.dependencies, sentence.constituents, sentence.scores) = (None, None, None);
        sentence.frames.clear();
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

impl Vocabulary {
    pub(crate) fn profile(&self) -> &'static Profile {
        Profile::of(&self.lang)
    }

    pub(crate) fn describe(&self, tokens: &mut [Token]) {
        for token in tokens {
            token.norm.clear();
            token.norm.extend(token.form.chars().map(|character| self.normalizer.char(character)));
            let entry = self.lexicon.get(word_key(&token.norm));
            (token.cluster, token.class) = (entry.cluster(), self.lexicon.classes(entry)[0]);
        }
    }
}

impl Tagging {
    /// Tags words afresh, then again if any of `verbs` came out as neither verb nor auxiliary, with
    /// those held to be verbs. It returns whether there was such a word.
    pub(crate) fn tag_with_verbs(
        &self,
        tokens: &mut [Token],
        verbs: &[usize],
        vocabulary: &Vocabulary,
    ) -> bool {
        let tag = |tokens: &mut [Token], held: &[usize]| {
            for (at, token) in tokens.iter_mut().enumerate() {
                (token.upos, token.xpos, token.lemma) = Default::default();
                token.upos.push_str(if held.contains(&at) { "VERB" } else { "" });
            }
            self.tag(tokens, vocabulary);
        };
        tag(tokens, &[]);
        let is_missed = |&at: &usize| {
            tokens.get(at).is_some_and(|token| !matches!(&*token.upos, "VERB" | "AUX"))
        };
        let missed: Vec<_> = verbs.iter().copied().filter(is_missed).collect();
        if !missed.is_empty() {
            tag(tokens, &missed);
        }
        !missed.is_empty()
    }

    pub(crate) fn tag(&self, tokens: &mut [Token], vocabulary: &Vocabulary) {
        let complete = |token: &Token| !token.upos.is_empty() && !token.xpos.is_empty();
        if !tokens.iter().all(complete) {
            for range in sentences(tokens, vocabulary.profile()) {
                self.tagger.tag(&mut tokens[range], &vocabulary.tagset, &vocabulary.lexicon);
            }
        }
        for token in tokens.iter_mut().filter(|token| token.lemma.is_empty()) {
            token.lemma = self.lemmatizer.lemma(token);
        }
    }
}
