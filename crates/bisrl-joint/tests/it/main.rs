//! Tests of the public interface: known answers, and random frames against brute force.

mod brute_force;
mod cases;

use bisrl_core::{Candidate, Span};
use bisrl_joint::{Decoder, Objective, Options, Solver};

fn candidate(start: usize, end: usize, scores: &[(&str, f32)]) -> Candidate {
    let scores = scores.iter().map(|&(role, score)| (role.into(), score)).collect();
    Candidate::new(Span::new(start, end), start, scores)
}

fn decoder(objective: Objective, solver: Solver) -> Decoder {
    let mut options = Options::new(objective);
    options.solver = Some(solver);
    Decoder::new(options)
}
