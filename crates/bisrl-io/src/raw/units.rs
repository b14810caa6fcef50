//! Files whose units have a source and a target, and which may name their languages.

use super::Texts;
use crate::{Cause, Error, Hint, languages};

pub(crate) struct Unit {
    /// The source, then the target.
    pub(crate) texts: Texts,
    /// Their languages' tags; empty where the file does not say.
    pub(crate) tags: [String; 2],
}

/// The next unit. The outer error ends the file; the inner spoils one unit.
pub(crate) type Next = Result<Option<Result<Unit, Error>>, Error>;

pub(crate) struct Units {
    read: Box<dyn FnMut() -> Next + Send>,
    first: Option<Result<Unit, Error>>,
    langs: Vec<String>,
}

impl Units {
    /// If `follow` is set, `langs` are put in the file's order, source first.
    pub(crate) fn new(
        mut read: impl FnMut() -> Next + Send + 'static,
        langs: &mut [String],
        follow: bool,
    ) -> Result<Self, Error> {
        let first = read()?;
        if let Some(Ok(unit)) = &first
            && follow
            && sides(unit, langs)? == [1, 0]
        {
            langs.reverse();
        }
        Ok(Self { read: Box::new(read), first, langs: langs.to_vec() })
    }

    pub(crate) fn next(&mut self) -> Result<Option<Result<Texts, Error>>, Error> {
        let next = if self.first.is_some() { self.first.take() } else { (self.read)()? };
        let mut unit = match next {
            Some(Ok(unit)) => unit,
            other => return Ok(other.map(|unit| unit.map(|unit| unit.texts))),
        };
        let sides = sides(&unit, &self.langs)?.iter();
        unit.texts.sides = sides.map(|&side| std::mem::take(&mut unit.texts.sides[side])).collect();
        Ok(Some(Ok(unit.texts)))
    }
}

/// The side of a unit that holds each language.
fn sides(unit: &Unit, langs: &[String]) -> Result<&'static [usize], Error> {
    let choices: [&[usize]; 2] = if langs.len() == 1 { [&[0], &[1]] } else { [&[0, 1], &[1, 0]] };
    let tags = |sides: &'static [usize]| sides.iter().map(|&side| &unit.tags[side]).zip(langs);
    let fits = |sides: &&'static [usize]| {
        tags(sides).all(|(tag, lang)| tag.is_empty() || languages::same(tag, lang))
    };
    let unnamed = |sides: &&'static [usize]| tags(sides).filter(|(tag, _)| tag.is_empty()).count();
    choices.into_iter().filter(fits).min_by_key(unnamed).ok_or_else(|| {
        let [source, target] =
            unit.tags.each_ref().map(|tag| if tag.is_empty() { "?" } else { tag });
        let message =
            format!("it is from {source:.20} to {target:.20}, not in {}", langs.join(" and "));
        Error::new(&unit.texts.file, None, Cause::Mismatch(message, Hint::Languages))
    })
}
