//! Taiwan's traditional characters to simplified ones, by OpenCC's tables and its `tw2s` steps.

use std::collections::HashMap;

use anyhow::Result;

use super::conllu::{Block, FORM, LEMMA};

type Table = HashMap<String, String>;

/// Taiwan's variants to the standard ones, then those to simplified characters.
pub(super) struct Simplifier([Table; 2]);

impl Simplifier {
    /// `read` gives the table of a name: on each line a key, a tab and its replacements, best first.
    pub(super) fn new(read: impl Fn(&str) -> Result<String>) -> Result<Self> {
        let table = |name| -> Result<Table> {
            let entry = |line: &str| {
                let mut fields = line.split_whitespace().map(String::from);
                fields.next().zip(fields.next())
            };
            Ok(read(name)?.lines().filter_map(entry).collect())
        };
        let mut variants: Table = table("TWVariants")?.into_iter().map(|(a, b)| (b, a)).collect();
        variants.extend(table("TWVariantsRevPhrases")?);
        let mut simplified = table("TSCharacters")?;
        simplified.extend(table("TSPhrases")?);
        Ok(Self([variants, simplified]))
    }

    fn word(&self, word: &str) -> String {
        self.0.iter().fold(word.to_owned(), |word, table| longest_matches(&word, table))
    }

    /// Converts each word and lemma by itself.
    pub(super) fn sentence(&self, block: &mut Block) {
        for row in &mut block.rows {
            for column in [FORM, LEMMA] {
                row[column] = self.word(&row[column]);
            }
        }
    }
}

fn longest_matches(mut rest: &str, table: &Table) -> String {
    let mut converted = String::new();
    while let Some(first) = rest.chars().next() {
        let mut ends = rest.char_indices().rev().map(|(at, c)| at + c.len_utf8());
        let end = ends.find(|&end| table.contains_key(&rest[..end])).unwrap_or(first.len_utf8());
        converted += table.get(&rest[..end]).map_or(&rest[..end], String::as_str);
        rest = &rest[end..];
    }
    converted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_come_first_and_phrases_before_characters() -> Result<()> {
        let simplifier = Simplifier::new(|name| {
            Ok(String::from(match name {
                "TWVariants" => "着\t著",
                "TWVariantsRevPhrases" => "顯著\t顯著",
                "TSCharacters" => "顯\t显\n乾\t干 乾",
                _ => "乾坤\t乾坤",
            }))
        })?;
        assert_eq!(
            ["看著", "顯著", "乾x乾坤"].map(|word| simplifier.word(word)),
            ["看着", "显著", "干x乾坤"]
        );
        Ok(())
    }
}
