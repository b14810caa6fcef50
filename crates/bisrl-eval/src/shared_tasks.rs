//! The scoring rules of the CoNLL shared tasks. They count every predicate, verb or not.

use std::collections::BTreeSet;

use bisrl_core::{Frame, Span};

use crate::Tally;
use crate::places::Placed;

/// Labelled semantic dependencies as `eval09.pl` counts them: an item for each sense, and one
/// for each predicate, head word and role, `C-V` included.
pub(crate) fn conll2009(found: &Placed, gold: &Placed) -> Tally {
    fn items<'a>(side: &Placed<'a>) -> Vec<(Span, Option<Span>, &'a str)> {
        let mut items = Vec::new();
        for frame in &side.sentence.frames {
            let predicate = side.word(frame.predicate);
            items.push((predicate, None, sense(&frame.roleset)));
            let arguments = frame.arguments.iter().filter(|a| a.role.as_str() != "V");
            items.extend(arguments.map(|a| (predicate, Some(side.word(a.head)), a.role.as_str())));
        }
        items
    }
    Tally::of(items(found), items(gold))
}

/// With exactly one dot the lemma is ignored, and numbers compare by value.
fn sense(roleset: &str) -> &str {
    match roleset.split_once('.') {
        Some((_, sense)) if sense.bytes().all(|b| b.is_ascii_digit()) => {
            sense.trim_start_matches('0')
        }
        Some((_, sense)) if !sense.contains('.') => sense,
        _ => roleset,
    }
}

/// Arguments as `srl-eval.pl` counts them. A predicate that the gold annotation lacks is skipped
/// at no cost. Predicates match by position: the script's check of their lemmas only guards
/// against files out of step.
pub(crate) fn conll2005(found: &Placed, gold: &Placed) -> Tally {
    let predicates: BTreeSet<_> =
        gold.sentence.frames.iter().map(|frame| gold.word(frame.predicate)).collect();
    let frames = found.sentence.frames.iter();
    let frames = frames.filter(|frame| predicates.contains(&found.word(frame.predicate)));
    Tally::of(
        frames.flat_map(|frame| whole_arguments(found, frame)),
        gold.sentence.frames.iter().flat_map(|frame| whole_arguments(gold, frame)),
    )
}

/// A frame's arguments, each with all its pieces: `C-X` joins the latest `X`, or else becomes one.
fn whole_arguments<'a>(side: &Placed, frame: &'a Frame) -> Vec<(Span, &'a str, Vec<Span>)> {
    let mut pieces: Vec<_> = frame.arguments.iter().filter(|a| !a.role.is_predicate()).collect();
    pieces.sort_by_key(|argument| argument.span);
    let mut whole: Vec<(Span, &str, Vec<Span>)> = Vec::new();
    for piece in pieces {
        let (continued, span) = (piece.role.continues(), side.span(piece.span));
        match whole.iter_mut().rfind(|(_, role, _)| Some(*role) == continued) {
            Some((.., spans)) => spans.push(span),
            None => {
                let role = continued.unwrap_or(piece.role.as_str());
                whole.push((side.word(frame.predicate), role, vec![span]));
            }
        }
    }
    whole
}
