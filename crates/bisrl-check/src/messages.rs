//! Findings in plain words.

use bisrl_core::{Argument, Finding, FindingKind, Sentence, Span, Verdict};

use crate::Comparison;
use crate::candidates::Candidate;
use crate::words::is_ideograph;

/// The finding for a candidate, with its sides in the user's order.
pub(crate) fn finding(pair: &Comparison, candidate: &Candidate, probability: f32) -> Finding {
    let order = if pair.reversed { [1, 0] } else { [0, 1] };
    let (sentences, spans) = (order.map(|s| pair.sentences[s]), order.map(|s| candidate.spans[s]));
    let [source, target] =
        [0, 1].map(|side| quoted(sentences[side], spans[side].unwrap_or_default()));
    let kind = match candidate.kind {
        FindingKind::Omission if pair.reversed => FindingKind::Addition,
        FindingKind::Addition if pair.reversed => FindingKind::Omission,
        kind => kind,
    };
    let message = match (kind, spans, candidate.others) {
        (FindingKind::Unrelated, ..) => {
            "the target does not seem to translate the source".to_owned()
        }
        (FindingKind::Swap, [Some(a), Some(b)], Some(others)) => {
            swap(sentences, [a, b], order.map(|side| others[side]))
        }
        (FindingKind::Negation, ..) if candidate.negated == order[0] => {
            format!("{source} is negative in the source, but {target} is not in the target")
        }
        (FindingKind::Negation, ..) => {
            format!("{target} is negative in the target, but {source} is not in the source")
        }
        (_, [_, None], _) => format!("the target has nothing for {source}"),
        (_, [None, _], _) => format!("the source has nothing for {target}"),
        (FindingKind::Mistranslation, ..) => format!("{target} does not mean {source}"),
        _ => format!("the source has {source}, but the target has {target}"),
    };
    Finding::new(kind, probability, spans, message)
}

fn quoted(sentence: &Sentence, span: Span) -> String {
    format!("\"{}\"", sentence.text_of(span))
}

fn swap(sentences: [&Sentence; 2], spans: [Span; 2], others: [Span; 2]) -> String {
    let [source, target] = [0, 1].map(|side| quoted(sentences[side], spans[side]));
    let roles = [0, 1].map(|side| {
        let frames = sentences[side].frames.iter();
        let mut all = frames.flat_map(|frame| frame.arguments.iter().map(move |a| (frame, a)));
        all.find(|(_, argument)| argument.span == spans[side] && argument.role.is_core())
    });
    match roles {
        [Some(a), Some(b)] if a.1.role != b.1.role => {
            let [was, is] = [(0, a), (1, b)].map(|(side, (frame, argument))| {
                let predicate = quoted(sentences[side], Span::word(frame.predicate));
                format!("{} of {predicate}", role(argument))
            });
            format!("{source} is {was} in the source, but {target} is {is} in the target")
        }
        _ => {
            let [first, second] = [0, 1].map(|side| quoted(sentences[side], others[side]));
            format!(
                "{source} and {first} have traded places in the target, as {target} and {second}"
            )
        }
    }
}

/// Such as `A0 (buyer)`.
fn role(Argument { role, meaning, .. }: &Argument) -> String {
    let meaning = meaning.as_deref().or(role.meaning());
    meaning.map_or_else(|| role.to_string(), |meaning| format!("{role} ({meaning})"))
}

/// The verdict on a pair whose target is plainly no translation: one side is empty, or the target
/// is still in the source's language. It needs only the two texts.
pub fn untranslated(source: &Sentence, target: &Sentence) -> Option<Verdict> {
    let says = |side: &Sentence| side.text.chars().any(char::is_alphanumeric);
    let message = match (says(source), says(target)) {
        (true, false) => "the target is empty",
        (false, true) => "the source is empty",
        (true, true) if is_left_as_it_was(source, target) => {
            "the target is still in the source's language"
        }
        _ => return None,
    };
    let spans = [source, target].map(|side| (!side.is_empty()).then(|| Span::new(0, side.len())));
    Some(Verdict::new(0.0, vec![Finding::new(FindingKind::Unrelated, 1.0, spans, message)]))
}

/// A name, a number or a code may rightly stay as it is, but a sentence may not.
fn is_left_as_it_was(source: &Sentence, target: &Sentence) -> bool {
    let ideographs = |side: &Sentence| side.text.chars().filter(|&c| is_ideograph(c)).count();
    let plain_words = |side: &Sentence| {
        let words =
            side.text.split_whitespace().map(|word| word.trim_end_matches(['.', ',', '?', '!']));
        words.filter(|word| !word.is_empty() && word.chars().all(char::is_lowercase)).count()
    };
    !source.has_language_of(target)
        && match [source, target].map(|side| side.profile().code) {
            ["zh", "en"] => {
                ideographs(target) > target.text.bytes().filter(u8::is_ascii_alphabetic).count()
            }
            ["en", "zh"] => ideographs(target) == 0 && plain_words(target) >= 2,
            _ => {
                source.text.trim() == target.text.trim()
                    && plain_words(source) + ideographs(source) >= 2
            }
        }
}
