//! What each roleset and its numbered roles mean.

use memchr::{memchr, memrchr};
use serde::{Deserialize, Serialize};

use crate::frame::split_roleset;
use crate::{Role, Sentence};

/// One language's rolesets, as its frame files describe them. Model files hold this type.
///
/// ```
/// use bisrl_core::Glossary;
///
/// let mut glossary = Glossary::default();
/// glossary.insert("lend.01", "give for a while", [("A0", "Lender"), ("A1", "Thing Lent")]);
/// assert_eq!(glossary.meaning("lend.01", &"A1".into()), Some("thing lent"));
/// assert_eq!(glossary.meaning("lend.01", &"AM-TMP".into()), Some("time"));
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Glossary {
    /// A line for each roleset, sorted by name: the name, the definition, then each role and its
    /// meaning, with tabs between them. One string is quick to load.
    lines: String,
}

/// What a frame file says of one roleset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Gloss<'a>(&'a str);

impl<'a> Gloss<'a> {
    /// The roleset's name, such as `sell.01`.
    pub fn roleset(self) -> &'a str {
        self.0.split('\t').next().unwrap_or_default()
    }

    /// Its sense in a few words.
    pub fn definition(self) -> &'a str {
        self.0.split('\t').nth(1).unwrap_or_default()
    }

    /// Each role that it describes, with its meaning.
    pub fn roles(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let mut fields = self.0.split('\t').skip(2);
        std::iter::from_fn(move || fields.next().zip(fields.next()))
    }
}

/// Frame files capitalise at whim. This lowers `Thing Sold`, and keeps `DNA`.
fn tidy(description: &str) -> String {
    let lowered = |word: &str| match word.chars().filter(|c| c.is_uppercase()).count() {
        1 => word.to_lowercase(),
        _ => word.to_owned(),
    };
    description.split_whitespace().map(lowered).collect::<Vec<_>>().join(" ")
}

impl Glossary {
    /// Records a roleset's definition and the descriptions of its roles, less the empty ones.
    pub fn insert<'a>(
        &mut self,
        roleset: &str,
        definition: &str,
        roles: impl IntoIterator<Item = (impl Into<Role>, &'a str)>,
    ) {
        let field = |name: &str| name.replace(['\t', '\n'], " ");
        let roleset = field(roleset);
        let mut line = format!("{roleset}\t{}", tidy(definition));
        for (role, description) in roles.into_iter().filter(|(_, text)| !text.trim().is_empty()) {
            line += &format!("\t{}\t{}", field(role.into().as_str()), tidy(description));
        }
        let start = self.place(&roleset);
        let old = self.get(&roleset).map_or(0, |old| old.0.len() + 1);
        self.lines.replace_range(start..self.lines.len().min(start + old), &(line + "\n"));
    }

    /// Where the first line starts whose name is not less than `name`, by binary search.
    fn place(&self, name: &str) -> usize {
        let (bytes, mut low, mut high) = (self.lines.as_bytes(), 0, self.lines.len());
        while low < high {
            let middle = low.midpoint(high);
            let start = memrchr(b'\n', &bytes[..middle]).map_or(0, |at| at + 1);
            if bytes[start..].iter().take_while(|&&byte| byte != b'\t').lt(name.as_bytes()) {
                low = memchr(b'\n', &bytes[middle..high]).map_or(high, |at| middle + at + 1);
            } else {
                high = start;
            }
        }
        low
    }

