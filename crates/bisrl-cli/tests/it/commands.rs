//! Each command and each method.

use super::*;

const TREES: &str = "pairs.zh.conllu pairs.en.conllu";
const GOLD: &str = "--source pairs.zh.conllu --target pairs.en.conllu --links pairs.links";

fn f1(folder: &Folder, output: &str, measure: &str) -> f64 {
    folder.records(&format!("eval {output} {GOLD}"))[0][measure]["f1"].as_f64().unwrap()
}

#[test]
fn every_system_and_solver_labels_given_trees() {
    let folder = Folder::new();
    let systems = bisrl::System::NAMES.iter().map(|name| format!("--system {name}"));
    let solvers =
        bisrl::Solver::NAMES.iter().filter(|&&name| cfg!(feature = "ilp") || name != "ilp");
    for method in systems.chain(solvers.map(|name| format!("--solver {name}"))) {
        folder.ok(&format!(
            "label {TREES} --align pairs.align --predicates given {method} -o out.jsonl"
        ));
        for side in ["source.head", "target.head"] {
            assert!(f1(&folder, "out.jsonl", side) > 60.0, "{method}: {side}");
        }
    }
}

#[test]
fn given_roles_stay_as_they_are() {
    let folder = Folder::new();
    folder.ok(&format!("label {TREES} --use roles,text -o out.jsonl"));
    assert_eq!(f1(&folder, "out.jsonl", "source.strict"), 100.0);
}

#[test]
fn scores_decode_to_the_usual_frames() {
    let folder = Folder::new();
    for input in ["pairs.tsv", TREES] {
        folder.ok(&format!("label {input} --to scores -o out"));
        let (decoded, usual) =
            (folder.records("label out --from scores"), folder.records(&format!("label {input}")));
        assert_eq!(decoded.len(), 8);
        for (decoded, usual) in decoded.iter().zip(&usual) {
            let result = |record: &Value| {
                (frames(&record["source"]), frames(&record["target"]), links(record))
            };
            assert_eq!(result(decoded), result(usual));
        }
    }
}

#[test]
fn column_formats_write_a_block_for_each_line_and_a_file_for_each_side() {
    let folder = Folder::new();
    folder.write("b.tsv", format!("{PAIRS}\tIt rains. We stay.\nno tab\n"));
    assert!(folder.fails("label b.tsv --to conllu").contains("-o"));
    for (extension, head) in [("conllu", 6), ("conll09", 8), ("conll", 2)] {
        folder.fails(&format!("label b.tsv -o out.{extension}"));
        for lang in ["zh", "en"] {
            let text = folder.read(&format!("out.{lang}.{extension}"));
            let mut rows = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
            assert!(
                rows.all(|row| row.split(['\t', ' ']).nth(head).unwrap().parse::<usize>().is_ok()),
                "{text}"
            );
            assert_eq!(text.matches("\n\n").count(), 4, "{text}");
        }
    }
}

#[test]
fn parse_and_align_feed_label() {
    let folder = Folder::new();
    folder.ok("parse a.tsv -o a.conllu");
    folder.ok("align a.zh.conllu a.en.conllu -o a.align");
    assert!(folder.read("a.en.conllu").contains("\tsold\tsell\tVERB\tVBD\t_\t0\troot\t_\t_\n"));
    assert!(folder.read("a.align").split(' ').any(|link| link == "1-2"));
    let steps = folder.records("label a.zh.conllu a.en.conllu --align a.align --parsed");
    let summary =
        |record: &Value| (frames(&record["source"]), frames(&record["target"]), links(record));
    assert!(steps.iter().map(summary).eq(folder.records("label a.tsv").iter().map(summary)));
}

#[test]
fn an_alignment_of_tokenised_text_replaces_the_built_in_aligner() {
    let folder = Folder::new();
    let [source, target] = ["猫 吃 了 鱼", "The cat ate the fish"];
    folder
        .write("b.txt", format!("{source} ||| {target}\n"))
        .write("b.tsv", format!("{source}\t{target}\n"));
    folder.write("b.zh", source).write("b.en", target);
    folder
        .write("b.align", "0-1 1-2 3-4\n")
        .write("one.align", "1-2 2-3 4-5\n")
        .write("none.align", "\n");
    for input in ["b.txt", "b.tsv", "b.zh b.en"] {
        let label = |links| {
            folder.records(&format!("label {input} --use tokens --align {links}")).remove(0)
        };
        let found = label("b.align");
        assert_eq!(found["alignment"], serde_json::json!([[0, 1], [1, 2], [3, 4]]));
        assert_eq!(links(&found), [[0, 0]]);
        assert_eq!(label("one.align --align-base 1"), found);
        assert!(links(&label("none.align")).is_empty());
    }
}

