//! Labels lines of JSON without the GIL.

use std::panic::{self, AssertUnwindSafe};

use bisrl::io::{parse_json, render_json, render_scores};
use bisrl::{Labeler, Pair, Sentence};
use pyo3::prelude::*;

use crate::settings::{Accuracy, ModelSource, Settings, open_model};
use crate::{ModelError, OptionError, written};

type Refusal = Box<dyn std::error::Error>;

/// What became of a pair.
#[derive(FromPyObject, IntoPyObject)]
pub(crate) enum Outcome {
    /// Its line of JSON.
    Record(String),
    /// Its id, and why it failed.
    Failure((String, String)),
}

/// A labeller. Each method takes a line of JSON, and the id to give it if it has none.
#[pyclass(frozen, module = "bisrl._native")]
pub(crate) struct Engine {
    labeler: Labeler,
    accuracy: Accuracy,
    langs: Vec<String>,
}

#[pymethods]
impl Engine {
    #[new]
    fn new(py: Python<'_>, settings: Settings, model: Option<ModelSource>) -> PyResult<Self> {
        let refused = |error: bisrl::Error| OptionError::new_err(error.to_string());
        py.detach(|| {
            let options = settings.options()?;
            let labeler = Labeler::with_model(open_model(model)?, options).map_err(refused)?;
            // An empty sentence fails only where every sentence of its language would.
            for lang in &settings.langs {
                let empty = Pair::new("", Sentence::from_text(lang, ""), None);
                labeler.label_pair(empty).map_err(refused)?;
            }
            let accuracy = Accuracy::load(&settings)?;
            let labeler = accuracy.add_to(labeler).map_err(refused)?;
            Ok(Self { labeler, accuracy, langs: settings.langs })
        })
    }

    fn label(&self, py: Python<'_>, lines: Vec<(String, String)>) -> Vec<Outcome> {
        let work = |pair| Ok(self.labeler.label_pair(pair)?);
        py.detach(|| {
            lines.into_iter().map(|(id, line)| self.run(id, &line, work, render_json)).collect()
        })
    }

    fn score(&self, py: Python<'_>, id: String, line: &str) -> Outcome {
        py.detach(|| self.run(id, line, |pair| Ok(self.labeler.score(pair)?), render_scores))
    }

    fn decode(&self, py: Python<'_>, id: String, line: &str) -> Outcome {
        py.detach(|| self.run(id, line, |pair| self.decode_pair(pair), render_json))
    }

    fn model_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| {
            self.labeler.model().to_bytes().map_err(|error| ModelError::new_err(error.to_string()))
        })
    }
}

impl Engine {
    fn run(
        &self,
        mut id: String,
        line: &str,
        work: impl Fn(Pair) -> Result<Pair, Refusal>,
        render: fn(&Pair, &mut Vec<u8>),
    ) -> Outcome {
        let langs: Vec<&str> = self.langs.iter().map(String::as_str).collect();
        let attempt = AssertUnwindSafe(|| {
            let mut pair = parse_json(line, &langs)?;
            if pair.id.is_empty() {
                pair.id.clone_from(&id);
            }
            id.clone_from(&pair.id);
            work(pair)
        });
        let bug = |_| Err("a bug in bisrl stopped work on this pair".into());
        match panic::catch_unwind(attempt).unwrap_or_else(bug) {
            Ok(pair) => {
                Outcome::Record(written(|out| render(&pair, &mut out[0])).trim_end().to_owned())
            }
            Err(cause) => Outcome::Failure((id, cause.to_string())),
        }
    }

    /// Decodes each side that has scores from those, whatever `use` says to keep of it.
    fn decode_pair(&self, pair: Pair) -> Result<Pair, Refusal> {
        if pair.sides().all(|side| side.scores.is_none()) {
            return Err("no side has scores to decode".into());
        }
        let mut options = self.labeler.options().clone();
        for (keep, side) in options.keep.iter_mut().zip(pair.sides()) {
            keep.take_if(|_| side.scores.is_some());
        }
        let labeler = Labeler::with_model(self.labeler.model().clone(), options)?;
        Ok(self.accuracy.add_to(labeler)?.label_pair(pair)?)
    }
}
