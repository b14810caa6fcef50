//! `bisrl project`.

use super::*;

/// English, and an invented language that puts the verb last.
fn invented_pairs() -> String {
    let people = [
        ("farmer", "bonde"),
        ("teacher", "laero"),
        ("doctor", "medik"),
        ("driver", "kusk"),
        ("girl", "pige"),
    ];
    let verbs = [("sold", "solgi"), ("bought", "kobi"), ("washed", "vaski"), ("found", "fandi")];
    let things =
        [("car", "bil"), ("table", "bord"), ("horse", "hest"), ("coat", "frak"), ("boat", "skib")];
    let line = |n: usize| {
        let (who, did, what) = (people[n % 5], verbs[n / 5 % 4], things[n / 20]);
        format!("The {} {} the {}.\t{} {} {}.\n", who.0, did.0, what.0, who.1, what.1, did.1)
    };
    (0..100).map(line).collect()
}

#[test]
fn frames_reach_a_language_that_no_model_knows_by_links_learned_from_the_file() {
    let folder = Folder::new();
    let run = folder.write("a.tsv", invented_pairs()).run("project a.tsv --langs en,xx --to jsonl");
    let found = records(&run.out);
    assert_eq!(frames(&found[0]["target"]), ["solgi: A0[bonde] A1[bil]"]);
    assert_eq!(found[0]["target"]["frames"][0]["roleset"], "sell.01");
    assert!(run.status == Some(0) && run.err.contains("100 of 100 frames projected"), "{run:?}");
    assert!(folder.fails("project - --langs en,xx").contains("pipe"));
    assert!(folder.fails("project a.tsv --langs en,xx --to ud").contains("no place for frames"));
}

#[test]
fn given_roles_are_carried_on_to_a_tree_and_train_a_model() {
    let folder = Folder::new();
    // Roles that no labeller gives show where the frames came from.
    let chinese = folder.read("pairs.zh.conllu").replace("A0:", "A7:");
    folder.write("a.zh.conllu", chinese).write("a.xx.conllu", folder.read("pairs.en.conllu"));
    let inputs = "a.zh.conllu a.xx.conllu --langs zh,xx --align pairs.align";
    folder.ok(&format!("project -q {inputs} -o out.conllu"));
    let written = folder.read("out.conllu");
    assert!(
        written.contains("# propbank = partial")
            && written.contains("吃.XX\tA7:2|A1:5\tA7:1-2|A1:4-5"),
        "{written}"
    );
    assert!(!written.contains("A0:") && !written.contains('猫'));
    folder.ok("train -q out.conllu --langs xx -o xx.bisrl");
    let found = folder.records("label a.xx.conllu --langs xx --model xx.bisrl");
    assert_eq!(frames(&found[0]["source"]), ["ate: A7[The cat] A1[the fish]"]);
    assert!(folder.ok("convert -q out.conllu --to jsonl").contains("\"partial\":true"));
    assert!(!folder.ok("label out.conllu --langs en --to conllu").contains("partial"));
}

#[test]
fn the_target_is_never_labelled_and_the_summary_says_what_was_dropped() {
    let folder = Folder::new();
    folder
        .write("a.tsv", "农民 卖 了 苹果\tThe farmer sold the apples\n".repeat(3))
        .write("a.align", "0-1 3-4\n1-2\n1-0\n");
    let run = folder.run("project a.tsv --use tokens --align a.align --to jsonl");
    assert!(records(&run.out).iter().all(|record| frames(&record["target"]).is_empty()));
    for reason in ["0 of 3 frames", "no sure word link", "too few arguments", "no verb"] {
        assert!(run.err.contains(reason), "{run:?}");
    }
    assert!(folder.fails("project --langs en,th --text Hello สวัสดี").contains("tokens"));
}
