//! TMX, XLIFF and frame files.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for format in [bisrl_io::InputFormat::Tmx, bisrl_io::InputFormat::Xliff] {
        bisrl_fuzz::read(data, format, |options| options.langs.push("zh".into()));
    }
    let _ = bisrl_fuzz::input(data).map(|input| input.frames(&mut Default::default()));
});
