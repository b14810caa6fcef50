use std::io::Write;

use super::*;

const PAIRS: [[&str; 2]; 2] =
    [["狗追猫。", "Dogs, too, chase \"cats\"."], ["鸟唱歌。", "Birds sing."]];
const TSV: &str = "狗追猫。\tDogs, too, chase \"cats\".\n鸟唱歌。\tBirds sing.\n";

#[test]
fn the_same_pairs_come_from_every_way_of_saving_them() {
    let utf16: Vec<u8> =
        format!("\u{feff}{TSV}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(TSV.as_bytes()).unwrap();
    let quoted = "\"Dogs, too, chase \"\"cats\"\".\"";
    let files: [(&str, Vec<u8>); _] = [
        ("a.tsv", TSV.trim_end().into()),
        ("a.TSV", format!("\u{feff}{}", TSV.replace('\n', "\r\n")).into()),
        ("mac.tsv", TSV.replace('\n', "\r").into()),
        ("utf16.txt", utf16),
        ("a.tsv.gz", gzip.finish().unwrap()),
        ("bars", TSV.replace('\t', " ||| ").into()),
        ("padded.tsv", TSV.replace('\n', "\t\t\n").into()),
        ("header.tsv", format!("\n中文\tEnglish (US)\n\n{TSV}\t\n中文\tEnglish (US)\n").into()),
        ("sides.tsv", format!("source_text\ttarget_text\n{TSV}").into()),
        ("a.csv", format!("狗追猫。,{quoted}\r\n,\r\n鸟唱歌。,Birds sing.").into()),
        ("semicolons.csv", format!("狗追猫。;{quoted}\n鸟唱歌。;Birds sing.\n").into()),
        ("excel.csv", format!("sep=|\n狗追猫。|{quoted}\n鸟唱歌。|Birds sing.\n").into()),
        ("wide.csv", format!("en,note,zh-CN\n{quoted},x,狗追猫。\nBirds sing.,,鸟唱歌。\n").into()),
    ];
    for (name, bytes) in files {
        assert_eq!(texts(read(name, "zh,en", bytes)), PAIRS, "{name}");
    }
}

#[test]
fn a_title_is_skipped_above_a_header_or_an_empty_row() {
    let file = |name, text: &str| texts(read_files(&[(name, text)], 1, "zh,en", |_, _| {}));
    assert_eq!(file("a.tsv", &format!("Our corpus\t\n\nVersion 2\nzh\ten\n{TSV}")), PAIRS);
    assert_eq!(file("a.csv", "sep=;\nOur corpus;\nzh;en\n鸟唱歌。;Birds sing."), [PAIRS[1]]);
    assert_eq!(file("a.tsv", &format!("Our corpus\t\n\t\n{TSV}")), PAIRS);
    assert_eq!(file("a.tsv", &format!("鱼游泳。\t\n\n{TSV}")).len(), 3);
    assert_eq!(file("a.tsv", &format!("\tAlone\n{TSV}")).len(), 3);
}

#[test]
fn a_first_pair_about_languages_is_no_header() {
    for row in ["中文\tChinese", "中文。\tEnglish.", "学中文\tIn English"] {
        assert_eq!(pairs("a.tsv", "zh,en", row).len(), 1, "{row}");
    }
}

#[test]
fn an_encoding_must_be_named() {
    let (bytes, ..) = encoding_rs::GB18030.encode(TSV);
    let message = refusal("a.tsv", "zh,en", &bytes);
    assert_eq!(message, "a.tsv, line 1: not valid UTF-8");
    let named =
        Input::new("a.tsv", Cursor::new(bytes.to_vec()), "gb18030".parse().unwrap()).unwrap();
    assert_eq!(texts(outcomes(Reader::new(vec![named], &options("zh,en")).unwrap())), PAIRS);
}

#[test]
fn columns_pick_from_a_wider_table() {
    let table = "id\tours\tnote\ttheirs\nx7\tBirds sing.\t\t鸟唱歌。\n";
    assert!(refusal("a.tsv", "zh,en", table).contains("4 columns, where 2"));
    let pick = |columns: [&str; 2]| {
        read_files(&[("a.tsv", table)], 1, "zh,en", |o, _| {
            o.columns = columns.map(String::from).into()
        })
    };
    assert_eq!(pick(["Theirs", "ours"])[0].as_ref().unwrap().pair.id, "x7");
    assert_eq!(texts(pick(["theirs", "ours"])), [PAIRS[1]]);
    assert_eq!(texts(pick(["4", "2"]))[1], PAIRS[1]);
    assert!(pick(["theirs", "yours"])[0].as_ref().unwrap_err().contains("no header names"));
}

#[test]
fn a_bad_row_spoils_itself_alone() {
    let records = read("a.tsv", "zh,en", [&b"no tab\n\xff\tx\n"[..], TSV.as_bytes()].concat());
    assert!(records[0].as_ref().unwrap_err().starts_with("a.tsv, line 1: no tab"));
    assert!(records[1].as_ref().unwrap_err().starts_with("a.tsv, line 2: not valid"));
    assert_eq!(records[3].as_ref().unwrap().pair.id, "4");
}

#[test]
fn a_quoted_cell_may_hold_lines_but_must_close() {
    assert_eq!(texts(read("a.csv", "zh,en", "一,\"one\n\ntwo\"\n")), [["一", "one\n\ntwo"]]);
    for unclosed in ["一,\"one\n二,two\n", "一,\"one\n二,\"two\"\n"] {
        assert_eq!(
            refusal("a.csv", "zh,en", unclosed),
            "a.csv, line 1: a quote opens a cell and is not closed"
        );
    }
}

#[test]
fn line_by_line_files_stay_in_step() {
    let both = |zh, en| read_files(&[("a.zh", zh), ("a.en", en)], 2, "zh,en", |_, _| {});
    assert_eq!(
        texts(both("一\n\n三\n\n\n", "one\ntw\ro\nthree\tb")),
        [["一", "one"], ["", "tw\ro"], ["三", "three\tb"]]
    );
    let short = both("一\n\n三\n", "one\n");
    assert_eq!(
        short[1].as_ref().unwrap_err(),
        "a.zh, line 3: goes on, but a.en ends after 1 record"
    );
}

#[test]
fn a_cut_gzip_file_ends_the_stream_with_an_error() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(TSV.as_bytes()).unwrap();
    let bytes = gzip.finish().unwrap();
    assert!(read("a.tsv.gz", "zh,en", &bytes[..bytes.len() - 6]).pop().unwrap().is_err());
}

