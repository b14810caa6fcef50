use unicode_width::UnicodeWidthStr;

use super::*;
use crate::{Buffers, Counts, OutputFormat, Writer, parse_json};

const PAIR: &str = r#"{"id": "7", "alignment": [],
  "source": {"text": "猫头鹰夜里捕捉田鼠，睡觉。", "tokens": ["猫头鹰", "夜里", "捕捉", "田鼠", "，", "睡觉", "。"],
    "frames": [
      {"predicate": 2, "arguments": [
        {"role": "A0", "start": 0, "end": 1},
        {"role": "AM-TMP", "start": 1, "end": 2, "projected": true},
        {"role": "A1", "start": 3, "end": 4}]},
      {"predicate": 5, "arguments": [{"role": "A0", "start": 0, "end": 1}]}]},
  "target": {"text": "Owls often catch voles", "tokens": ["Owls", "often", "catch", "voles"],
    "frames": [
      {"predicate": 2, "roleset": "catch.01", "arguments": [
        {"role": "A0", "start": 0, "end": 1, "changed": true, "changed_from": "A1"},
        {"role": "AM-ADV", "start": 1, "end": 2},
        {"role": "A2", "start": 3, "end": 4, "meaning": "thing caught"}]}]},
  "links": [{"source": 0, "target": 0, "arguments": [
    {"source": 0, "target": 0}, {"source": 2, "target": 2, "consistent": false}]}]}"#;

fn shown(json: &str, color: bool, width: Option<usize>) -> String {
    let mut out = Vec::new();
    record(&parse_json(json, &["zh", "en"]).unwrap(), color, width, &mut out);
    String::from_utf8(out).unwrap()
}

fn uncoloured(text: &str) -> String {
    text.split("\x1b[").skip(1).map(|piece| piece.split_once('m').unwrap().1).collect()
}

#[test]
fn corresponding_arguments_share_a_line() {
    let expected = "\
#7
zh  猫头鹰夜里捕捉田鼠，睡觉。
en  Owls often catch voles

  V       捕捉              --  V       catch (catch.01)
  A0      猫头鹰            --  A0      Owls [changed from A1]
  AM-TMP  夜里 [recovered]              (no counterpart)
  A1      田鼠              !=  A2      voles (thing caught)
          (no counterpart)      AM-ADV  often

  V       睡觉                          (no counterpart)
  A0      猫头鹰

";
    assert_eq!(shown(PAIR, false, None), expected);
}

#[test]
fn any_width_is_kept_to_and_loses_no_text() {
    let letters = |text: &str| {
        let mut letters: Vec<char> = text.chars().filter(|c| !c.is_whitespace()).collect();
        letters.sort_unstable();
        letters
    };
    let whole = letters(&shown(PAIR, false, None));
    for width in 0..70 {
        let text = shown(PAIR, false, Some(width));
        assert_eq!(letters(&text), whole, "{text}");
        assert!(width < 16 || text.lines().all(|line| line.width() <= width), "{width}\n{text}");
    }
}

#[test]
fn colour_adds_nothing_but_colour() {
    let coloured = shown(PAIR, true, Some(50));
    assert!(coloured.contains("\x1b[34mA0\x1b[0m"));
    assert!(shown(PAIR, true, None).contains("voles\x1b[2m (thing caught)\x1b[0m"));
    assert_eq!(uncoloured(&coloured), shown(PAIR, false, Some(50)));
}

#[test]
fn one_language_has_one_column() {
    let json = r#"{"id": "1", "source": {"lang": "en", "tokens": ["Owls", "hunt"], "frames":
        [{"predicate": 1, "arguments": [{"role": "A0", "start": 0, "end": 1}]}]}}"#;
    assert_eq!(shown(json, false, None), "#1\nen  Owls hunt\n\n  V   hunt\n  A0  Owls\n\n");
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let json = r#"{"id": "\u0007", "zh": "猫\u001b[2J\r鱼", "en": "a\u009b\u202eb"}"#;
    assert_eq!(shown(json, false, None), "#�\nzh  猫�[2J 鱼\nen  a��b\n\n");
    let mut out = Vec::new();
    failure("\x1b", "bad\nline", false, &mut out);
    assert_eq!(out, "#�  error: bad line\n\n".as_bytes());
}

fn summary(sides: usize, findings: bool, counts: Counts) -> String {
    let (mut writer, mut out) = (Writer::new(OutputFormat::Text, sides), Buffers::default());
    writer.findings = findings;
    writer.summary(&counts, &mut out);
    String::from_utf8(out[0].clone()).unwrap()
}

#[test]
fn the_summary_counts_both_sides_and_has_a_key() {
    let one = Counts::of(&parse_json(PAIR, &["zh", "en"]).unwrap());
    let mut all = one;
    all += one;
    all += Counts::failure();
    let text = summary(2, false, all);
    let [key, counts] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    assert!(key.contains("-- linked") && key.width() <= 100, "{key}");
    assert_eq!(
        counts,
        "3 pairs (1 failed): 6 predicates (4 linked), 14 arguments (8 linked), 2 links of roles that disagree"
    );
    let alone =
        parse_json(r#"{"source": {"tokens": ["Go"], "frames": [{"predicate": 0}]}}"#, &["en"]);
    let text = summary(1, false, Counts::of(&alone.unwrap()));
    assert!(text.ends_with("\n1 sentence: 1 predicate, 0 arguments\n") && !text.contains("--"));
    assert_eq!(summary(2, true, all) + &summary(2, false, Counts::default()), "");
}

const CHECKED: &str = r#"{"id": "3", "links": [], "score": 0.214,
  "source": {"text": "狗咬了三个人。", "tokens": ["狗", "咬", "了", "三", "个", "人", "。"],
    "frames": [{"predicate": 1}]},
  "target": {"tokens": ["Two", "men", "bit", "the", "\u202edog"]},
  "findings": [
    {"kind": "swap", "probability": 0.94, "source": {"start": 0, "end": 1},
     "target": {"start": 3, "end": 5}, "message": "狗 bites, but the dog is bitten"},
    {"kind": "addition", "probability": 0.6, "source": null,
     "target": {"start": 0, "end": 4}, "message": "\u001b[2J is new"}]}"#;

#[test]
fn a_doubtful_pair_shows_its_findings_and_a_sound_one_nothing() {
    let doubts = |pair: &Pair, color, width| {
        let mut out = Vec::new();
        doubtful(pair, color, width, &mut out);
        String::from_utf8(out).unwrap()
    };
    let mut pair = parse_json(CHECKED, &["zh", "en"]).unwrap();
    let expected = "\
#3  score 0.21
zh  狗咬了三个人。
en  Two men bit the �dog
  swap      94%  狗 bites, but the dog is bitten
  addition  60%  �[2J is new

";
    assert_eq!(doubts(&pair, false, None), expected);
    let coloured = doubts(&pair, true, None);
    assert!(coloured.contains("\x1b[4;31m狗\x1b[0m咬了三个人。"), "{coloured}");
    assert!(coloured.contains("\x1b[4;31mTwo men bit the �dog\x1b[0m"), "{coloured}");
    for width in 16..50 {
        let plain = doubts(&pair, false, Some(width));
        assert!(plain.lines().all(|line| line.width() <= width), "{width}\n{plain}");
        assert_eq!(uncoloured(&doubts(&pair, true, Some(width))), plain);
    }
    assert!(shown(CHECKED, false, None).starts_with(&format!("{expected}  V  咬")));
    pair.verdict.as_mut().unwrap().findings.clear();
    assert_eq!(doubts(&pair, true, None), "");
}
