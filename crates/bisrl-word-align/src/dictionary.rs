//! Turns a dictionary's glosses into translations. The rules follow CC-CEDICT's habits, and do no
//! harm to a plain word list.

/// A sense that starts so is a note on the word, not a translation of it.
const NOTES: [&str; 8] = [
    "CL:",
    "surname ",
    "see also ",
    "used in ",
    "also written ",
    "classifier for ",
    "abbr. ",
    "radical in ",
];

/// These only make a gloss grammatical, unless they are all of it.
const FILLERS: [&str; 16] = [
    "to", "a", "an", "the", "of", "be", "sb", "sth", "one's", "sb's", "oneself", "etc", "or",
    "and", "lit", "fig",
];

/// A longer sense is a definition.
const LONGEST: usize = 6;

/// The senses of a gloss, each as its words.
pub(crate) fn senses(gloss: &str) -> Vec<Vec<String>> {
    let plain = without_brackets(gloss);
    let translations = plain.split(['/', ';']).map(str::trim).filter(|sense| !is_note(sense));
    translations.map(words).filter(|words| (1..=LONGEST).contains(&words.len())).collect()
}

fn is_note(sense: &str) -> bool {
    let refers = |word: &str| crate::words::is_ideographic(word);
    NOTES.iter().any(|note| sense.starts_with(note))
        || sense.contains("variant of ")
        || sense.contains(" pr.")
        || sense.strip_prefix("see ").is_some_and(refers)
}

fn without_brackets(gloss: &str) -> String {
    let mut depth = 0usize;
    let outside = |character: &char| {
        let before = depth;
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        before == 0 && depth == 0
    };
    gloss.chars().filter(outside).collect()
}

fn words(sense: &str) -> Vec<String> {
    // What follows a comma explains: "Lyon, French city on the Rhone".
    let sense = sense.split(", ").next().unwrap_or_default();
    let all = || sense.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|w| !w.is_empty());
    let content: Vec<_> = all().filter(|word| !FILLERS.contains(word)).map(String::from).collect();
    if content.is_empty() {
        all().next_back().into_iter().map(String::from).collect()
    } else {
        content
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_are_dropped_and_translations_kept() {
        for (gloss, expected) in [
            ("to run (a shop); to take care of sb", "run|take care"),
            ("teapot/CL:把[ba3]", "teapot"),
            ("to be", "be"),
            ("surname Lu/old variant of 路[lu4]/see 大路[da4 lu4]/Taiwan pr. [lu2]", ""),
            ("to see off", "see off"),
            ("Turku, port in Finland", "Turku"),
            ("a kind of small flat cake eaten on the first cold day", ""),
            ("unbalanced) (bracket", "unbalanced"),
        ] {
            let found: Vec<_> = senses(gloss).iter().map(|words| words.join(" ")).collect();
            assert_eq!(found.join("|"), expected);
        }
    }
}
