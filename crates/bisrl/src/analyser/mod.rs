//! From text to words, tags, lemmas and a tree.

mod linear;
mod neural;

use self::linear::LinearAnalyser;
use self::neural::NeuralAnalyser;
use crate::Error;
use crate::model::Language;
use crate::plan::{Plan, Stage};
use crate::side::{Input, Side};

/// Analyses sentences of one language.
trait Analyser<'a> {
    /// Adds what each side lacks, as far as the stages up to `last` need it.
    fn analyse(&self, sides: &mut [&mut Side<'a>], last: Stage) -> Vec<Result<(), Error>>;
}

fn analyser<'a>(plan: &'a Plan, language: &'a Language) -> Box<dyn Analyser<'a> + 'a> {
    if plan.encoder.is_some() || plan.has_network(language) || language.lang.is_empty() {
        Box::new(NeuralAnalyser { plan })
    } else {
        Box::new(LinearAnalyser)
    }
}

/// Analyses all the sources, then all the targets. A side's error becomes its pair's.
pub(crate) fn analyse(inputs: &mut [Result<Input, Error>], last: Stage) {
    for which in 0..2 {
        let live = inputs.iter_mut().enumerate().filter_map(|(at, input)| {
            let input = input.as_mut().ok()?;
            Some(((at, input.plan), input.sides.get_mut(which)?))
        });
        let (places, mut sides): (Vec<_>, Vec<_>) = live.unzip();
        let Some(&(_, plan)) = places.first() else { continue };
        let runs = sides.chunk_by_mut(|a, b| std::ptr::eq(a.language, b.language));
        let results: Vec<_> =
            runs.flat_map(|run| analyser(plan, run[0].language).analyse(run, last)).collect();
        for ((at, _), result) in places.into_iter().zip(results) {
            if let Err(error) = result {
                inputs[at] = Err(error);
            }
        }
    }
}
