//! Links go by what the words mean, not by their roles and places.

use bisrl_arg_align::{ArgumentAligner, Evidence};
use bisrl_core::{Alignment, ArgumentLink, Sentence, Span};
use bisrl_word_align::SoftLink;

use crate::sentence;

/// The aligner links words by their places, and knows only the given ones to mean alike.
fn evidence(sides: &[Sentence; 2], alike: &[(usize, usize)]) -> Evidence {
    let diagonal = || (0..sides[0].len().min(sides[1].len())).map(|word| (word, word));
    let by_place = diagonal().filter(|link| !alike.contains(link));
    let soft = by_place.map(|(left, right)| SoftLink::new(left, right, 0.9, 0.0));
    let known = alike.iter().map(|&(l, r)| SoftLink::new(l, r, 0.9 * f32::from(l == r), 0.6));
    Evidence::new(
        &sides[0],
        &sides[1],
        &Alignment::new(diagonal()),
        &Vec::from_iter(soft.chain(known)),
    )
}

fn links(sides: &[Sentence; 2], alike: &[(usize, usize)]) -> Vec<ArgumentLink> {
    let [source, target] = sides.each_ref().map(|side| (side, &side.frames[0]));
    ArgumentAligner::default().link_arguments(source, target, &evidence(sides, alike))
}

fn clauses(texts: [&str; 2]) -> [Sentence; 2] {
    texts.map(|text| sentence(text, "1 A0:0-1 A1:2-3"))
}

#[test]
fn frames_that_share_only_their_places_are_not_paired() {
    let sides = clauses(["nurses washed babies", "cooks burned soup"]);
    let [source, target] = sides.each_ref().map(|side| (side, &side.frames[..]));
    let paired =
        |evidence| ArgumentAligner::default().pair_predicates(source, target, &evidence).len();
    assert_eq!(paired(evidence(&sides, &[])), 0);
    assert_eq!(paired(evidence(&sides, &[(1, 1)])), 1);
    assert_eq!(paired(evidence(&sides, &[(0, 0), (2, 2)])), 1);
    assert_eq!(paired(evidence(&sides, &[]).trusting_hard_links()), 1);
}

#[test]
fn arguments_that_trade_places_are_linked_by_their_words() {
    let found = links(&clauses(["cats chase dogs", "dogs chase cats"]), &[(0, 2), (1, 1), (2, 0)]);
    let found =
        found.iter().map(|link| (link.source, link.target, link.consistent, link.similarity));
    assert_eq!(Vec::from_iter(found), [(0, 1, false, 1.0), (1, 0, false, 1.0)]);
}

#[test]
fn similarity_is_the_share_of_translated_words_and_heeds_negation() {
    let sides = [sentence("15 pigs will go", ""), sentence("50 pigs will not", "")];
    let evidence = evidence(&sides, &[(1, 1), (2, 2)]);
    let similarity = |start, end| evidence.similarity(Span::new(start, end), Span::new(start, end));
    assert_eq!([similarity(0, 1), similarity(0, 2), similarity(1, 3)], [0.0, 0.5, 1.0]);
    assert_eq!([similarity(2, 4), similarity(3, 9)], [0.25, 0.0]);
}

#[test]
fn the_two_negators_are_linked_whatever_their_roles() {
    let mut source = sentence("客人 不得 吸烟", "2 A0:0-1 AM-ADV:1-2");
    source.lang = "zh".to_owned();
    let sides = [source, sentence("guests may not smoke", "3 A0:0-1 AM-MOD:1-2 AM-NEG:2-3")];
    let found = links(&sides, &[(0, 0), (1, 1)]);
    let found = found.iter().map(|link| (link.source, link.target, link.consistent));
    assert_eq!(Vec::from_iter(found), [(0, 0, true), (1, 2, true)]);
}
