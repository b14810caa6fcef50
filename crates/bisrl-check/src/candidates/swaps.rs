//! Swaps: two participants, each of which stands where the other's translation does.

use bisrl_core::{Argument, FindingKind, Span};

use super::{Candidate, Context};
use crate::Comparison;
use crate::comparison::size;
use crate::words::Class;

/// The most words between two participants.
const REACH: usize = 24;
/// The number of ways in which two words can hold the same place.
const WAYS: usize = 9;

/// A nominal word of each side, the two being partners.
struct Participant<'a> {
    words: [usize; 2],
    places: [Place<'a>; 2],
}

/// Where a word stands in its sentence.
struct Place<'a> {
    /// The head of its noun phrase.
    head: usize,
    /// The arguments that hold it, each with its predicate; the smallest first.
    arguments: Vec<(usize, &'a Argument)>,
}

impl<'a> Place<'a> {
    fn of(pair: &Comparison<'a>, side: usize, word: usize) -> Self {
        let is_part = |at| matches!(pair.relation(side, at), "compound" | "flat" | "amod");
        let mut head = word;
        while let Some(next) = pair.head(side, head).filter(|_| is_part(head)) {
            head = next;
        }
        let frames = pair.sentences[side].frames.iter();
        let mut arguments: Vec<_> = frames
            .flat_map(|frame| frame.arguments.iter().map(|argument| (frame.predicate, argument)))
            .filter(|(_, argument)| argument.span.contains(word))
            .collect();
        arguments.sort_by_key(|(_, argument)| argument.span.len());
        arguments.truncate(4);
        Self { head, arguments }
    }

    fn role(&self) -> &str {
        self.arguments.first().map_or("", |(_, argument)| argument.role.as_str())
    }
}

pub(super) fn add(context: &Context, all: &mut Vec<Candidate>) {
    let pair = context.pair;
    let participant = |(at, word): (usize, &crate::words::Word)| {
        let words = [at, word.partner?];
        let classes = [word.class, pair.words[1][words[1]].class];
        let nominal =
            classes.iter().any(|c| c.is_nominal()) && classes.iter().all(|c| c.is_content());
        nominal.then(|| Participant {
            words,
            places: [0, 1].map(|side| Place::of(pair, side, words[side])),
        })
    };
    let participants: Vec<_> = pair.words[0].iter().enumerate().filter_map(participant).collect();
    let own: Vec<_> = participants.iter().map(|one| fit(pair, one, one)).collect();
    for (at, first) in participants.iter().enumerate() {
        let later = participants.iter().zip(&own).skip(at + 1);
        for (second, second_fit) in
            later.take_while(|(second, _)| second.words[0] <= first.words[0] + REACH)
        {
            if (0..2).any(|side| first.places[side].head == second.places[side].head) {
                continue;
            }
            let straight = [own[at], *second_fit];
            let crossed = [fit(pair, first, second), fit(pair, second, first)];
            let total = |fits: [[f32; WAYS]; 2]| fits.as_flattened().iter().sum::<f32>();
            let inverted = first.words[1] > second.words[1];
            if total(crossed) + 1.5 * f32::from(inverted) > total(straight) {
                all.push(candidate(context, [first, second], straight, crossed));
            }
        }
    }
}

/// How well one participant's place on the first side fits another's on the second.
fn fit(pair: &Comparison, left: &Participant, right: &Participant) -> [f32; WAYS] {
    let (a, b) = (&left.places[0], &right.places[1]);
    let (mut same_role, mut other_role) = (0f32, 0f32);
    for (predicate, argument) in &a.arguments {
        for (other, counterpart) in &b.arguments {
            let matching = pair.matching([*predicate, *other]);
            let strength = matching.likeness().max(matching.posterior)
                * if argument.head == a.head || counterpart.head == b.head { 1.0 } else { 0.6 };
            // Labellers of two languages number roles alike less often than they order them alike.
            let first = |side: usize, predicate: usize, argument: &Argument| {
                let frame = pair.sentences[side].frames.iter().find(|f| f.predicate == predicate);
                let mut rivals = frame.into_iter().flat_map(|frame| &frame.arguments);
                argument.role.is_core()
                    && !rivals.any(|r| r.role.is_core() && r.role < argument.role)
            };
            let ranks = [first(0, *predicate, argument), first(1, *other, counterpart)];
            match (argument.role == counterpart.role, ranks[0] == ranks[1]) {
                (true, true) => same_role = same_role.max(strength),
                (false, false) => other_role = other_role.max(strength),
                _ => same_role = same_role.max(0.5 * strength),
            }
        }
    }
    let [heads, _, _, _] = pair.surroundings([a.head, b.head]);
    let [_, _, before, after] = pair.surroundings([left.words[0], right.words[1]]);
    let relations = [pair.relation(0, a.head), pair.relation(1, b.head)];
    let subjects = relations.map(|relation| relation == "nsubj");
    let distance = (pair.position(0, left.words[0]) - pair.position(1, right.words[1])).abs();
    [
        same_role,
        -other_role,
        f32::from(a.role() == b.role()) * 0.5,
        heads,
        f32::from(relations[0] == relations[1]) * 0.5,
        f32::from(subjects[0] == subjects[1]) * 0.5,
        before,
        after,
        -distance,
    ]
}

