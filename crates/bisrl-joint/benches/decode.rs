//! Decoding random frame pairs of the usual size, from candidates to frames.

use std::hint::black_box;

use bisrl_core::{Candidate, Correspondence, ScoredFrame, Span};
use bisrl_joint::{Decoder, Objective, Options};
use criterion::{Criterion, Throughput};
use fastrand::Rng;

const N_PAIRS: usize = 500;
const N_CANDIDATES: usize = 6;
const ROLES: [&str; 4] = ["A0", "A1", "A2", "AM-TMP"];

/// The candidates come in twos that overlap.
fn frame(rng: &mut Rng) -> ScoredFrame {
    let candidates = (0..N_CANDIDATES).map(|index| {
        let span = Span::new(index + 1, index / 2 * 2 + 3);
        let scores = ROLES.map(|role| (role.into(), rng.f32() * 12.0 - 9.0));
        Candidate::new(span, span.start, scores.to_vec())
    });
    ScoredFrame::new(0, "go.01", candidates.collect())
}

fn correspondence(index: usize) -> Correspondence {
    let mut pair = Correspondence::new(index, index, 1.0);
    pair.consistent = ROLES.iter().flat_map(|a| ROLES.map(|b| *a == b)).collect();
    pair.rewards = pair.consistent.iter().map(|&same| if same { 2.0 } else { 0.2 }).collect();
    pair
}

fn main() {
    let mut rng = Rng::with_seed(1);
    let frames: Vec<_> = (0..N_PAIRS).map(|_| (frame(&mut rng), frame(&mut rng))).collect();
    let correspondences: Vec<_> = (0..N_CANDIDATES).map(correspondence).collect();
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("decode_pair");
    group.throughput(Throughput::Elements(N_PAIRS as u64));
    for objective in [Objective::Joint, Objective::Yang, Objective::Zhuang] {
        let mut decoder = Decoder::new(Options::new(objective));
        group.bench_function(format!("{objective:?}"), |bencher| {
            bencher.iter(|| {
                for (source, target) in &frames {
                    _ = black_box(decoder.decode_pair(source, target, &correspondences));
                }
            });
        });
    }
    group.finish();
    criterion.final_summary();
}
