//! Weight lookup, the hottest path of labelling.

use std::hint::black_box;

use bisrl_maxent::{Batch, Weights, feature};
use criterion::{Criterion, Throughput};

const FEATURES: u64 = 200_000;
/// The features of an item, and the items of a batch.
const ITEM: usize = 32;
const ITEMS: usize = 16;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut random = fastrand::Rng::with_seed(1);
    for classes in [1, 8, 18, 70] {
        // As in use, common features have full rows, and rare ones a few weights or none.
        let row = |rank: u64| {
            let density = (2.0 / classes as f32).max(2000.0 / (1 + rank) as f32);
            let weight = |_| if random.f32() < density { random.f32() - 0.5 } else { 0.0 };
            (feature(0, [rank]), Vec::from_iter((0..classes).map(weight)))
        };
        let weights = Weights::from_rows(classes, (0..FEATURES).map(row), 0.01);
        let zipf = |_| feature(0, [(10.0 * FEATURES as f64).powf(random.f64()) as u64]);
        let sought: Vec<_> = (0..500 * ITEMS * ITEM).map(zipf).collect();

        let mut group = criterion.benchmark_group(format!("{classes} classes"));
        group.throughput(Throughput::Elements(sought.len() as u64));
        let (mut scores, mut batch) = (vec![0.0; classes], Batch::new());
        group.bench_function("item by item", |bencher| {
            bencher.iter(|| {
                sought
                    .chunks(ITEM)
                    .for_each(|item| weights.add_scores(item, black_box(&mut scores)));
            });
        });
        group.bench_function("in batches", |bencher| {
            bencher.iter(|| {
                for items in sought.chunks(ITEMS * ITEM) {
                    items.chunks(ITEM).for_each(|item| batch.push(item));
                    black_box(weights.score_batch(&mut batch));
                }
            });
        });
    }
    criterion.final_summary();
}
