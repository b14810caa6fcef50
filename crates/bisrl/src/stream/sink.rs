//! Where rendered records arrive, in order.

use std::io;
use std::time::{Duration, Instant};

use bisrl_io::{Buffers, Counts, Gauge, Writer};

use super::output::Output;
use super::task::Rendered;
use super::{Event, StreamError, Summary};

/// A run that would replace a file gives up if so many records fail before any succeeds.
const MOST_HELD: usize = 10_000;

pub(super) struct Sink<O> {
    pub(super) output: Output,
    pub(super) summary: Summary,
    pub(super) error: Option<StreamError>,
    observer: O,
    gauge: Gauge,
    reported: Instant,
    strict: bool,
    counts: Counts,
    /// Error records that wait for a success, so that they alone replace no earlier result.
    held: Buffers,
}

impl<O: FnMut(Event)> Sink<O> {
    pub(super) fn new(output: Output, observer: O, gauge: Gauge, strict: bool) -> Self {
        let summary = Summary { files: output.paths.clone(), ..Summary::default() };
        let (reported, counts, held) = (Instant::now(), Counts::default(), Buffers::default());
        Self { output, summary, error: None, observer, gauge, reported, strict, counts, held }
    }

    /// Returns whether the bytes were written.
    pub(super) fn write(&mut self, bytes: &Buffers) -> bool {
        let held = std::mem::take(&mut self.held);
        let written = self.output.write(&held).and_then(|()| self.output.write(bytes));
        written.map_err(|error| _ = self.error.get_or_insert(error)).is_ok()
    }

    /// Returns whether to go on.
    pub(super) fn take(&mut self, rendered: Result<Rendered, StreamError>) -> bool {
        let Ok(rendered) = rendered.map_err(|error| self.error = Some(error)) else { return false };
        let hold = rendered.failure.is_some() && self.output.would_replace();
        if hold {
            self.held.iter_mut().zip(rendered.bytes).for_each(|(held, bytes)| held.extend(bytes));
        } else if !self.write(&rendered.bytes) {
            return false;
        }
        self.summary.records += 1;
        self.counts += rendered.counts;
        for loss in rendered.losses {
            *self.summary.losses.entry(loss).or_default() += 1;
        }
        for outcome in rendered.outcomes {
            *self.summary.outcomes.0.entry(outcome).or_default() += 1;
        }
        if self.reported.elapsed() >= Duration::from_millis(100) {
            self.reported = Instant::now();
            (self.observer)(Event::Progress {
                records: self.summary.records,
                share: self.gauge.share(),
            });
        }
        if let Some(record) = &rendered.checked {
            (self.observer)(Event::Checked(record));
        }
        let Some(message) = rendered.failure else { return true };
        self.summary.failures += 1;
        (self.observer)(Event::Failed(&message));
        !(self.strict || hold && self.summary.failures >= MOST_HELD)
    }

    /// Ends the files, unless nothing succeeded and they hold an earlier result.
    pub(super) fn finish(mut self, writer: &Writer) -> Result<Summary, StreamError> {
        let mut footer = Buffers::default();
        writer.summary(&self.counts, &mut footer);
        writer.footer(&mut footer);
        let readable_so_far =
            matches!(self.error, Some(StreamError::Read(_))) && self.summary.records > 0;
        if self.output.would_replace() {
            self.summary.kept_earlier = true;
        } else if (self.error.is_none() || readable_so_far) && self.write(&footer) {
            self.error = self.error.or(self.output.finish().err());
        }
        match self.error {
            Some(StreamError::Write { cause, .. }) if cause.kind() == io::ErrorKind::BrokenPipe => {
                Ok(Summary { interrupted: true, ..self.summary })
            }
            Some(error) => Err(error),
            None => Ok(self.summary),
        }
    }
}
