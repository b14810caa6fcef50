//! Numbers in digits, Chinese numerals and English words.

/// A number as its significant digits and their power of ten. Languages group digits unlike, so
/// "3.5 million" and "350 万" share only the digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Number {
    pub(crate) digits: u64,
    pub(crate) exponent: i32,
}

impl Number {
    /// The number that a word is or starts with: `1,200`, `21st`, `第三`, `九月`, `September`.
    pub fn of(word: &str) -> Option<Self> {
        let word = word.trim_start_matches(['第', '$', '£', '€', '¥']);
        if word.len() > 48 {
            return None;
        }
        match word.chars().next()? {
            '0'..='9' => in_digits(word),
            'A'..='z' => in_english(word).map(|value| Self::new(value, 0)),
            _ => in_chinese(word).map(|value| Self::new(value, 0)),
        }
    }

    /// The number's value.
    pub fn value(self) -> f64 {
        self.digits as f64 * 10f64.powi(self.exponent)
    }

    fn new(mut digits: u64, mut exponent: i32) -> Self {
        while digits > 0 && digits.is_multiple_of(10) {
            (digits, exponent) = (digits / 10, exponent + 1);
        }
        Self { digits, exponent }
    }
}

fn in_digits(word: &str) -> Option<Number> {
    let (mut digits, mut exponent, mut fraction) = (0u64, 0, false);
    for character in word.chars() {
        if let Some(digit) = character.to_digit(10) {
            digits = digits.checked_mul(10)?.checked_add(digit.into())?;
            exponent -= i32::from(fraction);
        } else if let Some(power) = chinese_power(character) {
            exponent += power as i32;
        } else if character == '.' {
            fraction = true;
        } else if character != ',' {
            break;
        }
    }
    Some(Number::new(digits, exponent))
}

fn chinese_power(character: char) -> Option<u32> {
    match character {
        '十' => Some(1),
        '百' => Some(2),
        '千' => Some(3),
        '万' => Some(4),
        '亿' => Some(8),
        _ => None,
    }
}

fn chinese_digit(character: char) -> Option<u64> {
    match character {
        '零' | '〇' => Some(0),
        '两' => Some(2),
        _ => (1..).zip("一二三四五六七八九".chars()).find(|(_, c)| *c == character).map(|(n, _)| n),
    }
}

fn in_chinese(word: &str) -> Option<u64> {
    let numeral = word.trim_end_matches(['年', '月', '份', '日', '号', '个', '多', '余']);
    // The myriads so far, the part below a myriad, and the digits that await their unit.
    let (mut myriads, mut section, mut run) = (0u64, 0u64, 0u64);
    for character in numeral.chars() {
        match chinese_power(character).map(|power| 10u64.pow(power)) {
            None => run = run.checked_mul(10)?.checked_add(chinese_digit(character)?)?,
            Some(unit @ ..=1000) => {
                (section, run) = (section.checked_add(run.max(1).checked_mul(unit)?)?, 0);
            }
            Some(unit) => {
                let (above, below) = if myriads < unit { (0, myriads) } else { (myriads, 0) };
                let count = section.checked_add(run)?.checked_add(below)?.max(1);
                (myriads, section, run) = (above.checked_add(count.checked_mul(unit)?)?, 0, 0);
            }
        }
    }
    myriads.checked_add(section)?.checked_add(run).filter(|_| !numeral.is_empty())
}

fn in_english(word: &str) -> Option<u64> {
    let mut buffer = [0; 10];
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word.as_bytes());
    // The capital tells the months from the verbs.
    if !matches!(word, "May" | "March") {
        lower.make_ascii_lowercase();
    }
    Some(match &*lower {
        b"one" | b"first" | b"january" => 1,
        b"two" | b"second" | b"february" => 2,
        b"three" | b"third" | b"March" => 3,
        b"four" | b"fourth" | b"april" => 4,
        b"five" | b"fifth" | b"May" => 5,
        b"six" | b"sixth" | b"june" => 6,
        b"seven" | b"seventh" | b"july" => 7,
        b"eight" | b"eighth" | b"august" => 8,
        b"nine" | b"ninth" | b"september" => 9,
        b"ten" | b"tenth" | b"october" => 10,
        b"eleven" | b"eleventh" | b"november" => 11,
        b"twelve" | b"twelfth" | b"december" => 12,
        b"thirteen" | b"thirteenth" => 13,
        b"fourteen" | b"fourteenth" => 14,
        b"fifteen" | b"fifteenth" => 15,
        b"sixteen" | b"sixteenth" => 16,
        b"seventeen" => 17,
        b"eighteen" | b"eighteenth" => 18,
        b"nineteen" | b"nineteenth" => 19,
        b"twenty" | b"twentieth" => 20,
        b"thirty" => 30,
        b"forty" => 40,
        b"fifty" => 50,
        b"sixty" => 60,
        b"seventy" => 70,
        b"eighty" => 80,
        b"ninety" => 90,
        b"hundred" => 100,
        b"thousand" => 1000,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_number_are_equal() {
        for (left, right) in [
            ("3,500,000", "350万"),
            ("1.2亿", "一亿两千万"),
            ("2018", "二〇一八年"),
            ("21st", "第二十一"),
            ("September", "九月"),
            ("105", "一百零五"),
            ("Twelve", "十二"),
            ("1000000000000", "一万亿"),
        ] {
            assert!(Number::of(left).is_some(), "{left}");
            assert_eq!(Number::of(left), Number::of(right), "{left}");
        }
    }

    #[test]
    fn other_words_and_overflows_are_no_numbers() {
        for word in
            ["", "may", "一起", "年", "99999999999999999999999", "九九九九九九九九九九九九九九九亿"]
        {
            assert_eq!(Number::of(word), None, "{word}");
        }
    }
}
