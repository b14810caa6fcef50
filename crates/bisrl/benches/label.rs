//! The whole job on the fixtures, with the embedded model.

use std::hint::black_box;

use criterion::Criterion;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut criterion = Criterion::default().configure_from_args();
    let pairs = bisrl::io::read_pairs(
        &[concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/pairs.tsv")],
        &["zh", "en"],
    )?;
    let labeler = bisrl::Labeler::new()?;
    criterion.bench_function("label eight raw pairs", |bencher| {
        bencher.iter(|| black_box(labeler.label_batch(pairs.clone())));
    });
    criterion
        .bench_function("open the embedded model", |bencher| bencher.iter(bisrl::Model::embedded));
    criterion.final_summary();
    Ok(())
}
