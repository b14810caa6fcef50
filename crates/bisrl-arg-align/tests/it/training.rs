//! Learning, on a corpus where one verb shifts its roles in translation and another does not.

use bincode::config::standard;
use bincode::serde::{decode_from_slice, encode_to_vec};
use bisrl_arg_align::{
    ArgumentAligner, Consistency, Error, Example, RoleMatrix, TrainOptions, derive_links,
};
use bisrl_core::{Alignment, ArgumentLink, Correspondence, GoldLink, Link, Pair, ScoredFrame};

use crate::{Case, sentence};

fn growing(links: &str) -> Case {
    let source = sentence("产量 增长 一成 了", "1 A0:0-1 A1:2-3 AM-ADV:3-4");
    Case::new(source, sentence("output grew 10%", "1 A1:0-1 A2:2-3"), links)
}

fn eating(links: &str) -> Case {
    Case::new(
        sentence("猫 吃 鱼", "1 A0:0-1 A1:2-3"),
        sentence("cats eat fish", "1 A0:0-1 A1:2-3"),
        links,
    )
}

/// In every third pair the arguments have lost their word links.
fn corpus() -> Vec<(Case, Vec<GoldLink>)> {
    let cases = (0..50).map(|n| [eating, growing][usize::from(n % 5 < 3)]("0-0 1-1 2-2"));
    let linked = |(n, mut case): (usize, Case)| {
        let links = derive_links(&case.source, &case.target, &case.alignment);
        if n.is_multiple_of(3) {
            case.alignment = Alignment::new([(1, 1)]);
        }
        (case, links)
    };
    cases.enumerate().map(linked).collect()
}

fn examples(corpus: &[(Case, Vec<GoldLink>)]) -> Vec<Example<'_>> {
    corpus
        .iter()
        .map(|(c, links)| Example::new(&c.source, &c.target, links, c.evidence()))
        .collect()
}

fn trained() -> Result<ArgumentAligner, Error> {
    ArgumentAligner::train(&examples(&corpus()), &TrainOptions::default())
}

#[test]
fn each_pair_of_verbs_learns_its_own_roles() {
    let aligner = trained().unwrap();
    for case in [growing("1-1"), eating("1-1")] {
        assert_eq!(case.links(&aligner), [(0, 0, true), (1, 1, true)]);
    }
    assert_ne!(growing("1-1").links(&ArgumentAligner::default()), growing("1-1").links(&aligner));
}

#[test]
fn model_labelled_pairs_teach_the_roles_of_a_new_verb_where_their_words_bear_them_out() {
    let source = sentence("气温 上升 五度", "1 A0:0-1 AM-EXT:2-3");
    let case = Case::new(source, sentence("it rose much", "1 A1:0-1 A2:2-3"), "0-0 1-1 2-2");
    // What English A2 gains over AM-EXT, after learning from links of this overlap.
    let gain = |overlap| {
        let mut pair = Pair::new("", case.source.clone(), Some(case.target.clone()));
        let links = [0, 1].map(|at| ArgumentLink::new(at, at, overlap, true));
        pair.links.push(Link::new(0, 0, true, links.into()));
        let (mut aligner, options) = (trained().unwrap(), TrainOptions::default());
        aligner.learn_roles(&examples(&corpus()), &vec![pair; 40], &options).unwrap();
        let [source, mut target] =
            [&case.source, &case.target].map(|s| ScoredFrame::fixed(&s.frames[0]));
        target.candidates[1].scores.push(("AM-EXT".into(), 0.0));
        let found =
            aligner.correspondences(&source, &target, &case.evidence(), &Default::default());
        let rewards = &found.iter().find(|c| (c.source, c.target) == (1, 1)).unwrap().rewards;
        rewards[0] - rewards[1]
    };
    assert!(gain(0.1) == 0.0 && gain(1.0) > 0.5, "{} and {}", gain(0.1), gain(1.0));
}

#[test]
fn a_modifier_that_training_never_saw_is_consistent_with_itself() {
    let side = || sentence("it rose much", "1 AM-EXT:2-3");
    assert_eq!(Case::new(side(), side(), "1-1 2-2").links(&trained().unwrap()), [(0, 0, true)]);
}

#[test]
fn the_published_systems_get_their_tables() {
    let (consistency, case) = (Consistency::train(&examples(&corpus()), 1).unwrap(), growing(""));
    let [source, mut target] =
        [&case.source, &case.target].map(|s| ScoredFrame::fixed(&s.frames[0]));
    target.candidates[0].scores.push(("A0".into(), 0.0));
    let (source, target) = ((&case.source, &source), (&case.target, &target));
    let mut pairs = [Correspondence::new(0, 0, 1.0), Correspondence::new(9, 0, 1.0)];
    consistency.constrain(source, target, &mut pairs);
    consistency.reward(source, target, &mut pairs, 2.0);
    assert_eq!(pairs[0].consistent, [true, false]);
    assert!(pairs[0].rewards[0] > 1.0 && pairs[0].rewards[1] < 1.0);
    assert_eq!(pairs[1], Correspondence::new(9, 0, 1.0));
}

#[test]
fn cross_validation_needs_enough_pairs() {
    let corpus = corpus();
    let examples = examples(&corpus);
    assert!(Consistency::cross_validate(&examples, 10, 1).unwrap() > 0.9);
    let refused = Consistency::cross_validate(&examples[..3], 10, 1);
    assert_eq!(refused, Err(Error::Folds { folds: 10, pairs: 3 }));
}

#[test]
fn the_role_matrix_counts_links_and_lone_arguments() {
    let corpus = corpus();
    let examples = examples(&corpus);
    let (lemmas, count) = RoleMatrix::predicate_pairs(&examples)[0];
    assert_eq!((lemmas, count), (("增长", "grew"), 30));
    let matrix = RoleMatrix::count(&examples, Some(lemmas));
    assert_eq!([matrix.rows, matrix.columns], [["A0", "A1", "AM*"], ["A1", "A2", "NUL"]]);
    assert_eq!(matrix.counts, [[30, 0, 0], [0, 30, 0], [0, 0, 30]]);
    assert_eq!(RoleMatrix::count(&examples, None).counts[0], [20, 30, 0, 0]);
}

#[test]
fn no_examples_give_the_default_and_bad_options_an_error() {
    let mut options = TrainOptions::default();
    assert_eq!(ArgumentAligner::train(&[], &options), Ok(ArgumentAligner::default()));
    options.variance = f32::NAN;
    assert_eq!(ArgumentAligner::train(&[], &options), Err(Error::BadOption("variance")));
}

#[test]
fn training_repeats_and_stored_weights_are_checked() {
    let mut bytes = encode_to_vec(trained().unwrap(), standard()).unwrap();
    let decode = |bytes: &[u8]| decode_from_slice::<ArgumentAligner, _>(bytes, standard());
    assert_eq!(decode(&bytes).unwrap().0, trained().unwrap());
    bytes[1..5].copy_from_slice(&f32::NAN.to_le_bytes());
    assert!(decode(&bytes).unwrap_err().to_string().contains("damaged"));
}
