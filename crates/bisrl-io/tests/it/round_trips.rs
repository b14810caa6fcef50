//! Random sentences are written and read back.

use bisrl_core::{
    Alignment, Argument, ArgumentLink, Candidate, ConstituentTree, DependencyTree, Frame, Link,
    ScoredFrame, Span,
};
use fastrand::Rng;

use super::*;

const FORMS: [&str; 12] = ["owl", "猫", "😀", "(", "a)b", "#", "*", "\"", "1-2", "|", "-", "<&>"];
const ROLES: [&str; 6] = ["A0", "A1", "AM-TMP", "C-A1", "R-A0", "施事"];

fn pick<'a>(rng: &mut Rng, list: &[&'a str]) -> &'a str {
    list[rng.usize(..list.len())]
}

fn grow(rng: &mut Rng, words: usize, parent: usize, nodes: &mut Vec<(String, Option<usize>)>) {
    nodes.push((pick(rng, &["NP", "VP", "S"]).into(), Some(parent)));
    let (node, left) = (nodes.len() - 1, rng.usize(1..=words));
    for size in [left, words - left] {
        match size {
            0 => {}
            1 => nodes.push(("NN".into(), Some(node))),
            _ => grow(rng, size, node, nodes),
        }
    }
}

/// A sentence with both trees, perhaps several roots, and frames whose arguments do not overlap.
fn random_sentence(rng: &mut Rng) -> Sentence {
    let words = rng.usize(1..10);
    let mut side = Sentence::from_tokens("en", (0..words).map(|_| pick(rng, &FORMS)));
    for token in &mut side.tokens {
        (token.lemma, token.upos, token.xpos) =
            (format!("{}x", token.form), "NOUN".into(), "NN".into());
    }
    let heads: Vec<_> = (0..words).map(|word| rng.usize(..=word).checked_sub(1)).collect();
    let relations = heads.iter().map(|head| head.map_or("root", |_| "obl:tmod").into()).collect();
    side.dependencies = Some(DependencyTree::new(heads, relations).unwrap());
    let mut nodes = vec![("TOP".to_owned(), None)];
    grow(rng, words, 0, &mut nodes);
    side.constituents = Some(ConstituentTree::new(nodes).unwrap());
    for predicate in 0..words {
        let (mut arguments, mut start) = (Vec::new(), 0);
        while start < words {
            let span = Span::new(start, rng.usize(start + 1..=words));
            if rng.bool() && !span.contains(predicate) {
                arguments.push(Argument::new(pick(rng, &ROLES), span, rng.usize(span.range())));
            }
            start = span.end;
        }
        side.frames.extend(rng.bool().then(|| Frame::new(predicate, "go_on.15", arguments)));
    }
    side
}

fn round_trip(pair: &Pair, format: OutputFormat) -> Pair {
    let (writer, mut out) = (Writer::new(format, 2), Buffers::default());
    writer.header(&mut out);
    writer.record(&pair.clone().into(), &mut out);
    writer.footer(&mut out);
    let mut options = options("en,en");
    (options.format, options.unchecked) = (format.read_as(), true);
    let inputs = out[..writer.files()].iter().map(|bytes| input("a", bytes)).collect();
    let read = Reader::new(inputs, &options).unwrap().pairs();
    let [pair] =
        &read.unwrap_or_else(|e| panic!("{format}: {e}\n{}", String::from_utf8_lossy(&out[0])))[..]
    else {
        panic!("{format}: not one pair");
    };
    pair.clone()
}

/// Each argument's predicate, role and the part of its place that a format holds.
fn arguments<T: Ord>(side: &Sentence, place: fn(&Argument) -> T) -> Vec<(usize, &str, &str, T)> {
    let frames = side.frames.iter();
    let all = frames.flat_map(|f| {
        f.arguments.iter().map(move |a| (f.predicate, &*f.roleset, a.role.as_str(), place(a)))
    });
    let mut all: Vec<_> = all.collect();
    all.sort();
    all
}

#[test]
fn each_format_gives_back_what_it_holds() {
    use OutputFormat::*;
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let pair = Pair::new("s", random_sentence(&mut rng), Some(random_sentence(&mut rng)));
        for format in
            [Jsonl, Conllu, Up1English, Up1Chinese, Conll2005, Conll2009, Conll2012, Brackets]
        {
            for (before, after) in pair.sides().zip(round_trip(&pair, format).sides()) {
                let about = format!("{format}: {before:?}");
                assert_eq!((&before.text, before.len()), (&after.text, after.len()), "{about}");
                assert!(format == Brackets || before.frames.len() == after.frames.len(), "{about}");
                if matches!(format, Jsonl | Conllu | Conll2005 | Conll2012) {
                    assert_eq!(
                        arguments(before, |a| a.span),
                        arguments(after, |a| a.span),
                        "{about}"
                    );
                }
                if matches!(format, Conll2005 | Conll2012 | Brackets) {
                    assert_eq!(before.constituents, after.constituents, "{about}");
                    continue;
                }
                assert_eq!(arguments(before, |a| a.head), arguments(after, |a| a.head), "{about}");
                assert!(format == Jsonl || before.dependencies == after.dependencies, "{about}");
                assert!(
                    matches!(format, Jsonl | Conll2009) || before.tokens == after.tokens,
                    "{about}"
                );
            }
        }
    }
}

#[test]
fn records_and_scores_come_back_exactly() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        let mut pair = Pair::new("s", random_sentence(&mut rng), Some(random_sentence(&mut rng)));
        pair.alignment = Some(Alignment::new([(0, 0)]));
        let mut labelled = round_trip(&pair, OutputFormat::Jsonl);
        if let Some(argument) =
            labelled.source.frames.first_mut().and_then(|f| f.arguments.first_mut())
        {
            (argument.probability, argument.changed, argument.changed_from) =
                (0.25, true, Some("A2".into()));
            labelled.target = Some(labelled.source.clone());
            labelled.links.push(Link::new(0, 0, true, vec![ArgumentLink::new(0, 0, 0.5, false)]));
            (labelled.links[0].similarity, labelled.links[0].arguments[0].similarity) = (0.5, 0.25);
            let spans = [Some(Span::word(0)), None];
            let finding = bisrl_core::Finding::new(
                bisrl_core::FindingKind::Omission,
                0.75,
                spans,
                "\"lost\"",
            );
            labelled.verdict = Some(bisrl_core::Verdict::new(0.125, vec![finding]));
        }
        assert_eq!(round_trip(&labelled, OutputFormat::Jsonl), labelled);
        for side in pair.sides_mut() {
            let mut scores: Vec<_> =
                side.frames.drain(..).map(|frame| ScoredFrame::fixed(&frame)).collect();
            for frame in &mut scores {
                let roles = ROLES.iter().rev().map(|&role| (role.into(), 40.0 * rng.f32() - 20.0));
                let mut candidate = Candidate::new(Span::word(0), 0, roles.collect());
                (candidate.projected, frame.fixed) = (rng.bool(), rng.bool());
                frame.candidates.push(candidate);
            }
            side.scores = Some(scores);
        }
        assert_eq!(round_trip(&pair, OutputFormat::Scores), pair);
    }
}
