//! What a model is trained on.

use bisrl_core::{Chunk, GoldLink, Pair, Rolesets, Sentence};
use bisrl_syntax::Resources;

/// The data of one language. Any of it may be empty: the model gets the parts that it allows.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct LanguageData {
    /// The language's code.
    pub lang: String,
    /// Sentences with dependency or phrase-structure trees. Their frames teach the roles.
    pub treebank: Vec<Sentence>,
    /// The same sentences and frames with a parser's trees. Where these are given, the role
    /// models learn from them, and no parser is jackknifed.
    pub automatic: Vec<Sentence>,
    /// Held-out sentences with frames, on which the views' weights are tuned.
    pub dev: Vec<Sentence>,
    /// Tagged sentences with their chunks. Without these, chunks are derived from the trees.
    pub chunks: Vec<(Sentence, Vec<Chunk>)>,
    /// The frame files.
    pub rolesets: Rolesets,
    /// Word lists, unlabelled text and character variants. The unlabelled pairs' text is added.
    pub resources: Resources,
}

impl LanguageData {
    /// No data yet for this language.
    pub fn new(lang: impl Into<String>) -> Self {
        Self { lang: lang.into(), ..Self::default() }
    }
}

/// A pair with trees and frames on both sides.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LabelledPair {
    /// The pair. Its word alignment is used if it has one.
    pub pair: Pair,
    /// Its predicates and arguments that correspond; `None` derives them from the alignment.
    pub links: Option<Vec<GoldLink>>,
}

impl LabelledPair {
    /// A pair with or without its links.
    pub fn new(pair: Pair, links: Option<Vec<GoldLink>>) -> Self {
        Self { pair, links }
    }
}

/// The data of one language or two. In every pair, the source is in the first.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Corpus {
    /// The languages.
    pub languages: Vec<LanguageData>,
    /// Labelled pairs. Their sentences join the two treebanks.
    pub pairs: Vec<LabelledPair>,
    /// Held-out labelled pairs, on which the views' weights and the languages' pull are tuned.
    pub dev_pairs: Vec<LabelledPair>,
    /// Unlabelled pairs, raw or tokenised, which teach the word aligner.
    pub unlabelled: Vec<Pair>,
    /// Source words, each with a gloss in the target language.
    pub dictionary: Vec<(String, String)>,
}

impl Corpus {
    /// A language's sentences among some pairs.
    pub(super) fn sides<'a>(
        pairs: impl IntoIterator<Item = &'a Pair>,
        lang: &'a str,
    ) -> impl Iterator<Item = &'a Sentence> {
        pairs.into_iter().flat_map(Pair::sides).filter(move |sentence| sentence.lang == lang)
    }
}
