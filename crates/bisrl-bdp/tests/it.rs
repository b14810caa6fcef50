//! Known answers for each filter, and properties on random sentences.

use bisrl_bdp::{Clauses, Direction, Error, Options, Projection, Side, Which, project};
use bisrl_core::{Alignment, Sentence, Span};
use proptest::collection::vec;
use proptest::prelude::*;
use test_support::for_all;

fn sentence(lang: &str, text: &str) -> Sentence {
    let mut sentence = Sentence::from_tokens(lang, text.split(' '));
    for token in sentence.tokens.iter_mut().filter(|token| token.form.ends_with("ed")) {
        token.upos = "VERB".into();
    }
    sentence
}

/// Whether a one-word candidate, linked to every word of `phrase`, makes it a candidate.
fn is_added(
    target: &Sentence,
    predicate: usize,
    phrase: Span,
    clauses: Option<Clauses>,
    p: f32,
) -> bool {
    let source = sentence("zh", "猫 跑");
    let (ours, theirs) = ([Span::word(0)], [phrase]);
    let mut side = Side::new(target, predicate, &theirs, &[]);
    side.clauses = clauses.unwrap_or(side.clauses);
    let alignment = Alignment::new(phrase.range().map(|word| (0, word)));
    let source = Side::new(&source, 1, &ours, &[0]);
    let found = project(&source, &side, &alignment, &Options::default(), |_, _| p);
    found.is_ok_and(|found| found.target == [0] && found.pairs.len() == 1)
}

#[test]
fn length_probability_and_predicate_filter_new_candidates() {
    let target = sentence("en", "the old grey cat jumped");
    let check = |start, end, p| is_added(&target, 4, Span::new(start, end), None, p);
    assert!(check(1, 4, 0.4));
    assert!(!check(0, 4, 0.9));
    assert!(!check(1, 4, 0.39) && !check(1, 4, f32::NAN));
    assert!(!check(3, 5, 0.9));
}

#[test]
fn a_clause_in_between_filters_where_arguments_are_not_distant() {
    let check = |lang, text, clauses: Option<Clauses>| {
        let target = sentence(lang, text);
        let added = is_added(&target, 5, Span::word(0), clauses, 0.9);
        assert_eq!(is_added(&target, 0, Span::word(5), clauses, 0.9), added);
        added
    };
    assert!(!check("en", "cats , dogs barked , jumped", None));
    assert!(check("zh", "cats , dogs barked , jumped", None));
    assert!(check("en", "cats , of course , jumped", None));
    assert!(check("en", "cats that purred loudly , jumped", None));
    assert!(!check("en", "a b c d e f", Some(Clauses::Spans(&[Span::new(1, 5)]))));
    assert!(check("en", "a b c d e f", Some(Clauses::Spans(&[Span::new(1, 6), Span::new(0, 5)]))));
}

#[test]
fn indices_out_of_range_are_refused() {
    let words = sentence("en", "cats jumped");
    let run = |predicate, phrase, candidate, link| {
        let (phrases, candidates) = ([phrase], [candidate]);
        let side = Side::new(&words, predicate, &phrases, &candidates);
        project(&side, &side, &Alignment::new([link]), &Options::default(), |_, _| 1.0)
    };
    assert!(run(1, Span::word(0), 0, (0, 0)).is_ok());
    assert!(matches!(run(2, Span::word(0), 0, (0, 0)), Err(Error::Predicate(Which::Source, 2))));
    assert!(matches!(run(1, Span::word(2), 0, (0, 0)), Err(Error::Phrase(..))));
    assert!(matches!(run(1, Span::new(1, 1), 0, (0, 0)), Err(Error::Phrase(..))));
    assert!(matches!(run(1, Span::word(0), 1, (0, 0)), Err(Error::Candidate(..))));
    assert!(matches!(run(1, Span::word(0), 0, (0, 2)), Err(Error::Alignment(_))));
}

const N_WORDS: usize = 9;
const PREDICATE: usize = 4;

#[derive(Clone, Debug)]
struct Case {
    phrases: [Vec<Span>; 2],
    candidates: [Vec<usize>; 2],
    alignment: Alignment,
    direction: Direction,
}

fn probability(phrase: Span) -> f32 {
    ((phrase.start + 2 * phrase.end) % 5) as f32 / 3.0
}

fn cases() -> impl Strategy<Value = Case> {
    use Direction::{Both, Off, ToSource, ToTarget};
    let span =
        (0..N_WORDS, 1..6usize).prop_map(|(start, n)| Span::new(start, N_WORDS.min(start + n)));
    // Each phrase, and whether it is a candidate.
    let side = vec((span, prop::bool::weighted(0.25)), 0..16);
    let direction = prop::sample::select(vec![Both, Both, ToSource, ToTarget, Off]);
    ([side.clone(), side], vec((0..N_WORDS, 0..N_WORDS), 0..20), direction).prop_map(
        |(sides, links, direction)| Case {
            phrases: sides.each_ref().map(|side| side.iter().map(|phrase| phrase.0).collect()),
            candidates: sides.map(|side| (0..side.len()).filter(|&at| side[at].1).collect()),
            alignment: Alignment::new(links),
            direction,
        },
    )
}

