//! What stands in text but is no word: bullets, tags, footnote marks and placeholders.

use crate::{Sentence, Span};

/// The most characters in one tag or placeholder.
const LONGEST: usize = 200;

/// A kind of token that is no word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    /// A bullet, an HTML or subtitle tag, or a footnote mark: the sentence is whole without it.
    Decoration,
    /// What a program will replace with a word, such as `{count}` or `%s`.
    Placeholder,
}

impl Markup {
    /// Whether markup can start with this character.
    #[inline]
    fn may_start(first: char) -> bool {
        matches!(first, '<' | '{' | '[' | '%' | '$') || !first.is_ascii() && is_bullet(first)
    }

    /// The markup that starts at character `at` of normalised text, and its length.
    #[inline]
    pub fn at(text: &[char], at: usize) -> Option<(Self, usize)> {
        text.get(at).filter(|&&first| Self::may_start(first))?;
        let before = at.checked_sub(1).map_or(' ', |before| text[before]);
        let rest = &text[at..text.len().min(at + LONGEST)];
        match rest {
            ['<', ..] => Some((Self::Decoration, tag(rest)?)),
            ['{', '\\', ..] => Some((
                Self::Decoration,
                run(rest, |c| c != '}').checked_add(1).filter(|&n| n <= rest.len())?,
            )),
            ['[', ..] => Some((Self::Decoration, footnote(rest)?)),
            ['{', '{', ..] => Some((
                Self::Placeholder,
                braces(&rest[1..]).filter(|&n| rest.get(n + 1) == Some(&'}'))? + 2,
            )),
            ['{', ..] => Some((Self::Placeholder, braces(rest)?)),
            ['$' | '%', '{', ..] => Some((Self::Placeholder, braces(&rest[1..])? + 1)),
            ['%', ..] if !before.is_ascii_digit() => Some((Self::Placeholder, printf(rest)?)),
            // Between two letters, a dot parts the pieces of a name.
            [first, after @ ..] if is_bullet(*first) => {
                let inside =
                    before.is_alphanumeric() && after.first().is_some_and(|c| c.is_alphanumeric());
                (!inside).then_some((Self::Decoration, 1))
            }
            _ => None,
        }
    }
}

fn run(text: &[char], belongs: impl Fn(char) -> bool) -> usize {
    text.iter().position(|&c| !belongs(c)).unwrap_or(text.len())
}

fn is_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Geometric shapes, dingbat arrows and stars, and the notes that mark a song in subtitles.
fn is_bullet(c: char) -> bool {
    matches!(c, '•' | '‣' | '⁃' | '※' | '★' | '☆' | '♪' | '♫' | '✓' | '✔' | '❖' | '➢' | '➤' | '\u{f0b7}')
        // ○ also writes a zero in Chinese years.
        || matches!(c, '\u{25a0}'..='\u{25ff}') && c != '○'
}

/// `<i>`, `</i>`, `<br/>` or `<a href="x">`, but not the `<` of `a <b and c> d`.
fn tag(text: &[char]) -> Option<usize> {
    let start = if text.get(1) == Some(&'/') { 2 } else { 1 };
    text.get(start).filter(|c| c.is_ascii_alphabetic())?;
    let name = start + run(&text[start..], |c| is_name(c) || matches!(c, '-' | ':'));
    let end = name + run(&text[name..], |c| !matches!(c, '<' | '>'));
    let inside = &text[name..end];
    let plain = inside.iter().all(|c| matches!(c, ' ' | '/'))
        || inside.starts_with(&[' ']) && inside.contains(&'=');
    (plain && text.get(end) == Some(&'>')).then_some(end + 1)
}

/// `[3]`, `[3, 4]`, `[3-5]`, `[note 3]` or `[注3]`.
fn footnote(text: &[char]) -> Option<usize> {
    let labels: [&[char]; 2] = [&['n', 'o', 't', 'e'], &['注']];
    let start =
        1 + labels.iter().find(|label| text[1..].starts_with(label)).map_or(0, |label| label.len());
    let end =
        start + run(&text[start..], |c| c.is_ascii_digit() || matches!(c, ',' | '-' | '–' | ' '));
    let numbered = text[end - 1].is_ascii_digit()
        && !text[start..end].windows(4).any(|four| four.iter().all(char::is_ascii_digit));
    (numbered && text.get(end) == Some(&']')).then_some(end + 1)
}