#[test]
fn convert_warns_of_losses_and_eval_reads_the_result() {
    let folder = Folder::new();
    let warnings = folder.run(&format!("convert {TREES} -o out.conll")).err;
    assert!(
        warnings
            .contains("warning: conll2012 cannot hold dependency trees: lost in 8 of 8 records")
    );
    assert_eq!(f1(&folder, "out.zh.conll out.en.conll", "target.span"), 100.0);
    folder.ok(&format!("convert {TREES} -q -o out.conll09"));
    assert_eq!(f1(&folder, "out.zh.conll09 out.en.conll09", "source.head"), 100.0);
    assert_eq!(folder.ok("convert pairs.en.conllu --to conllu"), folder.read("pairs.en.conllu"));
}

#[test]
fn eval_compares_two_outputs() {
    let folder = Folder::new();
    folder.write("worse.conllu", folder.read("pairs.en.conllu").replace("A1:", "A3:"));
    let report = &folder.records(
        "eval pairs.en.conllu --baseline worse.conllu --source pairs.en.conllu --per-role",
    )[0];
    assert_eq!(report["source.span"]["baseline"]["significant"], true);
    assert_eq!(report["source.role.A0"]["baseline"]["significant"], false);
    folder.ok("label a.tsv -o out.jsonl");
    assert!(folder.fails(&format!("eval out.jsonl {GOLD}")).contains("2 records, but 8"));
}

#[test]
fn a_model_for_any_two_languages_is_trained_described_and_used() {
    let folder = Folder::new();
    let langs = format!("--langs ja,nl {TREES}");
    folder.ok(&format!(
        "train -q {langs} --links pairs.links --parallel pairs.tsv --credits ours -o m.bisrl"
    ));
    let info = &folder.records("info m.bisrl --to json")[0];
    assert_eq!([&info["languages"][1]["lang"], &info["credits"]], ["nl", "ours"]);
    folder.ok(&format!("label {langs} --predicates given --model m.bisrl -o out.jsonl"));
    assert!(f1(&folder, "out.jsonl", "target.span") > 50.0);
}

#[test]
fn files_that_do_not_belong_together_are_refused() {
    let folder = Folder::new();
    let swapped = folder.fails("train pairs.en.conllu pairs.zh.conllu -o m.bisrl");
    assert!(swapped.contains("try --langs en,zh") && !folder.path("m.bisrl").exists());
    let lines: Vec<_> = folder.read("pairs.tsv").lines().map(|line| format!("{line}\n")).collect();
    folder.write("b.tsv", lines.iter().rev().cloned().collect::<String>());
    folder.ok("label b.tsv -o out.jsonl");
    assert!(folder.fails(&format!("eval out.jsonl {GOLD}")).contains("another text"));
    assert!(folder.fails(&format!("eval pairs.tsv {GOLD}")).contains("no roles"));
    folder
        .write("b.tsv", format!("no tab\n{}", lines[1..].concat()))
        .fails("label b.tsv -o out.jsonl");
    assert!(folder.run(&format!("eval out.jsonl {GOLD}")).err.contains("1 of 8 records failed"));
}

#[test]
fn info_explains_rolesets_and_roles() {
    let folder = Folder::new();
    assert!(
        folder.ok("info sell.01").contains("A2  buyer")
            && folder.ok("info am-cnd").contains("condition")
    );
    assert!(folder.fails("info sell.99").contains("none of the model's rolesets"));
    assert!(folder.fails("info missing.bisrl").contains("missing.bisrl: "));
    let found = folder.records("label a.tsv");
    assert_eq!(found[0]["target"]["frames"][0]["arguments"][0]["meaning"], "seller");
}

#[test]
fn a_record_keeps_its_kinds_of_predicate_when_it_is_read_back() {
    let folder = Folder::new();
    let labelled = folder
        .write("b.tsv", "这个房间很大。\tThis room is big.\n")
        .ok("label b.tsv --predicates all");
    assert!(labelled.contains("\"kind\":\"adjective\""));
    assert_eq!(folder.write("b.jsonl", &labelled).ok("convert b.jsonl --to jsonl"), labelled);
}
