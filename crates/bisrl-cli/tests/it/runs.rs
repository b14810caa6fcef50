//! Long runs, pipes and the safety of files.

use std::io::{BufRead, BufReader, Write};

use super::*;

#[test]
fn output_is_the_same_on_any_number_of_threads() {
    let folder = Folder::new();
    folder.write("b.tsv", folder.read("pairs.tsv").repeat(20));
    assert_eq!(folder.ok("label b.tsv --threads 1"), folder.ok("label b.tsv --threads 5"));
}

#[test]
fn a_bad_pair_costs_one_record_unless_strict() {
    let folder = Folder::new();
    folder.write("b.tsv", format!("{PAIRS}no tab\n一\t{}\n{PAIRS}", "word ".repeat(3000)));
    let run = folder.run("label b.tsv");
    let failed: Vec<_> =
        records(&run.out).iter().map(|record| record.get("error").is_some()).collect();
    assert_eq!((run.status, failed), (Some(1), vec![false, false, true, true, false, false]));
    assert!(
        run.err.contains("b.tsv, line 4: a side has 3000 words")
            && run.err.ends_with("2 of 6 records failed\n")
    );
    let strict = folder.run("label b.tsv --strict");
    assert_eq!((strict.status, strict.out.lines().count()), (Some(1), 3));
}

#[test]
fn a_line_gets_its_record_while_the_pipe_stays_open() {
    for threads in ["1", "3"] {
        let mut command =
            Folder::new().command(&format!("label - --strict -q --threads {threads}"));
        command
            .current_dir(repository())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
        for (line, field) in PAIRS.lines().zip(["links"; 2]).chain([("no tab", "error")]) {
            writeln!(input, "{line}").unwrap();
            assert!(records(&output.next().unwrap().unwrap())[0].get(field).is_some());
        }
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    folder.write("b.tsv", PAIRS.repeat(5000));
    let mut child = folder
        .command("label b.tsv")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_killed_run_leaves_whole_records() {
    let folder = Folder::new();
    let mut child = folder.command("label - -o out.jsonl").stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(PAIRS.repeat(20).as_bytes()).unwrap();
    let written = || std::fs::read_to_string(folder.path("out.jsonl")).unwrap_or_default();
    while written().matches('\n').count() < 40 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(records(&written()).len(), 40);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_leaves_whole_records() {
    let folder = Folder::new();
    assert!(folder.fails("label a.tsv -o /dev/full").starts_with("error: cannot write /dev/full"));
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" label pairs.tsv -o out.jsonl";
    let run = Run::of(Command::new("sh").args(["-c", script, BINARY]).current_dir(folder.path("")));
    assert!(
        run.status == Some(1) && run.err.starts_with("error: cannot write out.jsonl"),
        "{run:?}"
    );
    assert!((1..8).contains(&records(&folder.read("out.jsonl")).len()));
}

#[test]
fn an_output_never_overwrites_an_input() {
    let folder = Folder::new();
    std::fs::hard_link(folder.path("a.tsv"), folder.path("linked")).unwrap();
    let before = folder.read("pairs.en.conllu");
    for arguments in [
        "label a.tsv --to jsonl -o ./a.tsv",
        "label a.tsv -o linked",
        "label pairs.zh.conllu pairs.en.conllu -o pairs.conllu",
        "label pairs.zh.conllu pairs.en.conllu --align pairs.align -o pairs.align",
        "train --treebank en=pairs.en.conllu -o pairs.en.conllu",
    ] {
        assert!(folder.fails(arguments).contains("refusing to write"), "{arguments}");
    }
    let file =
        || std::fs::File::options().read(true).append(true).open(folder.path("a.tsv")).unwrap();
    assert!(Run::of(folder.command("label a.tsv").stdout(file())).err.contains("refusing"));
    assert!(
        Run::of(folder.command("label - --to jsonl -o a.tsv").stdin(file()))
            .err
            .contains("refusing")
    );
    assert_eq!((folder.read("a.tsv"), folder.read("pairs.en.conllu")), (PAIRS.to_owned(), before));
}

#[test]
fn options_that_cannot_work_leave_the_output_alone() {
    let folder = Folder::new();
    folder.write("old", "earlier work").write("cut.bisrl", "BISRLMDL");
    for (arguments, cause) in [
        ("label missing.tsv", "missing.tsv"),
        ("label a.tsv --model cut.bisrl", "cut.bisrl: the model is cut short"),
        ("label a.tsv --model a.tsv", "a.tsv: not a bisrl model"),
        ("label a.tsv --align pairs.align", "--use tokens"),
        ("label a.tsv --langs zh,fr", "no language `fr`"),
        ("label a.tsv --predicates given", "--predicates"),
        ("label a.tsv --use tokens --predicates given", "a predicate column"),
        ("label a.tsv --agreement -1", "agreement"),
        ("label pairs.en.conllu", "--langs en"),
    ] {
        let message = folder.fails(&format!("{arguments} -o old"));
        assert!(message.contains(cause) && message.lines().count() == 1, "{arguments}: {message}");
        assert_eq!(folder.read("old"), "earlier work", "{arguments}");
    }
}
