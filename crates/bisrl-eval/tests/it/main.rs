//! Tests of the scorers on small cases with known answers.
#![allow(clippy::unwrap_used, reason = "the helpers of tests may panic")]

use std::collections::BTreeMap;

use bisrl_core::{
    Argument, ArgumentLink, Chunk, DependencyTree, Frame, GoldLink, Link, Pair, Sentence, Span,
};
use bisrl_eval::{
    Error, Metrics, Report, Tally, check_comparable, chunk_tally, paired_bootstrap, score,
};

/// Words whose verbs end in `!`, and frames written `predicate roleset ROLE:start-end ...`.
fn side(words: &str, frames: &[&str]) -> Sentence {
    let mut side =
        Sentence::from_tokens("en", words.split(' ').map(|word| word.trim_end_matches('!')));
    for (token, word) in side.tokens.iter_mut().zip(words.split(' ')) {
        token.upos = if word.ends_with('!') { "VERB" } else { "NOUN" }.into();
    }
    for frame in frames {
        let items: Vec<_> = frame.split(' ').collect();
        let arguments = items[2..].iter().map(|item| {
            let (role, span) = item.split_once(':').unwrap();
            let (start, end) = span.split_once('-').unwrap();
            let span = Span::new(start.parse().unwrap(), end.parse().unwrap());
            Argument::new(role, span, span.end - 1)
        });
        side.frames.push(Frame::new(items[0].parse().unwrap(), items[1], arguments.collect()));
    }
    side
}

/// A measure's right, found and wanted items.
fn counts(found: &Sentence, gold: &Sentence, measure: &str) -> [usize; 3] {
    let mut report = Report::new(Metrics::ALL);
    report.add(&Pair::new("1", found.clone(), None), &Pair::new("1", gold.clone(), None), None);
    let tally = report.total(&format!("source.{measure}"));
    [tally.right, tally.found, tally.wanted]
}

#[test]
fn the_measures_differ_in_what_they_forgive() {
    let words = "old owls ate! fat mice up";
    let gold = side(words, &["2 eat.01 A0:0-2 A1:3-5 C-V:5-6", "4 mouse.01 A1:3-4"]);
    let found = side(words, &["1 owl.01 A1:0-1", "2 ate.1 A1:0-2 A1:4-5"]);
    for (measure, expected) in [
        ("span", [0, 2, 2]),
        ("head", [1, 2, 2]),
        ("strict", [0, 3, 2]),
        ("identification", [1, 2, 2]),
        ("predicates", [1, 2, 1]),
        ("senses", [0, 1, 1]),
        ("role.A1", [0, 2, 1]),
        ("conll2005", [0, 2, 3]),
        ("conll2009", [2, 5, 6]),
    ] {
        assert_eq!(counts(&found, &gold, measure), expected, "{measure}");
    }
}

#[test]
fn words_match_by_their_characters() {
    let gold = side("New York sleeps!", &["2 sleep.01 A0:0-2"]);
    let found = side("NewYork sleeps", &["1 sleep.01 A0:0-1"]);
    assert_eq!(counts(&found, &gold, "strict"), [1, 1, 1]);
    assert_eq!(counts(&found, &gold, "words"), [1, 2, 3]);
    let mut hidden = gold.clone();
    hidden.tokens.iter_mut().for_each(|token| *token = Default::default());
    assert_eq!(counts(&gold, &hidden, "span"), [1, 1, 1]);
}

#[test]
fn the_pieces_of_an_argument_are_right_together_or_not_at_all() {
    let words = "rain he said! comes";
    let gold = side(words, &["2 say.01 A1:0-1 A0:1-2 C-A1:3-4"]);
    assert_eq!(counts(&side(words, &["2 say.01 A1:0-1 C-A0:1-2"]), &gold, "conll2005"), [1, 2, 2]);
    assert_eq!(counts(&gold, &gold, "conll2005"), [2, 2, 2]);
}

#[test]
fn attachment_ignores_subtypes() {
    let parsed = |heads: [Option<usize>; 3], relations: &str| {
        let mut side = side("a b c", &[]);
        let relations = relations.split(' ').map(String::from).collect();
        side.dependencies = Some(DependencyTree::new(heads.into(), relations).unwrap());
        side
    };
    let gold = parsed([Some(1), None, Some(1)], "nsubj:pass root obj");
    let found = parsed([Some(1), None, Some(1)], "nsubj root obl");
    assert_eq!(
        [counts(&found, &gold, "uas"), counts(&found, &gold, "las")],
        [[3, 3, 3], [2, 3, 3]]
    );
}

