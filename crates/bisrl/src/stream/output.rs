//! Output files, which hold whole records and never replace an input.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bisrl_io::Buffers;
use same_file::Handle;

use super::StreamError;

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

fn name(path: &Path, standard: &str) -> String {
    if is_standard(path) { standard.to_owned() } else { path.display().to_string() }
}

/// The identity of a regular file. Opening anything else, such as a named pipe, might block.
fn identity(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    let handle = match is_standard(path) {
        true => standard(),
        false => Handle::from_path(Some(path).filter(|path| path.is_file())?),
    };
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|about| about.is_file()))
}

/// Refuses an output that is one of these inputs under any name, links and redirections
/// included. `-` is standard output or input.
///
/// # Errors
/// [`StreamError::Overwrite`].
pub fn check_output(output: &Path, inputs: &[PathBuf]) -> Result<(), StreamError> {
    let Some(own) = identity(output, Handle::stdout) else { return Ok(()) };
    match inputs.iter().find(|input| identity(input, Handle::stdin).as_ref() == Some(&own)) {
        Some(input) => Err(StreamError::Overwrite {
            output: name(output, "standard output"),
            other: name(input, "standard input"),
        }),
        None => Ok(()),
    }
}

/// The path of each of so many files.
pub(super) fn paths(
    given: &[PathBuf],
    files: usize,
    langs: &[String],
) -> Result<Vec<PathBuf>, StreamError> {
    let unfit = |message: &str| Err(StreamError::Unfit(message.to_owned()));
    match (given, langs) {
        _ if given.iter().any(|path| path.extension().is_some_and(|last| last == "gz")) => {
            unfit("output is not compressed; pipe it through gzip")
        }
        ([], _) if files == 1 => Ok(vec!["-".into()]),
        ([first, second], _) if first == second => unfit("the two outputs need different names"),
        _ if given.len() == files => Ok(given.to_vec()),
        ([path], [source, target]) if !is_standard(path) => {
            let sides = if source == target { ["source", "target"] } else { [&**source, target] };
            let extension = path.extension().map(|last| format!(".{}", last.display()));
            let extension = extension.unwrap_or_default();
            Ok(sides.map(|side| path.with_extension(format!("{side}{extension}"))).to_vec())
        }
        _ if files == 2 => {
            unfit("this format writes a file for each side: name them with -o, as in -o out.conllu")
        }
        _ => unfit("this format writes one file: give -o once"),
    }
}

struct Target {
    name: String,
    /// `None` is standard output.
    file: Option<File>,
    /// The bytes of whole records so far.
    length: u64,
}

pub(super) struct Output {
    paths: Vec<PathBuf>,
    /// What starts each file, until they are created.
    header: Option<Buffers>,
    targets: Vec<Target>,
}

impl Output {
    /// The files are created with the first record, so a run that fails before it leaves any
    /// older ones as they were.
    pub(super) fn new(
        paths: &[PathBuf],
        inputs: &[PathBuf],
        header: Buffers,
    ) -> Result<Self, StreamError> {
        paths.iter().try_for_each(|path| check_output(path, inputs))?;
        Ok(Self { paths: paths.to_vec(), header: Some(header), targets: Vec::new() })
    }

    fn create(&mut self) -> Result<(), StreamError> {
        for (at, path) in self.paths.iter().enumerate() {
            check_output(path, &self.paths[..at])?;
            let name = name(path, "standard output");
            match (!is_standard(path)).then(|| File::create(path)).transpose() {
                Ok(file) => self.targets.push(Target { name, file, length: 0 }),
                Err(cause) => return Err(StreamError::Write { name, cause }),
            }
        }
        Ok(())
    }

    /// Writes a record with one call for each file and no buffer, so that a killed process
    /// leaves none in part. If a write fails, the files are cut back to the record before.
    pub(super) fn write(&mut self, bytes: &Buffers) -> Result<(), StreamError> {
        if let Some(header) = self.header.take() {
            self.create()?;
            self.write(&header)?;
        }
        for (target, bytes) in self.targets.iter().zip(bytes).filter(|(_, bytes)| !bytes.is_empty())
        {
            let written = match target.file.as_ref() {
                Some(mut file) => file.write_all(bytes),
                None => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            };
            if let Err(cause) = written {
                for target in &self.targets {
                    // A device or a pipe cannot be cut, and the first error is the one to report.
                    let _ = target.file.as_ref().map(|file| file.set_len(target.length));
                }
                return Err(StreamError::Write { name: target.name.clone(), cause });
            }
        }
        self.targets
            .iter_mut()
            .zip(bytes)
            .for_each(|(target, bytes)| target.length += bytes.len() as u64);
        Ok(())
    }
}
