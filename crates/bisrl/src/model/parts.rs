//! What a model file holds. Any change here needs a new format version.

use bisrl_arg_align::{ArgumentAligner, RewardWeights};
use bisrl_chunk::Chunker;
use bisrl_core::{Profile, Rolesets};
use bisrl_dep_srl::WordLabeler;
use bisrl_phrase_srl::{PhraseLabeler, YangLabeler};
use bisrl_syntax::Syntax;
use bisrl_word_align::Aligner;
use serde::{Deserialize, Serialize};

use crate::Error;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Contents {
    pub(crate) credits: String,
    pub(crate) languages: Vec<Language>,
    pub(crate) bridges: Vec<Bridge>,
}

/// What is known of one language.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Language {
    pub(crate) lang: String,
    pub(crate) syntax: Option<Syntax>,
    pub(crate) rolesets: Rolesets,
    /// The labellers over dependency trees.
    pub(crate) phrases: Option<Phrases>,
    /// The labellers over phrase-structure trees.
    pub(crate) constituents: Option<Phrases>,
    pub(crate) words: Option<WordLabelers>,
    /// The weights of the views on given trees, then on our parser's.
    pub(crate) weights: [ViewWeights; 2],
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Phrases {
    pub(crate) labeller: PhraseLabeler,
    pub(crate) yang: YangLabeler,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct WordLabelers {
    pub(crate) chunker: Chunker,
    pub(crate) luo: WordLabeler,
}

/// A role's score is the weighted sum of the views' scores, plus `bias`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct ViewWeights {
    pub(crate) phrase: f32,
    pub(crate) dependency: f32,
    pub(crate) chunk: f32,
    pub(crate) bias: f32,
    /// In the accurate mode, the weights of that sum and of the encoder's score, and a new bias.
    pub(crate) accurate: [f32; 3],
}

impl Default for ViewWeights {
    fn default() -> Self {
        Self { phrase: 1.0, dependency: 0.0, chunk: 0.0, bias: 0.75, accurate: [0.45, 0.6, 0.35] }
    }
}

/// What is known of a pair of languages, in one order. The default suits any pair, poorly, and
/// two sentences of one language well.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Bridge {
    pub(crate) langs: [String; 2],
    pub(crate) words: Aligner,
    pub(crate) arguments: ArgumentAligner,
    /// The pull between given trees, then where a tree is our parser's.
    pub(crate) pulls: [Pull; 2],
}

/// How strongly each language pulls on the other.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pull {
    pub(crate) rewards: RewardWeights,
    /// Projection's least probability of identification; `None` leaves projection out.
    pub(crate) projection: Option<f32>,
}

/// Whether a model's language serves a tag: `en` serves `en-GB`, and `zh` serves `cmn`.
fn serves(known: &str, lang: &str) -> bool {
    let primary = lang.split(['-', '_']).next().unwrap_or(lang);
    known.eq_ignore_ascii_case(lang)
        || known.eq_ignore_ascii_case(primary)
        || !known.is_empty() && known == Profile::of(lang).code
}

impl Contents {
    pub(crate) fn language(&self, lang: &str) -> Result<&Language, Error> {
        let exact = self.languages.iter().find(|language| language.lang == lang);
        let found =
            exact.or_else(|| self.languages.iter().find(|language| serves(&language.lang, lang)));
        found.ok_or_else(|| Error::UnknownLanguage {
            lang: lang.to_owned(),
            known: self.languages.iter().map(|language| language.lang.clone()).collect(),
        })
    }

    pub(crate) fn bridge(&self, source: &str, target: &str) -> Option<&Bridge> {
        self.bridges
            .iter()
            .find(|bridge| serves(&bridge.langs[0], source) && serves(&bridge.langs[1], target))
    }
}

impl Language {
    /// A part that the model may lack.
    pub(crate) fn require<'a, T>(
        &self,
        part: &'a Option<T>,
        name: &'static str,
    ) -> Result<&'a T, Error> {
        part.as_ref().ok_or_else(|| Error::MissingPart { lang: self.lang.clone(), part: name })
    }
}
