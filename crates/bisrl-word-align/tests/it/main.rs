//! The aligner through its public interface.

mod corpus;

use bincode::config::standard;
use bincode::serde::{decode_from_slice, encode_to_vec};
use bisrl_core::Sentence;
use bisrl_word_align::{Aligner, Error, TrainOptions};

fn words(text: &str) -> Sentence {
    Sentence::from_tokens("", text.split_whitespace())
}

/// Learns from entries written `word=gloss`, with `|` between them.
fn from_dictionary(entries: &str) -> Aligner {
    let entries = entries.split('|').filter_map(|entry| entry.split_once('='));
    let entries: Vec<_> = entries.map(|(word, gloss)| (word.into(), gloss.into())).collect();
    Aligner::train(&[], &entries, &TrainOptions::default())
}

#[track_caller]
fn check(aligner: &Aligner, source: &str, target: &str, expected: &[(usize, usize)]) {
    let found = aligner.align(&words(source), &words(target)).grow_diag_final_and();
    for &(left, right) in expected {
        assert!(found.contains(left, right), "{left}-{right} is not in {found:?}");
    }
}

#[test]
fn training_recovers_an_invented_translation() {
    let aligner = Aligner::train(&corpus::pairs(400, 10, 200, 1), &[], &TrainOptions::default());
    let mut right = 0;
    for (source, target) in corpus::pairs(20, 10, 200, 2) {
        let links = aligner.align(&source, &target).intersection();
        right += links.links().iter().filter(|(left, right)| left ^ 1 == *right).count();
    }
    assert!(right >= 195, "{right} of 200");
}

#[test]
fn training_is_the_same_for_any_thread_count_and_keeps_its_limit() {
    let (pairs, mut options) = (corpus::pairs(200, 8, 100, 3), TrainOptions::default());
    options.max_entries = 150;
    let train = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Aligner::train(&pairs, &[], &options))
    };
    let aligner = train(1);
    assert_eq!(aligner, train(3));
    assert!((100..=150).contains(&aligner.entries()));
}

#[test]
fn one_language_aligns_by_form_and_lemma_and_repeats_go_in_order() {
    let (mut source, target) =
        (words("Dogs ran and cats ran"), words("today dogs run and cats run"));
    source.tokens[1].lemma = "run".into();
    source.tokens[4].lemma = "run".into();
    let links = Aligner::default().align(&source, &target).intersection();
    assert_eq!(links.links(), [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5)]);
}

#[test]
fn numbers_and_latin_words_match_with_no_table() {
    let expected = [(0, 4), (1, 0), (2, 2), (3, 1)];
    check(
        &Aligner::default(),
        "九月 NASA 350万 二十",
        "NASA twenty 3.5 million September",
        &expected,
    );
}

#[test]
fn unknown_and_split_words_back_off_to_the_dictionary() {
    let aligner = from_dictionary(
        "河水=river water|河岸=river bank|山顶=mountain top|山路=mountain road|图书馆=library",
    );
    check(&aligner, "河畔 山麓", "mountain and river", &[(0, 2), (1, 0)]);
    check(&aligner, "图书 馆 河水", "river near library", &[(0, 2), (1, 2), (2, 0)]);
}

#[test]
fn new_names_are_transliterated_like_known_ones() {
    let syllables =
        [("马", "ma"), ("里", "ri"), ("托", "to"), ("卡", "ka"), ("鲁", "lu"), ("森", "sen")];
    let mut entries = Vec::new();
    for (first, start) in syllables {
        for (second, end) in syllables {
            entries.push(format!("{first}{second}={}{end}", start.to_uppercase()));
        }
    }
    let aligner = from_dictionary(&entries.join("|"));
    check(&aligner, "托卡森 马鲁里", "Maluri Tokasen", &[(0, 1), (1, 0)]);
}

