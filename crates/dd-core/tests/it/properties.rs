use dd_core::{ExactOptions, ExactSolver, Outcome, Solution, StepSize, SubgradientSolver};
use proptest::bool::weighted;
use test_support::for_all;

use crate::random::{Spec, orders, small_specs};

const ROUNDING: f64 = 1e-9;

fn exact(change: impl FnOnce(&mut ExactOptions)) -> ExactSolver {
    let mut solver = ExactSolver::default();
    solver.options.trace = true;
    change(&mut solver.options);
    solver
}

/// Everything that any solver promises, however it ended.
fn check(spec: &Spec, solution: &Solution) {
    let optimum = spec.optimum();
    let case = || format!("{spec:?}\n{solution:?}\noptimum {optimum}");
    assert!(solution.bound() >= optimum - ROUNDING, "{}", case());
    if let Some(assignment) = solution.assignment() {
        let value = spec.value(assignment);
        assert!(value.is_some_and(|v| (v - solution.value()).abs() < ROUNDING), "{}", case());
    }
    match solution.outcome() {
        Outcome::Optimal => {
            assert!(solution.value() >= optimum - 1e-6 - ROUNDING, "{}", case());
            assert!(solution.bound() - solution.value() <= 1e-6 + ROUNDING, "{}", case());
        }
        Outcome::Infeasible => assert_eq!(optimum, f64::NEG_INFINITY, "{}", case()),
        Outcome::Agreed => assert!(solution.assignment().is_some(), "{}", case()),
        _ => {}
    }
    for bounds in solution.trace() {
        assert!(bounds.primal <= optimum + ROUNDING, "{}", case());
        assert!(bounds.dual >= optimum - ROUNDING, "{}", case());
    }
    for pair in solution.trace().windows(2) {
        assert!(pair[1].primal >= pair[0].primal, "{}", case());
        assert!(pair[1].dual <= pair[0].dual + ROUNDING, "{}", case());
    }
    if let Some(last) = solution.trace().last() {
        assert_eq!((last.primal, last.dual), (solution.value(), solution.bound()), "{}", case());
    }
}

fn check_decided(spec: &Spec, solution: &Solution) {
    check(spec, solution);
    assert!(matches!(solution.outcome(), Outcome::Optimal | Outcome::Infeasible), "{spec:?}");
}

#[test]
fn exact_equals_brute_force_with_and_without_the_quick_search() {
    for quick_iterations in [400, 5, 0] {
        let mut solver = exact(|options| options.quick_iterations = quick_iterations);
        let (mut n_infeasible, mut n_branched) = (0, 0);
        for_all(2000, small_specs(1.0), |spec| {
            let solution = solver.solve(&spec.graph()).unwrap();
            check_decided(&spec, solution);
            n_infeasible += usize::from(solution.outcome() == Outcome::Infeasible);
            n_branched += usize::from(solution.nodes() > 2);
        });
        assert!(n_infeasible > 50 && n_branched > 50, "{n_infeasible} {n_branched}");
    }
}

#[test]
fn limits_are_kept_and_leave_the_answer_sound() {
    let mut n_stopped = 0;
    for_all(
        1500,
        (small_specs(1.0), 0..29usize, 0..5usize),
        |(spec, max_iterations, max_nodes)| {
            let mut solver =
                exact(|o| (o.max_iterations, o.max_nodes) = (max_iterations, max_nodes));
            let solution = solver.solve(&spec.graph()).unwrap();
            check(&spec, solution);
            assert!(solution.iterations() <= max_iterations && solution.nodes() <= max_nodes);
            n_stopped += usize::from(solution.outcome() == Outcome::LimitReached);
        },
    );
    assert!(n_stopped > 100, "{n_stopped}");
}

#[test]
fn a_loose_tolerance_still_gives_a_true_bound() {
    let mut solver = exact(|options| options.tolerance = 0.75);
    for_all(1000, small_specs(1.0), |spec| {
        let solution = solver.solve(&spec.graph()).unwrap();
        assert!(solution.bound() >= spec.optimum() - ROUNDING, "{spec:?}");
        assert!(solution.value() >= solution.bound() - 0.75 - ROUNDING, "{spec:?}");
    });
}

