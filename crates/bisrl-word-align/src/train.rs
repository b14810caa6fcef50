//! Expectation maximisation, with the two directions trained by agreement (Liang, Taskar and
//! Klein 2006): both learn from the geometric mean of their posteriors.

use bisrl_core::Sentence;
use rayon::prelude::*;

use crate::aligner::{TAG_UNIT, WINDOW};
use crate::counts::{Lexicon, PairCounts};
use crate::hmm::{JumpCounts, Jumps};
use crate::names::Names;
use crate::words::{TAGS, Word};
use crate::{Aligner, ratios};

/// A smaller expected count is not kept.
const NEGLIGIBLE: f32 = 0.01;
/// See [`Lexicon::table`].
const DOUBT: f32 = 1.0;
/// In the first round the table lacks even the commonest words' translations.
const FIRST_NOVELTY: f32 = 0.5;
/// Beyond this many word pairs the smallest counts are dropped, which bounds the memory.
const MAX_COUNTS: usize = 1 << 24;
/// Pairs are aligned in parallel this many at a time, and counted in order.
const BATCH: usize = 1024;

/// How to train an [`Aligner`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrainOptions {
    /// Rounds of IBM model 1, which ignores word order.
    pub model1_iterations: usize,
    /// Rounds of the hidden Markov model after them.
    pub hmm_iterations: usize,
    /// The most word pairs in the table. Each takes four bytes.
    pub max_entries: usize,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self { model1_iterations: 2, hmm_iterations: 2, max_entries: 680_000 }
    }
}

/// Two words' keys, their tags, and the expected count of their link.
type ExpectedLink = ((u32, u32), (usize, usize), f32);

/// What one pair adds to the counts.
#[derive(Default)]
struct Expected {
    links: Vec<ExpectedLink>,
    jumps: [JumpCounts; 2],
}

/// The counts of one round.
#[derive(Default)]
struct Totals {
    links: PairCounts,
    tags: [[f64; TAGS]; TAGS],
    jumps: [[f64; size_of::<JumpCounts>() / size_of::<f32>()]; 2],
}

impl Aligner {
    /// Learns from tokenised pairs and a dictionary, either of which may be empty.
    ///
    /// The dictionary has a source word and its gloss in each item, and may list a word often.
    /// A gloss may hold several senses with `/` or `;` between them; notes in the manner of
    /// CC-CEDICT are dropped. Pairs with over 2,048 words a side are skipped. The result is the
    /// same for any number of threads.
    pub fn train(
        pairs: &[(Sentence, Sentence)],
        dictionary: &[(String, String)],
        options: &TrainOptions,
    ) -> Self {
        let fits = |side: &Sentence| (1..=WINDOW).contains(&side.len());
        let pairs: Vec<_> = pairs.iter().filter(|pair| fits(&pair.0) && fits(&pair.1)).collect();
        let mut lexicon = Lexicon::default();
        for (source, target) in &pairs {
            lexicon.add_pair(&Word::all(&source.tokens), &Word::all(&target.tokens));
        }
        dictionary.iter().for_each(|(word, gloss)| lexicon.add_gloss(word, gloss));

        let table = lexicon.table(&PairCounts::default(), 0.0, options.max_entries);
        let mut aligner = Self { table, names: Names::train(&lexicon.names), ..Self::default() };
        let rounds = options.model1_iterations.saturating_add(options.hmm_iterations);
        for round in 0..if pairs.is_empty() { 0 } else { rounds } {
            let model1 = round < options.model1_iterations;
            if model1 {
                aligner.jumps = [Jumps::UNIFORM; 2];
            }
            let totals = aligner.expect_all(&pairs, round == 0);
            let doubt = if model1 { 0.0 } else { DOUBT };
            aligner.table = lexicon.table(&totals.links, doubt, options.max_entries);
            aligner.tags = tag_ratios(&totals.tags);
            let jumps = totals.jumps.each_ref().map(Jumps::estimate);
            aligner.jumps = if model1 { Default::default() } else { jumps };
            tracing::debug!(round, model1, entries = aligner.entries(), "aligned the corpus");
        }
        aligner
    }

    fn expect_all(&self, pairs: &[&(Sentence, Sentence)], first_round: bool) -> Totals {
        let mut totals = Totals::default();
        for batch in pairs.chunks(BATCH) {
            let found: Vec<_> =
                batch.par_iter().map(|pair| self.expect(pair, first_round)).collect();
            for expected in found {
                for (keys, tags, count) in expected.links {
                    *totals.links.entry(keys).or_default() += count;
                    totals.tags[tags.0][tags.1] += f64::from(count);
                }
                let jumps = totals.jumps.as_flattened_mut().iter_mut();
                jumps.zip(expected.jumps.as_flattened()).for_each(|(sum, &n)| *sum += f64::from(n));
            }
            if totals.links.len() > MAX_COUNTS {
                let mut counts: Vec<f32> = totals.links.values().copied().collect();
                let median = *counts.select_nth_unstable_by(MAX_COUNTS / 2, f32::total_cmp).1;
                totals.links.retain(|_, count| *count > median);
            }
        }
        totals
    }

    fn expect(&self, (source, target): &(Sentence, Sentence), first_round: bool) -> Expected {
        let (source, target) = (Word::all(&source.tokens), Word::all(&target.tokens));
        let (lexical, mut priors) = ratios::lexical(&self.table, &self.names, &source, &target);
        if first_round {
            let novelties = priors.iter_mut().flat_map(|side| &mut side.novelty);
            novelties.for_each(|novelty| *novelty = novelty.max(FIRST_NOVELTY));
        }
        let ratios = self.with_chance(lexical, (&source, &target), &priors);
        let mut expected = Expected::default();
        let [forward, backward] = self.posteriors(&ratios, &priors, Some(&mut expected.jumps));
        for (row, left) in source.iter().enumerate() {
            let cells = forward.row(row).iter().zip(backward.row(row));
            for (right, (forward, backward)) in target.iter().zip(cells) {
                let count = (forward * backward).sqrt();
                if count >= NEGLIGIBLE {
                    expected.links.push(((left.key, right.key), (left.tag, right.tag), count));
                }
            }
        }
        expected
    }
}

/// How much oftener each two tags are linked than they would be if independent.
fn tag_ratios(counts: &[[f64; TAGS]; TAGS]) -> [[u8; TAGS]; TAGS] {
    let rows = counts.map(|row| row.iter().sum::<f64>());
    let columns: [f64; TAGS] = std::array::from_fn(|tag| counts.iter().map(|row| row[tag]).sum());
    let total = rows.iter().sum::<f64>().max(1.0);
    let ratio = |left: usize, right: usize| {
        let ratio = (counts[left][right] + 5.0) / (rows[left] * columns[right] / total + 5.0);
        (ratio * f64::from(TAG_UNIT)).round() as u8
    };
    std::array::from_fn(|left| std::array::from_fn(|right| ratio(left, right)))
}
