//! Cuts text into atoms: the pieces that no word boundary falls inside.

use bisrl_core::{Markup, Span};

use crate::table::extend_key;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A run of letters of a script that is written with spaces.
    Letters,
    /// One character of a script that is written without.
    Ideograph,
    /// Digits, with their decimal point and thousands separators.
    Number,
    /// A web or mail address, an emoji, a placeholder or a piece of a tag. It is always a word of its own.
    Whole,
    /// A punctuation mark or symbol, or a run of one.
    Mark,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Atom {
    pub(super) span: Span,
    pub(super) kind: Kind,
    /// The hash of its text in lower case.
    pub(super) key: u64,
    /// Whether it touches the atom before it.
    pub(super) glued: bool,
}

impl Atom {
    pub(super) fn new(text: &[char], span: Span, kind: Kind, glued: bool) -> Self {
        Self { span, kind, glued, key: text[span.range()].iter().copied().fold(0, extend_key) }
    }

    /// Whether it is always a word of its own, in a language without spaces.
    pub(super) fn stands_alone(&self, text: &[char]) -> bool {
        match self.kind {
            Kind::Mark => !".-/%·':&+$£°".contains(text[self.span.start]),
            kind => kind == Kind::Whole,
        }
    }
}

/// The smallest units of a text without spaces, each with whether it may continue a word. They are
/// its atoms, but Latin letters and digits that touch stay together.
pub(crate) fn units(text: &[char]) -> Vec<(Span, bool)> {
    let (mut units, mut after_alone) = (Vec::<(Span, bool)>::with_capacity(text.len()), true);
    for atom in atoms(text, false) {
        let alone = atom.stands_alone(text);
        let joinable = atom.glued && !alone && !after_alone;
        let latin = |at: usize| text[at].is_ascii_alphanumeric();
        match units.last_mut() {
            Some((unit, _)) if joinable && latin(unit.end - 1) && latin(atom.span.start) => {
                unit.end = atom.span.end
            }
            _ => units.push((atom.span, joinable)),
        }
        after_alone = alone;
    }
    units
}

/// The atoms of normalised text. Without `spaced`, most scripts have an atom for each character.
pub(super) fn atoms(text: &[char], spaced: bool) -> Vec<Atom> {
    let mail = text.contains(&'@');
    let mut atoms = Vec::with_capacity(if spaced { text.len() / 4 } else { text.len() });
    let (mut at, mut glued, mut markup_end) = (0, false, 0);
    while let Some(&first) = text.get(at) {
        if is_gap(first) {
            (at, glued) = (at + 1, false);
            continue;
        }
        let rest = &text[at..];
        if at >= markup_end
            && let Some((_, length)) = Markup::at(text, at)
        {
            markup_end = at + length;
        }
        let markup = (at < markup_end).then(|| run(&text[at..markup_end], |c| !is_gap(c)));
        let (kind, length) = match markup.or_else(|| address(rest, mail)) {
            Some(length) => (Kind::Whole, length),
            None => plain(rest, spaced),
        };
        let end = at + length + run(&rest[length..], is_combining);
        atoms.push(Atom::new(text, Span::new(at, end), kind, glued));
        (at, glued) = (end, true);
    }
    atoms
}

fn plain(text: &[char], spaced: bool) -> (Kind, usize) {
    let first = text[0];
    let letter = |c: char| {
        c.is_ascii_alphabetic()
            || !c.is_ascii() && (spaced || is_spaced(c)) && (c.is_alphabetic() || is_combining(c))
    };
    match first {
        '0'..='9' => (Kind::Number, number(text)),
        '\u{4e00}'..='\u{9fff}' if !spaced => (Kind::Ideograph, 1),
        _ if letter(first) => (Kind::Letters, run(text, letter)),
        _ if is_emoji(first) => (Kind::Whole, emoji(text)),
        _ if first.is_alphanumeric() => (Kind::Ideograph, 1),
        '!' | '?' => (Kind::Mark, run(text, |c| matches!(c, '!' | '?'))),
        '.' | '-' | '—' | '…' | '*' | '=' | '_' | '~' | '+' | '<' | '>' | '#' | '$' | '`' => {
            // In `<<b>`, the run stops before the tag.
            (
                Kind::Mark,
                (1..text.len())
                    .find(|&at| text[at] != first || Markup::at(text, at).is_some())
                    .unwrap_or(text.len()),
            )
        }
        _ => (Kind::Mark, 1),
    }
}

