//! Passes over the records that an earlier run wrote.
//!
//! It is always safe to work on a record again: the output compares what it is given with what it
//! has. So the records that are passed over are a saving, and the others a check.

use std::fs::File;
use std::io::{self, BufReader, Seek, SeekFrom};

use bisrl_io::{Buffers, Error, Reader, Unparsed, Writer};

use super::sink::Sink;
use super::task::Worker;
use super::{Event, StreamError};

/// One record in so many is worked on again, to show that the input and the options are the same.
const CHECK_EVERY: usize = 500;

/// Takes the records that the output has, but for the last. Returns the one after them, if it was
/// read, or `Err` if the run is to end.
pub(super) fn catch_up(
    reader: &mut Reader,
    worker: &Worker,
    sink: &mut Sink<impl FnMut(Event)>,
) -> Result<Option<Result<Unparsed, Error>>, ()> {
    let name = sink.output.paths[0].display().to_string();
    let unreadable = |cause| StreamError::Write { name: name.clone(), cause };
    sink.write(&Buffers::default()).then_some(()).ok_or(())?;
    let files = sink.output.paths.iter().map(|path| File::open(path).map(BufReader::new));
    let mut files = files
        .collect::<io::Result<Vec<_>>>()
        .map_err(|cause| sink.error = Some(unreadable(cause)))?;
    for record in reader {
        let Ok(unparsed) = &record else { return Ok(Some(record)) };
        let earlier = earlier(&worker.writer, unparsed, &mut files, sink.output.places());
        let Some(bytes) = earlier.map_err(|cause| sink.error = Some(unreadable(cause)))? else {
            return Ok(Some(record));
        };
        if sink.summary.records.is_multiple_of(CHECK_EVERY) || may_have_failed(&bytes[0]) {
            let rendered = worker.render(vec![record]);
            rendered.into_iter().all(|rendered| sink.take(rendered)).then_some(()).ok_or(())?;
        } else {
            sink.output.skip(&bytes);
            sink.summary.records += 1;
        }
    }
    Ok(None)
}

/// A record's bytes in each file, if more follow them in all.
fn earlier(
    writer: &Writer,
    record: &Unparsed,
    files: &mut [BufReader<File>],
    places: impl Iterator<Item = (u64, u64)>,
) -> io::Result<Option<Buffers>> {
    let mut all = Buffers::default();
    for ((file, (place, end)), bytes) in files.iter_mut().zip(places).zip(&mut all) {
        if file.stream_position()? != place {
            file.seek(SeekFrom::Start(place))?;
        }
        match writer.earlier(record, file)? {
            Some(own) if place + (own.len() as u64) < end => *bytes = own,
            _ => return Ok(None),
        }
    }
    Ok(Some(all))
}

/// Failures are worked on again, so that they are reported and counted. One has the word `error`,
/// or a row of empty cells, or next to nothing.
fn may_have_failed(bytes: &[u8]) -> bool {
    let has = |mark: &[u8]| bytes.windows(mark.len()).any(|window| window == mark);
    has(b"error")
        || has(b",,,,,,,,,,")
        || !bytes.is_empty() && bytes.iter().filter(|b| b.is_ascii_alphanumeric()).count() < 20
}
