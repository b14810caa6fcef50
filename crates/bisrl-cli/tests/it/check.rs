//! `bisrl check`.

use super::*;

const SOUND: [(&str, &str); 8] = [
    ("农民卖了苹果。", "The farmer sold the apples."),
    ("医生感谢了护士。", "The nurse was thanked by the doctor."),
    ("她没有签合同。", "She did not sign the contract."),
    ("公司去年赚了350万美元。", "The company earned 3.5 million dollars last year."),
    ("学生们在图书馆学习历史。", "The students study history in the library."),
    ("火车下午三点离开北京。", "The train leaves Beijing at three in the afternoon."),
    ("我妹妹喜欢喝咖啡。", "My sister likes to drink coffee."),
    ("政府计划修建一座新的桥。", "The government plans to build a new bridge."),
];

fn table<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    pairs.into_iter().map(|(source, target)| format!("{source}\t{target}\n")).collect()
}

fn kinds(record: &Value) -> Vec<&str> {
    list(&record["findings"]).iter().map(|found| found["kind"].as_str().unwrap()).collect()
}

fn score(record: &Value) -> f64 {
    record["score"].as_f64().unwrap()
}

#[test]
fn each_kind_of_error_is_named_in_either_direction_and_sound_pairs_pass() {
    let faulty = [
        ("swap", "swap", "狗咬了男孩。", "The boy bit the dog."),
        ("negation", "negation", "她没有签合同。", "She signed the contract."),
        ("number", "number", "农民买了15头猪。", "The farmer bought 50 pigs."),
        ("name", "name", "我们明天去巴黎。", "We are going to Chicago tomorrow."),
        ("omission", "addition", "因为大雪封了路，学校今天关门。", "The school is closed today."),
        (
            "addition",
            "omission",
            "他买了一本书。",
            "He bought a book for his daughter at the airport.",
        ),
        (
            "mistranslation",
            "mistranslation",
            "她在厨房里切面包。",
            "She is cutting paper in the kitchen.",
        ),
        (
            "unrelated",
            "unrelated",
            "医生检查了孩子的耳朵。",
            "Heavy rain flooded three villages on Monday.",
        ),
    ];
    let pairs = || faulty.iter().map(|case| (case.2, case.3)).chain(SOUND);
    let folder = Folder::new();
    folder.write("a.tsv", table(pairs())).write("b.tsv", table(pairs().map(|(zh, en)| (en, zh))));
    let (forward, backward) =
        (folder.records("check -q a.tsv"), folder.records("check -q b.tsv --langs en,zh"));
    for (at, (there, back)) in forward.iter().zip(&backward).enumerate() {
        let expected = faulty.get(at).map(|case| (case.0, case.1)).unzip();
        assert_eq!(
            (kinds(there).first().copied(), kinds(back).first().copied()),
            expected,
            "{}",
            there["findings"]
        );
        assert_eq!((score(there), score(there) < 0.5), (score(back), at < faulty.len()));
    }
    let spans = |record: &Value| {
        ["source", "target"].map(|side| record["findings"][0][side]["text"].clone())
    };
    assert_eq!(
        (spans(&forward[2]), spans(&backward[2])),
        (["15", "50"].map(Value::from), ["50", "15"].map(Value::from))
    );
    assert!(
        forward[4]["findings"][0]["target"].is_null()
            && backward[4]["findings"][0]["source"].is_null()
    );
}

#[test]
fn empty_and_untranslated_targets_are_findings_and_codes_are_not() {
    let folder = Folder::new();
    let lines = [
        ["农民卖了苹果。", ""],
        ["农民卖了苹果。"; 2],
        ["HTTP 404"; 2],
        ["红色的门", "a red door"],
        ["……", "..."],
    ];
    folder
        .write("a.jsonl", lines.map(|line| serde_json::to_string(&line).unwrap() + "\n").concat());
    let found = folder.records("check -q a.jsonl");
    assert_eq!(
        Vec::from_iter(found.iter().map(kinds)),
        [&["unrelated"][..], &["unrelated"], &[], &[], &[]]
    );
    assert!(
        score(&found[1]) == 0.0 && found[1]["target"]["lang"] == "en" && score(&found[3]) > 0.5
    );
    folder.write("b.tsv", "Close the door.\tClose the door.\n");
    assert_eq!(kinds(&folder.records("check -q b.tsv --langs en,zh")[0]), ["unrelated"]);
    assert!(folder.fails("check b.tsv --langs en").contains("two"));
}

#[test]
fn a_reference_tells_a_paraphrase_from_another_sentence() {
    let folder = Folder::new();
    folder.write("ref.en", "The doctor examined the child.\n".repeat(4));
    folder.write(
        "hyp.en",
        "The doctor examined the child.\nThe child was examined by the physician.\n\
         The child examined the doctor.\nThe chef burned the soup.\n",
    );
    let found = folder.records("check -q ref.en hyp.en --langs en,en");
    assert_eq!(Vec::from_iter(found.iter().map(kinds)), [&[][..], &[], &["swap"], &["unrelated"]]);
    assert!(score(&found[0]) == 1.0 && score(&found[1]) > 0.6 && links(&found[3]).is_empty());
}

