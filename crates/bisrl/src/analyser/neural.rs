//! The analyser of the small network and of the pretrained encoder.

use std::borrow::Cow;

use bisrl_neural::Network;
use bisrl_syntax::Preprocessor;

use super::{Analyser, linear};
use crate::Error;
use crate::limits::{MAX_WORDS, within};
use crate::plan::{Plan, Stage};
use crate::side::{Side, is_raw};

/// From this probability on, the linear tagger is told that a word is a verb.
const SURE_VERB: f32 = 0.85;

pub(super) struct NeuralAnalyser<'a> {
    pub(super) plan: &'a Plan,
}

impl<'a> Analyser<'a> for NeuralAnalyser<'a> {
    fn analyse(&self, sides: &mut [&mut Side<'a>], last: Stage) -> Vec<Result<(), Error>> {
        let analyse = |side: &mut Side<'a>| {
            // A model of `en` serves `en-GB` and `eng`, so the networks are told the model's name.
            let name = Some(&side.language.lang)
                .filter(|name| !name.is_empty() && **name != side.sentence.lang);
            let given = name.map(|name| std::mem::replace(&mut side.sentence.lang, name.clone()));
            let result = self.run_networks(side, last);
            side.sentence.lang = given.unwrap_or_else(|| std::mem::take(&mut side.sentence.lang));
            result.and_then(|preprocessor| add_syntax(side, &preprocessor, self.plan, last))
        };
        sides.iter_mut().map(|side| analyse(side)).collect()
    }
}

impl<'a> NeuralAnalyser<'a> {
    /// Finds the words, and has each network read them. Where there are two, they vote on the words.
    fn run_networks(
        &self,
        side: &mut Side<'a>,
        last: Stage,
    ) -> Result<Cow<'a, Preprocessor>, Error> {
        let preprocessor = match side.language.preprocessor.get()? {
            Some(preprocessor) => Cow::Borrowed(preprocessor),
            None => Cow::Owned(Preprocessor::untrained(&side.sentence.lang)),
        };
        let encoder: Option<&Network> = self.plan.encoder.as_deref().map(|encoder| &**encoder);
        // A side that is not labelled may be in any language.
        let encoder =
            encoder.filter(|encoder| side.fixed.is_none() || encoder.knows(&side.sentence.lang));
        let mut joinable = None;
        if is_raw(&side.sentence) {
            joinable = Some(preprocessor.tokenize(&mut side.sentence))
                .filter(|joinable| !joinable.is_empty());
        } else {
            preprocessor.normalize(&mut side.sentence.tokens);
        }
        let scores = last >= Stage::Scores && side.needs_scores();
        let parses = !side.has_tree && !encoder.is_some_and(Network::parses);
        let network = if scores || parses || joinable.is_some() {
            self.plan.network(side.language)?
        } else {
            None
        };
        for (network, partner, analysis) in
            [(encoder, network, &mut side.by_encoder), (network, None, &mut side.by_network)]
        {
            let Some(network) = network else { continue };
            *analysis = Some(match joinable.take() {
                Some(joinable) => network.segment(&mut side.sentence, &joinable, partner)?,
                None => {
                    within(side.sentence.len(), "words", MAX_WORDS)?;
                    network.analyse(&side.sentence)?
                }
            });
        }
        if joinable.is_some() {
            let purpose = "a language without spaces that the model lacks";
            return Err(Error::MissingInput { purpose, what: "its tokens given" });
        }
        within(side.sentence.len(), "words", MAX_WORDS)?;
        Ok(preprocessor)
    }
}

/// Adds tags, lemmas and a tree from the first network that gives them. A side that has a tree is
/// completed by the linear models, whose labellers will read it.
fn add_syntax(
    side: &mut Side,
    preprocessor: &Preprocessor,
    plan: &Plan,
    last: Stage,
) -> Result<(), Error> {
    let (sentence, language) = (&mut side.sentence, side.language);
    let analyses = [side.by_encoder.as_ref(), side.by_network.as_ref()];
    if (!side.has_tree || !language.syntax.exists())
        && let Some(tree) =
            analyses.iter().flatten().find_map(|analysis| analysis.annotate(&mut sentence.tokens))
    {
        preprocessor.lemmatize(&mut sentence.tokens);
        if last != Stage::Alignment {
            sentence.dependencies.get_or_insert(tree);
        }
        // The phrase labeller reads the words' clusters.
        if last >= Stage::Scores && language.weights.blend(plan.mode(), false, false).linear > 0.0 {
            language.syntax.get()?.inspect(|syntax| syntax.describe(sentence));
        }
        return Ok(());
    }
    linear::find_words(side)?;
    let bare =
        side.sentence.tokens.iter().all(|token| token.tag().is_empty() && token.lemma.is_empty());
    if let (true, Some(syntax), Some(analysis)) = (bare, language.syntax.get()?, &side.by_encoder) {
        let probabilities = analysis.predicate_probabilities().iter().enumerate();
        let verbs: Vec<_> =
            probabilities.filter(|&(_, &p)| p > SURE_VERB).map(|(word, _)| word).collect();
        syntax.tag_with_verbs(&mut side.sentence, &verbs);
    }
    linear::tag(side)?;
    linear::parse(side, last)
}
