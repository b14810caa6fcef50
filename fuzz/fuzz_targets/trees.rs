//! Treebank brackets; after a form feed, PropBank pointers.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    bisrl_fuzz::read_with_roles(data, bisrl_io::InputFormat::Brackets);
});
