//! What a model holds.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use bisrl_arg_align::ArgumentAligner;
use bisrl_chunk::Chunker;
use bisrl_core::{Frame, Glossary, Profile, Rolesets, Sentence};
use bisrl_dep_srl::WordLabeler;
use bisrl_phrase_srl::{PhraseLabeler, SenseRanker, YangLabeler};
use bisrl_syntax::{Preprocessor, Syntax};
use bisrl_word_align::Aligner;
use bytes::Bytes;

use super::part::{AnyPart, Part, SmallNetwork, Stored, WordAligner};
use super::weights::{Agreement, Weights};
use crate::Error;

#[derive(Clone, Default)]
pub(crate) struct Contents {
    pub(crate) credits: String,
    pub(crate) languages: Vec<Language>,
    pub(crate) pairs: Vec<BilingualModel>,
}

/// What is known of one language.
#[derive(Clone, Default)]
pub(crate) struct Language {
    pub(crate) lang: String,
    /// The relations, without subtypes, of the trees that it learned from. Empty if unknown.
    pub(crate) relations: BTreeSet<String>,
    pub(crate) weights: Weights,
    pub(crate) preprocessor: Part<Preprocessor>,
    pub(crate) network: Part<SmallNetwork>,
    pub(crate) fast_network: Part<SmallNetwork>,
    /// Chooses the rolesets of the networks' predicates.
    pub(crate) senses: Part<SenseRanker>,
    pub(crate) glossary: Part<Glossary>,
    pub(crate) syntax: Part<Syntax>,
    pub(crate) rolesets: Part<Rolesets>,
    pub(crate) dependencies: PhraseLabellers,
    pub(crate) constituents: PhraseLabellers,
    pub(crate) chunker: Part<Chunker>,
    pub(crate) luo: Part<WordLabeler>,
}

/// The labellers over one kind of tree.
#[derive(Clone, Default)]
pub(crate) struct PhraseLabellers {
    pub(crate) labeller: Part<PhraseLabeler>,
    pub(crate) yang: Part<YangLabeler>,
}

/// What is known of a pair of languages, in one order. The default suits any pair, poorly, and
/// two sentences of one language well.
#[derive(Clone, Default)]
pub(crate) struct BilingualModel {
    pub(crate) langs: [String; 2],
    pub(crate) agreement: Agreement,
    pub(crate) words: Part<WordAligner>,
    pub(crate) arguments: Part<ArgumentAligner>,
}

/// A part with its key in the model file, which never changes, and its name for people.
pub(super) type NamedPart<'a> = (&'static str, &'static str, &'a mut dyn AnyPart);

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

    pub(crate) fn pair(&self, source: &str, target: &str) -> Option<&BilingualModel> {
        self.pairs
            .iter()
            .find(|pair| serves(&pair.langs[0], source) && serves(&pair.langs[1], target))
    }
}

impl Language {
    pub(super) fn parts(&mut self) -> Vec<NamedPart<'_>> {
        vec![
            ("preprocessor", "spelling, tokens and lemmas", &mut self.preprocessor),
            ("network", "network", &mut self.network),
            ("fast-network", "fast network", &mut self.fast_network),
            ("senses", "sense ranker", &mut self.senses),
            ("glossary", "meanings of roles", &mut self.glossary),
            ("syntax", "words, tags and trees", &mut self.syntax),
            ("rolesets", "rolesets", &mut self.rolesets),
            ("phrases", "phrase labeller", &mut self.dependencies.labeller),
            ("yang", "Yang's labeller", &mut self.dependencies.yang),
            ("constituents", "labeller of phrase-structure trees", &mut self.constituents.labeller),
            (
                "yang-constituents",
                "Yang's, for phrase-structure trees",
                &mut self.constituents.yang,
            ),
            ("chunker", "chunker", &mut self.chunker),
            ("luo", "Luo's labellers", &mut self.luo),
        ]
    }

    pub(crate) fn set_networks(&mut self, files: [Option<Bytes>; 2]) {
        for (part, file) in [&mut self.network, &mut self.fast_network].into_iter().zip(files) {
            *part = Part::default();
            file.into_iter().for_each(|file| part.set_bytes(file));
        }
    }

    pub(crate) fn check_networks(&self) -> Result<(), Error> {
        let networks = [self.network.get()?, self.fast_network.get()?];
        if networks.into_iter().flatten().any(|network| !network.0.knows(&self.lang)) {
            return Err(Error::BadOption("a network is given for another language than its own"));
        }
        match networks {
            [None, Some(_)] => {
                Err(Error::BadOption("a fast network needs a default one beside it"))
            }
            _ => Ok(()),
        }
    }

    /// A part that the model may lack, and what to call it if it does.
    pub(crate) fn require<'a, T: Stored>(
        &self,
        part: &'a Part<T>,
        name: &'static str,
    ) -> Result<&'a T, Error> {
        part.get()?.ok_or_else(|| self.lacks(name))
    }

    pub(crate) fn lacks(&self, part: &'static str) -> Error {
        Error::MissingPart { lang: self.lang.clone(), part }
    }

    /// A sentence with these frames, and the meanings of their roles.
    pub(crate) fn explained(
        &self,
        mut sentence: Sentence,
        frames: Vec<Frame>,
    ) -> Result<Sentence, Error> {
        sentence.frames = frames;
        if !sentence.frames.is_empty() {
            self.glossary.get()?.inspect(|glossary| glossary.explain(&mut sentence));
        }
        Ok(sentence)
    }

    pub(crate) fn rolesets(&self) -> Result<&Rolesets, Error> {
        static NONE: LazyLock<Rolesets> = LazyLock::new(Rolesets::default);
        Ok(self.rolesets.get()?.unwrap_or(&NONE))
    }
}

impl PhraseLabellers {
    pub(crate) fn new(both: Option<(PhraseLabeler, YangLabeler)>) -> Self {
        let (labeller, yang) = both.unzip();
        Self { labeller: Part::new(labeller), yang: Part::new(yang) }
    }
}

impl BilingualModel {
    pub(super) fn parts(&mut self) -> Vec<NamedPart<'_>> {
        vec![
            ("words", "word aligner", &mut self.words),
            ("arguments", "argument aligner", &mut self.arguments),
        ]
    }

    pub(crate) fn set_word_aligner(&mut self, aligner: Aligner) {
        self.words = Part::new(Some(WordAligner(aligner)));
    }

    pub(crate) fn word_aligner(&self) -> Result<&Aligner, Error> {
        static UNTRAINED: LazyLock<Aligner> = LazyLock::new(Aligner::default);
        Ok(self.words.get()?.map_or_else(|| &*UNTRAINED, |aligner| &aligner.0))
    }

    pub(crate) fn argument_aligner(&self) -> Result<&ArgumentAligner, Error> {
        static UNTRAINED: LazyLock<ArgumentAligner> = LazyLock::new(ArgumentAligner::default);
        Ok(self.arguments.get()?.unwrap_or_else(|| &UNTRAINED))
    }
}
