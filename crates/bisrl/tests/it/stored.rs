//! What users stored with a release must give what it gave, so none of these files is ever rewritten.

use std::sync::Arc;

use bisrl::{Labeler, Model, Options, Pair, System};

use crate::{all_frames, fixture};

fn read(name: &str, langs: &[&str]) -> Vec<Pair> {
    bisrl::io::read_pairs(&[fixture(name)], langs).expect("the fixture is readable")
}

/// A model as it opens, and after it has been saved in the newest format.
fn as_stored_and_saved_again(name: &str) -> [Arc<Model>; 2] {
    let model = Model::open(fixture(name)).expect("the model opens");
    let again = model.to_bytes().and_then(|bytes| Model::from_bytes(&bytes));
    [model, again.expect("the model is saved")].map(Arc::new)
}

/// Compares the frames with the part of a format's `recorded.txt` under this title.
fn check(format: u32, title: &str, labeler: &Labeler, pairs: Vec<Pair>) {
    let mut found = Vec::new();
    for pair in labeler.label_batch(pairs) {
        for side in pair.expect("the pair is labelled").sides() {
            for frame in &side.frames {
                let arguments =
                    frame.arguments.iter().map(|a| format!("{}={}", a.role, side.text_of(a.span)));
                found.push(
                    format!("{}: {}", frame.roleset, Vec::from_iter(arguments).join(", "))
                        .trim_end()
                        .to_owned(),
                );
            }
        }
    }
    let recorded = std::fs::read_to_string(fixture(&format!("models/v{format}/recorded.txt")))
        .expect("the record is readable");
    let lines = recorded.lines().skip_while(|line| line.strip_prefix("# ") != Some(title)).skip(1);
    let expected: Vec<_> = lines.take_while(|line| !line.starts_with('#')).collect();
    assert!(!expected.is_empty());
    assert_eq!(found, expected, "{title}");
}

fn system(model: &Arc<Model>, name: &str) -> Labeler {
    let mut options = Options::default();
    options.system = name.parse().expect("a system");
    Labeler::with_model(model.clone(), options).expect("the options are valid")
}

#[test]
fn a_model_of_format_1_still_labels_and_aligns_as_it_did() {
    let summary = |pair: Pair| (all_frames(&pair), pair.alignment, pair.links.len());
    let recorded: Vec<_> =
        read("models/v1.jsonl", &["zh", "en"]).into_iter().map(summary).collect();
    assert!(recorded.iter().any(|(frames, _, links)| !frames.is_empty() && *links > 0));
    for model in as_stored_and_saved_again("models/v1.bisrl") {
        let found = system(&model, "joint").label_batch(read("pairs.tsv", &["zh", "en"]));
        assert_eq!(Vec::from_iter(found.into_iter().map(Result::unwrap).map(summary)), recorded);
        for name in System::NAMES {
            check(1, name, &system(&model, name), read("models/v1/pairs.tsv", &["zh", "en"]));
        }
    }
}

#[test]
fn a_model_of_format_1_still_labels_phrase_structure_trees_as_it_did() {
    for model in as_stored_and_saved_again("models/v1/trees.bisrl") {
        for name in ["joint", "yang"] {
            check(
                1,
                &format!("trees, {name}"),
                &system(&model, name),
                read("models/v1/trees.conll", &["en"]),
            );
        }
    }
}

#[test]
fn models_of_formats_2_and_3_still_label_with_their_networks_as_they_did() {
    let models = ["models/v2/networks.bisrl", "models/v3.bisrl"].map(as_stored_and_saved_again);
    let alignments = |model: &Arc<Model>| {
        let pairs = system(model, "joint").label_batch(read("pairs.tsv", &["zh", "en"]));
        Vec::from_iter(pairs.into_iter().map(|pair| pair.expect("it is labelled").alignment))
    };
    assert_eq!(alignments(&models[0][0]), alignments(&models[1][0]));
    for model in models.into_iter().flatten() {
        check(2, "networks", &system(&model, "joint"), read("models/v1/pairs.tsv", &["zh", "en"]));
    }
}

#[test]
#[cfg(feature = "accurate")]
fn heads_of_every_format_still_label_as_they_did() {
    use bisrl::{Encoder, EncoderOptions, View};

    for format in [1, 2] {
        let (mut loading, mut options) = (EncoderOptions::default(), Options::default());
        loading.heads = Some(fixture(&format!("models/v{format}/heads.safetensors")));
        (options.system, options.without) =
            (System::Mono, vec![View::Phrase, View::Dependency, View::Chunk]);
        let [model, _] = as_stored_and_saved_again("models/v1.bisrl");
        let load = || Encoder::from_dir(fixture("models/v1/encoder"), &loading).map(Arc::new);
        let labeler = Labeler::accurate(model, options, load).unwrap();
        check(format, "heads", &labeler, read("pairs.tsv", &["zh", "en"]));
    }
}
