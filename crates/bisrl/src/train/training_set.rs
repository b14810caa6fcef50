//! Training of one language's role labellers, from its treebank and the parser's trees.

use bisrl_chunk::Chunker;
use bisrl_core::{Normalizer, Rolesets, Sentence};
use bisrl_dep_srl::WordLabeler;
use bisrl_phrase_srl::{Example, Origin, PhraseLabeler, Structure, YangLabeler};
use bisrl_syntax::Syntax;

use super::LanguageData;
use crate::Error;

/// With fewer sentences than this, Luo's weights stay too small for any to be pruned.
const FEW_SENTENCES: usize = 500;

/// Sentences with a parser's trees, each with its place in the treebank.
pub(super) type Parsed = Vec<(usize, Sentence)>;

/// A language's sentences as the role models learn from them.
pub(super) struct TrainingSet {
    /// The treebank, in the models' convention.
    pub(super) gold: Vec<Sentence>,
    pub(super) parsed: Parsed,
}

fn has_roles(sentence: &Sentence) -> bool {
    sentence.frames.iter().any(|frame| !frame.arguments.is_empty())
}

impl TrainingSet {
    /// Each sentence with its own tree and with the parser's. Sentences of a treebank that has no
    /// roles would teach that verbs are no predicates, so one with a verb but no frame is left out.
    fn examples(&self) -> Vec<Example<'_>> {
        let own = self.gold.iter().enumerate().map(|(at, sentence)| (at, sentence, Origin::Given));
        let parsed = self.parsed.iter().map(|(at, sentence)| (*at, sentence, Origin::Parsed));
        let labelled = |gold: &Sentence| {
            !gold.frames.is_empty() || (0..gold.len()).all(|word| !gold.is_verbal(word))
        };
        let examples = own.chain(parsed).filter(|&(at, ..)| labelled(&self.gold[at]));
        let example = |(at, sentence, origin)| {
            let mut example = Example::new(sentence, origin);
            example.treebank = Some(&self.gold[at]);
            example
        };
        examples.map(example).collect()
    }

    /// One copy of each sentence that has this kind of tree: the parser's, where there is one.
    fn as_in_use(&self, has_tree: fn(&Sentence) -> bool) -> Vec<&Sentence> {
        let parsed: Vec<_> =
            self.parsed.iter().map(|(_, sentence)| sentence).filter(|s| has_tree(s)).collect();
        if parsed.is_empty() {
            self.gold.iter().filter(|sentence| has_tree(sentence)).collect()
        } else {
            parsed
        }
    }

    pub(super) fn phrases(
        &self,
        structure: Structure,
        rolesets: &Rolesets,
    ) -> Result<Option<(PhraseLabeler, YangLabeler)>, Error> {
        let has_tree: fn(&Sentence) -> bool = match structure {
            Structure::Dependencies => |sentence| sentence.dependencies.is_some(),
            _ => |sentence| sentence.constituents.is_some(),
        };
        let in_use = self.as_in_use(has_tree);
        if !in_use.iter().any(|sentence| has_roles(sentence)) {
            return Ok(None);
        }
        let plain: Vec<_> =
            in_use.iter().map(|sentence| Example::new(sentence, Origin::Given)).collect();
        let (labeller, yang) = rayon::join(
            || PhraseLabeler::train(&self.examples(), structure, rolesets),
            || YangLabeler::train(&plain, structure, rolesets),
        );
        Ok(Some((labeller?, yang?)))
    }

    pub(super) fn words(
        &self,
        data: &LanguageData,
        syntax: Option<&Syntax>,
        rolesets: &Rolesets,
    ) -> Result<Option<(Chunker, WordLabeler)>, Error> {
        let in_use = self.as_in_use(|sentence| sentence.dependencies.is_some());
        if !in_use.iter().any(|sentence| has_roles(sentence)) {
            return Ok(None);
        }
        // The chunker reads the parser's tags, and learns the chunks of the treebank's trees.
        let mut tagged: Vec<_> =
            self.parsed.iter().map(|(at, sentence)| (sentence, &self.gold[*at])).collect();
        if tagged.is_empty() {
            tagged.extend(self.gold.iter().map(|gold| (gold, gold)));
        }
        let options = Chunker::default_options();
        let chunker = if data.chunks.is_empty() {
            let derived = tagged
                .iter()
                .filter_map(|&(sentence, gold)| Some((sentence, bisrl_chunk::derive(gold)?)));
            Chunker::train(derived, &options)?
        } else {
            let given: Vec<_> = data
                .chunks
                .iter()
                .map(|(sentence, chunks)| (described(sentence, syntax), chunks))
                .collect();
            Chunker::train(given.iter().map(|(sentence, chunks)| (sentence, chunks)), &options)?
        };
        let chunked = in_use.iter().map(|&sentence| (sentence, chunker.chunk(sentence)));
        let mut options = bisrl_dep_srl::TrainOptions::default();
        if in_use.len() < FEW_SENTENCES {
            options.prune = 0.0;
        }
        let luo = WordLabeler::train(chunked, rolesets, &options)?;
        Ok(Some((chunker, luo)))
    }
}

/// A treebank's sentence as the pipeline would present it to the labellers.
pub(super) fn described(sentence: &Sentence, syntax: Option<&Syntax>) -> Sentence {
    let mut sentence = sentence.clone();
    match syntax {
        Some(syntax) => {
            if sentence.is_empty() {
                syntax.tokenize(&mut sentence);
            }
            syntax.describe(&mut sentence);
            syntax.tag(&mut sentence);
        }
        None => Normalizer::default().normalize(&mut sentence.tokens),
    }
    sentence.profile().harmonize(&mut sentence);
    sentence
}
