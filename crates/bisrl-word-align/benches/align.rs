//! Aligning and training, at the length of news sentences and far beyond.

#[path = "../tests/it/corpus.rs"]
mod corpus;

use std::hint::black_box;

use bisrl_word_align::{Aligner, TrainOptions};
use criterion::{Criterion, Throughput};

const VOCABULARY: u32 = 15_000;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let (training, options) = (corpus::pairs(5000, 24, VOCABULARY, 1), TrainOptions::default());
    let aligner = Aligner::train(&training, &[], &options);

    let mut group = criterion.benchmark_group("align");
    for length in [24, 240, 2000] {
        let pairs = corpus::pairs(6000 / length, length, VOCABULARY, 2);
        group.throughput(Throughput::Elements((2 * length * pairs.len()) as u64));
        group.bench_function(format!("{length} words a side"), |bencher| {
            bencher.iter(|| {
                for (source, target) in &pairs {
                    black_box(aligner.align(source, target).grow_diag_final_and());
                }
            });
        });
    }
    group.finish();
    criterion.bench_function("train on 1000 pairs", |bencher| {
        bencher.iter(|| Aligner::train(&training[..1000], &[], &options));
    });
    criterion.final_summary();
}
