//! Word alignments.

use bisrl_core::Alignment;

use crate::Cause;
use crate::error::quote;

/// A line of Pharaoh's format: `0-0 1-2`.
pub(crate) fn parse_pharaoh(line: &str) -> Result<Alignment, Cause> {
    let link = |item: &str| {
        let (source, target) = item.split_once('-')?;
        source.parse().ok().zip(target.parse().ok())
    };
    let links = line.split_whitespace().map(|item| {
        link(item).ok_or_else(|| format!("the link {} is not written like 0-1", quote(item)))
    });
    Ok(Alignment::new(links.collect::<Result<Vec<_>, _>>()?))
}
