use std::collections::BTreeMap;
use std::ops::Bound;

use serde::{Deserialize, Serialize};

use crate::frame::split_roleset;
use crate::{Role, Sentence};

/// The rolesets of each lemma with their numbered roles, from frame files or from a corpus.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rolesets {
    /// For each lemma, its rolesets' names and their roles joined by spaces, sorted by name.
    lemmas: BTreeMap<String, Vec<(String, String)>>,
}

impl Rolesets {
    /// Records that `lemma` evokes `roleset`. The lemma may differ from the roleset's own, as
    /// `give` does from `give_up.07`. Each numbered role is its number, then its function tag if
    /// it has one: `0-PAG`, `1`.
    pub fn insert<S: AsRef<str>>(&mut self, lemma: &str, roleset: &str, roles: &[S]) {
        let roles = roles.iter().map(S::as_ref).collect::<Vec<_>>().join(" ");
        let rolesets = self.lemmas.entry(lemma.to_owned()).or_default();
        match rolesets.binary_search_by(|(name, _)| name.as_str().cmp(roleset)) {
            Ok(at) => rolesets[at].1 = roles,
            Err(at) => rolesets.insert(at, (roleset.to_owned(), roles)),
        }
    }

    /// Adds the lemmas of a corpus that no frame file gave. A roleset then has the numbered
    /// roles that it takes in at least a fifth of its uses.
    pub fn complete_from<'a>(&mut self, corpus: impl IntoIterator<Item = &'a Sentence>) {
        let mut seen = BTreeMap::<_, (usize, BTreeMap<&Role, usize>)>::new();
        for sentence in corpus {
            for frame in &sentence.frames {
                let Some(token) = sentence.tokens.get(frame.predicate) else { continue };
                if self.lemmas.contains_key(token.lemma_or_norm()) {
                    continue;
                }
                let (uses, roles) =
                    seen.entry((token.lemma_or_norm(), &frame.roleset)).or_default();
                *uses += 1;
                for argument in frame.arguments.iter().filter(|a| a.role.is_core()) {
                    *roles.entry(&argument.role).or_default() += 1;
                }
            }
        }
        for ((lemma, roleset), (uses, roles)) in seen {
            let usual = roles.into_iter().filter(|&(_, count)| 5 * count >= uses);
            let numbers: Vec<_> = usual.map(|(role, _)| &role.as_str()[1..]).collect();
            self.insert(lemma, roleset, &numbers);
        }
    }

    /// The names of a lemma's rolesets, sorted.
    pub fn of(&self, lemma: &str) -> impl Iterator<Item = &str> {
        self.with_roles(lemma).map(|(name, _)| name)
    }

    /// A lemma's rolesets, sorted, each with its [`roles`](Self::roles).
    pub fn with_roles<'a>(
        &'a self,
        lemma: &str,
    ) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.lemmas.get(lemma).into_iter().flatten().map(|(name, roles)| (&**name, &**roles))
    }

    /// The numbered roles of one of a lemma's rolesets, joined by spaces: `0-PAG 1-PPT`. They are
    /// empty if the roleset is unknown.
    pub fn roles(&self, lemma: &str, roleset: &str) -> &str {
        self.with_roles(lemma).find(|&(name, _)| name == roleset).map_or("", |(_, roles)| roles)
    }

    /// Every lemma, sorted.
    pub fn lemmas(&self) -> impl Iterator<Item = &str> {
        self.lemmas.keys().map(String::as_str)
    }

    /// The lemmas that start with `prefix`, sorted.
    pub fn lemmas_with<'a, 'p>(
        &'a self,
        prefix: &'p str,
    ) -> impl Iterator<Item = &'a str> + use<'a, 'p> {
        let from = self.lemmas.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        from.map(|(lemma, _)| lemma.as_str()).take_while(move |lemma| lemma.starts_with(prefix))
    }

    /// A lemma's predicate class: `C1C2` has one roleset of one role, and one of two. Light-verb
    /// senses do not count. An unknown lemma's class is empty.
    pub fn class(&self, lemma: &str) -> String {
        let rolesets = self.lemmas.get(lemma).into_iter().flatten();
        let full = rolesets.filter(|(name, _)| split_roleset(name).1 != "LV");
        full.map(|(_, roles)| format!("C{}", roles.split_whitespace().count())).collect()
    }

    /// Whether no lemma is known.
    pub fn is_empty(&self) -> bool {
        self.lemmas.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Argument, Frame, Span};

    #[test]
    fn frame_files_come_first_and_the_corpus_fills_the_rest() {
        let mut rolesets = Rolesets::default();
        rolesets.insert("run", "run.02", &["0-PAG", "1-LOC"]);
        rolesets.insert("run", "run.01", &["0"]);
        let mut sentence = Sentence::from_tokens("en", ["we", "run", "hop"]);
        for (predicate, roleset) in [(1, "run.09"), (2, "hop.01")] {
            let arguments = vec![Argument::new("A0", Span::word(0), 0)];
            sentence.frames.push(Frame::new(predicate, roleset, arguments));
        }
        rolesets.complete_from([&sentence]);
        assert_eq!(["run", "hop", "sit"].map(|lemma| rolesets.class(lemma)), ["C1C2", "C1", ""]);
        assert_eq!(rolesets.roles("run", "run.02"), "0-PAG 1-LOC");
    }
}
