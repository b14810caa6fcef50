//! Word alignments.

use bisrl_core::{Alignment, Pair, Sentence};

use crate::columns::line::Line;
use crate::error::quote;
use crate::input::{Block, join};
use crate::{Cause, Error, Hint, Input};

/// A line of Pharaoh's format, `0-0 1-2`, whose words count from `base`. A possible link is written
/// `1p2` or `1?2`, and is taken like a sure one.
fn parse_pharaoh(line: &str, base: usize) -> Result<Alignment, Cause> {
    let link = |item: &str| {
        let (source, target) = item.split_once(['-', 'p', '?'])?;
        source.parse::<usize>().ok().zip(target.parse::<usize>().ok())
    };
    let links = line.split_whitespace().map(|item| {
        let (source, target) = link(item)
            .ok_or_else(|| format!("the link {} is not written like 0-1", quote(item)))?;
        let link = source.checked_sub(base).zip(target.checked_sub(base));
        link.ok_or_else(|| {
            Cause::Unfit(format!("the link {item} counts from 0"), Hint::AlignmentBase)
        })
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

const GIZA: &str = "# Sentence pair";

/// The three lines that GIZA++ writes for a pair.
struct Giza<'a> {
    number: Option<usize>,
    /// The source's words, which are in the third line, and the target's.
    words: [Vec<&'a str>; 2],
    alignment: Alignment,
}

impl<'a> Giza<'a> {
    /// The third line is written `NULL ({ 2 }) 猫 ({ 1 })`.
    fn parse(block: &'a Block) -> Result<Self, Error> {
        let malformed =
            || block.error(2, "expected each source word with its links, as in word ({ 1 2 })");
        let mut lines = block.text.split('\n');
        let [head, target, source] = [(); 3].map(|()| lines.next().unwrap_or_default());
        let (mut items, mut words, mut links) =
            (source.split_ascii_whitespace(), Vec::new(), Vec::new());
        while let Some(word) = items.next() {
            if items.next() != Some("({") {
                return Err(malformed());
            }
            while let Some(item) =
                Some(items.next().ok_or_else(malformed)?).filter(|&item| item != "})")
            {
                let target = item.parse::<usize>().ok().and_then(|at| at.checked_sub(1));
                // The first word is NULL, which holds the unaligned.
                links.extend(words.len().checked_sub(1).zip(Some(target.ok_or_else(malformed)?)));
            }
            words.push(word);
        }
        let words = [
            words.get(1..).ok_or_else(malformed)?.to_vec(),
            target.split_ascii_whitespace().collect(),
        ];
        let number = head.split(['(', ')']).nth(1).and_then(|number| number.parse().ok());
        Ok(Self { number, words, alignment: Alignment::new(links) })
    }

    /// The alignment of the pair with these words and this number, whichever way GIZA++ was run.
    /// It may have seen the words stemmed or escaped, so half suffice where the number is right.
    fn fit(self, words: &[Vec<&str>; 2], number: usize) -> Result<Alignment, Cause> {
        let shared = |order: [usize; 2]| {
            let sides = order.iter().map(|&side| &self.words[side]).zip(words);
            let same =
                |(a, b): &(&&str, &&str)| b.is_empty() || a.to_lowercase() == b.to_lowercase();
            let count = |(own, given): (&Vec<_>, &Vec<_>)| {
                (own.len() == given.len()).then(|| own.iter().zip(given).filter(same).count())
            };
            sides.map(count).sum::<Option<usize>>()
        };
        let (usual, reversed, all) =
            (shared([0, 1]), shared([1, 0]), words[0].len() + words[1].len());
        let needed = if self.number == Some(number) { all / 2 } else { all };
        match self.number {
            _ if usual.max(reversed) >= Some(needed) => {
                Ok(if usual >= reversed { self.alignment } else { self.alignment.swapped() })
            }
            Some(own) if own != number => Err(format!(
                "this is pair {own}, where pair {number} is due; sort the file by number"
            )
            .into()),
            _ => Err("the words here are not those of the pair".into()),
        }
    }
}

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

/// The words that an alignment refers to. Those of raw text stand between spaces.
fn words(sentence: &Sentence) -> Vec<&str> {
    if sentence.is_empty() {
        return sentence.text.split_whitespace().collect();
    }
    sentence.tokens.iter().map(|token| token.form.as_str()).collect()
}

/// The alignment of the pair with this number. In Pharaoh's format, words count from `base`.
pub(crate) fn parse(
    block: &Block,
    pair: &Pair,
    number: usize,
    base: usize,
) -> Result<Alignment, Error> {
    let words = [words(&pair.source), pair.target.as_ref().map(words).unwrap_or_default()];
    let (is_giza, [source, target]) =
        (block.text.starts_with(GIZA), words.each_ref().map(Vec::len));
    let alignment = if is_giza {
        Giza::parse(block)?.fit(&words, number)
    } else {
        parse_pharaoh(&block.text, base)
    };
    let alignment = alignment.map_err(|cause| block.error(0, cause))?;
    let from_one = |&(left, right): &(usize, usize)| {
        (1..=source).contains(&left) && (1..=target).contains(&right)
    };
    match alignment.validate(source, target) {
        Err(error) if !is_giza && base == 0 && alignment.links().iter().all(from_one) => {
            Err(block.error(0, Cause::Unfit(error.to_string(), Hint::AlignmentBase)))
        }
        checked => checked.map(|()| alignment).map_err(|error| block.error(0, error)),
    }
}

impl Input {
    /// Reads word alignments in Pharaoh's format or as GIZA++ writes its `A3` files.
    ///
    /// # Errors
    /// The first malformed line.
    pub fn alignments(mut self) -> Result<Vec<Alignment>, Error> {
        let parse = |block: Block| match block.text.starts_with(GIZA) {
            true => Ok(Giza::parse(&block)?.alignment),
            false => parse_pharaoh(&block.text, 0).map_err(|cause| block.error(0, cause)),
        };
        std::iter::from_fn(|| next(&mut self)).map(|block| parse(block?)).collect()
    }
}
