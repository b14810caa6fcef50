//! The analyser that `bisrl train` makes: a segmenter, a tagger and a parser, one after another.

use bisrl_core::Normalizer;
use bisrl_phrase_srl::Origin;

use super::Analyser;
use crate::Error;
use crate::limits::{MAX_WORDS, within};
use crate::plan::Stage;
use crate::side::{Side, is_raw};

pub(super) struct LinearAnalyser;

impl<'a> Analyser<'a> for LinearAnalyser {
    /// Every side takes a step before any takes the next. The steps' weight tables together are
    /// larger than the processor's caches, but one step's are not.
    fn analyse(&self, sides: &mut [&mut Side<'a>], last: Stage) -> Vec<Result<(), Error>> {
        let mut results: Vec<_> = sides.iter_mut().map(|side| find_words(side)).collect();
        for step in [|side: &mut Side, _| tag(side), parse] {
            for (side, result) in
                sides.iter_mut().zip(&mut results).filter(|(_, result)| result.is_ok())
            {
                *result = step(side, last);
            }
        }
        results
    }
}

/// Splits raw text into words, and gives the words the features that the linear models read.
pub(super) fn find_words(side: &mut Side) -> Result<(), Error> {
    let language = side.language;
    if is_raw(&side.sentence) {
        language.require(&language.syntax, "tokeniser")?.tokenize(&mut side.sentence);
    }
    within(side.sentence.len(), "words", MAX_WORDS)?;
    match language.syntax.get()? {
        Some(syntax) => syntax.describe(&mut side.sentence),
        None => Normalizer::default().normalize(&mut side.sentence.tokens),
    }
    Ok(())
}

/// Adds the tags and lemmas that are missing.
pub(super) fn tag(side: &mut Side) -> Result<(), Error> {
    if let Some(syntax) = side.language.syntax.get()? {
        syntax.tag(&mut side.sentence);
    }
    Ok(())
}

/// Adds a dependency tree if there is none. A given tree is brought to the convention that the
/// labellers know, and the original is kept.
pub(super) fn parse(side: &mut Side, last: Stage) -> Result<(), Error> {
    let (language, sentence) = (side.language, &mut side.sentence);
    if last == Stage::Alignment {
        return Ok(());
    }
    if side.origin == Origin::Given {
        side.given = Some(sentence.clone());
        sentence.profile().harmonize(sentence);
    } else if sentence.dependencies.is_none() && (last == Stage::Trees || language.syntax.exists())
    {
        language.require(&language.syntax, "parser")?.parse(sentence);
    }
    Ok(())
}
