use bisrl_core::{Sentence, Span};

use crate::treebanks::{annotated, column, sentence, train};

/// In `marked`, a `|` stands where words touch.
fn check(lang: &str, marked: &str) {
    let found = annotated(lang, &marked.replace('|', ""));
    assert_eq!(column(&found, |token| &token.form), marked.replace('|', " "));
}

#[test]
fn english_clitics_and_fused_words_are_cut() {
    check("en", "I|’m sure Ann|'s dogs|' owner ca|n't|, and can|not|, DO|N'T wake O'Hara|!");
}

#[test]
fn english_abbreviations_numbers_and_prefixes_stay_whole() {
    check(
        "en",
        "Dr. J. Lee paid $|1,250.50 (|8|%|) at 9:30 in the U.S. for No. 7|. So did I|. Good|.",
    );
    check("en", "A well|-|known non-stop e-mail from AT&T in the 1990s|...");
}

#[test]
fn addresses_and_emoji_are_words_of_their_own() {
    check("en", "See (|https://example.org/a?b=1|)|, ann.lee@example.org|. Yes|👩‍👩‍👧|👍🏽|🇳🇴|🇸🇪|ok");
    check("zh", "我|喜欢|https://example.org/a|。|😀|老师");
}

#[test]
fn chinese_words_never_cross_a_space() {
    check("zh", "我|喜欢|New York|。");
    check("zh", "老 师");
}

#[test]
fn a_word_list_gives_words_and_tags_that_the_treebank_lacks() {
    check("zh", "医生|讨厌|葡萄|。");
    assert_eq!(column(&annotated("zh", "医生讨厌葡萄。"), |t| &t.upos), "NOUN VERB NOUN PUNCT");
}

#[test]
fn variant_characters_are_normalised_for_the_models_only() {
    let found = annotated("zh", "小貓喜歡魚。");
    assert_eq!(column(&found, |token| &token.form), "小貓 喜歡 魚 。");
    assert_eq!(column(&found, |token| &token.norm), "小猫 喜欢 鱼 。");
    assert_eq!(found.dependencies, annotated("zh", "小猫喜欢鱼。").dependencies);
}

#[test]
fn a_treebank_overrules_the_rules() {
    let example = |noun: &str| {
        let mut example = sentence("fr", &format!("l'/DET/2/det {noun}/NOUN/0/root"));
        example.text = format!("l'{noun}");
        example.tokens[1].offset = Span::new(2, example.text.len());
        example
    };
    let mut found = Sentence::from_text("fr", "l'orage");
    train("fr", &["avion", "arbre", "eau"].map(example)).tokenize(&mut found);
    assert_eq!(column(&found, |token| &token.form), "l' orage");
}

#[test]
fn any_text_gives_words_that_cover_it_and_a_tree() {
    let pieces: Vec<_> = "a|I|n|t|s|'|’|.|,|。|\"|(|)|?| |\u{3000}|\t|1|@|www.|-|猫|𠮷|😀|\u{200d}|\u{301}|İ|Ｘ|cannot"
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(5);
    for lang in ["en", "zh"].repeat(1500) {
        let text: String =
            (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let (found, typed) = (annotated(lang, &text), Vec::from_iter(text.chars()));
        for token in &found.tokens {
            assert_eq!(token.form, String::from_iter(&typed[token.offset.range()]));
            assert!(!token.form.is_empty() && !token.form.contains(char::is_whitespace), "{text}");
            assert!(!token.lemma.is_empty() && !token.upos.is_empty(), "{text}");
        }
        let joined = column(&found, |token| &token.form).replace(' ', "");
        // A joiner that shows nothing may belong to no word.
        let visible = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '\u{200d}', "");
        assert_eq!(visible(&joined), visible(&text));
        assert_eq!(found.dependencies.as_ref().map(|tree| tree.len()), Some(found.len()));
    }
}
