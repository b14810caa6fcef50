//! The kinds of input that people really have.

use std::io::Write;

use super::*;

fn label(text: &str) -> Vec<Value> {
    Folder::new().write("b.tsv", text).records("label b.tsv")
}

#[test]
fn plain_pairs_get_frames_and_links() {
    let records = label(PAIRS);
    assert_eq!(frames(&records[0]["source"]), ["卖: A0[农民] A1[苹果]"]);
    assert_eq!(frames(&records[0]["target"]), ["sold: A0[The farmer] A1[the apples]"]);
    assert_eq!(records.iter().map(links).collect::<Vec<_>>(), [[[0, 0]]; 2]);
}

#[test]
fn every_way_of_saving_pairs_gives_the_same_records() {
    let folder = Folder::new();
    let rows = |row: fn(&str, &str) -> String| -> String {
        PAIRS
            .lines()
            .map(|line| line.split_once('\t').map(|(zh, en)| row(zh, en) + "\n").unwrap())
            .collect()
    };
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(PAIRS.as_bytes()).unwrap();
    let unit = |zh: &str, en: &str| {
        format!(
            "<tu><tuv xml:lang='en-GB'><seg>{en}</seg></tuv><tuv xml:lang='zh-CN'><seg>{zh}</seg></tuv></tu>"
        )
    };
    folder.write("b.zh", rows(|zh, _| zh.into()));
    let files: [(&str, Vec<u8>); _] = [
        ("windows.tsv", format!("\u{feff}{}", PAIRS.replace('\n', "\r\n")).into()),
        (
            "utf16.tsv",
            format!("\u{feff}{PAIRS}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        ("--encoding gb18030 gb.tsv", encoding_rs::GB18030.encode(PAIRS).0.into()),
        ("sheet.csv", format!("zh,en\r\n{}", rows(|zh, en| format!("{zh},\"{en}\"\r"))).into()),
        ("bars.txt", PAIRS.replace('\t', " ||| ").into()),
        ("header.tsv", format!("Chinese\tEnglish\n\n{PAIRS}\t\n").into()),
        ("--columns 3,1 wide.tsv", rows(|zh, en| format!("{en}\t0.9\t{zh}")).into()),
        (
            "hub.jsonl",
            rows(|zh, en| serde_json::json!({"translation": {"zh": zh, "en": en}}).to_string())
                .into(),
        ),
        ("memory.tmx", format!("<tmx><body>{}</body></tmx>", rows(unit)).into()),
        ("a.tsv.gz", gzip.finish().unwrap()),
        ("b.zh b.en", rows(|_, en| en.into()).into()),
    ];
    let expected = folder.ok("label a.tsv");
    for (arguments, bytes) in files {
        folder.write(arguments.rsplit(' ').next().unwrap(), bytes);
        assert_eq!(folder.ok(&format!("label {arguments}")), expected, "{arguments}");
    }
    let message = folder.fails("label gb.tsv");
    assert!(message.contains("gb.tsv, line 1") && message.contains("--encoding"), "{message}");
}

#[test]
fn full_width_text_is_labelled_alike_and_shown_as_typed() {
    let (narrow, wide) = (&label(PAIRS)[1], &label(&PAIRS.replacen("2021", "２０２１", 1))[1]);
    assert_eq!(
        wide["source"].to_string().replace("２０２１", "2021"),
        narrow["source"].to_string()
    );
    assert!(wide["source"]["tokens"].to_string().contains("２０２１"));
}

#[test]
fn swapped_sides_are_refused_with_the_fix() {
    let folder = Folder::new();
    folder.write("b.tsv", "The farmer sold the apples.\t农民卖了苹果。\n");
    assert!(folder.fails("label b.tsv").contains("--langs en,zh"));
    let (swapped, usual) = (&folder.records("label b.tsv --langs en,zh")[0], &label(PAIRS)[0]);
    assert_eq!([&swapped["source"], &swapped["target"]], [&usual["target"], &usual["source"]]);
}

#[test]
fn a_side_that_is_there_is_labelled_alone() {
    let records = label("农民卖了苹果。\t\n\tThe farmer sold the apples.\n第九页\tPage Nine\n");
    let counts =
        records.iter().map(|record| ["source", "target"].map(|side| frames(&record[side]).len()));
    assert_eq!(counts.collect::<Vec<_>>(), [[1, 0], [0, 1], [0, 0]]);
    assert!(list(&records[0]["target"]["tokens"]).is_empty() && links(&records[0]).is_empty());
}

#[test]
fn copulas_and_repeated_verbs_are_linked() {
    let records = label(
        "他的朋友是律师。\tHis friend is a lawyer.\n爸爸买米，妈妈买鱼。\tThe father buys rice and the mother buys fish.\n",
    );
    for side in ["source", "target"] {
        assert_eq!(list(&records[0][side]["frames"][0]["arguments"]).len(), 2, "{}", records[0]);
    }
    assert_eq!((links(&records[0]), links(&records[1])), (vec![[0, 0]], vec![[0, 0], [1, 1]]));
}

#[test]
fn tokens_are_the_text_at_their_offsets() {
    let record =
        &label("🐱𠀀女士在 San Diego 卖了 9 辆车。\t🐱 Zoë  sold 9 cars in San Diego.\n")[0];
    for side in [&record["source"], &record["target"]] {
        let text: Vec<_> = side["text"].as_str().unwrap().chars().collect();
        for (token, offset) in list(&side["tokens"]).iter().zip(list(&side["offsets"])) {
            let [start, end] = [0, 1].map(|at| offset[at].as_u64().unwrap() as usize);
            assert_eq!(*token, String::from_iter(&text[start..end]));
            assert!(!token.as_str().unwrap().contains(' '));
        }
        assert!(list(&side["tokens"]).contains(&"Diego".into()));
    }
}

#[test]
fn markup_stays_text() {
    let folder = Folder::new();
    folder.write(
        "b.tsv",
        "她发了<img src=x>。\t=CMD(1) sent \"</script><img src=y>\u{1b}[2J\" today.\n",
    );
    assert!(!folder.ok("label b.tsv --to html").contains("<img src"));
    assert!(!folder.ok("label b.tsv --to text").contains('\u{1b}'));
    let csv = folder.ok("label b.tsv --to csv");
    assert!(csv.lines().count() > 1 && !csv.contains(",\"=") && !csv.contains(",="), "{csv}");
}

#[test]
fn files_of_unequal_length_are_both_named() {
    let folder = Folder::new();
    folder
        .write("b.zh", "\n农民卖了苹果。\n猫吃了鱼。\n")
        .write("b.en", "\nThe farmer sold the apples.\n");
    let run = folder.run("label b.zh b.en");
    assert_eq!(run.err, "error: b.zh, line 3: goes on, but b.en ends after 2 records\n");
    assert_eq!((run.status, links(&records(&run.out)[1])), (Some(1), vec![[0, 0]]));
}

const ELLIPSIS: &str = "1 Mia Mia PROPN NNP _ 4 nsubj _ _
2-3 didn't _ _ _ _ _ _ _ _
2 did do AUX VBD _ 4 aux _ _
3 n't not PART RB _ 4 advmod _ _
4 buy buy VERB VB _ 0 root _ _
4.1 buy buy VERB VB _ _ _ 4:conj _
5 figs fig NOUN NNS _ 4 obj _ Note=kept";

#[test]
fn rows_that_are_no_words_are_kept() {
    let folder = Folder::new();
    folder.write("b.conllu", ELLIPSIS.replace(' ', "\t"));
    let side = &folder.records("label b.conllu --langs en")[0]["source"];
    assert_eq!(frames(side), ["buy: A0[Mia] AM-NEG[n't] A1[figs]"]);
    let output = folder.ok("label b.conllu --langs en --to conllu").replace('\t', " ");
    assert!(ELLIPSIS.lines().all(|row| output.contains(row)), "{output}");
}

#[test]
fn a_cycle_is_named_with_its_line() {
    let folder = Folder::new();
    folder.write("b.conllu", ELLIPSIS.replace("0 root", "5 acl").replace(' ', "\t"));
    assert!(
        folder
            .fails("label b.conllu --langs en")
            .contains("b.conllu, line 5: the heads form a cycle: 4 -> 5 -> 4")
    );
}
