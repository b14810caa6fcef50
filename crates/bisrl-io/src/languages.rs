//! The names that headers, keys and tags give to languages.

use crate::script::Script::{self, Arabic, Cyrillic, Han, Hangul, Kana, Latin};

/// The codes and names of some languages, and the scripts that they are written in. Any other goes
/// by the code that the user gives.
const KNOWN: [(&str, &[Script]); 17] = [
    ("zh zho chi cmn cn chinese mandarin 中文 汉语 漢語 简体中文 繁體中文 华语 華語", &[Han]),
    ("en eng english 英文 英语 英語", &[Latin]),
    ("ar ara arabic", &[Arabic]),
    ("de deu ger german deutsch", &[Latin]),
    ("es spa spanish español", &[Latin]),
    ("fi fin finnish", &[Latin]),
    ("fr fra fre french français", &[Latin]),
    ("id ind indonesian", &[Latin]),
    ("it ita italian italiano", &[Latin]),
    ("ja jpn japanese 日本語 日语 日文", &[Kana, Han]),
    ("ko kor korean 한국어 韩语 韩文", &[Hangul]),
    ("nl nld dutch", &[Latin]),
    ("pl pol polish", &[Latin]),
    ("pt por portuguese português", &[Latin]),
    ("ru rus russian русский", &[Cyrillic]),
    ("tr tur turkish", &[Latin]),
    ("vi vie vietnamese", &[Latin]),
];

/// What the two sides are called where their languages are not named.
const SIDES: [&str; 2] = [
    "source src original text sentence sentence1 v1 hypothesis hyp mt 原文",
    "target tgt trg translation sentence2 v2 reference ref 译文 譯文",
];

/// Words that may stand beside a name, as in `source_text` and `Chinese (Simplified)`.
const QUALIFIERS: &str = "text txt sentence sentences sent segment seg tok raw mt ref hyp \
    simplified traditional hans hant latn cyrl arab";

fn among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// The words of a label or the subtags of a tag, in lower case.
fn words(label: &str) -> Vec<String> {
    let words = label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

fn code(tag: &str) -> String {
    words(tag).into_iter().next().unwrap_or_default()
}

fn known(tag: &str) -> Option<(&'static str, &'static [Script])> {
    let code = code(tag);
    KNOWN.into_iter().find(|(names, _)| among(&code, names))
}

/// The scripts that a language is written in; none if it is not known.
pub(crate) fn scripts(lang: &str) -> &'static [Script] {
    known(lang).map_or(&[], |(_, scripts)| scripts)
}

/// Whether two tags, such as `zh-Hans-CN` and `zho`, are of one language.
pub(crate) fn same(tag: &str, lang: &str) -> bool {
    known(lang).map_or_else(|| code(tag) == code(lang), |(names, _)| among(&code(tag), names))
}

/// Whether a header's label, such as `zh-CN`, `en_text` or `Chinese (Simplified)`, has one of the
/// names. `en_url` and `src_lang` have none, unless the table has no column to `spare` for such.
fn has_name(label: &str, names: &str, spare: bool) -> bool {
    let label = label.trim();
    if label.len() > 40 || label.ends_with(['.', '!', '?', '。', '！', '？']) {
        return false;
    }
    let is_region = |word: &String| match word.as_bytes() {
        [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] => true,
        [_, _] => word != "id",
        other => !spare && other.len() <= 4,
    };
    // A region is set off by a hyphen, an underscore or brackets, and never by a space.
    let (name, regions) = label.split_once(['-', '_', '(', '（']).unwrap_or((label, ""));
    let [mut all, mut regions] = [label, regions].map(words);
    all.retain(|word| !among(word, QUALIFIERS));
    regions.retain(|word| !among(word, QUALIFIERS));
    among(&name.trim().to_lowercase(), names) && regions.iter().all(is_region)
        || matches!(&all[..], [word] if among(word, names))
}

fn is_traditional(words: &[String]) -> bool {
    let has = |list| words.iter().any(|word| among(word, list));
    has("hant traditional 繁體中文") || has("tw hk mo") && !has("hans")
}

/// For each language, the place of a label of its own that `names` it. The same script is
/// preferred, then the same tag, then a longer one.
fn choose(
    labels: &[&str],
    langs: &[&str],
    names: impl Fn(&str, &str) -> bool,
) -> Vec<Option<usize>> {
    let mut found: Vec<Option<usize>> = Vec::new();
    for lang in langs {
        let distance = |&at: &usize| {
            let [label, lang] = [labels[at], lang].map(words);
            let script = is_traditional(&label) != is_traditional(&lang);
            (script, label != lang, !label.starts_with(&lang))
        };
        let free = (0..labels.len()).filter(|&at| !found.contains(&Some(at)));
        found.push(free.filter(|&at| names(labels[at], lang)).min_by_key(distance));
    }
    found
}

/// For each language, the place of its tag.
pub(crate) fn by_tag(tags: &[&str], langs: &[&str]) -> Vec<Option<usize>> {
    choose(tags, langs, same)
}

/// The column of each language, if these labels are a header.
pub(crate) fn columns(labels: &[&str], langs: &[&str]) -> Option<Vec<usize>> {
    let spare = labels.iter().filter(|label| !label.is_empty()).count() > langs.len();
    let names = |label: &str, lang: &str| {
        label.eq_ignore_ascii_case(lang)
            || has_name(label, known(lang).map_or(&code(lang), |(names, _)| names), spare)
    };
    choose(labels, langs, names).into_iter().collect::<Option<_>>().or_else(|| {
        let side = |names| {
            let named = (0..labels.len()).filter(|&at| has_name(labels[at], names, spare));
            // Beside `text`, `source` is more likely to say where the text came from.
            named.min_by_key(|&at| langs.len() == 1 && labels[at] != "text")
        };
        SIDES.into_iter().take(langs.len()).map(side).collect()
    })
}
