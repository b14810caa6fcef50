//! Rules that bring the PUD treebanks to the conventions of GSD and EWT.

use crate::{DependencyTree, Sentence};

/// A word whose place in the tree can be edited.
#[derive(Debug)]
pub(super) struct Word {
    norm: String,
    upos: String,
    xpos: String,
    relation: String,
    head: Option<usize>,
    /// The dependents and their relations before any edit.
    children: Vec<(usize, String)>,
}

impl Word {
    fn child(&self, relations: &[&str]) -> Option<usize> {
        let mut children = self.children.iter();
        children.find(|(_, relation)| relations.contains(&&**relation)).map(|child| child.0)
    }

    fn retag(&mut self, upos: &str, xpos: &str) {
        self.upos = upos.into();
        if !self.xpos.is_empty() {
            self.xpos = xpos.into();
        }
    }
}

pub(super) fn apply(convention: fn(&mut [Word], usize), sentence: &mut Sentence) {
    let fits = |tree: &&DependencyTree| tree.len() == sentence.tokens.len();
    let Some(tree) = sentence.dependencies.as_ref().filter(fits) else { return };
    let read = |(at, token): (usize, &crate::Token)| Word {
        norm: token.norm.clone(),
        upos: token.upos.clone(),
        xpos: token.xpos.clone(),
        relation: tree.relation(at).into(),
        head: tree.head(at),
        children: tree.children(at).iter().map(|&c| (c, tree.relation(c).into())).collect(),
    };
    let mut words: Vec<_> = sentence.tokens.iter().enumerate().map(read).collect();
    (0..words.len()).for_each(|at| convention(&mut words, at));

    let (mut heads, mut relations) = (Vec::new(), Vec::new());
    for (token, word) in sentence.tokens.iter_mut().zip(words) {
        (token.upos, token.xpos) = (word.upos, word.xpos);
        heads.push(word.head);
        relations.push(word.relation);
    }
    if let Ok(tree) = DependencyTree::new(heads, relations) {
        sentence.dependencies = Some(tree);
    }
}

/// The agent of a passive is `obl:agent`.
pub(super) fn english(words: &mut [Word], at: usize) {
    let word = &words[at];
    if word.relation == "obl"
        && word.child(&["case"]).is_some_and(|case| words[case].norm == "by")
        && word.child(&["nummod"]).is_none()
        && word.upos != "NUM"
        && word.head.map(|head| &words[head]).is_some_and(|verb| {
            verb.xpos == "VBN" && (verb.child(&["aux:pass"]).is_some() || verb.relation == "acl")
        })
    {
        words[at].relation = "obl:agent".into();
    }
}

/// The adverbs that GSD takes for markers of a clause.
const CONNECTIVES: &str = "而 也 并 但 所 都 则 就 还 来 以 亦 又 但是 便 却 才 然而 不过 并且 甚至 \
    于是 所以 而且 因而 去 故 可是 且 遂 从而";

pub(super) fn chinese(words: &mut [Word], at: usize) {
    let Some(head) = words[at].head else { return };
    lower_classifier(words, at, head);
    lower_preposition(words, at, head);
    let negated =
        words.get(at + 1).is_some_and(|w| w.norm.starts_with(['不', '没', '未', '非', '无']));
    let under_affix = words[head].upos == "PART";
    let word = &mut words[at];
    let connective = || CONNECTIVES.split(' ').any(|known| known == word.norm);
    let relation = match (&*word.relation, &*word.upos) {
        ("advmod", _) if word.norm == "并" && negated => "advmod",
        ("advmod" | "mark:prt", "ADV") if at < head && connective() => {
            word.upos = "SCONJ".into();
            "mark"
        }
        ("mark:rel" | "mark:adv", "PART") => {
            word.upos = "SCONJ".into();
            return;
        }
        ("amod", "ADJ") if word.xpos == "CD" => {
            word.upos = "NUM".into();
            "nummod"
        }
        ("case:loc", "ADP") => {
            word.retag("ADP", "IN");
            "case"
        }
        ("mark", "ADP") if at < head => "case",
        ("compound", _) if !under_affix => "nmod",
        ("case:loc", _) => "case",
        ("mark:prt", _) => "mark",
        ("obl:tmod", _) => "nmod:tmod",
        ("obl:agent", _) => "nsubj",
        ("discourse:sp", _) => "discourse",
        ("flat", "X") => "flat:foreign",
        ("flat", _) => "flat:name",
        ("dep", _) if word.upos == "VERB" || word.child(&["cop", "nsubj"]).is_some() => "advcl",
        (relation, _) => relation,
    };
    word.relation = relation.to_owned();
    // PUD tags many compound nouns, such as 撰稿人, by their first part.
    if matches!(&*word.upos, "VERB" | "ADJ")
        && matches!(&*word.relation, "nsubj" | "nsubj:pass" | "obj" | "obl" | "nmod" | "appos")
        && word.norm.chars().count() > 2
        && word.child(&["nsubj", "obj", "advmod", "aux", "mark", "mark:rel", "ccomp"]).is_none()
    {
        word.retag("NOUN", "NN");
    }
}

