//! Matrix products at the sizes that the networks use. An element is one multiply-add.

use std::hint::black_box;

use bisrl_nn::{Linear, Matrix, Precision};
use criterion::{Criterion, Throughput};

/// Rows, inputs and outputs: an LSTM's step, an LSTM's input, and the transformer's two widest.
const SHAPES: [[usize; 3]; 4] = [[1, 64, 256], [24, 128, 512], [32, 384, 1536], [32, 1536, 384]];

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let random = &mut fastrand::Rng::with_seed(1);
    for [rows, inputs, outputs] in SHAPES {
        let mut group = criterion.benchmark_group(format!("{rows}x{inputs}x{outputs}"));
        group.throughput(Throughput::Elements((rows * inputs * outputs) as u64));
        let x = Matrix::random(rows, inputs, 1.0, random);
        let weights = Matrix::random(outputs, inputs, 1.0, random);
        for precision in [Precision::Float32, Precision::Int8, Precision::Int7] {
            let layer = Linear::new(&weights, vec![0.0; outputs], precision);
            group.bench_function(format!("{precision:?}"), |b| {
                b.iter(|| layer.apply(black_box(&x)))
            });
        }
    }
    criterion.final_summary();
}
