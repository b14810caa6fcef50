//! Output files, which hold whole records.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use bisrl_io::{Buffers, Hint};

use super::StreamError;
use super::names::{check_output, has_content, is_standard, name};

struct Target {
    name: String,
    /// `None` is standard output.
    file: Option<File>,
    /// The bytes of whole records so far.
    length: u64,
    /// The bytes that an earlier run left. What falls among them is compared, not written.
    earlier: u64,
}

impl Target {
    /// Returns whether the bytes agree with the earlier run's.
    fn write(&self, bytes: &[u8]) -> io::Result<bool> {
        let Some(mut file) = self.file.as_ref() else {
            return io::stdout()
                .write_all(bytes)
                .and_then(|()| io::stdout().flush())
                .map(|()| true);
        };
        let left = usize::try_from(self.earlier.saturating_sub(self.length)).unwrap_or(usize::MAX);
        let (old, new) = bytes.split_at(left.min(bytes.len()));
        if self.earlier > 0 {
            let mut found = vec![0; old.len()];
            file.seek(SeekFrom::Start(self.length))?;
            file.read_exact(&mut found)?;
            if found != old {
                return Ok(false);
            }
        }
        file.write_all(new).map(|()| true)
    }

    fn mismatch(&self) -> StreamError {
        let message = format!(
            "cannot resume {}: it was written from other input or with other options",
            self.name
        );
        StreamError::Unfit(message, Some(Hint::Restart))
    }
}

pub(super) struct Output {
    pub(super) paths: Vec<PathBuf>,
    resume: bool,
    /// What starts each file, until they are opened.
    header: Option<Buffers>,
    targets: Vec<Target>,
}

impl Output {
    /// The files are opened with the first write, so a run that fails before it leaves any older
    /// ones as they were.
    pub(super) fn new(paths: Vec<PathBuf>, header: Buffers, resume: bool) -> Self {
        Self { paths, resume, header: Some(header), targets: Vec::new() }
    }

    /// Whether the next write would replace what a file holds.
    pub(super) fn would_replace(&self) -> bool {
        self.header.is_some() && !self.resume && self.paths.iter().any(|path| has_content(path))
    }

    fn open(&mut self) -> Result<(), StreamError> {
        let mut options = File::options();
        options.create(true).write(true).read(self.resume).truncate(!self.resume);
        for (at, path) in self.paths.iter().enumerate() {
            check_output(path, &self.paths[..at])?;
            let name = name(path, "standard output");
            let earlier =
                path.metadata().map_or(0, |about| if self.resume { about.len() } else { 0 });
            match (!is_standard(path)).then(|| options.open(path)).transpose() {
                Ok(file) => self.targets.push(Target { name, file, length: 0, earlier }),
                Err(cause) => return Err(StreamError::Write { name, cause }),
            }
        }
        Ok(())
    }

    /// Writes a record with one call for each file and no buffer, so that a killed process
    /// leaves none in part. If a write fails, the files are cut back to the record before.
    pub(super) fn write(&mut self, bytes: &Buffers) -> Result<(), StreamError> {
        if let Some(header) = self.header.take() {
            self.open()?;
            self.write(&header)?;
        }
        for (target, bytes) in self.targets.iter().zip(bytes).filter(|(_, bytes)| !bytes.is_empty())
        {
            match target.write(bytes) {
                Ok(true) => {}
                Ok(false) => return Err(target.mismatch()),
                Err(cause) => {
                    for Target { file, length, earlier, .. } in &self.targets {
                        // A device or a pipe cannot be cut, and the first error is the one to report.
                        let _ = file.as_ref().map(|file| file.set_len(*length.max(earlier)));
                    }
                    return Err(StreamError::Write { name: target.name.clone(), cause });
                }
            }
        }
        self.skip(bytes);
        Ok(())
    }

    /// Moves past these bytes, which the files have already.
    pub(super) fn skip(&mut self, bytes: &Buffers) {
        for (target, bytes) in self.targets.iter_mut().zip(bytes) {
            target.length += bytes.len() as u64;
        }
    }

    /// For each file, the place of the next record and the end of the earlier run's output.
    pub(super) fn places(&self) -> impl Iterator<Item = (u64, u64)> {
        self.targets.iter().map(|target| (target.length, target.earlier))
    }

    /// Checks that the earlier run wrote no more than this one.
    pub(super) fn finish(&self) -> Result<(), StreamError> {
        let longer = self.targets.iter().find(|target| target.earlier > target.length);
        longer.map_or(Ok(()), |target| Err(target.mismatch()))
    }
}
