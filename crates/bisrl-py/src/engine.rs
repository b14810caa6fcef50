//! Labels lines of JSON without the GIL.

use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;

use bisrl::io::{Hint, parse_json, render_json, render_scores};
use bisrl::{Checker, Labeler, Pair, Sentence};
use pyo3::prelude::*;

use crate::settings::{ModelSource, Settings, load_encoder, open_model};
use crate::{ModelError, OptionError, written};

type Refusal = Box<dyn std::error::Error>;
type Render = fn(&Pair, &mut Vec<u8>);

/// What became of a pair.
#[derive(FromPyObject, IntoPyObject)]
pub(crate) enum Outcome {
    /// Its line of JSON.
    Record(String),
    /// Its id, and why it failed.
    Failure((String, String)),
}

impl Outcome {
    fn new(id: String, result: Result<Pair, impl ToString>, render: Render) -> Self {
        match result {
            Ok(pair) => {
                Self::Record(written(|out| render(&pair, &mut out[0])).trim_end().to_owned())
            }
            Err(cause) => Self::Failure((id, cause.to_string())),
        }
    }
}

/// A labeller. Each method takes a line of JSON, and the id to give it if it has none.
#[pyclass(frozen, module = "bisrl._native")]
pub(crate) struct Engine {
    labeler: Labeler,
    checker: OnceLock<Result<Checker, String>>,
    langs: Vec<String>,
}

#[pymethods]
impl Engine {
    #[new]
    fn new(py: Python<'_>, settings: Settings, model: Option<ModelSource>) -> PyResult<Self> {
        let refused = |error: bisrl::Error| {
            OptionError::new_err(match error.hint() {
                Some(Hint::Model) => {
                    format!("{error}; for other languages, set `accurate` or `model`")
                }
                _ => error.to_string(),
            })
        };
        py.detach(|| {
            let options = settings.options()?;
            let labeler = match (open_model(model)?, load_encoder(&settings)?) {
                (model, Some(encoder)) => Labeler::accurate(model, options, || Ok(encoder)),
                (model, None) => Labeler::with_model(model, options),
            };
            let labeler = labeler.map_err(refused)?;
            // An empty sentence fails only where every sentence of its language would.
            for lang in &settings.langs {
                let empty = Pair::new("", Sentence::from_text(lang, ""), None);
                labeler.label_pair(empty).map_err(refused)?;
            }
            Ok(Self { labeler, checker: OnceLock::new(), langs: settings.langs })
        })
    }

    fn label(&self, py: Python<'_>, lines: Vec<(String, String)>) -> Vec<Outcome> {
        py.detach(|| self.run_batch(&lines, |pairs| self.labeler.label_batch(pairs)))
    }

    fn check(
        &self,
        py: Python<'_>,
        lines: Vec<(String, String)>,
        threshold: f32,
    ) -> PyResult<Vec<Outcome>> {
        py.detach(|| {
            let checker = self
                .checker
                .get_or_init(|| Checker::new(&self.labeler).map_err(|error| error.to_string()));
            let checker = checker.clone().and_then(|checker| {
                checker.with_threshold(threshold).map_err(|error| error.to_string())
            });
            let checker = checker.map_err(OptionError::new_err)?;
            Ok(self.run_batch(&lines, |pairs| checker.check_batch(pairs)))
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
    fn read(&self, id: &str, line: &str) -> Result<Pair, Refusal> {
        let langs = Vec::from_iter(self.langs.iter().map(String::as_str));
        let mut pair = parse_json(line, &langs).map_err(|cause| match cause.hint() {
            Some(Hint::Columns) => format!("{cause}; rename the keys, or set `langs`"),
            _ => cause.to_string(),
        })?;
        if pair.id.is_empty() {
            id.clone_into(&mut pair.id);
        }
        Ok(pair)
    }

    /// Works on the lines as one batch, which is faster, unless one of them cannot be read.
    fn run_batch(
        &self,
        lines: &[(String, String)],
        work: impl Fn(Vec<Pair>) -> Vec<Result<Pair, bisrl::Error>>,
    ) -> Vec<Outcome> {
        let together = AssertUnwindSafe(|| {
            let pairs = lines.iter().map(|(id, line)| self.read(id, line).ok());
            let pairs: Vec<_> = pairs.collect::<Option<_>>()?;
            let ids: Vec<_> = pairs.iter().map(|pair| pair.id.clone()).collect();
            let results = ids.into_iter().zip(work(pairs));
            Some(results.map(|(id, result)| Outcome::new(id, result, render_json)).collect())
        });
        let singly = |(id, line): &(String, String)| {
            self.run(id.clone(), line, |pair| Ok(work(vec![pair]).remove(0)?), render_json)
        };
        panic::catch_unwind(together)
            .ok()
            .flatten()
            .unwrap_or_else(|| lines.iter().map(singly).collect())
    }

    fn run(
        &self,
        mut id: String,
        line: &str,
        work: impl Fn(Pair) -> Result<Pair, Refusal>,
        render: Render,
    ) -> Outcome {
        let attempt = AssertUnwindSafe(|| {
            let pair = self.read(&id, line)?;
            id.clone_from(&pair.id);
            work(pair)
        });
        let bug = |_| Err("a bug in bisrl stopped work on this pair".into());
        let result = panic::catch_unwind(attempt).unwrap_or_else(bug);
        Outcome::new(id, result, render)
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
        Ok(self.labeler.with_options(options)?.label_pair(pair)?)
    }
}
