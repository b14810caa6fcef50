//! Word alignment against people's links.

use std::path::Path;

use anyhow::Result;
use bisrl::{Labeler, Pair, Sentence};
use rayon::prelude::*;

/// One less the alignment error rate, in percent. `1-2` is a sure link, and `1p2` a possible one.
pub(super) fn figure(labeler: &Labeler, pairs: &Path, links: &Path) -> Result<(String, f64)> {
    let (pairs, links) = (std::fs::read_to_string(pairs)?, std::fs::read_to_string(links)?);
    let count = |(pair, gold): (&str, &str)| {
        let (source, target) = pair.split_once("|||").unwrap_or_default();
        let [source, target] = [("zh", source), ("en", target)]
            .map(|(lang, text)| Sentence::from_tokens(lang, text.split_whitespace()));
        let found =
            labeler.align(Pair::new("", source, Some(target)))?.alignment.unwrap_or_default();
        let hits = |&(source, target): &(usize, usize)| {
            let has = |mark| {
                gold.split_whitespace()
                    .any(|link| link == format!("{}{mark}{}", source + 1, target + 1))
            };
            if has('-') { 2 } else { usize::from(has('p')) }
        };
        Ok([found.links().iter().map(hits).sum(), found.links().len() + gold.matches('-').count()])
    };
    let counts = Vec::from_iter(pairs.lines().zip(links.lines()))
        .into_par_iter()
        .map(count)
        .collect::<Result<Vec<[usize; 2]>>>()?;
    let [hits, all] = [0, 1].map(|at| counts.iter().map(|counts| counts[at]).sum::<usize>() as f64);
    Ok(("word alignment, given words: 100 less AER".to_owned(), 100.0 * hits / all))
}
