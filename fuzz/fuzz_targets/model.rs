//! The model loader, and labelling with whatever it accepts.
#![no_main]

use std::sync::Arc;

use bisrl::{Labeler, Model, Options, System};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut bytes = data.to_vec();
    // The header's length and checksum are repaired, so that mutations reach the decoder.
    if let Some((header, body)) = bytes.split_at_mut_checked(24) {
        header[12..20].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[20..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    }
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
