//! Tables as pandas, R and spreadsheets write them, and as people type them.

use bisrl_io::Quoting;

use super::*;

/// The English side of each pair of a regular file.
fn english(name: &str, text: &str) -> Vec<String> {
    texts(read_file(name, "zh,en", text)).into_iter().map(|mut sides| sides.remove(1)).collect()
}

#[test]
fn quoted_cells_give_the_text_that_was_in_them() {
    let expected = ["Say \"hi\", Jo", "Yes, now", "Go"];
    for (writer, text) in [
        ("pandas", "zh\ten\n一\t\"Say \"\"hi\"\", Jo\"\n二\tYes, now\n三\tGo\n"),
        ("Excel", "一\t\"Say \"\"hi\"\", Jo\"\r\n二\t\"Yes, now\"\r\n三\tGo\r\n"),
        ("all quoted", "\"一\"\t\"Say \"\"hi\"\", Jo\"\n\"二\"\t\"Yes, now\"\n\"三\"\t\"Go\"\n"),
        (
            "R",
            "\"zh\"\t\"en\"\n\"1\"\t\"一\"\t\"Say \\\"hi\\\", Jo\"\n\"2\"\t\"二\"\t\"Yes, now\"\n\"3\"\t\"三\"\t\"Go\"\n",
        ),
    ] {
        assert_eq!(english("a.tsv", text), expected, "{writer}");
    }
    let spread = "\"一\n二\"\t\"One.\n\nTwo.\"\n三\t\"a\tb\"\n四\t\"C:\\ \"\"x\"\"\"\n";
    assert_eq!(english("a.tsv", spread), ["One.\n\nTwo.", "a\tb", "C:\\ \"x\""]);
}

#[test]
fn quote_marks_that_no_writer_added_are_text() {
    for cells in [
        &["\"Run!\"", "\"Fine,\" she said."][..],
        &["\"Well, run!\""],
        &["\"We go on.", "And on.", "And on.\""],
        &["\"A\" and \"B\"", "\"", "\"\""],
        &["\"Run!\"", "\"Stop!\"", "Well, no."],
    ] {
        let text: String = cells.iter().map(|cell| format!("他说。\t{cell}\n")).collect();
        assert_eq!(english("a.tsv", &text), cells);
        assert_eq!(texts(read("pipe", "zh,en", &text)).len(), cells.len());
    }
    let closed_next = read_file("a.tsv", "zh,en", "一\t\"One\n二\"\tTwo\"\n");
    assert_eq!(texts(closed_next), [["一", "\"One"], ["二\"", "Two\""]]);
    let closed_later = read_file("a.tsv", "zh,en", "一\t\"One\n二\tTwo\n三\"\tThree\n");
    assert_eq!(texts(closed_later), [["一", "\"One"], ["二", "Two"], ["三\"", "Three"]]);
    assert_eq!(texts(read_file("a.tsv", "zh,en", "\"跑\tRun\"\n")), [["\"跑", "Run\""]]);
}

#[test]
fn the_user_may_say_how_cells_are_quoted() {
    let read = |quoting| {
        let files = [("a.tsv", "一\t\"Run\"\n二\t\"a \"\"b\"\"\"\n")];
        texts(read_files(&files, 1, "zh,en", |o, _| o.quoting = Some(quoting)))
    };
    assert_eq!(read(Quoting::Csv), [["一", "Run"], ["二", "a \"b\""]]);
    assert_eq!(read(Quoting::None), [["一", "\"Run\""], ["二", "\"a \"\"b\"\"\""]]);
}

#[test]
fn no_row_vanishes_into_a_quote() {
    let mut records = read_file("a.csv", "zh,en", "一,\"One, she said.\n二,Two\n三,It is 3\"\n");
    assert!(records.remove(0).unwrap_err().starts_with("a.csv, line 1: a quote opens a cell"));
    assert_eq!(texts(records), [["二", "Two"], ["三", "It is 3\""]]);
    assert!(refusal("a.csv", "zh,en", "一,\"One\" she said.").contains("text follows the quote"));
    assert_eq!(english("a.csv", "一,\"Yes, one.\nNo, two.\"\n"), ["Yes, one.\nNo, two."]);
}

#[test]
fn the_separator_is_the_one_that_all_rows_have() {
    assert_eq!(english("a.csv", "zh, en\n甲, A\n"), ["A"]);
    assert_eq!(english("a.csv", "甲;乙,A and B\r\n"), ["A and B"]);
    assert_eq!(english("a.csv", "甲,乙;A, B\n丙;C\n"), ["A, B", "C"]);
}

#[test]
fn a_column_about_a_side_is_not_its_text() {
    for header in ["src_lang\ttgt_lang\tsrc_text\ttgt_text", "zh_url\ten_len\tzh_sent\ten-US"] {
        assert_eq!(english("a.tsv", &format!("{header}\nzh\ten\t鸟\tBird\n")), ["Bird"]);
    }
}

#[test]
fn one_stray_carriage_return_ends_no_later_line() {
    assert_eq!(read("a.txt", "en", "We ate.\rWe left.\nIt rained.\nWe ran.").len(), 3);
    assert_eq!(read_file("a.txt", "en", "We ate.\rWe left.\rIt rained.\rWe ran.\n").len(), 4);
}

#[test]
fn numbers_before_the_sentences_are_their_ids() {
    let files = [("a.zh", "7\t鸟唱歌\n8\t鱼游泳\n"), ("a.en", "7\tBirds sing\n8\tFish swim\n")];
    let records = read_files(&files, 2, "zh,en", |_, _| {});
    assert_eq!(records[1].as_ref().unwrap().pair.id, "8");
    assert_eq!(texts(records), [["鸟唱歌", "Birds sing"], ["鱼游泳", "Fish swim"]]);
}

#[test]
fn a_binary_file_is_called_so() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = std::iter::repeat_with(|| rng.u8(..)).take(2000).collect();
    for bytes in [&noise[..], b"%PDF-1.7\n%\xe2\xe3\n", b"PK\x03\x04\x14\0\0\0\x08\0"] {
        let error = Reader::new(vec![input("a.tsv", bytes)], &options("zh,en")).err().unwrap();
        assert_eq!(error.to_string(), "a.tsv: not a text file");
    }
}

#[test]
fn stray_quote_marks_never_join_rows() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let mut cell = |word: &str| {
            let [start, end] = [(); 2].map(|()| if rng.u8(..3) == 0 { "\"" } else { "" });
            format!("{start}{word}{end}")
        };
        let mut rows: Vec<_> = (0..6).map(|_| vec![cell("鸟"), cell("Birds sing")]).collect();
        rows.push(vec!["鱼".into(), "Fish".into()]);
        let text: String = rows.iter().map(|row| row.join("\t") + "\n").collect();
        assert_eq!(texts(read_file("a.tsv", "zh,en", &text)), rows, "{text}");
    }
}
