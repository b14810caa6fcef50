//! Corrects the matcher's links of arguments where the words leave no doubt.
//!
//! The matcher learns from sound translations, where roles and places are good evidence. In a
//! faulty one they mislead.

use bisrl_core::{Argument, ArgumentLink, Frame, Sentence};

use crate::Evidence;
use crate::matching::Ends;

/// How much more alike two pairs of arguments must be, in sum, to exchange their partners.
const CLEARLY: f32 = 0.8;

/// Exchanges the partners of two links if the words clearly go the other way.
pub(crate) fn follow_words(links: &mut [Ends], frames: [&Frame; 2], evidence: &Evidence) {
    let alike = |source: usize, target: usize| {
        evidence.similarity(frames[0].arguments[source].span, frames[1].arguments[target].span)
    };
    let mut own: Vec<f32> = links.iter().map(|link| alike(link.0, link.1)).collect();
    for second in 1..links.len() {
        for first in 0..second {
            let ((a, b), (c, d)) = (links[first], links[second]);
            let needed = own[first] + own[second] + CLEARLY;
            if needed < 2.0 && alike(a, d) + alike(c, b) > needed {
                (links[first], links[second]) = ((a, d), (c, b));
                (own[first], own[second]) = (alike(a, d), alike(c, b));
            }
        }
    }
}

/// The modifiers that negate the two frames, if both have one.
pub(crate) fn negators(sides: [(&Sentence, &Frame); 2]) -> Option<Ends> {
    let [source, target] = sides.map(|(sentence, frame)| {
        let negates = |a: &Argument| !a.role.is_core() && sentence.negator_in(a).is_some();
        frame.arguments.iter().position(negates)
    });
    source.zip(target)
}

/// Two numbered arguments that trade roles are consistent together or not at all. Alone, `A0`
/// often becomes `A1`, but not while its `A1` becomes `A0`.
pub(crate) fn mark_traded_roles(links: &mut [ArgumentLink], frames: [&Frame; 2]) {
    let roles = |link: &ArgumentLink| {
        (&frames[0].arguments[link.source].role, &frames[1].arguments[link.target].role)
    };
    for second in 1..links.len() {
        for first in 0..second {
            let ((a, b), (c, d)) = (roles(&links[first]), roles(&links[second]));
            if a.is_core() && b.is_core() && a != b && (a, b) == (d, c) {
                let both = links[first].consistent && links[second].consistent;
                (links[first].consistent, links[second].consistent) = (both, both);
            }
        }
    }
}
