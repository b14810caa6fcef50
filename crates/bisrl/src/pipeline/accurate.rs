//! The encoder as one more view of a side.

use bisrl_core::{Candidate, ScoredFrame, Span, Token};
use bisrl_neural::{Analysis, Encoder};
use bisrl_phrase_srl::Scorer;

use super::input::{Side, is_raw};
use crate::{Error, Options, View};

/// The encoder's share in the log odds that a word is a predicate.
const PREDICATE_SHARE: f32 = 0.6;
const SURE: f32 = 0.85;
/// How far below its worst listed role the phrase labeller is taken to put an unlisted one.
const UNLISTED: f32 = 1.5;
const ROLE_BEAM: f32 = 4.5;

/// The words of a text at these offsets.
pub(crate) fn tokens(text: &str, words: &[Span]) -> Vec<Token> {
    let characters: Vec<char> = text.chars().collect();
    words
        .iter()
        .map(|&word| Token::new(String::from_iter(&characters[word.range()]), word))
        .collect()
}

/// The words that the encoder holds to be predicates surely enough to overrule the tagger.
pub(crate) fn sure_predicates(analysis: &Analysis) -> Vec<usize> {
    let probabilities = analysis.predicate_probabilities();
    (0..probabilities.len()).filter(|&word| probabilities[word] > SURE).collect()
}

impl<'a> Side<'a> {
    /// As [`Side::find_words`], but the encoder finds the words, analyses them, and tells
    /// the tagger of its verbs.
    pub(super) fn read_with(&mut self, encoder: &'a Encoder) -> Result<(), Error> {
        let lang = self.language.lang.as_str();
        let mut reading = None;
        if is_raw(&self.sentence) && encoder.finds_words(lang) {
            let syntax = self.language.require(&self.language.syntax, "tokeniser")?;
            let read = encoder.read(lang, &syntax.normalizer().text(&self.sentence.text))?;
            self.sentence.tokens = tokens(&self.sentence.text, read.words());
            reading = Some(read);
        }
        self.find_words()?;
        let tag = std::mem::replace(&mut self.sentence.lang, lang.to_owned());
        let analysis = match reading {
            Some(reading) => reading.analyse(&self.sentence),
            None => encoder.analyse(&self.sentence),
        };
        self.sentence.lang = tag;
        let analysis = self.analysis.insert(analysis?);
        let bare = self
            .sentence
            .tokens
            .iter()
            .all(|token| token.tag().is_empty() && token.lemma.is_empty());
        if let Some(syntax) = self.language.syntax.as_ref().filter(|_| bare) {
            syntax.tag_with_verbs(&mut self.sentence, &sure_predicates(analysis));
        }
        Ok(())
    }
}

/// Joins the encoder's log odds of predicates with the phrase labeller's.
pub(super) fn blend_predicates(side: &Side, scores: Vec<f32>, options: &Options) -> Vec<f32> {
    let Some(analysis) = &side.analysis else { return scores };
    let share = if options.without.contains(&View::Phrase) { 1.0 } else { PREDICATE_SHARE };
    let blend = |(score, probability): (f32, &f32)| {
        let probability = probability.clamp(1e-5, 1.0 - 1e-5);
        share * (probability / (1.0 - probability)).ln() + (1.0 - share) * score.max(-20.0)
    };
    scores.into_iter().zip(analysis.predicate_probabilities()).map(blend).collect()
}

/// Adds the encoder's spans and roles to the phrase labeller's candidates, with its own scores.
pub(super) fn widen(
    side: &Side,
    scorer: &Scorer,
    mut candidates: Vec<Candidate>,
) -> Vec<Candidate> {
    let Some(analysis) = &side.analysis else { return candidates };
    for proposed in analysis.candidates(scorer.predicate()) {
        if candidates.iter().all(|known| known.span != proposed.span) {
            candidates.extend(scorer.score(proposed.span));
        }
        let Some(candidate) = candidates.iter_mut().find(|known| known.span == proposed.span)
        else {
            continue;
        };
        let worst = candidate.scores.iter().map(|&(_, score)| score).fold(f32::INFINITY, f32::min);
        let best = candidate.scores.first().map_or(0.0, |&(_, score)| score);
        let unlisted = (worst - UNLISTED).min(best - ROLE_BEAM);
        for (role, _) in proposed.scores {
            if candidate.scores.iter().all(|(known, _)| *known != role) {
                candidate.scores.push((role, unlisted));
            }
        }
    }
    candidates.sort_by_key(|candidate| candidate.span);
    candidates
}

/// Gives each role the score `prior · its score so far + encoder · the encoder's + bias`.
pub(super) fn blend_roles(side: &Side, frame: &mut ScoredFrame, [prior, encoder, bias]: [f32; 3]) {
    let Some(arguments) = side.analysis.as_ref().and_then(|a| a.arguments(frame.predicate)) else {
        return;
    };
    for candidate in &mut frame.candidates {
        let own = arguments.score(candidate.span);
        let least = own.iter().map(|&(_, score)| score).fold(0.0, f32::min);
        for (role, score) in &mut candidate.scores {
            let own =
                own.iter().find(|(known, _)| known == role).map_or(least, |&(_, score)| score);
            *score = prior * *score + encoder * own + bias;
        }
        candidate.scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        let best = candidate.scores.first().map_or(0.0, |&(_, score)| score);
        candidate.scores.retain(|&(_, score)| score >= best - ROLE_BEAM);
    }
}