const TMX: &str = r#"<?xml version="1.0"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx version="1.4"><header/><body>
<tu tuid="a"><prop type="x">no</prop><tuv xml:lang="EN-US"><seg>Tom <bpt i="1">&lt;b></bpt>&amp; <hi>Jo</hi><ept i="1">&lt;/b></ept> ran&#46;</seg></tuv>
  <tuv xml:lang="zh-TW"><seg>跑</seg></tuv><tuv lang="zh-CN"><seg><![CDATA[<跑了>]]></seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>Alone</seg></tuv></tu>
<tu><tuv xml:lang="fr"><seg>Non</seg></tuv></tu></body></tmx>"#;

#[test]
fn a_translation_memory_gives_its_text_without_formatting_codes() {
    let mut records = read("a.tmx", "zh-CN,en", TMX);
    assert!(
        records
            .pop()
            .unwrap()
            .unwrap_err()
            .starts_with("a.tmx, line 5: the unit has no zh-CN or en, only fr")
    );
    assert_eq!(records[0].as_ref().unwrap().pair.id, "a");
    assert_eq!(texts(records), [["<跑了>", "Tom & Jo ran."], ["", "Alone"]]);
    let cut = &TMX[..TMX.find("Alone").unwrap()];
    assert!(refusal("a.tmx", "zh,en", cut).starts_with("a.tmx, line 4: bad XML"));
}
