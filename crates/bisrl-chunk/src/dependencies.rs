//! Chunks from a dependency tree: each is a word with the unbroken run of its close dependents.

use bisrl_core::{Chunk, DependencyTree, Sentence, Span};

/// Chunk types by treebank tag, where that says more than the universal tag or stands alone.
const BY_OWN_TAG: [(&str, &[&str]); 11] = [
    ("CLP", &["M"]),
    ("DNP", &["DEG"]),
    ("DVP", &["DEV"]),
    ("LCP", &["LC"]),
    ("LST", &["LS"]),
    ("NP", &["NN", "NNS", "NNP", "NNPS", "NR", "NT", "PN", "PRP", "SFN"]),
    ("VP", &["VV", "VA", "VC", "VE", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "SFV"]),
    ("ADJP", &["JJ", "JJR", "JJS", "SFA"]),
    ("ADVP", &["AD", "CS", "RB", "RBR", "RBS"]),
    ("PP", &["P", "IN"]),
    ("QP", &["CD", "OD"]),
];

pub(crate) fn chunks(sentence: &Sentence, tree: &DependencyTree) -> Vec<Chunk> {
    let relations = sentence.profile().chunk_relations;
    let is_close = |word| {
        relations.contains(&tree.relation(word)) || relations.contains(&tree.base_relation(word))
    };
    let close_head = |&word: &usize| tree.head(word).filter(|_| is_close(word));
    let mut from_the_top: Vec<usize> = (0..tree.len()).collect();
    from_the_top.sort_by_key(|&word| tree.depth(word));

    let (mut chunks, mut taken) = (Vec::new(), vec![false; tree.len()]);
    for head in from_the_top {
        if taken[head] {
            continue;
        }
        let mut span = Span::word(head);
        let joins = |word: usize, span: Span| {
            let mut chain = std::iter::successors(Some(word), close_head);
            taken.get(word) == Some(&false) && chain.any(|above| span.contains(above))
        };
        while span.start > 0 && joins(span.start - 1, span) {
            span.start -= 1;
        }
        while joins(span.end, span) {
            span.end += 1;
        }
        taken[span.range()].fill(true);
        chunks.extend(kind(sentence, tree, head).map(|kind| Chunk::new(kind, span, head)));
    }
    chunks
}

/// The type of the chunk that a word heads; `None` for conjunctions, particles and punctuation.
fn kind(sentence: &Sentence, tree: &DependencyTree, head: usize) -> Option<&'static str> {
    let (token, relation) = (&sentence.tokens[head], tree.base_relation(head));
    let follows_its_head = tree.head(head).is_some_and(|above| above < head);
    match (token.upos.as_str(), token.xpos.as_str()) {
        ("PUNCT" | "CCONJ", _) => None,
        (_, "DEC") => (relation == "case").then_some("DNP"),
        ("ADP", _) if relation == "case" && follows_its_head && !sentence.profile().spaced => {
            Some("LCP")
        }
        _ if relation == "clf" => Some("CLP"),
        ("NOUN" | "PROPN" | "PRON" | "SYM", _) => Some("NP"),
        ("VERB" | "AUX", _) => Some("VP"),
        ("ADJ", _) => Some("ADJP"),
        ("ADV", _) => Some("ADVP"),
        ("ADP", _) => Some("PP"),
        ("NUM", _) => Some("QP"),
        ("DET", _) | ("", "DT") => Some("DP"),
        (upos, xpos) => {
            let listed = BY_OWN_TAG.iter().find(|(_, tags)| tags.contains(&xpos));
            listed.map(|entry| entry.0).or((upos == "X").then_some("NP"))
        }
    }
}
