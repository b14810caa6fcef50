//! The names that headers, keys and tags give to languages.

/// The codes and names of some languages. Any other goes by the code that the user gives.
const NAMES: [&str; 12] = [
    "zh zho chi cmn cn chinese mandarin 中文 汉语 漢語 简体中文 繁體中文 华语 華語",
    "en eng english 英文 英语 英語",
    "ar ara arabic",
    "de deu ger german deutsch",
    "es spa spanish español",
    "fr fra fre french français",
    "it ita italian italiano",
    "ja jpn japanese 日本語 日语 日文",
    "ko kor korean 한국어 韩语 韩文",
    "pt por portuguese português",
    "ru rus russian русский",
    "vi vie vietnamese",
];

/// What the two sides are called where their languages are not named.
const SIDES: [&str; 2] = [
    "source src original text sentence sentence1 hypothesis hyp mt 原文",
    "target tgt trg translation sentence2 reference ref 译文 譯文",
];

/// Words that may stand beside a name, as in `source_text` and `Chinese (Simplified)`.
const QUALIFIERS: &str = "text sentence sentences segment simplified traditional";

fn among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn words(label: &str) -> Vec<&str> {
    label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

/// Whether a label, such as `zh-CN`, `en_text` or `Chinese (Simplified)`, has one of the names.
fn has_name(label: &str, names: &str) -> bool {
    let label = label.trim().to_lowercase();
    if label.len() > 40 || label.ends_with(['.', '!', '?', '。', '！', '？']) {
        return false;
    }
    // A region or script is set off by a hyphen, an underscore or brackets, and never by a space.
    let (name, subtags) = label.split_once(['-', '_', '(', '（']).unwrap_or((&label, ""));
    let region = words(subtags).iter().all(|tag| matches!(tag.len(), 2..=4) && *tag != "id");
    let mut words = words(&label);
    words.retain(|word| !among(word, QUALIFIERS));
    region && among(name.trim(), names) || matches!(words[..], [word] if among(word, names))
}

/// Whether a label names the language with this tag, in any of its regions.
pub(crate) fn names(label: &str, lang: &str) -> bool {
    let code = lang.split(['-', '_']).next().unwrap_or_default().to_lowercase();
    let known = NAMES.into_iter().find(|names| among(&code, names));
    label.eq_ignore_ascii_case(lang) || has_name(label, known.unwrap_or(&code))
}

/// For each language, the place of a label of its own that names it. An exact tag is preferred.
pub(crate) fn by_language(labels: &[&str], langs: &[&str]) -> Vec<Option<usize>> {
    let mut found: Vec<Option<usize>> = Vec::new();
    for lang in langs {
        let free = (0..labels.len()).filter(|&at| !found.contains(&Some(at)));
        let named = free.filter(|&at| names(labels[at], lang));
        found.push(named.min_by_key(|&at| !labels[at].eq_ignore_ascii_case(lang)));
    }
    found
}

/// The column of each language, if these labels are a header.
pub(crate) fn columns(labels: &[&str], langs: &[&str]) -> Option<Vec<usize>> {
    by_language(labels, langs).into_iter().collect::<Option<_>>().or_else(|| {
        let side = |names| {
            let named = (0..labels.len()).filter(|&at| has_name(labels[at], names));
            // Beside `text`, `source` is more likely to say where the text came from.
            named.min_by_key(|&at| langs.len() == 1 && labels[at] != "text")
        };
        SIDES.into_iter().take(langs.len()).map(side).collect()
    })
}
