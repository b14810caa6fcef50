use bisrl_core::Sentence;

use crate::treebanks::{annotated, column, model, sentence, treebank};

fn roots(sentence: &Sentence) -> Vec<usize> {
    let tree = sentence.dependencies.as_ref().expect("a tree");
    (0..tree.len()).filter(|&word| tree.head(word).is_none()).collect()
}

#[test]
fn the_training_sentences_are_reproduced_from_raw_text() {
    for gold in ["en", "zh"].into_iter().flat_map(treebank) {
        let text = gold.text.replace(if gold.lang == "zh" { " " } else { "\n" }, "");
        let found = annotated(&gold.lang, &text.replace(" .", "."));
        assert_eq!(found.dependencies, gold.dependencies, "{text}");
        assert_eq!(column(&found, |t| &t.xpos), column(&gold, |t| &t.xpos));
        assert_eq!(column(&found, |t| &t.lemma), column(&gold, |t| &t.lemma));
    }
}

#[test]
fn a_new_sentence_is_parsed_in_any_case() {
    let gold = "The/DET/2/det dogs/NOUN/3/nsubj like/VERB/0/root pies/NOUN/3/obj ./PUNCT/3/punct";
    for text in ["The dogs like pies.", "the dogs like pies.", "THE DOGS LIKE PIES."] {
        assert_eq!(annotated("en", text).dependencies, sentence("en", gold).dependencies);
    }
}

#[test]
fn each_sentence_of_a_line_has_a_root() {
    assert_eq!(roots(&annotated("en", "Dogs bark. We like the dogs.")), [1, 4]);
    assert_eq!(roots(&annotated("zh", "小猫喜欢鱼。我认识老师。")), [1, 5]);
}

#[test]
fn a_huge_line_is_parsed_in_pieces() {
    let found = annotated("en", &"dogs like ".repeat(1500));
    assert_eq!((found.len(), roots(&found).len()), (3000, 15));
}

#[test]
fn given_layers_are_kept_and_the_rest_is_filled_in() {
    let mut given = sentence("en", "The/DET/0/root dogs/VERB/1/odd bark/X/1/odd/woof");
    let tree = given.dependencies.clone();
    given.tokens[0].upos.clear();
    (given.tokens[1].xpos, given.tokens[1].lemma) = Default::default();
    model("en").annotate(&mut given);
    assert_eq!(column(&given, |token| &token.upos), "DET VERB X");
    assert_eq!(column(&given, |token| &token.xpos), "det verb x");
    assert!(given.tokens[1].lemma.starts_with("dog") && given.tokens[2].lemma == "woof");
    assert_eq!(given.dependencies, tree);
}

#[test]
fn words_are_described_by_cluster_and_class() {
    let [teacher, likes, student, _] = &annotated("zh", "老师喜欢学生呀").tokens[..] else {
        panic!()
    };
    assert!(teacher.class == student.class && ![0, teacher.class].contains(&likes.class));
    assert_ne!(likes.cluster, 0);
    assert_eq!(student.cluster, 0);
}
