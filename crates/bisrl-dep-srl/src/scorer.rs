//! The labellers' local scores, for decoders that combine them with other views.

use bisrl_core::{Chunk, ScoredFrame, Sentence, WordScores};
use bisrl_maxent::{Batch, combine, hash};

use crate::features::{ChunkView, DependencyView, Features, Predicate, words_of};
use crate::model::Model;
use crate::parameters::Trained;
use crate::{Error, LabelOptions, View};

/// A sentence prepared once for scoring any of its predicates, from
/// [`WordLabeler::scorer`](crate::WordLabeler::scorer).
///
/// A score is the log odds of a role against no role, from local and pair-wise features, so it
/// does not depend on other words' roles. For [`View::Both`] it is the views' weighted mean.
pub struct Scorer<'a> {
    model: &'a Model,
    sentence: &'a Sentence,
    tree: Option<DependencyView>,
    chunks: Option<ChunkView>,
    chunk_weight: f32,
}

impl<'a> Scorer<'a> {
    pub(crate) fn new(
        model: &'a Model,
        sentence: &'a Sentence,
        chunks: &[Chunk],
        view: View,
    ) -> Result<Self, Error> {
        let words = words_of(sentence);
        let tree = (view != View::Chunk)
            .then(|| DependencyView::new(sentence, words.clone()))
            .transpose()?;
        let chunks = (view != View::Dependency)
            .then(|| ChunkView::new(sentence, words, chunks))
            .transpose()?;
        Ok(Self {
            model,
            sentence,
            tree,
            chunks,
            chunk_weight: LabelOptions::default().chunk_weight,
        })
    }

    /// Sets how much the chunk view counts in the mean, where the dependency view counts 1.
    ///
    /// # Errors
    /// Unless the weight is from 0.001 to 1000.
    pub fn weighted(self, chunk_weight: f32) -> Result<Self, Error> {
        let fits = (1e-3..=1e3).contains(&chunk_weight);
        fits.then_some(Self { chunk_weight, ..self }).ok_or(Error::BadOption("chunk_weight"))
    }

    /// For each of `words`, a row with the score of each of
    /// [`WordLabeler::roles`](crate::WordLabeler::roles), when `predicate` evokes `roleset`.
    ///
    /// # Errors
    /// If the predicate or a word is out of range.
    pub fn scores(
        &self,
        predicate: usize,
        roleset: &str,
        words: &[usize],
    ) -> Result<Vec<f32>, Error> {
        let predicate = Predicate::new(self.sentence, predicate, &self.model.lexicon)?;
        if let Some(&word) = words.iter().find(|&&word| word >= self.sentence.len()) {
            return Err(Error::NoSuchWord { word, words: self.sentence.len() });
        }
        let (roles, sense) = (self.model.roles.len(), hash(roleset));
        let (mut scores, mut batch) = (vec![0.0; words.len() * roles], Batch::new());
        for (view, parameters, weight) in self.views() {
            batch.push_with(|out| view.of_predicate(&predicate, out));
            for &word in words {
                batch.push_with(|out| {
                    let pairwise = view.of_word(&predicate, word, out);
                    out.extend(pairwise.map(|part| combine(part, sense)));
                });
            }
            let found = parameters.labels.score_batch(&mut batch);
            let (shared, rows) = found.split_at(parameters.labels.classes());
            for (row, scores) in
                rows.chunks_exact(shared.len()).zip(scores.chunks_mut(roles.max(1)))
            {
                let none = shared[0] + row[0];
                for (score, (shared, own)) in
                    scores.iter_mut().zip(shared[1..].iter().zip(&row[1..]))
                {
                    *score += weight * (shared + own - none);
                }
            }
        }
        Ok(scores)
    }

    /// The scores of the head words of a frame's candidates, for
    /// [`ScoredFrame::agree_with`]. Each word has just the roles that its candidates have; one
    /// that the labellers do not know gets the word's lowest score.
    ///
    /// # Errors
    /// If the predicate or a head word is out of range.
    pub fn word_scores(&self, frame: &ScoredFrame) -> Result<Vec<WordScores>, Error> {
        let mut heads: Vec<usize> =
            frame.candidates.iter().map(|candidate| candidate.head).collect();
        heads.sort_unstable();
        heads.dedup();
        let (roles, table) =
            (&self.model.roles, self.scores(frame.predicate, &frame.roleset, &heads)?);
        let mut words: Vec<_> =
            heads.iter().map(|&head| WordScores::new(head, Vec::new())).collect();
        for candidate in &frame.candidates {
            let index = heads.partition_point(|&head| head < candidate.head);
            let (row, scores) =
                (&table[index * roles.len()..][..roles.len()], &mut words[index].scores);
            for (role, _) in &candidate.scores {
                if scores.iter().all(|(other, _)| other != role) {
                    let known = roles.iter().position(|other| other == role);
                    let lowest = || row.iter().copied().fold(0.0, f32::min);
                    scores.push((role.clone(), known.map_or_else(lowest, |at| row[at])));
                }
            }
        }
        Ok(words)
    }

    /// The one or two views, with their parameters and weights that sum to 1.
    pub(crate) fn views(&self) -> impl Iterator<Item = (&dyn Features, &'a Trained, f32)> {
        let both = self.tree.is_some() && self.chunks.is_some();
        let share = |weight: f32| if both { weight / (1.0 + self.chunk_weight) } else { 1.0 };
        let tree = self.tree.as_ref().map(|view| (view as _, &self.model.dependency, share(1.0)));
        let chunks = self
            .chunks
            .as_ref()
            .map(|view| (view as _, &self.model.chunk, share(self.chunk_weight)));
        tree.into_iter().chain(chunks)
    }
}