fn run(text: &[char], belongs: impl Fn(char) -> bool) -> usize {
    text.iter().position(|&c| !belongs(c)).unwrap_or(text.len())
}

fn number(text: &[char]) -> usize {
    let digits = |from: usize| run(&text[from..], |c| c.is_ascii_digit());
    let mut end = digits(0);
    let grouped = end <= 3;
    loop {
        match text.get(end) {
            Some('.') if digits(end + 1) > 0 => end += 1 + digits(end + 1),
            Some(',') if grouped && digits(end + 1) == 3 => end += 4,
            _ => return end,
        }
    }
}

/// The length of the web or mail address that starts the text, if one does.
fn address(text: &[char], mail: bool) -> Option<usize> {
    const LONGEST_NAME: usize = 64;
    let starts = |prefix: &str| {
        text.len() > prefix.len()
            && prefix.chars().zip(text).all(|(own, c)| own.eq_ignore_ascii_case(c))
            && text[prefix.len()].is_ascii_alphanumeric()
    };
    if !text[0].is_ascii_alphanumeric() {
        return None;
    }
    let in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-' | '+');
    let name = run(&text[..text.len().min(LONGEST_NAME)], in_name);
    let length = if matches!(text[0].to_ascii_lowercase(), 'h' | 'f' | 'w')
        && ["http://", "https://", "ftp://", "www."].into_iter().any(starts)
        || text.get(name) == Some(&'/') && is_host(&text[..name])
    {
        run(text, |c| c.is_ascii_graphic() && !"\"<>()[],".contains(c))
    } else if mail {
        let ['@', host @ ..] = &text[name..] else { return None };
        host.first().filter(|c| c.is_ascii_alphanumeric())?;
        name + 1 + run(host, in_name)
    } else {
        return None;
    };
    text[..length].iter().rposition(|&c| c.is_ascii_alphanumeric() || c == '/').map(|last| last + 1)
}

/// Whether a name ends as a host's does: in a full stop and two or three small letters.
fn is_host(name: &[char]) -> bool {
    let letters = name.iter().rev().take_while(|c| c.is_ascii_lowercase()).count();
    (2..=3).contains(&letters) && name.len() > letters + 2 && name[name.len() - letters - 1] == '.'
}

/// The length of an emoji with its skin tone, or of a flag, or of several joined into one.
fn emoji(text: &[char]) -> usize {
    let is_flag = |c: &char| matches!(c, '\u{1f1e6}'..='\u{1f1ff}');
    let mut end = if is_flag(&text[0]) && text.get(1).is_some_and(is_flag) { 2 } else { 1 };
    while let Some(&next) = text.get(end)
        && (is_combining(next) || text[end - 1] == '\u{200d}' && is_emoji(next))
    {
        end += 1;
    }
    end
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c.is_control()
}

fn is_spaced(c: char) -> bool {
    c < '\u{e00}' || matches!(c, '\u{1e00}'..='\u{1fff}' | '\u{ac00}'..='\u{d7af}')
}

fn is_emoji(c: char) -> bool {
    matches!(c, '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
}

/// Accents, viramas, joiners, variation selectors, skin tones and emoji tags.
fn is_combining(c: char) -> bool {
    !c.is_ascii()
        && (matches!(c, '\u{300}'..='\u{36f}' | '\u{200c}' | '\u{200d}' | '\u{20e3}')
            || matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}' | '\u{e0020}'..='\u{e01ef}')
            || matches!(c, '\u{900}'..='\u{d7f}') && matches!(u32::from(c) & 0x7f, 0x3c | 0x4d))
}
