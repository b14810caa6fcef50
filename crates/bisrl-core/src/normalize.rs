use serde::{Deserialize, Serialize};

/// Spells text as the models see it, one code point for one, so that offsets stay as typed.
///
/// Full-width forms become ASCII, curly quotes and corner brackets become straight quotes, and a
/// table of variants does the rest, such as traditional to simplified Chinese.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<(char, char)>", into = "Vec<(char, char)>")]
pub struct Normalizer {
    variants: Vec<(char, char)>,
}

impl Normalizer {
    /// A normaliser with this table of variants, each with its standard form.
    pub fn new(variants: impl IntoIterator<Item = (char, char)>) -> Self {
        let mut variants: Vec<_> = variants.into_iter().collect();
        variants.sort_by_key(|&(variant, _)| variant);
        variants.dedup_by_key(|&mut (variant, _)| variant);
        Self { variants }
    }

    /// The standard form of one character.
    #[inline]
    pub fn char(&self, character: char) -> char {
        match character {
            '\0'..='\x7f' => character,
            '！'..='～' => char::from((u32::from(character) - 0xFEE0) as u8),
            '‘' | '’' | '‚' | 'ʼ' | '『' | '』' => '\'',
            '“' | '”' | '„' | '「' | '」' => '"',
            '\u{a0}' | '\u{3000}' => ' ',
            '｡' => '。',
            '､' => '、',
            _ => match self.variants.binary_search_by_key(&character, |&(variant, _)| variant) {
                Ok(at) => self.variants[at].1,
                Err(_) => character,
            },
        }
    }

    /// The standard form of a text.
    pub fn text(&self, text: &str) -> String {
        if text.is_ascii() {
            return text.to_owned();
        }
        let mut result = String::with_capacity(text.len());
        result.extend(text.chars().map(|character| self.char(character)));
        result
    }
}

impl From<Vec<(char, char)>> for Normalizer {
    fn from(variants: Vec<(char, char)>) -> Self {
        Self::new(variants)
    }
}

impl From<Normalizer> for Vec<(char, char)> {
    fn from(normalizer: Normalizer) -> Self {
        normalizer.variants
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_quotes_and_variants_are_normalised_in_place() {
        let normalizer = Normalizer::new([('貓', '猫'), ('魚', '鱼')]);
        assert_eq!(normalizer.text("“貓”，２０Ａ　魚’s😀"), "\"猫\",20A 鱼's😀");
    }
}
