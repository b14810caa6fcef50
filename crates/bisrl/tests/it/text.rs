//! Text as people type it, in the default mode and the fast one.

use bisrl::{Labeler, Pair, PredicateKind, Predicates, Sentence, Use};

use crate::labelling::labeler;
use crate::{all_frames, frames};

fn modes(change: impl Fn(&mut bisrl::Options)) -> [Labeler; 2] {
    [false, true].map(|fast| {
        labeler(|options| {
            options.fast = fast;
            change(options);
        })
    })
}

fn alone(labeler: &Labeler, lang: &str, text: &str) -> Sentence {
    let pair = Pair::new("1", Sentence::from_text(lang, text), None);
    labeler.label_pair(pair).expect("the text is labelled").source
}

#[test]
fn a_short_verb_and_its_object_are_two_words() {
    for labeler in modes(|_| {}) {
        assert_eq!(frames(&alone(&labeler, "zh", "狗吃肉。")), ["吃: A0=狗, A1=肉"]);
        assert_eq!(frames(&alone(&labeler, "zh", "她喝水。")), ["喝: A0=她, A1=水"]);
        assert_eq!(
            frames(&alone(&labeler, "zh", "经理没有签协议。")),
            ["签: A0=经理, AM-ADV=没有, A1=协议"]
        );
    }
}

#[test]
fn adjectives_and_nouns_are_predicates_only_when_asked_for() {
    let kinds = |side: Sentence| {
        Vec::from_iter(side.frames.iter().map(|frame| side.predicate_kind(frame.predicate)))
    };
    for (all, auto) in
        modes(|options| options.predicates = Predicates::All).iter().zip(modes(|_| {}))
    {
        assert_eq!(kinds(alone(all, "zh", "这个房间很大。")), [PredicateKind::Adjective]);
        assert_eq!(kinds(alone(&auto, "zh", "这个房间很大。")), []);
        let english = "We welcomed their decision to stay.";
        assert!(kinds(alone(all, "en", english)).contains(&PredicateKind::Noun));
        assert!(!kinds(alone(&auto, "en", english)).contains(&PredicateKind::Noun));
    }
}

#[test]
fn a_verb_gets_its_own_roleset_or_none() {
    for labeler in modes(|_| {}) {
        for (text, lemma) in [
            ("She swam across the lake.", "swim."),
            ("They froze the meat.", "freeze."),
            ("He wept all night.", "weep."),
            ("Harbour Council Hires New Director", "hire."),
            ("She unfollowed the channel.", "unfollow.XX"),
        ] {
            let found = alone(&labeler, "en", text).frames;
            assert!(found.len() == 1 && found[0].roleset.starts_with(lemma), "{text}: {found:?}");
        }
    }
}

#[test]
fn an_amount_of_change_keeps_its_english_role_beside_chinese() {
    for labeler in modes(|_| {}) {
        let found = labeler.label("价格下降了三美元。", "The price fell three dollars.").unwrap();
        assert_eq!(all_frames(&found)[1], "fell: A1=The price, A2=three dollars");
    }
}

#[test]
fn text_that_looks_the_same_is_labelled_the_same_and_stays_as_typed() {
    let summary = |pair: &Pair| {
        let frames = pair.sides().flat_map(|side| &side.frames);
        Vec::from_iter(frames.map(|f| {
            (
                f.predicate,
                f.roleset.clone(),
                Vec::from_iter(f.arguments.iter().map(|a| (a.role.clone(), a.span))),
            )
        }))
    };
    for labeler in modes(|_| {}) {
        let clean =
            labeler.label("大人发现了小马。", "The officer confirmed the R&D figures.").unwrap();
        for (source, target) in [
            (
                "大人发\u{200b}现了小马。\u{feff}",
                "The of\u{ad}ficer con\u{ad}firmed \u{200b} the R&amp;D figures.",
            ),
            ("⼤⼈发现了⼩⻢。", "The oﬃcer conﬁrmed the R&D ﬁgures."),
        ] {
            let found = labeler.label(source, target).unwrap();
            assert_eq!(summary(&found), summary(&clean));
            for side in found.sides() {
                assert!(
                    (0..side.len())
                        .all(|at| side.text_of(bisrl::Span::word(at)) == side.tokens[at].form)
                );
            }
        }
    }
}

#[test]
fn markup_is_no_predicate_and_no_edge_of_an_argument() {
    for labeler in modes(|_| {}) {
        let found = labeler
            .label("● <b>老师打开了%s</b>[2]", "<a href=\"x\">The teacher opened {file}</a>[2]")
            .unwrap();
        assert_eq!(
            all_frames(&found),
            ["打开: A0=老师, A1=%s", "opened: A0=The teacher, A1={file}"]
        );
        let counted = alone(&labeler, "en", "Saved {n} records.");
        assert_eq!(frames(&counted), ["Saved: A1={n} records"]);
        let two = alone(&labeler, "en", "<i>A storm hit the boat.</i>[7] Divers found it.");
        assert_eq!(frames(&two), ["hit: A0=A storm, A1=the boat", "found: A0=Divers, A1=it"]);
    }
}

#[test]
fn an_address_is_one_word() {
    for labeler in modes(|_| {}) {
        let found = alone(&labeler, "zh", "学生在shop.example.org/books?id=7购买了课本。");
        assert_eq!(
            frames(&found),
            ["购买: A0=学生, AM-LOC=在shop.example.org/books?id=7, A1=课本"]
        );
        assert_eq!(found.len(), 7);
    }
}

#[test]
fn tokens_escaped_for_moses_are_read_as_they_were_meant() {
    for labeler in modes(|options| options.keep = [Some(Use::Tokens); 2]) {
        let found =
            alone(&labeler, "en", "We couldn &apos;t find Ana &apos;s well @-@ known book .");
        assert_eq!((&*found.tokens[2].form, &*found.tokens[1].norm), ("&apos;t", "could"));
        assert!(found.frames[0].roleset.starts_with("find.") && found.is_negated(&found.frames[0]));
    }
}
