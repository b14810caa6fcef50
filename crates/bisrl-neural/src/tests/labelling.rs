use bisrl_core::{Candidate, Sentence, Span, Token};

use super::tiny::Tiny;
use crate::{Analysis, Encoder, Error, Precision};

fn encoder(precision: Precision) -> Encoder {
    Tiny::new().load(precision).unwrap()
}

fn english(words: usize) -> Sentence {
    Sentence::from_tokens(
        "en",
        ["the", "cat", "eats", "fish", "and"].into_iter().cycle().take(words),
    )
}

fn everything(analysis: &Analysis<'_>) -> (Vec<f32>, Vec<Candidate>, Vec<f32>) {
    let predicates = analysis.predicate_probabilities().to_vec();
    (predicates, analysis.candidates(2), analysis.similarity(analysis).unwrap())
}

#[test]
fn candidates_are_the_likely_spans_with_their_scores() {
    let encoder = encoder(Precision::Int8);
    let arguments = encoder.analyse(&english(7)).unwrap().arguments(2).unwrap();
    let candidates = arguments.candidates();
    assert!(candidates.len() > 3);
    for span in (0..7).flat_map(|start| (start + 1..=7).map(move |end| Span::new(start, end))) {
        let scored = arguments.score(span).unwrap();
        match candidates.iter().find(|candidate| candidate.span == span) {
            Some(candidate) => {
                assert!(span.contains(candidate.head) && !span.contains(2));
                assert!(candidate.scores.is_sorted_by(|a, b| a.1 >= b.1));
                assert_eq!(*candidate, scored);
            }
            None => assert!(scored.argument_probability() < 0.08),
        }
    }
}

#[test]
fn impossible_spans_get_the_least_score_or_none() {
    let encoder = encoder(Precision::Int8);
    let analysis = encoder.analyse(&english(5)).unwrap();
    let score = |(start, end)| analysis.arguments(2).unwrap().score(Span::new(start, end));
    for over_the_predicate in [(1, 4), (2, 3), (0, 3)] {
        assert!(score(over_the_predicate).unwrap().argument_probability() < 2e-4);
    }
    assert_eq!([(3, 3), (4, 1), (0, 0), (3, 6), (3, usize::MAX)].map(score), [const { None }; 5]);
    assert!(analysis.arguments(5).is_none());
}

#[test]
fn each_sentence_of_a_line_has_its_own_root_and_arguments() {
    let encoder = encoder(Precision::Int8);
    let mut line = Sentence::from_tokens("en", "The cat eats . The fish eats .".split(' '));
    let analysis = encoder.analyse(&line).unwrap();
    let tree = analysis.annotate(&mut line.tokens).unwrap();
    let roots: Vec<_> =
        (0..8).filter(|&word| tree.head(word).is_none()).map(|word| word / 4).collect();
    assert_eq!(roots, [0, 1]);
    assert!(line.tokens.iter().all(|token| !token.upos.is_empty() && !token.xpos.is_empty()));
    let candidates = analysis.candidates(6);
    assert!(!candidates.is_empty() && candidates.iter().all(|candidate| candidate.span.start >= 4));
}

#[test]
fn a_predicate_has_the_same_candidates_alone_as_among_others() {
    let encoder = encoder(Precision::Int8);
    let line =
        Sentence::from_tokens("en", "The cat eats fish and eats . The fish eats .".split(' '));
    let (analysis, predicates) = (encoder.analyse(&line).unwrap(), [0, 1, 2, 3, 5, 6, 99, 9, 2]);
    let together = analysis.arguments_of_all(&predicates).into_iter();
    let together = together.map(|arguments| arguments.map(|found| found.candidates()));
    let alone = predicates.map(|at| analysis.arguments(at).map(|found| found.candidates()));
    assert!(alone[6].is_none() && alone[2].as_ref().is_some_and(|found| !found.is_empty()));
    assert_eq!(Vec::from_iter(together), alone);
}

#[test]
fn a_long_sentence_is_labelled_to_its_end() {
    let encoder = encoder(Precision::Int8);
    let mut sentence = english(450);
    let analysis = encoder.analyse(&sentence).unwrap();
    // Random weights spread the odds over many spans, but a span that no head scores has 1e-4.
    for predicate in [0, 199, 200, 449] {
        let arguments = analysis.arguments(predicate).unwrap();
        let spans = (0..450).flat_map(|start| (start + 1..=450).map(move |end| (start, end)));
        let mut scored = spans.filter_map(|(start, end)| arguments.score(Span::new(start, end)));
        assert!(scored.any(|span| span.argument_probability() > 1e-3), "{predicate}");
    }
    sentence.tokens[448].norm = "cat".into();
    let [before, after] = [&analysis, &encoder.analyse(&sentence).unwrap()]
        .map(|a| a.predicate_probabilities().to_vec());
    assert_ne!(before[449], after[449]);
    assert_eq!(before[0], after[0]);
}