/// `{}`, `{0}`, `{name}` or `{price:.2f}`.
fn braces(text: &[char]) -> Option<usize> {
    let end = 1 + run(&text[1..], |c| is_name(c) || matches!(c, '.' | ':' | '!' | '$' | '-'));
    (text.get(end) == Some(&'}')).then_some(end + 1)
}

/// `%s`, `%1$d`, `%.2f`, `%ld`, `%(name)s`, `%@` or `%1`.
fn printf(text: &[char]) -> Option<usize> {
    let mut end = 1;
    if text.get(end) == Some(&'(') {
        end += 1 + run(&text[end + 1..], is_name);
        end += usize::from(text.get(end) == Some(&')'));
    }
    let digits = run(&text[end..], |c| c.is_ascii_digit());
    end += run(&text[end..], |c| c.is_ascii_digit() || matches!(c, '$' | '.' | '-' | '+' | '#'));
    end += run(&text[end..], |c| matches!(c, 'l' | 'z')).min(2);
    let ends_at = |end: usize| text.get(end).is_none_or(|c| !c.is_ascii_alphanumeric());
    if text.get(end).is_some_and(|&c| "sdiufgxXcr@".contains(c)) && ends_at(end + 1) {
        return Some(end + 1);
    }
    (digits == 1 && text[1].is_ascii_digit() && ends_at(2)).then_some(2)
}

impl Sentence {
    /// The kind of markup that each token is, or is a piece of.
    pub fn markup(&self) -> Vec<Option<Markup>> {
        let mut kinds = vec![None; self.len()];
        if !self.tokens.iter().any(|token| token.norm.starts_with(Markup::may_start)) {
            return kinds;
        }
        let (mut text, mut spans, mut end) = (Vec::new(), Vec::with_capacity(self.len()), 0);
        for token in &self.tokens {
            text.extend((token.offset.start > end).then_some(' '));
            let start = text.len();
            text.extend(token.norm.chars());
            spans.push(Span::new(start, text.len()));
            end = token.offset.end;
        }
        let mut current = None;
        for (kind, span) in kinds.iter_mut().zip(spans) {
            current = current.filter(|&(_, end)| span.start < end);
            current = current.or_else(|| {
                Markup::at(&text, span.start).map(|(kind, length)| (kind, span.start + length))
            });
            *kind = current.filter(|&(_, end)| span.end <= end).map(|(kind, _)| kind);
        }
        kinds
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Option<(Markup, usize)> {
        Markup::at(&Vec::from_iter(text.chars()), 0)
    }

    #[test]
    fn markup_is_found_to_its_end() {
        let decorations =
            ["<i>", "</b>", "<br />", "<a href=\"x y\">", "{\\an8}", "[3]", "[1, 2]", "[注4]", "●"];
        let placeholders = [
            "{}",
            "{0}",
            "{price:.2f}",
            "{{user}}",
            "${HOME}",
            "%s",
            "%1$d",
            "%.2f",
            "%(name)s",
            "%ld",
            "%1",
        ];
        for (kind, examples) in
            [(Markup::Decoration, &decorations[..]), (Markup::Placeholder, &placeholders)]
        {
            for example in examples {
                assert_eq!(
                    found(&format!("{example} 和 s")),
                    Some((kind, example.chars().count())),
                    "{example}"
                );
            }
        }
    }

    #[test]
    fn plain_text_is_no_markup() {
        for text in [
            "<b and c>",
            "<3",
            "<",
            "[sic]",
            "[1998]",
            "[]",
            "[",
            "{a, b}",
            "{",
            "{\\",
            "% sure",
            "%so",
            "%(",
            "%",
            "$5",
            "%20",
        ] {
            assert_eq!(found(text), None, "{text}");
        }
        let name: Vec<_> = "安娜•李 50%s".chars().collect();
        assert_eq!((Markup::at(&name, 2), Markup::at(&name, 7)), (None, None));
    }

    #[test]
    fn every_piece_of_a_tag_is_markup() {
        let sentence = Sentence::from_tokens("en", ["<a", "id=\"1\">", "Open", "%s", "<i>it"]);
        let (decoration, placeholder) = (Some(Markup::Decoration), Some(Markup::Placeholder));
        assert_eq!(sentence.markup(), [decoration, decoration, None, placeholder, None]);
    }
}
