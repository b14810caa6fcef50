//! Runs the `bisrl` binary as a user would.
#![allow(clippy::unwrap_used, reason = "the helpers of tests may panic")]

mod check;
mod commands;
#[cfg(unix)]
mod docs;
mod help;
mod inputs;
mod outputs;
mod project;
mod runs;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_bisrl");

const PAIRS: &str = "农民卖了苹果。\tThe farmer sold the apples.\n\
    医生在2021年买了15本书。\tThe doctor bought 15 books in 2021.\n";

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A folder to work in, with a copy of the sentence fixtures and `a.tsv`, which holds [`PAIRS`].
struct Folder(tempfile::TempDir);

/// How a command ended.
#[derive(Debug)]
struct Run {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for extension in ["tsv", "zh.conllu", "en.conllu", "align", "links"] {
            let name = format!("pairs.{extension}");
            folder.write(&name, std::fs::read(repository().join("fixtures").join(&name)).unwrap());
        }
        folder.write("a.tsv", PAIRS);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments.split(' ')).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// The output of a command that must succeed, and say nothing else.
    fn ok(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert!(run.status == Some(0) && run.err.is_empty(), "{arguments}: {run:?}");
        run.out
    }

    /// The messages of a command that must fail.
    fn fails(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, Some(1), "{arguments}: {run:?}");
        run.err
    }

    fn records(&self, arguments: &str) -> Vec<Value> {
        records(&self.ok(arguments))
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }
}

fn records(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// A side's frames, written `predicate: ROLE[text] ...`.
fn frames(side: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let frames = list(&side["frames"]).iter().map(|frame| {
        let predicate = text(&side["tokens"][frame["predicate"].as_u64().unwrap() as usize]);
        let arguments = list(&frame["arguments"]).iter();
        arguments.fold(predicate + ":", |all, a| {
            format!("{all} {}[{}]", text(&a["role"]), text(&a["text"]))
        })
    });
    frames.collect()
}

/// The places of the frames that are linked.
fn links(record: &Value) -> Vec<[u64; 2]> {
    let places = |link: &Value| ["source", "target"].map(|side| link[side].as_u64().unwrap());
    list(&record["links"]).iter().map(places).collect()
}
