//! Groups records to be labelled together, which is faster and gives the same results.

use std::sync::mpsc;
use std::{io, iter, panic, thread};

use bisrl_io::{Error, Reader, Unparsed};

/// A batch ends at so many records, or once it has so many bytes. Larger ones gain nothing.
const RECORDS: usize = 128;
const BYTES: usize = 48 << 10;

type Batch = Vec<Result<Unparsed, Error>>;

/// The records in order. A pipe's batch is what has arrived, since whoever writes to it may wait
/// for each answer before writing on.
pub(super) fn of(mut reader: Reader) -> io::Result<Box<dyn Iterator<Item = Batch> + Send>> {
    if reader.paths().iter().all(|path| path.is_file()) && reader.gauge().share().is_some() {
        let mut records = reader.fuse();
        return Ok(Box::new(iter::from_fn(move || Some(fill(records.next()?, &mut records)))));
    }
    let (sender, arrived) = mpsc::sync_channel(RECORDS);
    let read = move || reader.try_for_each(|record| sender.send(record).ok());
    let mut reading = Some(thread::Builder::new().spawn(read)?);
    Ok(Box::new(iter::from_fn(move || match arrived.recv() {
        Ok(first) => Some(fill(first, arrived.try_iter())),
        // A panic must not pass for the end of the input.
        Err(_) => reading.take()?.join().err().map(|panic| panic::resume_unwind(panic)),
    })))
}

fn fill(
    first: Result<Unparsed, Error>,
    more: impl Iterator<Item = Result<Unparsed, Error>>,
) -> Batch {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    for record in iter::once(first).chain(more) {
        bytes += record.as_ref().map_or(0, Unparsed::size);
        batch.push(record);
        if batch.len() == RECORDS || bytes >= BYTES {
            break;
        }
    }
    batch
}
