//! Dependency trees. Two small LSTM layers read the sentence, every arc gets a score from its two
//! ends, and the best projective tree is taken.

mod scoring;
mod training;
mod words;

use bisrl_core::{DependencyTree, Token, sentences};
use bisrl_nn::train::{BiLstm, Embeddings, FixedMatrix, Linear, OUTPUT};
use bisrl_nn::{Precision, best_tree};
use serde::{Deserialize, Serialize};

use crate::learner::best;
use crate::table::Table;
use crate::vocabulary::Vocabulary;
use scoring::{ARC, VIEW, View, arc_scores, describe_arc};
use words::FEATURES;

/// All widths are multiples of this, so that products need no partial tiles.
const BLOCK: usize = 64;
const EMBEDDING: usize = BLOCK;
/// The most relations that a model tells apart.
const RELATIONS: usize = BLOCK;

/// What training learns, and a model file holds.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Parameters {
    /// The row of `embeddings` for each feature.
    rows: Table,
    embeddings: Embeddings<EMBEDDING>,
    lower: BiLstm<EMBEDDING>,
    /// Its output is added to that of `lower`.
    upper: BiLstm<OUTPUT>,
    views: Linear<OUTPUT, VIEW>,
    labels: Linear<ARC, RELATIONS>,
    relations: Vec<String>,
}

/// The parameters, with the LSTM layers in 8 bits. The last two layers stay in 32: rounding them
/// too doubles the number of arcs that change.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(from = "Parameters")]
pub(crate) struct Parser {
    parameters: Parameters,
    lower: bisrl_nn::BiLstm,
    upper: bisrl_nn::BiLstm,
}

impl From<Parameters> for Parser {
    fn from(parameters: Parameters) -> Self {
        Self {
            lower: parameters.lower.finished(Precision::Int8),
            upper: parameters.upper.finished(Precision::Int8),
            parameters,
        }
    }
}

impl Serialize for Parser {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.parameters.serialize(serializer)
    }
}

impl Parser {
    /// The tree of a line's tagged words, with a root for each sentence.
    pub(crate) fn parse(
        &self,
        tokens: &[Token],
        vocabulary: &Vocabulary,
    ) -> Option<DependencyTree> {
        let mut arcs = (Vec::with_capacity(tokens.len()), Vec::with_capacity(tokens.len()));
        for range in sentences(tokens, vocabulary.profile()) {
            let views = self.encode(&tokens[range.clone()], vocabulary);
            let heads = best_tree(&arc_scores(&views), views.len());
            arcs.0.extend(heads[1..].iter().map(|head| Some(range.start + head.checked_sub(1)?)));
            self.label(&views, &heads, &mut arcs.1);
        }
        DependencyTree::new(arcs.0, arcs.1).ok()
    }

    /// The views of the root and of each word of one sentence.
    fn encode(&self, tokens: &[Token], vocabulary: &Vocabulary) -> FixedMatrix<VIEW> {
        let (Parameters { rows, embeddings, .. }, features) =
            (&self.parameters, words::features(tokens, vocabulary));
        rows.preload(features.as_flattened().iter().copied());
        let found: Vec<_> =
            features.as_flattened().iter().map(|&feature| rows.get(feature)).collect();
        let input = embeddings.sums(found.as_chunks::<FEATURES>().0);
        let mut output = FixedMatrix::zeros(input.len());
        let Self { lower, upper, .. } = self;
        let gates = lower.input_gates(input.as_matrix());
        lower.add_states(&Vec::from_iter(gates.rows()), &[input.len()], output.as_flattened_mut());
        let gates = upper.input_gates(output.as_matrix());
        upper.add_states(&Vec::from_iter(gates.rows()), &[input.len()], output.as_flattened_mut());
        self.parameters.views.apply(&mut output)
    }

    /// Adds the relation of each word of one sentence to `relations`.
    fn label(&self, views: &[View], heads: &[usize], relations: &mut Vec<String>) {
        let mut arcs: Vec<_> =
            (1..heads.len()).map(|word| describe_arc(views, word, heads[word])).collect();
        let names = &self.parameters.relations;
        for (&head, scores) in heads[1..].iter().zip(&*self.parameters.labels.apply(&mut arcs)) {
            let name = names.get(best(&scores[..names.len().min(RELATIONS)]));
            relations
                .push(if head == 0 { "root" } else { name.map_or("dep", String::as_str) }.into());
        }
    }
}
