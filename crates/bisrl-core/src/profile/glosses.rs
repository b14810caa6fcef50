//! What a dictionary's glosses say of a word's part of speech.

use super::Profile;

/// A kind of word, and the patterns of its glosses with `|` between them. `*` stands for the
/// rest of the gloss.
pub(super) type GlossRule = (&'static str, &'static str);

pub(super) const ENGLISH: &[GlossRule] = &[
    ("note", "see *|variant of *|old variant of *|abbr. *|also *|Taiwan pr*|used in *|erhua *"),
    ("surname", "surname *"),
    ("classifier", "classifier *|measure word*"),
    ("verb", "to *"),
    ("noun", "CL:*|a *|an *|the *"),
    ("adverb", "*ly|in *|at *|on *|by *|with *|for *|from *"),
    ("adjective", "*ous|*ive|*ful|*al|*ic|*ent|*ant|*ble|*less|*ed|*ish|*ary"),
    ("noun", "*ion|*ness|*ity|*er|*or|*ist|*ism|*ce|*cy|*ure|*ogy|*ship|*s"),
];

impl Profile {
    /// The kind of word that a gloss in this language suggests: `verb` for "to run (fast)". It is
    /// `name` for a capitalised gloss, `note` for a cross-reference, and `other` if nothing fits.
    pub fn gloss_kind(&self, gloss: &str) -> &'static str {
        let gloss = gloss.trim();
        let after_note = gloss.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let gloss = after_note.map_or(gloss, |(_, rest)| rest);
        let gloss = gloss.split(['(', ';', ',']).next().unwrap_or_default().trim();
        let find = |matches: &dyn Fn(&str) -> bool| {
            let mut rules = self.gloss_rules.iter();
            rules.find(|(_, patterns)| patterns.split('|').any(matches)).map(|rule| rule.0)
        };
        find(&|pattern| pattern.strip_suffix('*').is_some_and(|start| gloss.starts_with(start)))
            .or_else(|| gloss.starts_with(char::is_uppercase).then_some("name"))
            .or_else(|| {
                find(&|pattern| pattern.strip_prefix('*').is_some_and(|e| gloss.ends_with(e)))
            })
            .unwrap_or("other")
    }
}
