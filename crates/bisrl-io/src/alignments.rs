//! Word alignments.

use bisrl_core::Alignment;

use crate::columns::line::Line;
use crate::error::quote;
use crate::input::{Block, join};
use crate::{Cause, Error, Input};

/// A line of Pharaoh's format: `0-0 1-2`.
fn parse_pharaoh(line: &str) -> Result<Alignment, Cause> {
    let link = |item: &str| {
        let (source, target) = item.split_once('-')?;
        source.parse().ok().zip(target.parse().ok())
    };
    let links = line.split_whitespace().map(|item| {
        link(item).ok_or_else(|| format!("the link {} is not written like 0-1", quote(item)))
    });
    Ok(Alignment::new(links.collect::<Result<Vec<_>, _>>()?))
}

pub(crate) fn render_pharaoh(alignment: Option<&Alignment>, out: &mut Vec<u8>) {
    let mut line = Line::spaced(out);
    for (index, &(source, target)) in alignment.iter().flat_map(|a| a.links()).enumerate() {
        line.raw(if index == 0 { "" } else { " " }).digits(source).raw("-").digits(target);
    }
    line.raw("\n");
}

/// The third line of a GIZA++ record: `NULL ({ 2 }) 猫 ({ 1 })`.
fn parse_giza(line: &str) -> Result<Alignment, Cause> {
    let malformed =
        || Cause::from("expected each source word with its links, as in word ({ 1 2 })");
    let (mut items, mut links) = (line.split_ascii_whitespace(), Vec::new());
    let mut words = 0;
    while items.next().is_some() {
        if items.next() != Some("({") {
            return Err(malformed());
        }
        loop {
            match items.next().ok_or_else(malformed)? {
                "})" => break,
                item => {
                    let target = item.parse::<usize>().ok().and_then(|at| at.checked_sub(1));
                    let target = target.ok_or_else(malformed)?;
                    // The first word is NULL, which holds the unaligned.
                    links.extend((words > 0).then(|| (words - 1, target)));
                }
            }
        }
        words += 1;
    }
    if words == 0 { Err(malformed()) } else { Ok(Alignment::new(links)) }
}

const GIZA: &str = "# Sentence pair";

/// The text of the next pair's alignment: one line of Pharaoh's, or three of GIZA++'s.
pub(crate) fn next(input: &mut Input) -> Option<Result<Block, Error>> {
    let mut block = input.next_line()?;
    if block.as_ref().is_ok_and(|line| line.text.starts_with(GIZA)) {
        for line in std::iter::from_fn(|| input.next_line()).take(2) {
            block = block.and_then(|block| join(block, line?));
        }
    }
    Some(block)
}

pub(crate) fn parse(block: &Block) -> Result<Alignment, Error> {
    if block.text.starts_with(GIZA) {
        parse_giza(block.text.split('\n').nth(2).unwrap_or_default()).map_err(|c| block.error(2, c))
    } else {
        parse_pharaoh(&block.text).map_err(|cause| block.error(0, cause))
    }
}

impl Input {
    /// Reads word alignments in Pharaoh's format or as GIZA++ writes its `A3` files.
    ///
    /// # Errors
    /// The first malformed line.
    pub fn alignments(mut self) -> Result<Vec<Alignment>, Error> {
        std::iter::from_fn(|| next(&mut self)).map(|block| parse(&block?)).collect()
    }
}
