use dd_core::{
    Error, ExactSolver, Factor, Graph, Outcome, StepSize, SubgradientOptions, SubgradientSolver,
    Variable,
};

use crate::random::Table;

/// Adds a ring of five variables, no two neighbours true. Its relaxation gives 2.5, its optimum 2.
fn add_ring(graph: &mut Graph) {
    let ring = [1.0; 5].map(|score| graph.add_variable(score));
    for index in 0..5 {
        graph.add_at_most_one([ring[index], ring[(index + 1) % 5]]);
    }
}

#[test]
fn ad3_solves_the_relaxation_and_branching_closes_its_gap() {
    let mut graph = Graph::new();
    let ring = [1.0, 1.1, 1.2, 1.3, 1.4].map(|score| graph.add_variable(score));
    for index in 0..5 {
        graph.add_at_most_one([ring[index], ring[(index + 1) % 5]]);
    }
    let mut solver = ExactSolver::default();
    (solver.options.quick_iterations, solver.options.trace) = (0, true);
    let solution = solver.solve(&graph).unwrap();
    assert!((solution.trace()[0].dual - 3.0).abs() < 1e-4, "{solution:?}");
    assert_eq!(solution.outcome(), Outcome::Optimal);
    assert_eq!(solution.assignment().unwrap(), [false, false, true, false, true]);
}

#[test]
fn independent_pieces_cost_their_sum_not_their_product() {
    let mut graph = Graph::new();
    (0..200).for_each(|_| add_ring(&mut graph));
    let mut solver = ExactSolver::default();
    let solution = solver.solve(&graph).unwrap();
    assert_eq!((solution.outcome(), solution.value()), (Outcome::Optimal, 400.0));
    assert!(solution.nodes() < 2000 && solution.iterations() < 1000);
}

#[test]
fn no_work_at_all_still_gives_a_greedy_answer() {
    let mut graph = Graph::new();
    add_ring(&mut graph);
    let mut solver = ExactSolver::default();
    solver.options.max_iterations = 0;
    let solution = solver.solve(&graph).unwrap();
    assert_eq!(solution.outcome(), Outcome::LimitReached);
    assert_eq!((solution.value(), solution.bound()), (2.0, 5.0));
}

#[test]
fn empty_graphs_and_factors() {
    let outcomes = |graph: &Graph| {
        let exact = ExactSolver::default().solve(graph).unwrap().outcome();
        #[cfg(feature = "ilp")]
        assert_eq!(dd_core::solve_ilp(graph).unwrap().outcome(), exact);
        [exact, SubgradientSolver::default().solve(graph).unwrap().outcome()]
    };
    let mut graph = Graph::new();
    assert_eq!(outcomes(&graph), [Outcome::Optimal; 2]);
    graph.add_at_most_one([] as [Variable; 0]);
    assert_eq!(outcomes(&graph), [Outcome::Optimal; 2]);
    graph.add_one_of([] as [Variable; 0]);
    assert_eq!(outcomes(&graph), [Outcome::Infeasible; 2]);

    let mut graph = Graph::default();
    graph.add_factor(Table(vec![Some(2.0)]), []);
    assert_eq!(ExactSolver::default().solve(&graph).unwrap().value(), 2.0);
    assert_eq!(SubgradientSolver::default().solve(&graph).unwrap().value(), 2.0);
}

#[test]
fn scores_that_are_no_numbers_are_refused() {
    for score in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e10] {
        let mut graph = Graph::new();
        let [a, b] = [0.0; 2].map(|score| graph.add_variable(score));
        graph.add_pair(a, b, score);
        let refused = |error| matches!(error, Error::InvalidScore { variable: 2, .. });
        assert!(refused(ExactSolver::default().solve(&graph).unwrap_err()));
        assert!(refused(SubgradientSolver::default().solve(&graph).unwrap_err()));
        #[cfg(feature = "ilp")]
        assert!(refused(dd_core::solve_ilp(&graph).unwrap_err()));
        assert!(graph.write_lp(Vec::new()).is_err());
        graph.clear();
        assert_eq!(graph.check(), Ok(()));
    }
    let mut graph = Graph::default();
    let variable = graph.add_variable(0.0);
    graph.add_factor(Table(vec![Some(f64::NAN); 2]), [variable]);
    assert_eq!(ExactSolver::default().solve(&graph), Err(Error::InvalidFactorScore(0)));
    assert_eq!(SubgradientSolver::default().solve(&graph), Err(Error::InvalidFactorScore(0)));
}

