//! The numbers, amounts and dates in a sentence.

use bisrl_core::{Sentence, Span, Token};
use bisrl_word_align::Number;

const NUMERALS: &str = "零〇一二两三四五六七八九十百千万亿";
const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// A number as written.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Quantity {
    pub(crate) span: Span,
    pub(crate) value: f64,
    pub(crate) in_digits: bool,
}

impl Quantity {
    /// Whether two sides may write one fact so: 19 and 7 o'clock, or the 1970s and the 70s.
    pub(crate) fn may_restate(&self, other: &Self) -> bool {
        let (low, high) = (self.value.min(other.value), self.value.max(other.value));
        high < 25.0 && high - low == 12.0 || (1000.0..2100.0).contains(&high) && high % 100.0 == low
    }

    pub(crate) fn equals(&self, other: &Self) -> bool {
        (self.value - other.value).abs() <= 1e-9 * self.value
    }

    /// Whether the two differ only by a power of ten.
    pub(crate) fn has_digits_of(&self, other: &Self) -> bool {
        let power = (self.value / other.value).log10();
        (power - power.round()).abs() < 1e-9
    }
}

/// The quantities of a sentence, in order. One word may hold several, as `23:45` does.
pub(crate) fn quantities(sentence: &Sentence) -> Vec<Quantity> {
    let mut all: Vec<Quantity> = Vec::new();
    for (at, token) in sentence.tokens.iter().enumerate() {
        let hyphenated = |end: usize| end + 1 == at && sentence.tokens[end].norm == "-";
        let last = all.last_mut().filter(|last| last.span.end == at || hyphenated(last.span.end));
        let values = values(token);
        match (last, scale(&token.norm), &values[..]) {
            (Some(last), Some(scale), _) => {
                (last.value, last.span.end) = (last.value * scale, at + 1)
            }
            // "Twenty five", "two hundred fifty" and 二十 五 are one number each.
            (Some(last), _, &[(value, false)])
                if !last.in_digits && continues(last.value, value) =>
            {
                (last.value, last.span.end) = (last.value + value, at + 1);
            }
            (_, Some(value), []) => {
                all.push(Quantity { span: Span::word(at), value, in_digits: false })
            }
            _ => all.extend(values.into_iter().map(|(value, in_digits)| Quantity {
                span: Span::word(at),
                value,
                in_digits,
            })),
        }
    }
    all
}

fn continues(sum: f64, value: f64) -> bool {
    sum >= 20.0 && sum % 10.0 == 0.0 && value < 10.0
        || sum >= 100.0 && sum % 100.0 == 0.0 && value < 100.0
}

/// What a word multiplies the number before it by.
fn scale(word: &str) -> Option<f64> {
    Some(
        match word.trim_start_matches(['多', '余']).trim_end_matches(['多', '余', '人', '元', '年'])
        {
            "dozen" => 12.0,
            "hundred" | "百" => 1e2,
            "thousand" | "千" => 1e3,
            "万" => 1e4,
            "million" | "百万" => 1e6,
            "千万" => 1e7,
            "亿" => 1e8,
            "billion" | "bn" => 1e9,
            "trillion" | "万亿" => 1e12,
            _ => return None,
        },
    )
}

/// The numbers in a word, each with whether it is in digits.
fn values(token: &Token) -> Vec<(f64, bool)> {
    let word = token.norm.as_str();
    if word.contains(|c: char| c.is_ascii_digit()) {
        let inside = |c: char| c.is_ascii_digit() || ".,十百千万亿".contains(c);
        let runs = word.split(|c| !inside(c)).map(|run| run.trim_matches(['.', ',']));
        let suffix = word.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        let factor = scale(suffix).unwrap_or(1.0);
        // The zeros of "7:00" say nothing.
        let numbers = runs.filter(|run| *run != "00").filter_map(Number::of);
        return numbers.map(|number| (number.value() * factor, true)).collect();
    }
    let named = match word {
        "twice" | "both" | "double" | "couple" | "俩" | "双" => Some(2.0),
        "half" | "半" | "一半" => Some(0.5),
        "decade" => Some(10.0),
        "星期天" | "星期日" | "周日" | "礼拜天" => Some(7.0),
        _ => (1..).zip(WEEKDAYS).find(|(_, day)| word.starts_with(day)).map(|(n, _)| f64::from(n)),
    };
    if let Some(value) = named.or_else(|| Number::of(word).map(Number::value)) {
        return vec![(value, false)];
    }
    let counts =
        token.upos == "NUM" || ["星期", "周", "礼拜"].iter().any(|day| word.starts_with(day));
    // A numeral with its measure word, as in 三天, but no idiom that starts with one.
    let measured = word.trim_start_matches(|c| NUMERALS.contains(c)).chars().count() == 1
        && !word.starts_with('一')
        && token.upos == "NOUN";
    if word.is_ascii() || !counts && !measured {
        return Vec::new();
    }
    let runs = word.trim_start_matches("百分之").split(|c| !NUMERALS.contains(c));
    runs.filter_map(Number::of).map(|number| (number.value(), false)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_across_words_and_within_them() {
        for (text, expected) in [
            ("3.5 million", &[3.5e6][..]),
            ("350 多万", &[3.5e6]),
            ("$1.2bn", &[1.2e9]),
            ("twenty - five or two hundred fifty", &[25.0, 250.0]),
            ("a million", &[1e6]),
            ("23:45 to 7:00", &[23.0, 45.0, 7.0]),
            ("£15,001-£19,999", &[15001.0, 19999.0]),
            ("星期五 Friday 九月", &[5.0, 5.0, 9.0]),
            ("一起 十分 may", &[]),
        ] {
            let found = quantities(&Sentence::from_tokens("en", text.split(' ')));
            assert_eq!(Vec::from_iter(found.iter().map(|q| q.value.round())), expected, "{text}");
        }
    }
}
