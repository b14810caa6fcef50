//! Runs every `console` block of the README and the docs.
//!
//! A line that starts with `$ ` is a command for `sh`, and the lines after it are what it prints.
//! There, `...` stands for any text. A command with no lines after it may print anything. It must
//! succeed, unless its output shows an error. Commands for `cargo` and `pip` are left out.

use super::*;

/// The commands of a page, each with its output.
fn examples(page: &str) -> Vec<(String, String)> {
    let mut examples: Vec<(String, String)> = Vec::new();
    for block in page.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next()) {
        for line in block.lines() {
            match (line.strip_prefix("$ "), examples.last_mut()) {
                (Some(command), _) => examples.push((command.to_owned(), String::new())),
                (None, Some((command, _))) if command.ends_with(['\\', '|']) => {
                    *command += &format!("\n{line}")
                }
                (None, Some((_, output))) => *output += &format!("{line}\n"),
                (None, None) => panic!("a console block starts with no command: {line}"),
            }
        }
    }
    examples
}

fn matches(shown: &str, printed: &str) -> bool {
    let tidy =
        |text: &str| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    let (shown, printed) = (tidy(shown), tidy(printed));
    let Some((start, rest)) = shown.split_once("...") else {
        return shown.is_empty() || shown == printed;
    };
    let (middle, end) = rest.rsplit_once("...").unwrap_or(("", rest));
    let inside = printed.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    inside
        .and_then(|inside| {
            middle.split("...").try_fold(inside, |rest, piece| Some(rest.split_once(piece)?.1))
        })
        .is_some()
}

#[test]
fn the_commands_in_the_docs_print_what_they_show() {
    let pages = repository().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = pages
        .chain([repository().join("README.md")])
        .filter(|page| page.extension() == Some("md".as_ref()));
    let search = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let (mut ran, mut faults) = (0, Vec::new());
    for page in pages {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(repository().join("fixtures"), folder.path().join("fixtures"))
            .unwrap();
        for (command, shown) in examples(&std::fs::read_to_string(&page).unwrap()) {
            let command = command.replace("cargo run --release --", "bisrl");
            if command.starts_with("cargo ") || command.starts_with("pip ") {
                continue;
            }
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &format!("exec 2>&1\n{command}")])
                .env("PATH", &search)
                .current_dir(&folder);
            let run = Run::of(&mut shell);
            if !matches(&shown, &run.out) || (run.status == Some(0)) == shown.contains("error:") {
                faults.push(format!("{}\n$ {command}\n{}", page.display(), run.out));
            }
            ran += 1;
        }
    }
    assert!(ran > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn dots_stand_for_any_text() {
    assert!(matches("a...c\n...\ne\n", "abc\nd\nd\ne\n") && matches("", "anything"));
    assert!(!matches("a...c", "abd") && !matches("a", "ab") && !matches("...b...c...", "cb"));
}
