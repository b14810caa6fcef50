//! The project's chores, run as `cargo xtask`.

mod accuracy;
mod bench;
mod data;
mod fetch;
mod markdown;
mod reproduce;
mod train_check;
mod train_default;

use std::path::{Path, PathBuf};

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask", about = "The project's chores")]
enum Task {
    /// Build the labelled corpora from their public repositories and our stand-off labels
    FetchData(fetch::OpenData),
    /// Rebuild the embedded model from the open data
    TrainDefault(train_default::Arguments),
    /// Rebuild the checker's weights, on errors planted in the open data
    TrainCheck(train_check::Arguments),
    /// Measure a model on the open data, or check it against the floors
    Accuracy(accuracy::Arguments),
    /// Run the experiments of both papers, and write their tables and figures
    ReproduceTables(Box<reproduce::Arguments>),
    /// Time bisrl beside its peers
    Bench(bench::Arguments),
}

/// A path from the root of the repository.
fn in_repository(path: &str) -> PathBuf {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask).join(path)
}

/// The file of the embedded model. Reading it spares a rebuild after training.
fn embedded_model() -> PathBuf {
    in_repository("crates/bisrl-model-zh-en/zh-en.bisrl")
}

fn main() -> anyhow::Result<()> {
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).init();
    match Task::parse() {
        Task::FetchData(data) => data.fetch(),
        Task::TrainDefault(arguments) => train_default::run(&arguments),
        Task::TrainCheck(arguments) => train_check::run(&arguments),
        Task::Accuracy(arguments) => accuracy::run(&arguments),
        Task::ReproduceTables(arguments) => reproduce::run(&arguments),
        Task::Bench(arguments) => bench::run(&arguments),
    }
}
