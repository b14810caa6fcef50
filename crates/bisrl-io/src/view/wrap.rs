//! Fits text into a terminal's columns.

use std::ops::Range;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The text without the characters that would move the cursor, recolour the terminal or reorder
/// the rest of the line.
pub(super) fn harmless(text: &str) -> String {
    let safe = |c: char| match c {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(safe).collect()
}

/// Splits text into lines of at most `width` columns, as ranges of its bytes. Only one character
/// can be wider.
pub(super) fn wrap(text: &str, width: usize) -> Vec<Range<usize>> {
    let text = text.trim_end_matches(' ');
    let (mut lines, mut rest) = (Vec::new(), text.trim_start_matches(' '));
    while !rest.is_empty() {
        let (line, after) = rest.split_at(line_end(rest, width));
        let start = text.len() - rest.len();
        lines.push(start..start + line.trim_end_matches(' ').len());
        rest = after.trim_start_matches(' ');
    }
    lines
}

/// The last good place to end the first line or, failing that, the last possible one.
fn line_end(text: &str, width: usize) -> usize {
    let (mut good, mut possible, mut used, mut previous) = (None, 0, 0, ' ');
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        // Accents, joiners and skin tones are parts of the character before them.
        let joined = c.width() == Some(0)
            || previous == '\u{200d}' && c != ' '
            || matches!(c, '\u{1f3fb}'..='\u{1f3ff}');
        if at > 0 && !joined {
            used += text[possible..at].width();
            if used > width {
                return good.unwrap_or(if possible == 0 { at } else { possible });
            }
            possible = at;
            good = may_break(previous, c).then_some(at).or(good);
        }
        previous = c;
    }
    text.len()
}

/// Lines break at spaces and beside wide characters, but not inside punctuation's reach.
fn may_break(before: char, after: char) -> bool {
    let wide = [before, after].iter().any(|c| c.width() == Some(2));
    let held = "（《「『“‘([".contains(before) || "，。、；：？！）》」』”’,.)]".contains(after);
    before == ' ' || after == ' ' || wide && !held
}

#[cfg(test)]
mod tests {
    fn wrap(text: &str, width: usize) -> Vec<&str> {
        super::wrap(text, width).into_iter().map(|line| &text[line]).collect()
    }

    #[test]
    fn lines_break_between_words_and_characters() {
        assert_eq!(wrap("owls hunt at night", 9), ["owls hunt", "at night"]);
        assert_eq!(wrap("猫头鹰夜里捕食", 7), ["猫头鹰", "夜里捕", "食"]);
        assert_eq!(wrap("猫吃鱼。好", 6), ["猫吃", "鱼。好"]);
        assert_eq!(wrap("nightingale", 5), ["night", "ingal", "e"]);
    }

    #[test]
    fn a_character_is_never_cut() {
        assert_eq!(wrap("猫鱼", 1), ["猫", "鱼"]);
        assert_eq!(wrap("e\u{301}e\u{301}", 1), ["e\u{301}", "e\u{301}"]);
        assert_eq!(wrap("👩🏽‍🚀👩🏽‍🚀", 3), ["👩🏽‍🚀", "👩🏽‍🚀"]);
    }
}
