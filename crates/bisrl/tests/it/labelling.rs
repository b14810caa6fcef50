use std::sync::{Arc, LazyLock};

use bisrl::{
    Alignment, Bdp, Error, Labeler, Model, Options, Pair, Predicates, Role, Sentence, System, Use,
};

use crate::{all_frames, fixture, frames, gold};

pub(crate) static MODEL: LazyLock<Arc<Model>> =
    LazyLock::new(|| Arc::new(Model::embedded().expect("the model opens")));

const CHINESE: &str = "农民昨天卖了苹果。";
const ENGLISH: &str = "The farmer sold apples yesterday.";

pub(crate) fn labeler(change: impl FnOnce(&mut Options)) -> Labeler {
    let mut options = Options::default();
    change(&mut options);
    Labeler::with_model(MODEL.clone(), options).expect("the options are valid")
}

fn raw() -> Vec<Pair> {
    bisrl::io::read_pairs(&[fixture("pairs.tsv")], &["zh", "en"])
        .expect("the fixtures are readable")
}

#[test]
fn raw_text_gets_frames_and_proved_links() {
    let pair = labeler(|_| {}).label(CHINESE, ENGLISH).unwrap();
    let expected =
        ["卖: A0=农民, AM-TMP=昨天, A1=苹果", "sold: A0=The farmer, A1=apples, AM-TMP=yesterday"];
    assert_eq!(all_frames(&pair), expected);
    let linked: Vec<_> =
        pair.links[0].arguments.iter().map(|link| (link.source, link.target)).collect();
    assert_eq!((linked, pair.links[0].optimal), (vec![(0, 0), (1, 2), (2, 1)], true));
}

#[test]
fn the_fast_mode_labels_a_plain_pair_alike_with_another_network() {
    let (usual, fast) = (labeler(|_| {}), labeler(|options| options.fast = true));
    let [expected, found] = [&usual, &fast].map(|each| each.label(CHINESE, ENGLISH).unwrap());
    assert_eq!(all_frames(&found), all_frames(&expected));
    assert_ne!(found.source.frames, expected.source.frames, "the probabilities differ");

    let mut options = Options::default();
    (options.fast, options.system) = (true, System::Yang);
    assert!(matches!(Labeler::with_model(MODEL.clone(), options), Err(Error::BadOption(_))));
}

#[test]
fn traditional_characters_are_labelled_alike_and_shown_as_typed() {
    let pair = labeler(|_| {}).label("農民昨天賣了蘋果。", ENGLISH).unwrap();
    assert_eq!(frames(&pair.source), ["賣: A0=農民, AM-TMP=昨天, A1=蘋果"]);
}

#[test]
fn every_system_finds_a_plain_subject_and_object() {
    for name in System::NAMES {
        let pair = labeler(|options| options.system = name.parse().unwrap())
            .label_pair(gold().remove(2))
            .unwrap();
        assert_eq!(
            all_frames(&pair),
            ["是: A0=他的父亲, A1=司机", "is: A1=His father, A2=a driver"],
            "{name}"
        );
        assert_eq!(pair.links[0].optimal, !name.starts_with("luo"), "{name}");
    }
}

#[test]
fn the_order_of_the_sides_changes_nothing() {
    let labeler = labeler(|_| {});
    for pair in raw() {
        let swapped = labeler.label_pair(pair.clone().swapped()).unwrap();
        assert_eq!(swapped.swapped(), labeler.label_pair(pair).unwrap());
    }
}

#[test]
fn a_batch_gives_each_pair_its_own_result() {
    let mut pairs = [raw(), gold()].concat();
    pairs[1] = pairs[1].clone().swapped();
    pairs[2].target = None;
    pairs[3].source.lang = "xx".into();
    let (labeler, text) =
        (labeler(|_| {}), |result: Result<Pair, Error>| result.map_err(|e| e.to_string()));
    let alone: Vec<_> = pairs.iter().map(|pair| text(labeler.label_pair(pair.clone()))).collect();
    assert_eq!(alone.iter().position(Result::is_err), Some(3));
    assert_eq!(labeler.label_batch(pairs).into_iter().map(text).collect::<Vec<_>>(), alone);
}

#[test]
fn mono_and_no_agreement_give_each_side_the_frames_that_it_has_alone() {
    let (mono, unpulled) = (labeler(|o| o.system = System::Mono), labeler(|o| o.agreement = 0.0));
    for pair in raw() {
        let alone = pair
            .sides()
            .map(|side| mono.label_pair(Pair::new("1", side.clone(), None)).unwrap().source);
        let together = mono.label_pair(pair.clone()).unwrap();
        assert_eq!(together.sides().cloned().collect::<Vec<_>>(), alone.collect::<Vec<_>>());
        assert_eq!(unpulled.label_pair(pair).unwrap(), together);
    }
}

