//! Tests of the public API.

use bisrl_chunk::{Chunker, Error, derive, from_iob2, to_iob2};
use bisrl_core::{Chunk, ConstituentTree, DependencyTree, Sentence, Span};

/// A sentence from brackets, in which a word is `TAG/form`.
fn bracketed(lang: &str, text: &str) -> Sentence {
    let (mut nodes, mut open, mut words) = (Vec::new(), Vec::new(), Vec::new());
    for item in text.split(' ') {
        let (name, parent) = (item.trim_matches(['(', ')']), open.last().copied());
        match name.split_once('/') {
            Some(word) => words.push(word),
            None => open.push(nodes.len()),
        }
        nodes.push((name.split('/').next().unwrap_or(name).to_owned(), parent));
        open.truncate(open.len() - item.matches(')').count());
    }
    let mut sentence = Sentence::from_tokens(lang, words.iter().map(|word| word.1));
    sentence.tokens.iter_mut().zip(&words).for_each(|(token, word)| token.xpos = word.0.into());
    sentence.constituents = ConstituentTree::new(nodes).ok();
    sentence
}

/// A sentence from words written `form/UPOS/XPOS/head/relation`, heads counting from 1.
fn parsed(lang: &str, text: &str) -> Sentence {
    let rows: Vec<Vec<&str>> =
        text.split_whitespace().map(|word| word.split('/').collect()).collect();
    let mut sentence = Sentence::from_tokens(lang, rows.iter().map(|row| row[0]));
    for (token, row) in sentence.tokens.iter_mut().zip(&rows) {
        (token.upos, token.xpos) = (row[1].into(), row[2].into());
    }
    let heads = rows.iter().map(|row| row[3].parse::<usize>().ok()?.checked_sub(1)).collect();
    sentence.dependencies =
        DependencyTree::new(heads, rows.iter().map(|row| row[4].into()).collect()).ok();
    sentence
}

/// Chunks in brackets, with a star on the head of those that have several words.
fn show(sentence: &Sentence, chunks: &[Chunk]) -> String {
    let mut words: Vec<String> = sentence.tokens.iter().map(|token| token.form.clone()).collect();
    for chunk in chunks {
        words[chunk.head].push_str(if chunk.span.len() > 1 { "*" } else { "" });
        words[chunk.span.start].insert_str(0, &format!("[{} ", chunk.kind));
        words[chunk.span.end - 1].push(']');
    }
    words.join(" ")
}

fn check(sentence: &Sentence, expected: &str) {
    assert_eq!(show(sentence, &derive(sentence).unwrap_or_default()), expected);
}

fn english() -> Sentence {
    parsed(
        "en",
        "Ada/PROPN/NNP/4/nsubj Byron/PROPN/NNP/1/flat has/AUX/VBZ/4/aux fed/VERB/VBN/0/root \
         the/DET/DT/8/det very/ADV/RB/7/advmod old/ADJ/JJ/8/amod cat/NOUN/NN/4/obj ./PUNCT/./4/punct",
    )
}

#[test]
fn chinese_phrases_give_chens_chunks() {
    let tree = "(IP (NP (DNP (NP PN/她) DEG/的) (ADJP JJ/老) (NP NN/邻居)) (VP (ADVP AD/常) \
        (PP P/在 (LCP (NP NN/院子) LC/里)) (VP (VRD VV/摘 VV/下) AS/了 (NP (QP CD/两 (CLP M/朵)) \
        (NP NN/花)))) PU/。)";
    check(
        &bracketed("zh", tree),
        "[NP 她] [DNP 的] [NP 老] [NP 邻居] [ADVP 常] [PP 在] [NP 院子] [LCP 里] [VP 摘* 下 了] \
         [QP 两* 朵] [NP 花] 。",
    );
}

#[test]
fn a_verb_chain_with_its_adverbs_is_one_chunk() {
    let tree = "(S (NP DT/The (ADJP RB/very JJ/old) NN/cat) (VP MD/will (ADVP RB/soon) (VP VB/sleep \
        (PP IN/on (NP PRP/it)))) ./.)";
    check(&bracketed("en", tree), "[NP The very old cat*] [VP will* soon sleep] [PP on] [NP it] .");
}

#[test]
fn close_dependents_join_their_head_while_the_run_is_unbroken() {
    check(&english(), "[NP Ada* Byron] [VP has fed*] [DP the] [ADVP very] [NP old cat*] .");
    let chinese = "家/NOUN/NN/3/obl 里/ADP/IN/1/case 来/VERB/VV/0/root 了/AUX/AS/3/aux 两/NUM/CD/9/nummod \
        位/NOUN/NNB/5/clf 他/PRON/PRP/9/nmod 的/PART/DEC/7/case 朋友/NOUN/NN/3/obj";
    check(
        &parsed("zh", chinese),
        "[NP 家] [LCP 里] [VP 来* 了] [QP 两* 位] [NP 他] [DNP 的] [NP 朋友]",
    );
    assert_eq!(derive(&Sentence::from_tokens("en", ["word"])), None);
}

#[test]
fn iob2_tags_are_read_and_written() {
    let sentence = Sentence::from_tokens("en", ["a", "b", "c", "d", "e"]);
    let chunks = from_iob2(&sentence, &["B-NP", "I-NP", "I-VP", "O", "I-VP"]).unwrap();
    assert_eq!(to_iob2(&chunks, 5), ["B-NP", "I-NP", "B-VP", "O", "B-VP"]);
    assert_eq!(from_iob2(&sentence, &["O"]), Err(Error::TagCount { words: 5, tags: 1 }));
    assert_eq!(from_iob2(&sentence, &["E-NP"; 5]), Err(Error::BadTag("E-NP".into())));
}

#[test]
fn a_stored_chunker_finds_chunks_and_heads_of_new_words_without_a_tree() {
    let taught = english();
    let examples = vec![(&taught, derive(&taught).unwrap()); 20];
    let trained = Chunker::train(examples, &Chunker::default_options()).unwrap();
    let mut stored = serde_json::to_value(&trained).unwrap();
    let chunker: Chunker = serde_json::from_value(stored.clone()).unwrap();
    let mut sentence = english();
    (sentence.tokens[0].norm, sentence.tokens[7].norm) = ("Bo".into(), "dog".into());
    sentence.dependencies = None;
    assert_eq!(Some(chunker.chunk(&sentence)), derive(&english()));
    assert_eq!(chunker.chunk(&Sentence::default()), []);

    stored["tags"].as_array_mut().unwrap().pop();
    assert!(serde_json::from_value::<Chunker>(stored).is_err());
}

#[test]
fn chunks_that_do_not_fit_are_refused() {
    let chunk = |start, end, head| Chunk::new("NP", Span::new(start, end), head);
    for chunks in
        [vec![chunk(0, 2, 0), chunk(1, 3, 1)], vec![chunk(8, 10, 8)], vec![chunk(0, 1, 1)]]
    {
        assert_eq!(
            Chunker::train([(&english(), chunks)], &Chunker::default_options()),
            Err(Error::BadChunks(0))
        );
    }
}
