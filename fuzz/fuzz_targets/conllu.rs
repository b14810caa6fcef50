//! CoNLL-U, Universal PropBank and CoNLL-2009; after a form feed, stand-off roles or props.
#![no_main]

use bisrl_io::InputFormat::{Conll2009, Conllu};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    bisrl_fuzz::read_with_roles(data, Conllu);
    bisrl_fuzz::read(data, Conll2009, |options| options.gold_syntax = data.len().is_multiple_of(2));
});
