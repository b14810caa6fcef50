use super::*;
use crate::parse_json;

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
        {"role": "A2", "start": 3, "end": 4}]}]},
  "links": [{"source": 0, "target": 0, "arguments": [
    {"source": 0, "target": 0}, {"source": 2, "target": 2, "consistent": false}]}]}"#;

fn shown(json: &str, color: bool, width: Option<usize>) -> String {
    let mut out = Vec::new();
    record(&parse_json(json, &["zh", "en"]).unwrap(), color, width, &mut out);
    String::from_utf8(out).unwrap()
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
  A1      田鼠              !=  A2      voles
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
    let pieces = coloured.split("\x1b[").skip(1).map(|piece| piece.split_once('m').unwrap().1);
    assert_eq!(pieces.collect::<String>(), shown(PAIR, false, Some(50)));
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
