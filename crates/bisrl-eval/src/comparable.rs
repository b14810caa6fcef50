//! Refuses to compare what does not belong together, which would give figures near 0.

use std::collections::{BTreeMap, HashSet};

use bisrl_core::{GoldLink, Pair, Sentence};

use crate::{Error, Metrics};

/// Checks that an output, its gold annotation and the gold links are of the same sentences, and
/// that there are roles to score, unless syntax is asked for.
///
/// # Errors
/// The lists differ in length; more than one sentence in twenty has another text; the links name
/// none of the pairs, or mostly words that are no predicates; or either side has no roles at all.
pub fn check_comparable(
    found: &[Pair],
    gold: &[Pair],
    links: Option<&BTreeMap<String, Vec<GoldLink>>>,
    metrics: Metrics,
) -> Result<(), Error> {
    if found.len() != gold.len() {
        return Err(Error::Length { found: found.len(), wanted: gold.len() });
    }
    let differs = |(found, gold): &(&Pair, &Pair)| {
        found.sides().zip(gold.sides()).any(|(a, b)| !is_alike(a, b))
    };
    let others: Vec<_> = found.iter().zip(gold).filter(differs).collect();
    if 20 * others.len() > gold.len() {
        return Err(Error::OtherText {
            count: others.len(),
            all: gold.len(),
            id: others[0].1.id.clone(),
        });
    }
    for (pairs, name) in [(gold, "gold annotation"), (found, "output")] {
        if !metrics.syntax && pairs.iter().flat_map(Pair::sides).all(|side| side.frames.is_empty())
        {
            return Err(Error::NoRoles(name));
        }
    }
    let Some(links) = links else { return Ok(()) };
    let named = gold
        .iter()
        .flat_map(|pair| links.get(&pair.id).into_iter().flatten().map(move |link| (pair, link)));
    let joins_predicates = |(pair, link): &(&Pair, &GoldLink)| {
        let mut sides = pair.sides().zip([link.source, link.target]);
        sides.all(|(side, word)| side.frames.iter().any(|frame| frame.predicate == word))
    };
    let (fitting, astray): (Vec<_>, Vec<_>) = named.partition(joins_predicates);
    if fitting.len() > astray.len() { Ok(()) } else { Err(Error::OtherLinks) }
}

/// Whether two texts are one sentence, though perhaps with other quote marks or in the other script
/// of Chinese. One that is left out, as in an error record, is like any.
fn is_alike(found: &Sentence, gold: &Sentence) -> bool {
    let [found, gold]: [Vec<char>; 2] = [found, gold].map(|side| {
        side.text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    });
    let in_place = found.iter().zip(&gold).filter(|(a, b)| a == b).count();
    let respelled =
        !gold.iter().all(char::is_ascii) && found.len() == gold.len() && 3 * in_place >= gold.len();
    if found.is_empty() || gold.is_empty() || found == gold || respelled {
        return true;
    }
    let [found, gold]: [HashSet<_>; 2] = [&found, &gold].map(|text| text.windows(3).collect());
    4 * found.intersection(&gold).count() > found.len() + gold.len()
}
