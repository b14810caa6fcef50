//! Runs of the bilingual systems, scored as Yang scores them: on the predicate pairs alone.

use anyhow::Result;
use bisrl::{Bdp, Labeler, Options, Pair, System};
use bisrl_eval::{Metrics, Report};

use super::corpora::{Parallel, Split, options};
use crate::accuracy::label_all;

pub(super) const SIDES: [&str; 2] = ["source", "target"];

/// A system's output on a split, with its scores.
pub(super) struct Run {
    pub(super) found: Vec<Pair>,
    pub(super) report: Report,
}

/// The pairs of predicates that the input's word alignment links: Yang's bilingual pairs.
pub(super) fn predicate_pairs(input: &Pair) -> Vec<[usize; 2]> {
    let words: Vec<Vec<_>> =
        input.sides().map(|side| side.frames.iter().map(|f| f.predicate).collect()).collect();
    let ([source, target], Some(alignment)) = (&words[..], &input.alignment) else {
        return Vec::new();
    };
    let places = bisrl_arg_align::linked_predicates(source, target, alignment);
    places.into_iter().map(|(left, right)| [source[left], target[right]]).collect()
}

/// Copies of some pairs, with the frames of the bilingual pairs alone.
fn restricted(pairs: &[Pair], inputs: &[Pair]) -> Vec<Pair> {
    let restrict = |(pair, input): (&Pair, &Pair)| {
        let (mut pair, kept) = (pair.clone(), predicate_pairs(input));
        pair.links.clear();
        for (side, sentence) in pair.sides_mut().enumerate() {
            sentence.frames.retain(|frame| kept.iter().any(|words| words[side] == frame.predicate));
        }
        pair
    };
    pairs.iter().zip(inputs).map(restrict).collect()
}

impl Run {
    pub(super) fn new(corpus: &Parallel, split: &Split, mut options: Options) -> Result<Self> {
        let inputs = corpus.input(split, &mut options);
        let found = label_all(&Labeler::with_model(corpus.model.clone(), options)?, &inputs)?;
        let [scored, gold] = [&found, &split.gold].map(|pairs| restricted(pairs, &split.input));
        Ok(Self { report: Report::new(Metrics::ALL).add_all(&scored, &gold, None)?, found })
    }
}

/// The runs on the test split that several tables share. Arrays hold a run without projection,
/// then one with it.
pub(super) struct Runs<'a> {
    pub(super) test: &'a Split,
    pub(super) monolingual: [Run; 2],
    pub(super) zhuang: [Run; 2],
    pub(super) yang: [Run; 2],
    /// `yang` with projection to the source alone, and to the target alone.
    pub(super) one_way: [Run; 2],
    pub(super) mono: Run,
    pub(super) joint: Run,
}

impl<'a> Runs<'a> {
    pub(super) fn new(corpus: &'a Parallel) -> Result<Self> {
        let run = |system, bdp| {
            let mut options = options(system);
            options.bdp = bdp;
            Run::new(corpus, &corpus.test, options)
        };
        let two = |system, [first, second]: [Bdp; 2]| {
            anyhow::Ok([run(system, Some(first))?, run(system, Some(second))?])
        };
        Ok(Self {
            test: &corpus.test,
            monolingual: two(System::YangMono, [Bdp::Off, Bdp::Both])?,
            zhuang: two(System::Zhuang, [Bdp::Off, Bdp::Both])?,
            yang: two(System::Yang, [Bdp::Off, Bdp::Both])?,
            one_way: two(System::Yang, [Bdp::ToSource, Bdp::ToTarget])?,
            mono: run(System::Mono, None)?,
            joint: run(System::Joint, None)?,
        })
    }
}
