use serde::{Deserialize, Serialize};

use unicode_normalization::char::{compose, decompose_canonical, decompose_compatible};

use crate::{Span, Token};

/// The CJK radicals that PDF files have in place of the characters that they look like, and that
/// Unicode's normal forms leave alone; then those characters.
const RADICALS: [&str; 2] = [
    "⺁⺇⺎⺏⺐⺒⺓⺛⺜⺝⺞⺟⺠⺩⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳",
    "厂几兀尣尢巳幺旡日月歹母民王虎西见角贝车長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟",
];

/// The most characters in an entity such as `&quot;` or `&#x1F600;`.
const LONGEST_ENTITY: usize = 10;

/// Spells text as the models see it. The text itself and its offsets stay as typed.
///
/// Full-width forms become ASCII, curly quotes and corner brackets become straight quotes, and a
/// table of variants does the rest, such as traditional to simplified Chinese. Invisible characters
/// are dropped, accents are composed, and ligatures and entities such as `&amp;` are spelled out.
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
            _ => {
                let unified = unified(character);
                match self.variants.binary_search_by_key(&unified, |&(variant, _)| variant) {
                    Ok(at) => self.variants[at].1,
                    Err(_) => unified,
                }
            }
        }
    }

    /// The standard form of a text, and for each of its characters the code points that it stands for.
    pub fn characters(&self, text: &str) -> (Vec<char>, Vec<Span>) {
        let mut standard: Vec<char> = Vec::with_capacity(text.len());
        let mut origins: Vec<Span> = Vec::with_capacity(text.len());
        let mut typed = text.char_indices().enumerate();
        while let Some((at, (byte, mut character))) = typed.next() {
            let mut origin = Span::word(at);
            if character == '&'
                && let Some((meant, length)) = entity(&text[byte..])
            {
                (character, origin.end) = (meant, at + length);
                typed.nth(length - 2);
            }
            let mut push =
                |character| origins.extend(Some(origin).inspect(|_| standard.push(character)));
            match character {
                '\0'..='\x7f' | '\u{4e00}'..='\u{9fff}' => push(self.char(character)),
                '\u{fb00}'..='\u{fb06}' => decompose_compatible(character, push),
                _ if is_invisible(character, standard.last().copied()) => {}
                _ => match standard.last().and_then(|&last| compose(last, character)) {
                    Some(composed) => {
                        let last = standard.len() - 1;
                        (standard[last], origins[last].end) = (composed, origin.end);
                    }
                    None => {
                        standard.push(self.char(character));
                        origins.push(origin);
                    }
                },
            }
        }
        (standard, origins)
    }

    /// Sets each token's `norm` from its form, and undoes the escapes of Moses and the Penn Treebank.
    pub fn normalize(&self, tokens: &mut [Token]) {
        for token in tokens {
            token.norm = match &*token.form {
                "@-@" | "@,@" | "@.@" => token.form[1..2].to_owned(),
                "-LRB-" => "(".to_owned(),
                "-RRB-" => ")".to_owned(),
                form => self.text(form),
            };
        }
    }

    /// The standard form of a text.
    pub fn text(&self, text: &str) -> String {
        let is_plain = |c: char| c.is_ascii() && c != '&' || matches!(c, '\u{4e00}'..='\u{9fff}');
        match text.chars().all(is_plain) {
            true => text.chars().map(|character| self.char(character)).collect(),
            false => self.characters(text).0.into_iter().collect(),
        }
    }
}

/// The usual ideograph for a radical or a compatibility ideograph, which look the same.
fn unified(character: char) -> char {
    let mut found = character;
    match character {
        '\u{2e80}'..='\u{2eff}' => {
            let mut pairs = RADICALS[0].chars().zip(RADICALS[1].chars());
            found = pairs.find(|pair| pair.0 == character).map_or(character, |pair| pair.1);
        }
        '\u{2f00}'..='\u{2fdf}' => decompose_compatible(character, |usual| found = usual),
        '\u{f900}'..='\u{faff}' => decompose_canonical(character, |usual| found = usual),
        _ => {}
    }
    found
}

/// The character that the entity at the start of the text stands for, and the entity's length.
fn entity(text: &str) -> Option<(char, usize)> {
    let length = 1 + text.bytes().take(LONGEST_ENTITY).position(|byte| byte == b';')?;
    let decoded = html_escape::decode_html_entities(&text[..length]);
    let mut characters = decoded.chars();
    characters.next().filter(|_| characters.next().is_none()).map(|meant| (meant, length))
}

/// Whether a character shows nothing and changes nothing after the one before it.
fn is_invisible(character: char, before: Option<char>) -> bool {
    match character {
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}'
        | '\u{feff}' => true,
        '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' => true,
        // Joiners and variation selectors shape emoji, and Arabic and Indic letters.
        '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' => before
            .is_none_or(|c| {
                c < '\u{590}' || c.is_whitespace() || matches!(c, '\u{3000}'..='\u{9fff}')
            }),
        _ => false,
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

    #[test]
    fn what_looks_alike_is_spelled_alike() {
        let normalizer = Normalizer::new([('馬', '马')]);
        assert_eq!(RADICALS[0].chars().count(), RADICALS[1].chars().count());
        for (typed, standard) in [
            ("ga\u{ad}r\u{200b}den\u{2060} 花\u{200d}园\u{fe00}", "garden 花园"),
            ("⼤⾺⻋⻄\u{f967}", "大马车西不"),
            ("oﬃce cafe\u{301}", "office café"),
            ("&quot;A &amp; B&#39;s&#x21;&nbsp;R&D; &;", "\"A & B's! R&D; &;"),
            ("👩\u{200d}🔧❤\u{fe0f} \u{fe0f}", "👩\u{200d}🔧❤\u{fe0f} "),
        ] {
            assert_eq!(normalizer.text(typed), standard);
        }
    }

    #[test]
    fn each_character_knows_where_it_was_typed() {
        let (text, origins) = Normalizer::default().characters("ﬁ\u{ad}&lt;e\u{301}");
        assert_eq!(text, ['f', 'i', '<', 'é']);
        assert_eq!(
            origins,
            [(0, 1), (0, 1), (2, 6), (6, 8)].map(|(start, end)| Span::new(start, end))
        );
    }
}
