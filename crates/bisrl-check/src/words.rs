//! What a comparison knows of each word.

use bisrl_core::{Sentence, Token};
use bisrl_word_align::Usage;

use crate::network::Features;
use crate::vectors::Vector;

/// The information, in bits, of a word that is not listed, and the most of any.
const RAREST: f32 = 21.0;

/// A coarse part of speech.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Noun,
    Name,
    Pronoun,
    Verb,
    Adjective,
    Adverb,
    Numeral,
    Function,
    Punctuation,
}

impl Class {
    pub(crate) fn of(token: &Token) -> Self {
        match token.upos.as_str() {
            _ if !token.norm.chars().any(char::is_alphanumeric) => Self::Punctuation,
            "PROPN" => Self::Name,
            // "German" names a place as "Germany" does.
            "ADJ" if token.offset.start > 1 && token.norm.starts_with(char::is_uppercase) => {
                Self::Name
            }
            "PRON" => Self::Pronoun,
            "VERB" => Self::Verb,
            "ADJ" => Self::Adjective,
            "ADV" => Self::Adverb,
            "NUM" => Self::Numeral,
            "NOUN" | "X" | "" => Self::Noun,
            _ => Self::Function,
        }
    }

    pub(crate) fn is_content(self) -> bool {
        !matches!(self, Self::Function | Self::Punctuation)
    }

    pub(crate) fn is_nominal(self) -> bool {
        matches!(self, Self::Noun | Self::Name | Self::Pronoun)
    }

    pub(crate) fn flags(self) -> [bool; 6] {
        use Class::*;
        [Noun, Name, Pronoun, Verb, Adjective, Adverb].map(|class| class == self)
    }
}

/// How well two words match. Each field is at most 1.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Match {
    /// The aligner's lexical affinity.
    pub(crate) affinity: f32,
    /// The aligner's probability of a link, which also heeds word order.
    pub(crate) posterior: f32,
    /// The cosine of their static vectors.
    pub(crate) cosine: f32,
    /// The cosine of their vectors in context; 0 without an encoder.
    pub(crate) contextual: f32,
}

impl Match {
    /// How alike the two words are, wherever they stand: about 1 for a sure translation.
    pub(crate) fn likeness(self) -> f32 {
        let (table, vectors) = ((2.0 * self.affinity).min(1.0), self.cosine.max(0.0));
        0.7 * table.max(vectors) + 0.3 * table.min(vectors)
    }

    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            affinity: self.affinity.max(other.affinity),
            posterior: self.posterior.max(other.posterior),
            cosine: self.cosine.max(other.cosine),
            contextual: self.contextual.max(other.contextual),
        }
    }

    pub(crate) fn features(self) -> [f32; 4] {
        [2.0 * self.affinity, self.posterior, self.cosine, self.contextual]
    }
}

/// A word, and what the other side has for it.
#[derive(Clone)]
pub(crate) struct Word {
    pub(crate) class: Class,
    pub(crate) usage: Usage,
    /// From 0 for the commonest words to 1 for unknown ones.
    pub(crate) rarity: f32,
    /// 1 if the word has a vector, a half if its parts have, or 0.
    pub(crate) listed: f32,
    /// Its length, in letters or their worth.
    pub(crate) length: f32,
    /// The best of each measure over the other side's words.
    pub(crate) best: Match,
    /// The logarithm, scaled, of its probability of becoming the likeliest of those words.
    pub(crate) expected: f32,
    /// Its counterpart when words are matched one to one.
    pub(crate) partner: Option<usize>,
    /// How well it matches that counterpart.
    pub(crate) matched: Match,
    /// The log odds that the other side has no translation of it.
    pub(crate) missing: f32,
}

impl Word {
    /// The words of a sentence, and their vectors.
    pub(crate) fn all(sentence: &Sentence, usage: &[Usage]) -> (Vec<Self>, Vec<Option<Vector>>) {
        // The vectors would take another language's "die" and "chat" for English.
        let has_vectors = !sentence.profile().code.is_empty();
        let word = |(at, token): (usize, &Token)| {
            let class = Class::of(token);
            let vector = (has_vectors && class != Class::Punctuation).then(|| vector(token));
            (
                Self::new(token, class, usage.get(at), vector.as_ref().and_then(Option::as_ref)),
                vector.flatten(),
            )
        };
        sentence.tokens.iter().enumerate().map(word).unzip()
    }

    fn new(token: &Token, class: Class, usage: Option<&Usage>, vector: Option<&Vector>) -> Self {
        // A Chinese character says about as much as three letters.
        let length = token.norm.chars().map(|c| if is_ideograph(c) { 3.0 } else { 1.0 }).sum();
        let usage = usage.copied().unwrap_or_default();
        let bits = vector.map_or(RAREST - (1.0 + usage.count).log2(), |vector| vector.bits);
        Self {
            class,
            usage,
            rarity: bits.clamp(0.0, RAREST) / RAREST,
            listed: vector.map_or(0.0, |vector| if vector.whole { 1.0 } else { 0.5 }),
            length: if class == Class::Punctuation { 0.0 } else { length },
            best: Match::default(),
            expected: 0.0,
            partner: None,
            matched: Match::default(),
            missing: 0.0,
        }
    }

    /// The word's own nature, whatever the other side holds.
    pub(crate) fn nature(&self) -> [f32; 4] {
        let count = (1.0 + self.usage.count).ln() / 5.0;
        [2.0 * self.rarity - 1.0, self.listed, count, 2.0 * self.usage.linked - 1.0]
    }

    /// The features from which `missing` is estimated. They leave word order out.
    pub(crate) fn features(&self, partner: Option<&Self>, setting: [f32; 5]) -> Features {
        let lexical = |found: Match| [2.0 * found.affinity, found.cosine, found.contextual];
        let features = Features::new().with(self.nature()).with_flags(self.class.flags());
        let features = features.with_flags([self.class == Class::Function]).with(setting);
        let features = features.with(partner.map_or([0.0; 4], Self::nature)).with([
            self.expected,
            partner.map_or(0.0, |partner| partner.expectation(self.matched)),
            partner.map_or(0.0, |partner| (partner.rarity - self.rarity).abs() * 4.0),
            f32::from(partner.is_some_and(|partner| partner.class == self.class)),
        ]);
        features
            .with([self.length.min(15.0) / 8.0])
            .with(lexical(self.best))
            .with(lexical(self.matched))
    }

    /// An affinity is pointwise mutual information. With this word's frequency it gives the
    /// probability of this word as the other's translation, which tells a usual translation from
    /// a rare word that often stands nearby.
    pub(crate) fn expectation(&self, matching: Match) -> f32 {
        let log_probability = 10.0 * matching.affinity + (self.usage.count + 10.0).ln();
        if matching.affinity > 0.0 { (log_probability - 6.0).max(0.0) / 4.0 } else { 0.0 }
    }

    /// The part of `missing` that speaks for an error.
    pub(crate) fn doubt(&self) -> f32 {
        self.missing.max(0.0)
    }
}

pub(crate) fn is_ideograph(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
}

pub(crate) fn vector(token: &Token) -> Option<Vector> {
    if token.norm.starts_with(is_ideograph) {
        return Vector::of_parts(&token.norm);
    }
    Vector::of(&token.norm).or_else(|| Vector::of(&token.lemma))
}