impl Case {
    fn project(&self) -> Projection {
        let words = Sentence::from_tokens("en", ["word"; N_WORDS]);
        let [source, target] =
            [0, 1].map(|s| Side::new(&words, PREDICATE, &self.phrases[s], &self.candidates[s]));
        let mut options = Options::default();
        options.direction = self.direction;
        let mut asked = Vec::new();
        let found = project(&source, &target, &self.alignment, &options, |which, phrase| {
            assert!(!asked.contains(&(which, phrase)));
            asked.push((which, phrase));
            probability(self.phrases[which as usize][phrase])
        });
        found.expect("the case is valid")
    }

    /// Eq. 1, from the sets that it is defined by.
    fn similarity(&self, c: Span, e: Span) -> f32 {
        let in_c = c.range().filter(|&i| e.range().any(|j| self.alignment.contains(i, j)));
        let in_e = e.range().filter(|&j| c.range().any(|i| self.alignment.contains(i, j)));
        (in_c.count() + in_e.count()) as f32 / (c.len() + e.len()) as f32
    }

    /// The phrase that a span adds to the side `to`, if any.
    fn addition(&self, span: Span, to: usize, present: &[usize]) -> Option<usize> {
        let phrases = &self.phrases[to];
        let similarity = |place: usize| match to {
            0 => self.similarity(phrases[place], span),
            _ => self.similarity(span, phrases[place]),
        };
        let best =
            (0..phrases.len()).filter(|&place| similarity(place) > 0.0).min_by(|&a, &b| {
                similarity(b)
                    .total_cmp(&similarity(a))
                    .then(phrases[a].len().cmp(&phrases[b].len()))
            })?;
        let phrase = phrases[best];
        let passes = phrase.len().max(span.len()) <= 3 * phrase.len().min(span.len())
            && !phrase.contains(PREDICATE)
            && probability(phrase) >= 0.4;
        (passes && present.iter().all(|&other| phrases[other] != phrase)).then_some(best)
    }

    /// Algorithm 1, round by round.
    fn added_as_published(&self) -> [Vec<usize>; 2] {
        let mut all = self.candidates.clone();
        let alone = [Direction::ToSource, Direction::ToTarget];
        loop {
            let before = all.clone();
            for to in (0..2).filter(|&to| [Direction::Both, alone[to]].contains(&self.direction)) {
                for phrase in all[1 - to].clone() {
                    let addition = self.addition(self.phrases[1 - to][phrase], to, &all[to]);
                    all[to].extend(addition);
                }
            }
            if all == before {
                let mut added = [0, 1].map(|side| all[side].split_off(self.candidates[side].len()));
                added.iter_mut().for_each(|added| added.sort_unstable());
                return added;
            }
        }
    }
}

#[test]
fn ends_with_what_the_published_loop_finds() {
    let mut n_added = 0;
    for_all(3000, cases(), |case| {
        let found = case.project();
        n_added += found.source.len() + found.target.len();
        for pair in &found.pairs {
            let (source, target) = (case.phrases[0][pair.source], case.phrases[1][pair.target]);
            assert_eq!(pair.similarity, case.similarity(source, target));
        }
        assert_eq!([found.source, found.target], case.added_as_published());
    });
    assert!(n_added > 500, "{n_added}");
}

#[test]
fn only_adds_and_changes_nothing_when_run_again() {
    for_all(3000, cases(), |mut case| {
        let found = case.project();
        for (candidates, added) in case.candidates.iter_mut().zip([found.source, found.target]) {
            assert!(added.iter().all(|phrase| !candidates.contains(phrase)));
            candidates.extend(added);
        }
        let [source, target] = &case.candidates;
        assert!(
            found.pairs.iter().all(|p| source.contains(&p.source) && target.contains(&p.target))
        );
        let again = case.project();
        assert!(again.source.is_empty() && again.target.is_empty());
        assert_eq!(again.pairs, found.pairs);
    });
}

#[test]
fn exchanging_the_sides_exchanges_the_result() {
    for_all(600, cases(), |mut case| {
        case.direction = Direction::Both;
        let forth = case.project();
        case.phrases.reverse();
        case.candidates.reverse();
        case.alignment = case.alignment.swapped();
        let back = case.project();
        assert_eq!(forth.pairs.len(), back.pairs.len());
        assert_eq!((forth.source, forth.target), (back.target, back.source));
    });
}
