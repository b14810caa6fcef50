//! The words that negate.

use super::Profile;
use crate::Token;

/// Words are in lower case.
#[derive(Debug)]
pub(super) struct Negation {
    /// Words that negate the predicate that they modify.
    adverbs: &'static [&'static str],
    /// Words that negate a predicate from the start of one of its numbered arguments.
    determiners: &'static [&'static str],
    /// Words after which a negator denies nothing, as in "not only".
    emphatic: &'static [&'static str],
    /// Characters that negate the word that they start.
    prefixes: &'static str,
    /// Characters that may stand before such a prefix, as 从 does in 从未.
    intensifiers: &'static str,
    /// Characters that negate a predicate from inside, as 不 does in 找不到.
    infixes: &'static str,
    /// The starts of words that have such a character and deny nothing.
    lexicalised: &'static [&'static str],
    /// Lemmas that another language may render with a negator, and affixes such as `un-`.
    implicit: &'static str,
}

pub(super) const UNIVERSAL: Negation = Negation {
    adverbs: &[],
    determiners: &[],
    emphatic: &[],
    prefixes: "",
    intensifiers: "",
    infixes: "",
    lexicalised: &[],
    implicit: "",
};

pub(super) const ENGLISH: Negation = Negation {
    adverbs: &[
        "not", "n't", "n’t", "nt", "never", "cannot", "neither", "nor", "nowhere", "without",
    ],
    determiners: &["no", "none", "nobody", "noone", "nothing", "neither", "nowhere"],
    emphatic: &["only", "just", "merely", "matter", "doubt"],
    implicit: "un- in- im- ir- il- dis- non- -less hardly barely scarcely rarely seldom few little \
        fail refuse lack deny avoid prevent stop forbid prohibit ban miss lose unless until except \
        instead rather too only free ignore doubt out off wrong bad hate dislike disagree absent \
        absence regardless whether otherwise hard difficult yet short poor forget still",
    ..UNIVERSAL
};

#[rustfmt::skip]
pub(super) const CHINESE: Negation = Negation {
    adverbs: &["别", "別", "勿", "请勿", "切勿", "莫", "甭", "非", "并非", "绝非", "而非"],
    determiners: &["没人", "沒人", "无人", "無人", "没有人", "沒有人"],
    emphatic: &["仅", "只", "但", "光", "只是", "仅仅"],
    prefixes: "不没沒未无無",
    intensifiers: "并並从從绝絕毫决決永尚还還也都再就而却仍暂",
    infixes: "不",
    lexicalised: &[
        "不仅", "不僅", "不但", "不只", "不光", "不止", "不过", "不過", "不断", "不斷", "不停",
        "不管", "不论", "不論", "不然", "不久", "不少", "不时", "不禁", "不料", "不错", "不錯",
        "不同", "不幸", "不安", "不得不", "不得已", "不好意思", "不客气", "不列颠", "不丹",
        "不动产", "不锈钢", "不妨", "不如", "不已", "不一会", "没收", "沒收", "没落", "没错",
        "没准", "未来", "未來", "未婚", "未成年", "无论", "無論", "无数", "無數", "无线", "無線",
        "无聊", "无疑", "无比", "无限", "无辜", "无奈", "无非", "无人机", "无锡", "对不起",
        "對不起", "差不多", "了不起", "要不", "说不定", "怪不得", "恨不得", "巴不得",
    ],
    implicit: "不 没 无 未 非 否 禁 缺 失 拒 难 免 止 乏 勿 莫 少 才 只",
};

fn listed(words: &[&str], word: &str) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

impl Profile {
    /// Whether a word negates what it modifies, or itself: *not*, 不, 从未, 不能, 没有.
    pub fn is_negator(&self, word: &str) -> bool {
        let Negation { adverbs, prefixes, intensifiers, .. } = self.negation;
        let rest = word.strip_prefix(|first| intensifiers.contains(first)).unwrap_or(word);
        let prefixed = rest.starts_with(|first| prefixes.contains(first));
        listed(adverbs, word) || prefixed && !self.is_lexicalised(rest) && !is_question(rest)
    }

    /// Whether a word negates a predicate from within its argument: *no*, *nobody*, 无人.
    pub fn is_negative_determiner(&self, word: &str) -> bool {
        listed(self.negation.determiners, word)
    }

    /// Whether a predicate's own word holds its negation: 不是, 没有, 找不到.
    pub fn is_negated_word(&self, word: &str) -> bool {
        let infixed = word.chars().skip(1).any(|inner| self.negation.infixes.contains(inner));
        self.is_negator(word) || infixed && !self.is_lexicalised(word) && !is_question(word)
    }

    /// Whether a negator denies nothing between these two words, as in "not only" and 是不是.
    pub fn cancels_negator(&self, before: &str, negator: &str, after: &str) -> bool {
        let repeated = match negator.strip_prefix(|first| self.negation.prefixes.contains(first)) {
            Some("") => after.starts_with(before),
            Some(rest) => rest.starts_with(before),
            None => false,
        };
        repeated && !before.is_empty() || listed(self.negation.emphatic, after)
    }

    /// Whether a word has a negative meaning, which another language may spell out with a
    /// negator: *fail*, *unable*, 缺乏.
    pub fn implies_negation(&self, token: &Token) -> bool {
        let word = token.lemma_or_norm();
        let modifies = matches!(token.upos.as_str(), "ADJ" | "ADV");
        self.negation.implicit.split_ascii_whitespace().any(|entry| {
            match (entry.strip_suffix('-'), entry.strip_prefix('-')) {
                _ if !self.spaced => token.norm.contains(entry),
                (Some(prefix), _) => modifies && word.len() > 5 && word.starts_with(prefix),
                (_, Some(suffix)) => modifies && word.ends_with(suffix),
                _ => entry == word,
            }
        })
    }

    fn is_lexicalised(&self, word: &str) -> bool {
        self.negation.lexicalised.iter().any(|start| word.starts_with(start))
    }
}

/// Whether a word asks by repeating its verb around a negator, as 是不是 does.
fn is_question(word: &str) -> bool {
    let mut characters = word.chars();
    characters.next() == characters.nth(1)
}
