//! Tests of the public API.

use bisrl_core::{
    Argument, Candidate, Chunk, ConstituentTree, DependencyTree, Frame, Rolesets, ScoredFrame,
    Sentence, Span,
};
use bisrl_dep_srl::{Error, LabelOptions, TrainOptions, View, WordLabeler};

/// "the SUBJECT VERB the OBJECT", with its tree, its frame and its chunks.
fn clause(subject: &str, roleset: &str, object: &str, object_role: &str) -> (Sentence, Vec<Chunk>) {
    let verb = roleset.split('.').next().unwrap_or(roleset);
    let mut sentence = Sentence::from_tokens("en", ["the", subject, verb, "the", object]);
    for (token, tag) in sentence.tokens.iter_mut().zip(["DET", "NOUN", "VERB", "DET", "NOUN"]) {
        token.upos = tag.into();
    }
    attach(&mut sentence, ["nsubj", "obj"]);
    let (left, right) = (Span::new(0, 2), Span::new(3, 5));
    let arguments = vec![Argument::new("A0", left, 1), Argument::new(object_role, right, 4)];
    sentence.frames = vec![Frame::new(2, roleset, arguments)];
    (
        sentence,
        vec![
            Chunk::new("NP", left, 1),
            Chunk::new("VP", Span::word(2), 2),
            Chunk::new("NP", right, 4),
        ],
    )
}

fn attach(sentence: &mut Sentence, [first, second]: [&str; 2]) {
    let relations = ["det", first, "root", "det", second].map(String::from).to_vec();
    sentence.dependencies =
        DependencyTree::new(vec![Some(1), Some(2), None, Some(4), Some(2)], relations).ok();
}

fn corpus() -> Vec<(Sentence, Vec<Chunk>)> {
    let uses = [
        ("run.01", "shop", "A1"),
        ("run.02", "mile", "A2"),
        ("see.01", "bird", "A1"),
        ("see.01", "shop", "A1"),
    ];
    let clauses =
        |subject| uses.map(|(roleset, object, role)| clause(subject, roleset, object, role));
    // These nouns stand on both sides, so that only position tells their role.
    let nouns = ["cook", "girl", "king", "twin", "bird"];
    let verbs = ["help.01", "meet.01", "call.01", "feed.01"];
    let others = (0..20).map(|at| clause(nouns[at % 5], verbs[at % 4], nouns[(at + 2) % 5], "A1"));
    nouns.into_iter().flat_map(clauses).chain(others).collect()
}

fn train(corpus: &[(Sentence, Vec<Chunk>)]) -> Result<WordLabeler, Error> {
    let pairs = corpus.iter().map(|(sentence, chunks)| (sentence, chunks));
    WordLabeler::train(pairs, &Rolesets::default(), &TrainOptions::default())
}

fn options(view: View) -> LabelOptions {
    let mut options = LabelOptions::default();
    options.view = view;
    options
}

fn show(frame: &Frame) -> String {
    let arguments =
        frame.arguments.iter().map(|argument| format!(" {}:{}", argument.role, argument.span));
    frame.roleset.clone() + &arguments.collect::<String>()
}

#[test]
fn every_view_chooses_sense_and_roles_together() {
    let labeler = train(&corpus()).unwrap();
    for view in [View::Dependency, View::Chunk, View::Both] {
        for (roleset, object, role) in
            [("run.01", "shop", "A1"), ("run.02", "mile", "A2"), ("paint.01", "bird", "A1")]
        {
            let (sentence, chunks) = clause("nurse", roleset, object, role);
            let found = labeler.label(&sentence, &chunks, &[2], &options(view)).unwrap().remove(0);
            assert_eq!(show(&found.frame), show(&sentence.frames[0]), "{view:?}");
            assert!(
                found
                    .frame
                    .arguments
                    .iter()
                    .all(|argument| (0.3..=1.0).contains(&argument.probability))
            );
            let ending = found.agreement.map(|how| (how.agreed, how.iterations));
            assert_eq!(ending, (view == View::Both).then_some((true, 1)));
        }
    }
}

#[test]
fn labellers_that_differ_are_brought_together_or_the_heavier_wins() {
    let labeler = train(&corpus()).unwrap();
    let (sentence, mut chunks) = clause("cook", "see.01", "bird", "A1");
    chunks[2].head = 3;
    let label = |view, iterations, chunk_weight| {
        let mut options = options(view);
        (options.iterations, options.chunk_weight) = (iterations, chunk_weight);
        // Pruning would give each view other candidates than both have together.
        options.prune = false;
        let found = labeler.label(&sentence, &chunks, &[2], &options).unwrap().remove(0);
        (show(&found.frame), found.agreement.map(|how| (how.agreed, how.iterations > 1)))
    };
    let (tree, flat) = (label(View::Dependency, 1, 1.0).0, label(View::Chunk, 1, 1.0).0);
    assert_ne!(tree, flat);
    assert_eq!(label(View::Both, 1, 0.01), (tree.clone(), Some((false, false))));
    assert_eq!(label(View::Both, 1, 100.0), (flat, Some((false, false))));
    assert_eq!(label(View::Both, 200, 0.1), (tree, Some((true, true))));
}

