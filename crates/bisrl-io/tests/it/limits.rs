use bisrl_io::limits::{ARGUMENTS, CANDIDATES, DEPTH, RECORD_BYTES, SCORES, WORDS};

use super::*;

#[test]
fn a_line_that_is_too_long_is_skipped() {
    let records = read("a.txt", "en", "x".repeat(2 * RECORD_BYTES) + "\nnext\n");
    assert!(records[0].as_ref().unwrap_err().starts_with("a.txt, line 1: over the limit"));
    assert_eq!(records[1].as_ref().unwrap().place(), Some(("a.txt", 2)));
}

#[test]
fn each_limit_is_named() {
    let arguments = "A0:1|".repeat(ARGUMENTS + 1);
    let scores = |candidates, roles| {
        let roles = vec![r#""A0":1"#; roles].join(",");
        let all =
            vec![format!(r#"{{"start":0,"end":1,"roles":{{{roles}}}}}"#); candidates].join(",");
        format!(
            r#"{{"source":{{"tokens":["a","b"],"scores":[{{"predicate":1,"candidates":[{all}]}}]}}}}"#
        )
    };
    for (name, text, limit) in [
        ("a.scores", scores(2, SCORES / 2 + 1), "scores for"),
        ("a.scores", scores(CANDIDATES + 1, 1), "candidates"),
        ("a.po", "msgid \"a\"\nmsgstr[4000000000] \"b\"".into(), "plural forms"),
        ("a.json", format!("[[\"{}\"]]", "x".repeat(2 * RECORD_BYTES)), "bytes"),
        ("a.conllu", "1\n".repeat(WORDS + 1), "words"),
        ("a.conllu", format!("{}\n", "x".repeat(1000)).repeat(RECORD_BYTES / 999), "bytes"),
        ("a.conllu", tabbed(&format!("1 a _ _ _ _ 0 root _ _ a.01 {arguments} _")), "arguments"),
        ("a.jsonl", format!("[{}\"a\"]", "\"a\",".repeat(WORDS)), "words"),
        ("a.mrg", "(S ".repeat(DEPTH + 1), "levels"),
        ("a.mrg", format!("(S {})", "(NN a)".repeat(WORDS + 1)), "words"),
        ("a.props", format!("go {}*", "(V".repeat(DEPTH + 1)), "levels"),
        ("a.tmx", format!("<tu>{}", "<hi>".repeat(DEPTH)), "levels"),
        ("a.tmx", format!("<tu>{}", "x".repeat(2 * RECORD_BYTES)), "bytes"),
    ] {
        let message = refusal(name, "en", text);
        assert!(message.contains("over the limit") && message.contains(limit), "{name}: {message}");
    }
}
