//! Sentences on the command line, the help and completions.

use super::*;

#[test]
fn sentences_may_be_given_as_text() {
    let folder = Folder::new();
    let (first, record) = (PAIRS.lines().next().unwrap(), folder.records("label a.tsv").remove(0));
    let run = |command| Run::of(folder.command(command).args(first.split('\t')));
    assert_eq!(records(&run("label --text").out), [record]);
    assert!(run("label").err.contains("put --text before them"));
    assert!(folder.fails("label --text 猫吃了鱼。").contains("--langs"));
    assert!(!folder.fails("label 语料.tsv").contains("--text"));
}

#[cfg(unix)]
#[test]
fn each_command_has_examples_that_run() {
    let folder = Folder::new();
    let help = folder.ok("--help");
    let commands = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .map_while(|l| l.split_whitespace().next());
    for command in commands.filter(|&command| command != "help") {
        let (help, folder) = (folder.ok(&format!("{command} --help")), Folder::new());
        let examples: Vec<_> =
            help.lines().filter_map(|line| line.strip_prefix("  bisrl ")).collect();
        assert!(!examples.is_empty(), "{command}");
        for example in examples {
            let script = format!("\"$0\" {}", example.split(" > ").next().unwrap());
            let run = Run::of(
                Command::new("sh").args(["-c", &script, BINARY]).current_dir(folder.path("")),
            );
            assert_eq!(run.status, Some(0), "{example}: {}", run.err);
        }
    }
}

#[test]
fn the_help_says_what_each_system_is_and_shells_learn_the_options() {
    let folder = Folder::new();
    let help = folder.ok("label --help");
    assert!(bisrl::System::NAMES.iter().all(|name| help.contains(&format!("\n  {name}  "))));
    assert!(folder.ok("completions bash").contains("--resume"));
}
