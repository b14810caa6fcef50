use std::cell::RefCell;
use std::collections::BTreeSet;

use bisrl_core::{Chunk, Sentence};
use bisrl_crf::{Corpus, Crf, Lattice, Method, TrainOptions};
use bisrl_maxent::Binary;
use serde::{Deserialize, Serialize};

use crate::features::Words;
use crate::heads::{self, Corrections};
use crate::{Error, iob2};

thread_local! {
    static LATTICE: RefCell<Lattice> = RefCell::default();
}

/// A trained chunker for one language.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Model")]
pub struct Chunker(Model);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Model {
    /// The CRF's labels: `O`, then whether the tag is `I`, with the chunk type.
    tags: Vec<Option<(bool, String)>>,
    crf: Crf,
    heads: Option<Binary>,
}

impl Chunker {
    /// Options that suit a treebank: quick to train, and small.
    pub fn default_options() -> TrainOptions {
        let mut options = TrainOptions::default();
        options.method = Method::Adagrad { epochs: 5, rate: 0.15, dropout: 0.1 };
        (options.variance, options.prune) = (4.0, 0.3);
        options
    }

    /// Trains on tagged sentences with their chunks, from [`derive`](crate::derive) or
    /// [`from_iob2`](crate::from_iob2). Heads follow the language's head rules; where the given
    /// heads depart from those, the chunker learns to depart likewise.
    ///
    /// # Errors
    /// If there are no words, an option is out of range, or chunks do not fit their sentence.
    pub fn train<'a, C: AsRef<[Chunk]>>(
        corpus: impl IntoIterator<Item = (&'a Sentence, C)>,
        options: &TrainOptions,
    ) -> Result<Self, Error> {
        let corpus: Vec<_> = corpus.into_iter().collect();
        let mut tagged = Vec::new();
        for (index, (sentence, chunks)) in corpus.iter().enumerate() {
            tagged.push(tags_of(chunks.as_ref(), sentence.len()).ok_or(Error::BadChunks(index))?);
        }
        let mut tags = BTreeSet::from([None]);
        tags.extend(tagged.iter().flatten().copied());
        let tags = Vec::from_iter(tags);

        let (mut sequences, mut corrections) = (Corpus::new(tags.len()), Corrections::new());
        for ((sentence, chunks), own) in corpus.iter().zip(&tagged) {
            let words = Words::new(sentence);
            let labels: Vec<_> =
                own.iter().map(|tag| tags.partition_point(|other| other < tag)).collect();
            sequences.push(&words.sequence(), &labels, 1.0)?;
            corrections.observe(sentence, &words, chunks.as_ref());
        }
        Ok(Self(Model {
            crf: Crf::train(&sequences, options)?,
            heads: corrections.train(options)?,
            tags: tags
                .iter()
                .map(|tag| tag.map(|(inside, kind)| (inside, kind.to_owned())))
                .collect(),
        }))
    }

    /// The chunks of a tagged sentence, from left to right.
    pub fn chunk(&self, sentence: &Sentence) -> Vec<Chunk> {
        let (Model { tags, crf, heads }, words) = (&self.0, Words::new(sentence));
        let mut chunks = LATTICE.with_borrow_mut(|lattice| {
            crf.reset(sentence.len(), lattice);
            for word in 0..sentence.len() {
                crf.weights().add_scores(&words.attributes(word), lattice.emissions_mut(word));
            }
            let tag = |&label: &usize| {
                tags[label].as_ref().map(|(inside, kind)| (*inside, kind.as_str()))
            };
            iob2::assemble(sentence, crf.viterbi(lattice).iter().map(tag))
        });
        if let Some(model) = heads {
            heads::correct(model, &words, &mut chunks);
        }
        chunks
    }
}

impl TryFrom<Model> for Chunker {
    type Error = Error;

    fn try_from(model: Model) -> Result<Self, Error> {
        (model.tags.len() == model.crf.labels()).then_some(Self(model)).ok_or(Error::Damaged)
    }
}

/// Each word's tag, if the chunks are in order and in range.
fn tags_of(chunks: &[Chunk], words: usize) -> Option<Vec<Option<(bool, &str)>>> {
    let mut tags = Vec::new();
    for Chunk { kind, span, head, .. } in chunks {
        if span.start < tags.len() || span.end > words || !span.contains(*head) {
            return None;
        }
        tags.resize(span.start, None);
        tags.extend(span.range().map(|word| Some((word > span.start, kind.as_str()))));
    }
    tags.resize(words, None);
    Some(tags)
}
