//! Plain text, TSV, CSV, gettext and workbooks, in any encoding and gzipped.
#![no_main]

use bisrl_io::InputFormat::{Csv, Po, Text, Tsv, Xlsx};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for format in [Text, Tsv, Csv, Po, Xlsx] {
        bisrl_fuzz::read(data, format, |_| {});
        bisrl_fuzz::read(data, format, |options| {
            options.langs.push("zh".into());
            match data.len() % 4 {
                0 => options.columns = vec!["3".into(), "en".into()],
                1 => options.encoding = "gb18030".parse().unwrap(),
                _ => {}
            }
        });
    }
});
