use bisrl_core::{Frame, Sentence};
use bisrl_syntax::{Error, Syntax, TrainOptions};

use crate::treebanks::{column, model, resources, sentence, treebank};

fn jackknife(lang: &str, treebank: &[Sentence]) -> Result<(Syntax, Vec<Sentence>), Error> {
    Syntax::train_jackknifed(lang, treebank, &resources(), &TrainOptions::default())
}

fn encode(syntax: &Syntax) -> Vec<u8> {
    bincode::serde::encode_to_vec(syntax, bincode::config::standard()).expect("bytes")
}

fn decode(bytes: &[u8]) -> Option<Syntax> {
    let config = bincode::config::standard().with_limit::<{ 1 << 20 }>();
    bincode::serde::decode_from_slice(bytes, config).ok().map(|decoded| decoded.0)
}

#[test]
fn a_jackknifed_sentence_learns_from_no_copy_of_itself() {
    let mut odd = sentence("en", "Zzz/INTJ/2/vocative/sleep bark/VERB/0/root");
    odd.frames.push(Frame::new(1, "bark.01", Vec::new()));
    let treebank = [vec![odd.clone()], treebank("en"), vec![odd.clone(); 3]].concat();
    let (syntax, guessed) = jackknife("en", &treebank).unwrap();
    let is_odd = |sentence: &Sentence| {
        let (word, tree) = (&sentence.tokens[0], sentence.dependencies.as_ref().unwrap());
        [word.upos == "INTJ", word.lemma == "sleep", tree.relation(0) == "vocative"]
    };
    assert_eq!(guessed.len(), treebank.len());
    for (guess, gold) in guessed.iter().zip(&treebank) {
        assert_eq!(column(guess, |token| &token.form), gold.text);
        assert_eq!(guess.frames, gold.frames);
        assert!(*gold != odd || is_odd(guess) == [false; 3]);
    }
    let mut seen = Sentence::from_text("en", odd.text);
    syntax.annotate(&mut seen);
    assert_eq!(is_odd(&seen), [true; 3]);
}

#[test]
fn the_bytes_depend_on_neither_threads_nor_jackknifing() {
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (syntax, _) = pool.install(|| jackknife("zh", &treebank("zh"))).unwrap();
        assert_eq!(encode(&syntax), encode(model("zh")));
    }
}

#[test]
fn one_sentence_is_enough() {
    let (_, guessed) = jackknife("zh", &treebank("zh")[..1]).unwrap();
    assert_eq!(guessed[0].dependencies.as_ref().map(|tree| tree.len()), Some(4));
}

#[test]
fn a_treebank_without_trees_or_with_a_misfit_is_refused() {
    assert_eq!(jackknife("en", &[]).err(), Some(Error::NoTrees));
    assert_eq!(jackknife("en", &[Sentence::from_tokens("en", ["Hi"])]).err(), Some(Error::NoTrees));
    let mut treebank = treebank("en");
    treebank[1].tokens.pop();
    let message = jackknife("en", &treebank).unwrap_err().to_string();
    assert_eq!(message, "training sentence 2: 3 heads for 2 words");
}

#[test]
fn a_stored_model_is_the_same_and_a_damaged_one_does_not_panic() {
    let mut random = fastrand::Rng::with_seed(9);
    for lang in ["en", "zh"] {
        let bytes = encode(model(lang));
        assert_eq!(decode(&bytes).as_ref(), Some(model(lang)));
        for _ in 0..500 {
            let mut damaged = bytes.clone();
            (0..8).for_each(|_| damaged[random.usize(..bytes.len())] = random.u8(..));
            let Some(syntax) = decode(&damaged) else { continue };
            let mut sentence = Sentence::from_text(lang, "The dogs can't sleep. 我喜欢老师。");
            syntax.annotate(&mut sentence);
            assert!(sentence.dependencies.is_some() && sentence.validate().is_ok());
        }
    }
}
