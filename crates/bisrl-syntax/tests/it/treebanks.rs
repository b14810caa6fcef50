//! Two tiny treebanks, and the models trained on them.

use std::sync::LazyLock;

use bisrl_core::{DependencyTree, Normalizer, Sentence};
use bisrl_syntax::{ListedWord, Resources, Syntax, TrainOptions};

const ENGLISH: &str = "\
The/DET/2/det owls/NOUN/3/nsubj/owl chased/VERB/0/root/chase moths/NOUN/3/obj/moth ./PUNCT/3/punct
Dogs/NOUN/2/nsubj/dog bark/VERB/0/root ./PUNCT/2/punct
She/PRON/2/nsubj/she baked/VERB/0/root/bake the/DET/5/det small/ADJ/5/amod pies/NOUN/2/obj/pie ./PUNCT/2/punct
The/DET/2/det cats/NOUN/3/nsubj/cat sleep/VERB/0/root in/ADP/5/case barns/NOUN/3/obl/barn ./PUNCT/3/punct
We/PRON/2/nsubj/we like/VERB/0/root the/DET/4/det dogs/NOUN/2/obj/dog ./PUNCT/2/punct";

const CHINESE: &str = "\
小猫/NOUN/2/nsubj 喜欢/VERB/0/root 鱼/NOUN/2/obj 。/PUNCT/2/punct
老师/NOUN/3/nsubj 不/ADV/3/advmod 喝/VERB/0/root 咖啡/NOUN/3/obj 。/PUNCT/3/punct
我/PRON/2/nsubj 认识/VERB/0/root 老师/NOUN/2/obj 。/PUNCT/2/punct
学生/NOUN/2/nsubj 买/VERB/0/root 了/AUX/2/aux 面包/NOUN/2/obj 。/PUNCT/2/punct
他/PRON/2/nsubj 喜欢/VERB/0/root 音乐/NOUN/2/obj 。/PUNCT/2/punct";

/// A sentence from words written `form/tag/head/relation`, then the lemma if that differs.
pub(crate) fn sentence(lang: &str, line: &str) -> Sentence {
    let rows: Vec<Vec<_>> = line.split(' ').map(|word| word.split('/').collect()).collect();
    let mut sentence = Sentence::from_tokens(lang, rows.iter().map(|row| row[0]));
    let (mut heads, mut relations) = (Vec::new(), Vec::new());
    for (token, row) in sentence.tokens.iter_mut().zip(&rows) {
        (token.upos, token.xpos) = (row[1].into(), row[1].to_lowercase());
        token.lemma = row.get(4).unwrap_or(&row[0]).to_string();
        heads.push(row[2].parse::<usize>().expect("a head").checked_sub(1));
        relations.push(row[3].to_string());
    }
    sentence.dependencies = Some(DependencyTree::new(heads, relations).expect("a tree"));
    sentence
}

pub(crate) fn treebank(lang: &str) -> Vec<Sentence> {
    let text = if lang == "zh" { CHINESE } else { ENGLISH };
    text.lines().map(|line| sentence(lang, line)).collect()
}

pub(crate) fn resources() -> Resources {
    let list =
        |words: &'static str, class| words.split(' ').map(move |w| ListedWord::new(w, class, 9));
    let mut resources = Resources::default();
    let nouns = list("小猫 老师 咖啡 学生 面包 音乐 医生 葡萄", "noun");
    resources.word_lists = vec![nouns.chain(list("喜欢 认识 讨厌", "verb")).collect()];
    resources.unlabelled =
        ["The owls sleep.", "We like the owls.", "我喜欢老师。"].map(String::from).into();
    resources.normalizer = Normalizer::new([('貓', '猫'), ('歡', '欢'), ('魚', '鱼')]);
    resources
}

pub(crate) fn train(lang: &str, treebank: &[Sentence]) -> Syntax {
    Syntax::train(lang, treebank, &resources(), &TrainOptions::default()).expect("a model")
}

pub(crate) fn model(lang: &str) -> &'static Syntax {
    static MODELS: LazyLock<[Syntax; 2]> =
        LazyLock::new(|| ["en", "zh"].map(|lang| train(lang, &treebank(lang))));
    &MODELS[usize::from(lang == "zh")]
}

pub(crate) fn annotated(lang: &str, text: &str) -> Sentence {
    let mut sentence = Sentence::from_text(lang, text);
    model(lang).annotate(&mut sentence);
    sentence
}

/// One field of every word, with spaces between.
pub(crate) fn column(sentence: &Sentence, field: fn(&bisrl_core::Token) -> &String) -> String {
    sentence.tokens.iter().map(field).cloned().collect::<Vec<_>>().join(" ")
}
