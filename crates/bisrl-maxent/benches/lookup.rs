//! Weight lookup, the hottest path of labelling.

use std::hint::black_box;

use bisrl_maxent::{Weights, feature};
use criterion::Criterion;

const FEATURES: u64 = 200_000;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut random = fastrand::Rng::with_seed(1);
    for classes in [1, 8, 32] {
        let row = |_| (0..classes).map(|_| random.f32() - 0.5).collect::<Vec<_>>();
        let rows = (0..FEATURES).map(|n| feature(0, [n])).zip((0..FEATURES).map(row));
        let weights = Weights::from_rows(classes, rows, 0.1);
        // Half of the features are unknown, as in use.
        let sought: Vec<_> =
            (0..64_000).map(|_| feature(0, [random.u64(..2 * FEATURES)])).collect();
        let mut scores = vec![0.0; classes];
        criterion.bench_function(
            &format!("1,000 sums of 64 features, {classes} classes"),
            |bencher| {
                bencher.iter(|| {
                    sought
                        .chunks(64)
                        .for_each(|features| weights.add_scores(features, black_box(&mut scores)))
                });
            },
        );
    }
    criterion.final_summary();
}
