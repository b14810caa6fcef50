//! Roles and links, over the predicates that are verbs or copulas in the gold annotation.

use std::collections::BTreeSet;

use bisrl_core::{Frame, GoldLink, Link, Span};

use crate::Tally;
use crate::places::Placed;

/// An argument, by places.
#[derive(Clone, Copy)]
struct Item<'a> {
    predicate: Span,
    role: &'a str,
    span: Span,
    head: Span,
}

/// The arguments of one side, as found and as wanted.
pub(crate) struct Roles<'a> {
    found_side: &'a Placed<'a>,
    gold_side: &'a Placed<'a>,
    /// All that were found, on verbs or not.
    every: Vec<Item<'a>>,
    found: Vec<Item<'a>>,
    wanted: Vec<Item<'a>>,
}

fn items<'a>(side: &Placed, frames: impl Iterator<Item = &'a Frame>) -> Vec<Item<'a>> {
    let items = frames.flat_map(|frame| {
        frame.arguments.iter().map(|argument| Item {
            predicate: side.word(frame.predicate),
            role: argument.role.as_str(),
            span: side.span(argument.span),
            head: side.word(argument.head),
        })
    });
    items.filter(|item| item.role != "C-V").collect()
}

fn gold_frames<'a>(gold: &Placed<'a>) -> impl Iterator<Item = &'a Frame> {
    gold.sentence.frames.iter().filter(|frame| gold.is_verb(frame.predicate))
}

fn labelled<'a>(item: &Item<'a>) -> (Span, &'a str, Span) {
    (item.predicate, item.role, item.span)
}

impl<'a> Roles<'a> {
    pub(crate) fn new(found_side: &'a Placed<'a>, gold_side: &'a Placed<'a>) -> Self {
        let every = items(found_side, found_side.sentence.frames.iter());
        let found = every.iter().filter(|item| gold_side.is_verbal(item.predicate)).copied();
        let wanted = items(gold_side, gold_frames(gold_side));
        Self { found_side, gold_side, found: found.collect(), every, wanted }
    }

    fn tally<T: Ord>(&self, key: impl Fn(&Item<'a>) -> Option<T>) -> Tally {
        Tally::of(self.found.iter().filter_map(&key), self.wanted.iter().filter_map(&key))
    }

    pub(crate) fn main(&self) -> [(&'static str, Tally); 4] {
        let (found, gold) = (self.found_side, self.gold_side);
        let predicates = Tally::of(
            found.sentence.frames.iter().map(|frame| found.word(frame.predicate)),
            gold_frames(gold).map(|frame| gold.word(frame.predicate)),
        );
        [
            ("span", self.tally(|item| Some(labelled(item)))),
            ("head", self.tally(|item| Some((item.predicate, item.role, item.head)))),
            (
                "strict",
                Tally::of(self.every.iter().map(labelled), self.wanted.iter().map(labelled)),
            ),
            ("predicates", predicates),
        ]
    }

    /// `span` over these gold words alone.
    pub(crate) fn paired(&self, predicates: impl Iterator<Item = usize>) -> Tally {
        let places: BTreeSet<_> = predicates.map(|word| self.gold_side.word(word)).collect();
        self.tally(|item| places.contains(&item.predicate).then(|| labelled(item)))
    }

    pub(crate) fn identification(&self) -> Tally {
        self.tally(|item| Some((item.predicate, item.span)))
    }

    /// Whole rolesets, over the gold predicates whose sense is known.
    pub(crate) fn senses(&self) -> Tally {
        let (found, gold) = (self.found_side, self.gold_side);
        let known = gold_frames(gold).filter(|frame| !matches!(frame.sense(), "" | "XX"));
        let wanted: Vec<_> = known.map(|f| (gold.word(f.predicate), &f.roleset)).collect();
        let given = found.sentence.frames.iter().map(|f| (found.word(f.predicate), &f.roleset));
        let asked = given.filter(|(place, _)| wanted.iter().any(|(other, _)| other == place));
        Tally::of(asked, wanted.iter().copied())
    }

    pub(crate) fn per_role(&self) -> Vec<(&'a str, Tally)> {
        let roles: BTreeSet<_> = self.found.iter().chain(&self.wanted).map(|i| i.role).collect();
        let tally = |role| self.tally(|item| (item.role == role).then(|| labelled(item)));
        roles.into_iter().map(|role| (role, tally(role))).collect()
    }
}

/// The pairs of corresponding arguments.
pub(crate) fn links(sides: &[Roles; 2], found: &[Link], wanted: &[GoldLink]) -> Tally {
    let [source, target] = sides;
    let argument = |side: &Roles, frame: usize, argument: usize| {
        let frame = side.found_side.sentence.frames.get(frame)?;
        let predicate = side.found_side.word(frame.predicate);
        let span = side.found_side.span(frame.arguments.get(argument)?.span);
        side.gold_side.is_verbal(predicate).then_some((predicate, span))
    };
    let found = found.iter().flat_map(|link| {
        link.arguments.iter().filter_map(|pair| {
            let left = argument(source, link.source, pair.source);
            left.zip(argument(target, link.target, pair.target))
        })
    });
    let gold = |side: &Roles, word, span| (side.gold_side.word(word), side.gold_side.span(span));
    let wanted = wanted.iter().flat_map(|link| {
        let arguments = link.arguments.iter();
        arguments.map(|&(l, r)| (gold(source, link.source, l), gold(target, link.target, r)))
    });
    Tally::of(found, wanted)
}
