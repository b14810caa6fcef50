//! Adjectives and nouns as predicates.

use anyhow::Result;
use bisrl::{Labeler, Pair, Predicates, Sentence, Span, Use};
use bisrl_eval::Tally;

use super::label_all;

/// The characters that some words cover, since the two sides' words may differ.
fn place(sentence: &Sentence, words: Span) -> Span {
    sentence.tokens[words.start].offset.hull(sentence.tokens[words.end - 1].offset)
}

/// F1 from raw text of the predicates that are no verbs, and of their arguments.
pub(super) fn figures(set: &str, labeler: &Labeler, gold: &[Pair]) -> Result<Vec<(String, f64)>> {
    let mut options = labeler.options().clone();
    (options.keep, options.predicates) = ([Some(Use::Text); 2], Predicates::All);
    let found = label_all(&labeler.with_options(options)?, gold)?;
    let (mut predicates, mut arguments) = (Tally::default(), Tally::default());
    for (found, gold) in found.iter().zip(gold) {
        let [found, gold] = [&found.source, &gold.source].map(|side| {
            let frames = side
                .frames
                .iter()
                .filter(|frame| side.predicate_kind(frame.predicate) != bisrl::PredicateKind::Verb);
            let places = frames.map(|frame| {
                let arguments =
                    frame.arguments.iter().filter(|argument| argument.role.as_str() != "C-V");
                (
                    place(side, Span::word(frame.predicate)),
                    Vec::from_iter(arguments.map(|a| (a.role.as_str(), place(side, a.span)))),
                )
            });
            Vec::from_iter(places)
        });
        predicates +=
            Tally::of(found.iter().map(|frame| frame.0), gold.iter().map(|frame| frame.0));
        let [found, gold] = [&found, &gold].map(|frames| {
            frames.iter().flat_map(|(predicate, own)| own.iter().map(move |a| (predicate, a)))
        });
        arguments += Tally::of(found, gold);
    }
    let name = |measure| format!("{set}, raw text, all predicates: nonverbal {measure}");
    Ok(vec![(name("predicates"), predicates.f1()), (name("strict"), arguments.f1())])
}
