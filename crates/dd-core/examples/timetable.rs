//! Schedules four talks in three slots, with built-in factors and one custom factor.

use dd_core::{Error, ExactSolver, Factor, Graph};

const SLOTS: [&str; 3] = ["morning", "noon", "evening"];
/// Each talk, and how much its speaker likes each slot.
const TALKS: [(&str, [f64; 3]); 4] = [
    ("Compilers", [3.0, 2.0, 0.0]),
    ("Databases", [3.0, 1.0, 1.0]),
    ("Graphics", [2.5, 2.0, 0.5]),
    ("Networks", [2.0, 1.5, 1.0]),
];

/// At most this many of the variables are true.
struct AtMost(usize);

impl Factor for AtMost {
    fn maximize(&self, scores: &[f64], configuration: &mut [bool]) -> Option<f64> {
        let mut wanted: Vec<_> = (0..scores.len()).filter(|&i| scores[i] > 0.0).collect();
        wanted.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        for index in wanted.into_iter().take(self.0) {
            configuration[index] = true;
        }
        Some(0.0)
    }
}

fn main() -> Result<(), Error> {
    let mut graph = Graph::default();
    let held = TALKS.map(|(_, likes)| likes.map(|score| graph.add_variable(score)));
    for slots in held {
        graph.add_one_of(slots);
    }
    let [compilers, databases, graphics, networks] = held;
    for slot in 0..SLOTS.len() {
        // There are two rooms, two talks share a speaker, and two compete for an audience.
        graph.add_factor(AtMost(2), held.map(|slots| slots[slot]));
        graph.add_at_most_one([compilers[slot], graphics[slot]]);
        graph.add_pair(databases[slot], networks[slot], -1.0);
    }
    // If Networks is at noon, Graphics must not be.
    graph.add_implication(networks[1], !graphics[1]);

    let mut solver = ExactSolver::default();
    let solution = solver.solve(&graph)?;
    println!("{:?}, with a score of {}", solution.outcome(), solution.value());
    for ((talk, _), slots) in TALKS.iter().zip(held) {
        for (slot, _) in SLOTS.iter().zip(slots).filter(|&(_, held)| solution.holds(held)) {
            println!("{talk}: {slot}");
        }
    }
    Ok(())
}
