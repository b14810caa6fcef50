//! The library as its users call it.

#[cfg(feature = "default-model")]
mod labelling;
#[cfg(feature = "default-model")]
mod options;
#[cfg(feature = "default-model")]
mod other_language;
mod stored;
#[cfg(feature = "default-model")]
mod text;
mod training;

use std::path::{Path, PathBuf};

use bisrl::{Pair, Sentence};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

/// The labelled pairs of `fixtures/`.
fn gold() -> Vec<Pair> {
    let files = [fixture("pairs.zh.conllu"), fixture("pairs.en.conllu")];
    bisrl::io::read_pairs(&files, &["zh", "en"]).expect("the fixtures are readable")
}

/// A sentence's frames, each like `ate: A0=The cat, A1=the fish`.
fn frames(sentence: &Sentence) -> Vec<String> {
    let frame = |frame: &bisrl::Frame| {
        let arguments =
            frame.arguments.iter().map(|a| format!("{}={}", a.role, sentence.text_of(a.span)));
        format!(
            "{}: {}",
            sentence.tokens[frame.predicate].form,
            arguments.collect::<Vec<_>>().join(", ")
        )
    };
    sentence.frames.iter().map(frame).collect()
}

fn all_frames(pair: &Pair) -> Vec<String> {
    pair.sides().flat_map(frames).collect()
}
