//! The script that a sentence is written in.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Script {
    Latin,
    Cyrillic,
    Arabic,
    Han,
    Kana,
    Hangul,
    Other,
    /// Mostly Latin letters, with some of another script. It may be in any language.
    Mixed,
}

impl Script {
    fn of_letter(letter: char) -> Self {
        match letter {
            ..='\u{24f}' | '\u{1e00}'..='\u{1eff}' | '\u{ff21}'..='\u{ff5a}' => Self::Latin,
            '\u{400}'..='\u{52f}' => Self::Cyrillic,
            '\u{600}'..='\u{6ff}' => Self::Arabic,
            '\u{3040}'..='\u{30ff}' => Self::Kana,
            '\u{1100}'..='\u{11ff}' | '\u{ac00}'..='\u{d7af}' => Self::Hangul,
            '\u{2e80}'..='\u{2fdf}'
            | '\u{3400}'..='\u{9fff}'
            | '\u{f900}'..='\u{faff}'
            | '\u{20000}'..='\u{323af}' => Self::Han,
            _ => Self::Other,
        }
    }

    /// A sentence's script. A single word of Latin letters has none, since names and codes stand so
    /// in every language.
    pub(crate) fn of(text: &str) -> Option<Self> {
        let mut counts = [0; Self::Other as usize + 1];
        text.chars()
            .filter(|c| c.is_alphabetic())
            .for_each(|c| counts[Self::of_letter(c) as usize] += 1);
        let (letters, count) = (counts.iter().sum::<usize>(), |script| counts[script as usize]);
        // Japanese has Chinese characters among its kana.
        let han = if 4 * count(Self::Kana) > count(Self::Han) { Self::Kana } else { Self::Han };
        let others = [Self::Cyrillic, Self::Arabic, Self::Hangul, Self::Other];
        let others = others.into_iter().map(|script| (count(script), script));
        let (most, script) = others
            .chain([(count(Self::Han) + count(Self::Kana), han)])
            .max_by_key(|pair| pair.0)?;
        if most > 0 {
            return Some(if 2 * most > letters { script } else { Self::Mixed });
        }
        let words = text.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
        (words.count() > 1).then_some(Self::Latin)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Latin => "in Latin letters",
            Self::Cyrillic => "in Cyrillic letters",
            Self::Arabic => "in Arabic letters",
            Self::Han => "in Chinese characters",
            Self::Kana => "Japanese",
            Self::Hangul => "Korean",
            Self::Other | Self::Mixed => "in another script",
        }
    }
}
