//! TMX and frame files.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    bisrl_fuzz::read(data, bisrl_io::InputFormat::Tmx, |options| options.langs.push("zh".into()));
    let _ = bisrl_fuzz::input(data).map(|input| input.frames(&mut Default::default()));
});
