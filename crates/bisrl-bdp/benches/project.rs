//! Projection between random sentences of the usual length.

use std::hint::black_box;

use bisrl_bdp::{Options, Side, project};
use bisrl_core::{Alignment, Sentence, Span};
use criterion::{Criterion, Throughput};
use fastrand::Rng;

const N_PAIRS: usize = 500;
const N_WORDS: usize = 24;

/// The phrases of a random binary tree.
fn tree(rng: &mut Rng, span: Span) -> Vec<Span> {
    if span.len() == 1 {
        return vec![span];
    }
    let middle = rng.usize(span.start + 1..span.end);
    let left = tree(rng, Span::new(span.start, middle));
    [vec![span], left, tree(rng, Span::new(middle, span.end))].concat()
}

fn main() {
    let rng = &mut Rng::with_seed(1);
    let words = Sentence::from_tokens("en", ["word"; N_WORDS]);
    let cases = (0..N_PAIRS).map(|_| {
        let sides = [(); 2].map(|()| {
            let phrases = tree(rng, Span::new(0, N_WORDS));
            let candidates = rng.choose_multiple(0..phrases.len(), 3);
            (phrases, candidates)
        });
        let links = (0..N_WORDS).map(|word| (word, (word + rng.usize(..3)) % N_WORDS));
        (sides, Alignment::new(links))
    });
    let cases: Vec<_> = cases.collect();
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("project");
    group.throughput(Throughput::Elements(N_PAIRS as u64)).bench_function("both", |bencher| {
        bencher.iter(|| {
            for (sides, alignment) in &cases {
                let [source, target] = sides.each_ref().map(|(p, c)| Side::new(&words, 8, p, c));
                let likely = |_, phrase: usize| f32::from(phrase.is_multiple_of(4));
                _ = black_box(project(&source, &target, alignment, &Options::default(), likely));
            }
        });
    });
    group.finish();
    criterion.final_summary();
}
