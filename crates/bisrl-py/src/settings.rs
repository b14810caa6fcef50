//! Turns the keywords of `bisrl.Labeler` into a model, options and an encoder.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use bisrl::{Encoder, EncoderOptions, Model, Options};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::{ModelError, OptionError};

/// The keywords, once Python has brought each to one shape.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Settings {
    pub(crate) langs: Vec<String>,
    #[pyo3(item("use"))]
    keep: [Option<String>; 2],
    system: String,
    predicates: String,
    parsed: bool,
    agreement: f32,
    solver: Option<String>,
    bdp: Option<String>,
    without: Vec<String>,
    fast: bool,
    iterations: Option<i64>,
    accurate: bool,
    encoder: Option<PathBuf>,
    heads: Option<PathBuf>,
}

fn choice<T: FromStr<Err = bisrl::Error>>(keyword: &str, name: &str) -> PyResult<T> {
    name.parse().map_err(|error| OptionError::new_err(format!("{keyword}: {error}")))
}

fn optional<T>(keyword: &str, name: &Option<String>) -> PyResult<Option<T>>
where
    T: FromStr<Err = bisrl::Error>,
{
    name.as_deref().map(|name| choice(keyword, name)).transpose()
}

impl Settings {
    pub(crate) fn options(&self) -> PyResult<Options> {
        let mut options = Options::default();
        options.keep = [optional("use", &self.keep[0])?, optional("use", &self.keep[1])?];
        options.system = choice("system", &self.system)?;
        options.predicates = choice("predicates", &self.predicates)?;
        options.solver = optional("solver", &self.solver)?;
        options.bdp = optional("bdp", &self.bdp)?;
        options.without =
            self.without.iter().map(|view| choice("without", view)).collect::<PyResult<_>>()?;
        options.iterations = self.iterations.map(|steps| steps.try_into().unwrap_or(0));
        (options.parsed, options.agreement, options.fast) =
            (self.parsed, self.agreement, self.fast);
        Ok(options)
    }

    fn is_accurate(&self) -> bool {
        self.accurate || self.encoder.is_some() || self.heads.is_some()
    }
}

/// A model file, by its bytes or its path.
#[derive(FromPyObject)]
pub(crate) enum ModelSource {
    Bytes(PyBackedBytes),
    Path(PathBuf),
}

/// Opens a model. Every labeller of a process shares one copy of the embedded one.
pub(crate) fn open_model(source: Option<ModelSource>) -> PyResult<Arc<Model>> {
    static EMBEDDED: OnceLock<Result<Arc<Model>, String>> = OnceLock::new();
    let shared =
        |model: Result<Model, bisrl::Error>| model.map(Arc::new).map_err(|e| e.to_string());
    match source {
        Some(ModelSource::Bytes(bytes)) => shared(Model::from_bytes(&bytes)),
        Some(ModelSource::Path(path)) => shared(Model::open(path)),
        None => EMBEDDED.get_or_init(|| shared(Model::embedded())).clone(),
    }
    .map_err(ModelError::new_err)
}

/// The encoder of the accurate mode, if that is on.
pub(crate) fn load_encoder(settings: &Settings) -> PyResult<Option<Arc<Encoder>>> {
    let mut options = EncoderOptions::default();
    options.heads.clone_from(&settings.heads);
    let encoder = settings.is_accurate().then(|| match &settings.encoder {
        Some(folder) => Encoder::from_dir(folder, &options),
        None => Encoder::from_hub(&options),
    });
    Ok(encoder.transpose().map_err(|e| ModelError::new_err(e.to_string()))?.map(Arc::new))
}
