//! Word alignments, links, chunks, dictionaries, word lists and parallel maps.
#![no_main]

use bisrl_fuzz::input;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = input(data).map(|input| input.alignments());
    let _ = input(data).map(|input| input.links());
    let _ = input(data).map(|input| input.chunks("en"));
    let _ = input(data).map(|input| input.cedict());
    let _ = input(data).map(|input| input.glosses());
    let _ = input(data).map(|input| input.words());
    let _ = input(data).map(|input| input.parallel_map().map(|map| map.one_to_one()));
});
