use std::sync::{Arc, LazyLock};

use bisrl::{
    Corpus, Error, Labeler, LabelledPair, LanguageData, Model, ModelError, Options, Pair,
    TrainOptions,
};

use crate::{all_frames, fixture, gold};

/// The fixtures, as if they were in two other languages.
fn renamed() -> Vec<Pair> {
    let mut pairs = gold();
    for pair in &mut pairs {
        pair.sides_mut().zip(["ja", "fy"]).for_each(|(side, lang)| side.lang = lang.into());
    }
    pairs
}

fn train(threads: usize) -> Result<Model, Box<dyn std::error::Error>> {
    let mut links = bisrl::io::read_links(fixture("pairs.links"))?;
    let mut corpus = Corpus::default();
    corpus.languages = vec![LanguageData::new("ja"), LanguageData::new("fy")];
    corpus.pairs = renamed()
        .into_iter()
        .map(|pair| LabelledPair::new(pair.clone(), links.remove(&pair.id)))
        .collect();
    corpus.dev_pairs = corpus.pairs[..2].to_vec();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    Ok(pool.install(|| bisrl::train(&corpus, &TrainOptions::default(), |_| {}))?)
}

static MODEL: LazyLock<Arc<Model>> =
    LazyLock::new(|| Arc::new(train(1).expect("training succeeds")));

#[test]
fn a_model_for_new_languages_learns_its_training_pairs() {
    let labeler = Labeler::with_model(MODEL.clone(), Options::default()).unwrap();
    for pair in renamed() {
        let found = labeler.label_pair(pair.clone()).unwrap();
        assert_eq!(all_frames(&found), all_frames(&pair));
        assert!(!found.links.is_empty() && found.links.iter().all(|link| link.optimal));
    }
}

#[test]
fn training_gives_the_same_bytes_on_any_number_of_threads() {
    assert!(train(3).unwrap().to_bytes().unwrap() == MODEL.to_bytes().unwrap());
}

#[test]
fn a_saved_model_opens_whole_and_a_cut_one_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.bisrl");
    MODEL.save(&path).unwrap();
    let bytes = Model::open(&path).unwrap().to_bytes().unwrap();
    assert!(bytes == MODEL.to_bytes().unwrap());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);

    std::fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    let error = Model::open(&path).unwrap_err();
    assert!(error.to_string().contains("own.bisrl: the model is cut short"), "{error}");
    assert!(matches!(
        Model::open(fixture("pairs.tsv")),
        Err(Error::ModelFile { cause: ModelError::Foreign, .. })
    ));
}

/// Each sentence comes once with its frames, and three times with all but one missing.
#[test]
fn a_verb_with_no_frame_in_a_partial_sentence_is_not_learned_as_no_predicate() {
    let whole = renamed().remove(3).target.unwrap();
    let predicates = |partial: bool| {
        let mut cut = whole.clone();
        cut.frames.truncate(1);
        cut.partial = partial;
        let mut corpus = Corpus::default();
        corpus.languages.push(LanguageData::new("fy"));
        corpus.languages[0].treebank = vec![whole.clone(), cut.clone(), cut.clone(), cut];
        let model = bisrl::train(&corpus, &TrainOptions::default(), |_| {}).unwrap();
        let labeler = Labeler::with_model(Arc::new(model), Options::default()).unwrap();
        labeler.label_pair(Pair::new("1", whole.clone(), None)).unwrap().source.frames.len()
    };
    assert_eq!((predicates(true), predicates(false)), (2, 1));
}

#[test]
fn a_corpus_with_nothing_to_learn_is_refused() {
    let mut corpus = Corpus::default();
    corpus.languages.push(LanguageData::new("en"));
    assert!(matches!(
        bisrl::train(&corpus, &TrainOptions::default(), |_| {}),
        Err(Error::Corpus(_))
    ));
}

#[test]
fn a_language_with_no_data_keeps_every_part_of_the_base_model() {
    let mut corpus = Corpus::default();
    corpus.languages = vec![LanguageData::new("nl"), LanguageData::new("fy")];
    let mut options = TrainOptions::default();
    options.base = Some(MODEL.clone());
    let info = bisrl::train(&corpus, &options, |_| {}).unwrap().info();
    assert_eq!(info.languages[1], MODEL.info().languages[1]);
    let said = info.abilities();
    assert!(
        said[0].starts_with("nl: can neither") && said[1] == "fy: parses and labels raw text",
        "{said:?}"
    );
}
