//! Dual decomposition of the two labellers. There is a variable for each sense, then one for each
//! label of each candidate, and each labeller is a factor over them all.

use dd_core::{Factor, Graph, Outcome, StepSize, SubgradientOptions, SubgradientSolver};

use crate::instance::Instance;
use crate::parameters::{Parameters, Trained};
use crate::search::{Labelling, Table, rerank};
use crate::{Error, LabelOptions};

/// How dual decomposition ended. Agreement proves no optimum, since an N-best list is no exact
/// search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Agreement {
    /// Whether the labellers came to the same sense and roles. Either way the frame is the one
    /// with the best combined score among all that either proposed in any iteration.
    pub agreed: bool,
    /// The iterations run; 1 if the labellers agreed from the start.
    pub iterations: usize,
}

/// One labeller's scores for one predicate.
pub(crate) struct Opinion<'a> {
    instance: Instance<'a>,
    parameters: &'a Trained,
    pub(crate) table: Table,
    /// What its scores are multiplied by.
    pub(crate) weight: f32,
    n_best: usize,
    role_bonus: f32,
}

impl<'a> Opinion<'a> {
    pub(crate) fn new(
        instance: Instance<'a>,
        parameters: &'a Trained,
        weight: f32,
        options: &LabelOptions,
    ) -> Self {
        Self {
            table: instance.table(parameters),
            instance,
            parameters,
            weight,
            n_best: options.n_best,
            role_bonus: options.role_bonus,
        }
    }

    /// The labeller's own choice.
    pub(crate) fn best(&self) -> Labelling {
        self.best_with(std::iter::repeat(0.0))
    }

    /// The choice when each variable earns its multiplier too.
    fn best_with(&self, multipliers: impl Iterator<Item = f32>) -> Labelling {
        let mut table = self.table.clone();
        let row = (0..table.labels).map(|label| if label > 0 { self.role_bonus } else { 0.0 });
        let bonuses = std::iter::repeat_n(0.0, table.senses.len())
            .chain(row.cycle().take(table.candidates * table.labels));
        table.add(bonuses.zip(multipliers).map(|(bonus, multiplier)| bonus + multiplier));
        rerank(&table.n_best(self.n_best), |labelling| self.global(labelling))
    }

    fn global(&self, labelling: &Labelling) -> f32 {
        self.parameters.sum(&self.instance.global(labelling))
    }

    fn own_score(&self, labelling: &Labelling) -> f64 {
        let bonus =
            self.role_bonus * labelling.labels.iter().filter(|&&label| label > 0).count() as f32;
        f64::from(self.weight * (self.table.score(labelling) + self.global(labelling) + bonus))
    }

    /// The labelling that has exactly these variables on.
    fn decode(&self, configuration: &[bool]) -> Option<Labelling> {
        let only = |group: &[bool]| {
            let first = group.iter().position(|&on| on)?;
            (!group[first + 1..].contains(&true)).then_some(first)
        };
        let (senses, labels) = configuration.split_at_checked(self.table.senses.len())?;
        let labels = labels.chunks(self.table.labels).map(only).collect::<Option<_>>()?;
        Some(Labelling { sense: only(senses)?, labels })
    }
}

impl Factor for Opinion<'_> {
    fn maximize(&self, scores: &[f64], configuration: &mut [bool]) -> Option<f64> {
        let best = self.best_with(scores.iter().map(|&score| score as f32 / self.weight));
        let table = &self.table;
        configuration[best.sense] = true;
        for (candidate, label) in best.labels.iter().enumerate() {
            configuration[table.senses.len() + candidate * table.labels + label] = true;
        }
        Some(self.own_score(&best))
    }

    fn score(&self, configuration: &[bool]) -> Option<f64> {
        Some(self.own_score(&self.decode(configuration)?))
    }

    fn is_exact(&self) -> bool {
        false
    }
}

/// Maximises the sum of the labellers' scores, subject to their choosing alike.
pub(crate) fn agree(
    opinions: [&Opinion; 2],
    options: &LabelOptions,
) -> Result<(Labelling, Agreement), Error> {
    let (first, table) = (opinions[0], &opinions[0].table);
    let mut graph = Graph::default();
    let count = table.senses.len() + table.candidates * table.labels;
    let variables: Vec<_> = (0..count).map(|_| graph.add_variable(0.0)).collect();
    for opinion in opinions {
        graph.add_factor(opinion, variables.iter().copied());
    }
    let mut settings = SubgradientOptions::default();
    settings.step = StepSize::Adaptive(options.step);
    settings.max_iterations = options.iterations;
    settings.stop_at_agreement = true;
    let mut solver = SubgradientSolver::new(settings);
    let solution = solver.solve(&graph)?;
    let labelling = solution.assignment().and_then(|assignment| first.decode(assignment));
    let agreed = solution.outcome() == Outcome::Agreed;
    Ok((
        labelling.unwrap_or_else(|| first.best()),
        Agreement { agreed, iterations: solution.iterations() },
    ))
}
