//! The model loader, and labelling with whatever it accepts.
//!
//! The input is tried as a file, and then as changes to the tiny model in `fixtures/`: three bytes
//! of place and one of value for each. That model is sealed again, so that they reach the decoder.
#![no_main]

use std::sync::{Arc, LazyLock};

use bisrl::{Labeler, Model, Options, System};

const HEADER: usize = 24;
const TINY: &[u8] = include_bytes!("../../fixtures/models/v1.bisrl");
static PLAIN: LazyLock<Vec<u8>> = LazyLock::new(|| zstd::decode_all(&TINY[HEADER..]).unwrap());

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = Model::from_bytes(data);
    let mut plain = PLAIN.clone();
    for [low, middle, high, value] in data.as_chunks().0 {
        let at = u32::from_le_bytes([*low, *middle, *high, 0]) as usize % plain.len();
        plain[at] = *value;
    }
    let body = zstd::bulk::compress(&plain, -7).unwrap();
    let (length, checksum) = (body.len() as u64, crc32fast::hash(&body));
    let bytes = [&TINY[..12], &length.to_le_bytes(), &checksum.to_le_bytes(), &body].concat();
    let Ok(model) = Model::from_bytes(&bytes).map(Arc::new) else { return };
    let _ = model.info().to_string();
    for system in [System::Joint, System::Yang, System::Luo] {
        let mut options = Options::default();
        options.system = system;
        let labeler = Labeler::with_model(model.clone(), options).unwrap();
        if let Ok(pair) = labeler.label("农民卖了苹果。", "The farmer sold 3 apples.") {
            pair.validate().unwrap();
        }
    }
});
