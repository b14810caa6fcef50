use bisrl_core::{Sentence, Span};

/// A phrase's syntactic tag: its node's in a phrase-structure tree, or else the one that its
/// head word suggests. Both use the Penn Treebank's names, so one model serves either tree.
pub(crate) fn category(sentence: &Sentence, span: Span, head: usize) -> &str {
    if let Some(tree) = &sentence.constituents {
        let above = tree.leaf(span.start).into_iter().flat_map(|leaf| tree.ancestors(leaf));
        let exact = above.map(|node| &tree.nodes()[node]).filter(|node| node.span == span);
        match exact.map(|node| node.label.as_str()).next() {
            Some("IP" | "CP" | "SBAR" | "VP") => return "S",
            Some("LCP") => return "PP",
            Some(label) => return label,
            None => {}
        }
    }
    let tag = |word: usize| sentence.tokens.get(word).map_or("", |token| token.upos.as_str());
    match tag(head) {
        "VERB" | "AUX" => "S",
        _ if tag(span.start) == "ADP" || tag(span.end.saturating_sub(1)) == "ADP" => "PP",
        "NOUN" | "PROPN" | "PRON" | "PART" | "DET" | "X" => "NP",
        "ADV" => "ADVP",
        "ADJ" => "ADJP",
        "NUM" => "QP",
        other => other,
    }
}