#[test]
fn foreign_and_repeated_variables_are_refused() {
    let mut graph = Graph::new();
    let variable = graph.add_variable(1.0);
    graph.add_implication(variable, !variable);
    assert_eq!(graph.check(), Err(Error::RepeatedVariable(0)));
    graph.clear();
    graph.add_one_of([variable]);
    assert_eq!(ExactSolver::default().solve(&graph), Err(Error::UnknownVariable(0)));
    assert_eq!(graph.value(&[]), None);
}

#[test]
fn invalid_options_are_refused() {
    let mut exact = ExactSolver::default();
    exact.options.tolerance = f64::NAN;
    assert!(matches!(exact.solve(&Graph::new()), Err(Error::InvalidOption(_))));
    let changes: [fn(&mut SubgradientOptions); 3] =
        [|o| o.tolerance = -1.0, |o| o.step = StepSize::Constant(0.0), |o| o.max_iterations = 0];
    for change in changes {
        let mut solver = SubgradientSolver::default();
        change(&mut solver.options);
        assert!(matches!(solver.solve(&Graph::new()), Err(Error::InvalidOption(_))));
    }
}

struct Approximate(Table);

impl Factor for Approximate {
    fn maximize(&self, scores: &[f64], configuration: &mut [bool]) -> Option<f64> {
        self.0.maximize(scores, configuration)
    }

    fn is_exact(&self) -> bool {
        false
    }
}

#[test]
fn approximate_factors_can_agree_but_prove_nothing() {
    let mut graph = Graph::default();
    let variable = graph.add_variable(0.0);
    let against = graph.add_factor(Approximate(Table(vec![Some(1.2), Some(0.0)])), [variable]);
    let keen = graph.add_factor(Approximate(Table(vec![Some(0.0), Some(3.0)])), [variable]);
    assert_eq!(ExactSolver::default().solve(&graph), Err(Error::InexactFactor(0)));

    let mut solver = SubgradientSolver::default();
    solver.options.max_iterations = 2;
    let solution = solver.solve(&graph).unwrap();
    assert_eq!((solution.outcome(), solution.value()), (Outcome::LimitReached, 3.0));
    assert_eq!(solver.last_configuration(against).unwrap(), [false]);
    assert_eq!(solver.last_configuration(keen).unwrap(), [true]);
    assert_eq!(solver.last_assignment(), [false]);

    solver.options.max_iterations = 5;
    let solution = solver.solve(&graph).unwrap();
    assert_eq!((solution.outcome(), solution.iterations()), (Outcome::Agreed, 4));
    assert_eq!((solution.value(), solution.bound()), (3.0, f64::INFINITY));
}

#[test]
fn writes_an_lp_file() {
    let mut graph = Graph::new();
    let [a, b, c] = [1.5, -1.0, 1e-7].map(|score| graph.add_variable(score));
    graph.add_one_of([a, b]);
    graph.add_implication(a, c);
    graph.add_at_least_one([!b, !c]);
    let mut text = Vec::new();
    graph.write_lp(&mut text).unwrap();
    let expected = "\
Maximize
 score: + 1.5 x0 - x1 + 1e-7 x2
Subject To
 f0: + x0 + x1 = 1
 f1: + x0 - x2 <= 0
 f2: - x1 - x2 >= -1
Binary
 x0
 x1
 x2
End
";
    assert_eq!(String::from_utf8(text).unwrap(), expected);
}