#[test]
fn similarities_link_unknown_words_and_are_checked() {
    let (aligner, source, target) = (Aligner::default(), words("甲 乙 丙"), words("x y z"));
    let cosines = [0.1, 0.2, 0.8, 0.2, 0.7, 0.1, 0.9, 0.1, 0.2];
    let links = aligner.align_with(&source, &target, &cosines).unwrap();
    assert_eq!(links.intersection().links(), [(0, 2), (1, 1), (2, 0)]);

    let shape = Error::SimilarityShape { found: 8, words: (3, 3) };
    assert_eq!(aligner.align_with(&source, &target, &cosines[1..]), Err(shape));
    let mut broken = cosines;
    broken[5] = f32::NAN;
    assert_eq!(
        aligner.align_with(&source, &target, &broken),
        Err(Error::SimilarityNotFinite((1, 2)))
    );
    let extreme = aligner.align_with(&source, &target, &cosines.map(|c| c * f32::MAX)).unwrap();
    assert_eq!(extreme.intersection(), links.intersection());
}

#[test]
fn swapping_links_swaps_every_view() {
    let links = Aligner::default().align(&words("a b c"), &words("c a x b"));
    let swapped = links.clone().swapped();
    assert_eq!(swapped.intersection(), links.intersection().swapped());
    assert!(swapped.soft().is_sorted_by_key(|link| (link.source, link.target)));
    assert_eq!(swapped.swapped(), links);
}

#[test]
fn empty_and_very_long_sides_are_aligned() {
    let aligner = Aligner::default();
    for (source, target) in [("", ""), ("a", ""), ("", "a")] {
        let links = aligner.align_with(&words(source), &words(target), &[]).unwrap();
        assert!(links.soft().is_empty() && links.grow_diag_final_and().links().is_empty());
    }
    let long = Sentence::from_tokens("en", (0..2100).map(|n| format!("w{n}")));
    let links = aligner.align(&long, &long).intersection();
    assert!(links.links().iter().copied().eq((0..2100).map(|n| (n, n))));
    check(&aligner, "w2099", &long.text, &[(0, 2099)]);
}

#[test]
fn a_stored_aligner_returns_whole_and_a_damaged_one_is_refused_or_safe() {
    let aligner = from_dictionary("猫=cat|鱼=fish|马里=Mali|里马=Lima");
    let bytes = encode_to_vec(&aligner, standard()).unwrap();
    let decode =
        |bytes: &[u8]| decode_from_slice::<Aligner, _>(bytes, standard().with_limit::<100_000>());
    assert_eq!(decode(&bytes).unwrap().0, aligner);

    let (source, target, mut refused) = (words("猫 鱼 马马"), words("fish cat Mama"), 0);
    for (at, mask) in (0..bytes.len()).flat_map(|at| [(at, 1), (at, 0xff)]) {
        let mut damaged = bytes.clone();
        damaged[at] ^= mask;
        match decode(&damaged) {
            Ok((aligner, _)) => {
                let links = aligner.align(&source, &target);
                assert!(links.soft().iter().all(|link| (0.0..=1.0).contains(&link.posterior)));
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}

#[test]
fn a_table_that_is_stored_apart_returns_whole_and_a_damaged_one_is_refused_or_safe() {
    let whole = from_dictionary("猫=cat|鱼=fish|马里=Mali|里马=Lima");
    let mut aligner = whole.clone();
    let bytes = aligner.take_table();
    assert_eq!(aligner.entries(), 0);
    aligner.set_table(bytes.clone().into()).unwrap();
    assert_eq!(aligner, whole);
    assert!(matches!(aligner.set_table(bytes[..9].to_vec().into()), Err(Error::Damaged(_))));

    let (source, target) = (words("猫 鱼 马马"), words("fish cat Mama"));
    for (at, mask) in (0..bytes.len()).flat_map(|at| [(at, 1), (at, 0xff)]) {
        let mut damaged = bytes.clone();
        damaged[at] ^= mask;
        if aligner.set_table(damaged.into()).is_ok() {
            let links = aligner.align(&source, &target);
            assert!(links.soft().iter().all(|link| (0.0..=1.0).contains(&link.posterior)));
        }
    }
}
