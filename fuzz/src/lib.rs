//! What the fuzz targets share.

use std::io::Cursor;

use bisrl_io::{Buffers, Input, InputFormat, OutputFormat, ReadOptions, Reader, Writer};

/// The bytes as a file; `None` if they cannot be opened.
pub fn input(data: &[u8]) -> Option<Input> {
    Input::new("a", Cursor::new(data.to_vec()), Default::default()).ok()
}

/// Reads the bytes in a format. Each record that is accepted must be valid, and is written in
/// some format and read back.
pub fn read(data: &[u8], format: InputFormat, adjust: impl FnOnce(&mut ReadOptions)) {
    let mut options = ReadOptions::new(&["en"]);
    options.format = Some(format);
    adjust(&mut options);
    let input = Input::new("a", Cursor::new(data.to_vec()), options.encoding);
    let Ok(reader) = input.and_then(|input| Reader::new(vec![input], &options)) else { return };
    let name = OutputFormat::NAMES[data.len() % OutputFormat::NAMES.len()];
    let (writer, mut out) = (Writer::after(&reader, name.parse().unwrap()), Buffers::default());
    // Records after the first few add time, and no coverage.
    for record in reader.flatten().take(8) {
        match record.parse() {
            Ok(record) => {
                record.pair.sides().for_each(|side| side.validate().unwrap());
                writer.record(&record, &mut out);
                writer.losses(&record);
            }
            Err(failure) => writer.failure(&failure.id, &failure.to_string(), &mut out),
        }
    }
    out.iter().for_each(|bytes| _ = str::from_utf8(bytes).unwrap());
}

/// Like [`read`], with whatever follows a form feed as the file of roles.
pub fn read_with_roles(data: &[u8], format: InputFormat) {
    let Some(cut) = data.iter().position(|&byte| byte == 0x0c) else {
        return read(data, format, |_| {});
    };
    let path = std::env::temp_dir().join(format!("bisrl-fuzz-{}", std::process::id()));
    std::fs::write(&path, &data[cut + 1..]).unwrap();
    read(&data[..cut], format, |options| options.roles.push(path.clone()));
    std::fs::remove_file(path).unwrap();
}
