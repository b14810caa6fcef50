//! Scored candidates: the seam between labellers and decoding.

use crate::{Argument, Frame, Role, Span};

/// A span that may be an argument.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The words.
    pub span: Span,
    /// The head word.
    pub head: usize,
    /// The roles that it may have, each with its log odds against no role.
    pub scores: Vec<(Role, f32)>,
    /// Whether projection from the other language recovered the span.
    pub projected: bool,
}

impl Candidate {
    /// A candidate with these scores.
    pub fn new(span: Span, head: usize, scores: Vec<(Role, f32)>) -> Self {
        Self { span, head, scores, projected: false }
    }

    /// The probability of the role at `scores[index]`, among all its roles and no role.
    pub fn probability(&self, index: usize) -> f32 {
        let Some(&(_, own)) = self.scores.get(index) else { return 0.0 };
        let rivals: f32 = self.scores.iter().map(|(_, score)| (score - own).exp()).sum();
        1.0 / (rivals + (-own).exp())
    }

    /// The probability that the candidate has any role.
    pub fn argument_probability(&self) -> f32 {
        1.0 - 1.0 / (1.0 + self.scores.iter().map(|(_, score)| score.exp()).sum::<f32>())
    }

    /// The argument that the candidate becomes with the role at `scores[index]`.
    pub fn to_argument(&self, index: usize) -> Option<Argument> {
        let mut argument = Argument::new(self.scores.get(index)?.0.clone(), self.span, self.head);
        argument.probability = self.probability(index);
        argument.projected = self.projected;
        Some(argument)
    }
}

/// What a labeller of words says of one word.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct WordScores {
    /// The word.
    pub word: usize,
    /// The score of each role against no role.
    pub scores: Vec<(Role, f32)>,
}

impl WordScores {
    /// A word with these scores.
    pub fn new(word: usize, scores: Vec<(Role, f32)>) -> Self {
        Self { word, scores }
    }
}

/// A predicate with its scored candidates.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ScoredFrame {
    /// The predicate's word.
    pub predicate: usize,
    /// The lemma and sense, as in [`Frame`].
    pub roleset: String,
    /// The candidates. They may overlap one another.
    pub candidates: Vec<Candidate>,
    /// Whether the frame is settled: each candidate takes its first role, whatever the scores.
    pub fixed: bool,
}

impl ScoredFrame {
    /// The score of a settled argument: its probability rounds to 1.
    const CERTAIN: f32 = 20.0;

    /// A frame that awaits decoding.
    pub fn new(predicate: usize, roleset: impl Into<String>, candidates: Vec<Candidate>) -> Self {
        Self { predicate, roleset: roleset.into(), candidates, fixed: false }
    }

    /// A frame that decoding keeps as it is.
    pub fn fixed(frame: &Frame) -> Self {
        let settled = |argument: &Argument| {
            Candidate::new(
                argument.span,
                argument.head,
                vec![(argument.role.clone(), Self::CERTAIN)],
            )
        };
        let candidates = frame.arguments.iter().map(settled).collect();
        Self { fixed: true, ..Self::new(frame.predicate, frame.roleset.clone(), candidates) }
    }

    /// Joins a view that labels words, whose scores count `weight` times.
    ///
    /// The views agree when a word `h` has role `r` exactly if one of the phrases `p` that it
    /// heads has it: `Σ_p x[p,r] = w[h,r]`. That fixes `w`, so substituting it moves the word's
    /// score on to each of its phrases, and leaves the optimum as it was.
    pub fn agree_with(&mut self, words: &[WordScores], weight: f32) {
        for candidate in &mut self.candidates {
            let Some(word) = words.iter().find(|word| word.word == candidate.head) else {
                continue;
            };
            for (role, score) in &mut candidate.scores {
                if let Some((_, extra)) = word.scores.iter().find(|(other, _)| other == role) {
                    *score += weight * extra;
                }
            }
        }
    }
}

/// Two candidates, one of each language, that may be translations of each other.
///
/// Both tables have a row per role in the source candidate's `scores`, and a column per role in
/// the target's, row after row.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Correspondence {
    /// The source candidate's place in its frame.
    pub source: usize,
    /// The target candidate's place in its frame.
    pub target: usize,
    /// How well their words align, from 0 to 1.
    pub overlap: f32,
    /// What is gained when the two are partners with each pair of roles. Empty is no reward.
    pub rewards: Vec<f32>,
    /// Whether each pair of roles is consistent. Empty forbids none.
    pub consistent: Vec<bool>,
}

impl Correspondence {
    /// A pair with both tables empty.
    pub fn new(source: usize, target: usize, overlap: f32) -> Self {
        Self { source, target, overlap, rewards: Vec::new(), consistent: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scores(list: &[(&str, f32)]) -> Vec<(Role, f32)> {
        list.iter().map(|&(role, score)| (role.into(), score)).collect()
    }

    #[test]
    fn probabilities_share_one_with_no_role() {
        let odds = scores(&[("A0", 6f32.ln()), ("A1", 3f32.ln())]);
        let candidate = Candidate::new(Span::word(0), 0, odds);
        assert!((candidate.probability(0) - 0.6).abs() < 1e-6);
        assert!((candidate.argument_probability() - 0.9).abs() < 1e-6);
        let huge = Candidate::new(Span::word(0), 0, scores(&[("A0", 1e30), ("A1", -1e30)]));
        assert_eq!((huge.probability(0), huge.probability(1)), (1.0, 0.0));
    }

    #[test]
    fn a_word_view_scores_every_phrase_that_the_word_heads() {
        let phrase =
            |start, head| Candidate::new(Span::new(start, 3), head, scores(&[("A0", 1.0)]));
        let mut frame =
            ScoredFrame::new(3, "run.01", vec![phrase(0, 2), phrase(1, 2), phrase(0, 0)]);
        frame.agree_with(&[WordScores::new(2, scores(&[("A1", 9.0), ("A0", 4.0)]))], 0.5);
        let joined: Vec<_> = frame.candidates.iter().map(|c| c.scores[0].1).collect();
        assert_eq!(joined, [3.0, 3.0, 1.0]);
    }
}
