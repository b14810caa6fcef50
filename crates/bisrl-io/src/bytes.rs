//! What lies under the text: encodings, compression and standard input.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;

use flate2::bufread::MultiGzDecoder;

use crate::Cause;

/// A text encoding, by its WHATWG name: `gb18030`, `big5`, `utf-16le`. The default is UTF-8. A
/// byte order mark overrides it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Encoding(pub(crate) Option<&'static encoding_rs::Encoding>);

impl FromStr for Encoding {
    type Err = Cause;

    fn from_str(name: &str) -> Result<Self, Cause> {
        match encoding_rs::Encoding::for_label_no_replacement(name.as_bytes()) {
            Some(encoding) => Ok(Self(Some(encoding).filter(|&e| e != encoding_rs::UTF_8))),
            None => Err("not an encoding's name, such as gb18030, big5 or utf-16le".into()),
        }
    }
}

pub(crate) fn decompress(bytes: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    let mut bytes = BufReader::with_capacity(1 << 16, bytes);
    Ok(if bytes.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
        Box::new(MultiGzDecoder::new(bytes))
    } else {
        Box::new(bytes)
    })
}

/// Whether a file starts with more control bytes than text has, or as a PDF or Parquet file does.
pub(crate) fn is_binary(start: &[u8], encoding: Encoding) -> bool {
    let utf16 = encoding.0.is_some_and(|encoding| encoding.name().starts_with("UTF-16"));
    if utf16 || encoding_rs::Encoding::for_bom(start).is_some() {
        return false;
    }
    let start = &start[..start.len().min(1024)];
    let controls = start.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26)).count();
    // Some corpora set their fields apart with a control character, but those are valid text.
    let invalid =
        start.contains(&0) || str::from_utf8(start).is_err_and(|e| e.error_len().is_some());
    invalid && controls > 2 + start.len() / 50
        || [b"%PDF-", b"PAR1\x15"].iter().any(|m| start.starts_with(*m))
}

/// Standard input as a file, where the system allows it. It may be redirected from a regular one.
pub(crate) fn standard_input() -> Option<File> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned().ok().map(File::from);
    #[cfg(not(unix))]
    None
}

/// An empty stream that may fail once. It keeps the place of an error met in reading ahead.
pub(crate) struct Failing(pub(crate) Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}
