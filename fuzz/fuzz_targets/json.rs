//! JSON and JSON Lines: raw pairs, records and scores.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    bisrl_fuzz::read(data, bisrl_io::InputFormat::Json, |options| {
        options.langs.extend(data.len().is_multiple_of(2).then(|| "zh".into()));
    });
});
