//! AD3's quadratic subproblem for a factor that is known only through its MAP oracle.

use crate::factor::Custom;
use crate::linear::dot;

/// Oracle calls for one subproblem. The set carries over to the next iteration, so few suffice.
const MAX_STEPS: usize = 10;

#[derive(Clone, Debug)]
struct Vertex {
    /// The values of the factor's free variables.
    configuration: Vec<bool>,
    own: f64,
    weight: f64,
}

/// A point of the factor's convex hull, as a mixture of configurations.
#[derive(Clone, Debug, Default)]
pub(super) struct ActiveSet {
    vertices: Vec<Vertex>,
}

impl ActiveSet {
    /// Replaces the point `a` by `argmax_q own(q) − η/2 ‖q − a‖²`, by pairwise Frank-Wolfe steps:
    /// weight moves from the mixture's worst configuration to the oracle's best.
    pub(super) fn project(&mut self, custom: &Custom, gains: &[f64], penalty: f64, a: &mut [f64]) {
        for _ in 0..MAX_STEPS {
            let gradient: Vec<_> = (0..a.len()).map(|i| penalty * (a[i] - self.mean(i))).collect();
            let Some(best) = ask(custom, gains, &gradient) else { break };
            if !self.step(best, &gradient, penalty) {
                break;
            }
        }
        for (index, value) in a.iter_mut().enumerate() {
            *value = self.mean(index);
        }
    }

    fn mean(&self, index: usize) -> f64 {
        self.vertices.iter().filter(|v| v.configuration[index]).map(|v| v.weight).sum()
    }

    /// Moves the best amount of weight to `best`. Returns false if that gains nothing.
    fn step(&mut self, best: Vertex, gradient: &[f64], penalty: f64) -> bool {
        let slope = |vertex: &Vertex| vertex.own + dot(gradient, &vertex.configuration);
        let Some(worst) = self.vertices.iter_mut().min_by(|a, b| slope(a).total_cmp(&slope(b)))
        else {
            self.vertices.push(Vertex { weight: 1.0, ..best });
            return true;
        };
        let rise = slope(&best) - slope(worst);
        if rise <= 1e-9 * penalty {
            return false;
        }
        let differences = best.configuration.iter().zip(&worst.configuration);
        let distance = differences.filter(|(a, b)| a != b).count() as f64;
        let weight = (rise / (penalty * distance)).min(worst.weight);
        worst.weight -= weight;
        self.vertices.retain(|vertex| vertex.weight > 0.0);
        match self.vertices.iter_mut().find(|vertex| vertex.configuration == best.configuration) {
            Some(vertex) => vertex.weight += weight,
            None => self.vertices.push(Vertex { weight, ..best }),
        }
        true
    }
}

/// Asks the oracle, given scores for the free variables alone.
fn ask(custom: &Custom, gains: &[f64], free_scores: &[f64]) -> Option<Vertex> {
    let mut free_scores = free_scores.iter().copied();
    let gains = custom.variables.iter().map(|variable| gains[variable.index()]);
    let scores = gains.map(|gain| if gain.is_finite() { free_scores.next() } else { Some(gain) });
    let scores: Vec<_> = scores.collect::<Option<_>>()?;
    let mut found = vec![false; scores.len()];
    let own = custom.maximize_within(&scores, &mut found)?;
    let free = found.into_iter().zip(scores).filter(|(_, score)| !score.is_infinite());
    Some(Vertex { configuration: free.map(|(value, _)| value).collect(), own, weight: 0.0 })
}
