//! A model's parts, for programs that import one of the crates under this one.

use bisrl_arg_align::ArgumentAligner;
use bisrl_chunk::Chunker;
use bisrl_core::{Glossary, Rolesets};
use bisrl_dep_srl::WordLabeler;
use bisrl_neural::Network;
use bisrl_phrase_srl::{PhraseLabeler, Structure, YangLabeler};
use bisrl_syntax::{Preprocessor, Syntax};
use bisrl_word_align::Aligner;

use super::part::Stored;
use super::{BilingualModel, Language, Model, Part, PhraseLabellers};
use crate::Error;

/// Each of these fails if the model lacks the language or the part, or if the part is malformed.
///
/// The linear labellers and the chunker read sentences that [`syntax`](Self::syntax) has annotated.
impl Model {
    fn part<'a, T: Stored>(
        &'a self,
        lang: &str,
        name: &'static str,
        part: impl FnOnce(&'a Language) -> &'a Part<T>,
    ) -> Result<&'a T, Error> {
        let language = self.0.language(lang)?;
        language.require(part(language), name)
    }

    fn pair(&self, source: &str, target: &str) -> Result<&BilingualModel, Error> {
        let missing =
            || Error::MissingPart { lang: format!("{source},{target}"), part: "aligners" };
        self.0.pair(source, target).ok_or_else(missing)
    }

    /// The codes of the model's languages.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.0.languages.iter().map(|language| &*language.lang)
    }

    /// The small network, of `bisrl-neural`.
    pub fn network(&self, lang: &str) -> Result<&Network, Error> {
        Ok(&self.part(lang, "network", |language| &language.network)?.0)
    }

    /// The tokens and lemmas that go with the network, of `bisrl-syntax`.
    pub fn preprocessor(&self, lang: &str) -> Result<&Preprocessor, Error> {
        self.part(lang, "tokeniser", |language| &language.preprocessor)
    }

    /// The tokeniser, tagger and parser of `bisrl-syntax`.
    pub fn syntax(&self, lang: &str) -> Result<&Syntax, Error> {
        self.part(lang, "parser", |language| &language.syntax)
    }

    /// The chunker of `bisrl-chunk`.
    pub fn chunker(&self, lang: &str) -> Result<&Chunker, Error> {
        self.part(lang, "chunker", |language| &language.chunker)
    }

    /// The rolesets that the phrase labellers were trained with.
    pub fn rolesets(&self, lang: &str) -> Result<&Rolesets, Error> {
        self.0.language(lang)?.rolesets()
    }

    /// What the rolesets and their roles mean, if the model was trained with frame files.
    pub fn glossary(&self, lang: &str) -> Result<Option<&Glossary>, Error> {
        self.0.language(lang)?.glossary.get()
    }

    /// The phrase labeller of `bisrl-phrase-srl`, for one kind of tree.
    pub fn phrase_labeler(&self, lang: &str, trees: Structure) -> Result<&PhraseLabeler, Error> {
        self.part(lang, "phrase labeller", |language| &labellers(language, trees).labeller)
    }

    /// Yang's labeller, of `bisrl-phrase-srl`, for one kind of tree.
    pub fn yang_labeler(&self, lang: &str, trees: Structure) -> Result<&YangLabeler, Error> {
        self.part(lang, "labeller of Yang's", |language| &labellers(language, trees).yang)
    }

    /// Luo's two labellers, of `bisrl-dep-srl`.
    pub fn word_labeler(&self, lang: &str) -> Result<&WordLabeler, Error> {
        self.part(lang, "word labellers", |language| &language.luo)
    }

    /// The word aligner of `bisrl-word-align`. The languages are in the order of training.
    pub fn word_aligner(&self, source: &str, target: &str) -> Result<&Aligner, Error> {
        self.pair(source, target)?.word_aligner()
    }

    /// The aligner of `bisrl-arg-align`. The languages are in the order of training.
    pub fn argument_aligner(&self, source: &str, target: &str) -> Result<&ArgumentAligner, Error> {
        self.pair(source, target)?.argument_aligner()
    }
}

fn labellers(language: &Language, trees: Structure) -> &PhraseLabellers {
    if trees == Structure::Constituents { &language.constituents } else { &language.dependencies }
}
