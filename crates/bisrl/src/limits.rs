//! Refusals of a pair that is too long, or plainly not in the languages that it names.

use bisrl_core::Pair;

use crate::Error;

/// The most words on one side of a pair.
pub const MAX_WORDS: usize = 2_000;
/// The most characters on one side of a pair.
pub const MAX_CHARACTERS: usize = 20_000;

pub(crate) fn within(found: usize, unit: &'static str, limit: usize) -> Result<(), Error> {
    if found <= limit { Ok(()) } else { Err(Error::TooLong { found, unit, limit }) }
}

/// Refuses a pair that is malformed, too long, or plainly not in the languages that it names.
pub(crate) fn check(pair: &Pair) -> Result<(), Error> {
    for sentence in pair.sides() {
        within(sentence.len(), "words", MAX_WORDS)?;
        within(sentence.text.chars().count(), "characters", MAX_CHARACTERS)?;
    }
    pair.validate()?;
    let wrong = pair.sides().find(|side| side.profile().spaced && is_han(&side.text));
    match (wrong, &pair.target) {
        (None, _) => Ok(()),
        (Some(_), Some(target))
            if pair.sides().any(|s| !s.profile().spaced && !is_han(&s.text)) =>
        {
            Err(Error::Swapped {
                source_lang: pair.source.lang.clone(),
                target: target.lang.clone(),
            })
        }
        (Some(side), _) => Err(Error::WrongScript(side.lang.clone())),
    }
}

/// Whether Chinese characters outweigh the other letters. One carries about as much as two letters.
fn is_han(text: &str) -> bool {
    if text.is_ascii() {
        return false;
    }
    let han = text
        .chars()
        .filter(|c| matches!(c, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}'))
        .count();
    han > 0 && 3 * han > text.chars().filter(|c| c.is_alphabetic()).count()
}