#[test]
fn the_threshold_trades_findings_and_leaves_the_scores() {
    let folder = Folder::new();
    folder.write("a.tsv", table(SOUND) + "农民买了15头猪。\tThe farmer bought 50 pigs.\n");
    let runs =
        ["0", "0.5", "1"].map(|at| folder.records(&format!("check -q a.tsv --threshold {at}")));
    let counts = runs.each_ref().map(|run| run.iter().flat_map(kinds).count());
    assert!(counts[0] > 1 && counts[1..] == [1, 0], "{counts:?}");
    assert!(runs[0].iter().map(score).eq(runs[2].iter().map(score)));
    assert_eq!(folder.run("check a.tsv --threshold 50").status, Some(2));
}

#[test]
fn sound_pairs_are_kept_and_a_low_mean_fails() {
    let folder = Folder::new();
    folder.write("a.tsv", "狗咬了男孩。\tThe boy bit the dog.\n".to_owned() + &table(SOUND));
    let shown = folder.ok("check a.tsv --to text --keep good.tsv --fail-under 0.5");
    assert!(shown.contains("bit the dog") && !shown.contains("farmer"), "{shown}");
    assert!(shown.contains("9 pairs checked, 1 with findings") && shown.contains("95% interval"));
    assert_eq!(folder.read("good.tsv"), table(SOUND));
    assert!(folder.fails("check a.tsv --fail-under 0.95").contains("is below --fail-under 0.95"));
    assert_eq!(folder.ok("check -q a.tsv --to csv").lines().count(), 2);
    for (options, cause) in [
        ("--keep a.tsv", "same file"),
        ("--keep ./new.jsonl -o new.jsonl", "the findings go there"),
        ("--keep -", "the findings go there"),
        ("--keep good.tmx", ".tsv or .jsonl"),
        ("--to conllu -o out.conllu", "findings"),
    ] {
        assert!(folder.fails(&format!("check a.tsv {options}")).contains(cause), "{options}");
    }
    assert!(
        folder.write("none.tsv", "").fails("check none.tsv --fail-under 0.1").contains("no pair")
    );
}

#[test]
fn files_out_of_step_get_one_warning_and_lose_to_a_baseline() {
    let folder = Folder::new();
    let (sources, mut targets): (Vec<_>, Vec<_>) = SOUND.into_iter().unzip();
    folder.write("a.zh", sources.join("\n")).write("good.en", targets.join("\n"));
    targets[2..].rotate_left(1);
    folder.write("bad.en", targets.join("\n")).write("short.tsv", table(SOUND.into_iter().skip(1)));
    let run = folder.run("check a.zh bad.en --baseline good.en --to text");
    assert!(run.err.lines().count() == 1 && run.err.contains("a.zh, line 3"), "{run:?}");
    assert!(run.out.contains("worse than the baseline"), "{}", run.out);
    assert!(folder.ok("check a.zh good.en --baseline good.en --to text").contains("+0.000"));
    folder.write("a.tsv", table(SOUND)).write("b.tsv", table(SOUND.into_iter().rev()));
    assert!(folder.fails("check a.tsv --baseline short.tsv").contains("7 records"));
    assert!(folder.fails("check a.tsv --baseline b.tsv").contains("another source"));
}

#[test]
fn links_follow_the_words_and_say_how_alike_they_are() {
    let folder = Folder::new();
    let pairs = [
        ("狗咬了男孩。", "The boy bit the dog."),
        ("汤姆卖了苹果。", "John sold the apples."),
        ("医生检查了孩子。", "The chef burned the soup."),
        SOUND[2],
    ];
    let found = folder.write("a.tsv", table(pairs)).records("label a.tsv --system mono");
    let arguments = |at: usize, key| {
        Vec::from_iter(
            list(&found[at]["links"][0]["arguments"]).iter().map(|link| link[key].clone()),
        )
    };
    assert_eq!(
        (arguments(0, "target"), arguments(0, "consistent")),
        (vec![1.into(), 0.into()], vec![false.into(); 2])
    );
    let alike = Vec::from_iter(
        arguments(1, "similarity").iter().map(|share| share.as_f64().unwrap() > 0.5),
    );
    assert!(alike == [false, true] && found[1]["links"][0]["similarity"].as_f64().unwrap() > 0.5);
    assert!(links(&found[2]).is_empty());
    let negated = |record: &Value| {
        ["source", "target"].map(|side| record[side]["frames"][0]["negated"] == true)
    };
    assert_eq!((negated(&found[0]), negated(&found[3])), ([false; 2], [true; 2]));
}
