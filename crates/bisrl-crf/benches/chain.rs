//! Training, Viterbi and marginals, on sequences of the size of sentences.

use std::hint::black_box;

use bisrl_crf::{Corpus, Crf, Error, Lattice, Sequence, TrainOptions, feature};
use criterion::{Criterion, Throughput};

const LABELS: usize = 17;
const SEQUENCES: usize = 200;
const LENGTH: usize = 25;

fn main() -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut corpus, mut sequences) = (Corpus::new(LABELS), Vec::new());
    for _ in 0..SEQUENCES {
        // Words follow Zipf's law, and an item's attributes are the words around it.
        let words: Vec<_> = (0..LENGTH + 4).map(|_| 2000f64.powf(random.f64()) as u64).collect();
        let mut sequence = Sequence::new();
        for window in words.windows(5) {
            sequence
                .push(&Vec::from_iter((0..).zip(window).map(|(at, &word)| feature(at, [word]))));
        }
        let labels =
            Vec::from_iter(words[2..][..LENGTH].iter().map(|&word| word as usize % LABELS));
        corpus.push(&sequence, &labels, 1.0)?;
        sequences.push(sequence);
    }
    let mut options = TrainOptions::default();
    options.iterations = 10;
    let (crf, mut lattice) = (Crf::train(&corpus, &options)?, Lattice::new());

    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("crf");
    group.throughput(Throughput::Elements((SEQUENCES * LENGTH) as u64));
    group
        .bench_function("ten iterations", |bencher| bencher.iter(|| Crf::train(&corpus, &options)));
    group.bench_function("viterbi", |bencher| {
        bencher.iter(|| {
            for sequence in &sequences {
                crf.score(sequence, &mut lattice);
                black_box(crf.viterbi(&mut lattice));
            }
        });
    });
    group.bench_function("marginals", |bencher| {
        bencher.iter(|| {
            for sequence in &sequences {
                crf.score(sequence, &mut lattice);
                black_box(crf.marginals(&mut lattice));
            }
        });
    });
    group.finish();
    criterion.final_summary();
    Ok(())
}
