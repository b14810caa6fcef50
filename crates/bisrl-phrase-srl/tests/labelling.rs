//! Both labellers on a small invented grammar, over both kinds of tree.

use bisrl_core::{
    Argument, Candidate, ConstituentTree, DependencyTree, Frame, Rolesets, Sentence, Span,
};
use bisrl_phrase_srl::{Error, Example, Origin, PhraseLabeler, Structure, YangLabeler};

const NOUNS: [&str; 5] = ["owl", "fox", "hen", "yak", "eel"];
const BOTH: [Structure; 2] = [Structure::Dependencies, Structure::Constituents];

/// "the SUBJECT VERB the OBJECT", with both trees. "runs" has a second sense when it has a shop.
fn sentence(subject: &str, verb: &str, object: &str) -> Sentence {
    let mut sentence = Sentence::from_tokens("en", ["the", subject, verb, "the", object]);
    let tags = [("DET", "DT"), ("NOUN", "NN"), ("VERB", "VBZ"), ("DET", "DT"), ("NOUN", "NN")];
    for (token, (upos, xpos)) in sentence.tokens.iter_mut().zip(tags) {
        (token.upos, token.xpos) = (upos.into(), xpos.into());
        token.lemma = token.form.trim_end_matches('s').into();
    }
    let relations = ["det", "nsubj", "root", "det", "obj"].map(String::from).to_vec();
    sentence.dependencies =
        DependencyTree::new(vec![Some(1), Some(2), None, Some(4), Some(2)], relations).ok();
    let nodes =
        [("NP", 0), ("DT", 1), ("NN", 1), ("VP", 0), ("VBZ", 4), ("NP", 4), ("DT", 6), ("NN", 6)];
    let nodes = nodes.map(|(label, parent)| (label.to_owned(), Some(parent)));
    sentence.constituents =
        ConstituentTree::new([("S".to_owned(), None)].into_iter().chain(nodes)).ok();
    let arguments =
        vec![Argument::new("A0", Span::new(0, 2), 1), Argument::new("A1", Span::new(3, 5), 4)];
    let roleset = format!("{}.0{}", sentence.tokens[2].lemma, if object == "shop" { 2 } else { 1 });
    sentence.frames.push(Frame::new(2, roleset, arguments));
    sentence
}

fn corpus() -> Vec<Sentence> {
    let objects = [
        ("sees", "owl"),
        ("sees", "fox"),
        ("bites", "hen"),
        ("runs", "shop"),
        ("runs", "race"),
        ("runs", "mile"),
    ];
    NOUNS
        .iter()
        .flat_map(|subject| objects.map(|(verb, object)| sentence(subject, verb, object)))
        .collect()
}

fn examples(corpus: &[Sentence]) -> Vec<Example<'_>> {
    corpus.iter().map(|sentence| Example::new(sentence, Origin::Given)).collect()
}

/// The candidates that are more likely arguments than not, with their best roles.
fn likely(candidates: &[Candidate]) -> Vec<(Span, &str)> {
    let likely = candidates.iter().filter(|candidate| candidate.argument_probability() > 0.5);
    likely.map(|candidate| (candidate.span, candidate.scores[0].0.as_str())).collect()
}

const EXPECTED: [(Span, &str); 2] = [(Span::new(0, 2), "A0"), (Span::new(3, 5), "A1")];

#[test]
fn unseen_words_get_their_predicate_and_roles() {
    let (corpus, rolesets, new) = (corpus(), Rolesets::default(), sentence("elk", "greets", "bee"));
    for structure in BOTH {
        let labeller = PhraseLabeler::train(&examples(&corpus), structure, &rolesets).unwrap();
        let reading = labeller.read(&new, Origin::Parsed, &rolesets).unwrap();
        let predicates: Vec<_> =
            reading.predicate_scores().iter().map(|&odds| odds > 0.0).collect();
        assert_eq!(predicates, [false, false, true, false, false]);
        let scorers = reading.scorers(&[2, 99]);
        assert_eq!((scorers.len(), scorers[0].roleset()), (1, "greet.01"));
        let candidates = scorers[0].candidates();
        assert_eq!(likely(&candidates), EXPECTED);
        for candidate in candidates {
            assert_eq!(scorers[0].score(candidate.span), Some(candidate));
        }
        assert_eq!(scorers[0].score(Span::new(1, 3)), None);
        assert_eq!(likely(&reading.quick_scorers(&[2])[0].candidates()), EXPECTED);
    }
}

#[test]
fn the_object_chooses_the_sense_even_under_a_wrong_lemma() {
    let (corpus, mut rolesets) = (corpus(), Rolesets::default());
    rolesets.complete_from(&corpus);
    let labeller =
        PhraseLabeler::train(&examples(&corpus), Structure::Dependencies, &rolesets).unwrap();
    for (object, lemma, roleset) in
        [("shop", "run", "run.02"), ("race", "run", "run.01"), ("shop", "runs", "run.02")]
    {
        let mut new = sentence("elk", "runs", object);
        new.tokens[2].lemma = lemma.into();
        assert_eq!(labeller.read(&new, Origin::Given, &rolesets).unwrap().roleset(2), roleset);
    }
}

#[test]
fn yangs_labeller_identifies_then_classifies() {
    let (corpus, rolesets, new) = (corpus(), Rolesets::default(), sentence("elk", "sees", "bee"));
    for structure in BOTH {
        let labeller = YangLabeler::train(&examples(&corpus), structure, &rolesets).unwrap();
        assert_eq!(likely(&labeller.read(&new, &rolesets).unwrap().candidates(2)), EXPECTED);
    }
}

#[test]
fn a_missing_tree_is_an_error() {
    let (corpus, rolesets) = (corpus(), Rolesets::default());
    let labeller =
        YangLabeler::train(&examples(&corpus), Structure::Constituents, &rolesets).unwrap();
    let bare = [Sentence::from_tokens("en", ["rain"])];
    assert!(matches!(labeller.read(&bare[0], &rolesets), Err(Error::NoTree(_))));
    let untrainable = PhraseLabeler::train(&examples(&bare), Structure::Dependencies, &rolesets);
    assert!(matches!(untrainable, Err(Error::NoArguments)));
}
