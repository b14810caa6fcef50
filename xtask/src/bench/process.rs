//! Runs of the bisrl program.

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::Bench;

impl Bench<'_> {
    /// `bisrl` with these arguments, quiet, its output thrown away.
    pub(super) fn bisrl(&self, arguments: &[&dyn AsRef<OsStr>]) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(arguments.iter().map(|argument| argument.as_ref()))
            .arg("--quiet")
            .stdout(Stdio::null());
        command
    }
}

pub(super) fn finish(command: &mut Command) -> Result<()> {
    ensure!(command.status()?.success(), "{command:?} failed");
    Ok(())
}

/// Runs a command, and gives its seconds and, on Linux, its peak memory in megabytes.
pub(super) fn watch(command: &mut Command) -> Result<(f64, Option<u64>)> {
    let (start, mut child, mut peak) = (Instant::now(), command.spawn()?, None);
    loop {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak = peak.max(line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok()));
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "{command:?} failed");
            return Ok((
                start.elapsed().as_secs_f64(),
                peak.map(|kibibytes| kibibytes * 1024 / 1_000_000),
            ));
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}
