//! The names of output files, which never replace an input or a file that was not named.

use std::io;
use std::path::{Path, PathBuf};

use bisrl_io::Hint;
use same_file::Handle;

use super::{Job, StreamError};

pub(super) fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub(super) fn name(path: &Path, standard: &str) -> String {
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

/// Whether a path is a regular file with something in it.
pub(super) fn has_content(path: &Path) -> bool {
    !is_standard(path) && path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0)
}

/// The path of each of so many files. None is among the `inputs`.
pub(super) fn paths(
    job: &Job,
    files: usize,
    langs: &[String],
    inputs: &[PathBuf],
) -> Result<Vec<PathBuf>, StreamError> {
    let given = &job.outputs[..];
    let unfit = |message: &str, hint| Err(StreamError::Unfit(message.to_owned(), hint));
    let paths = match (given, langs) {
        _ if given.iter().any(|path| path.extension().is_some_and(|last| last == "gz")) => {
            return unfit("output is not compressed; pipe it through gzip", None);
        }
        ([], _) if files == 1 => vec!["-".into()],
        ([first, second], _) if first == second => {
            return unfit("the two outputs need different names", None);
        }
        _ if given.len() == files => given.to_vec(),
        ([path], [source, target]) if !is_standard(path) => {
            let sides = if source == target { ["source", "target"] } else { [&**source, target] };
            let extension = path.extension().map(|last| format!(".{}", last.display()));
            let extension = extension.unwrap_or_default();
            sides.map(|side| path.with_extension(format!("{side}{extension}"))).to_vec()
        }
        _ if files == 2 => {
            return unfit("this format writes a file for each side", Some(Hint::TwoOutputs));
        }
        _ => return unfit("this format writes one file", Some(Hint::OneOutput)),
    };
    paths.iter().try_for_each(|path| check_output(path, inputs))?;
    let is_special = |path: &PathBuf| is_standard(path) || path.exists() && !path.is_file();
    match paths.iter().find(|path| !given.contains(path) && has_content(path)) {
        _ if job.resume && paths.iter().any(is_special) => {
            unfit("only a run that writes to a file can be resumed", Some(Hint::OneOutput))
        }
        Some(path) if !job.resume => {
            let message = format!("refusing to replace {}, which was not named", path.display());
            unfit(&message, Some(Hint::TwoOutputs))
        }
        _ => Ok(paths),
    }
}
