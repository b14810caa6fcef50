//! The checker through its public interface, on English alone, which needs no trained aligner.
#![allow(clippy::unwrap_used, reason = "the helpers of tests may panic")]

use bisrl_check::train::{Example, plant, train};
use bisrl_check::{Checker, Comparison, DEFAULT_THRESHOLD};
use bisrl_core::{Argument, DependencyTree, FindingKind, Frame, Sentence, Span};
use bisrl_word_align::Aligner;
use fastrand::Rng;

const NOUNS: [&str; 8] = ["farmer", "pilot", "tiger", "nurse", "poet", "rabbit", "judge", "sailor"];

fn compare([source, target]: &[Sentence; 2]) -> Comparison<'_> {
    Comparison::new([source, target], &Aligner::default().align(source, target), None)
}

/// Tags the words of a sentence like "pilot followed 12 tiger", and no other.
fn labelled(text: &str) -> Sentence {
    let mut sentence = Sentence::from_tokens("en", text.split_whitespace());
    for token in &mut sentence.tokens {
        let tags = match &*token.form {
            form if NOUNS.contains(&form) => ["NOUN", "NN"],
            form if form.parse::<u32>().is_ok() => ["NUM", "CD"],
            "followed" | "follow" => ["VERB", "VBD"],
            _ => ["PART", "RB"],
        };
        [token.upos, token.xpos] = tags.map(String::from);
        token.lemma = token.form.replace("followed", "follow");
    }
    let (last, verb) = (sentence.len() - 1, sentence.tokens.iter().position(|t| t.upos == "VERB"));
    let Some(verb) = verb.filter(|verb| (1..last).contains(verb)) else { return sentence };
    let relation = |at| {
        if at == 0 {
            "nsubj"
        } else if at == last {
            "obj"
        } else {
            "dep"
        }
    };
    let (heads, relations) =
        (0..=last).map(|at| ((at != verb).then_some(verb), relation(at).to_owned())).unzip();
    sentence.dependencies = DependencyTree::new(heads, relations).ok();
    let arguments =
        vec![Argument::new("A0", Span::word(0), 0), Argument::new("A1", Span::word(last), last)];
    sentence.frames.push(Frame::new(verb, "follow.01", arguments));
    sentence
}

fn trained() -> Checker {
    let text = |n: usize| {
        format!("{} followed {} {}", NOUNS[n % 8], n + 2, NOUNS[(n + 1 + n / 8 % 7) % 8])
    };
    let sound: Vec<_> = (0..600).map(|n| [labelled(&text(n)), labelled(&text(n))]).collect();
    let planted = plant(&Vec::from_iter(sound.iter().map(compare)), 3, 1);
    let faulty: Vec<_> =
        planted.iter().map(|error| error.texts.each_ref().map(|text| labelled(text))).collect();
    let errors = planted.iter().map(Some).zip(&faulty).chain(sound.iter().map(|pair| (None, pair)));
    train(errors.map(|(error, pair)| Example { comparison: compare(pair), error }).collect(), 1)
}

#[test]
fn training_learns_the_errors_that_it_plants_and_repeats_exactly() {
    let checker = trained();
    for (target, kind) in [
        ("judge followed 15 poet", Some(FindingKind::Swap)),
        ("poet followed 50 judge", Some(FindingKind::Number)),
        ("poet never followed 15 judge", Some(FindingKind::Negation)),
        ("poet followed 15 judge", None),
    ] {
        let mut pair = [labelled("poet followed 15 judge"), labelled(target)];
        // Equal texts are not even compared.
        pair[1].text.push('.');
        let verdict = checker.check(compare(&pair), DEFAULT_THRESHOLD);
        assert_eq!(verdict.findings.first().map(|found| found.kind), kind, "{target}");
    }
    let bytes = checker.to_bytes();
    assert!(bytes == trained().to_bytes() && Checker::from_bytes(&bytes) == Ok(checker));
    assert!(Checker::from_bytes(&bytes[..bytes.len() / 2]).is_err());
}

#[test]
fn any_words_and_trees_give_a_score_and_findings_within_the_sentences() {
    let words = [
        "not", "没有", "15", "0", "五十", "万", "Paris", "dog", "狗", ",", "?", "他", "1e999",
        "😀", "-",
    ];
    let (checker, mut random) = (Checker::embedded().unwrap(), Rng::with_seed(3));
    for _ in 0..400 {
        let pair = [(); 2].map(|()| {
            let forms: Vec<_> =
                (0..random.usize(..12)).map(|_| words[random.usize(..words.len())]).collect();
            let (count, lang) = (forms.len(), ["zh", "en", "de"][random.usize(..3)]);
            let mut sentence = Sentence::from_tokens(lang, forms);
            for (at, token) in sentence.tokens.iter_mut().enumerate() {
                token.upos = ["NOUN", "VERB", "PROPN", "PRON", "NUM", "ADP", ""][random.usize(..7)]
                    .to_owned();
                let start = random.usize(..count);
                let argument = Argument::new(
                    ["A0", "AM-NEG"][at % 2],
                    Span::new(start, random.usize(start..count) + 1),
                    start,
                );
                sentence
                    .frames
                    .extend(random.bool().then(|| Frame::new(at, "x.01", vec![argument])));
            }
            let heads = (0..count).map(|at| random.usize(..=at).checked_sub(1)).collect();
            sentence.dependencies =
                DependencyTree::new(heads, vec!["compound".to_owned(); count]).ok();
            sentence
        });
        let verdict = checker.check(compare(&pair), 0.0);
        assert!((0.0..=1.0).contains(&verdict.score), "{pair:?}");
        assert!(verdict.findings.is_sorted_by(|a, b| a.probability >= b.probability));
        for found in verdict.findings {
            let inside = |(span, side): (Option<Span>, &Sentence)| {
                span.is_none_or(|s| !s.is_empty() && s.end <= side.len())
            };
            assert!([found.source, found.target].into_iter().zip(&pair).all(inside), "{found:?}");
        }
    }
}