#[test]
fn only_the_dependency_view_sees_the_tree() {
    let labeler = train(&corpus()).unwrap();
    let (sentence, chunks) = clause("cook", "see.01", "bird", "A1");
    let mut swapped = sentence.clone();
    attach(&mut swapped, ["obj", "nsubj"]);
    let scores = |sentence, view| {
        labeler.scorer(sentence, &chunks, view).unwrap().scores(2, "see.01", &[0, 1, 4]).unwrap()
    };
    assert_eq!(scores(&sentence, View::Chunk), scores(&swapped, View::Chunk));
    assert_ne!(scores(&sentence, View::Dependency), scores(&swapped, View::Dependency));
}

#[test]
fn word_scores_are_the_log_odds_behind_the_probabilities() {
    let labeler = train(&corpus()).unwrap();
    let (sentence, chunks) = clause("cook", "run.02", "mile", "A2");
    let roles = ["A2", "A0", "A1", "AM-NEW"].map(|role| (role.into(), 0.0)).to_vec();
    let mut frame = ScoredFrame::new(2, "run.02", vec![Candidate::new(Span::new(3, 5), 4, roles)]);
    let words =
        labeler.scorer(&sentence, &chunks, View::Both).unwrap().word_scores(&frame).unwrap();
    frame.agree_with(&words, 1.0);
    let candidate = &mut frame.candidates[0];
    assert!(candidate.scores.pop().unwrap().1 < 0.0);
    let found = labeler.label(&sentence, &chunks, &[2], &options(View::Both)).unwrap();
    assert!((candidate.probability(0) - found[0].frame.arguments[1].probability).abs() < 1e-4);
}

#[test]
fn phrase_structure_stands_in_for_dependencies() {
    let labels = ["S", "NP", "DT", "NN", "VP", "VB", "NP", "DT", "NN"].map(String::from);
    let parents = [9, 0, 1, 1, 0, 4, 4, 6, 6].map(|parent| (parent < 9).then_some(parent));
    let mut corpus = corpus();
    for (sentence, _) in &mut corpus {
        sentence.dependencies = None;
        sentence.constituents = ConstituentTree::new(labels.clone().into_iter().zip(parents)).ok();
    }
    let found =
        train(&corpus).unwrap().label(&corpus[1].0, &[], &[2], &options(View::Dependency)).unwrap();
    assert_eq!(show(&found[0].frame), "run.02 A0:0..2 A2:3..5");
}

#[test]
fn training_is_reproducible_and_stored_models_are_checked() {
    let mut stored = serde_json::to_value(train(&corpus()).unwrap()).unwrap();
    assert_eq!(
        serde_json::from_value::<WordLabeler>(stored.clone()).unwrap(),
        train(&corpus()).unwrap()
    );
    stored["roles"].as_array_mut().unwrap().pop();
    assert!(serde_json::from_value::<WordLabeler>(stored).is_err());
}

#[test]
fn bad_input_is_named() {
    let (labeler, mut corpus) = (train(&corpus()).unwrap(), corpus());
    let (sentence, chunks) = &corpus[0];
    let error = |chunks, predicate| {
        labeler.label(sentence, chunks, &[predicate], &options(View::Both)).unwrap_err().to_string()
    };
    assert_eq!(error(chunks, 5), "there is no word 5 in a sentence of 5");
    let backwards: Vec<_> = chunks.iter().rev().cloned().collect();
    assert_eq!(error(&backwards, 2), "chunk 1 is out of order, out of range or without its head");
    assert!(matches!(train(&[]), Err(Error::NoFrames)));
    corpus[3].0.dependencies = None;
    assert!(
        train(&corpus)
            .unwrap_err()
            .to_string()
            .starts_with("training sentence 3: the dependency labeller needs")
    );
}

#[test]
fn a_wrong_lemma_is_mended_from_the_form() {
    let (mut sentence, chunks) = clause("cook", "Running", "mile", "A2");
    sentence.tokens[2].lemma = "runn".into();
    let found =
        train(&corpus()).unwrap().label(&sentence, &chunks, &[2], &options(View::Both)).unwrap();
    assert_eq!(found[0].frame.roleset, "run.02");
}

#[test]
fn a_lone_word_has_a_frame_without_arguments() {
    let mut sentence = Sentence::from_tokens("en", ["go"]);
    sentence.dependencies = DependencyTree::new(vec![None], vec!["root".into()]).ok();
    let found =
        train(&corpus()).unwrap().label(&sentence, &[], &[0], &options(View::Both)).unwrap();
    assert_eq!(show(&found[0].frame), "go.01");
}
