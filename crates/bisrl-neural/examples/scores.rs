//! Prints the encoder's scores on one thread, for `bisrl_train.compare` to set against PyTorch's.
//!
//! Usage: `scores HEADS ENCODER_DIR int8|float32`. Each line of input is
//! `{"lang": "en", "words": ["Cats", "sleep"]}`, and gets a line of JSON.

use std::io::{self, Write};

use bisrl_core::{Candidate, Normalizer, Sentence};
use bisrl_neural::{Encoder, Options, Precision};
use serde_json::{Value, json};

type Failure = Box<dyn std::error::Error>;

#[derive(serde::Deserialize)]
struct Line {
    lang: String,
    words: Vec<String>,
}

fn describe(predicate: usize, candidate: &Candidate) -> Option<Value> {
    let (role, log_odds) = candidate.scores.first()?;
    Some(json!([predicate, candidate.span.start, candidate.span.end, role, log_odds]))
}

fn scores(encoder: &Encoder, Line { lang, words }: Line) -> Result<Value, Failure> {
    let sentence = Sentence::from_tokens(lang, words);
    let (analysis, starts) = if encoder.finds_words(&sentence.lang) {
        let reading = encoder.read(&sentence.lang, &unspaced(&sentence))?;
        (reading.analyse(&sentence)?, reading.words().iter().map(|word| word.start).collect())
    } else {
        (encoder.analyse(&sentence)?, Vec::new())
    };
    let mut spans = Vec::new();
    for predicate in analysis.predicates() {
        spans.extend(analysis.candidates(predicate).iter().filter_map(|c| describe(predicate, c)));
    }
    Ok(json!({"starts": starts, "predicates": analysis.predicate_probabilities(), "spans": spans}))
}

/// The text as it would be typed: with spaces only between Latin words and numbers.
fn unspaced(sentence: &Sentence) -> String {
    let latin = |character: char| character.is_ascii_alphanumeric();
    sentence.tokens.iter().fold(String::new(), |text, token| {
        let word = Normalizer::default().text(&token.form);
        let gap = if text.ends_with(latin) && word.starts_with(latin) { " " } else { "" };
        text + gap + &word
    })
}

fn main() -> Result<(), Failure> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [heads, folder, precision] = &arguments[..] else {
        return Err("usage: scores HEADS ENCODER_DIR int8|float32".into());
    };
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let mut options = Options::default();
    options.heads = Some(heads.into());
    options.precision = if precision == "int8" { Precision::Int8 } else { Precision::Float32 };
    let encoder = Encoder::from_dir(folder, &options)?;
    let mut output = io::stdout().lock();
    for line in io::stdin().lines() {
        let scores = scores(&encoder, serde_json::from_str(&line?)?)?.to_string();
        writeln!(output, "{scores}")?;
    }
    Ok(())
}
