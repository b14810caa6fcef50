use bisrl_core::{Alignment, Span};

use crate::similarity::Matcher;
use crate::{Error, Options, Side, Which};

/// Two candidates of which one is the other's most similar phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AlignedPair {
    /// The source candidate's place among the source's phrases.
    pub source: usize,
    /// The target candidate's place among the target's phrases.
    pub target: usize,
    /// The share of their words that are linked to a word of the other, above 0 and up to 1.
    pub similarity: f32,
}

/// What [`project`] found. Phrases are named by their places in their side's list.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Projection {
    /// The source phrases that became candidates, in order of place.
    pub source: Vec<usize>,
    /// The target phrases that became candidates, in order of place.
    pub target: Vec<usize>,
    /// The aligned candidates, old and new, in order of place: the paper's set A. It draws on both
    /// directions, whichever may add candidates.
    pub pairs: Vec<AlignedPair>,
}

/// Projects the candidates of two corresponding predicates on to each other, to a fixed point.
///
/// A candidate's most similar phrase is added unless it is too long or short for it, holds the
/// predicate, lies a clause away from the predicate, or is too unlikely to be an argument.
/// `probability` gives that likelihood for a side's phrase. It is asked last, and once at most.
///
/// # Errors
/// If a predicate, phrase, candidate or link is out of range.
pub fn project(
    source: &Side<'_>,
    target: &Side<'_>,
    alignment: &Alignment,
    options: &Options,
    mut probability: impl FnMut(Which, usize) -> f32,
) -> Result<Projection, Error> {
    source.check(Which::Source)?;
    target.check(Which::Target)?;
    alignment.validate(source.sentence.len(), target.sentence.len())?;
    let mut pools = [Pool::new(source), Pool::new(target)];
    let mut matcher = Matcher::default();
    let mut pairs = Vec::with_capacity(2 * (source.candidates.len() + target.candidates.len()));
    // A candidate's best phrase does not depend on the other candidates, so each is projected once.
    while let Some((from, phrase)) = next_candidate(&mut pools) {
        let to = from.other();
        let span = pools[from as usize].side.phrases[phrase];
        let pool = &mut pools[to as usize];
        let Side { phrases, sentence, .. } = *pool.side;
        let best = matcher.best(alignment, (from, span), phrases, sentence.len());
        let Some((best, similarity)) = best else { continue };
        let best = pool.candidate_like(best).unwrap_or_else(|| {
            if options.direction.adds_to(to) && lengths_match(span, phrases[best], options) {
                pool.consider(best, || probability(to, best) >= options.min_probability);
            }
            best
        });
        let (source, target) = if from == Which::Source { (phrase, best) } else { (best, phrase) };
        pairs.push(AlignedPair { source, target, similarity });
    }
    let [source, target] = pools;
    pairs
        .retain(|p| source.candidates.contains(&p.source) && target.candidates.contains(&p.target));
    pairs.sort_unstable_by_key(|pair| (pair.source, pair.target));
    pairs.dedup();
    Ok(Projection { source: source.into_added(), target: target.into_added(), pairs })
}

fn next_candidate(pools: &mut [Pool<'_>; 2]) -> Option<(Which, usize)> {
    [Which::Source, Which::Target].into_iter().find_map(|which| {
        let pool = &mut pools[which as usize];
        let phrase = *pool.candidates.get(pool.n_projected)?;
        pool.n_projected += 1;
        Some((which, phrase))
    })
}

fn lengths_match(a: Span, b: Span, options: &Options) -> bool {
    a.len().max(b.len()) as f32 <= options.max_length_ratio * a.len().min(b.len()) as f32
}

/// One side's candidates as they grow.
struct Pool<'a> {
    side: &'a Side<'a>,
    candidates: Vec<usize>,
    n_projected: usize,
    /// The phrases that cannot be added, whatever projects on to them.
    refused: Vec<usize>,
}

impl<'a> Pool<'a> {
    fn new(side: &'a Side<'a>) -> Self {
        Self { side, candidates: side.candidates.to_vec(), n_projected: 0, refused: Vec::new() }
    }

    /// The candidate with this phrase's words. A tree's unary chains list a span more than once.
    fn candidate_like(&self, phrase: usize) -> Option<usize> {
        let phrases = self.side.phrases;
        self.candidates.iter().copied().filter(|&other| phrases[other] == phrases[phrase]).min()
    }

    fn consider(&mut self, phrase: usize, is_likely: impl FnOnce() -> bool) {
        if self.refused.contains(&phrase) {
            return;
        }
        if self.side.is_in_reach(self.side.phrases[phrase]) && is_likely() {
            self.candidates.push(phrase);
        } else {
            self.refused.push(phrase);
        }
    }

    fn into_added(mut self) -> Vec<usize> {
        self.candidates.drain(..self.side.candidates.len());
        self.candidates.sort_unstable();
        self.candidates
    }
}
