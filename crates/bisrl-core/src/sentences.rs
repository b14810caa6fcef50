//! Finds the sentences in a line of words.

use std::ops::Range;

use crate::{Profile, Token};

/// Longer sentences are cut, at a clause mark if there is one in their second half.
pub const MAX_SENTENCE_WORDS: usize = 200;
/// A bracket or quote that does not close within this many words holds nothing together.
const LONGEST_ASIDE: usize = 80;

/// The sentences of some words, none of them empty.
pub fn sentences(tokens: &[Token], profile: &Profile) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    let mut start = 0;
    while start < tokens.len() {
        let rest = &tokens[start..tokens.len().min(start + MAX_SENTENCE_WORDS + 1)];
        let length = first_end(rest, profile).unwrap_or_else(|| {
            let mark = |&end: &usize| profile.is_clause_mark(&rest[end - 1].norm);
            let cut = || {
                (MAX_SENTENCE_WORDS / 2..=MAX_SENTENCE_WORDS)
                    .rev()
                    .find(mark)
                    .unwrap_or(MAX_SENTENCE_WORDS)
            };
            if rest.len() > MAX_SENTENCE_WORDS { cut() } else { rest.len() }
        });
        sentences.push(start..start + length);
        start += length;
    }
    sentences
}

/// Where the first sentence ends, if another follows it.
fn first_end(tokens: &[Token], profile: &Profile) -> Option<usize> {
    let mut at = 0;
    while at < tokens.len() {
        // An aside inside a sentence is passed over, but its last mark may end the sentence too.
        let close = if at > 0 { closing(tokens, at) } else { None };
        let mark = close.map_or(at, |close| close - 1);
        at = close.unwrap_or(at) + 1;
        if mark == 0 || !is_final(tokens, mark, profile) {
            continue;
        }
        let trailing = tokens[at..].iter().zip(at..).take_while(|&(_, at)| trails(tokens, at));
        at += trailing.count();
        let next = tokens[at..].iter().find(|token| token.norm.contains(char::is_alphanumeric))?;
        let enclosed = tokens[mark + 1..at].iter().any(|token| is_closer(&token.norm));
        let continued = matches!(&*tokens[at].norm, "," | ";" | ":" | "、")
            || enclosed && next.norm.starts_with(char::is_lowercase)
            || enclosed && close.is_none() && is_attribution(tokens, mark, at, profile)
            || close.is_some_and(|close| {
                tokens[close].norm != "\"" || !matches!(&*tokens[mark].norm, "." | "。")
            }) && !next.norm.starts_with(char::is_uppercase);
        if !continued {
            return Some(at);
        }
    }
    None
}

/// Whether the words from `next` may say who spoke the quotation that ends at `mark`.
fn is_attribution(tokens: &[Token], mark: usize, next: usize, profile: &Profile) -> bool {
    tokens[next - 1].norm == "\"" && (!profile.spaced || tokens[mark].norm != ".")
}

/// Whether a word is a mark that ends a sentence, and no part of an abbreviation or a number.
fn is_final(tokens: &[Token], at: usize, profile: &Profile) -> bool {
    let mark = &*tokens[at].norm;
    if mark != "." {
        return !mark.is_empty() && mark.chars().all(|c| matches!(c, '!' | '?' | '。' | '।' | '؟'));
    }
    let Some(next) = tokens.get(at + 1) else { return true };
    let before = &*tokens[at - 1].norm;
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let same = |word: &str| word.eq_ignore_ascii_case(before);
    let mut letters = before.rsplit('.').next().unwrap_or_default().chars();
    let initial = letters.next().is_some_and(|c| c.is_uppercase() || c.is_lowercase())
        && letters.next().is_none()
        && before != "I";
    let touching = tokens[at].offset.end == next.offset.start;
    !(initial
        || before == "."
        || next.norm == "."
        || !profile.spaced && touching
        || is_number(before) && (at == 1 || is_number(&next.norm))
        || profile.abbreviations().any(same)
        || is_number(&next.norm) && profile.number_abbreviations().any(same))
}

/// Whether a word after a final mark still belongs to that mark's sentence.
fn trails(tokens: &[Token], at: usize) -> bool {
    match &*tokens[at].norm {
        quote @ ("\"" | "'") => tokens[..at].iter().filter(|t| t.norm == quote).count() % 2 == 1,
        word => is_closer(word) || matches!(word, "!" | "?" | "。"),
    }
}

fn is_closer(word: &str) -> bool {
    matches!(word, "\"" | "'" | ")" | "]" | "》" | "】" | "»")
}

/// If word `at` opens a bracket or a quotation, the word that closes it.
fn closing(tokens: &[Token], at: usize) -> Option<usize> {
    let closer = match &*tokens[at].norm {
        "(" => ")",
        "[" => "]",
        "《" => "》",
        "【" => "】",
        "«" => "»",
        "\"" if !trails(tokens, at) => "\"",
        _ => return None,
    };
    (at + 1..tokens.len()).take(LONGEST_ASIDE).find(|&close| tokens[close].norm == closer)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected sentences have ` | ` between them.
    fn check(lang: &str, expected: &str) {
        let words: Vec<_> = expected.split(' ').filter(|&word| word != "|").collect();
        let line = crate::Sentence::from_tokens(lang, words.iter().copied());
        let found = sentences(&line.tokens, line.profile());
        let found: Vec<_> = found.into_iter().map(|range| words[range].join(" ")).collect();
        assert_eq!(found.join(" | "), expected);
    }

    #[test]
    fn final_marks_end_sentences() {
        check("en", "It rained . | Did it ? ! | yes . | we left .");
        check("zh", "下雨 了 。 | 真的 吗 ? | 走 吧");
    }

    #[test]
    fn abbreviations_initials_and_decimals_do_not() {
        check(
            "en",
            "Dr . J . Lee of the U.S . Navy paid 3 . 5 dollars for No . 7 . | So did I . | Good",
        );
        check("en", "1 . Wait . . . then stir .");
    }

    #[test]
    fn quotations_stay_with_their_speakers() {
        check(
            "en",
            "\" Why ? \" Ann asked . | He said \" Go . Run . \" | She ran . | \" Good . \" | Then rain",
        );
        check("zh", "\" 走 吧 。 \" 他 说 。 | 她 说 : \" 好 。 走 。 \" | 天 黑 了");
        check("zh", "他 读 《 谁 ? 》 这 本 书 。");
    }

    #[test]
    fn an_endless_line_is_cut_at_a_comma() {
        let line =
            crate::Sentence::from_tokens("en", ["a", "b", "c", "d", "e", "f", ","].repeat(50));
        assert_eq!(sentences(&line.tokens, line.profile()), [0..196, 196..350]);
    }
}
