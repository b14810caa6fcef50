//! How far a file has been read.

use std::io::Seek;
use std::sync::Arc;

/// Tells from any thread how far a [`Reader`](crate::Reader) has come.
#[derive(Debug, Clone)]
pub struct Gauge(pub(crate) Option<Arc<std::fs::File>>);

impl Gauge {
    /// The share of the first file that has been read; `None` for a pipe.
    pub fn share(&self) -> Option<f64> {
        let mut file = self.0.as_deref()?;
        let size = file.metadata().ok().map(|about| about.len()).filter(|&size| size > 0)?;
        Some(file.stream_position().ok()? as f64 / size as f64)
    }
}
