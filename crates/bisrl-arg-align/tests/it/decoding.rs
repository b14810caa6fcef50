//! The untrained model, whose answers follow from the word links.

use bisrl_arg_align::{ArgumentAligner, Evidence, RewardWeights, derive_links, linked_predicates};
use bisrl_core::{Alignment, Candidate, GoldLink, ScoredFrame, Span};
use bisrl_word_align::SoftLink;

use crate::{Case, sentence};

#[test]
fn predicates_with_no_word_link_pair_by_their_arguments() {
    let case = Case::new(
        sentence("Ann bought bread and Bo left town", "1 A0:0-1 A1:2-3|5 A0:4-5 A1:6-7"),
        sentence("Bo quit town , Ann got bread", "1 A0:0-1 A1:2-3|5 A0:4-5 A1:6-7"),
        "0-4 2-6 4-0 6-2",
    );
    assert_eq!(case.pairs(&ArgumentAligner::default()), [(0, 1), (1, 0)]);
    assert_eq!(linked_predicates(&[1, 5], &[1, 5], &case.alignment), []);
}

#[test]
fn a_repeated_verb_pairs_in_order_and_unrelated_verbs_do_not_pair() {
    let side = || sentence("run and run", "0|2");
    let aligner = ArgumentAligner::default();
    assert_eq!(Case::new(side(), side(), "0-0 0-2 2-0 2-2").pairs(&aligner), [(0, 0), (1, 1)]);
    assert_eq!(Case::new(side(), side(), "").pairs(&aligner), []);
}

#[test]
fn arguments_left_over_are_linked_only_if_their_roles_fit() {
    let case = |role| {
        let target = sentence("She ate supper", &format!("1 A0:0-1 {role}:2-3"));
        Case::new(sentence("She ate dinner", "1 A0:0-1 A1:2-3"), target, "0-0 1-1")
    };
    let aligner = ArgumentAligner::default();
    assert_eq!(case("A1").links(&aligner), [(0, 0, true), (1, 1, true)]);
    assert_eq!(case("AM-TMP").links(&aligner), [(0, 0, true)]);
}

#[test]
fn pieces_of_the_predicate_are_never_linked() {
    let side = || sentence("He gave up", "1 A0:0-1 C-V:2-3");
    let case = Case::new(side(), side(), "0-0 1-1 2-2");
    assert_eq!(case.links(&ArgumentAligner::default()), [(0, 0, true)]);
    let expected = GoldLink::new(1, 1, vec![(Span::word(0), Span::word(0))]);
    assert_eq!(derive_links(&case.source, &case.target, &case.alignment), [expected]);
}

#[test]
fn rewards_prefer_the_matching_boundary_and_role() {
    let side = || sentence("saw old red barns today", "");
    let case = Case::new(side(), side(), "0-0 1-1 2-2 3-3 4-4");
    let frame = |spans: &[(usize, usize)]| {
        let scores = vec![("A1".into(), 0.0), ("AM-TMP".into(), 0.0)];
        let candidate =
            |&(start, end)| Candidate::new(Span::new(start, end), start, scores.clone());
        ScoredFrame::new(0, "see.01", spans.iter().map(candidate).collect())
    };
    let (source, target) = (frame(&[(1, 4)]), frame(&[(1, 4), (2, 4), (1, 5), (4, 5)]));
    let weights = RewardWeights::default();
    let found =
        ArgumentAligner::default().correspondences(&source, &target, &case.evidence(), &weights);
    assert_eq!(found.iter().map(|pair| pair.target).collect::<Vec<_>>(), [0, 1, 2]);
    assert!(found[1..].iter().all(|other| other.rewards[0] < found[0].rewards[0]));
    assert!(found[0].rewards[0] > found[0].rewards[1] && found[0].rewards[3] > found[0].rewards[2]);
}

#[test]
fn links_and_spans_out_of_range_count_for_nothing() {
    let side = sentence("dogs bark", "1 A0:0-1 A1:7-9");
    let soft = [SoftLink::new(0, 0, f32::NAN, f32::INFINITY), SoftLink::new(9, 0, 1.0, 1.0)];
    let evidence = Evidence::new(&side, &side, &Alignment::new([(0, 0), (1, 1), (0, 99)]), &soft);
    let (aligner, frame) = (ArgumentAligner::default(), (&side, &side.frames[0]));
    let links = aligner.link_arguments(frame, frame, &evidence);
    assert_eq!((links[0].source, links[0].target, links[0].overlap), (0, 0, 1.0));
    assert!(links[1..].iter().all(|link| link.overlap == 0.0));
    let empty = (&sentence("", ""), &[][..]);
    assert_eq!(aligner.pair_predicates(empty, (&side, &side.frames), &Evidence::default()), []);
}

#[test]
fn a_thousand_frames_pair_with_their_copies() {
    let frames: Vec<_> =
        (0..1000).map(|n| format!("{} A0:{}-{}", 2 * n + 1, 2 * n, 2 * n + 1)).collect();
    let side = sentence(&"we go ".repeat(1000), &frames.join("|"));
    let alignment = Alignment::new((0..2000).map(|word| (word, word)));
    let case = Case { source: side.clone(), target: side, alignment };
    assert!(case.pairs(&ArgumentAligner::default()).into_iter().eq((0..1000).map(|n| (n, n))));
}
