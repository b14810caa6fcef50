//! Chunks from a phrase-structure tree, by the rules of Chen, Zhang and Isahara (2006). They
//! adapted those of CoNLL-2000, so one set serves the Chinese and the English treebanks' labels.

use bisrl_core::{Chunk, Constituent, ConstituentTree, Profile, Span};

/// Phrases whose children always join the parent.
const ALWAYS_SPLICED: [&str; 10] =
    ["VCD", "VRD", "VSB", "VCP", "VNV", "VPT", "X", "NAC", "NX", "NML"];
/// A parent, and a child that is spliced into it when it comes before the head phrase.
const SPLICED_BEFORE_HEAD: [(&str, &str); 6] = [
    ("NP", "ADJP"),
    ("NP", "UCP"),
    ("WHNP", "WHADJP"),
    ("ADJP", "ADVP"),
    ("QP", "CLP"),
    ("DP", "CLP"),
];
/// Each chunk type, with the beginnings of the tags that may end it.
const LAST_TAGS: [(&str, &[&str]); 14] = [
    ("ADJP", &["JJ", "AD", "RB", "V", "NN", "CD", "OD"]),
    ("ADVP", &["AD", "CS", "RB", "WRB", "JJ", "IN", "RP", "NN", "V"]),
    ("CLP", &["M"]),
    ("DNP", &["DEG"]),
    ("DP", &["DT", "M"]),
    ("DVP", &["DEV"]),
    ("LCP", &["LC"]),
    ("LST", &["LS", "CD", "OD"]),
    ("NP", &["N", "PN", "PRP", "W", "EX", "CD", "DT", "JJ", "FW", "ETC", "ADD", "VBG"]),
    ("PP", &["P", "IN", "TO", "VBG", "VBN", "RP"]),
    ("PRT", &["RP"]),
    ("QP", &["CD", "OD", "M"]),
    ("SBAR", &["IN"]),
    ("VP", &["V", "AS", "MD", "TO"]),
];

pub(crate) fn chunks(tree: &ConstituentTree, profile: &Profile) -> Vec<Chunk> {
    let (nodes, mut chunks) = (tree.nodes(), Vec::new());
    let mut pending = Vec::from_iter(nodes.first());
    while let Some(phrase) = pending.pop() {
        let children = flatten(nodes, phrase);
        pending.extend(children.iter().filter(|child| !is_word(child)));
        let kind = phrase.label.strip_prefix("WH").unwrap_or(&phrase.label);
        let Some(last) = children.iter().rposition(|child| may_end(kind, child)) else { continue };
        for words in children[..=last].split(|child| !is_word(child)) {
            let tags: Vec<&str> = words.iter().map(|word| word.label.as_str()).collect();
            let Some(head) = profile.head_child(kind, &tags) else { continue };
            let start = words[0].span.start;
            chunks.push(Chunk::new(kind, Span::new(start, start + words.len()), start + head));
        }
    }
    chunks
}

/// A phrase's children, after those that are no chunks of their own have been spliced in.
fn flatten<'a>(nodes: &'a [Constituent], phrase: &Constituent) -> Vec<&'a Constituent> {
    let children_of =
        |node: &Constituent| node.children.iter().map(|&child| &nodes[child]).collect::<Vec<_>>();
    let (parent, mut pending, mut children) =
        (phrase.label.as_str(), children_of(phrase), Vec::new());
    pending.reverse();
    let (mut after_head_phrase, mut only_verbs_and_adverbs) = (false, true);
    while let Some(child) = pending.pop() {
        let label = child.label.as_str();
        let spliced = ALWAYS_SPLICED.contains(&label)
            || !after_head_phrase && SPLICED_BEFORE_HEAD.contains(&(parent, label))
            || parent == "VP"
                && label == "VP"
                && only_verbs_and_adverbs
                && children.iter().any(|&earlier| may_end("VP", earlier));
        if spliced && !is_word(child) {
            pending.extend(children_of(child).into_iter().rev());
        } else {
            after_head_phrase |= label == parent;
            only_verbs_and_adverbs &=
                may_end("VP", child) || label == "ADVP" || label.starts_with("RB");
            children.push(child);
        }
    }
    // An adverb phrase before a verb of its own verb phrase joins that verb.
    let verb = children.iter().rposition(|child| parent == "VP" && may_end("VP", child));
    let splice = |(index, child): (usize, &'a Constituent)| {
        let joins = Some(index) < verb && child.label == "ADVP" && !is_word(child);
        if joins { children_of(child) } else { vec![child] }
    };
    children.into_iter().enumerate().flat_map(splice).collect()
}

fn is_word(node: &Constituent) -> bool {
    node.children.is_empty()
}

fn may_end(kind: &str, node: &Constituent) -> bool {
    let tags = LAST_TAGS.iter().find(|entry| entry.0 == kind).map_or(&[][..], |entry| entry.1);
    is_word(node) && node.label != "PU" && tags.iter().any(|tag| node.label.starts_with(tag))
}
