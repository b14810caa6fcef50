use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::RoleGuide;

/// A semantic role, such as `A0`, `AM-TMP`, `C-A1` or `R-A0`. Roles are an open set, and cheap
/// to clone.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Role(SmolStr);

impl Role {
    /// The role of this name. PropBank's long spellings are shortened: `ARG0` is `A0`, and
    /// `R-ARGM-LOC` is `R-AM-LOC`. Any other name is kept.
    pub fn new(name: &str) -> Self {
        let (prefix, base) = split_prefix(name);
        let long = base.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("ARG"));
        let rest = if long { &base[3..] } else { "" };
        let kind = rest.split('-').next().unwrap_or_default();
        if kind.len() == 1 && kind.bytes().all(|b| b.is_ascii_digit() || b"MA".contains(&b)) {
            Self(format!("{prefix}A{rest}").into())
        } else {
            Self(name.into())
        }
    }

    /// The role's name.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The role's name without `C-` or `R-`.
    #[inline]
    pub fn base(&self) -> &str {
        split_prefix(&self.0).1
    }

    /// What the role usually means, whatever the predicate, such as `agent` or `time`.
    pub fn meaning(&self) -> Option<&'static str> {
        let guide = RoleGuide::of(self.as_str()).or_else(|| RoleGuide::of(self.base()));
        guide.map(|guide| guide.meaning)
    }

    /// Whether this is a numbered argument, which a frame has at most once.
    #[inline]
    pub fn is_core(&self) -> bool {
        matches!(self.0.as_bytes(), [b'A', b'0'..=b'9' | b'A'])
    }

    /// For `C-X`, the name of the role `X` that it continues.
    #[inline]
    pub fn continues(&self) -> Option<&str> {
        self.0.strip_prefix("C-")
    }

    /// For `R-X`, the name of the role `X` that it refers to.
    #[inline]
    pub fn refers_to(&self) -> Option<&str> {
        self.0.strip_prefix("R-")
    }

    /// Whether this marks a piece of the predicate (`V`, `C-V`), and so is no argument.
    #[inline]
    pub fn is_predicate(&self) -> bool {
        matches!(self.as_str(), "V" | "C-V")
    }
}

fn split_prefix(name: &str) -> (&str, &str) {
    name.split_at(if name.starts_with("C-") || name.starts_with("R-") { 2 } else { 0 })
}

impl From<&str> for Role {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Role {
    fn from(name: String) -> Self {
        Self::new(&name)
    }
}

impl From<Role> for String {
    fn from(role: Role) -> Self {
        role.0.into()
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_spellings_are_shortened_and_other_names_kept() {
        for (name, short) in [
            ("ARG0", "A0"),
            ("Arg1", "A1"),
            ("ARGM-TMP", "AM-TMP"),
            ("C-ARG1", "C-A1"),
            ("R-ARGM-LOC", "R-AM-LOC"),
            ("ARG0-PSR", "A0-PSR"),
            ("Arguer", "Arguer"),
            ("施事", "施事"),
            ("", ""),
        ] {
            assert_eq!(Role::new(name).as_str(), short);
        }
    }

    #[test]
    fn only_numbered_roles_are_core() {
        let core = |name| Role::new(name).is_core();
        assert!(core("A0") && core("ARG5") && core("AA"));
        assert!(!core("AM") && !core("AM-TMP") && !core("C-A1") && !core("R-A0"));
    }
}
