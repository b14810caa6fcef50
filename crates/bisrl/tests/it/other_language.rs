//! What one language gains from the other.

use bisrl::{Alignment, Bdp, Candidate, Pair, ScoredFrame, Sentence, Span, System, Use};

use crate::labelling::labeler;
use crate::{frames, gold};

/// A side with one predicate, and one candidate before it.
fn scored(lang: &str, words: &str, predicate: usize, roles: [f32; 2]) -> Sentence {
    let mut sentence = Sentence::from_tokens(lang, words.split(' '));
    let scores = vec![("A0".into(), roles[0]), ("A1".into(), roles[1])];
    let candidate = Candidate::new(Span::new(0, predicate), predicate - 1, scores);
    sentence.scores = Some(vec![ScoredFrame::new(predicate, "open.01", vec![candidate])]);
    sentence
}

#[test]
fn a_sure_translation_changes_a_doubtful_role() {
    let pair = Pair::new(
        "1",
        scored("zh", "门 开 了", 1, [2.05, 2.0]),
        Some(scored("en", "The door opened", 2, [-2.0, 5.0])),
    );
    let alone = labeler(|options| options.system = System::Mono).label_pair(pair.clone()).unwrap();
    assert_eq!(frames(&alone.source), ["开: A0=门"]);
    let together = labeler(|_| {}).label_pair(pair).unwrap();
    assert_eq!(frames(&together.source), ["开: A1=门"]);
    assert_eq!(together.source.frames[0].arguments[0].changed_from, Some("A0".into()));
}

/// The Chinese tree hides the object from pruning, under the particle. Its translation is whole.
#[test]
fn projection_recovers_a_span_that_pruning_lost() {
    let mut pair = gold().remove(0);
    let relations = ["nsubj", "root", "aux", "obj", "punct"].map(String::from).to_vec();
    let heads = vec![Some(1), None, Some(1), Some(2), Some(1)];
    pair.source.dependencies = Some(bisrl::DependencyTree::new(heads, relations).unwrap());
    pair.alignment = Some(Alignment::new([(0, 1), (1, 2), (3, 4)]));
    let objects = |bdp| {
        let labeler = labeler(|options| {
            (options.system, options.bdp, options.bdp_threshold) =
                (System::Yang, Some(bdp), Some(0.0));
            options.keep[1] = Some(Use::Roles);
        });
        let arguments = labeler.label_pair(pair.clone()).unwrap().source.frames.remove(0).arguments;
        Vec::from_iter(
            arguments.into_iter().filter(|a| a.span == Span::word(3)).map(|a| a.projected),
        )
    };
    assert_eq!((objects(Bdp::Off), objects(Bdp::ToTarget)), (vec![], vec![]));
    assert_eq!(objects(Bdp::ToSource), [true]);
}
