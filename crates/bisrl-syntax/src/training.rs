//! Trains a whole model. The parser learns from tags that were guessed by jackknifing, so that it
//! knows the tagger's mistakes.

use bisrl_core::{Profile, Sentence};
use bisrl_maxent::combine;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::lemmas::Lemmatizer;
use crate::lexicon::{Draft, Lexicon};
use crate::parser::Parser;
use crate::table::{extend_key, word_key};
use crate::tagger::{Tagger, Tagset, is_tagged};
use crate::tagging::Tagging;
use crate::tokenizer::Tokenizer;
use crate::vocabulary::Vocabulary;
use crate::{Error, Resources, Syntax, TrainOptions, clusters};

/// Neighbouring sentences share names and topics, so runs of up to this many share a fold.
const LONGEST_RUN: usize = 25;
/// With fewer sentences than this, jackknifed tags are mostly wrong, so the parser learns from
/// the treebank's own.
const FEWEST_FOR_GUESSED_TAGS: usize = 50;

impl Syntax {
    /// Trains a model. A sentence that is listed twice counts twice, and each teaches whichever of
    /// words, tags, lemmas and a tree it has. The result is the same for any number of threads.
    ///
    /// # Errors
    /// A sentence whose layers do not fit its words, or no sentence with both tags and a tree.
    pub fn train(
        lang: &str,
        treebank: &[Sentence],
        resources: &Resources,
        options: &TrainOptions,
    ) -> Result<Self, Error> {
        let tagged = Tagged::new(lang, treebank, resources, options)?;
        let parser = tagged.parser(None, options);
        Ok(tagged.finish(parser).0)
    }

    /// Trains the same model as [`train`](Self::train), and also returns the treebank as the model
    /// would annotate it if it were new: the same words and frames, with tags, lemmas and trees
    /// from models that were trained on neither the sentence nor a copy of it.
    ///
    /// # Errors
    /// As for [`train`](Self::train).
    pub fn train_jackknifed(
        lang: &str,
        treebank: &[Sentence],
        resources: &Resources,
        options: &TrainOptions,
    ) -> Result<(Self, Vec<Sentence>), Error> {
        let tagged = Tagged::new(lang, treebank, resources, options)?;
        let (parser, parsers) = tagged.folds.train(|held_out| tagged.parser(held_out, options));
        let folds = tagged.folds.of.clone();
        let (syntax, mut sentences) = tagged.finish(parser);
        sentences.par_iter_mut().zip(folds).for_each(|(sentence, fold)| {
            sentence.dependencies = parsers[fold].parse(&sentence.tokens, &syntax.vocabulary);
        });
        Ok((syntax, sentences))
    }
}

/// All of a model but its parser, and the treebank with guessed tags and gold trees.
struct Tagged {
    vocabulary: Vocabulary,
    tokenizer: Tokenizer,
    tagging: Tagging,
    folds: Folds,
    sentences: Vec<Sentence>,
    /// A very small treebank with its own tags.
    gold: Option<Vec<Sentence>>,
}

impl Tagged {
    fn new(
        lang: &str,
        treebank: &[Sentence],
        resources: &Resources,
        options: &TrainOptions,
    ) -> Result<Self, Error> {
        let profile = Profile::of(lang);
        let mut sentences = prepare(treebank, profile, resources)?;
        let tagset = Tagset::new(sentences.iter().flat_map(|sentence| &sentence.tokens))?;
        let (tokenizer, lexicon) = learn_words(&sentences, profile, resources, options);
        let normalizer = resources.normalizer.clone();
        let vocabulary = Vocabulary { lang: lang.into(), normalizer, lexicon, tagset };

        tracing::info!(lang, "training the taggers");
        let folds = Folds::new(&sentences, options.folds);
        let (tagging, taggings) = folds.train(|held_out| {
            let tokens: Vec<_> = folds.without(held_out, &sentences).map(|s| &*s.tokens).collect();
            let Vocabulary { tagset, lexicon, .. } = &vocabulary;
            let tagger = Tagger::train(&tokens, tagset, lexicon, profile.spaced, options);
            Tagging { tagger, lemmatizer: Lemmatizer::train(tokens.iter().copied().flatten()) }
        });
        sentences.iter_mut().for_each(|sentence| vocabulary.describe(&mut sentence.tokens));
        let gold = (sentences.len() < FEWEST_FOR_GUESSED_TAGS).then(|| sentences.clone());
        sentences.par_iter_mut().zip(&folds.of).for_each(|(sentence, &fold)| {
            for token in &mut sentence.tokens {
                (token.upos, token.xpos, token.lemma) = Default::default();
            }
            taggings[fold].tag(&mut sentence.tokens, &vocabulary);
        });
        Ok(Self { vocabulary, tokenizer, tagging, folds, sentences, gold })
    }