#[test]
fn decoding_saved_scores_gives_the_usual_result() {
    for system in [System::Joint, System::Yang] {
        let labeler = labeler(|options| (options.system, options.bdp) = (system, Some(Bdp::Both)));
        for pair in raw().into_iter().chain(gold()) {
            let decoded = labeler.label_pair(labeler.score(pair.clone()).unwrap()).unwrap();
            let usual = labeler.label_pair(pair).unwrap();
            assert_eq!((all_frames(&decoded), decoded.links), (all_frames(&usual), usual.links));
        }
    }
}

#[test]
fn a_given_alignment_is_all_the_evidence_for_links() {
    let links = |alignment: &[(usize, usize)]| {
        let mut pair = gold().remove(0);
        pair.alignment = Some(Alignment::new(alignment.iter().copied()));
        let links = labeler(|_| {}).label_pair(pair).unwrap().links;
        Vec::from_iter(
            links.iter().flat_map(|link| &link.arguments).map(|link| (link.source, link.target)),
        )
    };
    assert_eq!(links(&[(0, 1), (1, 2), (3, 4)]), [(0, 0), (1, 1)]);
    assert_eq!(links(&[(0, 4), (1, 2), (3, 1)]), [(0, 1), (1, 0)]);
    assert_eq!(links(&[]), []);
}

#[test]
fn kept_roles_stay_even_when_they_are_odd() {
    let mut pair = gold().remove(0);
    pair.source.frames[0].arguments[1].role = Role::new("A0");
    let found = labeler(|options| options.keep[0] = Some(Use::Roles)).label_pair(pair).unwrap();
    assert_eq!(frames(&found.source), ["吃: A0=猫, A0=鱼"]);
    assert_eq!(found.links.len(), 1);
}

#[test]
fn given_predicates_bring_nothing_but_their_place() {
    let mut pair = gold().remove(3);
    pair.source.frames.remove(0);
    pair.source.frames[0].roleset = "wrong.99".into();
    pair.source.frames[0].arguments.clear();
    let found = labeler(|options| options.predicates = Predicates::Given).label_pair(pair).unwrap();
    assert_eq!(frames(&found.source), ["破坏: A0=洪水, A1=桥梁"]);
    assert_eq!(found.source.frames[0].roleset, "破坏.XX");
}

#[test]
fn two_sentences_of_one_language_are_linked() {
    let labeler = labeler(|options| options.langs = ["en", "en"].map(String::from));
    let pair =
        labeler.label("The storm damaged the roof.", "The roof was damaged by the storm.").unwrap();
    let linked: Vec<_> =
        pair.links[0].arguments.iter().map(|link| (link.source, link.target)).collect();
    assert_eq!(linked, [(0, 1), (1, 0)]);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let labeler = labeler(|_| {});
    let message = |result: Result<Pair, Error>| result.unwrap_err().to_string();
    assert!(message(labeler.label(ENGLISH, CHINESE)).ends_with("other way round: `en`, then `zh`"));
    assert_eq!(
        message(labeler.label(CHINESE, &"go ".repeat(2001))),
        "a side has 2001 words; the limit is 2000"
    );
    let alone = Pair::new("1", Sentence::from_text("xx", "Hello"), None);
    assert_eq!(
        message(labeler.label_pair(alone)),
        "the model has no language `xx`; it has: zh, en"
    );
    let mut aligned = raw().remove(0);
    aligned.alignment = Some(Alignment::new([]));
    assert_eq!(
        message(labeler.label_pair(aligned)),
        "a given alignment needs input with its tokens given"
    );
    let mut options = Options::default();
    options.agreement = f32::NAN;
    assert!(matches!(Labeler::with_model(MODEL.clone(), options), Err(Error::BadOption(_))));
}

#[test]
fn any_text_gives_frames_that_obey_the_hard_constraints() {
    let pieces = [
        ["他", "把", "说", "的", "，", "“", "被", "买了", "是", "😀", " ", "。", "（", "书", "A1"],
        [
            "he ", "is ", "said ", "to ", ", ", "\"", "by ", "bought ", "and ", "😀", " ", ". ",
            "(", "books ", "n't ",
        ],
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let labelers: Vec<_> =
        System::NAMES.iter().map(|name| labeler(|o| o.system = name.parse().unwrap())).collect();
    for round in 0..400 {
        let [source, target] = pieces.map(|pieces| {
            (0..random.usize(0..30)).map(|_| pieces[random.usize(..15)]).collect::<String>()
        });
        let labeler = &labelers[round % labelers.len()];
        let pair = labeler.label(&source, &target).unwrap();
        assert_eq!(pair.validate(), Ok(()));
        for frame in pair.sides().flat_map(|side| &side.frames) {
            assert!(
                frame.arguments.iter().all(|argument| !argument.span.contains(frame.predicate))
            );
            for (at, first) in frame
                .arguments
                .iter()
                .enumerate()
                .filter(|_| labeler.options().system == System::Joint)
            {
                let clash = |other: &bisrl::Argument| {
                    other.span.overlaps(first.span)
                        || first.role.is_core() && other.role == first.role
                };
                assert!(!frame.arguments[at + 1..].iter().any(clash), "{source} / {target}");
            }
        }
    }
}
