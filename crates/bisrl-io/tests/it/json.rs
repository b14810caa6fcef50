use bisrl_core::Span;

use super::*;

#[test]
fn raw_pairs_come_in_many_shapes() {
    for line in [
        r#"{"source": "鸟唱歌", "target": "Birds sing"}"#,
        r#"{"en": "Birds sing", "zh": "鸟唱歌", "source": "a web site"}"#,
        r#"{"id": 7, "translation": {"en": "Birds sing", "zh": "鸟唱歌"}}"#,
        r#"{"src": "鸟唱歌", "tgt": ["Birds", "sing"]}"#,
        r#"["\u9e1f唱歌", "Birds sing"]"#,
    ] {
        let pair = &pairs("a.jsonl", "zh,en", line)[0];
        let sides: Vec<_> = pair.sides().map(|side| (&*side.lang, &*side.text)).collect();
        assert_eq!(sides, [("zh", "鸟唱歌"), ("en", "Birds sing")], "{line}");
    }
    assert_eq!(
        sentence("a.jsonl", r#"{"source": "web", "text": "Birds sing"}"#).text,
        "Birds sing"
    );
}

#[test]
fn tokens_are_found_in_their_text() {
    let side = sentence("a.jsonl", r#"{"source": {"text": "😀  ab", "tokens": ["😀", "a", "b"]}}"#);
    assert_eq!(side.tokens[2].offset, Span::new(4, 5));
}

#[test]
fn scores_keep_their_order_and_need_no_heads() {
    let side = sentence(
        "a.scores",
        r#"{"source": {"tokens": ["Birds", "sing"], "scores": [{"predicate": 1, "candidates": [{"start": 0, "end": 1, "roles": {"ARG1": 0.5, "A0": -1}}]}]}}"#,
    );
    let frame = &side.scores.unwrap()[0];
    assert_eq!(frame.roleset, "sing.XX");
    assert_eq!(frame.candidates[0].scores, [("A1".into(), 0.5), ("A0".into(), -1.0)]);
}

#[test]
fn faults_are_named() {
    let side = |fields: &str| format!(r#"{{"source": {{"tokens": ["a", "b"], {fields}}}}}"#);
    let scores = |roles: &str| {
        side(&format!(
            r#""scores": [{{"predicate": 0, "candidates": [{{"start": 1, "end": 2, "roles": {roles}}}]}}]"#
        ))
    };
    for (line, cause) in [
        ("{\"zh\": ".to_owned(), "bad JSON"),
        (r#"{"a": "x"}"#.to_owned(), "no keys for zh and en"),
        (r#"{"id": "3", "error": "too long"}"#.to_owned(), "too long"),
        (r#"{"zh": 1, "en": "x"}"#.to_owned(), "expected a string"),
        (side(r#""text": "a c""#), "do not spell"),
        (side(r#""text": "a b", "offsets": [[0, 1], [2, 9]]"#), "inside the text"),
        (side(r#""lemmas": ["a"]"#), "1 lemmas for 2 words"),
        (side(r#""heads": [1, 0], "relations": ["x", "y"]"#), "cycle"),
        (side(r#""frames": [{"predicate": 2}]"#), "outside the sentence"),
        (scores(r#"{"A0": 1e99}"#), "too large"),
        (scores(r#"{"A0": NaN}"#), "bad JSON"),
        (r#"{"zh": ["a"], "en": ["b"], "alignment": [[0, 1]]}"#.to_owned(), "out of range"),
        (
            r#"{"zh": ["a"], "en": ["b"], "links": [{"source": 0, "target": 0}]}"#.to_owned(),
            "not there",
        ),
    ] {
        let message = refusal("a.jsonl", "zh,en", &line);
        assert!(
            message.starts_with("a.jsonl, line 1: ") && message.contains(cause),
            "{line}: {message}"
        );
    }
}

#[test]
fn a_document_may_be_an_array_or_spread_over_lines() {
    let expected = [["鸟唱歌。", "Birds sing."], ["鱼游泳。", "Fish swim."]];
    for text in [
        r#"[{"zh":"鸟唱歌。","en":"Birds sing."},{"zh":"鱼游泳。","en":"Fish swim."}]"#,
        "[\n  [\"鸟唱歌。\",\n\"Birds sing.\"] ,\n  [\"鱼游泳。\", \"Fish swim.\"]\n]\n",
        "{\n\"zh\":\"鸟唱歌。\",\"en\":\"Birds sing.\"}\n{\"zh\":\"鱼游泳。\",\n\"en\":\"Fish swim.\"}",
    ] {
        assert_eq!(texts(read("a.json", "zh,en", text)), expected, "{text}");
    }
    let lines = "[[\"鸟\", \"唱歌\"], [\"Birds\", \"sing\"]]\n".repeat(2);
    assert_eq!(texts(read("a.json", "zh,en", lines)), [["鸟 唱歌", "Birds sing"]; 2]);
    assert!(read("a.json", "zh,en", " [ ]").is_empty());
    let cut = "[\n[\"鸟\", \"Birds\"],\n[\"鱼\"";
    assert!(refusal("a.json", "zh,en", cut).starts_with("a.json, line 3: bad JSON"));
}

#[test]
fn sentences_are_never_taken_for_tokens() {
    for line in [
        r#"[["鸟唱歌。", "Birds sing."], ["鱼游泳。", "Fish swim."]]"#,
        r#"{"zh": ["鸟唱歌。", "鱼游泳。"], "en": ["Birds sing.", "Fish swim."]}"#,
    ] {
        assert!(refusal("a.jsonl", "zh,en", line).contains("a list of sentences"), "{line}");
    }
    assert_eq!(sentence("a.jsonl", r#"["Acme Inc.", "left", "New York", "."]"#).len(), 4);
}
