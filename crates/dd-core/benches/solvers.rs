//! Each solver on the same batches of random graphs.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use dd_core::{ExactSolver, Graph, SubgradientSolver, Variable};
use fastrand::Rng;

/// Enough graphs that the processor cannot learn their branches.
const N_GRAPHS: usize = 500;

/// Items that take at most one of four labels, with random conflicts and pair scores among them.
fn labelling(rng: &mut Rng, n_items: usize) -> Graph {
    let mut graph = Graph::new();
    let items: Vec<[Variable; 4]> =
        (0..n_items).map(|_| [(); 4].map(|()| graph.add_variable(rng.f64() * 8.0 - 5.0))).collect();
    for (index, &item) in items.iter().enumerate() {
        graph.add_at_most_one(item);
        let other = items[(index + rng.usize(1..n_items)) % n_items];
        graph.add_at_most_one([item[rng.usize(..4)], other[rng.usize(..4)]]);
        graph.add_pair(item[rng.usize(..4)], other[rng.usize(..4)], rng.f64() * 3.0 - 1.0);
    }
    graph
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for n_items in [8, 64] {
        let mut rng = Rng::with_seed(1);
        let graphs: Vec<_> = (0..N_GRAPHS).map(|_| labelling(&mut rng, n_items)).collect();
        let mut group = criterion.benchmark_group(format!("{n_items} items"));
        group.throughput(Throughput::Elements(N_GRAPHS as u64)).sample_size(10);
        let mut bench = |name, solve: &mut dyn FnMut(&Graph)| {
            group.bench_function(name, |b| b.iter(|| graphs.iter().for_each(&mut *solve)));
        };
        let (mut exact, mut subgradient) = (ExactSolver::default(), SubgradientSolver::default());
        bench("exact", &mut |graph| _ = black_box(exact.solve(graph)));
        bench("subgradient", &mut |graph| _ = black_box(subgradient.solve(graph)));
        #[cfg(feature = "ilp")]
        bench("ilp", &mut |graph| _ = black_box(dd_core::solve_ilp(graph)));
        group.finish();
    }
    criterion.final_summary();
}
