//! An invented language pair, for the tests and the benchmark.

use bisrl_core::Sentence;

/// Pairs whose words follow Zipf's law. The target has the source's words with each two
/// neighbours exchanged, so word `i` translates word `i ^ 1`; `length` is even.
pub(crate) fn pairs(
    count: usize,
    length: usize,
    vocabulary: u32,
    seed: u64,
) -> Vec<(Sentence, Sentence)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut pair = || {
        let mut ranks = Vec::new();
        while ranks.len() < length {
            let rank = f64::from(vocabulary).powf(random.f64()) as u32;
            // A word that came twice in a row would have two right links.
            if !ranks.iter().rev().take(8).any(|&recent| recent == rank) {
                ranks.push(rank);
            }
        }
        let source = ranks.iter().map(|rank| spell(*rank, '丠', 200, 2));
        let target = (0..length).map(|at| spell(ranks[at ^ 1], 'a', 26, 3));
        (Sentence::from_tokens("zh", source), Sentence::from_tokens("en", target))
    };
    (0..count).map(|_| pair()).collect()
}

fn spell(rank: u32, first: char, base: u32, places: u32) -> String {
    let digit = |place| char::from_u32(u32::from(first) + rank / base.pow(place) % base);
    (0..places).filter_map(digit).collect()
}
