//! Format 1, which is only read: the whole model in one block of bincode.
//!
//! Bincode is positional, so nothing here may change, nor any stored type that is named here.

use bisrl_arg_align::{ArgumentAligner, RewardWeights};
use bisrl_chunk::Chunker;
use bisrl_core::Rolesets;
use bisrl_dep_srl::WordLabeler;
use bisrl_phrase_srl::{PhraseLabeler, YangLabeler};
use bisrl_syntax::Syntax;
use bisrl_word_align::Aligner;
use serde::Deserialize;

use super::{
    AgreementWeights, BilingualModel, BlendWeights, Contents, Language, ModelError, Part,
    PhraseLabellers, ViewWeights, packing,
};

#[derive(Deserialize)]
struct Model {
    credits: String,
    languages: Vec<StoredLanguage>,
    pairs: Vec<StoredPair>,
}

#[derive(Deserialize)]
struct StoredLanguage {
    lang: String,
    syntax: Option<Syntax>,
    rolesets: Rolesets,
    dependencies: Option<(PhraseLabeler, YangLabeler)>,
    constituents: Option<(PhraseLabeler, YangLabeler)>,
    words: Option<(Chunker, WordLabeler)>,
    /// For given trees and for parsed ones: the three views and a bias; then, for the accurate
    /// mode, the weights of that sum and of the encoder, and another bias.
    weights: [([f32; 4], [f32; 3]); 2],
}

#[derive(Deserialize)]
struct StoredPair {
    langs: [String; 2],
    words: Aligner,
    arguments: ArgumentAligner,
    agreement: [(RewardWeights, Option<f32>); 2],
}

pub(super) fn decode(body: &[u8]) -> Result<Contents, ModelError> {
    let Model { credits, languages, pairs } = packing::unpack(body)?;
    Ok(Contents {
        credits,
        languages: languages.into_iter().map(language).collect(),
        pairs: pairs.into_iter().map(pair).collect(),
    })
}

fn language(stored: StoredLanguage) -> Language {
    let (chunker, luo) = stored.words.unzip();
    let mut language = Language {
        lang: stored.lang,
        preprocessor: Part::new(stored.syntax.as_ref().map(Syntax::preprocessor)),
        syntax: Part::new(stored.syntax),
        rolesets: Part::new(Some(stored.rolesets).filter(|rolesets| !rolesets.is_empty())),
        dependencies: PhraseLabellers::new(stored.dependencies),
        constituents: PhraseLabellers::new(stored.constituents),
        chunker: Part::new(chunker),
        luo: Part::new(luo),
        ..Language::default()
    };
    language.weights.views = stored.weights.map(|([phrase, dependency, chunk, bias], _)| {
        ViewWeights { phrase, dependency, chunk, bias }
    });
    language.weights.accurate = stored.weights.map(|(_, [linear, encoder, bias])| BlendWeights {
        linear,
        network: 0.0,
        encoder,
        bias,
    });
    language
}

fn pair(StoredPair { langs, words, arguments, agreement }: StoredPair) -> BilingualModel {
    let mut pair = BilingualModel {
        langs,
        arguments: Part::new(Some(arguments)),
        ..BilingualModel::default()
    };
    pair.set_word_aligner(words);
    pair.agreement.linear =
        agreement.map(|(rewards, projection)| AgreementWeights { rewards, projection });
    pair.agreement.accurate.clone_from(&pair.agreement.linear);
    pair
}
