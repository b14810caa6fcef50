//! Prints a network's scores, for `bisrl_train.compare` to set against PyTorch's.
//!
//! Usage: `scores int8|float32 FILE [ENCODER_DIR]`, where the folder goes with a heads file. Each
//! line of input is `{"lang": "en", "words": ["Cats", "sleep"]}`, and gets a line of JSON.

use std::io::{self, Write};

use bisrl_core::{Candidate, Normalizer, Sentence, Span, Token};
use bisrl_neural::{Encoder, Network, Options, Precision};
use serde_json::{Value, json};

type Failure = Box<dyn std::error::Error>;

#[derive(serde::Deserialize)]
struct Line {
    lang: String,
    words: Vec<String>,
    /// Asks for the words that the network finds in this text too.
    text: Option<String>,
}

fn describe(predicate: usize, candidate: &Candidate) -> Option<Value> {
    let (role, log_odds) = candidate.scores.first()?;
    Some(json!([predicate, candidate.span.start, candidate.span.end, role, log_odds]))
}

/// Where the network starts words in a text without spaces. A run of Latin letters stays whole.
fn word_starts(network: &Network, lang: &str, text: &str) -> Result<Vec<usize>, Failure> {
    let (mut sentence, mut at) = (Sentence::from_text(lang, text), 0);
    let characters: Vec<_> = text.chars().collect();
    for run in characters.chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()) {
        let unit = Token::new(String::from_iter(run), Span::new(at, at + run.len()));
        sentence.tokens.extend((run != [' ']).then_some(unit));
        at += run.len();
    }
    network.segment(&mut sentence, &vec![true; characters.len()], None)?;
    Ok(sentence.tokens.iter().map(|word| word.offset.start).collect())
}

fn scores(network: &Network, Line { lang, words, text }: Line) -> Result<Value, Failure> {
    let starts = text.map(|text| word_starts(network, &lang, &text)).transpose()?;
    let mut sentence = Sentence::from_tokens(lang, words);
    Normalizer::default().normalize(&mut sentence.tokens);
    let analysis = network.analyse(&sentence)?;
    let mut spans = Vec::new();
    for predicate in analysis.predicates() {
        spans.extend(analysis.candidates(predicate).iter().filter_map(|c| describe(predicate, c)));
    }
    let tree = analysis.annotate(&mut sentence.tokens);
    let arcs = tree.iter().flat_map(|tree| {
        (0..tree.len()).map(|at| (tree.head(at).unwrap_or(at), tree.relation(at)))
    });
    let syntax: Vec<_> = arcs
        .zip(&sentence.tokens)
        .map(|((parent, relation), word)| json!([word.upos, parent, relation]))
        .collect();
    // PyTorch takes a line for one sentence, and markup for words.
    let plain = sentence.markup().iter().all(Option::is_none)
        && bisrl_core::sentences(&sentence.tokens, sentence.profile()).len() == 1;
    Ok(json!({
        "plain": plain, "starts": starts, "syntax": syntax, "spans": spans,
        "predicates": analysis.predicate_probabilities(), "nonverbal": analysis.nonverbal_probabilities(),
    }))
}

fn main() -> Result<(), Failure> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [precision, file, folder @ ..] = &arguments[..] else {
        return Err("usage: scores int8|float32 FILE [ENCODER_DIR]".into());
    };
    let mut options = Options::default();
    options.heads = Some(file.into());
    options.precision = if precision == "int8" { Precision::Int8 } else { Precision::Float32 };
    let network: &Network = match folder {
        [] => &Network::from_bytes(&std::fs::read(file)?.into(), file, options.precision)?,
        [folder, ..] => &*Encoder::from_dir(folder, &options)?,
    };
    let mut output = io::stdout().lock();
    for line in io::stdin().lines() {
        let scores = scores(network, serde_json::from_str(&line?)?)?.to_string();
        writeln!(output, "{scores}")?;
    }
    Ok(())
}