#[test]
fn reordering_leaves_the_optimum_unchanged() {
    let mut solver = ExactSolver::default();
    for_all(1000, (small_specs(1.0), orders(), orders()), |(spec, variables, rules)| {
        let first = solver.solve(&spec.graph()).unwrap().value();
        let second = solver.solve(&spec.shuffled_graph(&variables, &rules)).unwrap().value();
        assert!(first == second || (first - second).abs() <= 2e-6, "{spec:?}");
    });
}

#[test]
fn earlier_graphs_do_not_affect_an_answer() {
    let (mut exact, mut subgradient) = (ExactSolver::default(), SubgradientSolver::default());
    for_all(200, small_specs(1.0), |spec| {
        let graph = spec.graph();
        assert_eq!(exact.solve(&graph), ExactSolver::default().solve(&graph));
        assert_eq!(subgradient.solve(&graph), SubgradientSolver::default().solve(&graph));
    });
}

#[test]
fn subgradient_steps_of_every_size_are_sound_and_often_prove_the_optimum() {
    use StepSize::{Adaptive, Constant, Harmonic, InverseSqrt, Polyak};
    for step in [Constant(0.3), Harmonic(2.0), InverseSqrt(1.0), Adaptive(1.0), Polyak(1.5)] {
        let mut solver = SubgradientSolver::default();
        (solver.options.step, solver.options.max_iterations) = (step, 50);
        solver.options.trace = true;
        let mut n_proved_by_steps = 0;
        for_all(400, (small_specs(1.0), weighted(0.8), weighted(0.15)), |(spec, repair, stop)| {
            solver.options.repair = repair;
            solver.options.stop_at_agreement = stop;
            let solution = solver.solve(&spec.graph()).unwrap();
            check(&spec, solution);
            assert_eq!(solution.trace().len(), solution.iterations());
            let proved = solution.outcome() == Outcome::Optimal && solution.iterations() > 1;
            n_proved_by_steps += usize::from(proved);
        });
        assert!(n_proved_by_steps > 60, "{step:?}: {n_proved_by_steps}");
    }
}

#[cfg(feature = "ilp")]
#[test]
fn the_ilp_library_equals_brute_force() {
    for_all(500, crate::random::specs(false, 2..=10, 1.0), |spec| {
        check_decided(&spec, &dd_core::solve_ilp(&spec.plain_graph()).unwrap());
    });
}

#[cfg(feature = "ilp")]
#[test]
fn exact_equals_the_ilp_library_on_larger_graphs() {
    let mut n_feasible = 0;
    for_all(300, (crate::random::specs(false, 40..=120, 1.0), weighted(0.5)), |(spec, quick)| {
        let graph = spec.plain_graph();
        let expected = dd_core::solve_ilp(&graph).unwrap();
        let mut solver = exact(|options| options.quick_iterations = if quick { 400 } else { 0 });
        let solution = solver.solve(&graph).unwrap();
        assert_eq!(solution.outcome(), expected.outcome(), "{spec:?}");
        if let Some(assignment) = solution.assignment() {
            assert!((spec.value(assignment).unwrap() - expected.value()).abs() < 1e-5, "{spec:?}");
            n_feasible += 1;
        }
    });
    assert!(n_feasible > 100, "{n_feasible}");
}

#[test]
fn very_large_and_very_small_scores_are_solved_alike() {
    for unit in [3e8, 1e-8] {
        let mut solver = exact(|options| options.tolerance = 1e-6 * f64::min(unit, 1.0));
        for_all(600, small_specs(unit), |spec| {
            let solution = solver.solve(&spec.graph()).unwrap();
            let (value, optimum) = (solution.value(), spec.optimum());
            assert_ne!(solution.outcome(), Outcome::LimitReached, "{spec:?}");
            assert!(value == optimum || (value - optimum).abs() < 2e-6 * unit, "{spec:?}");
        });
    }
}
