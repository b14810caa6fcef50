//! What a model is trained on.

use std::path::Path;

use bisrl_core::{Chunk, Glossary, GoldLink, Pair, Rolesets, Sentence};
use bisrl_io::{Encoding, read_aliases, read_frames, read_glossary};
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
    /// The same with the nouns and adjectives that evoke each roleset, for a network's predicates.
    pub aliases: Rolesets,
    /// What the rolesets and their roles mean.
    pub glossary: Glossary,
    /// A network file from `bisrl-distil`, which then labels in place of the linear models. If the
    /// base model has the language, its linear models are kept as they are.
    pub network: Option<Vec<u8>>,
    /// A smaller one, for the fast mode.
    pub fast_network: Option<Vec<u8>>,
    /// Word lists, unlabelled text and character variants. The unlabelled pairs' text is added.
    pub resources: Resources,
}

impl LanguageData {
    /// No data yet for this language.
    pub fn new(lang: impl Into<String>) -> Self {
        Self { lang: lang.into(), ..Self::default() }
    }

    /// Takes the rolesets, their aliases and their meanings from frame XML: a file, a folder or a
    /// `.tar.gz`.
    ///
    /// # Errors
    /// If they cannot be read.
    pub fn read_frames(&mut self, path: &Path, encoding: Encoding) -> Result<(), bisrl_io::Error> {
        self.rolesets = read_frames(path, encoding)?;
        self.aliases = read_aliases(path, encoding)?;
        self.glossary = read_glossary(path, encoding)?;
        Ok(())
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
    /// Held-out labelled pairs, on which the views' weights and the languages' agreement are tuned.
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
