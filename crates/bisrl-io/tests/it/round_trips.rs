//! Random sentences are written and read back.

use bisrl_core::{
    Alignment, Argument, ArgumentLink, Candidate, ConstituentTree, DependencyTree, Frame, Link,
    ScoredFrame, Span,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use test_support::for_all;

use super::*;

const FORMS: [&str; 12] = ["owl", "猫", "😀", "(", "a)b", "#", "*", "\"", "1-2", "|", "-", "<&>"];
const ROLES: [&str; 6] = ["A0", "A1", "AM-TMP", "C-A1", "R-A0", "施事"];

/// A phrase-structure tree: a word, or a phrase of one or two parts.
#[derive(Debug, Clone)]
enum Tree {
    Word,
    Phrase(&'static str, Vec<Tree>),
}

impl Tree {
    /// Lists its nodes with their parents, and counts its words.
    fn flatten(&self, parent: usize, nodes: &mut Vec<(String, Option<usize>)>) -> usize {
        let Self::Phrase(label, parts) = self else {
            nodes.push(("NN".into(), Some(parent)));
            return 1;
        };
        nodes.push(((*label).into(), Some(parent)));
        let node = nodes.len() - 1;
        parts.iter().map(|part| part.flatten(node, nodes)).sum()
    }
}

const MOST_WORDS: usize = 16;

fn trees() -> impl Strategy<Value = Tree> {
    fn phrases(parts: impl Strategy<Value = Tree>) -> impl Strategy<Value = Tree> {
        (select(&["NP", "VP", "S"][..]), vec(parts, 1..=2))
            .prop_map(|(label, parts)| Tree::Phrase(label, parts))
    }
    phrases(Just(Tree::Word).prop_recursive(3, 16, 2, phrases))
}

/// Runs of words, one after another: each one's length, its role if it has one, and its head.
type Runs = Vec<(usize, Option<&'static str>, Index)>;

fn frame(predicate: usize, words: usize, runs: &Runs) -> Frame {
    let mut end = 0;
    let arguments = runs.iter().filter_map(|&(length, role, head)| {
        let span = Span::new(end, words.min(end + length));
        end = span.end;
        let role = role.filter(|_| !span.is_empty() && !span.contains(predicate))?;
        Some(Argument::new(role, span, span.start + head.index(span.len())))
    });
    Frame::new(predicate, "go_on.15", arguments.collect())
}

/// Sentences with both trees, perhaps several roots, and frames whose arguments do not overlap.
fn sentences() -> impl Strategy<Value = Sentence> {
    let runs =
        vec((1..4usize, prop::option::weighted(0.7, select(&ROLES[..])), any::<Index>()), 0..6);
    let word = (select(&FORMS[..]), any::<Index>(), prop::option::of(runs));
    (trees(), vec(word, MOST_WORDS)).prop_map(|(tree, mut words)| {
        let mut nodes = vec![("TOP".to_owned(), None)];
        words.truncate(tree.flatten(0, &mut nodes));
        let mut side = Sentence::from_tokens("en", words.iter().map(|word| word.0));
        for token in &mut side.tokens {
            (token.lemma, token.upos, token.xpos) =
                (format!("{}x", token.form), "NOUN".into(), "NN".into());
        }
        let places = || words.iter().enumerate();
        let heads: Vec<_> =
            places().map(|(at, word)| word.1.index(at + 1).checked_sub(1)).collect();
        let relations =
            heads.iter().map(|head| head.map_or("root", |_| "obl:tmod").into()).collect();
        side.dependencies = Some(DependencyTree::new(heads, relations).unwrap());
        side.constituents = Some(ConstituentTree::new(nodes).unwrap());
        side.frames = places()
            .filter_map(|(at, word)| Some(frame(at, words.len(), word.2.as_ref()?)))
            .collect();
        side
    })
}

fn labelled_pairs() -> impl Strategy<Value = Pair> {
    (sentences(), sentences()).prop_map(|(source, target)| Pair::new("s", source, Some(target)))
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
    for_all(200, labelled_pairs(), |pair| {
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
    });
}

#[test]
fn records_and_scores_come_back_exactly() {
    let strategy = (labelled_pairs(), vec(-20.0..20.0f32, ROLES.len()), any::<(bool, bool)>());
    for_all(100, strategy, |(mut pair, numbers, marks)| {
        pair.alignment = Some(Alignment::new([(0, 0)]));
        let mut labelled = round_trip(&pair, OutputFormat::Jsonl);
        if let Some(argument) =
            labelled.source.frames.first_mut().and_then(|f| f.arguments.first_mut())
        {
            (argument.probability, argument.changed, argument.changed_from) =
                (0.25, true, Some("A2".into()));
            argument.meaning = Some("\"goer\"".into());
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
                let roles = ROLES.iter().rev().map(|&role| role.into()).zip(numbers.clone());
                let mut candidate = Candidate::new(Span::word(0), 0, roles.collect());
                (candidate.projected, frame.fixed) = marks;
                frame.candidates.push(candidate);
            }
            side.scores = Some(scores);
        }
        assert_eq!(round_trip(&pair, OutputFormat::Scores), pair);
    });
}