#[test]
fn links_pair_spans_and_a_failure_finds_nothing() {
    let sentence = side("owls eat! and sleep!", &["1 eat.01 A0:0-1", "3 sleep.01 A0:0-1"]);
    let gold = Pair::new("s", sentence.clone(), Some(sentence));
    let mut found = gold.clone();
    found.links =
        [0, 1].map(|at| Link::new(at, 0, true, vec![ArgumentLink::new(0, 0, 1.0, true)])).into();
    let links = |word| {
        BTreeMap::from([(
            "s".into(),
            vec![GoldLink::new(word, 1, vec![(Span::word(0), Span::word(0))])],
        )])
    };
    let golds = [gold.clone(), gold];
    let report = score(&[found, Pair::default()], &golds, Some(&links(1))).unwrap();
    assert_eq!(report.total("links"), Tally { right: 1, found: 2, wanted: 2 });
    assert_eq!(report.total("target.paired"), Tally { right: 1, found: 1, wanted: 2 });
    assert_eq!(score(&golds, &golds, Some(&links(4))), Err(Error::Link { id: "s".into() }));
    assert_eq!(score(&golds[..1], &golds, None), Err(Error::Length { found: 1, wanted: 2 }));
}

#[test]
fn chunks_match_by_type_and_span() {
    let chunks = |kinds: [&str; 2]| [0, 1].map(|at| Chunk::new(kinds[at], Span::word(at), at));
    assert_eq!(chunk_tally(&chunks(["NP", "VP"]), &chunks(["NP", "PP"])).f1(), 50.0);
}

#[test]
fn the_bootstrap_tells_a_steady_gain_from_luck() {
    let tallies = |right: fn(usize) -> usize| {
        (0..100).map(|at| Tally { right: right(at), found: 2, wanted: 2 }).collect::<Vec<_>>()
    };
    let baseline = tallies(|_| 1);
    let test = |system: &[Tally]| paired_bootstrap(&[(system, &baseline)]).unwrap();
    let steady = test(&tallies(|at| 1 + usize::from(at < 20)));
    assert!(steady.is_significant() && steady.difference == 10.0 && steady.interval.0 > 5.0);
    // A sample leaves out the one better sentence with probability 0.99^100, or 0.366.
    assert!((test(&tallies(|at| 1 + usize::from(at == 0))).p - 0.366).abs() < 0.05);
    assert_eq!(test(&baseline).p, 1.0);
}

#[test]
fn the_words_of_a_multiword_token_share_its_place() {
    let mut gold = side("de el mar vino! Ana", &["3 come.01 A0:4-5"]);
    gold.text = "del mar vino Ana".into();
    for (token, (start, end)) in
        gold.tokens.iter_mut().zip([(0, 3), (0, 3), (4, 7), (8, 12), (13, 16)])
    {
        token.offset = Span::new(start, end);
    }
    let found = side("del mar vino! Ana", &["2 come.01 A0:3-4"]);
    assert_eq!(counts(&found, &gold, "span"), [1, 1, 1]);
    assert_eq!(counts(&found, &gold, "words"), [3, 4, 5]);
    assert_eq!(counts(&gold, &gold, "words"), [5, 5, 5]);
}

#[test]
fn what_does_not_belong_together_is_not_compared() {
    let pair = |words, frames| [Pair::new("s", side(words, frames), Some(side(words, frames)))];
    let roles: &[&str] = &["1 eat.01 A0:0-1"];
    let gold = pair("owls eat! `` mice ''", roles);
    let check = |found: &[Pair], links| check_comparable(found, &gold, links, Metrics::default());
    let links =
        |id: &str, word| BTreeMap::from([(id.into(), vec![GoldLink::new(word, 1, vec![])])]);
    let links = [links("s", 1), links("t", 1), links("s", 0)];
    assert_eq!(check(&pair("Owls eat \" mice \"", roles), Some(&links[0])), Ok(()));
    assert!(matches!(check(&pair("cats ran! home", roles), None), Err(Error::OtherText { .. })));
    assert_eq!(check(&pair("owls eat! mice", &[]), None), Err(Error::NoRoles("output")));
    assert!(links[1..].iter().all(|links| check(&gold, Some(links)) == Err(Error::OtherLinks)));
}