#[test]
fn bullets_and_tags_are_passed_over() {
    let encoder = encoder(Precision::Int8);
    let mut marked =
        Sentence::from_tokens("en", ["●", "the", "<i>", "cat", "eats", "fish", "</i>"]);
    let (found, plain) = (encoder.analyse(&marked).unwrap(), encoder.analyse(&english(4)).unwrap());
    let [a, b, c, d] = plain.predicate_probabilities()[..] else { panic!("four words") };
    assert_eq!(found.predicate_probabilities(), [0.0, a, 0.0, b, c, d, 0.0]);
    let edges = |candidate: Candidate| [candidate.span.start, candidate.span.end - 1];
    assert!(found.candidates(4).into_iter().flat_map(edges).all(|edge| [1, 3, 5].contains(&edge)));
    let tree = found.annotate(&mut marked.tokens).unwrap();
    assert_eq!(
        [0, 2, 6].map(|word| (tree.head(word), tree.relation(word))),
        [1, 1, 5].map(|host| (Some(host), "punct"))
    );
}

#[test]
fn segmenting_joins_only_what_may_join_and_analyses_the_words() {
    let (encoder, text) = (encoder(Precision::Int8), "我的猫吃鱼。".repeat(8));
    let mut sentence = Sentence::from_text("zh", &text);
    sentence.tokens =
        text.chars().enumerate().map(|(at, c)| Token::new(c, Span::word(at))).collect();
    let joinable: Vec<_> = (0..48).map(|at| at % 3 != 0).collect();
    let found = everything(&encoder.segment(&mut sentence, &joinable, None).unwrap());
    assert!((16..48).contains(&sentence.len()), "{}", sentence.len());
    assert!(sentence.tokens.iter().all(|word| word.offset.start / 3 == (word.offset.end - 1) / 3));
    assert_eq!(String::from_iter(sentence.tokens.iter().map(|word| &*word.form)), text);
    assert_eq!(found, everything(&encoder.analyse(&sentence).unwrap()));
}

#[test]
fn odd_sentences_have_finite_scores() {
    let encoder = encoder(Precision::Int8);
    let (usual, huge) = (encoder.analyse(&english(3)).unwrap(), "s".repeat(300));
    for words in
        [&[][..], &[""], &[" ", "\0", "a b"], &["<s>", "▁", "😀"], &["<i>"], &[&huge, "cat"]]
    {
        let mut sentence = Sentence::from_tokens("en", words.iter().copied());
        let analysis = encoder.analyse(&sentence).unwrap();
        let (predicates, _, cosines) = everything(&analysis);
        assert_eq!(predicates.len(), words.len());
        assert!(predicates.iter().all(|p| (0.0..=1.0).contains(p)));
        assert!(cosines.iter().all(|cosine| cosine.abs() < 1.001));
        assert_eq!(usual.similarity(&analysis).unwrap().len(), 3 * words.len());
        assert_eq!(analysis.similarity(&usual).unwrap().len(), 3 * words.len());
        assert_eq!(analysis.annotate(&mut sentence.tokens).unwrap().len(), words.len());
    }
}

#[test]
fn integers_stay_near_floats() {
    let [near, exact] = [Precision::Int8, Precision::Float32]
        .map(|precision| everything(&encoder(precision).analyse(&english(12)).unwrap()).0);
    assert_ne!(near, exact);
    assert!(near.iter().zip(&exact).all(|(a, b)| (a - b).abs() < 0.05), "{near:?} {exact:?}");
}

#[test]
fn languages_are_those_of_the_heads_and_then_those_of_the_encoder() {
    let encoder = encoder(Precision::Int8);
    assert!(
        encoder.finds_words("zh-Hans")
            && !encoder.finds_words("en")
            && encoder.was_trained_on("eng")
    );
    assert!(encoder.knows("fr") && !encoder.was_trained_on("fr"));
    let unknown = encoder.analyse(&Sentence::from_tokens("tlh", ["Qapla'"]));
    assert!(matches!(unknown, Err(Error::Language { known, .. }) if known == "en, zh"));
}
