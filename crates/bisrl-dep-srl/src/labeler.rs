use bisrl_core::{Argument, Chunk, Frame, Role, Rolesets, Sentence};
use bisrl_maxent::softmax;
use serde::{Deserialize, Serialize};

use crate::agreement::{Opinion, agree};
use crate::features::Predicate;
use crate::instance::{Instance, Question, nearby_words};
use crate::model::Model;
use crate::parameters::Trained;
use crate::search::Labelling;
use crate::{Agreement, Error, LabelOptions, Scorer, TrainOptions, View};

/// The dependency labeller and the chunk labeller of one language.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Model")]
pub struct WordLabeler(Model);

/// What labelling found for one predicate.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LabelledFrame {
    /// The sense and the arguments. Each argument's span is its head word's phrase.
    pub frame: Frame,
    /// How dual decomposition ended; `None` for one labeller alone.
    pub agreement: Option<Agreement>,
}

impl WordLabeler {
    /// Trains both labellers on sentences with trees and frames, each with its chunks. Trees and
    /// chunks are best automatic, like those that will be labelled. `rolesets` holds the frame
    /// files, if any; the senses and classes of other lemmas come from the corpus.
    ///
    /// # Errors
    /// If there are no frames, if an option is out of range, or if a sentence with frames has no
    /// tree, or chunks or frames that do not fit it.
    pub fn train<'a, C: AsRef<[Chunk]>>(
        corpus: impl IntoIterator<Item = (&'a Sentence, C)>,
        rolesets: &Rolesets,
        options: &TrainOptions,
    ) -> Result<Self, Error> {
        let corpus: Vec<_> = corpus.into_iter().collect();
        let corpus: Vec<_> =
            corpus.iter().map(|(sentence, chunks)| (*sentence, chunks.as_ref())).collect();
        crate::train::train(&corpus, rolesets, options).map(Self)
    }

    /// The roles that the labellers know, commonest first.
    pub fn roles(&self) -> &[Role] {
        &self.0.roles
    }

    /// Finds the frame of each of `predicates`. [`View::Dependency`] ignores `chunks`;
    /// [`View::Chunk`] uses a tree, if there is one, only to widen head words to their phrases.
    ///
    /// # Errors
    /// If a predicate or an option is out of range, or a view's tree or chunks are unusable.
    pub fn label(
        &self,
        sentence: &Sentence,
        chunks: &[Chunk],
        predicates: &[usize],
        options: &LabelOptions,
    ) -> Result<Vec<LabelledFrame>, Error> {
        if !options.role_bonus.is_finite() {
            return Err(Error::BadOption("role_bonus"));
        }
        let scorer = self.scorer(sentence, chunks, options.view)?.weighted(options.chunk_weight)?;
        predicates.iter().map(|&word| self.label_one(&scorer, sentence, word, options)).collect()
    }

    /// Prepares a sentence for local scores, which other decoders can add to their own.
    ///
    /// # Errors
    /// If a view's tree or chunks are unusable.
    pub fn scorer<'a>(
        &'a self,
        sentence: &'a Sentence,
        chunks: &[Chunk],
        view: View,
    ) -> Result<Scorer<'a>, Error> {
        Scorer::new(&self.0, sentence, chunks, view)
    }

    fn label_one(
        &self,
        scorer: &Scorer,
        sentence: &Sentence,
        word: usize,
        options: &LabelOptions,
    ) -> Result<LabelledFrame, Error> {
        let Model { lexicon, roles, .. } = &self.0;
        let predicate = Predicate::new(sentence, word, lexicon)?;
        let survives = |&other: &usize| {
            !options.prune || scorer.views().any(|(view, ..)| view.is_candidate(word, other))
        };
        let words = nearby_words(sentence, word).filter(survives).collect();
        let rolesets = lexicon.rolesets(sentence, word);
        let question = Question::new(sentence, predicate, words, rolesets);
        let opinions: Vec<_> = scorer
            .views()
            .map(|(view, parameters, weight)| {
                Opinion::new(Instance::new(view, &question, roles), parameters, weight, options)
            })
            .collect();
        let (labelling, agreement) = match &opinions[..] {
            [first, second] => {
                agree([first, second], options).map(|(found, how)| (found, Some(how)))?
            }
            alone => (alone[0].best(), None),
        };
        Ok(LabelledFrame {
            frame: self.frame(sentence, &question, &labelling, &opinions),
            agreement,
        })
    }

    fn frame(
        &self,
        sentence: &Sentence,
        question: &Question,
        labelling: &Labelling,
        opinions: &[Opinion],
    ) -> Frame {
        let (predicate, mut arguments) = (question.predicate.word, Vec::new());
        for (candidate, &label) in
            labelling.labels.iter().enumerate().filter(|(_, label)| **label > 0)
        {
            let mut scores = vec![0.0; self.0.roles.len() + 1];
            for opinion in opinions {
                let row = opinion.table.row(labelling.sense, candidate);
                scores.iter_mut().zip(row).for_each(|(sum, score)| *sum += opinion.weight * score);
            }
            softmax(&mut scores);
            let head = question.words[candidate];
            let mut argument = Argument::new(
                self.0.roles[label - 1].clone(),
                sentence.phrase_of(head, predicate),
                head,
            );
            argument.probability = scores[label];
            arguments.push(argument);
        }
        arguments.sort_by_key(|argument| argument.span);
        Frame::new(predicate, question.rolesets[labelling.sense].clone(), arguments)
    }
}

impl TryFrom<Model> for WordLabeler {
    type Error = Error;

    fn try_from(model: Model) -> Result<Self, Error> {
        let fits = |view: &Trained| {
            view.labels.classes() == model.roles.len() + 1 && view.single.classes() == 1
        };
        (fits(&model.dependency) && fits(&model.chunk)).then_some(Self(model)).ok_or(Error::Damaged)
    }
}