/// In 三 本 书 and 2007 年 5 月, the classifier depends on its number, and that on the noun.
fn lower_classifier(words: &mut [Word], at: usize, head: usize) {
    let word = &words[at];
    let dated = word.relation == "compound" && word.xpos == "NNB" && words[head].xpos == "NNB";
    if at < head
        && (word.relation == "clf" || dated)
        && let Some(number) = word.child(&["nummod"])
    {
        demote(words, at, number, "nummod", "clf");
    }
}

/// In 对 他 的 看法, the preposition depends on its object.
fn lower_preposition(words: &mut [Word], at: usize, head: usize) {
    let word = &words[at];
    if at < head
        && (&*word.upos, &*word.relation) == ("ADP", "nmod")
        && let Some(object) = word.child(&["obj"])
    {
        demote(words, at, object, "nmod", "case");
    }
}

/// Puts `child` in the place of `parent`, with all its dependents, and `parent` under it.
fn demote(words: &mut [Word], parent: usize, child: usize, upper: &str, lower: &str) {
    for (sister, _) in std::mem::take(&mut words[parent].children) {
        words[sister].head = Some(child);
    }
    (words[child].head, words[child].relation) = (words[parent].head, upper.into());
    (words[parent].head, words[parent].relation) = (Some(child), lower.into());
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Words are written `form/UPOS/XPOS/head/relation`, with heads from 1.
    fn read(lang: &str, text: &str) -> Sentence {
        let rows: Vec<Vec<_>> = text.split(' ').map(|word| word.split('/').collect()).collect();
        let mut sentence = Sentence::from_tokens(lang, rows.iter().map(|row| row[0]));
        for (token, row) in sentence.tokens.iter_mut().zip(&rows) {
            (token.upos, token.xpos) = (row[1].into(), row[2].into());
        }
        let (heads, relations) = (rows.iter())
            .map(|row| (row[3].parse::<usize>().unwrap().checked_sub(1), row[4].to_string()))
            .unzip();
        sentence.dependencies = Some(DependencyTree::new(heads, relations).unwrap());
        sentence
    }

    fn check(lang: &str, before: &str, after: &str) {
        let mut sentence = read(lang, before);
        for _ in 0..2 {
            sentence.profile().harmonize(&mut sentence);
            assert_eq!(sentence, read(lang, after));
        }
    }

    #[test]
    fn chinese_connectives_classifiers_and_compounds_follow_gsd() {
        check(
            "zh",
            "也/ADV/RB/2/advmod 买/VERB/VV/0/root 三/NUM/CD/4/nummod 本/NOUN/NNB/6/clf \
             历史/NOUN/NN/6/compound 书/NOUN/NN/2/obj",
            "也/SCONJ/RB/2/mark 买/VERB/VV/0/root 三/NUM/CD/6/nummod 本/NOUN/NNB/3/clf \
             历史/NOUN/NN/6/nmod 书/NOUN/NN/2/obj",
        );
    }

    #[test]
    fn a_chinese_preposition_goes_under_its_object() {
        check(
            "zh",
            "对/ADP/IN/4/nmod 猫/NOUN/NN/1/obj 的/PART/DEC/1/case 看法/NOUN/NN/0/root",
            "对/ADP/IN/2/case 猫/NOUN/NN/4/nmod 的/PART/DEC/2/case 看法/NOUN/NN/0/root",
        );
    }

    #[test]
    fn an_english_agent_is_marked() {
        let text =
            "was/AUX/VBD/2/aux:pass seen/VERB/VBN/0/root by/ADP/IN/4/case owls/NOUN/NNS/2/obl";
        check("en", text, &format!("{text}:agent"));
    }
}