    fn starting_at<'a>(&'a self, name: &str) -> impl Iterator<Item = Gloss<'a>> + use<'a> {
        self.lines[self.place(name)..].split_terminator('\n').map(Gloss)
    }

    /// The roleset of this name.
    pub fn get(&self, roleset: &str) -> Option<Gloss<'_>> {
        self.starting_at(roleset).next().filter(|gloss| gloss.roleset() == roleset)
    }

    /// A lemma's rolesets, sorted by name.
    pub fn of(&self, lemma: &str) -> Vec<Gloss<'_>> {
        let near = self.starting_at(lemma).take_while(|gloss| gloss.roleset().starts_with(lemma));
        near.filter(|gloss| split_roleset(gloss.roleset()).0 == lemma).collect()
    }

    /// What a role means in a roleset. `C-X` and `R-X` mean what `X` does. An adjunct that the
    /// roleset does not describe has its usual meaning; such a numbered role has none.
    pub fn meaning(&self, roleset: &str, role: &Role) -> Option<&str> {
        meaning(self.get(roleset), role)
    }

    /// Sets the [`meaning`](crate::Argument::meaning) of a sentence's arguments. An empty
    /// glossary leaves them as they are.
    pub fn explain(&self, sentence: &mut Sentence) {
        if self.is_empty() {
            return;
        }
        for frame in &mut sentence.frames {
            let gloss = self.get(&frame.roleset);
            for argument in &mut frame.arguments {
                argument.meaning = meaning(gloss, &argument.role).map(str::to_owned);
            }
        }
    }

    /// Whether no roleset is described.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }
}

fn meaning<'a>(gloss: Option<Gloss<'a>>, role: &Role) -> Option<&'a str> {
    let own = gloss.and_then(|gloss| gloss.roles().find(|(name, _)| *name == role.base()));
    let usual = || role.meaning().filter(|_| !Role::new(role.base()).is_core());
    own.map(|(_, meaning)| meaning).or_else(usual)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Argument, Frame, Span};

    fn glossary() -> Glossary {
        let mut glossary = Glossary::default();
        let roles = [("A0", "Lender"), ("A1", " DNA  Lent"), ("A2", ""), ("AM-LOC", "library")];
        glossary.insert("lend.01", "give for a while", roles);
        for other in ["lend.02", "lend_out.03", "lender.01"] {
            glossary.insert(other, "", [("A0", "other")]);
        }
        glossary
    }

    #[test]
    fn arguments_get_the_meanings_of_their_own_roleset() {
        let cases = [
            ("lend.01", "A0", Some("lender")),
            ("lend.02", "A0", Some("other")),
            ("lend.01", "R-A0", Some("lender")),
            ("lend.01", "C-A1", Some("DNA lent")),
            ("lend.01", "A2", None),
            ("lend.01", "R-A3", None),
            ("lend.01", "AM-LOC", Some("library")),
            ("lend.01", "C-V", Some("part of the predicate")),
            ("lend.XX", "A0", None),
            ("lend.XX", "R-AM-LOC", Some("place")),
            ("lend.01", "Donor", None),
        ];
        let mut sentence = Sentence::from_tokens("en", ["we", "lend"]);
        for (roleset, role, _) in cases {
            let arguments = vec![Argument::new(role, Span::word(0), 0)];
            sentence.frames.push(Frame::new(1, roleset, arguments));
        }
        glossary().explain(&mut sentence);
        Glossary::default().explain(&mut sentence);
        let found = sentence.frames.iter().map(|frame| frame.arguments[0].meaning.as_deref());
        assert_eq!(found.collect::<Vec<_>>(), cases.map(|(_, _, meaning)| meaning));
    }

    #[test]
    fn a_lemma_has_only_its_own_rolesets() {
        let glossary = glossary();
        let names: Vec<_> = glossary.of("lend").into_iter().map(Gloss::roleset).collect();
        assert_eq!(names, ["lend.01", "lend.02"]);
    }

    #[test]
    fn the_last_entry_of_each_name_is_found_whatever_the_order() {
        let (mut glossary, mut expected) = (Glossary::default(), std::collections::BTreeMap::new());
        for n in 0..200 {
            let name = format!("{}.{}", ["买", "a", "a_b", ""][n * 7 % 4], n * 31 % 23);
            let definition = "é".repeat(n % 9);
            glossary.insert(&name, &definition, [("A0", "two\n\tlines")]);
            expected.insert(name, definition);
        }
        for (name, definition) in &expected {
            let gloss = glossary.get(name).unwrap();
            assert_eq!(gloss.definition(), definition);
            assert_eq!(gloss.roles().collect::<Vec<_>>(), [("A0", "two lines")]);
        }
        assert_eq!(glossary.starting_at("").count(), expected.len());
        assert_eq!(["", "a", "a.99", "龙"].map(|name| glossary.get(name)), [None; 4]);
    }
}
