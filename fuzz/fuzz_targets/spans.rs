//! CoNLL-2005, CoNLL-2012 and skeletons.
#![no_main]

use bisrl_io::InputFormat::{Conll2005, Conll2012};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    bisrl_fuzz::read(data, Conll2005, |_| {});
    bisrl_fuzz::read(data, Conll2012, |_| {});
});