fn candidate(
    context: &Context,
    [first, second]: [&Participant; 2],
    straight: [[f32; WAYS]; 2],
    crossed: [[f32; WAYS]; 2],
) -> Candidate {
    let pair = context.pair;
    let sum = |[a, b]: [[f32; WAYS]; 2]| std::array::from_fn::<_, WAYS, _>(|way| a[way] + b[way]);
    let gains = [[0, 0], [0, 1], [1, 0], [1, 1]]
        .map(|[c, s]| crossed[c].iter().sum::<f32>() - straight[s].iter().sum::<f32>());
    let between = [0, 1].map(|side| {
        let (a, b) = (first.words[side], second.words[side]);
        Span::new(a.min(b) + 1, a.max(b))
    });
    // Words that lie between the two on both sides, as a verb between its subject and object.
    let inside = || pair.words_in(0, between[0]).filter(|word| word.partner.is_some());
    let pivots = || inside().filter(|word| word.partner.is_some_and(|at| between[1].contains(at)));
    let words = [first, second].map(|one| &pair.words[0][one.words[0]]);
    let likeness = words.map(|word| word.matched.likeness());
    let posterior = words.map(|word| word.matched.posterior);
    let classes = [first, second].map(|one| pair.words[1][one.words[1]].class);
    let count = |class| classes.iter().filter(|&&other| other == class).count() as f32 / 2.0;
    let rival = |one: &Participant| {
        let row =
            pair.whole(1).range().filter(|&at| at != one.words[1]).map(|at| [one.words[0], at]);
        let column =
            pair.whole(0).range().filter(|&at| at != one.words[0]).map(|at| [at, one.words[1]]);
        row.chain(column).map(|words| pair.matching(words).likeness()).fold(0.0, f32::max)
    };
    let mut features = context
        .features([None, None])
        .with(sum(straight))
        .with(sum(crossed))
        .with([gains.into_iter().fold(f32::MAX, f32::min) / 2.0, crossed[0][0].min(crossed[1][0])])
        .with([size(pivots().count()), size(inside().count() - pivots().count())])
        .with([
            likeness[0].min(likeness[1]),
            posterior[0].min(posterior[1]),
            posterior[0].max(posterior[1]),
        ])
        .with([
            count(Class::Pronoun),
            count(Class::Name),
            count(Class::Noun),
            rival(first).max(rival(second)),
        ])
        .with([pair.matching([first.words[0], second.words[1]]).cosine])
        .with_flags([
            first.words[1] > second.words[1],
            pivots().any(|word| word.class == Class::Verb),
        ]);
    for (side, span) in between.into_iter().enumerate() {
        let heads = [first, second].map(|one| one.places[side].head);
        let sentence = pair.sentences[side];
        let near = span.start.saturating_sub(1)..(span.end + 4).min(sentence.len());
        let is_passive = |at: usize| {
            sentence.profile().is_passive_marker(&sentence.tokens[at].norm)
                || sentence.dependencies.as_ref().is_some_and(|t| t.relation(at).ends_with(":pass"))
        };
        let related = |relation| heads.iter().any(|&head| pair.relation(side, head) == relation);
        let nested = (0..2).any(|one| pair.head(side, heads[one]) == Some(heads[1 - one]));
        let shared =
            first.places[side].arguments.first().zip(second.places[side].arguments.first());
        features = features.with([size(span.len())]).with_flags([
            near.into_iter().any(is_passive),
            nested,
            related("conj"),
            related("nmod"),
            related("obl"),
            related("nsubj"),
            shared.is_some_and(|(a, b)| a.0 == b.0 && a.1.span != b.1.span),
            pair.words[side][span.range()].iter().any(|word| word.class == Class::Punctuation),
        ]);
    }
    let phrase = |one: &Participant, side: usize| {
        let (place, word) = (&one.places[side], Span::word(one.words[side]));
        let argument = place.arguments.first().map(|(_, argument)| argument);
        argument.filter(|a| a.head == place.head && a.span.len() <= 4).map_or(word, |a| a.span)
    };
    let spans = [0, 1].map(|side| Some(phrase(first, side)));
    let others = Some([0, 1].map(|side| phrase(second, side)));
    Candidate { others, ..Candidate::new(FindingKind::Swap, spans, features) }
}
