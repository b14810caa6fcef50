//! Adds small networks to a language, and trains on their output what reads it.

use bisrl_core::{Pair, Sentence};
use bisrl_phrase_srl::{Example, Origin, SenseRanker, Structure, YangLabeler};

use super::{LanguageData, Training, run_all};
use crate::model::{Contents, Language, Part, Weights};
use crate::plan::Stage;
use crate::{Error, Options, Use};

impl Training<'_> {
    pub(super) fn add_networks(
        &self,
        language: &mut Language,
        data: &LanguageData,
        treebank: &[Sentence],
    ) -> Result<(), Error> {
        if data.network.is_none() && data.fast_network.is_none() {
            return Ok(());
        }
        language.set_networks(
            [&data.network, &data.fast_network].map(|file| file.clone().map(Into::into)),
        );
        language.check_networks()?;
        language.weights = Weights { views: language.weights.views, ..Weights::default() };
        let sentences = with_both_trees(language, treebank)?;
        if sentences.is_empty() {
            return Ok(());
        }
        if sentences.iter().flat_map(|sentence| &sentence.frames).any(|frame| frame.sense() != "XX")
        {
            let rolesets =
                [&data.aliases, &data.rolesets].into_iter().find(|rolesets| !rolesets.is_empty());
            let rolesets = rolesets.map_or_else(|| language.rolesets(), Ok)?.clone();
            language.senses = Part::new(SenseRanker::train(&examples(&sentences), rolesets)?);
        }
        // The network's trees alone, since its errors are what Yang's labeller will meet.
        let mut parsed: Vec<_> = sentences.into_iter().skip(1).step_by(2).collect();
        for sentence in &mut parsed {
            let frames = std::mem::take(&mut sentence.frames).into_iter();
            sentence.frames = frames.filter(|frame| sentence.is_verbal(frame.predicate)).collect();
        }
        let yang =
            YangLabeler::train(&examples(&parsed), Structure::Dependencies, language.rolesets()?)?;
        language.dependencies.yang = Part::new(Some(yang));
        Ok(())
    }
}

fn examples(sentences: &[Sentence]) -> Vec<Example<'_>> {
    sentences.iter().map(|sentence| Example::new(sentence, Origin::Parsed)).collect()
}

/// Each sentence that has roles twice: with its own tags and tree, then with the network's.
fn with_both_trees(language: &Language, treebank: &[Sentence]) -> Result<Vec<Sentence>, Error> {
    let usable = |sentence: &&Sentence| {
        sentence.dependencies.is_some()
            && sentence.frames.iter().any(|frame| !frame.arguments.is_empty())
    };
    let pairs: Vec<_> = treebank
        .iter()
        .filter(usable)
        .map(|sentence| Pair::new("", sentence.clone(), None))
        .collect();
    let model = Contents { languages: vec![language.clone()], ..Contents::default() };
    let options = Options { keep: [Some(Use::Tokens); 2], ..Options::default() };
    let (parsed, preprocessor) =
        (run_all(&model, &options, None, &pairs, Stage::Trees)?, language.preprocessor.get()?);
    let mut sentences = Vec::with_capacity(2 * pairs.len());
    for (Pair { source: mut own, .. }, parsed) in pairs.into_iter().zip(parsed) {
        // A sentence that the pipeline refuses, such as one in another script, teaches nothing.
        let Ok(Pair { source: mut parsed, .. }) = parsed else { continue };
        preprocessor.inspect(|preprocessor| preprocessor.normalize(&mut own.tokens));
        own.profile().harmonize(&mut own);
        parsed.frames.clone_from(&own.frames);
        sentences.extend([own, parsed]);
    }
    Ok(sentences)
}
