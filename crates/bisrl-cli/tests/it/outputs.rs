//! What is written where, and what is left alone.

use super::*;

#[test]
fn the_extension_decides_and_one_that_cannot_hold_the_result_is_refused() {
    let folder = Folder::new();
    for (command, name, format) in [
        ("label", "out.txt", "text"),
        ("convert", "out.tsv", "tsv"),
        ("parse", "out.jsonl", "jsonl"),
        ("align", "out.txt", "pharaoh"),
    ] {
        folder.ok(&format!("{command} a.tsv -o {name}"));
        assert_eq!(folder.read(name), folder.ok(&format!("{command} a.tsv --to {format}")));
    }
    for (command, name) in [
        ("label", "b.xlsx"),
        ("label", "b.parquet"),
        ("label", "b.tsv"),
        ("parse", "b.csv"),
        ("convert", "b.csv"),
    ] {
        assert!(folder.fails(&format!("{command} a.tsv -o {name}")).contains("--to"), "{name}");
        assert!(!folder.path(name).exists());
    }
}

#[test]
fn a_run_in_which_nothing_succeeds_leaves_the_old_file_alone() {
    let folder = Folder::new();
    let partly_ascii = format!("{PAIRS}OK\tOK\n");
    folder
        .write("old", "earlier work")
        .write("gb.tsv", encoding_rs::GB18030.encode(&partly_ascii).0);
    for arguments in ["a.tsv --columns x,y", "a.tsv --columns 3,4", "a.tsv --langs en,zh", "gb.tsv"]
    {
        folder.fails(&format!("label {arguments} -o old"));
        assert_eq!(folder.read("old"), "earlier work", "{arguments}");
    }
    folder.write("b.tsv", format!("no tab\n{PAIRS}")).fails("label b.tsv -o old");
    assert_eq!(folder.read("old"), folder.run("label b.tsv").out);
}

#[test]
fn a_file_that_was_not_named_is_not_replaced() {
    let folder = Folder::new();
    let gold = folder.read("pairs.zh.conllu");
    assert!(
        folder
            .fails("label pairs.tsv -o pairs.conllu")
            .contains("pairs.zh.conllu, which was not named")
    );
    assert_eq!(folder.read("pairs.zh.conllu"), gold);
    folder.ok("label pairs.tsv -o pairs.zh.conllu -o pairs.en.conllu");
}

#[test]
fn a_resumed_run_gives_the_bytes_of_an_unbroken_one() {
    let folder = Folder::new();
    folder.write("b.tsv", format!("{PAIRS}no tab\n第九页\tPage Nine\n{PAIRS}"));
    for outputs in [
        "o.jsonl",
        "o.csv",
        "o.html",
        "o.txt",
        "o.align",
        "zh.conllu en.conllu",
        "zh.conll en.conll",
    ] {
        let names: Vec<_> = outputs.split(' ').collect();
        let command = format!("label b.tsv -o {}", names.join(" -o "));
        let messages = folder.fails(&command);
        let whole: Vec<_> = names.iter().map(|name| folder.read(name)).collect();
        for eighths in [[0, 1], [5, 3], [7, 8], [8, 8]] {
            for ((name, text), eighths) in names.iter().zip(&whole).zip(eighths) {
                folder.write(name, &text.as_bytes()[..text.len() * eighths / 8]);
            }
            assert_eq!(folder.fails(&format!("{command} --resume")), messages, "{outputs}");
            assert!(
                names.iter().zip(&whole).all(|(name, text)| folder.read(name) == *text),
                "{outputs}"
            );
        }
    }
}

#[test]
fn resuming_skips_what_is_there_and_refuses_another_runs_file() {
    let folder = Folder::new();
    for (name, mark) in [("o.jsonl", "flood"), ("o.csv", "flood")] {
        folder.ok(&format!("label pairs.tsv -o {name}"));
        // Only a record that is passed over can differ unnoticed.
        let marked = folder.read(name).replace(mark, "storm");
        folder.write(name, &marked.as_bytes()[..marked.len() - 30]);
        folder.ok(&format!("label pairs.tsv -o {name} --resume"));
        assert!(folder.read(name) == marked && marked.contains("storm"));
        assert!(folder.fails(&format!("label a.tsv -o {name} --resume")).contains("cannot resume"));
        assert_eq!(folder.read(name), marked);
    }
}

#[test]
fn ud_output_has_valid_ids_and_normal_text() {
    let folder = Folder::new();
    folder.write("b.tsv", "id\ten\nrow 1\tZoe\u{308} left.\nrow 1\t\n");
    let output = folder.ok("parse b.tsv --langs en");
    let comments: Vec<_> = output.lines().filter(|line| line.starts_with('#')).collect();
    assert_eq!(
        comments,
        ["# sent_id = row_1", "# text = Zoë left.", "# sent_id = row_1-2", "# text = _"]
    );
    assert!(output.contains("1\tZoë\t"));
    let again = folder.write("b.conllu", output).records("convert -q b.conllu");
    assert_eq!(again[1]["source"]["text"], "");
}

#[test]
fn what_belonged_to_the_old_analysis_is_dropped() {
    let folder = Folder::new();
    let rows = "1 Owls owl NOUN NNS Number=Plur 0 root 0:root Note=kept\n2 hunt hunt NOUN NN Number=Sing 1 nmod 1:nmod _";
    folder.write("b.conllu", format!("# propbank = no-up\n{}", rows.replace(' ', "\t")));
    let has = |command: &str| {
        let output = folder.ok(&format!("{command} b.conllu --langs en"));
        ["no-up", "Number=", ":nmod", "Note=kept"].map(|mark| output.contains(mark))
    };
    assert_eq!(has("parse"), [true; 4]);
    assert_eq!(has("parse --use tokens"), [true, false, false, true]);
    assert_eq!(has("label --to conllu"), [false, true, true, true]);
}
