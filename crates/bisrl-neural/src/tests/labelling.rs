use bisrl_core::{Candidate, Sentence, Span};

use super::tiny::Tiny;
use crate::{Analysis, Encoder, Error, Precision};

fn encoder(precision: Precision) -> Encoder {
    Tiny::new().load(precision).unwrap()
}

fn english(words: usize) -> Sentence {
    Sentence::from_tokens("en", ["the", "cat", "eats", "fish", "."].into_iter().cycle().take(words))
}

fn everything(analysis: &Analysis<'_>) -> (Vec<f32>, Vec<Candidate>, Vec<f32>) {
    let predicates = analysis.predicate_probabilities().to_vec();
    (predicates, analysis.candidates(2), analysis.similarity(analysis))
}

#[test]
fn candidates_are_the_likely_spans_with_their_scores() {
    let encoder = encoder(Precision::Int8);
    let arguments = encoder.analyse(&english(7)).unwrap().arguments(2).unwrap();
    let candidates = arguments.candidates();
    assert!(candidates.len() > 3);
    for span in (0..7).flat_map(|start| (start + 1..=7).map(move |end| Span::new(start, end))) {
        let scores = arguments.score(span);
        match candidates.iter().find(|candidate| candidate.span == span) {
            Some(candidate) => {
                assert!(span.contains(candidate.head) && !span.contains(2));
                assert!(candidate.scores.iter().all(|score| scores.contains(score)));
                assert!(candidate.scores.is_sorted_by(|a, b| a.1 >= b.1));
            }
            None => assert!(Candidate::new(span, 0, scores).argument_probability() < 0.04),
        }
    }
}

#[test]
fn impossible_spans_get_the_least_score() {
    let encoder = encoder(Precision::Int8);
    let analysis = encoder.analyse(&english(5)).unwrap();
    let arguments = analysis.arguments(2).unwrap();
    for (start, end) in [(1, 4), (2, 3), (0, 3), (3, 3), (4, 1), (3, 6), (3, usize::MAX)] {
        assert!(arguments.score(Span::new(start, end)).iter().all(|&(_, score)| score < -13.0));
    }
    assert!(arguments.heads()[2].scores.iter().all(|&(_, score)| score < -13.0));
    assert!(analysis.arguments(5).is_none() && analysis.vector(usize::MAX).is_none());
}

#[test]
fn a_long_sentence_is_labelled_to_its_end() {
    let encoder = encoder(Precision::Int8);
    let mut sentence = english(400);
    let analysis = encoder.analyse(&sentence).unwrap();
    assert_eq!(analysis.predicate_probabilities().len(), 400);
    for predicate in [0, 95, 96, 250, 399] {
        let arguments = analysis.arguments(predicate).unwrap();
        let reach: Vec<_> = arguments.heads().iter().map(|head| head.word).collect();
        assert!(reach.contains(&predicate.saturating_sub(32)));
        assert!(reach.contains(&(predicate + 32).min(399)));
        assert!(
            arguments.candidates().iter().all(|c| reach.contains(&c.head) && c.head != predicate)
        );
    }
    sentence.tokens[398].norm = "cat".into();
    let changed = encoder.analyse(&sentence).unwrap();
    assert_ne!(changed.vector(399), analysis.vector(399));
    assert_eq!(changed.vector(0), analysis.vector(0));
}

#[test]
fn words_hold_all_but_white_space() {
    let encoder = encoder(Precision::Int8);
    let long = "我的猫吃鱼。".repeat(40);
    for text in ["", " \u{3000}", "\0\u{200b}", " 猫 吃\t鱼。", "我Ａ380吃👨‍👩‍👧的 cat 2鱼", &long]
    {
        let characters: Vec<char> = text.chars().collect();
        let spans = encoder.words("zh", text).unwrap();
        let words: Vec<String> =
            spans.iter().map(|w| characters[w.range()].iter().collect()).collect();
        assert_eq!(words.concat(), text.split_whitespace().collect::<String>());
        for whole in ["Ａ380", "👨‍👩‍👧"].into_iter().filter(|whole| text.contains(whole))
        {
            assert!(words.iter().any(|word| word.contains(whole)), "{words:?}");
        }
    }
    assert_eq!(encoder.words("en", " the  cat.").unwrap(), [Span::new(1, 4), Span::new(6, 10)]);
}

#[test]
fn a_reading_analyses_as_the_encoder_does() {
    let encoder = encoder(Precision::Int8);
    let reading = encoder.read("zh", "猫吃我的鱼。").unwrap();
    let same = Sentence::from_tokens("zh", ["猫", "吃", "我的", "鱼", "。"]);
    for sentence in [same, Sentence::from_tokens("zh", ["鱼", "吃", "猫"]), english(4)] {
        let expected = everything(&encoder.analyse(&sentence).unwrap());
        assert_eq!(everything(&reading.analyse(&sentence).unwrap()), expected);
    }
}

#[test]
fn odd_sentences_have_finite_scores() {
    let encoder = encoder(Precision::Int8);
    let (usual, huge) = (encoder.analyse(&english(3)).unwrap(), "s".repeat(300));
    for words in [&[][..], &[""], &[" ", "\0", "a b"], &["<s>", "▁", "😀"], &[&huge, "cat"]] {
        let analysis =
            encoder.analyse(&Sentence::from_tokens("en", words.iter().copied())).unwrap();
        let (predicates, _, cosines) = everything(&analysis);
        assert_eq!(predicates.len(), words.len());
        assert!(predicates.iter().all(|p| (0.0..=1.0).contains(p)));
        assert!(cosines.iter().step_by(words.len() + 1).all(|own| (own - 1.0).abs() < 1e-4));
        assert_eq!(usual.similarity(&analysis).len(), 3 * words.len());
        assert_eq!(analysis.similarity(&usual).len(), 3 * words.len());
    }
}

#[test]
fn threads_do_not_change_the_scores() {
    for encoder in [Precision::Int8, Precision::Float32].map(encoder) {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| everything(&encoder.analyse(&english(140)).unwrap()))
        });
        assert_eq!(one, three);
    }
}

#[test]
fn integers_stay_near_floats() {
    let [near, exact] = [Precision::Int8, Precision::Float32]
        .map(|precision| everything(&encoder(precision).analyse(&english(12)).unwrap()).0);
    assert_ne!(near, exact);
    assert!(near.iter().zip(&exact).all(|(a, b)| (a - b).abs() < 0.03), "{near:?} {exact:?}");
}

#[test]
fn languages_are_those_of_the_heads() {
    let encoder = encoder(Precision::Int8);
    assert!(encoder.finds_words("zh-Hans") && !encoder.finds_words("en") && !encoder.knows("fr"));
    assert!(matches!(encoder.words("fr", "chat"), Err(Error::Language { .. })));
}