    fn parser(&self, held_out: Option<usize>, options: &TrainOptions) -> Parser {
        tracing::info!(lang = self.vocabulary.lang, held_out, "training a parser");
        let sentences = self.gold.as_ref().unwrap_or(&self.sentences);
        let treebank: Vec<_> = self.folds.without(held_out, sentences).collect();
        let epochs = if held_out.is_some() { options.epochs.div_ceil(2) } else { options.epochs };
        Parser::train(&treebank, &self.vocabulary, &TrainOptions { epochs, ..options.clone() })
    }

    fn finish(self, parser: Parser) -> (Syntax, Vec<Sentence>) {
        let Self { vocabulary, tokenizer, tagging, sentences, .. } = self;
        (Syntax { vocabulary, tokenizer, tagging, parser }, sentences)
    }
}

/// The treebank in the models' spelling and convention.
fn prepare(
    treebank: &[Sentence],
    profile: &Profile,
    resources: &Resources,
) -> Result<Vec<Sentence>, Error> {
    let mut sentences = treebank.to_vec();
    for (index, sentence) in sentences.iter_mut().enumerate() {
        sentence.validate().map_err(|cause| Error::Sentence { index, cause })?;
        for token in &mut sentence.tokens {
            token.norm = resources.normalizer.text(&token.form);
            token.lemma = resources.normalizer.text(&token.lemma);
        }
        profile.harmonize(sentence);
    }
    let usable = |s: &Sentence| s.dependencies.is_some() && s.tokens.iter().any(is_tagged);
    if sentences.iter().any(usable) { Ok(sentences) } else { Err(Error::NoTrees) }
}

/// Trains the tokeniser, then clusters the words that it finds in the unlabelled text.
fn learn_words(
    treebank: &[Sentence],
    profile: &Profile,
    resources: &Resources,
    options: &TrainOptions,
) -> (Tokenizer, Lexicon) {
    tracing::info!("training the tokeniser");
    let mut draft = Draft::new(resources, treebank, !profile.spaced);
    let lexicon = draft.lexicon();
    let tokenizer = Tokenizer::train(profile, treebank, resources, &lexicon, options);

    tracing::info!("clustering words");
    let keys = |line: &String| -> Vec<u64> {
        let (text, _) = resources.normalizer.characters(line);
        let words = tokenizer.words(&text, &lexicon).into_iter();
        words.map(|word| text[word.range()].iter().copied().fold(0, extend_key)).collect()
    };
    let mut lines: Vec<_> = resources.unlabelled.par_iter().map(keys).collect();
    lines.extend(treebank.iter().map(|s| s.tokens.iter().map(|t| word_key(&t.norm)).collect()));
    lines.sort_unstable();
    lines.dedup();
    for (key, cluster) in clusters::cluster(&lines) {
        draft.set_cluster(key, cluster);
    }
    (tokenizer, draft.lexicon())
}

/// A division of the treebank in which the copies of a sentence lie together.
struct Folds {
    count: usize,
    of: Vec<usize>,
}

impl Folds {
    fn new(treebank: &[Sentence], count: usize) -> Self {
        let mut numbers = FxHashMap::default();
        let number = |sentence: &Sentence| {
            let key = sentence.tokens.iter().map(|token| word_key(&token.norm)).fold(0, combine);
            let next = numbers.len();
            *numbers.entry(key).or_insert(next)
        };
        let distinct: Vec<_> = treebank.iter().map(number).collect();
        let count = count.max(2).min(numbers.len());
        let run = (numbers.len() / count / 10).clamp(1, LONGEST_RUN);
        Self { count, of: distinct.into_iter().map(|number| number / run % count).collect() }
    }

    fn without<'a>(
        &'a self,
        held_out: Option<usize>,
        treebank: &'a [Sentence],
    ) -> impl Iterator<Item = &'a Sentence> {
        let kept = treebank.iter().zip(&self.of).filter(move |(_, fold)| Some(**fold) != held_out);
        kept.map(|(sentence, _)| sentence)
    }

    /// A model of the whole treebank, and one without each fold.
    fn train<T: Send>(&self, train: impl Fn(Option<usize>) -> T + Sync) -> (T, Vec<T>) {
        let parts = || (0..self.count).into_par_iter().map(|fold| train(Some(fold))).collect();
        rayon::join(|| train(None), parts)
    }
}
