//! What a network makes of one line of text.

use std::sync::Arc;

use bisrl_core::{Candidate, DependencyTree, Sentence, Token, sentences};
use bisrl_nn::Matrix;

use crate::Arguments;
use crate::heads::Heads;
use crate::network::Encoded;
use crate::text::Text;
use crate::words::Words;

/// One sentence of the line.
struct Part {
    /// Each word's place among the line's tokens.
    tokens: Arc<[usize]>,
    words: Words,
}

/// A line's predicates and word vectors. Its tags, tree and arguments are worked out on demand.
///
/// Each sentence of the line is analysed alone. Bullets, tags and footnote marks are passed over.
pub struct Analysis<'a> {
    heads: &'a Heads,
    parts: Vec<Part>,
    verbal: Vec<f32>,
    nonverbal: Vec<f32>,
    vectors: Option<Matrix>,
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(
        heads: &'a Heads,
        encoded: &dyn Encoded,
        text: &Text,
        line: &Sentence,
    ) -> Self {
        let ranges = if text.tokens.len() == line.len() {
            sentences(&line.tokens, line.profile())
        } else {
            let read: Vec<Token> = text.tokens.iter().map(|&at| line.tokens[at].clone()).collect();
            sentences(&read, line.profile())
        };
        let (mut verbal, mut nonverbal) = (vec![0.0; line.len()], vec![0.0; line.len()]);
        let mut parts = Vec::with_capacity(ranges.len());
        for range in ranges {
            let words = heads.words.apply(encoded.word_vectors(&text.words[range.clone()]));
            let tokens: Arc<[usize]> = text.tokens[range].into();
            for (&token, &both) in tokens.iter().zip(&words.predicates) {
                [verbal[token], nonverbal[token]] = both;
            }
            parts.push(Part { tokens, words });
        }
        let vectors = encoded.multilingual_vectors(&text.words).map(|read| {
            let mut all = Matrix::zeros(line.len(), read.width());
            read.rows().zip(&text.tokens).for_each(|(row, &token)| all[token].copy_from_slice(row));
            all
        });
        Self { heads, parts, verbal, nonverbal, vectors }
    }

    /// For each word, the probability that it is a verb or copula with a frame.
    pub fn predicate_probabilities(&self) -> &[f32] {
        &self.verbal
    }

    /// For each word, the probability that it is an adjective or a noun with a frame.
    /// Heads of format 1 cannot tell.
    pub fn nonverbal_probabilities(&self) -> Option<&[f32]> {
        self.heads.syntax.as_ref().map(|_| &self.nonverbal[..])
    }

    /// The verbs and copulas that are more likely predicates than not.
    pub fn predicates(&self) -> Vec<usize> {
        (0..self.verbal.len()).filter(|&word| self.verbal[word] > 0.5).collect()
    }

    /// Gives the words that were analysed the tags that they lack, and returns their dependency
    /// tree, with a root for each sentence. A network that does not [parse](crate::Network::parses)
    /// does neither.
    pub fn annotate(&self, tokens: &mut [Token]) -> Option<DependencyTree> {
        let syntax = self.heads.syntax.as_ref().filter(|_| tokens.len() == self.verbal.len())?;
        let mut arcs = vec![None; tokens.len()];
        for Part { tokens: places, words } in &self.parts {
            for (&at, word) in places.iter().zip(syntax.annotate(words)) {
                let token = &mut tokens[at];
                // A given tag may disagree with the network's, and then the other is left out.
                if token.xpos.is_empty() && (token.upos.is_empty() || token.upos == word.upos) {
                    token.xpos.push_str(word.xpos);
                }
                if token.upos.is_empty() {
                    token.upos.push_str(word.upos);
                }
                arcs[at] = Some((word.parent.map(|parent| places[parent]), word.relation));
            }
        }
        // What was passed over is punctuation of the nearest word, which keeps the tree projective.
        let mut host = self.parts.first().map(|part| part.tokens[0]);
        let (mut parents, mut relations) =
            (Vec::with_capacity(arcs.len()), Vec::with_capacity(arcs.len()));
        for (at, (arc, token)) in arcs.into_iter().zip(tokens).enumerate() {
            let (parent, relation) =
                arc.unwrap_or((host, if host.is_some() { "punct" } else { "root" }));
            if arc.is_some() || host.is_none() {
                host = Some(at);
            }
            if token.upos.is_empty() {
                token.upos.push_str("PUNCT");
            }
            parents.push(parent);
            relations.push(relation.to_owned());
        }
        DependencyTree::new(parents, relations).ok()
    }

    /// Scores the arguments of any word, taken as a predicate, within its own sentence. `None` if
    /// there is no such word, or it was passed over.
    pub fn arguments(&self, predicate: usize) -> Option<Arguments<'a>> {
        self.arguments_of_all(&[predicate]).pop()?
    }

    /// The [`arguments`](Self::arguments) of each of several words, in less time than one by one.
    pub fn arguments_of_all(&self, predicates: &[usize]) -> Vec<Option<Arguments<'a>>> {
        // A word's sentence, and its place in that.
        let place = |&token: &usize| {
            let part = self.parts.partition_point(|part| part.tokens[0] <= token).checked_sub(1)?;
            Some((part, self.parts[part].tokens.binary_search(&token).ok()?))
        };
        let (places, mut all) = (Vec::from_iter(predicates.iter().map(place)), Vec::new());
        for run in places.chunk_by(|a, b| a.zip(*b).is_some_and(|(a, b)| a.0 == b.0)) {
            let Some((part, _)) = run[0] else {
                all.push(None);
                continue;
            };
            let (Part { tokens, words }, roles) = (&self.parts[part], &self.heads.roles);
            let predicates = Vec::from_iter(run.iter().flatten().map(|&(_, word)| word));
            let frames = self.heads.frames.apply(words, &predicates).into_iter();
            all.extend(
                frames.map(|heads| Some(Arguments { roles, tokens: tokens.clone(), heads })),
            );
        }
        all
    }

    /// Short for [`Arguments::candidates`].
    pub fn candidates(&self, predicate: usize) -> Vec<Candidate> {
        self.arguments(predicate).map(|arguments| arguments.candidates()).unwrap_or_default()
    }

    /// The cosine between each of these words and each of `other`'s, with a row for each of
    /// these, row after row. `None` unless both come from one multilingual encoder.
    pub fn similarity(&self, other: &Analysis<'_>) -> Option<Vec<f32>> {
        let (ours, theirs) = (self.vectors.as_ref()?, other.vectors.as_ref()?);
        if theirs.values().is_empty() {
            return Some(Vec::new());
        }
        let all = 0..ours.width();
        std::ptr::eq(self.heads, other.heads).then(|| {
            let cosines = Matrix::dot_products((ours, all.clone()), (theirs, all), 1.0);
            cosines.columns(0..theirs.height()).values().to_vec()
        })
    }
}
