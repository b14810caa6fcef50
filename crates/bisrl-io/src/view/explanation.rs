//! A role or a roleset in plain words.

use std::fmt;

use bisrl_core::{Gloss, Glossary, Role, RoleGuide};
use serde::Serialize;

use super::wrap::harmless;

/// What a name means. It prints as a short report.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Explanation<'a>(Vec<Entry<'a>>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
enum Entry<'a> {
    Role(&'static RoleGuide),
    Roleset { roleset: &'a str, definition: &'a str, roles: Vec<Meaning<'a>> },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
struct Meaning<'a> {
    role: &'a str,
    meaning: &'a str,
}

impl<'a> Explanation<'a> {
    /// Explains a role such as `AM-TMP`, `ARG0` or `R-A1`, in any case; or a prefix of roles.
    pub fn of_role(name: &str) -> Option<Self> {
        let role = Role::new(&name.to_uppercase());
        let prefix = &role.as_str()[..role.as_str().len() - role.base().len()];
        let guides = match RoleGuide::of(role.as_str()) {
            Some(guide) => vec![guide],
            None => vec![RoleGuide::of(prefix)?, RoleGuide::of(role.base())?],
        };
        Some(Self(guides.into_iter().map(Entry::Role).collect()))
    }

    /// Explains a roleset such as `sell.01`. A lemma alone, or with the unknown sense `XX`,
    /// stands for all its rolesets.
    pub fn of_roleset(name: &str, glossary: &'a Glossary) -> Option<Self> {
        let entry = |gloss: Gloss<'a>| Entry::Roleset {
            roleset: gloss.roleset(),
            definition: gloss.definition(),
            roles: gloss.roles().map(|(role, meaning)| Meaning { role, meaning }).collect(),
        };
        let name = name.trim().replace(' ', "_");
        let (lemma, sense) = name.rsplit_once('.').unwrap_or((&name, "XX"));
        let mut rolesets = glossary.of(lemma);
        if rolesets.is_empty() {
            rolesets = glossary.of(&lemma.to_lowercase());
        }
        let sense = format!(".{}", sense.to_uppercase());
        let named =
            rolesets.into_iter().filter(|g| sense == ".XX" || g.roleset().ends_with(&sense));
        let entries: Vec<_> = named.map(entry).collect();
        (!entries.is_empty()).then_some(Self(entries))
    }
}

impl fmt::Display for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = |text: String| writeln!(f, "{}", harmless(text.trim_end()));
        for (at, entry) in self.0.iter().enumerate() {
            if at > 0 {
                line(String::new())?;
            }
            match entry {
                Entry::Role(guide) => {
                    line(format!("{}  {}", guide.role, guide.meaning))?;
                    line(format!("  {}", guide.description))?;
                    guide.examples.iter().try_for_each(|example| line(format!("    {example}")))?;
                }
                Entry::Roleset { roleset, definition, roles } => {
                    line(format!("{roleset}  {definition}"))?;
                    roles.iter().try_for_each(|m| line(format!("  {}  {}", m.role, m.meaning)))?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_is_explained_in_any_spelling_and_with_its_prefix() {
        let headings = |name| {
            let text = Explanation::of_role(name)?.to_string();
            Some(
                text.lines()
                    .filter(|l| l.starts_with(char::is_uppercase))
                    .collect::<Vec<_>>()
                    .join("; "),
            )
        };
        for name in ["AM-CND", "am-cnd", "ARGM-CND"] {
            assert_eq!(headings(name).unwrap(), "AM-CND  condition");
        }
        assert_eq!(headings("R-ARG0").unwrap(), "R-  reference; A0  agent");
        assert_eq!(headings("C-V").unwrap(), "C-V  part of the predicate");
        assert_eq!(["AM-XYZ", "R-A9", "sell", "", "施事"].map(headings), [const { None }; 5]);
    }

    #[test]
    fn a_roleset_is_explained_alone_or_with_its_lemmas_others() {
        let mut glossary = Glossary::default();
        glossary.insert("lend.01", "give for a while", [("A0", "Lender"), ("A1", "loan\x1b")]);
        glossary.insert("lend.02", "", [("A1", "quality")]);
        glossary.insert("lend_out.03", "hire out", [("A0", "owner")]);
        let text = |name| Explanation::of_roleset(name, &glossary).map(|found| found.to_string());
        let first = "lend.01  give for a while\n  A0  lender\n  A1  loan�\n";
        assert_eq!(text("lend.01").unwrap(), first);
        for name in ["lend", "Lend", "lend.XX"] {
            assert_eq!(text(name).unwrap(), format!("{first}\nlend.02\n  A1  quality\n"));
        }
        assert!(text("lend out").unwrap().starts_with("lend_out.03"));
        assert_eq!(["lend.03", "len", ""].map(text), [const { None }; 3]);
    }
}
