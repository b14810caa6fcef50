//! The native part of the Python package `bisrl`, which imports it as `bisrl._native`.
//!
//! Pairs cross the border as lines of JSON, in the command line's formats, so the two cannot
//! drift apart. The classes that users see are in `python/bisrl`.

mod engine;
mod settings;

use bisrl::Pair;
use bisrl::io::{Buffers, OutputFormat, Record, Writer, parse_json};
use pyo3::prelude::*;

pyo3::import_exception!(bisrl._errors, Error);
pyo3::import_exception!(bisrl._errors, ModelError);
pyo3::import_exception!(bisrl._errors, OptionError);

/// What `write` appends, as text.
fn written(write: impl FnOnce(&mut Buffers)) -> String {
    let mut out = Buffers::default();
    write(&mut out);
    String::from_utf8_lossy(&out[0]).into_owned()
}

fn read(record: &str) -> PyResult<Pair> {
    parse_json(record, &[]).map_err(|cause| Error::new_err(cause.to_string()))
}

/// A record as `--to text` shows it, without colour.
#[pyfunction]
fn text(record: &str, width: usize) -> PyResult<String> {
    let (mut writer, record) = (Writer::new(OutputFormat::Text, 2), Record::from(read(record)?));
    writer.width = Some(width);
    writer.findings =
        record.pair.verdict.as_ref().is_some_and(|verdict| !verdict.findings.is_empty());
    Ok(written(|out| writer.record(&record, out)))
}

/// A record as a piece of HTML for a notebook.
#[pyfunction]
fn fragment(record: &str) -> PyResult<String> {
    let pair = read(record)?;
    Ok(written(|out| Writer::fragment(&pair, &mut out[0])))
}

/// The page of `--to html`, from records and from the ids and messages of failures.
#[pyfunction]
fn page(py: Python<'_>, outcomes: Vec<engine::Outcome>) -> PyResult<String> {
    py.detach(|| {
        let (writer, mut out) = (Writer::new(OutputFormat::Html, 2), Buffers::default());
        writer.header(&mut out);
        for outcome in outcomes {
            match outcome {
                engine::Outcome::Record(record) => writer.record(&read(&record)?.into(), &mut out),
                engine::Outcome::Failure((id, message)) => writer.failure(&id, &message, &mut out),
            }
        }
        writer.footer(&mut out);
        Ok(String::from_utf8_lossy(&out[0]).into_owned())
    })
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{engine::Engine, fragment, page, text};

    #[pymodule_export]
    const DEFAULT_THRESHOLD: f32 = bisrl::check::DEFAULT_THRESHOLD;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
